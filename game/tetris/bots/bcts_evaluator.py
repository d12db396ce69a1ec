"""The BCTS evaluator of Thiery and Scherrer: a weighted sum of two move features and six board features."""

from __future__ import annotations

from game.tetris.bots.bitboard import (
    CELL_MASK,
    LEFT_COLUMN_MASK,
    ROW_STRIDE,
    find_full_rows,
    find_holes,
    popcount,
    remove_rows,
)
from game.tetris.bots.features import count_occupied_rows, find_pits
from game.tetris.playfield import HEIGHT, WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.bots.bitboard import Drop
    from game.tetris.tetromino import Shape

# The published weights, multiplied by 100.
LANDING_HEIGHT_WEIGHT = -1263  # the height of the piece's middle
ERODED_CELLS_WEIGHT = 660  # cleared lines times the piece's cells in those lines
ROW_TRANSITIONS_WEIGHT = -922  # changes between filled and empty along rows; the walls count as filled
COLUMN_TRANSITIONS_WEIGHT = -1977  # the same along columns; the floor counts as filled
HOLES_WEIGHT = -1308  # empty cells with a block anywhere above
WELLS_WEIGHT = -1049  # for each empty cell between two filled ones, the run of empty cells down from it
HOLE_DEPTH_WEIGHT = -161  # for each hole, the run of blocks directly above it
ROWS_WITH_HOLES_WEIGHT = -2404
TOP_OUT_SCORE = -10_000_000  # added for a move that tops out; lower than any board's score


def sum_downward_runs(start_cells: int, run_cells: int) -> int:
    """Return the total length of the runs that go down from each of `start_cells` through `run_cells`."""
    total_length = 0
    while start_cells:
        total_length += popcount(start_cells)
        start_cells = (start_cells >> ROW_STRIDE) & run_cells
    return total_length


def sum_upward_runs(start_cells: int, run_cells: int) -> int:
    """Return the total length of the runs that go up from each of `start_cells` through `run_cells`."""
    total_length = 0
    while start_cells:
        total_length += popcount(start_cells)
        start_cells = (start_cells << ROW_STRIDE) & run_cells
    return total_length


def evaluate_board(board: int) -> int:
    """Return the score of the six board features, relative to an empty board."""
    empty_cells = CELL_MASK ^ board
    # Each run of empty cells makes two transitions. A block adds a run if its right neighbour is empty,
    # and a block in the left column removes the run that starts at the wall.
    extra_run_count = popcount((board << 1) & empty_cells) - popcount(board & LEFT_COLUMN_MASK)
    score = 2 * ROW_TRANSITIONS_WEIGHT * extra_run_count
    score += WELLS_WEIGHT * sum_downward_runs(find_pits(board), empty_cells)
    if top_holes := (board >> ROW_STRIDE) & empty_cells:  # the holes directly under a block
        holes = find_holes(board)
        score += (
            2 * COLUMN_TRANSITIONS_WEIGHT * popcount(top_holes)
            + HOLES_WEIGHT * popcount(holes)
            + HOLE_DEPTH_WEIGHT * sum_upward_runs(top_holes << ROW_STRIDE, board)
            + ROWS_WITH_HOLES_WEIGHT * count_occupied_rows(holes)
        )
    return score


def evaluate_lock(board: int, piece_mask: int, shape: Shape, y: int) -> tuple[int, int]:
    """Lock a piece, and return (score of the two move features, bitboard after line clears)."""
    score = LANDING_HEIGHT_WEIGHT * (2 * (HEIGHT - 1 - y) - shape.top - shape.bottom) // 2
    board |= piece_mask
    if full_rows := find_full_rows(board):
        cleared_cells = full_rows - (full_rows >> WIDTH)
        score += ERODED_CELLS_WEIGHT * popcount(full_rows) * popcount(piece_mask & cleared_cells)
        board = remove_rows(board, full_rows)
    return score, board


def evaluate_drop(board: int, max_height: int, drop: Drop) -> int:
    """Return the score of all eight features. A stack higher than `max_height` rows is a top-out."""
    piece_mask, shape, _, y = drop
    lock_score, board_after = evaluate_lock(board, piece_mask, shape, y)
    if board_after >> (max_height * ROW_STRIDE):
        lock_score += TOP_OUT_SCORE
    return lock_score + evaluate_board(board_after)
