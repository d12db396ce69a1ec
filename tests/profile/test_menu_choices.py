"""The setups that the menus offer."""

import pytest

from game.catalogue import CABINETS
from game.core.board_sizing import Viewport
from game.core.setup import parse_link
from game.profile.menu_choices import (
    get_last_played_setup,
    get_last_played_tile,
    get_selected_setup,
    list_tiles,
)
from game.profile.profile import Profile
from game.snake.modes import SNAKE
from game.tetris.modes import TETRIS
from tools.memory_store import MemoryStore


@pytest.fixture
def settings():
    return Profile(MemoryStore(), CABINETS, lambda: 0, lambda limit: 0).settings


def test_last_played_setup_is_none_unless_a_valid_link_is_stored(settings):
    assert get_last_played_setup(settings, TETRIS) is None
    settings["last.tetris"] = ["tetris/sprint?lines=20"]
    assert get_last_played_setup(settings, TETRIS).format_link() == "tetris/sprint?lines=20"
    settings["last.tetris"] = ["tetris/unknown"]
    assert get_last_played_setup(settings, TETRIS) is None


def test_selected_setup_has_the_stored_rule_options(settings):
    settings["tetris.sprint.lines"] = 20
    mode = parse_link("tetris/sprint", CABINETS).mode
    assert (
        get_selected_setup(settings, TETRIS, mode, Viewport(800, 600, 16)).format_link()
        == "tetris/sprint?lines=20"
    )


def get_play_link(settings, cabinet):
    return get_last_played_tile(settings, cabinet).get_setup(settings, Viewport(800, 600, 16)).format_link()


def test_play_opens_the_last_mode_with_the_options_on_its_tile(settings):
    settings["last.tetris"] = ["tetris/sprint?lines=20"]
    settings["tetris.sprint.lines"] = 100
    assert get_play_link(settings, TETRIS) == "tetris/sprint?lines=100"


def test_only_the_bot_tile_of_a_duel_has_the_skill(settings):
    settings["snake.size"] = "10x10"
    settings["snake.duel.skill"] = 3
    settings["snake.duel.first_to"] = 2
    for last_link, expected_link in [
        ("snake/duel", "snake/duel?size=10x10&first_to=2"),
        ("snake/duel?bot=1", "snake/duel?skill=3&size=10x10&bot=1&first_to=2"),
    ]:
        settings["last.snake"] = [last_link]
        assert get_play_link(settings, SNAKE) == expected_link


@pytest.mark.parametrize(
    ("cabinet", "expected"),
    [(SNAKE, {"duel-bot": True, "duel": False}), (TETRIS, {"versus": True, "duel": False})],
)
def test_each_game_has_a_tile_for_the_bot_and_one_for_two_players(cabinet, expected):
    tiles = [tile for tile in list_tiles(cabinet) if tile.mode.seats == 2]
    assert {tile.name: tile.can_watch_bots() for tile in tiles} == expected
