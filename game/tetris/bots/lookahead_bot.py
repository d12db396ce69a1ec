"""The Tetris bot for the published conditions: straight drops only, and no preview.

It plays the drop with the best BCTS score, unless that score is below `LOOKAHEAD_THRESHOLD`. Then it tries
all seven next pieces after each of the best few drops, and plays the drop with the lowest top-out risk.
"""

from __future__ import annotations

from math import exp

from game.tetris.bots.bcts_evaluator import evaluate_drop, evaluate_lock
from game.tetris.bots.bitboard import generate_drops
from game.tetris.tetromino import PIECE_TYPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.tetris.bots.bitboard import Drop

    DropChooser = Callable[[int, int, str], Drop]  # takes (board, max_height, piece_type)

# These three are in the units of `evaluate_drop`.
LOOKAHEAD_THRESHOLD = -20_000
MAX_SCORE_GAP = 6000  # between the best drop and any other candidate
RISK_SCALE = 7000  # a score that is lower by this much multiplies the risk by e

MAX_CANDIDATE_COUNT = 4
MAX_RISK_EXPONENT = 600  # reached by a top-out; a much larger exponent would overflow a float


def choose_bcts_drop(board: int, max_height: int, piece_type: str) -> Drop:
    """Return the drop with the best BCTS score. This is the published controller, which has no lookahead."""
    return max(generate_drops(board, piece_type), key=lambda drop: evaluate_drop(board, max_height, drop))


def choose_drop(board: int, max_height: int, piece_type: str) -> Drop:
    """Return the drop to play on a playfield that tops out above `max_height` rows."""
    drops = list(generate_drops(board, piece_type))
    scores = [evaluate_drop(board, max_height, drop) for drop in drops]
    best_score = max(scores)
    if best_score >= LOOKAHEAD_THRESHOLD:
        return drops[scores.index(best_score)]
    ranked_indices = sorted(range(len(drops)), key=lambda index: -scores[index])
    candidates = [
        drops[index]
        for index in ranked_indices[:MAX_CANDIDATE_COUNT]
        if scores[index] >= best_score - MAX_SCORE_GAP
    ]
    if len(candidates) == 1:
        return candidates[0]
    return min(candidates, key=lambda drop: estimate_risk(board, max_height, drop))


def estimate_risk(board: int, max_height: int, drop: Drop) -> float:
    """Return the relative top-out risk after `drop`.

    The risk is exponential in each next piece's best score, so one bad piece outweighs six good ones.
    """
    piece_mask, shape, _, y = drop
    lock_score, board_after = evaluate_lock(board, piece_mask, shape, y)
    risks = []
    for piece_type in PIECE_TYPES:
        next_drops = generate_drops(board_after, piece_type)
        best_score = max([evaluate_drop(board_after, max_height, next_drop) for next_drop in next_drops])
        risks.append(exp(min(-best_score / RISK_SCALE, MAX_RISK_EXPONENT)))
    return exp(-lock_score / RISK_SCALE) * sum(risks)
