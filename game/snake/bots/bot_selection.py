"""Selects the bot that suits a game and its current position."""

from __future__ import annotations

from game.snake.bots.block_graph import BlockGraph
from game.snake.bots.cell_tree_bot import CellTreeBot
from game.snake.bots.duel_bots import GreedyBot, VoronoiBot
from game.snake.bots.flood_fill_bot import FloodFillBot
from game.snake.bots.fog_memory import FogMemory
from game.snake.modes import DEFAULT_SKILL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.snake.rules import SnakeGame

DUEL_BOT_CLASSES = (GreedyBot, FloodFillBot, VoronoiBot)  # for skills 1 to 3


def generate_directions(game: SnakeGame, seat: int, skill: int = DEFAULT_SKILL) -> Iterator[int | None]:
    """Yield a direction for each step of `seat`, and None while searching. `skill` applies only to a duel."""
    if len(game.snakes) > 1:
        return _generate_duel_directions(game, seat, skill)
    if game.has_fog:
        return _generate_directions_in_fog(game)
    return _generate_solo_directions(game)


def _generate_directions_in_fog(game: SnakeGame) -> Iterator[int | None]:
    """Play as without fog, but from only what has been visible."""
    memory = FogMemory(game)
    for direction in _generate_solo_directions(memory.known_game):
        yield direction
        if game.step_count != memory.known_game.step_count:
            memory.update()


def _generate_solo_directions(game: SnakeGame) -> Iterator[int | None]:
    """Use a CellTreeBot whenever the body follows its block graph, and FloodFillBot otherwise."""
    cell_tree_bots = []
    has_terrain = game.grid.playable_cell_count < game.grid.cell_count
    if not (has_terrain or game.has_obstacles or game.has_poison):
        for is_clockwise in (True, False):  # the snake's starting row matches one of the two orientations
            graph = BlockGraph(game.grid, is_clockwise)
            yield from graph.build_tables()
            cell_tree_bots.append(CellTreeBot(game, graph))
    fallback_bot = FloodFillBot(game, 0)
    while True:
        for bot in cell_tree_bots:
            for is_body_on_graph in bot.trace_body():
                yield None
                if is_body_on_graph:
                    yield from bot.generate_directions()
        yield from fallback_bot.choose_direction()


def _generate_duel_directions(game: SnakeGame, seat: int, skill: int) -> Iterator[int | None]:
    """Use the bot of `skill`. Drop a direction whose step has already passed: it could be fatal."""
    if not 1 <= skill <= len(DUEL_BOT_CLASSES):
        raise ValueError(f"skill must be from 1 to {len(DUEL_BOT_CLASSES)}, got {skill}.")
    bot = DUEL_BOT_CLASSES[skill - 1](game, seat)
    while True:
        start_step_count = game.step_count
        for direction in bot.choose_direction():
            if direction is None or game.step_count == start_step_count:
                yield direction
