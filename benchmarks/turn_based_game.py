"""Turn-based Tetris for benchmarks: there is no clock, and a bot returns one placement per turn."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Any

from game.core.chance import Chance
from game.tetris.bots.bitboard import BOTTOM_ROW_MASK, ROW_STRIDE
from game.tetris.bots.features import get_stack_height
from game.tetris.bots.placement import Placement
from game.tetris.bots.position import Position, deserialize_placement
from game.tetris.bots.search import decide
from game.tetris.bots.top_out import is_top_out
from game.tetris.garbage import create_hole_generator
from game.tetris.playfield import HEIGHT, WIDTH
from game.tetris.rulesets import MODERN
from game.tetris.scoring import ClearResult, cancel_garbage, compute_attack, compute_modern_points

Bot = Callable[["Seat"], Placement | None]


def create_search_bot(**search_options: Any) -> Bot:
    """Return the attacking bot. `search_options` are passed to `search.decide`."""

    def choose_placement(seat: Seat) -> Placement | None:
        result = decide(seat.serialize_position(), **search_options)
        return deserialize_placement(result["placement"]) if result else None

    return choose_placement


class Seat:
    """One player's game. Seats with the same `seed` get the same pieces and the same garbage holes."""

    def __init__(self, seed: int) -> None:
        self.piece_generator = Chance(seed)
        self.hole_generator = create_hole_generator(seed)
        self.position = Position(0, "")
        self.bag = ""  # the pieces that remain in the last preview's bag
        self.pending_attacks: deque[int] = deque()  # row counts, oldest first
        self.is_alive = True
        self.piece_count = 0
        self.line_count = 0
        self.sent_row_count = 0
        self.score = 0
        self.refill_queue()

    def refill_queue(self) -> None:
        while len(self.position.queue) <= MODERN.preview_count:
            bag = self.bag or MODERN.randomizer(self.piece_generator)
            self.position.queue += bag[0]
            self.bag = bag[1:]

    def serialize_position(self) -> dict[str, Any]:
        return self.position.serialize() | {"garbage": sum(self.pending_attacks)}

    def cancel_pending_attacks(self, clear: ClearResult) -> int:
        """Cancel pending garbage with the attack of `clear`, oldest first; return the rows cancelled."""
        pending_row_count = sum(self.pending_attacks)
        remaining_row_count = cancel_garbage(pending_row_count, clear)
        while sum(self.pending_attacks) > remaining_row_count:
            self.pending_attacks.popleft()
        if partial_row_count := remaining_row_count - sum(self.pending_attacks):
            self.pending_attacks.appendleft(partial_row_count)
        return pending_row_count - remaining_row_count

    def insert_garbage(self) -> None:
        """Insert all pending garbage. The rows of one attack share a hole column."""
        while self.pending_attacks:
            row_mask = BOTTOM_ROW_MASK ^ (1 << self.hole_generator.below(WIDTH))
            for _ in range(self.pending_attacks.popleft()):
                self.position.board = (self.position.board << ROW_STRIDE) | row_mask

    def play_turn(self, bot: Bot, opponent: Seat | None = None) -> None:
        """Lock the placement that `bot` chooses, and send the uncancelled attack to `opponent`."""
        placement = bot(self)
        if placement is None:
            self.is_alive = False
            return
        clear = self.position.apply_placement(placement)
        attack = compute_attack(clear)
        self.piece_count += 1
        self.line_count += clear.line_count
        self.sent_row_count += attack
        self.score += compute_modern_points(clear)
        outgoing_row_count = attack - self.cancel_pending_attacks(clear)
        if outgoing_row_count and opponent:
            opponent.pending_attacks.append(outgoing_row_count)
        if not clear.line_count:
            self.insert_garbage()
        self.refill_queue()
        board = self.position.board
        if get_stack_height(board) > HEIGHT or is_top_out(board, placement, self.position.queue[0], MODERN):
            self.is_alive = False


def play_solo(bot: Bot, seed: int, piece_count: int) -> Seat:
    """Play `piece_count` pieces with no opponent, or until a top-out."""
    seat = Seat(seed)
    while seat.is_alive and seat.piece_count < piece_count:
        seat.play_turn(bot)
    return seat


def play_match(first_bot: Bot, second_bot: Bot, seed: int) -> tuple[Seat, Seat]:
    """Alternate turns until one seat tops out. Garbage can be inserted at the opponent's next piece."""
    first_seat = Seat(seed)
    second_seat = Seat(seed)
    while first_seat.is_alive and second_seat.is_alive:
        first_seat.play_turn(first_bot, second_seat)
        if first_seat.is_alive:
            second_seat.play_turn(second_bot, first_seat)
    return first_seat, second_seat
