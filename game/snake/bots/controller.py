"""The controller that converts the built-in bot's directions to the timed inputs of a player."""

from __future__ import annotations

from game.snake.bots.bot_selection import generate_directions
from game.snake.grid import DIRECTIONS
from game.snake.modes import DEFAULT_SKILL
from game.snake.rules import SnakeGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.controller import Controller, RemoteCall
    from game.core.recorder import GameRecorder


def create_controller(recorder: GameRecorder, seat: int, remote_call: RemoteCall) -> Controller:
    """Yield the inputs of `seat`, and None while searching. The search is local: `remote_call` is unused."""
    game = recorder.game
    assert isinstance(game, SnakeGame)
    snake = game.snakes[seat]
    while snake.queued_turns:  # turns queued before the bot took over cannot be cancelled
        yield game.due, seat, ""
    start_step_count = game.step_count
    for direction in generate_directions(game, seat, recorder.setup.get("skill", DEFAULT_SKILL)):
        if direction is None:
            yield None
            continue
        if game.step_count == start_step_count:  # otherwise the search overran, and `direction` is stale
            if direction != snake.heading:
                yield game.time, seat, DIRECTIONS[direction]
            yield game.due, seat, ""
        start_step_count = game.step_count
