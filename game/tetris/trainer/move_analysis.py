"""Compares a played placement with the bot's choice. Runs in the worker, on JSON-compatible data.

`goal` selects the evaluator. "attack" and "score" select those weights of the attack bot's search.
SURVIVAL_GOAL selects the survival bot, for modes in which spins and Tetrises earn nothing.
"""

from __future__ import annotations

from game.tetris.bots.bcts_evaluator import evaluate_drop, evaluate_lock
from game.tetris.bots.bitboard import find_full_rows, generate_drops, get_piece_mask, popcount
from game.tetris.bots.features import (
    compute_roughness,
    count_covering_blocks,
    count_deep_pits,
    count_holes,
    get_stack_height,
)
from game.tetris.bots.position import Position, deserialize_placement, serialize_placement
from game.tetris.bots.reach import Reach, spawn
from game.tetris.bots.search import think
from game.tetris.bots.survival_bot import choose_survival_placement
from game.tetris.bots.top_out import VISIBLE_ROW_COUNT, is_top_out
from game.tetris.bots.weights import SURVIVAL_GOAL
from game.tetris.rotation import FULL_SPIN
from game.tetris.rulesets import RULESETS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.tetris.bots.placement import Placement
    from game.tetris.bots.position import SerializedPlacement, SerializedPosition

# In the attack evaluator's units, where 1,000 is one row sent. The bot clears a hole cheaply, so its
# evaluation understates what a misdrop costs a human.
MISDROP_PENALTY = 5000


def has_t_spin_slot(bitboard: int) -> bool:
    """Return whether a T can clear two or more lines of `bitboard` with a full spin."""
    for shape, x, y, spin in Reach(bitboard, spawn(bitboard, "t")).placements():
        if spin == FULL_SPIN and popcount(find_full_rows(bitboard | get_piece_mask(shape, x, y))) > 1:
            return True
    return False


class PlacementOutcome:
    """The clear and the board features that result from `placement` in `position`."""

    def __init__(self, position: Position, placement: Placement) -> None:
        next_position = position.copy()
        self.piece_type = placement.shape.piece_type
        self.clear = next_position.apply_placement(placement)
        self.bitboard = next_position.board
        self.is_top_out = is_top_out(
            self.bitboard, placement, next_position.queue[:1], RULESETS[position.style]
        )
        self.line_count = self.clear.line_count
        self.is_difficult_clear = self.line_count > 0 and self.clear.has_back_to_back_chain
        self.height = get_stack_height(self.bitboard)
        self.hole_count = count_holes(self.bitboard)
        self.covering_block_count = count_covering_blocks(self.bitboard)
        self.deep_pit_count = count_deep_pits(self.bitboard)
        self.roughness = compute_roughness(self.bitboard)


def explain_mistake(
    position: Position, played_placement: Placement, best_placement: Placement, is_attacking: bool
) -> str:
    """Return a sentence on the most significant way in which `played_placement` is the worse of the two.

    Spins, Tetrises and perfect clears are considered only if `is_attacking`.
    """
    played = PlacementOutcome(position, played_placement)
    best = PlacementOutcome(position, best_placement)
    new_hole_count = played.hole_count - max(best.hole_count, count_holes(position.board))
    could_attack_more = is_attacking and not played.is_difficult_clear
    if played.is_top_out and not best.is_top_out:
        return "It leaves no room for the next piece."
    if is_attacking and best.clear.is_perfect_clear:
        return "It misses a perfect clear."
    if new_hole_count > 0:
        cells = f"{new_hole_count} empty cells" if new_hole_count > 1 else "an empty cell"
        return f"It covers {cells}, which you then have to dig out."
    if could_attack_more and best.is_difficult_clear:
        return f"It misses a {best.clear.name}."
    if could_attack_more and has_t_spin_slot(best.bitboard) and not has_t_spin_slot(played.bitboard):
        if has_t_spin_slot(position.board):
            return "It spoils a slot that was ready for a T-spin."
        return "It misses the chance to build a slot for a T-spin."
    if played.hole_count > best.hole_count:
        return "It leaves a hole covered that could have been opened."
    if could_attack_more and played.line_count and not best.line_count:
        if position.chain:
            return "It breaks your back-to-back chain for a small clear."
        return "It spends rows on a small clear, when a Tetris or a T-spin earns far more."
    if could_attack_more and played.piece_type == "t" and best.piece_type != "t":
        return "It uses up a T that could be spun."
    if played.covering_block_count > best.covering_block_count:
        return "It piles more blocks over a hole, so digging takes longer."
    if played.line_count < best.line_count:
        return "It leaves the stack higher: there was more to clear."
    if played.deep_pit_count > best.deep_pit_count:
        return "It leaves a deep gap that only an I can fill."
    if played.roughness > best.roughness:
        return "It leaves a rougher surface, which fewer pieces fit."
    if played.height > best.height:
        return "It builds higher than it needs to."
    return "The pieces that come next fit less well after it."


def is_misdrop(position: Position, placement: Placement) -> bool:
    """Return whether `placement` adds a hole without clearing a line or leaving a T-spin slot."""
    outcome = PlacementOutcome(position, placement)
    return (
        outcome.hole_count > count_holes(position.board)
        and not outcome.line_count
        and not has_t_spin_slot(outcome.bitboard)
    )


def evaluate_with_lookahead(position: Position, placement: Placement) -> int:
    """Return the survival evaluation of `placement`, plus that of the best drop of the following piece."""
    shape, x, y, _ = placement
    evaluation, bitboard = evaluate_lock(position.board, get_piece_mask(shape, x, y), shape, y)
    next_position = position.copy()
    next_position.apply_placement(placement)
    next_position.may_hold = RULESETS[position.style].has_hold
    return evaluation + max(
        [
            evaluate_drop(bitboard, VISIBLE_ROW_COUNT, drop)
            for piece_type in next_position.get_playable_types()
            for drop in generate_drops(bitboard, piece_type)
        ]
    )


def analyze_placement(
    serialized_position: SerializedPosition,
    serialized_placement: SerializedPlacement,
    fall_mode: str,
    goal: str,
    search_budget: int,
) -> Coroutine[tuple[int, SerializedPlacement, str]]:
    """Return (cost, best placement, explanation). A cost of 0 means that nothing better was found."""
    position = Position.deserialize(serialized_position)
    played_placement = deserialize_placement(serialized_placement, position.style)
    best_placement = played_placement
    is_attacking = goal != SURVIVAL_GOAL
    if is_attacking:
        result = yield from think(
            serialized_position, search_budget, goal, fall=fall_mode, given=serialized_placement
        )
        lead = 0
        if result:
            best_placement = deserialize_placement(result["own"])
            lead = result["lead"]
        cost = max(lead, 0)
        if is_misdrop(position, played_placement) and (cost or not is_misdrop(position, best_placement)):
            cost = max(cost + lead + MISDROP_PENALTY, 0)
    else:
        move_generators = position.create_move_generators(fall=fall_mode)
        best_placement = (yield from choose_survival_placement(position, move_generators)) or played_placement
        best_evaluation = evaluate_with_lookahead(position, best_placement)
        cost = max(best_evaluation - evaluate_with_lookahead(position, played_placement), 0)
    explanation = explain_mistake(position, played_placement, best_placement, is_attacking) if cost else ""
    return cost, serialize_placement(best_placement), explanation
