"""Solves any puzzle by iterative deepening over every reachable placement."""

from __future__ import annotations

from game.tetris.bots.bcts_evaluator import evaluate_board
from game.tetris.bots.bitboard import BOTTOM_ROW_MASK, ROW_STRIDE, popcount
from game.tetris.bots.position import Position, serialize_placement
from game.tetris.playfield import WIDTH
from game.tetris.trainer.fumen_sequence import CELLS_PER_PIECE
from game.tetris.trainer.perfect_clear import MAX_LINE_COUNT, find_perfect_clear, promote_held_piece
from game.tetris.trainer.puzzle_goals import Goal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.scheduler import Coroutine
    from game.tetris.bots.position import SerializedPlacement, SerializedPosition


def is_goal_unreachable(position: Position, goal: Goal, progress: int, piece_count: int) -> bool:
    """Return whether the next `piece_count` pieces have too few Ts for `goal`, or too few cells.

    The cell bound is optimistic: it assumes that the fullest rows are the ones to be cleared.
    """
    line_count = goal.target_count if goal.goal_type == "tspin" else goal.target_count - progress
    required_t_count = {"tspin": 1, "spins": line_count}.get(goal.goal_type, 0)
    if (position.held + position.queue)[: piece_count + 1].count("t") < required_t_count:
        return True
    if goal.goal_type == "combo" and piece_count < line_count:
        return True
    row_cell_counts = [
        popcount((position.board >> y * ROW_STRIDE) & BOTTOM_ROW_MASK)
        for y in range(MAX_LINE_COUNT)
        if position.board >> y * ROW_STRIDE
    ]
    missing_cell_count = WIDTH * line_count - sum(sorted(row_cell_counts)[-line_count:])
    return missing_cell_count > CELLS_PER_PIECE * piece_count


def solve_puzzle(
    serialized_position: SerializedPosition,
    fall_mode: str,
    goal_name: str,
    initial_progress: int,
    on_progress: Callable[[list[int]], object],
) -> Coroutine[list[SerializedPlacement]]:
    """Return the fewest placements that reach the goal `goal_name`, or [] if there is no solution.

    Runs in the worker. `on_progress` receives a list that starts with the search depth and a percentage.
    """
    if goal_name == "perfect":
        return (yield from find_perfect_clear(serialized_position, fall_mode, on_progress))
    root = Position.deserialize(serialized_position)
    goal = Goal(goal_name)

    def search_placements(
        position: Position, progress: int, depth: int
    ) -> Coroutine[list[SerializedPlacement]]:
        """Return at most `depth` placements that reach the goal from `position`, or []."""
        if is_goal_unreachable(position, goal, progress, depth):
            return []
        # (negated evaluation, tie-breaking index, placement, resulting position, resulting progress)
        children: list[tuple[int, int, SerializedPlacement, Position, int]] = []
        for move_generator in promote_held_piece(position).create_move_generators(fall=fall_mode):
            for placement in move_generator.placements():
                child = position.copy()
                child_progress = goal.update_progress(progress, child.apply_placement(placement))
                if child_progress >= goal.target_count:
                    return [serialize_placement(placement)]
                if depth > 1:
                    cost = -evaluate_board(child.board)
                    children.append(
                        (cost, len(children), serialize_placement(placement), child, child_progress)
                    )
        yield None
        for index, (_, _, first_placement, child, child_progress) in enumerate(sorted(children)):
            if position is root:
                on_progress([depth, 100 * index // len(children)])
            continuation = yield from search_placements(child, child_progress, depth - 1)
            if continuation:
                return [first_placement] + continuation
        return []

    for max_depth in range(1, len(root.held + root.queue) + 1):
        solution = yield from search_placements(root, initial_progress, max_depth)
        if solution:
            return solution
    return []
