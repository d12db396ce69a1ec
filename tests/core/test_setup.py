"""Parsing and formatting of links, and the record table and title of a setup."""

import pytest

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.options import Option, numbers
from game.core.replay import format_replay, parse_replay
from tools.fuzzing import CORPUS
from tools.simulation import MODE_LINKS, create_random_setup, parse_setup, start_game


@pytest.mark.parametrize(
    "link",
    [
        "snake/walls?seed=007&size=12x10",
        " Snake/WALLS/?Size=12X10&SEED=7&",
        "snake/walls?size=12%C3%9710&amp;seed=7%20",
        "snake%2Fwalls%3Fsize%3D12x10%26seed%3D7",
        "snake/walls?size=12x10&seed=7&seed=7&speed=Normal",
    ],
)
def test_parse_link_normalizes_equivalent_links(link):
    assert parse_setup(link).format_link() == "snake/walls?size=12x10&seed=7"


@pytest.mark.parametrize("suffix", [*".!?:)…”’\u200e", "**", ").", "%E2%80%A6", "%e2%80%9d,", "%2529"])
def test_links_ignore_trailing_punctuation(suffix):
    code = CORPUS["replay"][0].strip()
    assert parse_setup("tetris/sprint" + suffix).format_link() == "tetris/sprint"
    assert parse_setup("snake/walls?seed=7" + suffix).format_link() == "snake/walls?seed=7"
    assert parse_replay(f"https://example.org/#replay/{code}{suffix}", CABINETS).code == code
    assert parse_replay(f"“**{code}{suffix}", CABINETS).code == code


@pytest.mark.parametrize(
    ("link", "expected_message"),
    [
        ("pong/classic", "pong"),
        ("tetris/zen", "zen"),
        ("tetris/classic?size=9x9", "size"),
        ("tetris/classic?level=0", "level=0"),
        ("tetris/sprint?lines=41", "20, 40, 100"),
        ("snake/walls?size=61x5", "size=61x5"),
        ("snake/walls?size=4x5", "5 to 60"),
        ("snake/walls?seed=1000000000", "999999999"),
        ("snake/walls?seed=0x10", "seed=0x10"),
        ("snake/walls?seed=1&seed=2", "two different"),
        ("snake/walls?seed=%FF", "percent"),
        ("tetris/practice?queue=TIX", "queue=TIX"),
        ("tetris/practice?fumen=v105@7eAA4G", "version 105"),
        ("snake/walls?" + "&" * 100_000, "at most"),
    ],
    ids=lambda text: text[:30],
)
def test_invalid_link_error_names_the_invalid_part(link, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        start_game(link)


@pytest.mark.parametrize("mode", MODE_LINKS)
def test_setup_round_trips_through_its_link(mode):
    setup = create_random_setup(mode, 3)
    assert setup.values == parse_setup(setup.format_link()).values


def test_table_link_and_title_list_only_difficulty_options():
    assert parse_setup("tetris/sprint?lines=20&seed=4&das=90").format_table_link() == "tetris/sprint?lines=20"
    assert (
        parse_setup("snake/maze?bonus=1&maze=mill&size=9x9").format_title()
        == "Snake Maze · Mill · Size 9×9 · Bonus"
    )


@pytest.mark.parametrize(
    ("link", "expected_table", "expected_options"),
    [
        ("snake/duel?skill=3", "snake/duel", ""),
        ("snake/duel?skill=3&bot=1", "snake/duel?skill=3&bot=1", "Against a bot of skill 3"),
        ("snake/walls?bot=1&foods=3", "snake/walls?foods=3", "Foods 3 · Played by a bot"),
    ],
)
def test_bot_level_affects_difficulty_only_with_a_bot_opponent(link, expected_table, expected_options):
    setup = parse_setup(link)
    assert setup.format_table_link() == expected_table
    assert setup.format_options() == expected_options


def test_unknown_option_name_raises_key_error():
    setup = parse_setup("tetris/sprint?lines=20")
    assert (setup["lines"], setup["seed"], setup.get("level", 1)) == (20, None, 1)
    for access in (
        lambda: setup["gravty"],
        lambda: setup.get("gravty", 0),
        lambda: setup.replace_values(gravty=1),
    ):
        with pytest.raises(KeyError, match="gravty"):
            access()


def test_replay_without_a_new_option_gets_its_former_value(monkeypatch):
    old_code = format_replay(start_game("snake/walls"))
    mode = parse_setup("snake/walls").mode
    monkeypatch.setattr(mode, "options", [*mode.options, Option("edition", "", 2, numbers(1, 2), former=1)])
    new_code = format_replay(start_game("snake/walls"))
    old_setup = parse_replay(old_code, CABINETS).setup
    new_setup = parse_replay(new_code, CABINETS).setup
    assert (old_setup["edition"], old_setup.format_table_link()) == (1, "snake/walls")
    assert (new_setup["edition"], new_setup.format_table_link()) == (2, "snake/walls?edition=2")
    monkeypatch.undo()
    with pytest.raises(BadInput, match="edition"):
        parse_replay(new_code, CABINETS)
