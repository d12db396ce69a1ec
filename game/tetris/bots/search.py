"""The attacking bot: a beam search over the held piece and the previews, scored by attack_evaluator.py.

A node is a sequence of placements. Its score is the sum of their rewards plus the evaluation of the final
bitboard. A beam holds the nodes of one depth. Its best nodes are expanded by one piece to make the next beam,
until that depth has used its share of the budget, which is a number of nodes.

A node's `pieces` are the held piece followed by the queue. With hold enabled, either of the first two can be
played next, whether or not a piece is held yet.
"""

from __future__ import annotations

from heapq import heappop, heappush

from game.core.scheduler import run_to_completion
from game.tetris.bots.attack_evaluator import evaluate_clear, evaluate_height, evaluate_shape
from game.tetris.bots.bcts_evaluator import TOP_OUT_SCORE
from game.tetris.bots.bitboard import CELL_MASK, ROW_STRIDE, find_full_rows
from game.tetris.bots.piece_masks import get_anchor_index, get_rotation_mask, split_bits
from game.tetris.bots.position import Position, deserialize_placement, resolve_lock, serialize_placement
from game.tetris.bots.reach import FALL_GRADUAL, Reach, is_same_placement, spawn
from game.tetris.bots.top_out import is_top_out_possible
from game.tetris.bots.weights import WEIGHTS
from game.tetris.scoring import ClearResult, cancel_garbage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from game.tetris.bots.placement import Placement
    from game.tetris.bots.position import SerializedPlacement, SerializedPosition
    from game.tetris.bots.reach import Landing
    from game.tetris.bots.weights import Weights

    # States and nodes are plain tuples because each search creates thousands.
    # (bitboard, pieces, total reward, last clear, pending garbage rows, inserted garbage rows)
    State = tuple[int, str, int, ClearResult, int, int]
    # (negated score, so that a min-heap pops the best; serial number to break ties; first placement; state)
    Node = tuple[int, int, Placement, State]
    SearchResult = dict[str, Any]  # a JSON object with the keys that docs/tetris-bot.md lists

FULL_BUDGET = 6000  # nodes; under 100 ms on CPython
MIN_NODES_PER_DEPTH = 100  # with a narrower beam, a shallower search plays better
MAX_PIECE_COUNT = 7
MAX_ALTERNATIVE_COUNT = 4
HELD_WEIGHT_KEYS = {"t": "held_t", "i": "held_i"}


def should_prune(piece_mask: int, empty_cells: int) -> bool:
    """Return whether a piece covers more than a T-slot's overhang does: one cell, open at one side."""
    empty_cells ^= piece_mask
    covered_cells = (piece_mask >> ROW_STRIDE) & empty_cells
    if not covered_cells:
        return False
    if covered_cells & (covered_cells - 1):  # more than one bit is set
        return True
    return not ((covered_cells << 1) | (covered_cells >> 1)) & empty_cells


