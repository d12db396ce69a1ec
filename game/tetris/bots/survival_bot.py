"""The survival bot: a two-ply search with the BCTS evaluator.

It plays Classic and the races, where T-spins and back-to-back clears have no benefit.
"""

from __future__ import annotations

from game.tetris.bots.bcts_evaluator import TOP_OUT_SCORE, evaluate_board, evaluate_drop, evaluate_lock
from game.tetris.bots.bitboard import generate_drops, get_piece_mask
from game.tetris.bots.top_out import VISIBLE_ROW_COUNT, is_top_out
from game.tetris.rulesets import RULESETS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.tetris.bots.placement import Placement
    from game.tetris.bots.position import Position
    from game.tetris.bots.reach import Reach

    # (one-ply score, negated serial number to break ties, lock score, bitboard after the lock,
    # next piece type, placement). A plain tuple, because the search creates and sorts one per placement.
    Candidate = tuple[int, int, int, int, str, Placement]

MAX_CANDIDATE_COUNT = 4  # the placements that are searched to the second ply
IMMEDIATE_TOP_OUT_SCORE = 2 * TOP_OUT_SCORE  # worse than a top-out by the next piece


def choose_survival_placement(
    position: Position, move_generators: list[Reach]
) -> Coroutine[Placement | None]:
    """Return the best placement, or None if `move_generators` (those of `position`) have none."""
    ruleset = RULESETS[position.style]
    candidates: list[Candidate] = []
    for generator_index, move_generator in enumerate(move_generators):
        is_first_hold = generator_index > 0 and not position.held  # which takes a piece from the queue
        next_type = position.queue[2 if is_first_hold else 1]
        for placement in move_generator.placements():
            shape, x, y, _ = placement
            lock_score, board_after = evaluate_lock(position.board, get_piece_mask(shape, x, y), shape, y)
            if is_top_out(board_after, placement, next_type, ruleset):
                lock_score += IMMEDIATE_TOP_OUT_SCORE
            score = lock_score + evaluate_board(board_after)
            candidates.append((score, -len(candidates), lock_score, board_after, next_type, placement))
        yield None

    candidates.sort(reverse=True)
    best_score = 0
    best_placement = None
    for _, _, lock_score, board_after, next_type, placement in candidates[:MAX_CANDIDATE_COUNT]:
        next_drops = generate_drops(board_after, next_type)
        score = lock_score + max([evaluate_drop(board_after, VISIBLE_ROW_COUNT, drop) for drop in next_drops])
        if best_placement is None or score > best_score:
            best_score = score
            best_placement = placement
        yield None
    return best_placement
