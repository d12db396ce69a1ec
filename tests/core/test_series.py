"""A series of matches with `first_to`, and the names after a take-over."""

import pytest

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.formatting import format_count
from game.core.replay import parse_replay
from game.core.setup import parse_link
from game.profile.result_text import format_series_standing, format_session_headline, get_restart_label
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness


def describe_result(session):
    return format_session_headline(session), format_series_standing(session), get_restart_label(session)


def test_series_ends_at_its_target_and_a_rematch_starts_another():
    tab = SessionHarness("tetris/duel?first_to=2").run_script("start 2000" + TOP_OUT_SCRIPT + " 10")
    assert describe_result(tab.session) == ("Player 2 wins!", "Player 2 leads 1–0 · First to 2", "Next game")
    tab.run_script("restart 2000 pause")
    tab = SessionHarness("tetris/duel?first_to=2", tab.store, should_resume=True)
    tab.run_script("resume 2000" + TOP_OUT_SCRIPT + " 10")
    assert describe_result(tab.session) == (
        "Player 2 wins the series!",
        "Player 2 wins the series 2–0",
        "Rematch",
    )
    assert format_series_standing(tab.run_script("restart").session) == "Tied 0–0 · First to 2"


def test_decided_series_is_not_continued():
    session = SessionHarness("snake/duel?first_to=2").session
    session.continue_series("2,1")
    assert session.win_counts == [0, 0]


def test_user_is_addressed_in_the_second_person():
    session = SessionHarness("snake/duel?bot=1&first_to=3").session
    session.continue_series("2,1")
    assert format_series_standing(session) == "You lead 2–1 · First to 3"


@pytest.mark.parametrize("link", ["tetris/versus?bot=1", "tetris/duel?bot=0", "snake/duel?bot=1"])
def test_first_to_is_in_no_record_key(link):
    series_setup = parse_link(link + "&first_to=3", CABINETS)
    assert series_setup.format_table_link() == parse_link(link, CABINETS).format_table_link()
    with pytest.raises(BadInput, match="0 to 99"):
        parse_link(link + "&first_to=100", CABINETS)


def test_replay_link_omits_sparse_options_that_are_off():
    setup = parse_link("tetris/sprint?seed=1", CABINETS)
    assert setup.format_replay_link() == "tetris/sprint?lines=40&das=167&arr=33&sdf=20&guard=100&bot=0&seed=1"
    assert "&dcd=17&" in setup.replace_values(dcd=17).format_replay_link()


def test_take_over_is_credited_in_the_replay_until_a_restart():
    tab = SessionHarness("snake/walls?bot=1").run_script("start 500 take_over 9000")
    title = parse_replay(tab.session.replay_code, CABINETS).setup.format_title()
    assert title == "Snake Walls · Played by a bot, then a player"
    assert tab.run_script("restart").session.recorder.setup.format_title() == "Snake Walls · Played by a bot"


def test_count_agrees_with_its_noun():
    assert [format_count(count, "row") for count in (0, 1, 2)] == ["0 rows", "1 row", "2 rows"]
