"""The base class of every game: a deterministic state machine, driven by actions and deadlines.

- A seat is a player's index, from 0.
- An action is an input from a seat, such as "left".
- A deadline is a time at which the state changes without input, such as a snake's step.
- An event is a notification for effects and sound. No rule reads events.
- Game time is in integer milliseconds, and is negative during the opening countdown.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self, TypeVar

    from game.core.input_log import InputLog
    from game.core.setup import Setup

    T = TypeVar("T")
    # These are plain tuples because they are created on the key path.
    TimedInput = tuple[int, int, str]  # (time, seat, action); the action "" only advances the time
    Event = tuple[str, int, Any]  # (name, seat, detail); the type of the detail depends on the name
    Milestone = tuple[int, int]  # (time, progress), such as when a piece locked or a food was eaten
    # An immutable linked list of (time, progress, tail), newest first, which copies of a game share. With
    # nested pairs as nodes, a long list would overflow the mark stack of MicroPython's garbage collector.
    Timeline = tuple[int, int, "Timeline"] | None

NEVER = 999_999_999  # a deadline later than any game time
MAX_GAME_DURATION_MS = 24 * 3600 * 1000
ABANDONED = "abandoned"  # the outcome of an online match that a player left


def shallow_copy(original: T) -> T:
    """Return an instance of the same class that shares the attribute values of `original`."""
    duplicate = object.__new__(type(original))
    for name, value in original.__dict__.items():
        setattr(duplicate, name, value)
    return duplicate


class Game:
    """The state of one game. A subclass implements `respond` and `tick`, and keeps `due` up to date.

    `limit` is the time limit in ms, or 0 for `MAX_GAME_DURATION_MS`.
    """

    has_input_queue = False  # True if actions only queue for the next tick, so a countdown can accept them

    def __init__(self, setup: Setup, limit: int = 0) -> None:
        self.time = setup.mode.start_time
        self.limit = limit or MAX_GAME_DURATION_MS
        self.due = NEVER  # the next deadline
        self.score = 0
        self.outcome = ""  # once the game has ended: "won", "lost", "time", "finished" or ABANDONED
        self.is_abandoned = False  # if True, reaching `limit` is nobody's win
        self.timeline: Timeline = None
        self.winner: int | None = None  # the winning seat of a match; None for a draw
        self.events: list[Event] | None = None  # None unless a consumer collects events

    def advance(self, time: int) -> None:
        """Advance to `time`, calling `tick` at each deadline, so that the step size can't affect the state.

        A `time` in the past has no effect.
        """
        if time > self.limit:
            time = self.limit
        while self.due <= time:
            self.time = self.due
            self.tick()
        if time > self.time and not self.outcome:
            self.time = time
        if self.time == self.limit:
            if self.is_abandoned:
                Game.end(self, ABANDONED)  # an override would choose a winner
            else:
                self.end("time")

    def act(self, seat: int, action: str) -> None:
        """Apply `action` at the current time, and then any deadline that it makes due at that time."""
        if not self.outcome:
            self.respond(seat, action)
            if self.due <= self.time:
                self.advance(self.time)

    def apply_input(self, time: int, seat: int, action: str, log: InputLog | None = None) -> None:
        """Advance to `time`, then apply `action` unless it is "" or the game has ended.

        An action that is applied is first appended to `log`, if one is given.
        """
        self.advance(time)
        if action and not self.outcome:
            if log is not None:
                log.append(self.time, seat, action)
            self.act(seat, action)

    def end(self, outcome: str) -> None:
        """End the game with `outcome`, unless it already has one."""
        self.outcome = self.outcome or outcome
        self.due = NEVER

    def abandon_at(self, time: int) -> None:
        """Make the game end without a winner when it reaches `time`, which may be the current time."""
        self.is_abandoned = True
        self.limit = min(self.limit, time)
        self.advance(self.time)

    def tell(self, name: str, seat: int = 0, detail: object = None) -> None:
        """Emit the event `name` for `seat`, with `detail` as its payload, if events are being collected."""
        if self.events is not None:
            self.events.append((name, seat, detail))

    def side(self, seat: int) -> Game:
        """Return the part of the game that the board of `seat` shows. By default it is the whole game."""
        return self

    def note_progress(self, progress: int) -> None:
        """Add a milestone at the current time. `progress` is a race's goal count, or else the score."""
        self.timeline = (self.time, progress, self.timeline)

    def list_milestones(self) -> list[Milestone]:
        """Return the timeline as a list, oldest first."""
        milestones = []
        node = self.timeline
        while node:
            time, progress, node = node
            milestones.append((time, progress))
        milestones.reverse()
        return milestones

    def copy(self) -> Self:
        """Return an independent game in the same state. A subclass also copies its mutable attributes."""
        duplicate = shallow_copy(self)
        duplicate.events = None
        return duplicate

    def serialize_state(self) -> bytes:
        """Return the state that online peers compare. A subclass appends its board and random generator."""
        return f"{self.time} {self.due} {self.score} {self.outcome} {self.winner}".encode()

    def start_prediction(self, seat: int) -> None:
        """Make this copy the online prediction of `seat`, whose side must outlast a mispredicted rival."""

    def adopt_side(self, seat: int, prediction: Self) -> None:
        """Take the side of `seat` from `prediction`, to display this finished game. By default, keep it."""

    def releases(self, seat: int) -> list[str]:
        """Return the actions that release every input that `seat` holds down."""
        return []

    def get_resume_actions(self, held_inputs: list[tuple[str, int]]) -> list[str]:
        """Return the actions that apply `held_inputs`, (action, held_ms) pairs, when a countdown ends."""
        return [action for action, _ in held_inputs]

    def respond(self, seat: int, action: str) -> None:
        """Update the state for `action` from `seat`."""
        raise NotImplementedError

    def tick(self) -> None:
        """Update the state for the deadline at `self.time`, and set `due` to the next one or end the game."""
        raise NotImplementedError
