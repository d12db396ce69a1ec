"""The attacking bot's evaluator: weighted sums that score a line clear and a bitboard. See weights.py.

A hole is an empty cell with a block anywhere above it, and all other empty cells are open. An overhang cell
is a hole next to an open cell, so a piece can slide into it. The well is the lowest column, which is kept
open for an I piece. A T-slot is one of these two patterns or its mirror image, with `t` for the T piece:

                  ##..
        #..       #...
        ttt       #t#
        #t#        tt
                  #t
"""

from __future__ import annotations

from game.tetris.bots.bitboard import (
    CELL_MASK,
    LEFT_COLUMN_MASK,
    ROW_STRIDE,
    SENTINEL_MASK,
    bit_length,
    find_full_rows,
    find_holes,
    popcount,
    remove_rows,
)
from game.tetris.bots.features import count_occupied_rows, find_pits, find_surface_steps, get_stack_height
from game.tetris.bots.piece_masks import PIECE_MASKS, split_bits
from game.tetris.playfield import WIDTH
from game.tetris.rotation import FULL_SPIN, MINI_SPIN, SRS
from game.tetris.scoring import compute_attack, compute_modern_points

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.bots.weights import Weights
    from game.tetris.scoring import ClearResult

TWO_ROWS = 2 * ROW_STRIDE
THREE_ROWS = 3 * ROW_STRIDE
# The T piece at anchor bit 0, by the direction in which it points.
_, T_RIGHT_MASK, T_DOWN_MASK, T_LEFT_MASK = [piece_mask.bits for piece_mask in PIECE_MASKS[SRS["t"]]]
HIGH_STACK_HEIGHT = 8
CRITICAL_STACK_HEIGHT = 13
MAX_READY_ROW_COUNT = 4  # an I piece clears no more
MAX_T_SPIN_LINE_COUNT = 3

WELL_WEIGHT_KEYS = ["shaft_" + str(min(x, WIDTH - 1 - x)) for x in range(WIDTH)]  # by column
T_SLOT_WEIGHT_KEYS = ("slot_0", "slot_1", "slot_2", "slot_3")  # by line count
CLEAR_WEIGHT_KEYS = {  # by spin, then by line count - 1
    "": ("single", "double", "triple", "tetris"),
    MINI_SPIN: ("mini", "mini"),
    FULL_SPIN: ("spin_1", "spin_2", "spin_3"),
}


def evaluate_clear(weights: Weights, clear: ClearResult, piece_type: str) -> int:
    """Return the reward for a lock: its attack and points, less the cost of the lines and T piece it uses."""
    score = weights["row_sent"] * compute_attack(clear) + weights["point"] * compute_modern_points(clear)
    if clear.line_count:
        score += weights[CLEAR_WEIGHT_KEYS[clear.spin][clear.line_count - 1]]
    if piece_type == "t" and not (clear.spin and clear.line_count):
        score += weights["wasted_t"]
    return score


def find_t_slot(board: int, overhangs: int, open_cells: int) -> int:
    """Return the four cells of one T-slot, or 0 if there is none.

    The patterns are matched at all anchors at once: `cells >> n` is the set of anchors that have one of
    `cells` at an offset of n bits.
    """
    top_overhangs = overhangs & (board >> ROW_STRIDE)  # those directly under a block
    # The T points down. One end of its bar is under a block, and the other end is open.
    bars = (top_overhangs & (open_cells >> 2)) | (open_cells & (top_overhangs >> 2))
    if anchors := board & (open_cells >> 1) & (board >> 2) & (bars >> ROW_STRIDE):
        return T_DOWN_MASK * split_bits(anchors)[0]

    # The T points sideways. Its bar is vertical, and its tip is the cell that sticks out of the bar.
    empty_cells = CELL_MASK ^ board
    bars = (
        (top_overhangs >> THREE_ROWS) & (empty_cells >> TWO_ROWS) & (empty_cells >> ROW_STRIDE) & empty_cells
    )
    if bars:
        tips = (empty_cells & (board >> ROW_STRIDE) & (open_cells >> TWO_ROWS)) >> ROW_STRIDE
        filled_cells = board | SENTINEL_MASK
        back_corners = filled_cells & (filled_cells >> TWO_ROWS)
        left_corners = (back_corners << 1) | LEFT_COLUMN_MASK
        if anchors := bars & (tips >> 1) & left_corners & (open_cells >> (THREE_ROWS + 2)):
            return T_RIGHT_MASK * split_bits(anchors)[0]
        if anchors := tips & (bars >> 1) & (back_corners >> 2) & (open_cells >> (THREE_ROWS - 1)):
            return T_LEFT_MASK * split_bits(anchors)[0]
    return 0


