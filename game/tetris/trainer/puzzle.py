"""The rules of puzzle mode: a game with a goal, a finite queue and no gravity."""

from __future__ import annotations

from game.tetris.trainer.fumen import format_fumen
from game.tetris.trainer.position import PositionGame
from game.tetris.trainer.puzzle_catalog import get_puzzle
from game.tetris.trainer.puzzle_goals import Goal, validate_puzzle_setup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.setup import Setup
    from game.tetris.scoring import ClearResult


def is_catalog_puzzle(setup: Setup) -> bool:
    """Return whether `setup` refers to a catalog puzzle by number, as opposed to defining a custom one."""
    return not (setup["queue"] or setup["fumen"] or setup["hold"] or setup["goal"])


def expand_puzzle_setup(setup: Setup) -> Setup:
    """Return `setup` with explicit puzzle options, so that its replay doesn't depend on the catalog."""
    if is_catalog_puzzle(setup):
        puzzle = get_puzzle(setup["number"] or 1)
        return setup.replace_values(
            fumen=format_fumen(puzzle.initial_rows), queue=puzzle.queue.upper(), goal=puzzle.goal
        )
    return validate_puzzle_setup(setup)


class PuzzleGame(PositionGame):
    """Won when `goal_progress` reaches the goal's target count, and lost when the pieces run out."""

    def __init__(self, setup: Setup) -> None:
        expanded_setup = expand_puzzle_setup(setup)
        self.goal_name: str = expanded_setup["goal"]
        self.goal_progress = 0
        super().__init__(expanded_setup)

    def initialize_playfield(self, setup: Setup) -> None:
        super().initialize_playfield(setup)
        self.is_gravity_disabled = True

    def record_clear(self, clear: ClearResult) -> None:
        super().record_clear(clear)
        goal = Goal(self.goal_name)
        self.goal_progress = goal.update_progress(self.goal_progress, clear)
        if self.goal_progress >= goal.target_count:
            self.end("won")
        elif not (self.queue or self.held_piece):
            self.end("lost")

    def take_next_piece(self) -> str:
        """Pop the queue or, once it is empty, the held piece. Return "" if the game is over."""
        if self.outcome:
            return ""
        if not self.queue:
            self.queue = self.held_piece
            self.held_piece = ""
        piece_type = self.queue[0]
        self.queue = self.queue[1:]
        return piece_type

    def spawn_piece(self, piece_type: str) -> None:
        """Spawn `piece_type`, unless it is "". The last piece can't be held."""
        self.can_hold = self.can_hold and bool(self.queue or self.held_piece)
        if piece_type:
            super().spawn_piece(piece_type)
