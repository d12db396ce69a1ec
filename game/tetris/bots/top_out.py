"""The top-out test on a bitboard.

A game tops out by a lock out (a piece locks above the visible rows) or by a block out (the next piece
overlaps the stack where it spawns).
"""

from __future__ import annotations

from game.tetris.bots.bitboard import ROW_STRIDE, get_piece_mask
from game.tetris.playfield import FIRST_VISIBLE_ROW, HEIGHT
from game.tetris.rulesets import RULESETS, SPAWN_X

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.bots.placement import PlacementTuple
    from game.tetris.rulesets import Ruleset

VISIBLE_ROW_COUNT = HEIGHT - FIRST_VISIBLE_ROW
FIRST_BUFFER_BIT = VISIBLE_ROW_COUNT * ROW_STRIDE
SPAWN_COLUMNS_MASK = 0b0001111000
SPAWN_AREA_MASK = ((SPAWN_COLUMNS_MASK << ROW_STRIDE) | SPAWN_COLUMNS_MASK) << FIRST_BUFFER_BIT
# The cells that each piece spawns in. Rulesets do not share Shape objects, so the shape is a sufficient key.
SPAWN_MASKS = {
    shape: get_piece_mask(shape, SPAWN_X, ruleset.get_spawn_y(shape))
    for ruleset in RULESETS.values()
    for shape in ruleset.shapes.values()
}


def is_top_out(board_after: int, placement: PlacementTuple, next_piece_type: str, ruleset: Ruleset) -> bool:
    """Return whether locking `placement` ends the game.

    `board_after` is the bitboard after the lock and its line clears. If `next_piece_type` is "" (unknown),
    only a lock out is detected.
    """
    shape, _, y, _ = placement
    if ruleset.is_lock_out(shape, y):
        return True
    return next_piece_type != "" and (board_after & SPAWN_MASKS[ruleset.shapes[next_piece_type]]) != 0


def is_top_out_possible(board_after: int, anchor: int, old_garbage_count: int, garbage_count: int) -> bool:
    """Return whether a lock may end a modern game, whichever piece spawns next.

    The search uses this conservative form of `is_top_out`, because its bitboards omit garbage rows.
    `anchor` is the locked piece's anchor bit. `old_garbage_count` rows had been inserted under the stack
    before the lock, and `garbage_count` rows after it.
    """
    if (board_after << (garbage_count * ROW_STRIDE)) & SPAWN_AREA_MASK:
        return True
    return (anchor << (old_garbage_count * ROW_STRIDE)) >> FIRST_BUFFER_BIT != 0
