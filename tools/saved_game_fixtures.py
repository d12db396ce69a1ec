"""Fills a page's storage with unfinished games, for tests and benchmarks."""

from game.core.replay import format_replay
from tools.simulation import start_game

STORE_SAVES_SCRIPT = """([code, count]) => {
  for (let index = 0; index < count; index++) {
    arcade.store.put(`save:tetris/marathon?seed=1 ${1e12 + index}-1`, `1 ${1e9 + index} ${code}`);
  }
}"""


def store_saved_games(page, count):
    """Store `count` unfinished games in `page`. A higher index in the save id is a newer game."""
    page.evaluate(STORE_SAVES_SCRIPT, [format_replay(start_game("tetris/marathon?seed=1")), count])
