"""The manifest assigns each module to interpreters that can import it, and every output follows it."""

import ast
import io
import re
import tomllib
import zipfile

import pytest

from game.site_builder.build import build_site
from game.site_builder.compiler import find_imported_names, strip_typing_statements
from game.site_builder.manifest import Interpreter, get_interpreters, get_module_name, list_modules
from game.site_builder.pyscript_config import format_pyscript_config
from game.site_builder.source_files import list_source_files, read_source


@pytest.mark.parametrize(
    ("module_name", "expected_interpreters"),
    [
        ("game.pong.rules", Interpreter.ALL),
        ("game.client.rules", Interpreter.ALL),
        ("game.pong.api", Interpreter.SANDBOX),
        ("game.tetris.api.turn", Interpreter.SANDBOX),
        ("game.runner.tournament", Interpreter.SANDBOX),
        ("game.netplay.api", Interpreter.PAGE),
        ("game.cli.tbp.client", Interpreter.CPYTHON_ONLY),
    ],
)
def test_get_interpreters_applies_the_last_matching_pattern(module_name, expected_interpreters):
    assert get_interpreters(module_name) == expected_interpreters


@pytest.mark.parametrize("interpreter", list(Interpreter))
def test_modules_import_only_what_their_interpreter_has(interpreter):
    modules = list_modules(interpreter)
    assert "game.core.game" in modules
    all_names = {get_module_name(path) for path in list_source_files() if path.suffix == ".py"}
    for name, path in modules.items():
        source = read_source(path)
        tree = ast.parse(source)
        strip_typing_statements(source, tree)
        assert set(find_imported_names(tree)) & all_names - modules.keys() == set(), name


def test_sandbox_has_the_same_files_in_the_built_site_and_the_plain_checkout():
    archive = next(content for url, content in build_site().items() if url.startswith("workshop/game-"))
    paths = [name.replace(".pyc", ".py") for name in zipfile.ZipFile(io.BytesIO(archive)).namelist()]
    assert paths == list(tomllib.loads(format_pyscript_config())["sandbox"])
    assert "game/tetris/api/turn.py" in paths
    assert [path for path in paths if re.match("game/(web|profile|site_builder)/", path)] == []
