"""The limits on entrants, and their unique names. This module also runs on MicroPython."""

from __future__ import annotations

from game.core.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

MAX_ENTRANT_COUNT = 500
MAX_BOT_FILE_SIZE = 1_000_000  # bytes


def check_entrant_count(entrant_count: int) -> None:
    if entrant_count > MAX_ENTRANT_COUNT:
        raise BadInput(f"A tournament can have {MAX_ENTRANT_COUNT} entrants at most, got {entrant_count:,}.")


def check_bot_file_size(name: str, size: int) -> None:
    if size > MAX_BOT_FILE_SIZE:
        raise BadInput(f"A bot file can have {MAX_BOT_FILE_SIZE:,} bytes at most, and {name} has {size:,}.")


def make_names_unique(names: Iterable[str]) -> list[str]:
    """Return `names` with " (2)", " (3)" and so on appended to each repeated one."""
    unique_names = []
    used_names = set()
    for name in names:
        unique_name = name
        copy_number = 1
        while unique_name in used_names:
            copy_number += 1
            unique_name = f"{name} ({copy_number})"
        used_names.add(unique_name)
        unique_names.append(unique_name)
    return unique_names
