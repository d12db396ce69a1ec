"""Compiling a module to MicroPython bytecode, and finding the modules that it depends on."""

import ast
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from game.site_builder.errors import BuildError
from game.site_builder.python_tools import install_python_tool

TYPING_ONLY_PREFIXES = ("from __future__", "TYPE_CHECKING =", "if TYPE_CHECKING:")


class CompiledModule(NamedTuple):
    bytecode: bytes
    imported_names: frozenset[str]
    lazy_module_names: frozenset[str]  # the first arguments of its `Later` calls


@cache
def find_mpy_cross() -> Path:
    return next(install_python_tool("mpy_cross").glob("mpy-cross*"))


def strip_typing_statements(source: str, tree: ast.Module) -> str:
    """Remove from `tree` what only annotations need, and return `source` with those lines blank."""
    lines = source.split("\n")
    for statement in list(tree.body):
        line_range = slice(statement.lineno - 1, statement.end_lineno)
        if not lines[line_range.start].startswith(TYPING_ONLY_PREFIXES):
            continue
        if isinstance(statement, ast.If) and statement.orelse:  # the `else` branch is run-time code
            line_range = slice(line_range.start, statement.body[-1].end_lineno)
            lines[line_range] = ["if False: pass"] + [""] * (len(lines[line_range]) - 1)
            statement.body = [ast.Pass()]
        else:
            tree.body.remove(statement)
            lines[line_range] = [""] * len(lines[line_range])
    return "\n".join(lines)


def find_imported_names(tree: ast.AST) -> Iterator[str]:
    """Yield each dotted name that `tree` imports, and each prefix of it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = node.module.split(".") if isinstance(node, ast.ImportFrom) and node.module else []
            for alias in node.names:
                parts = prefix + alias.name.split(".")
                yield from (".".join(parts[: index + 1]) for index in range(len(parts)))


def find_lazy_module_names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name("Later"), args=[ast.Constant(str(module_name)), _]):
                yield module_name


@cache
def compile_module(relative_path: str, source: str) -> CompiledModule:
    """Compile `source`. Tracebacks and error messages name it `relative_path`."""
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise BuildError(f"{relative_path}, line {error.lineno}: {error.msg}")
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "module.py").write_text(strip_typing_statements(source, tree), "utf-8")
        command: list[Path | str] = [find_mpy_cross(), "-s", relative_path, "module.py"]
        process = subprocess.run(command, cwd=directory, capture_output=True, text=True)
        if process.returncode:
            cause = " ".join(process.stderr.split()[4:])  # without "Traceback (most recent call last):"
            raise BuildError(f"MicroPython can't compile {relative_path}: {cause}")
        bytecode = Path(directory, "module.mpy").read_bytes()
    return CompiledModule(
        bytecode, frozenset(find_imported_names(tree)), frozenset(find_lazy_module_names(tree))
    )
