"""What follows a finished game: its tune, a race against the best, a challenge and the next bot level."""

import pytest

from game.catalogue import CABINETS
from game.core.controller import LOCAL_PLAYERS
from game.core.errors import BadInput
from game.core.replay import format_replay, parse_replay
from game.core.scheduler import run_to_completion
from game.core.session import Session
from game.profile import challenge
from game.profile.next_game import PersonalBest, can_race_best, get_next_bot_level, remember_last_setup
from game.profile.result_text import format_record_ranking, get_result_tune
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness
from tools.simulation import finish_game, start_game

MARATHON = "tetris/marathon?seed=1"
HIGHER_SCORE_SCRIPT = " left left left left drop right right right right drop" + TOP_OUT_SCRIPT


def open_challenge(tab, replay_code):
    replay = parse_replay(replay_code, CABINETS)
    reference_run = run_to_completion(challenge.load_reference_run(replay, tab.profile.records))
    return SessionHarness(
        challenge.get_challenge_setup(replay).format_link(),
        tab.store,
        lambda *arguments: Session(*arguments, LOCAL_PLAYERS, reference_run),
    )


def test_only_a_new_record_gets_the_best_tune():
    tab = SessionHarness(MARATHON).run_script("start" + HIGHER_SCORE_SCRIPT)
    assert (get_result_tune(tab.session), format_record_ranking(tab.session)) == ("best", "New best!")
    tab.run_script("restart" + TOP_OUT_SCRIPT)
    assert get_result_tune(tab.session) == "over"
    assert format_record_ranking(tab.session).startswith("Number 2 of your top ten.")


@pytest.mark.parametrize(
    ("link", "resigning_seat", "expected_tune", "expected_level"),
    [
        ("snake/duel?bot=1&skill=1", 1, "won", 2),
        ("snake/duel?bot=1&skill=1", 0, "over", None),
        ("snake/duel?bot=1&skill=3", 1, "won", None),
        ("snake/duel?bot=2&skill=1", 1, "won", None),
        ("snake/duel", 0, "won", None),
    ],
)
def test_match_result_selects_the_tune_and_next_level(link, resigning_seat, expected_tune, expected_level):
    session = SessionHarness(link).run_script("start 1600").session
    session.resign(resigning_seat)
    assert (get_result_tune(session), get_next_bot_level(session)) == (expected_tune, expected_level)


def test_race_is_offered_once_there_is_a_record():
    tab = SessionHarness(MARATHON)
    setup = tab.session.requested_setup
    assert not can_race_best(tab.session, PersonalBest(tab.profile, setup).replay_code)
    tab.run_script("start" + TOP_OUT_SCRIPT)
    best = PersonalBest(tab.profile, setup)
    assert (best.replay_code, best.formatted_result) == (tab.session.replay_code, str(tab.game.score))
    assert can_race_best(tab.session, best.replay_code)
    assert not can_race_best(open_challenge(tab, best.replay_code).session, best.replay_code)


def test_beating_the_personal_best_replaces_the_reference_run():
    first_tab = SessionHarness(MARATHON).run_script("start" + TOP_OUT_SCRIPT)
    old_replay_code = first_tab.session.replay_code
    tab = open_challenge(first_tab, old_replay_code)
    assert not challenge.has_beaten_personal_best(tab.session)
    assert challenge.has_beaten_personal_best(tab.run_script("start" + HIGHER_SCORE_SCRIPT).session)
    challenge.race_finished_game(tab.session)
    assert tab.session.reference_run.game is tab.game
    assert tab.session.store.route == "challenge/" + tab.session.replay_code
    assert open_challenge(tab, old_replay_code).session.reference_run.label == "Your earlier game"


def test_match_cannot_be_a_challenge():
    replay = parse_replay(format_replay(finish_game(start_game("tetris/duel"))), CABINETS)
    with pytest.raises(BadInput, match="not played against"):
        challenge.get_challenge_setup(replay)


def test_last_setup_omits_the_seed_and_spectated_games():
    tab = SessionHarness("tetris/sprint?lines=20&seed=4")
    remember_last_setup(tab.profile.settings, tab.session)
    remember_last_setup(tab.profile.settings, SessionHarness("tetris/marathon?bot=1").session)
    assert tab.profile.settings["last.tetris"] == ["tetris/sprint?lines=20"]
