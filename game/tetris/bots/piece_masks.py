"""Tetrominoes as bit masks and shifts, so that one operation moves a piece from many positions at once.

A piece's anchor is the bit at the bottom left corner of its bounding box. One integer is therefore a set
of anchors, and one shift moves or kicks the piece from all of them.
"""

from __future__ import annotations

from game.tetris.bots.bitboard import CELL_MASK, ROW_STRIDE, get_piece_mask, popcount
from game.tetris.bots.placement import Placement
from game.tetris.playfield import HEIGHT
from game.tetris.rotation import CLASSIC_ROTATION_SYSTEM, QUARTER_TURNS_BY_ACTION, SRS, T_CORNERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.tetromino import Shape

    # (left shift, right shift), of which one is 0, because Python has no shift by a negative count.
    ShiftPair = tuple[int, int]

# A T piece's corners can be one row below and one column left of its anchor. Corner offsets include this
# bias, and the bitboard is shifted by it, so that no offset is negative.
CORNER_BIAS = ROW_STRIDE + 1


def get_anchor_index(shape: Shape, x: int, y: int) -> int:
    """Return the bit index of the anchor of `shape` at playfield coordinates (`x`, `y`)."""
    return (HEIGHT - 1 - y - shape.bottom) * ROW_STRIDE + x + shape.left


def get_shift_pair(bit_offset: int) -> ShiftPair:
    """Return the shifts that move a bit by the signed `bit_offset`."""
    return max(bit_offset, 0), max(-bit_offset, 0)


class PieceMask:
    """One rotation of a tetromino, with its cells, T-spin corners and kicks as offsets from its anchor."""

    def __init__(self, shape: Shape, can_t_spin: bool) -> None:
        self.shape = shape
        self.can_t_spin = can_t_spin
        # The piece at anchor bit 0. `bits * anchor` is the piece at any other anchor.
        self.bits = get_piece_mask(shape, -shape.left, HEIGHT - 1 - shape.bottom)
        self.cell_offsets = [self.get_bit_offset(dx, dy) for dx, dy in shape.offsets]
        # The two front corners, then the two back corners.
        self.corner_offsets = [
            self.get_bit_offset(*T_CORNERS[(shape.rotation + index) % 4]) + CORNER_BIAS for index in range(4)
        ]
        # For each rotation key: (resulting rotation, kicks in the order in which they are tried).
        self.transitions: dict[str, tuple[int, list[ShiftPair]]] = {}
        for key, quarter_turn_count in QUARTER_TURNS_BY_ACTION.items():
            if quarter_turn_count in shape.transitions:
                rotated_shape, kicks = shape.transitions[quarter_turn_count]
                kick_shifts = [
                    get_shift_pair(get_anchor_index(rotated_shape, dx, dy) - get_anchor_index(shape, 0, 0))
                    for dx, dy in kicks
                ]
                self.transitions[key] = rotated_shape.rotation, kick_shifts

    def get_bit_offset(self, dx: int, dy: int) -> int:
        """Return the offset from the anchor to the cell at (`dx`, `dy`) from the piece's centre."""
        return (self.shape.bottom - dy) * ROW_STRIDE + dx - self.shape.left

    def find_valid_anchors(self, cells: int) -> int:
        """Return the anchors at which the whole piece is inside `cells`. The sentinel bits act as walls."""
        first, second, third, fourth = self.cell_offsets
        return (cells >> first) & (cells >> second) & (cells >> third) & (cells >> fourth)

    def find_t_spin_anchors(self, board: int, anchors: int) -> tuple[int, int]:
        """Return those `anchors` with three filled corners, and those of them with both front corners."""
        empty_cells = (CELL_MASK ^ board) << CORNER_BIAS
        first_front, second_front, first_back, second_back = [
            anchors ^ (anchors & (empty_cells >> offset)) for offset in self.corner_offsets
        ]
        full_spins = first_front & second_front & (first_back | second_back)
        return full_spins | (first_back & second_back & (first_front | second_front)), full_spins

    def get_placement(self, anchor: int, spin: str = "") -> Placement:
        """Return the piece at the single bit `anchor`, in playfield coordinates."""
        row_index, column_index = divmod(popcount(anchor - 1), ROW_STRIDE)
        shape = self.shape
        return Placement(shape, column_index - shape.left, HEIGHT - 1 - row_index - shape.bottom, spin)


def build_piece_masks() -> dict[Shape, list[PieceMask]]:
    """Return a table from every shape of both rotation systems to its tetromino's masks, by rotation."""
    table = {}
    for rotation_system in (SRS, CLASSIC_ROTATION_SYSTEM):
        for spawn_shape in rotation_system.values():
            shapes = [spawn_shape]
            while (next_shape := shapes[-1].transitions[1][0]) is not spawn_shape:
                shapes.append(next_shape)
            piece_masks = [PieceMask(shape, can_t_spin=spawn_shape is SRS["t"]) for shape in shapes]
            for shape in shapes:
                table[shape] = piece_masks
    return table


PIECE_MASKS = build_piece_masks()


def get_rotation_mask(shape: Shape) -> PieceMask:
    """Return the mask of `shape` in its own rotation."""
    return PIECE_MASKS[shape][shape.rotation]


def split_bits(bits: int) -> list[int]:
    """Return each set bit of `bits` as an integer of its own, lowest first."""
    single_bits = []
    while bits:
        higher_bits = bits & (bits - 1)
        single_bits.append(bits ^ higher_bits)
        bits = higher_bits
    return single_bits


def flood_down(anchors: int, valid_anchors: int) -> int:
    """Return the `valid_anchors` that a piece passes as it falls from `anchors`.

    This is a Kogge-Stone fill: the shift doubles in each iteration.
    """
    anchors = (anchors >> ROW_STRIDE) & valid_anchors
    shift = ROW_STRIDE
    while (extended := anchors | ((anchors >> shift) & valid_anchors)) != anchors:
        anchors = extended
        valid_anchors &= valid_anchors >> shift
        shift *= 2
    return anchors
