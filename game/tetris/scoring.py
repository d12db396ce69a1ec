"""Classification of line clears, and their points and attack."""

from __future__ import annotations

from game.tetris.rotation import FULL_SPIN, MINI_SPIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.playfield import Row
    from game.tetris.tetromino import Cell

TETRIS_LINE_COUNT = 4

# The tuples are indexed by line count, and the dictionaries by T-spin type.
CLASSIC_POINTS = (0, 100, 300, 700, 1500)
MODERN_POINTS = {"": (0, 100, 300, 500, 800), MINI_SPIN: (100, 200, 400), FULL_SPIN: (400, 800, 1200, 1600)}
PERFECT_CLEAR_POINTS = (0, 800, 1200, 1800, 2000)
BACK_TO_BACK_PERFECT_CLEAR_POINTS = 3200
COMBO_POINTS = 50
SOFT_DROP_POINTS_PER_ROW = 1
HARD_DROP_POINTS_PER_ROW = 2

# Attack is measured in garbage rows.
BASE_ATTACK = {"": (0, 0, 1, 2, 4), MINI_SPIN: (0, 0, 1), FULL_SPIN: (0, 2, 4, 6)}
COMBO_ATTACK = (0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5)  # by combo; the last entry applies to longer combos
BACK_TO_BACK_ATTACK = 1
PERFECT_CLEAR_ATTACK = 10

LINE_NAMES = ("", "Single", "Double", "Triple", "Tetris")
SPIN_NAMES = {"": "", MINI_SPIN: "Mini T-spin ", FULL_SPIN: "T-spin "}


class ClearResult:
    """The result of one lock, whether or not it cleared lines.

    `previous` is the result of the preceding lock, which carries the combo and the back-to-back chain.
    """

    def __init__(
        self, row_indices: list[int], spin: str, is_perfect_clear: bool, previous: ClearResult | None
    ) -> None:
        self.row_indices = row_indices
        self.cells: list[Cell] = []  # of the locked piece; only for effects
        self.row_contents: list[Row] = []  # of the cleared rows; only for effects
        # Clamped to the scoring table, because an edited playfield can hold more full rows.
        self.line_count = min(len(row_indices), len(MODERN_POINTS[spin]) - 1)
        self.spin = spin
        self.is_perfect_clear = is_perfect_clear
        had_chain = previous is not None and previous.has_back_to_back_chain
        self.combo: int  # 0 for the first of consecutive clears, and -1 if no line was cleared
        self.has_back_to_back_chain: bool  # whether the next difficult clear would be back-to-back
        if row_indices:
            is_difficult = self.line_count == TETRIS_LINE_COUNT or spin != ""
            self.combo = previous.combo + 1 if previous else 0
            self.is_back_to_back = had_chain and is_difficult
            self.has_back_to_back_chain = is_difficult
        else:
            self.combo = -1
            self.is_back_to_back = False
            self.has_back_to_back_chain = had_chain

    @property
    def name(self) -> str:
        """The display name, such as "T-spin Double"; "" for a lock with no line and no spin."""
        return (SPIN_NAMES[self.spin] + LINE_NAMES[self.line_count]).strip()


def compute_classic_points(clear: ClearResult) -> int:
    """Return the Classic points for `clear`, before the level multiplier."""
    return CLASSIC_POINTS[clear.line_count]


def compute_modern_points(clear: ClearResult) -> int:
    """Return the modern points for `clear`, before the level multiplier."""
    points = MODERN_POINTS[clear.spin][clear.line_count]
    if clear.is_back_to_back:
        points += points // 2
    if clear.is_perfect_clear:
        if clear.is_back_to_back and clear.line_count == TETRIS_LINE_COUNT:
            points += BACK_TO_BACK_PERFECT_CLEAR_POINTS
        else:
            points += PERFECT_CLEAR_POINTS[clear.line_count]
    return points + COMBO_POINTS * max(clear.combo, 0)


def compute_attack(clear: ClearResult) -> int:
    """Return the number of garbage rows that `clear` sends in a match, before cancelling."""
    if clear.is_perfect_clear:
        return PERFECT_CLEAR_ATTACK
    attack = BASE_ATTACK[clear.spin][clear.line_count]
    if clear.is_back_to_back:
        attack += BACK_TO_BACK_ATTACK
    if clear.combo > 0:
        attack += COMBO_ATTACK[min(clear.combo, len(COMBO_ATTACK) - 1)]
    return attack


def cancel_garbage(pending_row_count: int, clear: ClearResult) -> int:
    """Return how many of `pending_row_count` incoming garbage rows remain after the attack of `clear`."""
    return max(pending_row_count - compute_attack(clear), 0)


def restore_clear_result(combo_count: int, has_back_to_back_chain: bool) -> ClearResult:
    """Return a result with the combo and back-to-back state that scoring the next lock needs."""
    clear = ClearResult([], "", False, None)
    clear.combo = combo_count - 1
    clear.has_back_to_back_chain = has_back_to_back_chain
    return clear
