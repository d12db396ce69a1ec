"""The duel's second edition is decisive and fair, and shares its records with the first."""

from collections import Counter
from itertools import permutations

import pytest

from game.catalogue import CABINETS
from game.core.setup import parse_link, parse_table_link
from game.profile.menu_choices import list_rule_options
from game.snake.api import DIRECTIONS, play_seats
from tools.simulation import parse_setup, start_game


def create_greedy_bot(direction_order):
    def bot(board):
        food_x, food_y = board.foods[0]
        cells = {direction: board.beyond(board.head, direction) for direction in direction_order}
        distances = {
            direction: abs(cell[0] - food_x) + abs(cell[1] - food_y)
            for direction, cell in cells.items()
            if board.is_free(cell)
        }
        return min(distances, key=distances.get, default=board.heading)

    return bot


def count_winners(edition):
    """Return the wins of each seat, and the draws under None, in a round robin of four greedy bots."""
    bots = [create_greedy_bot(DIRECTIONS[index:] + DIRECTIONS[:index]) for index in range(4)]
    return Counter(
        play_seats(pair, "duel", seed, edition=edition)[0].episode.game.winner
        for pair in permutations(bots, 2)
        for seed in range(6)
    )


def test_greedy_bots_rarely_draw_except_in_edition_1():
    old_winners = count_winners(edition=1)
    winners = count_winners(edition=2)
    assert old_winners[None] > 0.7 * old_winners.total()
    assert winners[None] < 0.2 * winners.total()
    assert min(winners[0], winners[1]) > 0.3 * winners.total()


@pytest.mark.parametrize("width", [5, 6, 11, 20])
@pytest.mark.parametrize("height", [5, 6, 7, 8, 9, 20])
def test_heads_start_on_opposite_colors_and_consecutive_seeds_swap_the_starts(width, height):
    game, next_game = [start_game(f"snake/duel?size={width}x{height}&seed={seed}").game for seed in (0, 1)]
    heads = [snake.head for snake in game.snakes]
    assert game.grid.get_manhattan_distance(*heads) % 2 == 1
    assert heads[0] // width > heads[1] // width
    assert [width * height - 1 - snake.head for snake in reversed(next_game.snakes)] == heads


def test_link_defaults_to_edition_2_and_stored_link_to_edition_1():
    assert parse_setup("snake/duel")["edition"] == 2
    assert parse_link("snake/duel", CABINETS, is_stored=True)["edition"] == 1


@pytest.mark.parametrize("edition", [1, 2])
def test_edition_is_in_no_record_key_title_or_menu(edition):
    setup = parse_setup(f"snake/duel?bot=1&skill=3&edition={edition}")
    assert setup.format_table_link() == "snake/duel?skill=3&bot=1"
    assert setup.format_title() == "Snake Duel · Against a bot of skill 3"
    assert "edition" not in [option.name for option in list_rule_options(setup.mode)]


def test_record_table_links_to_the_current_edition():
    assert parse_table_link("snake/duel?skill=3&bot=1", CABINETS).format_link() == "snake/duel?skill=3&bot=1"
