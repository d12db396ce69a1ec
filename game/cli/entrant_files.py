"""Turns the paths after `match --bot` into entrants."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from game.cli.errors import CommandError, sanitize_for_terminal
from game.runner.entrant_listing import MAIN_FILE_NAMES, find_entrant_files, is_bot_source, is_ignored_name
from game.runner.entrants import check_bot_file_size, check_entrant_count
from game.runner.records import Entrant

MAX_DIRECTORY_DEPTH = 3  # below the directory that was named
MAX_PATH_COUNT = 20_000  # files and directories under it


class BotFile(NamedTuple):
    name: str
    path: Path
    own_directory: Path | None  # if all files in it belong to this entrant


def read_bot_file(path: Path) -> bytes:
    """Return the content of `path`, or b"" if it is unreadable, which its host then reports."""
    try:
        check_bot_file_size(str(path), path.stat().st_size)
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""


def generate_relative_paths(directory: Path, prefix: str = "") -> Iterator[str]:
    """Yield the paths under `directory`, in the form that `find_entrant_files` takes."""
    with os.scandir(directory) as entries:
        for entry in entries:
            if not entry.is_dir():
                yield prefix + entry.name
            elif not is_ignored_name(entry.name):
                yield f"{prefix}{entry.name}/"
                if prefix.count("/") < MAX_DIRECTORY_DEPTH and os.access(entry, os.R_OK):
                    yield from generate_relative_paths(Path(entry), f"{prefix}{entry.name}/")


def list_directory(directory: Path) -> list[BotFile]:
    """Return the entrants in `directory`, and name on stderr each subdirectory that has none."""
    paths = []
    for path in generate_relative_paths(directory):
        paths.append(path)
        if len(paths) > MAX_PATH_COUNT:
            raise CommandError(
                f"A directory can have {MAX_PATH_COUNT:,} files at most. {directory} has more."
            )
    listing = find_entrant_files(paths, lambda path: read_bot_file(directory / path))
    for skipped in listing.skipped:
        print(
            sanitize_for_terminal(f"Skipped {directory / skipped.path}: {skipped.reason}."), file=sys.stderr
        )
    if not listing.entrants:
        raise CommandError(f"The directory {directory} has no Python files that can be entered.")
    return [
        BotFile(file.name, directory / file.path, directory / file.directory if file.directory else None)
        for file in listing.entrants
    ]


def list_bot_files(path: Path) -> list[BotFile]:
    if not path.exists():
        raise CommandError(f"There is no file or directory {path}.")
    if path.is_dir():
        return list_directory(path)
    return [BotFile(path.stem, path, path.parent if path.name in MAIN_FILE_NAMES else None)]


def get_private_paths(file: BotFile) -> tuple[str, ...]:
    """Return what rivals must not open. A file that defines no bot may be a helper that they share."""
    paths = [file.path] if is_bot_source(read_bot_file(file.path)) else []
    if file.own_directory:
        paths.append(file.own_directory)
    return tuple(str(path.resolve()) for path in paths)


def create_file_entrants(paths: Sequence[Path]) -> list[Entrant]:
    """Return the entrants in `paths`. If their names collide, they are named by their paths."""
    files = []
    for path in paths:
        files += list_bot_files(path)
        check_entrant_count(len(files))
    name_counts = Counter(file.name for file in files)
    resolved_paths = [file.path.resolve() for file in files]
    file_counts_by_directory = Counter(path.parent for path in set(resolved_paths))
    return [
        Entrant(
            name=file.name if name_counts[file.name] == 1 else str(file.path),
            path=str(path),
            is_directory_shared=file_counts_by_directory[path.parent] > 1,
            private_paths=get_private_paths(file),
        )
        for file, path in zip(files, resolved_paths)
    ]
