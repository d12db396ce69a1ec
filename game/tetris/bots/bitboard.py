"""The playfield as a bitboard: one integer with a 1 for each block.

The bottom row is in the lowest bits, and each row is followed by a sentinel bit that is always 0. So
`board << 1` moves every block one column right, `board >> ROW_STRIDE` moves every block one row down, and
one `&` tests all cells at once. The sentinel bits act as walls and receive carries.
"""

from __future__ import annotations

import sys

from game.tetris.playfield import HEIGHT, WIDTH
from game.tetris.tetromino import PIECE_TYPES, build_rotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from game.tetris.tetromino import Shape

    # A piece after a straight drop: (piece mask, shape, x, y). A plain tuple, as searches create thousands.
    Drop = tuple[int, Shape, int, int]

ROW_STRIDE = WIDTH + 1
BOTTOM_ROW_MASK = (1 << WIDTH) - 1
LEFT_COLUMN_MASK = sum([1 << (row_index * ROW_STRIDE) for row_index in range(HEIGHT)])
RIGHT_COLUMN_MASK = LEFT_COLUMN_MASK << (WIDTH - 1)
SENTINEL_MASK = LEFT_COLUMN_MASK << WIDTH
CELL_MASK = SENTINEL_MASK - LEFT_COLUMN_MASK
# OR-ing a bitboard with itself at each of these shifts spreads every bit along its column.
SMEAR_SHIFTS = [row_count * ROW_STRIDE for row_count in (1, 2, 4, 8, 16)]

popcount: Callable[[int], int]
bit_length: Callable[[int], int]
if sys.implementation.name == "micropython":  # its int has neither bit_count nor bit_length

    def popcount(bits: int) -> int:
        """Return the number of set bits in `bits`."""
        return bin(bits).count("1")

    def bit_length(bits: int) -> int:
        """Return the index of the highest set bit plus 1, or 0 if `bits` is 0."""
        return len(bin(bits)) - len("0b") if bits else 0
else:
    popcount = int.bit_count
    bit_length = int.bit_length


def get_piece_mask(shape: Shape, x: int, y: int) -> int:
    """Return a bitboard that contains only `shape` at playfield coordinates (`x`, `y`)."""
    mask = sum([1 << ((shape.bottom - dy) * ROW_STRIDE + dx + x) for dx, dy in shape.offsets])
    return mask << ((HEIGHT - 1 - y - shape.bottom) * ROW_STRIDE)


def find_holes(board: int) -> int:
    """Return the empty cells that have a block anywhere above them."""
    below_blocks = board >> ROW_STRIDE
    for shift in SMEAR_SHIFTS:
        below_blocks |= below_blocks >> shift
    return below_blocks & (CELL_MASK ^ board)


def find_full_rows(board: int) -> int:
    """Return the sentinel bit of each full row: adding 1 to a row carries into it only if the row is full."""
    return (board + LEFT_COLUMN_MASK) & SENTINEL_MASK


def remove_rows(board: int, full_rows: int) -> int:
    """Return `board` after clearing the rows whose sentinel bits are set in `full_rows`."""
    while full_rows:
        lowest_sentinel = full_rows ^ (full_rows & (full_rows - 1))
        row_start_bit = lowest_sentinel >> WIDTH
        # -row_start_bit masks that row and all above it; row_start_bit - 1 masks the rows below.
        board = ((board >> ROW_STRIDE) & -row_start_bit) | (board & (row_start_bit - 1))
        full_rows = (full_rows ^ lowest_sentinel) >> ROW_STRIDE
    return board


def get_distinct_rotations(piece_type: str) -> list[tuple[Shape, int]]:
    """Return (shape, mask in the bottom left corner) for each rotation that has a distinct silhouette."""
    shapes = build_rotations(piece_type, 4)
    return [
        (shape, get_piece_mask(shape, -shape.left, HEIGHT - 1 - shape.bottom))
        for shape in shapes
        if shape.silhouette not in [earlier.silhouette for earlier in shapes[: shape.rotation]]
    ]


DISTINCT_ROTATIONS = {piece_type: get_distinct_rotations(piece_type) for piece_type in PIECE_TYPES}


def generate_drops(board: int, piece_type: str) -> Iterator[Drop]:
    """Yield the result of a straight drop from above the stack, for each distinct rotation and column."""
    start_row = 0
    while board >> (start_row * ROW_STRIDE):
        start_row += 1
    supported_cells = (board << ROW_STRIDE) | BOTTOM_ROW_MASK
    for shape, corner_mask in DISTINCT_ROTATIONS[piece_type]:
        start_mask = corner_mask << (start_row * ROW_STRIDE)
        start_y = HEIGHT - 1 - start_row - shape.bottom
        for x in range(-shape.left, WIDTH - shape.right):
            piece_mask = start_mask
            y = start_y
            while not piece_mask & supported_cells:
                piece_mask >>= ROW_STRIDE
                y += 1
            yield piece_mask, shape, x, y
            start_mask <<= 1
