"""The page's limits on a tournament, beyond those in runner/entrants.py. docs/tournament.md lists them."""

from __future__ import annotations

from game.core.errors import BadInput, format_excerpt
from game.runner.entrants import check_bot_file_size

BYTES_PER_MEGABYTE = 1_000_000
MAX_ZIP_SIZE = 20_000_000  # bytes, of all zip files that are added at once
MAX_TOTAL_FILE_SIZE = 3_000_000  # bytes, of all entrants' files; they are stored, and go into backups
MAX_FILE_COUNT = 5000  # added at once, including those that are left out
MAX_PATH_DEPTH = 32  # names in one path
MAX_GAME_COUNT = 50_000
ZIP_SUFFIX = ".zip"
BOT_FILE_SUFFIXES = (".py", ".txt", ".json", ".csv", ".toml", ".dat", ".bin", ".pkl", ".pickle")


def is_zip_path(path: str) -> bool:
    return path.lower().endswith(ZIP_SUFFIX)


def is_bot_file_path(path: str) -> bool:
    """Return whether `path` is code, or data that a bot may read. Documents and images are not."""
    _, dot, extension = path.rpartition(".")
    return dot + extension.lower() in BOT_FILE_SUFFIXES


def check_file_count(file_count: int) -> None:
    if file_count > MAX_FILE_COUNT:
        raise BadInput(f"That is too many files: the limit is {MAX_FILE_COUNT:,} at once.")


def check_path_depth(path: str) -> None:
    if path.count("/") >= MAX_PATH_DEPTH:
        raise BadInput(f"{format_excerpt(path)} is nested too deeply: the limit is {MAX_PATH_DEPTH} levels.")


def check_total_file_size(size: int) -> None:
    if size > MAX_TOTAL_FILE_SIZE:
        limit = MAX_TOTAL_FILE_SIZE // BYTES_PER_MEGABYTE
        raise BadInput(
            f"The entrants’ files are too large: the limit is {limit} MB for all of them, unzipped."
        )


def check_game_count(game_count: int) -> None:
    if game_count > MAX_GAME_COUNT:
        raise BadInput(f"That is {game_count:,} games, and the limit is {MAX_GAME_COUNT:,}. Use fewer seeds.")


class SizeChecker:
    """Adds up the sizes of files before they are read, and raises BadInput at the first past a limit."""

    def __init__(self) -> None:
        self.bot_file_size = 0
        self.zip_size = 0

    def add_bot_file(self, path: str, size: int) -> None:
        check_bot_file_size(path, size)
        self.bot_file_size += size
        check_total_file_size(self.bot_file_size)

    def add_zip(self, path: str, size: int) -> None:
        self.zip_size += size
        if self.zip_size > MAX_ZIP_SIZE:
            limit = MAX_ZIP_SIZE // BYTES_PER_MEGABYTE
            raise BadInput(f"{format_excerpt(path)} is too large: the limit for zip files is {limit} MB.")


def select_uploads(sizes_by_path: list[tuple[str, int]]) -> list[int]:
    """Return the indexes of the (path, size) pairs that can belong to a bot. Raise BadInput past a limit."""
    check_file_count(len(sizes_by_path))
    checker = SizeChecker()
    indexes = []
    for index, (path, size) in enumerate(sizes_by_path):
        if is_zip_path(path):
            checker.add_zip(path, size)
        elif is_bot_file_path(path):
            checker.add_bot_file(path, size)
        else:
            continue
        indexes.append(index)
    return indexes
