"""The TBP front end: sends positions to an external bot, and validates its moves with the move generator."""

from __future__ import annotations

import reprlib
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from game.cli.tbp.bot_process import BotProcess
from game.cli.tbp.messages import encode_message, get_field, parse_move, serialize_start
from game.core.errors import BadInput
from game.tetris.bots.position import Position
from game.tetris.bots.reach import FALL_GRADUAL, is_same_placement
from game.tetris.tetromino import PIECE_TYPES

if TYPE_CHECKING:
    from game.tetris.bots.placement import Placement
    from game.tetris.bots.position import SerializedPosition

POLL_INTERVAL_SECONDS = 0.002  # between `suggest` messages to a bot that is not ready
STALL_TIMEOUT_SECONDS = 1  # polling stops when the bot's node count has not increased for this long
MOVE_REPR = reprlib.Repr(maxdict=8)


class OutsideBot:
    """An external TBP bot, as a context manager. Any failure stops its process and raises BotError.

    `command` is a command line or a list of arguments. A TBP bot searches continuously and replies at once,
    so the caller sets its strength: each move gets `seconds`, and then as long as the bot needs to report
    `nodes` nodes. `timeout` is the limit in seconds for any one reply.
    """

    def __init__(
        self, command: str | Sequence[str], timeout: float = 10, seconds: float = 0.1, nodes: int = 0
    ) -> None:
        self.search_seconds = seconds
        self.min_node_count = nodes
        self.process = BotProcess(command, timeout)
        self.name = str(self.process.wait_for_message("info").get("name"))
        self.randomizer = ""  # the value in the last `rules` message
        # The `play` message for the last move. It is sent with the next position, if that follows from it.
        self.pending_play_message = b""
        self.expected_position: Position | None = None  # the position after the last move

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the bot's process and all its descendants."""
        self.process.close()

    def choose(
        self,
        position: SerializedPosition,
        half_turns: bool = True,
        fall: str = FALL_GRADUAL,
        bag: str | None = None,
    ) -> Placement | None:
        """Return the first reachable move that the bot suggests, or None if no piece can move.

        `half_turns` and `fall` configure the move generator. With a 7-bag randomizer, `bag` is the piece
        types that remain in the last preview's bag; None means that the randomizer is unknown.
        """
        current_position = Position.deserialize(position)
        legal_placements = [
            placement
            for move_generator in current_position.create_move_generators(half_turns, fall)
            for placement in move_generator.placements()
        ]
        if not legal_placements:
            return None
        self.send_position(current_position, bag)
        moves = self.request_moves()
        for move in moves:
            with suppress(BadInput):
                suggested_placement = parse_move(move)
                for placement in legal_placements:
                    if is_same_placement(placement, suggested_placement):
                        current_position.apply_placement(placement)
                        self.pending_play_message = encode_message("play", move=move)
                        self.expected_position = current_position
                        return placement
        if not moves:
            self.process.close_and_raise("proposed no move.")
        self.process.close_and_raise(f"proposed an impossible move: {MOVE_REPR.repr(moves[0])}.")

    def send_position(self, position: Position, bag: str | None) -> None:
        """Send `position` incrementally if possible. Garbage or any other change needs a new `start`."""
        expected = self.expected_position
        randomizer = "unknown" if bag is None else "seven_bag"
        if expected and randomizer == self.randomizer and is_continuation(expected, position):
            new_pieces = position.queue[len(expected.queue) :].upper()
            new_piece_messages = [encode_message("new_piece", piece=piece) for piece in new_pieces]
            self.process.send_messages(self.pending_play_message, *new_piece_messages)
            return
        if expected:
            self.process.send_messages(encode_message("stop"))
        if randomizer != self.randomizer:
            self.randomizer = randomizer
            self.process.send_messages(encode_message("rules", randomizer=randomizer))
            self.process.wait_for_message("ready")
        randomizer_state: dict[str, object] = {"type": randomizer}
        if bag is not None:
            randomizer_state["bag_state"] = list((bag or PIECE_TYPES).upper())
        self.process.send_messages(
            encode_message("start", **serialize_start(position), randomizer=randomizer_state)
        )

    def request_moves(self) -> list[object]:
        """Poll until the bot has moves and `min_node_count` nodes, stalls or times out; return its moves."""
        time.sleep(self.search_seconds)
        max_node_count = -1.0
        start_time = time.monotonic()
        last_progress_time = start_time
        while True:
            self.process.send_messages(encode_message("suggest"))
            suggestion = self.process.wait_for_message("suggestion")
            current_time = time.monotonic()
            moves = suggestion.get("moves")
            if not isinstance(moves, list):
                self.process.close_and_raise("violated the protocol. Its suggestion has no list of moves.")
            needs_more_nodes = False  # reporting a node count is optional
            node_count = get_field(suggestion.get("move_info"), "nodes")
            if isinstance(node_count, int | float):
                needs_more_nodes = node_count < self.min_node_count
                if node_count > max_node_count:
                    max_node_count = node_count
                    last_progress_time = current_time
            is_ready = len(moves) > 0 and not needs_more_nodes
            is_stalled = current_time > last_progress_time + STALL_TIMEOUT_SECONDS
            is_timed_out = current_time > start_time + self.process.timeout_seconds
            if is_ready or is_stalled or is_timed_out:
                return moves
            time.sleep(POLL_INTERVAL_SECONDS)


def is_continuation(expected: Position, actual: Position) -> bool:
    """Return whether, in the fields that TBP has, `actual` is `expected` plus new pieces in the queue."""
    return (
        actual.board == expected.board
        and actual.held == expected.held
        and actual.combo == expected.combo
        and actual.chain == expected.chain
        and actual.queue.startswith(expected.queue)
    )
