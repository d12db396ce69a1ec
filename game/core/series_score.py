"""The score of a series of matches: how many games each seat has won."""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput, format_excerpt


def format_series_score(win_counts: list[int]) -> str:
    """Return `win_counts` as comma-separated integers, or "" if no game has been won."""
    return ",".join([str(win_count) for win_count in win_counts]) if any(win_counts) else ""


def parse_series_score(text: str, seat_count: int) -> list[int]:
    """Return the win counts in `text`, the inverse of `format_series_score`. Raises `BadInput`."""
    if not text:
        return [0] * seat_count
    fields = text.split(",")
    if len(fields) != seat_count or not all([is_decimal_integer(field) for field in fields]):
        raise BadInput(
            f"The series score must be {seat_count} comma-separated integers, got {format_excerpt(text)}."
        )
    return [int(field) for field in fields]


def find_series_winner(win_counts: list[int], first_to: int) -> int | None:
    """Return the seat that has `first_to` wins, or None. If `first_to` is 0, the series has no end."""
    highest_count = max(win_counts)
    return win_counts.index(highest_count) if 0 < first_to <= highest_count else None
