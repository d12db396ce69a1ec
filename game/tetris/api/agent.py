"""The Tetris agent: builds a bot's `Turn` from the game, and converts its placement to timed inputs.

Every piece takes PIECE_DURATION_MS: it is moved, falls, and is hard-dropped. Finding and applying the key
presses is most of the cost. So an agent that needs no key inputs teleports the piece to where those keys
would leave it, whenever that position is known without a search. The result is the same either way.
"""

from __future__ import annotations

import reprlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from game.core import api
from game.core.api import BotError
from game.core.recorder import GameRecorder
from game.tetris.api.turn import Placement, Stack, Turn
from game.tetris.bots.board import board_of
from game.tetris.bots.input_timing import generate_step_inputs, get_fall_mode, get_position
from game.tetris.bots.placement import RouteStep
from game.tetris.bots.reach import Reach
from game.tetris.rotation import CLOCKWISE, HALF_TURN
from game.tetris.rules import SHIFT_DIRECTIONS, TetrisGame
from game.tetris.versus import VersusGame, VersusSide

if TYPE_CHECKING:
    from game.core.game import TimedInput
    from game.tetris.bots.placement import Placement as Target
    from game.tetris.bots.placement import Route

PIECE_DURATION_MS = 380  # less than the lock delay
KEY_INTERVAL_MS = 50  # used only while the piece is certain to stay above the stack
CLEARANCE_ROW_COUNT = 3  # between the pivot and the stack, for the piece to stay above it in any rotation
FORFEIT_DROP_INTERVAL_MS = 100  # between the hard drops of an agent that has retired
DEFAULT_MAX_LINES = 1000
KEYS_BY_ROTATION = ((), ("cw",), ("half",), ("ccw",))  # from the spawn rotation


def create_turn(game: TetrisGame, rival: Turn | None = None) -> Turn:
    """Return what a player can see of `game`."""
    position = get_position(game)
    return Turn(
        stack=Stack(game.playfield.get_stack()[::-1], position.board),
        position=position,
        lines=game.line_count,
        level=game.level,
        score=game.score,
        bag="".join(sorted(game.queue[game.ruleset.preview_count :])),
        rival=rival,
        fall=get_fall_mode(game, can_stop_soft_drop=True),
    )


def format_error_context(seed: int, piece_count: int) -> str:
    """Return the start of a BotError message about the piece that follows `piece_count` locks."""
    return f"With seed {seed}, at piece {piece_count + 1}, the bot"


def resolve_placement(answer: object, turn: Turn, error_context: str) -> Target:
    """Return the target of a bot's `answer`. Raise BotError unless it is one of `turn.placements`."""
    if isinstance(answer, Placement):
        if answer._turn is turn:
            return answer.target
        if answer in turn.placements:  # an equal copy, such as one from another process
            return turn.placements[turn.placements.index(answer)].target
    raise BotError(f"{error_context} returned {reprlib.repr(answer)}, not one of this turn's placements.")


def find_direct_route(game: TetrisGame, target: Target) -> Route | None:
    """Return the route to `target` by a rotation without kicks, a shift and a drop; None if there is none."""
    shape, x, y, spin = target
    piece = game.piece
    playfield = game.playfield
    if spin or y <= piece.y:
        return None
    rotation_keys: tuple[str, ...] = KEYS_BY_ROTATION[shape.rotation]
    if shape.rotation == HALF_TURN and HALF_TURN not in shape.transitions:
        rotation_keys = ("cw", "cw")
        intermediate_shape, _ = piece.shape.transitions[CLOCKWISE]
        if not playfield.can_place(intermediate_shape, piece.x, piece.y):
            return None
    shift_key = "left" if x < piece.x else "right"
    direction = SHIFT_DIRECTIONS[shift_key]
    columns = range(piece.x, x + direction, direction)
    if not all([playfield.can_place(shape, column, piece.y) for column in columns]):
        return None
    if playfield.find_landing_y(shape, x, piece.y) != y:
        return None
    rotation_steps = [RouteStep(key, piece.x, piece.y) for key in rotation_keys]
    shift_steps = [RouteStep(shift_key, column, piece.y) for column in columns[1:]]
    return tuple(rotation_steps + shift_steps)


