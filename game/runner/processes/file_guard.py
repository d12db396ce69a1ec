"""Stops a bot's Python code from opening or importing its rivals' files.

This is an audit hook, not a security boundary: native code and child processes bypass it.
"""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

PACKAGE_DIRECTORY = str(Path(__file__).resolve().parents[2])
BYTECODE_DIRECTORY_NAME = "__pycache__"


def generate_ancestors(path: str) -> Iterator[str]:
    """Yield the normalized `path`, and each directory that contains it."""
    path = os.path.normcase(path)
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield parent
        path = parent


def get_source_path(path: str) -> str:
    """Return the source file if `path` is cached bytecode, and otherwise `path`."""
    directory, name = os.path.split(path)
    if os.path.basename(directory) != BYTECODE_DIRECTORY_NAME:
        return path
    return os.path.join(os.path.dirname(directory), name.partition(".")[0] + ".py")


def install_file_guard(private_paths: Iterable[str], own_paths: Iterable[str]) -> None:
    """Deny access to all of `private_paths` but those that contain or are inside one of `own_paths`."""
    own_paths = [os.path.normcase(path) for path in own_paths]
    required_paths = [*own_paths, sys.prefix, sys.base_prefix, PACKAGE_DIRECTORY, os.getcwd()]
    allowed_paths = {ancestor for path in required_paths for ancestor in generate_ancestors(path)}
    own_prefixes = tuple(path + os.sep for path in own_paths)
    denied_paths = {
        path for path in map(os.path.normcase, private_paths) if not path.startswith(own_prefixes)
    } - allowed_paths

    def handle_audit_event(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | bytes | os.PathLike):
            path = get_source_path(os.path.realpath(os.fsdecode(arguments[0])))
            if not denied_paths.isdisjoint(generate_ancestors(path)):
                raise PermissionError(errno.EACCES, "The file belongs to another entrant", path)

    if denied_paths:
        sys.addaudithook(handle_audit_event)
