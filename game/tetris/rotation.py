"""Rotation systems and T-spin detection. A wall kick is an offset that is tested when a rotation collides."""

from __future__ import annotations

from game.tetris.tetromino import PIECE_TYPES, build_rotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.playfield import Playfield
    from game.tetris.tetromino import Shape

    RotationSystem = dict[str, Shape]  # spawn shape by piece type; `transitions` leads to the other states

# Rotations, in clockwise quarter turns.
CLOCKWISE = 1
HALF_TURN = 2
COUNTERCLOCKWISE = 3
QUARTER_TURNS_BY_ACTION = {"cw": CLOCKWISE, "half": HALF_TURN, "ccw": COUNTERCLOCKWISE}

MINI_SPIN = "mini"
FULL_SPIN = "full"
T_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))  # a T in rotation n points between corners n and n + 1
MIN_T_SPIN_CORNER_COUNT = 3
LAST_KICK_INDEX = 4  # of a quarter turn; this kick upgrades a mini T-spin to a full one

CLASSIC_ROTATION_COUNTS = {"i": 2, "o": 1, "t": 4, "s": 2, "z": 2, "j": 4, "l": 4}
# Horizontal kicks of a clockwise turn. They are too short to carry a piece through a block.
CLASSIC_KICKS = (0, 1, -1)
CLASSIC_I_KICKS = (0, 1, -1, 2, -2)

# The Super Rotation System (SRS), with y pointing up as in the published tables. Each row holds the kicks
# out of state 0, R, 2 or L. The first two tables are clockwise; a counterclockwise turn reverses a clockwise
# one, so it has the same kicks negated.
JLSTZ_KICKS = (
    ((-1, 0), (-1, 1), (0, -2), (-1, -2)),
    ((1, 0), (1, -1), (0, 2), (1, 2)),
    ((1, 0), (1, 1), (0, -2), (1, -2)),
    ((-1, 0), (-1, -1), (0, 2), (-1, 2)),
)
I_KICKS = (
    ((-2, 0), (1, 0), (-2, -1), (1, 2)),
    ((-1, 0), (2, 0), (-1, 2), (2, -1)),
    ((2, 0), (-1, 0), (2, 1), (-1, -2)),
    ((1, 0), (-2, 0), (1, -2), (-2, 1)),
)
HALF_TURN_KICKS = (
    ((0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)),
    ((1, 0), (1, 2), (1, 1), (0, 2), (0, 1)),
    ((0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0)),
    ((-1, 0), (-1, 2), (-1, 1), (0, 2), (0, 1)),
)


def build_classic_piece(piece_type: str) -> Shape:
    """Return the spawn shape of `piece_type` in Classic, which has horizontal kicks and no half turn."""
    shapes = build_rotations(piece_type, CLASSIC_ROTATION_COUNTS[piece_type])
    x_offsets = CLASSIC_I_KICKS if piece_type == "i" else CLASSIC_KICKS
    for shape in shapes:
        for quarter_turns, direction in ((CLOCKWISE, 1), (COUNTERCLOCKWISE, -1)):
            rotated_shape = shapes[(shape.rotation + quarter_turns) % len(shapes)]
            shape.transitions[quarter_turns] = (rotated_shape, [(direction * dx, 0) for dx in x_offsets])
    return shapes[0]


def build_srs_piece(piece_type: str) -> Shape:
    """Return the spawn shape of `piece_type` in SRS. The O is symmetric, so it needs only one state."""
    is_i_piece = piece_type == "i"
    shapes = build_rotations(piece_type, 1 if piece_type == "o" else 4, pivots_on_corner=is_i_piece)
    kick_table = I_KICKS if is_i_piece else JLSTZ_KICKS
    for shape in shapes:
        half_turn_kicks = HALF_TURN_KICKS[shape.rotation]
        for quarter_turns, kicks in (
            (CLOCKWISE, [(x, -y) for x, y in kick_table[shape.rotation]]),
            (HALF_TURN, [(x, -y) for x, y in (half_turn_kicks[:1] if is_i_piece else half_turn_kicks)]),
            (COUNTERCLOCKWISE, [(-x, y) for x, y in kick_table[shape.rotation - 1]]),
        ):
            rotated_shape = shapes[(shape.rotation + quarter_turns) % len(shapes)]
            shape.transitions[quarter_turns] = (rotated_shape, [(0, 0)] + kicks)
    return shapes[0]


CLASSIC_ROTATION_SYSTEM = {piece_type: build_classic_piece(piece_type) for piece_type in PIECE_TYPES}
SRS = {piece_type: build_srs_piece(piece_type) for piece_type in PIECE_TYPES}


def try_rotate(
    playfield: Playfield, shape: Shape, x: int, y: int, quarter_turns: int
) -> tuple[Shape, int, int, int] | None:
    """Return (shape, x, y, kick_index) after the rotation, or None if every kick collides.

    The result is a plain tuple because this runs on every rotation key press.
    """
    if quarter_turns in shape.transitions:
        rotated_shape, kicks = shape.transitions[quarter_turns]
        for kick_index, (dx, dy) in enumerate(kicks):
            if playfield.can_place(rotated_shape, x + dx, y + dy):
                return rotated_shape, x + dx, y + dy, kick_index
    return None


def detect_t_spin(playfield: Playfield, shape: Shape, x: int, y: int, is_last_kick: bool) -> str:
    """Return FULL_SPIN, MINI_SPIN or "" for a piece that has just rotated, by the three-corner rule.

    `is_last_kick` is True if the rotation was a quarter turn that took the kick at LAST_KICK_INDEX.
    """
    if shape.piece_type != "t":
        return ""
    corners = [playfield.is_filled(x + dx, y + dy) for dx, dy in T_CORNERS]
    if corners.count(True) < MIN_T_SPIN_CORNER_COUNT:
        return ""
    has_front_corners = corners[shape.rotation] and corners[(shape.rotation + 1) % 4]
    return FULL_SPIN if is_last_kick or has_front_corners else MINI_SPIN
