"""The `tbp` command: runs the attacking bot as a TBP bot on standard input and output.

TBP has no reply for an invalid message, so one is reported on standard error and ignored.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator

from game.cli.errors import format_error
from game.cli.tbp.messages import (
    MAX_QUEUE_LENGTH,
    Message,
    encode_message,
    parse_message,
    parse_move,
    parse_piece,
    parse_start,
    read_lines,
    serialize_move,
)
from game.core.errors import BadInput
from game.tetris.bots.bitboard import get_piece_mask
from game.tetris.bots.position import Position, deserialize_placement
from game.tetris.bots.search import decide

BOT_INFO = {"name": "One-Night Arcade", "version": "1", "author": "One-Night Arcade", "features": []}


def create_suggestion(position: Position) -> bytes:
    """Return a `suggestion`: the best move, then alternatives in case the front end's rules forbid it."""
    result = decide(position.serialize(), half_turns=False) if position.queue else None
    if not result:
        return encode_message("suggestion", moves=[])
    serialized_placements = [result["placement"], *result["others"]]
    moves = [serialize_move(deserialize_placement(placement)) for placement in serialized_placements]
    return encode_message("suggestion", moves=moves, move_info={"nodes": result["spent"]})


def handle_new_piece(position: Position, message: Message) -> None:
    """Append the piece of a `new_piece` message to the queue of `position`."""
    if len(position.queue) >= MAX_QUEUE_LENGTH:
        raise BadInput(f"The queue can have {MAX_QUEUE_LENGTH:,} pieces at most.")
    position.queue += parse_piece(message.get("piece"))


def handle_play(position: Position, message: Message) -> None:
    """Apply the move of a `play` message to `position`. Checking reachability is the front end's task."""
    placement = parse_move(message.get("move"))
    piece_type = placement.shape.piece_type
    if not position.queue or piece_type not in position.get_playable_types():
        raise BadInput(f"There is no {piece_type.upper()} to play.")
    if position.board & get_piece_mask(placement.shape, placement.x, placement.y):
        raise BadInput(f"The {piece_type.upper()} piece overlaps the stack.")
    position.apply_placement(placement)


def generate_replies(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the bot's messages for the input `lines`. Unknown types and fields are ignored, as TBP says."""
    yield encode_message("info", **BOT_INFO)
    position: Position | None = None
    for line in lines:
        try:
            message = parse_message(line)
            match message["type"]:
                case "quit":
                    return
                case "rules":
                    yield encode_message("ready")
                case "stop":
                    position = None
                case "start":
                    position = None  # an invalid `start` must also end the previous game
                    position = parse_start(message)
                case "suggest" if position:
                    yield create_suggestion(position)
                case "play" if position:
                    handle_play(position, message)
                case "new_piece" if position:
                    handle_new_piece(position, message)
                case "suggest" | "play" | "new_piece" as message_type:
                    raise BadInput(f"A {message_type} must come after a start.")
        except BadInput as error:
            print("Ignored a message.", format_error(error), file=sys.stderr)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Describe the command. It has no arguments."""
    parser.description = (
        "Run the built-in Tetris bot on standard input and output, by the Tetris Bot Protocol."
    )


def run(arguments: argparse.Namespace) -> int:
    """Reply to messages until `quit` or the end of input, and return the exit code."""
    with open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as output:
        output.writelines(generate_replies(read_lines(sys.stdin.buffer)))
    return 0
