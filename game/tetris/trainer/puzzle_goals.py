"""Puzzle goals. Each locked piece updates an integer progress value, which must reach a target count."""

from __future__ import annotations

from game.core.errors import BadInput
from game.core.options import Option
from game.tetris.rotation import FULL_SPIN
from game.tetris.scoring import LINE_NAMES, TETRIS_LINE_COUNT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.setup import Setup
    from game.tetris.scoring import ClearResult

MAX_PUZZLE_PIECE_COUNT = 20


def count_spin_clear(progress: int, clear: ClearResult) -> int:
    """Return `progress`, plus 1 if `clear` is a full T-spin that clears lines."""
    return progress + 1 if clear.spin == FULL_SPIN and clear.line_count else progress


# By goal type: a function from the previous progress and the result of a lock to the new progress.
PROGRESS_FUNCTIONS: dict[str, Callable[[int, ClearResult], int]] = {
    "lines": lambda progress, clear: progress + len(clear.row_indices),
    "tetris": lambda progress, clear: TETRIS_LINE_COUNT if clear.line_count == TETRIS_LINE_COUNT else 0,
    "tspin": lambda progress, clear: clear.line_count if clear.spin == FULL_SPIN else 0,
    "spins": count_spin_clear,
    "combo": lambda progress, clear: clear.combo + 1,
    "perfect": lambda progress, clear: 1 if clear.is_perfect_clear else 0,
}
IMPLICIT_TARGET_COUNTS = {"tetris": TETRIS_LINE_COUNT, "perfect": 1}  # for goal names without a number
GOAL_CHOICES = (
    [("perfect", "Clear the whole board"), ("tetris", "Clear four lines at once")]
    + [(f"tspin{count}", f"Make a T-spin {LINE_NAMES[count].lower()}") for count in (1, 2, 3)]
    + [(f"spins{count}", f"Clear lines with {count} T-spins") for count in (2, 3, 4)]
    + [(f"combo{count}", f"Make {count} clears in a row") for count in range(2, 11)]
    + [(f"lines{count}", f"Clear {count} lines" if count > 1 else "Clear a line") for count in range(1, 11)]
)
GOAL_OPTION = Option("goal", "Goal", "perfect", GOAL_CHOICES)


def validate_puzzle_setup(setup: Setup) -> Setup:
    """Return the custom puzzle `setup` with its goal normalized. Raise BadInput for a bad goal or queue."""
    if not (setup["goal"] and 0 < len(setup["queue"]) <= MAX_PUZZLE_PIECE_COUNT):
        raise BadInput(f"A puzzle needs a goal, and a queue of 1 to {MAX_PUZZLE_PIECE_COUNT} pieces.")
    return setup.replace_values(goal=GOAL_OPTION.parse_input(setup["goal"]))


class Goal:
    """A parsed goal. `name` is a goal type followed by its target count, such as "tspin2"."""

    def __init__(self, name: str) -> None:
        self.goal_type = name.rstrip("0123456789")
        suffix = name[len(self.goal_type) :]
        self.target_count = int(suffix) if suffix else IMPLICIT_TARGET_COUNTS[name]
        self.update_progress = PROGRESS_FUNCTIONS[self.goal_type]
