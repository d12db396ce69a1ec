"""The order of results, and the metrics by which bots are compared."""

from __future__ import annotations

from game.core.formatting import format_duration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    RankKey = tuple[int, float]

    class GameResult(Protocol):
        """The attributes of a finished game that metrics read."""

        @property
        def won(self) -> bool: ...
        @property
        def drawn(self) -> bool: ...
        @property
        def score(self) -> int: ...
        @property
        def count(self) -> int: ...
        @property
        def time(self) -> int: ...


DRAW_VALUE = 0.5  # as a fraction of a win


def get_rank_key(value: float | None, is_race: bool, progress: float = 0) -> RankKey:
    """Return the sort key of a result. A lower key is a better result.

    A lower `value` is better if `is_race`, and a higher one otherwise. A `value` of None is an unfinished
    race: it ranks after every other value, and by higher `progress` among unfinished races.
    """
    if value is None:
        return 1, -progress
    return 0, (value if is_race else -value)


def format_number(value: float) -> str:
    """Format `value` with thousands separators and at most one decimal."""
    integer_part, tenths = divmod(round(abs(value) * 10), 10)
    sign = "-" if value < 0 else ""
    fraction = f".{tenths}" if tenths else ""
    return f"{sign}{integer_part:,}{fraction}"


def format_percentage(fraction: float) -> str:
    return f"{round(fraction * 100)}%"


def format_mean_duration(duration_ms: float) -> str:
    return format_duration(round(duration_ms), 2)


def get_win_value(result: GameResult) -> float:
    """Return 1 for a win, `DRAW_VALUE` for a draw and 0 for a loss."""
    if result.drawn:
        return DRAW_VALUE
    return 1 if result.won else 0


class Metric:
    """A number computed from a game's result. If `is_race`, lower is better and only a win has a value."""

    def __init__(
        self,
        name: str,
        extract_value: Callable[[GameResult], float],
        format_value: Callable[[float], str] = format_number,
        is_race: bool = False,
    ) -> None:
        self.name = name
        self.extract_value = extract_value
        self.format_value = format_value
        self.is_race = is_race

    def get_value(self, result: GameResult) -> float | None:
        """Return the value of `result`, or None for an unfinished race."""
        if self.is_race and not result.won:
            return None
        return self.extract_value(result)


SCORE = Metric("score", lambda result: result.score)
TIME = Metric("time", lambda result: result.time, format_mean_duration, is_race=True)
WINS = Metric("wins", get_win_value, format_percentage)
LINES = Metric("lines", lambda result: result.count)
STEPS = Metric("steps", lambda result: result.count)
STEPS_TO_WIN = Metric("steps", lambda result: result.count, is_race=True)
