"""Pruning for the perfect-clear search: which multisets of tetrominoes can cover the empty cells.

Both tests here ignore the order of the pieces and whether a piece can be reached, so they only reject boards.

A multiset has an integer id, the sum of its pieces' `MULTISET_WEIGHTS`, and a set of multisets is a bitset
of those ids. Adding a piece to every multiset of a set is then one shift. Two multisets can share an id,
which weakens the pruning but never rejects a solvable board.
"""

from __future__ import annotations

from game.tetris.bots.bitboard import BOTTOM_ROW_MASK, LEFT_COLUMN_MASK, ROW_STRIDE, popcount
from game.tetris.bots.piece_masks import PIECE_MASKS
from game.tetris.playfield import WIDTH
from game.tetris.rotation import SRS

MULTISET_WEIGHTS = {"i": 0, "o": 1, "t": 4, "s": 13, "z": 40, "j": 121, "l": 364}
ALL_MULTISETS = -1
HASH_MODULUS = 663_608_969  # a prime below 2**30, far from any power of two
PIECE_ROW_MASK = 0b1111  # the four columns that a tetromino can span
# The rotations of each piece type that differ in silhouette.
DISTINCT_PIECE_MASKS = {
    piece_type: PIECE_MASKS[shape][: 2 if piece_type in "isz" else 4] for piece_type, shape in SRS.items()
}


def get_hash_key(bitboard: int) -> int:
    """Return a unique dictionary key for `bitboard`. MicroPython hashes only an integer's lowest bits."""
    return (bitboard << 30) | (bitboard % HASH_MODULUS)


def split_across_rows(piece_mask: int, first_row: int, line_count: int) -> list[int]:
    """Return each way to spread the rows of `piece_mask`, in order, over rows `first_row` to `line_count`.

    A piece can fill rows that are not adjacent if the rows between them have been cleared before it.
    """
    if not piece_mask:
        return [0]
    return [
        ((piece_mask & BOTTOM_ROW_MASK) << (row * ROW_STRIDE)) | upper_rows
        for row in range(first_row, line_count)
        for upper_rows in split_across_rows(piece_mask >> ROW_STRIDE, row + 1, line_count)
    ]


class RegionTest:
    """A cheap test for boards that are too large for a `TilingTable`."""

    def __init__(self, line_count: int) -> None:
        self.column_mask = LEFT_COLUMN_MASK & ((1 << (line_count * ROW_STRIDE)) - 1)
        self.region_masks: dict[int, list[int]] = {}  # by the set of columns that connect to the next

    def has_whole_regions(self, empty_cells: int) -> bool:
        """Return whether each region of `empty_cells` has a multiple of four cells.

        No piece can span two columns that have no empty cells side by side, so those divide the regions.
        """
        adjacent_pairs = empty_cells & (empty_cells >> 1)
        connected_columns = 0
        while adjacent_pairs:
            connected_columns |= adjacent_pairs & BOTTOM_ROW_MASK
            adjacent_pairs >>= ROW_STRIDE
        masks = self.region_masks.get(connected_columns)
        if masks is None:
            masks = [
                self.column_mask * ((2 << x) - 1)
                for x in range(WIDTH - 1)
                if not (connected_columns >> x) & 1
            ]
            self.region_masks[connected_columns] = masks
        for columns_up_to_divide in masks:  # noqa: SIM110, because a generator is slow on MicroPython
            if popcount(empty_cells & columns_up_to_divide) % 4:
                return False
        return True


class TilingTable:
    """Memoized exact cover of the empty cells in the lowest `line_count` rows."""

    def __init__(self, line_count: int) -> None:
        self.column_mask = LEFT_COLUMN_MASK & ((1 << (line_count * ROW_STRIDE)) - 1)
        self.window_mask = self.column_mask * PIECE_ROW_MASK
        # (cells, weight) of each piece at the left wall, by its lowest cell in the first column.
        self.pieces_by_first_cell: dict[int, list[tuple[int, int]]] = {}
        for piece_type, weight in MULTISET_WEIGHTS.items():
            for piece_mask in DISTINCT_PIECE_MASKS[piece_type]:
                for cells in split_across_rows(piece_mask.bits, 0, line_count):
                    first_column = cells & self.column_mask
                    self.pieces_by_first_cell.setdefault(first_column & -first_column, []).append(
                        (cells, weight)
                    )
        self.pieces_by_window: dict[int, list[tuple[int, int]]] = {}
        self.multisets: dict[int, int] = {}

    def find_multisets(self, empty_cells: int) -> int:
        """Return the bitset of the multisets that cover `empty_cells` exactly; 0 if there is none.

        Some piece must cover the first empty cell in column order, so only those pieces are tried.
        """
        if not empty_cells:
            return 1
        while not empty_cells & self.column_mask:
            empty_cells >>= 1  # a shape has the same tilings in any column
        key = get_hash_key(empty_cells)
        multisets = self.multisets.get(key)
        if multisets is None:
            window = empty_cells & self.window_mask
            pieces = self.pieces_by_window.get(window_key := get_hash_key(window))
            if pieces is None:
                first_column = window & self.column_mask
                candidates = self.pieces_by_first_cell[first_column & -first_column]
                pieces = [(cells, weight) for cells, weight in candidates if cells & window == cells]
                self.pieces_by_window[window_key] = pieces
            multisets = 0
            for cells, weight in pieces:
                multisets |= self.find_multisets(empty_cells ^ cells) << weight
            self.multisets[key] = multisets
        return multisets

    def clear_cache(self) -> None:
        self.multisets = {}
        self.pieces_by_window = {}
