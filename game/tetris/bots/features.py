"""Features of a bitboard, shared by the evaluators, the trainer's move analysis and the bot API.

A hole is an empty cell with a block anywhere above it (`bitboard.find_holes`). `solid_board` is a bitboard
with its holes filled, so only its surface matters. Functions named `find_*` return a mask of cells.
"""

from __future__ import annotations

from game.tetris.bots.bitboard import (
    BOTTOM_ROW_MASK,
    CELL_MASK,
    LEFT_COLUMN_MASK,
    RIGHT_COLUMN_MASK,
    ROW_STRIDE,
    SENTINEL_MASK,
    SMEAR_SHIFTS,
    bit_length,
    find_holes,
    popcount,
)
from game.tetris.playfield import WIDTH

HAS_RIGHT_NEIGHBOR_MASK = CELL_MASK ^ RIGHT_COLUMN_MASK


def get_stack_height(board: int) -> int:
    """Return the number of rows up to and including the highest block; 0 for an empty `board`."""
    return (bit_length(board) + WIDTH) // ROW_STRIDE


def get_column_heights(board: int) -> list[int]:
    """Return the height of each column's top block, from left to right; 0 for an empty column."""
    return [get_stack_height((board >> x) & LEFT_COLUMN_MASK) for x in range(WIDTH)]


def count_holes(board: int) -> int:
    """Return the number of empty cells that have a block anywhere above them."""
    return popcount(find_holes(board))


def count_occupied_rows(cells: int) -> int:
    """Return the number of rows that contain any of `cells`: each such row carries into its sentinel bit."""
    return popcount((cells + CELL_MASK) & SENTINEL_MASK)


def count_covering_blocks(board: int) -> int:
    """Return the number of blocks that have a hole anywhere below them."""
    above_holes = find_holes(board)
    for shift in SMEAR_SHIFTS:
        above_holes |= above_holes << shift
    return popcount(above_holes & board)


def find_pits(board: int) -> int:
    """Return the empty cells that have a block or a wall on both sides."""
    return ((board << 1) | LEFT_COLUMN_MASK) & ((board >> 1) | RIGHT_COLUMN_MASK) & (CELL_MASK ^ board)


def count_deep_pits(board: int) -> int:
    """Return the number of open pits that are at least three rows deep, which only an I piece fills."""
    solid_board = board | find_holes(board)
    pits = find_pits(solid_board)
    supported_cells = (solid_board << ROW_STRIDE) | BOTTOM_ROW_MASK
    return popcount(pits & (pits >> ROW_STRIDE) & (pits >> (2 * ROW_STRIDE)) & supported_cells)


def find_surface_steps(solid_board: int) -> int:
    """Return the cells that differ from their right neighbour: one per row of height difference."""
    return (solid_board ^ (solid_board >> 1)) & HAS_RIGHT_NEIGHBOR_MASK


def compute_roughness(board: int) -> int:
    """Return the sum of the height differences between adjacent columns."""
    return popcount(find_surface_steps(board | find_holes(board)))
