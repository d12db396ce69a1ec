"""The weights of attack_evaluator.py, which defines the terms. `benchmarks.tune_tetris` tuned them.

The keys are public: `search.think` accepts a user's dict with the same keys.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.rules import TetrisGame

    Weights = dict[str, int]

GOALS = ("attack", "score")
SURVIVAL_GOAL = ""  # the planner's goal for the survival bot, which uses none of these weights
WEIGHT_TABLE = {  # one column for each of GOALS
    # Attack rows and points. These two define the unit of a score, and are not tuned.
    "row_sent": (1000, 0),
    "point": (0, 3),
    # The cost of each type of clear, which consumes rows.
    "single": (-927, -1213),
    "double": (-1925, -1681),
    "triple": (-2641, -2909),
    "tetris": (-1336, -1272),
    "mini": (-932, -819),
    "spin_1": (-580, -512),
    "spin_2": (-879, -661),
    "spin_3": (-639, -978),
    "wasted_t": (-241, -780),  # a T piece that is not used for a T-spin clear
    # The state at a search node.
    "chain": (699, 559),  # the next Tetris or T-spin clear would be back-to-back
    "combo": (443, 266),  # each consecutive clear
    "held_t": (330, 429),
    "held_i": (262, 289),
    # T-slots, by the number of lines that the T-spin would clear.
    "slot_0": (319, 838),
    "slot_1": (1698, 1691),
    "slot_2": (1808, 2098),
    "slot_3": (2928, 2506),
    "slot_in_time": (1002, 943),  # added if the hold or the queue has a T piece for the slot
    "slot_too_many": (-199, 137),  # added otherwise, for each earlier slot
    "notch": (16, 162),  # a T-slot that lacks only its overhang
    # Height.
    "height": (-77, 0),  # each row
    "garbage": (-249, -332),  # each garbage row that is not cancelled
    "block": (-19, -20),
    "high": (-92, -63),  # each block above row 8
    "perilous": (-256, -247),  # each block above row 13
    # Holes.
    "hole": (-461, -222),
    "nook": (507, 349),  # each overhang cell
    "row_with_holes": (-296, -321),
    "roof": (-382, -344),  # each block directly above a hole
    "cover": (-163, -153),  # each such block, and each block up to three rows above it
    "lid": (-143, -64),  # each block above the highest hole
    # The well, by its distance from the nearer wall.
    "shaft_0": (-293, -161),
    "shaft_1": (161, 294),
    "shaft_2": (764, 657),
    "shaft_3": (422, 457),
    "shaft_4": (806, 1035),
    "ready": (278, 329),  # each row that is full except for the well, up to four
    # The surface.
    "step": (-152, -148),  # each row of height difference between adjacent columns
    "step_2": (-108, -29),  # each such row after the first
    "step_3": (-110, -163),  # each such row after the second
    "pit": (-124, -36),  # each open cell with both sides filled
    "deep_pit": (-312, -451),  # each such cell directly under another
}
WEIGHTS = {
    goal: {key: row[column_index] for key, row in WEIGHT_TABLE.items()}
    for column_index, goal in enumerate(GOALS)
}


def select_goal(game: TetrisGame) -> str:
    """Return the one of `GOALS` that suits the mode of `game`, or SURVIVAL_GOAL if spins earn nothing."""
    if game.is_versus:
        return "attack"
    return "score" if game.ruleset.has_modern_scoring and not game.is_race else SURVIVAL_GOAL
