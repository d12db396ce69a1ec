"""Parsing and serialization of TBP messages, each of which is a JSON object on one line.

In TBP, y points up from the floor, and every piece rotates about one of its cells, even an I or an O.
The `parse_*` functions accept any JSON value, and raise BadInput unless it matches the specification.
"""

import json
import reprlib
from collections.abc import Iterator, Sequence
from typing import IO, TypeVar

from game.core.errors import BadInput
from game.tetris.bots.bitboard import ROW_STRIDE
from game.tetris.bots.piece_masks import PIECE_MASKS
from game.tetris.bots.placement import Placement
from game.tetris.bots.position import Position
from game.tetris.playfield import HEIGHT, WIDTH, Playfield
from game.tetris.rotation import FULL_SPIN, MINI_SPIN, SRS
from game.tetris.tetromino import PIECE_TYPES, build_rotations

Message = dict[str, object]
Choice = TypeVar("Choice")

MAX_LINE_BYTES = 1 << 20
MAX_QUEUE_LENGTH = 1000
MAX_COMBO = 1_000_000
PIECE_LETTERS = tuple(PIECE_TYPES.upper())
GARBAGE_CELL = "G"
ORIENTATIONS = ("north", "east", "south", "west")  # indexed by rotation
SPINS_BY_NAME = {"none": "", "mini": MINI_SPIN, "full": FULL_SPIN}
SPIN_NAMES = {spin: name for name, spin in SPINS_BY_NAME.items()}
TBP_SHAPES = {piece_type: build_rotations(piece_type, len(ORIENTATIONS)) for piece_type in PIECE_TYPES}


def read_lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield the non-blank lines of `stream`. A longer line is truncated to `MAX_LINE_BYTES` + 1 bytes."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        if line.strip():
            yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES)


def encode_message(message_type: str, **fields: object) -> bytes:
    """Return a message as one line of JSON."""
    return json.dumps({"type": message_type} | fields).encode() + b"\n"


def parse_message(line: bytes) -> Message:
    """Return the JSON object in `line`, which must have a string "type"."""
    if len(line) > MAX_LINE_BYTES:
        raise BadInput(f"A message can have {MAX_LINE_BYTES:,} bytes at most.")
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        excerpt = reprlib.repr(line.decode(errors="replace").strip())
        raise BadInput(f"{excerpt} is not a JSON object with a type.")
    return message


def get_field(value: object, field_name: str) -> object:
    """Return a field of the JSON object `value`, or None if it is missing or `value` is not an object."""
    return value.get(field_name) if isinstance(value, dict) else None


def format_choices(choices: Sequence[object]) -> str:
    """Return `choices` as text for an error message."""
    return f"{choices.start} to {choices.stop - 1}" if isinstance(choices, range) else json.dumps(choices)


def parse_choice(value: object, field_name: str, choices: Sequence[Choice]) -> Choice:
    """Return `value`, which must be in `choices` and have their exact type, so that `true` is not 1."""
    if type(value) is not type(choices[0]) or value not in choices:
        raise BadInput(f"The {field_name} is {reprlib.repr(value)}, not one of {format_choices(choices)}.")
    return choices[choices.index(value)]


def parse_list(value: object, field_name: str, min_length: int, max_length: int) -> list[object]:
    """Return `value`, which must be a list with a length from `min_length` to `max_length`."""
    if not isinstance(value, list) or not min_length <= len(value) <= max_length:
        expected_length = f"up to {max_length:,}" if min_length < max_length else f"{max_length:,}"
        actual = f"{len(value):,}" if isinstance(value, list) else reprlib.repr(value)
        raise BadInput(f"The {field_name} must be a list of {expected_length} items, not {actual}.")
    return value


def parse_piece(value: object) -> str:
    """Return the piece type for an upper-case TBP piece letter."""
    return parse_choice(value, "piece", PIECE_LETTERS).lower()


def serialize_move(placement: Placement) -> Message:
    """Return `placement` as a TBP move object."""
    shape = placement.shape
    tbp_shape = TBP_SHAPES[shape.piece_type][shape.rotation]
    location = {
        "type": shape.piece_type.upper(),
        "orientation": ORIENTATIONS[shape.rotation],
        "x": placement.x + shape.left - tbp_shape.left,
        "y": HEIGHT - 1 - (placement.y + shape.top - tbp_shape.top),
    }
    return {"location": location, "spin": SPIN_NAMES[placement.spin]}


def parse_move(move: object) -> Placement:
    """Return the placement for a TBP move object. It must be inside the playfield."""
    location = get_field(move, "location")
    piece_type = parse_piece(get_field(location, "type"))
    rotation = ORIENTATIONS.index(
        parse_choice(get_field(location, "orientation"), "orientation", ORIENTATIONS)
    )
    tbp_x = parse_choice(get_field(location, "x"), "x", range(WIDTH))
    tbp_y = parse_choice(get_field(location, "y"), "y", range(HEIGHT))
    tbp_shape = TBP_SHAPES[piece_type][rotation]
    piece_masks = PIECE_MASKS[SRS[piece_type]]
    shape = piece_masks[rotation % len(piece_masks)].shape  # an O piece has only one rotation
    x = tbp_x + tbp_shape.left - shape.left
    y = HEIGHT - 1 - tbp_y + tbp_shape.top - shape.top
    if not Playfield().can_place(shape, x, y):
        raise BadInput(f"The {piece_type.upper()} piece at x={tbp_x}, y={tbp_y} is outside the board.")
    spin_name = parse_choice(get_field(move, "spin"), "spin", tuple(SPINS_BY_NAME))
    return Placement(shape, x, y, SPINS_BY_NAME[spin_name])


def serialize_start(position: Position) -> Message:
    """Return the fields of a `start` message. A bitboard has no colours, so every block is garbage."""
    return {
        "hold": position.held.upper() or None,
        "queue": list(position.queue.upper()),
        "combo": position.combo,
        "back_to_back": position.chain,
        "board": [
            [GARBAGE_CELL if position.board & (1 << (y * ROW_STRIDE + x)) else None for x in range(WIDTH)]
            for y in range(HEIGHT)
        ],
    }


def parse_board(value: object) -> int:
    """Return the bitboard for a TBP board: a list of rows from the floor up."""
    board = 0
    for y, row in enumerate(parse_list(value, "board", HEIGHT, HEIGHT)):
        for x, cell in enumerate(parse_list(row, "row", WIDTH, WIDTH)):
            if isinstance(cell, str):
                board |= 1 << (y * ROW_STRIDE + x)
            elif cell is not None:
                raise BadInput(f"A cell must be null or a string, not {reprlib.repr(cell)}.")
    return board


def parse_start(message: Message) -> Position:
    """Return the position in a `start` message."""
    return Position(
        board=parse_board(message.get("board")),
        queue="".join(map(parse_piece, parse_list(message.get("queue"), "queue", 0, MAX_QUEUE_LENGTH))),
        held="" if message.get("hold") is None else parse_piece(message["hold"]),
        combo=parse_choice(message.get("combo"), "combo", range(MAX_COMBO + 1)),
        chain=parse_choice(message.get("back_to_back"), "back_to_back", (False, True)),
    )