class BeamSearch:
    """The settings and the node counter of one call to `think`."""

    def __init__(self, weights: Weights, has_half_turns: bool, fall_mode: str, has_hold: bool) -> None:
        self.weights = weights
        self.has_half_turns = has_half_turns
        self.fall_mode = fall_mode
        self.playable_piece_count = 2 if has_hold else 1
        self.node_count = 0

    def expand_state(
        self, state: State, first_placement: Placement | None, landings: list[Landing], beam: list[Node]
    ) -> None:
        """Push a child of `state` onto the heap `beam` for each placement in `landings`, all of one piece.

        `first_placement` is None at the root, where no placement is pruned.
        """
        if not landings:
            return
        board, pieces, parent_reward, parent_clear, parent_pending_count, parent_inserted_count = state
        weights = self.weights
        empty_cells = CELL_MASK ^ board
        first_mask, _, _ = landings[0]
        piece_type = first_mask.shape.piece_type
        pieces = pieces.replace(piece_type, "", 1)
        t_piece_count = pieces.count("t")
        held_score = weights[HELD_WEIGHT_KEYS[pieces[0]]] if pieces[:1] in HELD_WEIGHT_KEYS else 0
        # Most placements clear no line and make no spin, so they share one result.
        no_clear = ClearResult([], "", False, parent_clear)
        no_clear_reward = parent_reward + evaluate_clear(weights, no_clear, piece_type)
        for rotation_mask, spin, anchors in landings:
            for anchor in split_bits(anchors):
                piece_mask = rotation_mask.bits * anchor
                board_after = board | piece_mask
                if spin or find_full_rows(board_after):
                    board_after, clear = resolve_lock(board_after, spin, parent_clear)
                    reward = parent_reward + evaluate_clear(weights, clear, piece_type)
                elif first_placement and should_prune(piece_mask, empty_cells):
                    continue
                else:
                    clear = no_clear
                    reward = no_clear_reward

                # The holes of pending garbage are unknown, so garbage counts only as height.
                if clear.line_count:
                    pending_count = cancel_garbage(parent_pending_count, clear)
                    inserted_count = parent_inserted_count
                else:
                    pending_count = 0
                    inserted_count = parent_inserted_count + parent_pending_count

                score = (
                    reward
                    + held_score
                    + evaluate_shape(weights, board_after, t_piece_count)
                    + evaluate_height(weights, board_after, pending_count + inserted_count)
                    + weights["combo"] * (clear.combo + 1)
                )
                if clear.has_back_to_back_chain:
                    score += weights["chain"]
                if is_top_out_possible(board_after, anchor, parent_inserted_count, inserted_count):
                    score += TOP_OUT_SCORE
                    child_state = board_after, "", reward, clear, 0, 0  # no pieces, so it has no children
                else:
                    child_state = board_after, pieces, reward, clear, pending_count, inserted_count
                self.node_count += 1
                placement = first_placement or rotation_mask.get_placement(anchor, spin)
                heappush(beam, (-score, self.node_count, placement, child_state))

    def build_next_beam(self, beam: list[Node], budget: int) -> Generator[None, None, list[Node]]:
        """Pop and expand the best nodes of `beam` until they have `budget` children, and return those."""
        node_limit = self.node_count + budget
        expanded_keys = set()  # skips transpositions: the same pieces placed in another order
        next_beam: list[Node] = []
        while beam and (self.node_count < node_limit or not next_beam):
            _, _, first_placement, state = heappop(beam)
            board, pieces, _, clear, _, _ = state
            state_key = board, pieces, clear.has_back_to_back_chain
            if state_key not in expanded_keys:
                expanded_keys.add(state_key)
                for piece_type in sorted(set(pieces[: self.playable_piece_count])):
                    reach = Reach(board, spawn(board, piece_type), self.has_half_turns, self.fall_mode)
                    self.expand_state(state, first_placement, reach.find_landings(), next_beam)
                    yield
        return next_beam

    def find_best_placement(
        self, beam: list[Node], depth: int, budget: int
    ) -> Generator[None, None, tuple[int, Placement]]:
        """Search from the depth-1 `beam` to `depth`, and return the best node's (score, first placement)."""
        node_limit = self.node_count + budget - len(beam)
        negated_score, _, placement, _ = beam[0]
        for remaining_depth in range(depth - 1, 0, -1):
            beam = yield from self.build_next_beam(beam, (node_limit - self.node_count) // remaining_depth)
            if not beam:  # every sequence tops out, and `placement` starts the longest
                return min(-negated_score, TOP_OUT_SCORE), placement
            negated_score, _, placement, _ = beam[0]
        return -negated_score, placement


def think(
    position: SerializedPosition,
    budget: int = FULL_BUDGET,
    weights: str | Weights = "attack",
    half_turns: bool = True,
    fall: str = FALL_GRADUAL,
    holds: bool = True,
    given: SerializedPlacement | None = None,
) -> Generator[None, None, SearchResult | None]:
    """Search `position` as a coroutine that yields often, and return the result, or None if no piece moves.

    `budget` is the approximate number of nodes to evaluate. `weights` is a key of `WEIGHTS` or a dict of
    weights. `half_turns` and `holds` allow those keys, and `fall` is the fall mode. A `given` placement gets
    a second search of the same depth and budget, whose score is compared with the best. All parameters and
    the result are JSON-compatible; docs/tetris-bot.md lists their keys.
    """
    root = Position.deserialize(position)
    root.may_hold = root.may_hold and holds
    search = BeamSearch(WEIGHTS[weights] if isinstance(weights, str) else weights, half_turns, fall, holds)
    pieces = ((root.held if holds else "") + root.queue)[:MAX_PIECE_COUNT]
    depth = min(len(pieces) + 1 - search.playable_piece_count, budget // MIN_NODES_PER_DEPTH)
    root_state = root.board, pieces, 0, root.get_last_clear(), root.garbage, 0
    beam: list[Node] = []
    for reach in root.create_move_generators(half_turns, fall):
        search.expand_state(root_state, None, reach.find_landings(), beam)
        yield
    if not beam:
        return None
    greedy_placements = [placement for _, _, placement, _ in sorted(beam)[: MAX_ALTERNATIVE_COUNT + 1]]
    best_score, searched_placement = yield from search.find_best_placement(beam, depth, budget)
    best_placement = searched_placement
    lead = None  # the score of searched_placement minus the score of the given placement

    if given:
        given_placement = deserialize_placement(given)
        shape, x, y, spin = given_placement
        if shape.piece_type not in root.get_playable_types():
            raise ValueError(f"There is no {shape.piece_type.upper()} to play.")
        beam = []
        landing = get_rotation_mask(shape), spin, 1 << get_anchor_index(shape, x, y)
        search.expand_state(root_state, None, [landing], beam)
        given_score, _ = yield from search.find_best_placement(beam, depth, budget)
        lead = 0 if is_same_placement(given_placement, searched_placement) else best_score - given_score
        if lead <= 0:
            best_score = given_score
            best_placement = given_placement

    alternatives = [
        placement for placement in greedy_placements if not is_same_placement(placement, best_placement)
    ]
    return {
        "placement": serialize_placement(best_placement),
        "hold": best_placement.shape.piece_type != root.queue[0],
        "worth": best_score,
        "cost": None if lead is None else max(lead, 0),
        "own": serialize_placement(searched_placement),
        "lead": lead,
        "others": [serialize_placement(placement) for placement in alternatives[:MAX_ALTERNATIVE_COUNT]],
        "spent": search.node_count,
    }


def decide(position: SerializedPosition, **options: Any) -> SearchResult | None:
    """Run `think(position, **options)` to completion, and return its result."""
    return run_to_completion(think(position, **options))
