"""The documented example bot, on boards where no food is visible."""

from docs.examples.snake_bot import bot
from game.snake.api import play


def test_example_bot_selects_a_free_cell_when_fog_hides_the_food():
    hidden_food_results = []

    def observe_bot(board):
        direction = bot(board)
        if not board.foods and len(hidden_food_results) < 5:
            hidden_food_results.append(board.is_free(board.beyond(board.head, direction)))
        return direction

    play(observe_bot, mode="timed", size="20x20", fog=True, seed=1)
    assert hidden_food_results == [True] * 5
