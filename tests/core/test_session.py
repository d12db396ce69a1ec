"""The session's states, clock, controllers, saving and rollback."""

import itertools

import pytest

from game.core.controller import LOCAL_PLAYERS, ControllerFactory
from game.core.scheduler import FOREVER
from game.core.session import Session
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness
from tools.simulation import snapshot_state, verify_replay

MARATHON = "tetris/marathon"


class ScriptedOpponentFactory(ControllerFactory):
    """Seats a local player against a controller that yields `inputs` and then sleeps."""

    def __init__(self, inputs):
        super().__init__()
        self.inputs = inputs

    def create_controllers(self, session, recorder):
        return [None, itertools.chain(self.inputs, itertools.repeat(FOREVER))]


def create_harness(link, controller_factory, **keywords):
    return SessionHarness(link, None, lambda *arguments: Session(*arguments, controller_factory, **keywords))


def list_saved_texts(tab):
    return [saved_game.text for saved_game in tab.profile.saved_games.list_newest_first()]


def test_race_passes_through_each_state():
    tab = SessionHarness("tetris/sprint")
    for script, expected_state, expected_countdown_number in [
        ("", "ready", 0),
        ("start", "countdown", 3),
        ("501", "countdown", 2),
        ("1000", "playing", 0),
        ("pause", "paused", 0),
        ("resume", "playing", 0),
        (TOP_OUT_SCRIPT, "over", 0),
    ]:
        tab.run_script(script)
        assert tab.session.state == expected_state
        assert tab.session.get_countdown_number() == expected_countdown_number
    assert tab.timer_due_time is None
    assert verify_replay(tab.session.replay_code).game.score == tab.game.score
    assert [key.partition(":")[0] for key in tab.store.items] == ["finished"]


def test_pause_stops_game_time_and_timer_lag_pauses():
    tab = SessionHarness("snake/classic").run_script("start 500 pause 9000 resume 1400")
    assert (tab.game.time, tab.session.state) == (500, "countdown")
    tab.advance_time(200)
    tab.time += 5000  # without running the timer
    tab.advance_time(1)
    assert (tab.session.state, tab.game.step_count) == ("paused", 3)


@pytest.mark.parametrize(
    "link", ["tetris/marathon?bot=1", "snake/walls?bot=1", "snake/duel?bot=2&size=40x40"]
)
def test_pauses_do_not_change_a_spectated_game(link):
    interrupted_tab = SessionHarness(link + "&seed=1").run_script("start" + " 83 pause 40 resume" * 60)
    uninterrupted_tab = SessionHarness(link + "&seed=1").run_script(f"start {60 * 83} pause")
    assert uninterrupted_tab.session.recorder.log.has_inputs()
    assert snapshot_state(interrupted_tab.game) == snapshot_state(uninterrupted_tab.game)
    assert interrupted_tab.store.items == {}


def test_opponent_that_never_answers_does_not_block_the_clock():
    tab = create_harness("snake/duel?bot=1", ScriptedOpponentFactory([]))
    assert tab.run_script("start 2000").game.step_count == 3


def test_seats_come_from_the_factory_and_not_from_the_bot_option():
    assert create_harness("tetris/duel?bot=2", LOCAL_PLAYERS).session.list_local_seats() == [0, 1]
    tab = create_harness("tetris/duel", ScriptedOpponentFactory([(100, 1, "drop")]))
    for script in ("start 2000", "restart 2000"):
        tab.run_script(script)
        assert tab.session.list_local_seats() == [0]
        assert [side.piece_count for side in tab.game.sides] == [0, 1]


def test_on_change_reports_each_state():
    states = []
    tab = create_harness(MARATHON, LOCAL_PLAYERS, on_change=lambda: states.append(tab.session.state))
    tab.run_script("start pause resume" + TOP_OUT_SCRIPT)
    assert states == ["playing", "paused", "playing", "over"]


@pytest.mark.parametrize(
    ("link", "script", "expected_verdict", "expected_winner"),
    [
        ("snake/duel?seed=1&bot=1", "start down 9000", "lost", 1),
        ("snake/duel?seed=1", "start 9000", "draw", None),
    ],
)
def test_lost_or_drawn_duel_has_a_verdict_and_no_record(link, script, expected_verdict, expected_winner):
    tab = SessionHarness(link).run_script(script)
    assert (tab.session.verdict, tab.game.winner) == (expected_verdict, expected_winner)
    assert tab.session.record_ranking is None


def test_autosave_and_pause_save_the_current_state():
    tab = SessionHarness(MARATHON).run_script("start drop left 6100")
    assert SessionHarness(MARATHON, tab.store, should_resume=True).game.score == tab.game.score > 0
    tab.run_script("cw pause")
    assert snapshot_state(SessionHarness(MARATHON, tab.store, should_resume=True).game) == snapshot_state(
        tab.game
    )


def test_two_tabs_with_one_link_save_separate_games():
    first_tab = SessionHarness(MARATHON)
    second_tab = SessionHarness(MARATHON, first_tab.store).run_script("start drop drop pause")
    first_tab.run_script("start drop pause")
    assert len(list_saved_texts(first_tab)) == 2
    first_tab.run_script("resume" + TOP_OUT_SCRIPT)
    assert list_saved_texts(first_tab) == [second_tab.session.serialize()]


def test_stale_tab_neither_overwrites_nor_deletes_the_saved_game():
    stale_tab = SessionHarness(MARATHON).run_script("start drop pause")
    current_tab = SessionHarness(MARATHON, stale_tab.store, should_resume=True).run_script(
        "resume drop drop pause"
    )
    assert stale_tab.session_store.is_superseded()
    assert stale_tab.session_store.read_saved_text() == current_tab.session.serialize()
    stale_tab.run_script("resume left pause resume" + TOP_OUT_SCRIPT)
    assert list_saved_texts(stale_tab) == [current_tab.session.serialize()]


def test_restart_archives_the_latest_games_and_the_longest():
    tab = SessionHarness("snake/peaceful").run_script("start 60000 restart" + " 300 up restart restart" * 9)
    restarted_games = tab.profile.restarted_games.list_newest_first()
    assert [round(int(saved_game.time) / 1000) for saved_game in restarted_games] == [0, 0, 0, 0, 60]
    assert list_saved_texts(tab) == []


def test_checkpoint_reverts_a_later_input():
    tab = SessionHarness(MARATHON).run_script("start drop 50")
    expected_text = tab.session.serialize()
    restore_checkpoint = tab.session.create_checkpoint()
    tab.run_script("hold")
    restore_checkpoint()
    assert (tab.game.held_piece, tab.session.serialize()) == ("", expected_text)


def test_replace_game_keeps_the_clock_and_catches_up():
    tab = SessionHarness("snake/classic?seed=1").run_script("start 200")
    earlier_game = tab.game.copy()
    expected_step_count = tab.run_script("950").game.step_count
    assert earlier_game.step_count < expected_step_count
    tab.session.replace_game(earlier_game)
    tab.advance_time(1)
    assert tab.game is earlier_game
    assert (tab.session.state, tab.game.step_count) == ("playing", expected_step_count)
