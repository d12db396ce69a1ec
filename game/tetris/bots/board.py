"""Conversion from the rules engine's playfield to a bitboard."""

from __future__ import annotations

from game.tetris.bots.bitboard import ROW_STRIDE
from game.tetris.playfield import WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.playfield import Playfield


def board_of(well: Playfield) -> int:
    """Return the bitboard of the playfield `well`. bitboard.py describes the layout."""
    board = 0
    for row in well.get_stack():
        board = (board << ROW_STRIDE) | sum([1 << x for x in range(WIDTH) if row[x]])
    return board
