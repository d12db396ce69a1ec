"""Conversion between a bot's `Board` or `Turn` and the observations, actions and images of an environment."""

from abc import ABC, abstractmethod
from functools import cache
from typing import TYPE_CHECKING, Any, SupportsInt

import numpy as np
from numpy.typing import NDArray

from game.core.errors import BadInput
from game.snake import api as snake
from game.snake.grid import OPPOSITE_DIRECTIONS
from game.tetris import api as tetris
from game.tetris.bots.bitboard import LEFT_COLUMN_MASK, ROW_STRIDE
from game.tetris.bots.piece_masks import split_bits
from game.tetris.playfield import FIRST_VISIBLE_ROW, HEIGHT, WIDTH
from game.tetris.tetromino import PIECE_TYPES

if TYPE_CHECKING:
    from game.tetris.bots.reach import Landing

Observation = dict[str, Any]
ActionMask = NDArray[np.int8]

CELL_SIZE_PX = 16

BASIC_SNAKE_SYMBOLS = (
    snake.OBJECT_SYMBOLS
    + snake.OWN_BODY_SYMBOL
    + snake.RIVAL_BODY_SYMBOL
    + snake.OWN_HEAD_SYMBOL
    + snake.RIVAL_HEAD_SYMBOL
)
MODIFIER_SNAKE_SYMBOLS = snake.POISON_SYMBOL + snake.FOG_SYMBOL

# The strides of the fields of a Tetris action.
ROTATION_STRIDE = WIDTH
HOLD_STRIDE = 4 * ROTATION_STRIDE
DEPTH_STRIDE = 2 * HOLD_STRIDE
DEPTH_COUNT = 4  # the placements that can be addressed for one piece, rotation and column

# A set of Tetris actions is an integer with one bit per action.
DEPTH_ZERO_ACTIONS = (1 << DEPTH_STRIDE) - 1
FIRST_ACTION_OF_EACH_DEPTH = sum(1 << (DEPTH_STRIDE * depth) for depth in range(DEPTH_COUNT))

PREVIEW_COUNT = 5
OBSERVED_PIECE_COUNT = 2 + PREVIEW_COUNT  # with the active piece and the held piece
PIECE_CODES = {" ": 0} | {piece_type: code for code, piece_type in enumerate(PIECE_TYPES, 1)}
MAX_COUNTER_VALUE = 255
RENDERED_ROW_COUNT = FIRST_VISIBLE_ROW + 2  # the visible rows, and the two rows in which pieces spawn


