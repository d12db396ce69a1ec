"""Conversion between scheduler time and game time, both in milliseconds."""

from __future__ import annotations

from game.core.game import NEVER
from game.core.scheduler import FOREVER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class SessionClock:
    """A linear map from timestamps, which `get_timestamp` reads, to game time, with `speed` as its slope."""

    def __init__(self, get_timestamp: Callable[[], float]) -> None:
        self.get_timestamp = get_timestamp
        self.speed = 1.0
        self.origin_game_time = 0
        self.origin_timestamp = get_timestamp()

    def set_game_time(self, game_time: int) -> None:
        """Make the current timestamp correspond to `game_time`."""
        self.origin_game_time = game_time
        self.origin_timestamp = self.get_timestamp()

    def limit_lead(self, lead_ms: int, max_lead_ms: int) -> None:
        """Reduce `lead_ms`, the lead of the clock over the game, to at most `max_lead_ms` of real time."""
        self.origin_game_time -= max(0, lead_ms - int(max_lead_ms * self.speed))

    def to_game_time(self, timestamp: float) -> int:
        """Return the game time at `timestamp`."""
        return self.origin_game_time + int((timestamp - self.origin_timestamp) * self.speed)

    def to_timestamp(self, game_time: int, min_delay_ms: int) -> float:
        """Return the timestamp of `game_time`, but at least `min_delay_ms` from now unless that is 0."""
        if game_time >= NEVER:
            return FOREVER
        timestamp = self.origin_timestamp + (game_time - self.origin_game_time) / self.speed
        return max(timestamp, self.get_timestamp() + min_delay_ms) if min_delay_ms else timestamp
