"""Every attribute of an instance is first set in its constructor, or in that of a base class."""

import ast
from pathlib import Path

SOURCE_PATHS = sorted((Path(__file__).parents[1] / "game").rglob("*.py"))


def list_assigned_attributes(method):
    return {
        node.attr
        for node in ast.walk(method)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    }


def find_late_attributes(sources):
    """Return "Class.attribute" for each late attribute. Classes of one name are checked as one."""
    classes = [
        node for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ClassDef)
    ]
    base_names, constructed, assigned = ({node.name: set() for node in classes} for _ in range(3))
    for node in classes:
        base_names[node.name] |= {ast.unparse(base).partition("[")[0].split(".")[-1] for base in node.bases}
        for method in node.body:
            if isinstance(method, ast.FunctionDef):
                table = constructed if method.name == "__init__" else assigned
                table[node.name] |= list_assigned_attributes(method)
                if method.decorator_list:  # a property
                    constructed[node.name].add(method.name)

    def list_constructed_attributes(name):
        inherited = map(list_constructed_attributes, (base_names[name] & constructed.keys()) - {name})
        return constructed[name].union(*inherited)

    return [
        f"{name}.{attribute}"
        for name in assigned
        for attribute in assigned[name] - list_constructed_attributes(name)
    ]


def test_no_attribute_is_first_set_outside_a_constructor():
    assert find_late_attributes(path.read_text("utf-8") for path in SOURCE_PATHS) == []


def test_late_attribute_is_found_and_inherited_one_is_not():
    sources = [
        "class A:\n def __init__(self): self.x = 0",
        "class B(A):\n def open(self): self.x = self.y = 1",
    ]
    assert find_late_attributes(sources) == ["B.y"]