def unpack_bits(bits: int, bit_count: int) -> NDArray[np.uint8]:
    """Return the lowest `bit_count` bits of `bits`, lowest first. `bit_count` is a multiple of 8."""
    return np.unpackbits(np.frombuffer(bits.to_bytes(bit_count // 8, "little"), np.uint8), bitorder="little")


@cache
def build_index_table(symbols: str) -> bytes:
    """Return a `bytes.translate` table from each of `symbols` to its index."""
    return bytes.maketrans(symbols.encode(), bytes(range(len(symbols))))


class Codec(ABC):
    """The encodings of one game state."""

    action_count: int
    symbols: str  # of the text rendering
    colors: str  # the RGB color of each symbol, in hexadecimal

    @abstractmethod
    def format_text(self) -> str:
        """Return the state as lines of `symbols`, all of the same length."""

    @abstractmethod
    def encode_observation(self) -> Observation:
        """Return the state as a member of the observation space."""

    @abstractmethod
    def encode_action_mask(self) -> ActionMask:
        """Return a new array with 1 for each legal action and 0 for every other."""

    @abstractmethod
    def decode_action(self, action: SupportsInt) -> str | tetris.Placement:
        """Return the bot answer for `action`, which may be masked."""

    def parse_action(self, action: SupportsInt) -> int:
        """Return `action` as an int. Raise BadInput if it is outside the action space."""
        action_index = int(action)
        if not 0 <= action_index < self.action_count:
            raise BadInput(f"action must be from 0 to {self.action_count - 1}, got {action}.")
        return action_index

    def encode_symbols(self) -> NDArray[np.uint8]:
        """Return the text rendering as a two-dimensional array of indices into `symbols`."""
        text = self.format_text()
        indices = bytearray(text.encode().translate(build_index_table(self.symbols), b"\n"))
        return np.frombuffer(indices, np.uint8).reshape(text.count("\n") + 1, -1)

    def render_pixels(self) -> NDArray[np.uint8]:
        """Return the text rendering as an RGB image."""
        palette = np.frombuffer(bytes.fromhex(self.colors), np.uint8).reshape(-1, 3)
        return palette[self.encode_symbols()].repeat(CELL_SIZE_PX, 0).repeat(CELL_SIZE_PX, 1)


class SnakeCodec(Codec):
    """Actions 0 to 3 are up, right, down and left. A reversal is masked, and moves straight ahead."""

    action_count = len(snake.DIRECTIONS)
    # An observation holds indices into these, and trained policies depend on them: only append.
    symbols = BASIC_SNAKE_SYMBOLS + MODIFIER_SNAKE_SYMBOLS
    colors = "151827 ff5866 ffd83f 59618a ad6df5 4fd37f ffab4d d6ffe4 ffe9d1 c04bd6 3a3f52"

    def __init__(self, board: snake.Board) -> None:
        self.board = board

    def format_text(self) -> str:
        return str(self.board)

    def encode_observation(self) -> Observation:
        heading = np.int64(snake.parse_direction(self.board.heading))
        return {"board": self.encode_symbols(), "heading": heading}

    def encode_action_mask(self) -> ActionMask:
        mask = np.ones(self.action_count, np.int8)
        if self.board._snake.length > 1:  # `len(board.body)` would take linear time
            mask[OPPOSITE_DIRECTIONS[snake.parse_direction(self.board.heading)]] = 0
        return mask

    def decode_action(self, action: SupportsInt) -> str:
        return snake.DIRECTIONS[self.parse_action(action)]


class TetrisCodec(Codec):
    """An action is `80 * depth + 40 * hold + 10 * turns + column`.

    `turns` counts clockwise quarter turns, and `column` is the piece's leftmost column. `depth` is 0 for the
    highest placement with those values, which is nearly always the hard drop, and 1 to 3 for the tucks and
    spins below it. A masked action plays the nearest legal one.

    The codec works on the move generator's sets of anchors, and creates only the placement that is played.
    """

    action_count = DEPTH_COUNT * DEPTH_STRIDE
    symbols = ".#" + PIECE_TYPES
    colors = "151827 6b7189 35cdea f8d63f ad6df5 4fcf6c f2535f 4573f0 fa9a36"

    def __init__(self, turn: tetris.Turn) -> None:
        self.turn = turn
        self._landings: list[Landing] | None = None
        self._legal_actions: int | None = None

    def format_text(self) -> str:
        """Return the playfield, below one row with the active piece, the held piece and the previews."""
        turn = self.turn
        header = f"{turn.piece}.{turn.held:.<1}.{turn.previews}".ljust(WIDTH, ".")
        rows = ["." * WIDTH] * HEIGHT + str(turn.stack).split()
        return "\n".join([header, *rows[-RENDERED_ROW_COUNT:]])

    def encode_observation(self) -> Observation:
        position = self.turn.position
        bits = unpack_bits(position.board, HEIGHT * ROW_STRIDE)
        board = bits.reshape(HEIGHT, ROW_STRIDE)[::-1, :WIDTH].copy()  # the top row first
        piece_types = f"{position.queue[0]}{position.held:1}{position.queue[1:]:{PREVIEW_COUNT}}"
        pieces = np.array([PIECE_CODES[piece_type] for piece_type in piece_types], np.int64)
        counters = (
            min(position.combo, MAX_COUNTER_VALUE),
            position.chain,
            min(position.garbage, MAX_COUNTER_VALUE),
        )
        return {"board": board, "pieces": pieces, "state": np.array(counters, np.uint8)}

    def encode_action_mask(self) -> ActionMask:
        return unpack_bits(self._get_legal_actions(), self.action_count).view(np.int8)

    def _get_landings(self) -> list["Landing"]:
        if self._landings is None:
            self._landings = self.turn.find_landings()
        return self._landings

    def _get_legal_actions(self) -> int:
        """Return the set of legal actions, with one bit per action."""
        if self._legal_actions is None:
            actions = 0
            active_piece_type = self.turn.piece
            for piece_mask, _, anchors in self._get_landings():
                shape = piece_mask.shape
                first_action = ROTATION_STRIDE * shape.rotation
                if shape.piece_type != active_piece_type:
                    first_action += HOLD_STRIDE
                copy_to_each_depth = FIRST_ACTION_OF_EACH_DEPTH << first_action
                while anchors:
                    row_offset = (anchors.bit_length() - 1) // ROW_STRIDE * ROW_STRIDE
                    columns = anchors >> row_offset
                    anchors ^= columns << row_offset
                    # Each of `columns` gains depth 0, and the depth after each one that it already has.
                    actions |= (columns * copy_to_each_depth) & (actions << DEPTH_STRIDE | DEPTH_ZERO_ACTIONS)
            self._legal_actions = actions
        return self._legal_actions

    def _find_nearest_legal_action(self, action: int) -> int:
        """Return the legal action of depth 0 that is nearest to `action`; of two, the lower."""
        legal_actions = np.flatnonzero(self.encode_action_mask()[:DEPTH_STRIDE])
        return int(legal_actions[np.abs(legal_actions - action % DEPTH_STRIDE).argmin()])

    def decode_action(self, action: SupportsInt) -> tetris.Placement:
        action_index = self.parse_action(action)
        if not self._get_legal_actions() >> action_index & 1:
            action_index = self._find_nearest_legal_action(action_index)
        depth, remainder = divmod(action_index, DEPTH_STRIDE)
        uses_hold = remainder >= HOLD_STRIDE
        rotation, column = divmod(remainder % HOLD_STRIDE, ROTATION_STRIDE)
        turn = self.turn
        active_piece_type = turn.piece
        candidates = []
        for piece_mask, spin, anchors in self._get_landings():
            shape = piece_mask.shape
            if shape.rotation == rotation and (shape.piece_type != active_piece_type) == uses_hold:
                for anchor in split_bits(anchors & (LEFT_COLUMN_MASK << column)):
                    candidates.append((-anchor, spin, piece_mask))
        negated_anchor, spin, piece_mask = sorted(candidates)[depth]  # highest first, and then by spin
        return tetris.Placement(turn, piece_mask, -negated_anchor, spin)
