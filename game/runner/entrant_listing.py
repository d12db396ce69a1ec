"""Finds the entrants in a directory or an archive, without I/O. Paths are relative and separated by "/"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from game.runner.entrants import check_entrant_count

MAIN_FILE_NAMES = ("bot.py", "main.py")  # in order of preference
IGNORED_NAME_PREFIXES = "._"  # hidden files, helper modules, __pycache__ and __MACOSX
SOURCE_SUFFIX = ".py"
UTF8_BOM = b"\xef\xbb\xbf"
UTF16_BOM_BYTES = b"\xff\xfe"
COMMENT_PATTERN = re.compile(rb"#.*")
DEFINITION_PATTERN = re.compile(rb"^[ \t]*def[ \t]+bot\b|^bot[ \t]*(?:[:,][^=\n]*)?=(?!=)", re.MULTILINE)
IMPORT_PATTERN = re.compile(rb"^[ \t]*from[ \t]+\S+[ \t]+import\b[ \t]*(\([^()]*\)|.*)", re.MULTILINE)


@dataclass
class EntrantFile:
    """The file that defines an entrant's bot. `directory` is the one that it owns, or "" if it shares one."""

    name: str
    path: str
    directory: str


class SkippedDirectory(NamedTuple):
    path: str
    reason: str


class EntrantListing:
    """The result of `find_entrant_files`."""

    def __init__(self) -> None:
        self.entrants: list[EntrantFile] = []
        self.skipped: list[SkippedDirectory] = []


class DirectoryNode:
    """A directory's Python files and subdirectories. `prefix` is its path and a "/", or "" for the root."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.file_names: list[str] = []
        self.children: dict[str, DirectoryNode] = {}

    def add_path(self, path: str) -> None:
        names = path.split("/")
        node = self
        for name in names[:-1]:
            if is_ignored_name(name):
                return
            if name not in node.children:
                node.children[name] = DirectoryNode(node.prefix + name + "/")
            node = node.children[name]
        if names[-1].lower().endswith(SOURCE_SUFFIX) and not is_ignored_name(names[-1]):
            node.file_names.append(names[-1])

    def list_children(self) -> list[DirectoryNode]:
        return [self.children[name] for name in sorted(self.children)]


def is_ignored_name(name: str) -> bool:
    return name[:1] in IGNORED_NAME_PREFIXES


def is_bot_source(source: bytes) -> bool:
    """Return whether a statement in `source` defines, assigns or imports `bot`. The source may be invalid."""
    ascii_source = source.replace(b"\0", b"").lstrip(UTF8_BOM + UTF16_BOM_BYTES).replace(b"\r", b"\n")
    code = COMMENT_PATTERN.sub(b"", ascii_source)
    aliases = (alias for names in IMPORT_PATTERN.findall(code) for alias in names.strip(b"()").split(b","))
    return bool(DEFINITION_PATTERN.search(code)) or any(alias.split()[-1:] == [b"bot"] for alias in aliases)


def create_shared_entrant(path: str) -> EntrantFile:
    return EntrantFile(path[: -len(SOURCE_SUFFIX)], path, "")


def search_subdirectory(node: DirectoryNode, read_bytes: Callable[[str], bytes]) -> EntrantListing:
    """Return the entrants in `node` or, if no file there defines `bot`, in its subdirectories."""
    listing = EntrantListing()
    directory = node.prefix[:-1]
    names = [name for name in sorted(node.file_names) if is_bot_source(read_bytes(node.prefix + name))]
    main_names = [name for main_name in MAIN_FILE_NAMES for name in names if name.lower() == main_name]
    if main_names or len(names) == 1:
        listing.entrants.append(EntrantFile(directory, node.prefix + (main_names or names)[0], directory))
        return listing
    listing.entrants += [create_shared_entrant(node.prefix + name) for name in names]
    add_subdirectories(listing, node, read_bytes)
    if not listing.entrants:
        listing.skipped = [SkippedDirectory(directory, "no Python file in it defines bot")]
    elif len(listing.entrants) == 1:
        listing.entrants[0].name = directory
        listing.entrants[0].directory = directory
        listing.skipped = []
    return listing


def add_subdirectories(
    listing: EntrantListing, node: DirectoryNode, read_bytes: Callable[[str], bytes]
) -> None:
    for child in node.list_children():
        child_listing = search_subdirectory(child, read_bytes)
        listing.entrants += child_listing.entrants
        listing.skipped += child_listing.skipped
        check_entrant_count(len(listing.entrants))


def find_entrant_files(paths: Iterable[str], read_bytes: Callable[[str], bytes]) -> EntrantListing:
    """Return an entrant for each top-level Python file, and those of the subdirectories.

    A path that ends with "/" is a directory. Raise BadInput if there are too many entrants.
    """
    root = DirectoryNode("")
    for path in paths:
        root.add_path(path)
    check_entrant_count(len(root.file_names))
    listing = EntrantListing()
    listing.entrants += [create_shared_entrant(name) for name in sorted(root.file_names)]
    add_subdirectories(listing, root, read_bytes)
    return listing
