"""Finds the entrants in uploaded files, directories and zip archives. It runs on Pyodide."""

import base64
import io
import zlib
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from game.core.errors import BadInput, format_excerpt
from game.runner.entrant_listing import EntrantFile, find_entrant_files, is_bot_source
from game.tournament.limits import (
    SizeChecker,
    check_file_count,
    check_path_depth,
    is_bot_file_path,
    is_zip_path,
)
from game.tournament.roster import Roster, RosterEntrant

IGNORED_DIRECTORY_NAMES = ("__pycache__", "__MACOSX", "node_modules", "venv")
GENERIC_NAMES = ("bot", "main")
# What `zipfile` raises for a damaged or encrypted archive.
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OverflowError)


class Upload(NamedTuple):
    path: str  # "/"-separated
    content: bytes


class UploadResult(NamedTuple):
    roster: Roster
    notes: list[str]  # what was left out, and why


def split_path(path: str) -> list[str]:
    """Return the names in `path`, without any that would leave its root. Windows may write backslashes."""
    return [name for name in path.replace("\\", "/").split("/") if name not in ("", ".", "..")]


def is_ignored(path: str) -> bool:
    return any(name.startswith(".") or name in IGNORED_DIRECTORY_NAMES for name in split_path(path))


class UploadReader:
    """Expands zip archives within the limits, which it checks before it decompresses anything."""

    def __init__(self) -> None:
        self.size_checker = SizeChecker()
        self.file_count = 0
        self.notes: list[str] = []

    def read_uploads(self, uploads: Iterable[Upload]) -> Iterator[Upload]:
        """Yield the bots' files. Those of an archive are in a directory with its name."""
        for upload in uploads:
            if is_zip_path(upload.path):
                try:
                    yield from self.read_zip(upload)
                except BadInput:
                    raise
                except ZIP_ERRORS:
                    raise BadInput(f"{format_excerpt(upload.path)} is damaged, encrypted or not a zip file.")
            else:
                self.size_checker.add_bot_file(upload.path, len(upload.content))
                yield upload

    def read_zip(self, upload: Upload) -> Iterator[Upload]:
        directory = upload.path.rpartition(".")[0]
        with ZipFile(io.BytesIO(upload.content)) as archive:
            members = [member for member in archive.infolist() if not is_ignored(member.filename)]
            self.file_count += len(members)
            check_file_count(self.file_count)
            for member in members:
                if is_zip_path(member.filename):
                    self.notes.append(
                        f"Skipped {member.filename}: it is inside another zip file. Add it by itself."
                    )
            members = [member for member in members if is_bot_file_path(member.filename)]
            for member in members:
                self.size_checker.add_bot_file(member.filename, member.file_size)
                if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # only these have bounded reads
                    raise BadInput(f"{format_excerpt(upload.path)} must be compressed with Deflate.")
            for member in members:
                with archive.open(member) as file:  # a member that is larger than it claims fails its CRC
                    yield Upload(f"{directory}/{member.filename}", file.read(member.file_size + 1))


def index_by_path(uploads: Iterable[Upload]) -> dict[str, bytes]:
    """Return the contents by path. A path that is in use gets a suffix such as " (2)", so no file is lost."""
    normalized_uploads = [Upload("/".join(split_path(path)), content) for path, content in uploads]
    directories: set[PurePosixPath] = set()
    for upload in normalized_uploads:
        check_path_depth(upload.path)
        directories.update(PurePosixPath(upload.path).parents)
    contents: dict[str, bytes] = {}
    suffix_numbers: dict[PurePosixPath, Iterator[int]] = {}
    for upload in normalized_uploads:
        path = unique_path = PurePosixPath(upload.path)
        while str(unique_path) in contents or unique_path in directories:
            unique_path = path.with_stem(f"{path.stem} ({next(suffix_numbers.setdefault(path, count(2)))})")
        contents[str(unique_path)] = upload.content
    return contents


def find_common_directory(paths: Iterable[str]) -> list[str]:
    """Return the names of the deepest directory that holds all of `paths`."""
    common_names = []
    for names in zip(*[path.split("/")[:-1] for path in paths]):
        if len(set(names)) > 1:
            break
        common_names.append(names[0])
    return common_names


def group_helper_paths(
    contents: dict[str, bytes], entrants: list[EntrantFile]
) -> dict[PurePosixPath, list[str]]:
    """Return, for each directory with an entrant under it, the files that the entrants sharing it may read.

    Those are its files that define no bot, and its subdirectories without entrants.
    """
    entrant_paths = {entrant.path for entrant in entrants}
    helper_paths: dict[PurePosixPath, list[str]] = {
        directory: [] for path in entrant_paths for directory in PurePosixPath(path).parents
    }
    for path, content in contents.items():
        if not (path in entrant_paths and is_bot_source(content)):
            directory = next(parent for parent in PurePosixPath(path).parents if parent in helper_paths)
            helper_paths[directory].append(path)
    return helper_paths


def find_entrants(uploads: Iterable[Upload]) -> UploadResult:
    """Return the entrants that `match --bot` finds in the directory that holds all of `uploads`."""
    reader = UploadReader()
    contents = index_by_path(reader.read_uploads(uploads))
    root_names = find_common_directory(contents)
    contents = {path.split("/", len(root_names))[-1]: content for path, content in contents.items()}
    listing = find_entrant_files(sorted(contents), contents.__getitem__)
    notes = reader.notes + [f"Skipped {skipped.path}: {skipped.reason}" for skipped in listing.skipped]
    if not listing.entrants:
        raise BadInput(" ".join(["No bot was found. Add .py files, a directory or a zip file.", *notes[:1]]))
    helper_paths = group_helper_paths(contents, listing.entrants)

    def create_entrant(file: EntrantFile) -> RosterEntrant:
        if file.directory:
            paths = [path for path in contents if path.startswith(file.directory + "/")]
        else:
            paths = sorted({file.path, *helper_paths[PurePosixPath(file.path).parent]})
        is_named_by_root = len(listing.entrants) == 1 and bool(root_names) and file.name in GENERIC_NAMES
        name = root_names[-1] if is_named_by_root else file.name
        return RosterEntrant(name, file.path, file.path, paths, is_directory_shared=not file.directory)

    entrants = [create_entrant(file) for file in listing.entrants]
    used_paths = {path for entrant in entrants for path in entrant.file_paths}
    files = {path: base64.urlsafe_b64encode(contents[path]).decode().rstrip("=") for path in used_paths}
    return UploadResult(Roster(entrants, files), notes)
