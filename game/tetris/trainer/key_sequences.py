"""Finds the key sequence that moves the active piece to a placement, and formats it for display."""

from __future__ import annotations

from game.tetris.bots.bitboard import get_piece_mask
from game.tetris.bots.input_timing import get_fall_mode, get_position
from game.tetris.rotation import FULL_SPIN, MINI_SPIN, QUARTER_TURNS_BY_ACTION
from game.tetris.rules import SHIFT_DIRECTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.tetris.bots.placement import Placement, Route
    from game.tetris.bots.reach import Reach
    from game.tetris.rules import TetrisGame

LABELS_BY_KEY = {  # an uppercase key is held until the piece stops
    "LEFT": "Far left",
    "RIGHT": "Far right",
    "left": "Left",
    "right": "Right",
    "soft": "Soft drop",
    "cw": "Turn right",
    "ccw": "Turn left",
    "half": "Half turn",
    "hold": "Hold",
}
T_SPIN_PREFERENCE = (FULL_SPIN, "", MINI_SPIN)


def format_keys(keys: Sequence[str]) -> str:
    """Return the comma-separated labels of `keys`, followed by the final hard drop."""
    return ", ".join([LABELS_BY_KEY.get(key, key) for key in keys] + ["Hard drop"])


def find_route(game: TetrisGame, target: Placement) -> tuple[Reach, Route] | None:
    """Return the move generator and the route to the cells of `target`, or None if they are unreachable.

    The route starts after the hold, if `target` needs one. It ends in a full T-spin where possible.
    """
    position = get_position(game)
    shape, x, y, _ = target
    if shape.piece_type not in position.get_playable_types() or position.board & get_piece_mask(shape, x, y):
        return None
    move_generators = position.create_move_generators(fall=get_fall_mode(game, can_stop_soft_drop=True))
    move_generator = move_generators[0] if shape.piece_type == position.queue[0] else move_generators[1]
    for spin in T_SPIN_PREFERENCE if shape.piece_type == "t" else ("",):
        route = move_generator.route((shape, x, y, spin))
        if route is not None:
            return move_generator, route
    return None


def format_route(game: TetrisGame, target: Placement) -> str:
    """Return a sentence that lists the keys to `target`, or "" if it is unreachable."""
    result = find_route(game, target)
    if not result:
        return ""
    move_generator, route = result
    shape, x, y, _ = move_generator.start
    keys = [] if shape.piece_type == game.piece.shape.piece_type else ["hold"]
    for key, next_x, next_y in route:
        if key in QUARTER_TURNS_BY_ACTION:
            shape = shape.transitions[QUARTER_TURNS_BY_ACTION[key]][0]
        if key == "soft" and game.playfield.can_place(shape, next_x, next_y + 1):
            keys.append(f"Down {next_y - y}")
        elif key in SHIFT_DIRECTIONS and abs(next_x - x) > 1:
            keys.append(key.upper())
        else:
            keys.append(key)
        x = next_x
        y = next_y
    return format_keys(keys) + "."
