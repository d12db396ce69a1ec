"""A position: the information that a player has when choosing a placement, and its serialized form."""

from __future__ import annotations

from game.tetris.bots.bitboard import ROW_STRIDE, bit_length, find_full_rows, get_piece_mask, remove_rows
from game.tetris.bots.piece_masks import PIECE_MASKS, split_bits
from game.tetris.bots.placement import Placement
from game.tetris.bots.reach import FALL_GRADUAL, Reach, spawn
from game.tetris.playfield import HEIGHT
from game.tetris.rulesets import RULESETS
from game.tetris.scoring import ClearResult, restore_clear_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from game.tetris.bots.placement import PlacementTuple

    # JSON values, which users' programs and workers also supply.
    SerializedPosition = dict[str, Any]  # keyed by the parameters of Position
    SerializedPlacement = Sequence[Any]  # [piece type, rotation, x, y, spin]


def serialize_placement(placement: PlacementTuple) -> SerializedPlacement:
    """Return `placement` as the JSON-compatible list [piece type, rotation, x, y, spin]."""
    shape, x, y, spin = placement
    return [shape.piece_type, shape.rotation, x, y, spin]


def deserialize_placement(data: SerializedPlacement, ruleset_name: str = "modern") -> Placement:
    """Return the placement for a list from `serialize_placement`, in the ruleset's rotation system."""
    piece_type, rotation, x, y, spin = data
    spawn_shape = RULESETS[ruleset_name].shapes[piece_type]
    return Placement(PIECE_MASKS[spawn_shape][rotation].shape, x, y, spin)


def resolve_lock(board: int, spin: str, previous_clear: ClearResult) -> tuple[int, ClearResult]:
    """Clear the full rows of `board`, which includes the locked piece, and return (bitboard, result)."""
    full_rows = find_full_rows(board)
    row_indices = [
        HEIGHT - bit_length(sentinel) // ROW_STRIDE for sentinel in reversed(split_bits(full_rows))
    ]
    board = remove_rows(board, full_rows)
    is_perfect_clear = board == 0
    return board, ClearResult(row_indices, spin, is_perfect_clear, previous_clear)


class Position:
    """The visible state of one player's game. The attribute names are the documented position keys."""

    def __init__(
        self,
        board: int,
        queue: str,
        held: str = "",
        may_hold: bool = True,
        combo: int = 0,
        chain: bool = False,
        garbage: int = 0,
        start: SerializedPlacement | None = None,
        style: str = "modern",
    ) -> None:
        self.board = board  # a bitboard
        self.queue = queue  # the active piece's type, then the previews
        self.held = held  # the held piece's type, or ""
        self.may_hold = may_hold  # whether the active piece can be held
        self.combo = combo  # the number of consecutive pieces that have just cleared lines
        self.chain = chain  # whether a Tetris or a T-spin clear would be back-to-back
        self.garbage = garbage  # the number of pending garbage rows
        self.start = start  # where the active piece is, or None for its spawn position
        self.style = style  # a key of RULESETS

    @staticmethod
    def deserialize(data: SerializedPosition) -> Position:
        """Return the position for a dict from `serialize`. Only "board" and "queue" are required."""
        return Position(**data)

    def serialize(self) -> SerializedPosition:
        """Return the position as a JSON-compatible dict, with the keys that docs/tetris-bot.md lists."""
        return {
            "board": self.board,
            "queue": self.queue,
            "held": self.held,
            "may_hold": self.may_hold,
            "combo": self.combo,
            "chain": self.chain,
            "garbage": self.garbage,
            "start": self.start,
            "style": self.style,
        }

    def copy(self) -> Position:
        """Return a position that `apply_placement` can change without affecting this one."""
        return Position(
            self.board,
            self.queue,
            self.held,
            self.may_hold,
            self.combo,
            self.chain,
            self.garbage,
            self.start,
            self.style,
        )

    def get_last_clear(self) -> ClearResult:
        """Return a result with the combo and back-to-back state that scoring the next lock needs."""
        return restore_clear_result(self.combo, self.chain)

    def get_playable_types(self) -> str:
        """Return the active piece's type, followed by the type that a hold gives if that is different."""
        active_type = self.queue[0]
        hold_type = self.held or self.queue[1:2]
        if self.may_hold and hold_type != active_type:
            return active_type + hold_type
        return active_type

    def create_move_generators(self, half_turns: bool = True, fall: str = FALL_GRADUAL) -> list[Reach]:
        """Return a move generator for each of `get_playable_types`. The parameters are those of `Reach`."""
        ruleset = RULESETS[self.style]
        starts = [spawn(self.board, piece_type, ruleset) for piece_type in self.get_playable_types()]
        if self.start:
            starts[0] = deserialize_placement(self.start, self.style)
        return [Reach(self.board, start, half_turns, fall) for start in starts]

    def apply_placement(self, placement: PlacementTuple) -> ClearResult:
        """Lock `placement`, after a hold if it is not the active piece's type. `garbage` is not updated."""
        shape, x, y, spin = placement
        active_type = self.queue[0]
        if shape.piece_type != active_type:
            self.queue = self.held + self.queue[1:]
            self.held = active_type
        board, clear = resolve_lock(self.board | get_piece_mask(shape, x, y), spin, self.get_last_clear())
        self.board = board
        self.queue = self.queue[1:]
        self.may_hold = True
        self.start = None
        self.combo = clear.combo + 1
        self.chain = clear.has_back_to_back_chain
        return clear
