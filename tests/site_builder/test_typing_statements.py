"""Removal of typing-only statements before a module is compiled for the page."""

import ast

from game.site_builder.compiler import find_imported_names, strip_typing_statements

SOURCE = """TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple
else:
    from collections import namedtuple
"""


def test_else_branch_of_type_checking_is_kept_on_its_line():
    tree = ast.parse(SOURCE)
    source = strip_typing_statements(SOURCE, tree)
    namespace = {}
    exec(source, namespace)
    assert "namedtuple" in namespace and "NamedTuple" not in source
    assert source.splitlines()[3:] == SOURCE.splitlines()[3:]
    assert set(find_imported_names(tree)) == {"collections", "collections.namedtuple"}
