"""Writes the replays of a tournament, without overwriting any file."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from game.runner.records import Entrant

MAX_ENTRANT_NAME_LENGTH = 60


def format_lineup(entrants: Sequence[Entrant]) -> str:
    """Return the entrants' names as part of a file name, such as "ada-vs-bo"."""
    names = "-vs-".join(entrant.name[:MAX_ENTRANT_NAME_LENGTH] for entrant in entrants)
    return "".join(character if character.isalnum() or character in "-_" else "_" for character in names)


def write_replay_file(directory: Path, stem: str, replay_code: str) -> None:
    """Write `replay_code` to STEM.txt or, if a different file has that name, to "STEM (2).txt" and so on."""
    directory.mkdir(parents=True, exist_ok=True)
    content = replay_code.encode() + b"\n"
    for copy_number in count(1):
        path = directory / (f"{stem}.txt" if copy_number == 1 else f"{stem} ({copy_number}).txt")
        try:
            with path.open("xb") as file:
                file.write(content)
            return
        except FileExistsError:
            if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
                return
