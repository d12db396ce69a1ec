"""Two-player Tetris: two games on one clock, in which line clears send garbage to the opponent.

In addition to the events of rules.py, it emits "attack", "cancel" and "rise". Their detail is the number of
garbage rows that were sent, cancelled or inserted.
"""

from __future__ import annotations

from collections import namedtuple

from game.core.game import NEVER, Game
from game.tetris.garbage import create_hole_generator
from game.tetris.handling import SECOND_PLAYER_SUFFIX
from game.tetris.playfield import WIDTH
from game.tetris.rules import TetrisGame
from game.tetris.scoring import cancel_garbage, compute_attack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from game.core.setup import Setup
    from game.tetris.scoring import ClearResult

GARBAGE_DELAY_MS = 500  # minimum time from an attack to the insertion of its garbage
LEVEL_DURATION_MS = 30_000  # gravity becomes instant after nine minutes
# For seat 1, unless the mode has options for it.
BOT_HANDLING = {"das": 60, "arr": 10, "sdf": 0, "guard": 0, "dcd": 0}
OUTCOMES_BY_WINNER = {0: "won", 1: "lost", None: "finished"}

# The garbage of one attack. Its rows share one hole column, and are not inserted before `ready_time`.
GarbageBatch = namedtuple("GarbageBatch", ("ready_time", "row_count"))


def keep_newest_rows(batches: list[GarbageBatch], row_count: int) -> list[GarbageBatch]:
    """Return `batches`, which are oldest first, reduced to their newest `row_count` rows."""
    remaining_batches: list[GarbageBatch] = []
    for batch in reversed(batches):
        if row_count > 0:
            remaining_batches.insert(0, GarbageBatch(batch.ready_time, min(batch.row_count, row_count)))
        row_count -= batch.row_count
    return remaining_batches


class VersusSide(TetrisGame):
    """The game of one seat. Both seats get the same sequences of pieces and of hole columns."""

    is_versus = True

    def __init__(self, setup: Setup, seat: int) -> None:
        self.incoming_garbage: list[GarbageBatch] = []  # oldest first; copy-on-write, so copies share it
        self.hole_generator = create_hole_generator(setup["seed"])
        self.attack = 0  # total rows of all attacks, including those that cancelled garbage
        self.outgoing_row_count = 0  # not yet delivered to the opponent
        if seat == 1:
            handling = {
                name: setup.get(name + SECOND_PLAYER_SUFFIX, default)
                for name, default in BOT_HANDLING.items()
            }
            setup = setup.replace_values(**handling)
        super().__init__(setup)
        self.seat = seat

    def count_incoming_garbage(self) -> int:
        return sum([batch.row_count for batch in self.incoming_garbage])

    def record_clear(self, clear: ClearResult) -> None:
        """Also cancel incoming garbage with the attack of `clear`, oldest first, and send the remainder."""
        super().record_clear(clear)
        self.level = 1 + self.time // LEVEL_DURATION_MS
        attack = compute_attack(clear)
        if not attack:
            return
        pending_row_count = self.count_incoming_garbage()
        remaining_row_count = cancel_garbage(pending_row_count, clear)
        cancelled_row_count = pending_row_count - remaining_row_count
        self.attack += attack
        self.outgoing_row_count += attack - cancelled_row_count
        if cancelled_row_count:
            self.incoming_garbage = keep_newest_rows(self.incoming_garbage, remaining_row_count)
            self.tell("cancel", self.seat, cancelled_row_count)

    def insert_garbage(self) -> bool:
        """Insert every batch that is ready. Return False if that pushes blocks out of the top."""
        has_room = True
        while self.incoming_garbage and self.incoming_garbage[0].ready_time <= self.time:
            batch = self.incoming_garbage[0]
            self.incoming_garbage = self.incoming_garbage[1:]
            hole_column = self.hole_generator.below(WIDTH)
            for _ in range(batch.row_count):
                if not self.playfield.push_garbage_row(hole_column):
                    has_room = False
            self.tell("rise", self.seat, batch.row_count)
        return has_room

    def serialize_state(self) -> bytes:
        piece = self.piece
        numbers = [piece.x, piece.y, piece.shape.rotation, self.attack, self.count_incoming_garbage()]
        fields = [str(numbers), piece.shape.piece_type, self.held_piece, self.queue]
        fields += [",".join(row) for row in self.playfield.get_stack()]
        return super().serialize_state() + " ".join(fields).encode()

    def copy(self) -> Self:
        duplicate = super().copy()
        duplicate.hole_generator = self.hole_generator.copy()
        return duplicate


class VersusGame(Game):
    """A match. `outcome` is that of seat 0, with "finished" for a draw, and `score` is its total attack."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.sides = [VersusSide(setup, seat) for seat in (0, 1)]
        # 1 ms after the first top-out, so that two top-outs in the same millisecond are a draw.
        self.decision_time = NEVER
        self.deciding_seats: tuple[int, ...] = (0, 1)  # those whose top-out ends the match
        self.synchronize_sides()

    def side(self, seat: int) -> VersusSide:
        return self.sides[seat]

    def releases(self, seat: int) -> list[str]:
        return self.sides[seat].releases(seat)

    def advance(self, time: int) -> None:
        super().advance(time)
        for side in self.sides:
            side.time = self.time

    def respond(self, seat: int, action: str) -> None:
        side = self.sides[seat]
        side.events = self.events
        side.act(seat, action)
        self.synchronize_sides()

    def tick(self) -> None:
        if self.time == self.decision_time:
            surviving_seats = [side.seat for side in self.sides if not side.outcome]
            self.winner = surviving_seats[0] if surviving_seats else None
            self.end(OUTCOMES_BY_WINNER[self.winner])
            return
        for side in self.sides:
            side.events = self.events
            side.advance(self.time)
        self.synchronize_sides()

    def end(self, outcome: str) -> None:
        super().end(outcome)
        for side in self.sides:
            side.end("won" if side.seat == self.winner else "finished")

    def synchronize_sides(self) -> None:
        """Deliver outgoing garbage, detect top-outs, and update the match's score and deadline."""
        for side in self.sides:
            if side.outgoing_row_count:
                opponent = self.sides[1 - side.seat]
                batch = GarbageBatch(self.time + GARBAGE_DELAY_MS, side.outgoing_row_count)
                opponent.incoming_garbage = opponent.incoming_garbage + [batch]
                self.tell("attack", side.seat, side.outgoing_row_count)
                side.outgoing_row_count = 0
            if side.outcome and side.seat in self.deciding_seats:
                self.decision_time = min(self.decision_time, self.time + 1)
            elif side.outcome:
                side.outcome = ""  # it may be mispredicted, so the side only stops
        first_side, second_side = self.sides
        self.score = first_side.attack
        self.timeline = first_side.timeline
        self.due = min(first_side.due, second_side.due, self.decision_time)

    def serialize_state(self) -> bytes:
        return super().serialize_state() + b"".join([side.serialize_state() for side in self.sides])

    def start_prediction(self, seat: int) -> None:
        self.deciding_seats = (seat,)
        self.decision_time = NEVER
        self.synchronize_sides()

    def adopt_side(self, seat: int, prediction: Self) -> None:
        side = prediction.sides[seat].copy()
        side.end(self.sides[seat].outcome)
        self.sides[seat] = side

    def copy(self) -> Self:
        duplicate = super().copy()
        duplicate.sides = [side.copy() for side in self.sides]
        return duplicate
