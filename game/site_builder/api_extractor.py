"""Generates workshop/api_members.py from the signatures and docstrings of each game's bot API.

The page's Reference, completion and signatures all come from that module. The source is parsed, not imported.
"""

import ast
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from game.site_builder.manifest import get_module_name
from game.site_builder.paths import PACKAGE_DIRECTORY
from game.site_builder.source_files import list_source_files, read_source

API_MEMBERS_PATH = PACKAGE_DIRECTORY / "workshop/api_members.py"
PRIVATE_MARKER = ":meta private:"  # in a docstring, as for Sphinx
MODULE_HEADER = '''"""Generated from each game's bot API by `python -m game files`. Do not edit."""

# ruff: noqa: E501
from game.workshop.api_reference import ApiMember

# fmt: off
'''


class Member(NamedTuple):
    """The arguments of `workshop.api_reference.ApiMember`."""

    class_name: str
    name: str
    parameters: list[str] | None
    type_text: str
    description: str


def summarize_docstring(docstring: str) -> str:
    """Return the first paragraph of `docstring` on one line."""
    return " ".join(docstring.partition("\n\n")[0].split())


def list_parameters(function: ast.FunctionDef) -> list[str]:
    """Return the parameters of the method `function`, with their defaults but without `self`."""
    names = [argument.arg for argument in function.args.args[1:]]
    defaults = ["=" + ast.unparse(default).replace("'", '"') for default in function.args.defaults]
    return [name + default for name, default in zip(names, [""] * (len(names) - len(defaults)) + defaults)]


def extract_class_members(definition: ast.ClassDef) -> Iterator[Member]:
    """Yield each public method, property and field that has a docstring, and `__str__`."""
    for statement, next_statement in zip(definition.body, [*definition.body[1:], None]):
        match statement, next_statement:
            case ast.FunctionDef(name=name, returns=ast.expr() as annotation) as function, _:
                docstring = ast.get_docstring(function) or ""
                decorators = [ast.unparse(decorator) for decorator in function.decorator_list]
                is_property = any(decorator.endswith("property") for decorator in decorators)
                parameters = None if is_property else list_parameters(function)
            case (
                ast.AnnAssign(target=ast.Name(id=name), annotation=annotation),
                ast.Expr(value=ast.Constant(value=str() as docstring)),
            ):
                parameters = None
            case _:
                continue
        if docstring and PRIVATE_MARKER not in docstring and (name == "__str__" or not name.startswith("_")):
            description = summarize_docstring(docstring)
            yield Member(definition.name, name, parameters, ast.unparse(annotation), description)


def list_names(annotation: ast.expr) -> list[str]:
    """Return the names in `annotation`, including quoted ones, from left to right."""
    text = ast.unparse(annotation)
    return "".join(character if character.isidentifier() else " " for character in text).split()


def extract_members(paths: list[Path]) -> list[Member]:
    """Return the members of the API in `paths`, which must define `Bot = Callable[[OBSERVATION], ...]`.

    The first is the function `bot`. The rest belong to OBSERVATION, or to a class that is reachable from it.
    """
    statements = [statement for path in paths for statement in ast.parse(read_source(path)).body]
    classes = {statement.name: statement for statement in statements if isinstance(statement, ast.ClassDef)}
    members = []
    class_names = []
    for statement in statements:
        match statement:
            case ast.Assign(targets=[ast.Name(id="Bot")], value=annotation):
                _, observation_name, answer_name = list_names(annotation)
                next_statement = statements[statements.index(statement) + 1]
                description = summarize_docstring(ast.literal_eval(ast.unparse(next_statement)))
                members.append(Member("", "bot", [observation_name.lower()], answer_name, description))
                class_names = [name for name in (observation_name, answer_name) if name in classes]
    for class_name in class_names:  # grows during the loop
        for member in extract_class_members(classes[class_name]):
            members.append(member)
            type_names = list_names(ast.parse(member.type_text, mode="eval").body)
            class_names += [name for name in type_names if name in classes and name not in class_names]
    return members


def format_api_members() -> str:
    """Return the text of api_members.py."""
    paths_by_game: dict[str, list[Path]] = {}
    for path in sorted(list_source_files()):
        name_parts = get_module_name(path).split(".")
        if path.suffix == ".py" and name_parts[2:3] == ["api"]:
            paths_by_game.setdefault(name_parts[1], []).append(path)
    lines = ["API_MEMBERS = {"]
    for game_name, paths in paths_by_game.items():
        if members := extract_members(paths):
            lines.append(f"    {json.dumps(game_name)}: [")
            lines += [f"        ApiMember{tuple(member)!r}," for member in members]
            lines.append("    ],")
    return MODULE_HEADER + "\n".join([*lines, "}\n"])