def search_route(game: TetrisGame, target: Target) -> Route:
    """Return the move generator's route from the active piece to `target`; empty if it is unreachable."""
    piece = game.piece
    start = (piece.shape, piece.x, piece.y, piece.spin)
    fall_mode = get_fall_mode(game, can_stop_soft_drop=True)
    return Reach(board_of(game.playfield), start, fall=fall_mode).route(target) or ()


def teleport_piece(game: TetrisGame, target: Target) -> None:
    """Put the active piece above `target` or, under instant gravity, at `target`, without key presses."""
    piece = game.piece
    piece.shape, piece.x, landing_y, piece.spin = target
    if not game.get_fall_interval_us():
        piece.y = landing_y
    piece.update_after_move(piece.y, game.time)
    game.update_deadline()


class Agent(api.Agent):
    """Connects a bot to one seat of a Tetris game."""

    game: TetrisGame
    has_bottom_origin = True

    def __init__(
        self,
        recorder: GameRecorder,
        seat: int,
        uses_key_inputs: bool = True,
        max_lines: int = DEFAULT_MAX_LINES,
    ) -> None:
        # A match learns of a side's changes only through inputs, so its pieces can't be teleported.
        super().__init__(recorder, seat, uses_key_inputs or isinstance(recorder.game, VersusGame))
        self.max_count = max_lines
        self.opponent = recorder.game.side(1 - seat) if isinstance(recorder.game, VersusGame) else None
        self.turn: Turn | None = None  # the last observation

    def observe(self) -> Turn:
        self.turn = create_turn(self.game, create_turn(self.opponent) if self.opponent else None)
        return self.turn

    def parse_answer(self, answer: object) -> Target:
        return resolve_placement(answer, self.turn or self.observe(), self.describe_progress())

    def is_active(self) -> bool:
        """Retire at the line limit. In a match both seats retire together, or the faster one would lose."""
        opponent_line_count = self.opponent.line_count if self.opponent else 0
        if max(self.game.line_count, opponent_line_count) >= self.max_count:
            self.is_retired = True
        return not (self.is_retired or self.game.outcome)

    def needs_choice(self) -> bool:
        return self.game.time >= 0 and self.is_active()

    def generate_inputs(self, game: TetrisGame, target: Target | None) -> Iterator[TimedInput]:
        """Yield the inputs that lock the piece at `target` or, for None, drop it unmoved."""
        seat = self.seat
        if game.time < 0:
            yield 0, seat, ""  # wait for the end of the countdown
            return
        if target is None:
            yield game.time + FORFEIT_DROP_INTERVAL_MS, seat, "drop"
            return
        drop_time = game.time + PIECE_DURATION_MS
        shape, _, _, _ = target
        if shape.piece_type != game.piece.shape.piece_type:
            yield game.time, seat, "hold"
        piece = game.piece
        yield from self.generate_movement_inputs(game, target)
        # Without a lock delay, gravity may lock the piece before `drop_time`.
        while not piece.lock_delay_ms and game.due <= drop_time and game.piece is piece:
            yield game.due, seat, ""
        if game.piece is piece:
            yield drop_time, seat, "drop"

    def generate_movement_inputs(self, game: TetrisGame, target: Target) -> Iterator[TimedInput]:
        """Bring the active piece to where a hard drop reaches `target`, by inputs or by teleporting it."""
        fall_interval_us = game.get_fall_interval_us()
        direct_route = find_direct_route(game, target) if fall_interval_us else None
        if not self.uses_key_inputs and (direct_route is not None or not fall_interval_us):
            teleport_piece(game, target)
            return
        free_row_count = game.playfield.top_row - game.piece.y - CLEARANCE_ROW_COUNT
        has_spare_time = direct_route and free_row_count * fall_interval_us > PIECE_DURATION_MS * 1000
        for step in search_route(game, target) if direct_route is None else direct_route:
            if has_spare_time:
                yield game.time + KEY_INTERVAL_MS, self.seat, ""
            yield from generate_step_inputs(game, step, 0)

    def describe_progress(self) -> str:
        return format_error_context(self.recorder.setup["seed"], self.game.piece_count)

    def get_score_and_count(self) -> tuple[int, int]:
        score = self.game.attack if isinstance(self.game, VersusSide) else self.game.score
        return score, self.game.line_count