def evaluate_height(weights: Weights, board: int, garbage_count: int) -> int:
    """Return the score of the stack's height after `garbage_count` garbage rows are inserted under it."""
    height = (get_stack_height(board) or 1) + garbage_count  # an empty board scores as one row
    score = weights["height"] * height + weights["garbage"] * garbage_count
    if height > HIGH_STACK_HEIGHT:
        board <<= garbage_count * ROW_STRIDE
        score += weights["high"] * popcount(board >> (HIGH_STACK_HEIGHT * ROW_STRIDE))
        score += weights["perilous"] * popcount(board >> (CRITICAL_STACK_HEIGHT * ROW_STRIDE))
    return score


def evaluate_holes(weights: Weights, board: int, holes: int, overhangs: int) -> int:
    """Return the score of `holes`, which must not be 0, and of the blocks that cover them."""
    roof_blocks = (holes << ROW_STRIDE) & board
    covering_cells = roof_blocks | (roof_blocks << ROW_STRIDE)
    return (
        weights["hole"] * popcount(holes)
        + weights["nook"] * popcount(overhangs)
        + weights["row_with_holes"] * count_occupied_rows(holes)
        + weights["roof"] * popcount(roof_blocks)
        + weights["cover"] * popcount((covering_cells | (covering_cells << TWO_ROWS)) & board)
        + weights["lid"] * popcount((board >> (bit_length(holes) - 1)) & LEFT_COLUMN_MASK)
    )


def evaluate_surface(weights: Weights, board: int, solid_board: int) -> int:
    """Return the score of the well and of the surface. `solid_board` is `board` with its holes filled."""
    open_cells = CELL_MASK ^ solid_board
    well_bottom = ((solid_board | SENTINEL_MASK) + 1) & open_cells  # the carry stops at the lowest open cell
    well_column = well_bottom * LEFT_COLUMN_MASK
    ready_row_count = popcount(find_full_rows(board | well_column))
    if ready_row_count > MAX_READY_ROW_COUNT:  # faster than a call to min
        ready_row_count = MAX_READY_ROW_COUNT
    score = (
        weights[WELL_WEIGHT_KEYS[(bit_length(well_bottom) - 1) % ROW_STRIDE % WIDTH]]
        + weights["block"] * popcount(board)
        + weights["ready"] * ready_row_count
    )

    # The surface is scored as if the well were filled to the height of its lower neighbour.
    pits = find_pits(solid_board)
    well_cells = well_column & pits
    if pits := pits ^ well_cells:
        score += weights["pit"] * popcount(pits) + weights["deep_pit"] * popcount(pits & (pits >> ROW_STRIDE))
    steps = find_surface_steps(solid_board | well_cells)
    score += weights["step"] * popcount(steps)
    if tall_steps := steps & (steps >> ROW_STRIDE):
        score += weights["step_2"] * popcount(tall_steps)
        score += weights["step_3"] * popcount(tall_steps & (tall_steps >> ROW_STRIDE))
    if board & (open_cells >> 1) & (board >> 2) & ((open_cells & (open_cells >> 2)) >> ROW_STRIDE):
        score += weights["notch"]
    return score


def evaluate_shape(weights: Weights, board: int, t_piece_count: int) -> int:
    """Return the score of the T-slots, holes and surface, given `t_piece_count` T pieces in hold and queue.

    A T-slot that would clear two or more lines is filled and cleared before the rest is scored.
    """
    score = 0
    used_slot_count = 0
    overhangs = 0
    while holes := find_holes(board):
        open_cells = CELL_MASK ^ (board | holes)
        overhangs = holes & ((open_cells << 1) | (open_cells >> 1))
        if not overhangs or not (t_slot := find_t_slot(board, overhangs, open_cells)):
            break
        full_rows = find_full_rows(board | t_slot)
        line_count = min(popcount(full_rows), MAX_T_SPIN_LINE_COUNT)
        score += weights[T_SLOT_WEIGHT_KEYS[line_count]]
        if used_slot_count < t_piece_count:
            score += weights["slot_in_time"]
        else:
            score += weights["slot_too_many"] * used_slot_count
        if line_count < 2:
            break
        board = remove_rows(board | t_slot, full_rows)
        used_slot_count += 1
    if holes:
        score += evaluate_holes(weights, board, holes, overhangs)
    return score + evaluate_surface(weights, board, board | holes)
