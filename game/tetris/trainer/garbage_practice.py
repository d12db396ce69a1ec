"""Practice under incoming garbage, which is cancelled and inserted as in a match.

The option `garbage` is the rate in rows a minute, and `messiness` the percent chance that a row's hole is
not in the column of the previous row's. `incoming` carries the state across an edit.
"""

from __future__ import annotations

from game.core.game import NEVER
from game.tetris.garbage import create_hole_generator
from game.tetris.playfield import WIDTH
from game.tetris.scoring import cancel_garbage
from game.tetris.trainer.position import PositionGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from game.core.setup import Setup
    from game.tetris.rules import TetrisGame
    from game.tetris.scoring import ClearResult

MS_PER_MINUTE = 60_000
# Without gravity a player can think for minutes. These limits keep that from ending the game.
MAX_PENDING_ROW_COUNT = 12
MAX_ROWS_PER_LOCK = 8
INCOMING_FIELD_COUNT = 3  # the pending row count, the ms until the next row, and the hole column


class GarbagePracticeGame(PositionGame):
    """A practice game in which a garbage row arrives every `arrival_interval_ms`."""

    def __init__(self, setup: Setup) -> None:
        self.arrival_interval_ms: int = MS_PER_MINUTE // setup["garbage"]
        self.messiness_percent: int = setup["messiness"]
        self.hole_generator = create_hole_generator(setup["seed"])
        initial_state = [0, self.arrival_interval_ms, self.hole_generator.below(WIDTH)]
        carried_state = [int(field) for field in setup["incoming"]]
        pending_row_count, delay_ms, hole_column = (
            carried_state if len(carried_state) == INCOMING_FIELD_COUNT else initial_state
        )
        self.pending_row_count = min(pending_row_count, MAX_PENDING_ROW_COUNT)
        self.next_arrival_time = min(delay_ms, self.arrival_interval_ms)
        self.hole_column = hole_column % WIDTH
        super().__init__(setup)

    def count_incoming_garbage(self) -> int:
        return self.pending_row_count

    def update_deadline(self) -> None:
        super().update_deadline()
        self.due = NEVER if self.outcome else min(self.due, self.next_arrival_time)

    def tick(self) -> None:
        """Handle the current deadline. An arrival precedes any simultaneous one."""
        if self.time < self.next_arrival_time:
            super().tick()
            return
        self.pending_row_count = min(self.pending_row_count + 1, MAX_PENDING_ROW_COUNT)
        self.next_arrival_time += self.arrival_interval_ms
        self.update_deadline()

    def record_clear(self, clear: ClearResult) -> None:
        """Also cancel pending rows with the attack of `clear`."""
        super().record_clear(clear)
        remaining_row_count = cancel_garbage(self.pending_row_count, clear)
        if clear.row_indices and remaining_row_count < self.pending_row_count:
            self.tell("cancel", self.seat, self.pending_row_count - remaining_row_count)
            self.pending_row_count = remaining_row_count

    def insert_garbage(self) -> bool:
        """Insert up to `MAX_ROWS_PER_LOCK` pending rows. Return False on a top-out."""
        row_count = min(self.pending_row_count, MAX_ROWS_PER_LOCK)
        self.pending_row_count -= row_count
        for _ in range(row_count):
            if self.hole_generator.below(100) < self.messiness_percent:
                self.hole_column = (self.hole_column + 1 + self.hole_generator.below(WIDTH - 1)) % WIDTH
            if not self.playfield.push_garbage_row(self.hole_column):
                return False
        if row_count:
            self.tell("rise", self.seat, row_count)
        return True

    def copy(self) -> Self:
        duplicate = super().copy()
        duplicate.hole_generator = self.hole_generator.copy()
        return duplicate


def create_practice_game(setup: Setup) -> PositionGame:
    """Return the game of a Practice `setup`."""
    return GarbagePracticeGame(setup) if setup["garbage"] else PositionGame(setup)


def format_incoming_state(game: TetrisGame) -> list[str]:
    """Return the `incoming` option that continues the garbage of `game`."""
    if not isinstance(game, GarbagePracticeGame):
        return []
    delay_ms = game.next_arrival_time - game.time
    return [str(value) for value in (game.pending_row_count, delay_ms, game.hole_column)]
