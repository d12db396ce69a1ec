"""Handling options and delayed auto shift.

DAS (delayed auto shift) is the delay before a held direction repeats. ARR (auto repeat rate) is the interval
between repeats. SDF (soft drop factor) multiplies gravity during a soft drop; 0 is instant. DCD (DAS cut
delay) is the time for which a rotation or a new piece suspends the repeats of a held direction.
"""

from __future__ import annotations

from game.core.game import NEVER
from game.core.options import HANDLING, Option, create_range_parser

SOFT_DROP_CHOICES = [(factor, f"{factor}×") for factor in (5, 10, 20, 40)] + [(0, "Instant")]
OPTIONS = [
    Option("das", "Auto-shift delay (DAS), ms", 167, parse=create_range_parser(0, 500), kind=HANDLING),
    Option("arr", "Auto-shift repeat (ARR), ms", 33, parse=create_range_parser(0, 200), kind=HANDLING),
    Option("sdf", "Soft drop speed", 20, SOFT_DROP_CHOICES, create_range_parser(0, 100), HANDLING),
    Option("guard", "Ignore a hard drop just after a lock", 100, ((0, "Off"), (100, "On")), kind=HANDLING),
    Option(
        "dcd", "DAS cut delay (DCD), ms", 0, parse=create_range_parser(0, 500), kind=HANDLING, is_sparse=True
    ),
]
SECOND_PLAYER_SUFFIX = "2"
SECOND_PLAYER_LABELS = (
    "Their delay, ms",
    "Their repeat, ms",
    "Their soft drop",
    "Their guard",
    "Their DCD, ms",
)
SECOND_PLAYER_OPTIONS = [
    Option(
        option.name + SECOND_PLAYER_SUFFIX,
        label,
        option.default,
        option.choices,
        option.parse,
        HANDLING,
        is_sparse=option.is_sparse,
    )
    for option, label in zip(OPTIONS, SECOND_PLAYER_LABELS)
]


class AutoShift:
    """Tracks the held directions (-1 is left, 1 is right) and schedules repeats of the most recent one."""

    def __init__(self, das_ms: int, arr_ms: int) -> None:
        self.das_ms = max(das_ms, 1)  # so that a tap of zero duration, as from a drag, moves one column
        self.arr_ms = arr_ms
        self.held_directions: list[int] = []  # oldest first; copy-on-write, so that copies can share it
        self.next_repeat_time = NEVER  # also NEVER while a charged shift is blocked; see `retry_blocked`

    def press(self, direction: int, time: int) -> None:
        self.held_directions = [-direction, direction] if -direction in self.held_directions else [direction]
        self.next_repeat_time = time + self.das_ms

    def release(self, direction: int, time: int) -> None:
        """Release `direction`. If the opposite direction is still held, it takes over after a new DAS."""
        was_active = self.held_directions[-1:] == [direction]
        self.held_directions = [-direction] if -direction in self.held_directions else []
        if was_active:
            self.next_repeat_time = time + self.das_ms if self.held_directions else NEVER

    def skip_delay(self, time: int) -> None:
        """Treat the DAS of the held direction as elapsed at `time`."""
        if self.held_directions:
            self.next_repeat_time = time + self.arr_ms

    def postpone_repeat(self, resume_time: int) -> None:
        """Allow no repeat before `resume_time`, and retry a blocked one then. The DAS stays charged."""
        if self.held_directions and not resume_time < self.next_repeat_time < NEVER:
            self.next_repeat_time = resume_time

    def schedule_repeat(self, has_moved: bool, time: int) -> None:
        """Schedule the repeat that follows the one at `time`, or suspend repeats if that one was blocked."""
        self.next_repeat_time = time + self.arr_ms if has_moved else NEVER

    def retry_blocked(self, time: int) -> None:
        """Resume suspended repeats at `time`. Call it whenever the piece has moved or spawned."""
        if self.held_directions and self.next_repeat_time == NEVER:
            self.next_repeat_time = time
