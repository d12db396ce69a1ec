"""The perfect-clear solver: a depth-first search on the bitboard, for many queues at once.

Queues share most of their placements, so each node carries the set of queues that can reach it and are still
unsolved, as one integer (queue_set.py). A placement is skipped if the remaining cells cannot be tiled
(tiling.py). Finding a route for a piece costs far more than finding where it can rest, and most placements
lead nowhere, so the move generator runs last, only on placements that would complete a solution.
"""

from __future__ import annotations

from game.tetris.bots.bitboard import CELL_MASK, ROW_STRIDE, find_full_rows, popcount, remove_rows
from game.tetris.bots.position import Position, serialize_placement
from game.tetris.bots.reach import FALL_GRADUAL, Reach, spawn
from game.tetris.playfield import FIRST_VISIBLE_ROW, HEIGHT
from game.tetris.tetromino import PIECE_TYPES
from game.tetris.trainer.queue_set import QueueSet
from game.tetris.trainer.tiling import (
    ALL_MULTISETS,
    DISTINCT_PIECE_MASKS,
    MULTISET_WEIGHTS,
    RegionTest,
    TilingTable,
    get_hash_key,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.tetris.bots.piece_masks import PieceMask
    from game.tetris.bots.placement import Placement
    from game.tetris.bots.position import SerializedPlacement

    # (cells covered, tie-breaker, multisets that tile the rest, empty cells, area, piece mask, anchor)
    Child = tuple[int, int, int, int, int, PieceMask, int]

MAX_LINE_COUNT = HEIGHT - FIRST_VISIBLE_ROW
# Beyond these sizes, enumerating a board's tilings costs more than the search that it prunes.
MAX_TILING_LINE_COUNT = 6
MAX_TILING_PIECE_COUNT = 7
# The order in which piece types are tried. An early T, S or Z tends to leave a board with no solution.
SEARCH_ORDER = "oijlszt"
QUEUE_BATCH_SIZE = 5040  # bounds the size of each queue set in the transposition table
COUNT_FIELD_BITS = 6  # for each piece type in `played_counts`
COUNT_FIELD_MASK = (1 << COUNT_FIELD_BITS) - 1
COUNT_FIELD_SHIFTS = {piece_type: COUNT_FIELD_BITS * index for index, piece_type in enumerate(PIECE_TYPES)}


def promote_held_piece(position: Position) -> Position:
    """Move the held piece of `position` into its queue if that is empty, and return `position`."""
    if not position.queue:
        position.queue = position.held
        position.held = ""
    return position


def get_area_mask(line_count: int) -> int:
    """Return the bitboard of all cells in the lowest `line_count` rows."""
    return CELL_MASK & ((1 << (line_count * ROW_STRIDE)) - 1)


def count_required_pieces(bitboard: int, line_count: int) -> int:
    """Return how many pieces fill the lowest `line_count` rows of `bitboard`; 0 if no number does."""
    piece_count, remainder = divmod(popcount(get_area_mask(line_count) ^ bitboard), 4)
    return 0 if remainder or bitboard >> (line_count * ROW_STRIDE) else piece_count


class PerfectClearSolver:
    """Searches for ways to clear the lowest `line_count` rows of `bitboard`.

    The caches are emptied whenever they exceed `max_cache_size` entries, which bounds the memory.
    """

    def __init__(
        self,
        bitboard: int,
        line_count: int,
        has_half_turns: bool = True,
        fall_mode: str = FALL_GRADUAL,
        max_cache_size: int = 100_000,
    ) -> None:
        self.bitboard = bitboard
        self.area = get_area_mask(line_count)
        self.piece_count = count_required_pieces(bitboard, line_count)
        self.has_half_turns = has_half_turns
        self.fall_mode = fall_mode
        self.max_cache_size = max_cache_size
        self.region_test = RegionTest(line_count)
        self.tiling_table = TilingTable(min(line_count, MAX_TILING_LINE_COUNT))
        self.children_cache: dict[int, list[Child]] = {}
        self.reachable_cache: dict[tuple[int, str], dict[int, int]] = {}
        self.transpositions: dict[int, tuple[int, int]] = {}  # (searched queues, solved queues)
        self.queue_set = QueueSet([], 0)
        # For each solved node and set of played pieces, the last placement that was found to solve it.
        self.solution_steps: dict[int, tuple[Placement, int]] = {}
        self.progress = 0.0  # the fraction of the current search that is complete

    def find_solvable_queues(self, queues: Sequence[str]) -> Coroutine[set[str]]:
        """Return those of `queues` that have a perfect clear. Sorted queues share the most work."""
        solvable: set[str] = set()
        for start in range(0, len(queues), QUEUE_BATCH_SIZE):
            batch = queues[start : start + QUEUE_BATCH_SIZE]
            solved = yield from self.search_queues(batch, PIECE_TYPES)
            solvable.update([queue for index, queue in enumerate(batch) if (solved >> index) & 1])
        return solvable

    def find_solution(self, queue: str, first_types: str = PIECE_TYPES) -> Coroutine[list[Placement] | None]:
        """Return the placements of a perfect clear that starts with one of `first_types`, or None."""
        if not (yield from self.search_queues([queue], first_types)):
            return None
        placements = []
        node_key = get_node_key(self.area ^ self.bitboard, 0)
        while node_key in self.solution_steps:
            placement, node_key = self.solution_steps[node_key]
            placements.append(placement)
        return placements

    def search_queues(self, queues: Sequence[str], first_types: str) -> Coroutine[int]:
        """Return the bitset of the `queues` that have a perfect clear."""
        self.queue_set = QueueSet(queues, self.piece_count)
        self.transpositions = {}
        self.solution_steps = {}
        self.progress = 0.0
        if not self.piece_count:
            return 0 if self.area ^ self.bitboard else self.queue_set.all_queues
        empty_cells = self.area ^ self.bitboard
        all_queues = self.queue_set.all_queues
        piece_types = "".join([piece_type for piece_type in SEARCH_ORDER if piece_type in first_types])
        return (yield from self.search(empty_cells, self.area, 0, 0, 0, all_queues, piece_types, 1.0))

    def search(
        self,
        empty_cells: int,
        area: int,
        depth: int,
        played_counts: int,
        played_multiset: int,
        unsolved: int,
        piece_types: str,
        progress_share: float,
    ) -> Coroutine[int]:
        """Return the subset of the queues in `unsolved` that can fill `empty_cells`.

        `area` is the cells of the rows that are left. `depth` pieces have been played: `played_counts` has a
        bit field for the count of each type, and `played_multiset` is their multiset's id.
        """
        yield None
        self.limit_caches()
        transpositions = self.transpositions
        playable = self.queue_set.playable[depth]
        final_progress = self.progress + progress_share
        solved = 0
        for piece_type in piece_types:
            shift = COUNT_FIELD_SHIFTS[piece_type]
            queues = unsolved & playable[piece_type][(played_counts >> shift) & COUNT_FIELD_MASK]
            if not queues:
                continue
            child_counts = played_counts + (1 << shift)
            child_multiset = played_multiset + MULTISET_WEIGHTS[piece_type]
            remaining_multisets = self.queue_set.multisets >> child_multiset
            children = self.get_children(empty_cells, area, depth, piece_type)
            for _, _, multisets, child_cells, child_area, piece_mask, anchor in children:
                if not multisets & remaining_multisets:
                    continue
                child_key = get_node_key(child_cells, child_counts)
                child_solved = queues
                if child_cells:
                    searched, child_solved = transpositions.get(child_key, (0, 0))
                    if unsearched := queues ^ (queues & searched):
                        child_share = progress_share / (2 * len(children))  # a queue has two pieces to try
                        child_solved |= yield from self.search(
                            child_cells,
                            child_area,
                            depth + 1,
                            child_counts,
                            child_multiset,
                            unsearched,
                            SEARCH_ORDER,
                            child_share,
                        )
                        transpositions[child_key] = searched | unsearched, child_solved
                    child_solved &= queues
                if child_solved and self.is_reachable(area ^ empty_cells, piece_mask, anchor):
                    placement = piece_mask.get_placement(anchor)
                    self.solution_steps[get_node_key(empty_cells, played_counts)] = placement, child_key
                    solved |= child_solved
                    unsolved ^= child_solved
                    queues ^= child_solved
                    if not queues:
                        break
        self.progress = final_progress
        return solved

    def get_children(self, empty_cells: int, area: int, depth: int, piece_type: str) -> list[Child]:
        """Return where `piece_type` can rest and leave a tileable board, fewest covered cells first."""
        key = get_hash_key((empty_cells << 3) | PIECE_TYPES.index(piece_type))
        children = self.children_cache.get(key)
        if children is not None:
            return children
        children = self.children_cache[key] = []
        remaining_count = self.piece_count - depth - 1
        is_tiled = remaining_count <= MAX_TILING_PIECE_COUNT and not area >> (
            MAX_TILING_LINE_COUNT * ROW_STRIDE
        )
        for piece_mask in DISTINCT_PIECE_MASKS[piece_type]:
            valid_anchors = piece_mask.find_valid_anchors(empty_cells)
            anchors = valid_anchors ^ (valid_anchors & (valid_anchors << ROW_STRIDE))  # it cannot fall
            while anchors:
                anchor = anchors ^ (anchors & (anchors - 1))  # the lowest bit
                anchors ^= anchor
                piece_cells = piece_mask.bits * anchor
                child_cells = empty_cells ^ piece_cells
                if not self.region_test.has_whole_regions(child_cells):
                    continue
                multisets = self.tiling_table.find_multisets(child_cells) if is_tiled else ALL_MULTISETS
                if not multisets:
                    continue
                covered_count = popcount((piece_cells >> ROW_STRIDE) & child_cells)
                child_area = area
                if full_rows := find_full_rows(area ^ child_cells):
                    child_cells = remove_rows(child_cells, full_rows)
                    child_area = remove_rows(area, full_rows)
                children.append(
                    (covered_count, len(children), multisets, child_cells, child_area, piece_mask, anchor)
                )
        children.sort()
        return children

    def is_reachable(self, bitboard: int, piece_mask: PieceMask, anchor: int) -> bool:
        """Return whether the piece can move from its spawn position to `anchor`."""
        piece_type = piece_mask.shape.piece_type
        anchors_by_silhouette = self.reachable_cache.get((bitboard, piece_type))
        if anchors_by_silhouette is None:
            anchors_by_silhouette = self.reachable_cache[bitboard, piece_type] = {}
            generator = Reach(bitboard, spawn(bitboard, piece_type), self.has_half_turns, self.fall_mode)
            for landed_mask, _, anchors in generator.find_landings():
                anchors_by_silhouette[landed_mask.bits] = (
                    anchors_by_silhouette.get(landed_mask.bits, 0) | anchors
                )
        return bool(anchors_by_silhouette.get(piece_mask.bits, 0) & anchor)

    def limit_caches(self) -> None:
        """Empty each cache that has more than `max_cache_size` entries."""
        if len(self.transpositions) > self.max_cache_size:
            self.transpositions.clear()
        if len(self.children_cache) > self.max_cache_size:
            self.children_cache.clear()
            self.reachable_cache.clear()
        if len(self.tiling_table.multisets) > self.max_cache_size:
            self.tiling_table.clear_cache()


def get_node_key(empty_cells: int, played_counts: int) -> int:
    """Return the transposition key of a board and the pieces that were played to reach it."""
    return get_hash_key((empty_cells << (COUNT_FIELD_BITS * len(PIECE_TYPES))) | played_counts)


def find_perfect_clear(
    position_data: dict[str, Any], fall_mode: str, report_progress: Callable[[Any], object]
) -> Coroutine[list[SerializedPlacement]]:
    """Return the placements of the perfect clear with the fewest lines, or [] if there is none.

    `report_progress` receives [line count, percentage, highest line count that has been ruled out].
    """
    position = Position.deserialize(position_data)
    queue = position.held + position.queue
    ruled_out_line_count = 0
    for line_count in range(1, MAX_LINE_COUNT + 1):
        if 0 < count_required_pieces(position.board, line_count) <= len(queue):
            solver = PerfectClearSolver(position.board, line_count, fall_mode=fall_mode)
            search = solver.find_solution(queue, position.get_playable_types())
            try:
                while True:
                    next(search)
                    report_progress([line_count, int(100 * solver.progress), ruled_out_line_count])
                    yield None
            except StopIteration as stop:
                if stop.value:
                    return [serialize_placement(placement) for placement in stop.value]
            ruled_out_line_count = line_count
    return []
