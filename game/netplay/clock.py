"""Latency measurement and game clock synchronization."""

from __future__ import annotations

from game.netplay.protocol import ABSENT

MAX_ROUND_TRIP_MS = 2000  # a longer sample measures a stall, not the route
MAX_STEP_MS = 250  # a longer gap between updates is a suspended tab, and is not played
SKEW_TOLERANCE_MS = 10
SLEW_DIVISOR = 10  # the leading clock skips one millisecond in this many
SMOOTHING_DIVISOR = 8


class GameClock:
    """Converts real time to game time. The peer that leads slows down, so neither can speed the other up."""

    def __init__(self) -> None:
        self.round_trip_ms: int | None = None
        self.skew_ms = 0  # the smoothed lead over the remote game clock
        self.remote_clock_offset: int | None = None
        self.last_step_time = 0

    def get_one_way_ms(self) -> int:
        return (self.round_trip_ms or 0) // 2

    def get_echo(self, now: int) -> int:
        return ABSENT if self.remote_clock_offset is None else now + self.remote_clock_offset

    def record_timestamps(self, now: int, timestamp: int, echo: int) -> None:
        self.remote_clock_offset = timestamp - now
        sample = max(0, now - echo)
        if echo != ABSENT and sample <= MAX_ROUND_TRIP_MS:
            previous = sample if self.round_trip_ms is None else self.round_trip_ms
            self.round_trip_ms = previous + round((sample - previous) / SMOOTHING_DIVISOR)

    def record_game_times(self, local_time: int, remote_time: int) -> None:
        sample = local_time - remote_time - self.get_one_way_ms()
        self.skew_ms += round((sample - self.skew_ms) / SMOOTHING_DIVISOR)

    def take_step_ms(self, now: int) -> int:
        """Return the game time that has elapsed since the previous call."""
        start = max(self.last_step_time, now - MAX_STEP_MS)
        self.last_step_time = now
        if self.skew_ms <= SKEW_TOLERANCE_MS:
            return now - start
        skipped_ms = now // SLEW_DIVISOR - start // SLEW_DIVISOR
        self.skew_ms -= skipped_ms
        return now - start - skipped_ms
