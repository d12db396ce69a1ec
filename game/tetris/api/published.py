"""The mode "published": the simplified Tetris on which the research literature compares bots.

Pieces are uniformly random and drop straight from above, with no preview and no hold. The game ends when the
stack is higher than the playfield after line clears. There are no key presses, so there is no replay.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from game.core.api import BotError, Result, call_bot
from game.core.chance import Chance
from game.tetris.api.agent import format_error_context, resolve_placement
from game.tetris.api.turn import STRAIGHT_DROP, Stack, Turn
from game.tetris.bots.board import board_of
from game.tetris.bots.lookahead_bot import choose_drop
from game.tetris.bots.position import Position
from game.tetris.playfield import HEIGHT, Playfield
from game.tetris.rulesets import draw_random_piece

if TYPE_CHECKING:
    from game.core.api import BotFunction
    from game.tetris.bots.lookahead_bot import DropChooser
    from game.tetris.tetromino import Shape

PUBLISHED_MAX_LINES = 100_000


class PublishedGame:
    """One game on a playfield of `height` rows. It stops after `max_lines` lines."""

    def __init__(self, seed: int, height: int, max_lines: int) -> None:
        self.seed = seed
        self.height = height
        self.max_lines = max_lines
        self.playfield = Playfield()
        self.generator = Chance(seed)
        self.piece_type = draw_random_piece(self.generator)
        self.line_count = 0
        self.piece_count = 0

    def has_topped_out(self) -> bool:
        return HEIGHT - self.playfield.top_row > self.height

    def is_over(self) -> bool:
        return self.has_topped_out() or self.line_count >= self.max_lines

    def create_turn(self) -> Turn:
        """Return what a bot can see."""
        bitboard = board_of(self.playfield)
        stack = Stack(self.playfield.get_stack()[::-1], bitboard)
        position = Position(bitboard, self.piece_type, may_hold=False)
        return Turn(stack, position, lines=self.line_count, score=self.line_count, fall=STRAIGHT_DROP)

    def drop_piece(self, shape: Shape, x: int) -> None:
        """Drop the active piece as `shape` with its pivot in column `x`, and draw the next piece."""
        playfield = self.playfield
        y = playfield.find_landing_y(shape, x, -shape.top)
        playfield.fill_cells(shape.get_cells(x, y), self.piece_type)
        self.line_count += len(playfield.clear_lines())
        self.piece_count += 1
        self.piece_type = draw_random_piece(self.generator)

    def get_result(self, failure: BotError | None = None) -> Result:
        return Result(self.seed, won=False, score=self.line_count, count=self.line_count, failure=failure)


def play_published(
    bot: BotFunction | None, seed: int, height: int, max_lines: int, builtin_bot: DropChooser = choose_drop
) -> Result:
    """Play one game on a playfield of `height` rows, with `bot` or, if that is None, with `builtin_bot`."""
    game = PublishedGame(seed, height, max_lines)
    while not game.is_over():
        if bot:
            turn = game.create_turn()
            describe_progress = partial(format_error_context, seed, game.piece_count)
            try:
                shape, x, _, _ = resolve_placement(
                    call_bot(bot, turn, describe_progress), turn, describe_progress()
                )
            except BotError as error:
                return game.get_result(error)
        else:
            _, shape, x, _ = builtin_bot(board_of(game.playfield), height, game.piece_type)
        game.drop_piece(shape, x)
    return game.get_result()
