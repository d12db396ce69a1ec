"""Two-seat sessions across pause, countdown, take-over, reload and bot failure."""

import pytest

from game.core.controller import call_locally
from game.core.errors import BadInput
from game.core.replay import format_replay
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness
from tools.simulation import snapshot_state, start_game, verify_replay


def send_action(tab, action, seat=0):
    tab.session.apply_input(seat, action, tab.time)


@pytest.mark.parametrize("link", ["tetris/versus?skill=10", "tetris/duel"])
@pytest.mark.parametrize("action", ["left", "right", "soft", "drop", "cw", "ccw", "half", "hold"])
def test_tap_during_resume_countdown_has_no_effect(link, action):
    tab = SessionHarness(link).run_script("start 2500 pause")
    expected_state = snapshot_state(tab.game)
    expected_text = tab.session.serialize()
    tab.run_script(f"resume {action} 700 {action} 799 {action}")
    assert tab.session.state == "countdown"
    assert snapshot_state(tab.game) == expected_state
    assert tab.session.serialize() == expected_text
    tab.run_script("2")
    assert (tab.session.state, tab.game.sides[0].key_press_count) == ("playing", 0)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("arr", [0, 20])
def test_held_direction_charges_as_in_the_initial_countdown(seat, arr):
    piece_columns = []
    for script in ("start", "start 1600 pause resume"):
        tab = SessionHarness(f"tetris/duel?seed=1&arr={arr}&arr2={arr}").run_script(script)
        send_action(tab, "left", seat)
        piece_columns.append(
            [tab.run_script(delay).game.sides[seat].piece.x for delay in ("1499", "2", "20", "20")]
        )
    initial_columns, resumed_columns = piece_columns
    assert resumed_columns == initial_columns
    assert resumed_columns[0] - 3 >= resumed_columns[-1]
    tab.run_script("pause")
    assert snapshot_state(verify_replay(tab.session.serialize(), is_finished=False).game) == snapshot_state(
        tab.game
    )


def test_direction_held_for_less_than_das_is_not_charged():
    tab = SessionHarness("tetris/duel?seed=1").run_script("start 1600 pause resume 1450")
    column = tab.game.sides[0].piece.x
    send_action(tab, "left")
    assert tab.run_script("150").game.sides[0].piece.x == column - 1


def test_second_pause_releases_inputs_held_in_the_countdown():
    tab = SessionHarness("tetris/duel?seed=1").run_script("start 1600 pause resume")
    send_action(tab, "left")
    assert tab.run_script("500 pause resume 2000").game.sides[0].key_press_count == 0


def test_snake_queues_a_turn_during_the_resume_countdown():
    tab = SessionHarness("snake/duel?seed=1").run_script("start 1600 pause resume up 1499")
    assert (tab.game.step_count, len(tab.game.snakes[0].queued_turns)) == (0, 1)


def test_replay_with_many_drops_in_one_millisecond_still_verifies():
    recorder = start_game("tetris/versus")
    for _ in range(30):
        recorder.apply_input(1000, 0, "drop")
    recorder.apply_input(1001, 0, "")
    assert verify_replay(format_replay(recorder)).game.winner == 1


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("scores", [(0, 0), (1, 0), (0, 1)])
def test_finish_in_a_snake_duel_is_a_loss(seat, scores):
    game = start_game("snake/duel").game
    game.advance(0)
    game.snakes[0].score, game.snakes[1].score = scores
    game.act(seat, "finish")
    assert (game.outcome, game.winner) == ("finished", 1 - seat)


def test_finish_while_ahead_stores_no_record():
    tab = SessionHarness("snake/duel?bot=1&seed=1").run_script("start 1600 pause")
    tab.game.snakes[0].score = 1
    tab.session.resign(0)
    assert (tab.session.verdict, tab.session.record_ranking) == ("lost", None)
    assert verify_replay(tab.session.replay_code).game.winner == 1


@pytest.mark.parametrize("link", ["tetris/versus", "tetris/duel?bot=2", "tetris/marathon?bot=1"])
def test_bot_failure_pauses_and_resume_retries(link):
    def fail_request(*_):
        yield None
        raise BadInput("No worker.")

    tab = SessionHarness(link)
    tab.session.controller_factory.remote_call = fail_request
    for command in ("start", "resume"):
        tab.run_script(command + " 60000")
        assert (tab.session.state, tab.session.bot_error) == ("paused", "No worker.")
        assert tab.game.time <= 0
    tab.session.controller_factory.remote_call = call_locally
    tab.run_script("resume 5000")
    assert (tab.session.state, tab.session.bot_error) == ("playing", "")
    assert tab.game.side(1).piece_count > 0


def test_match_does_not_run_until_the_bot_has_loaded():
    tab = SessionHarness("tetris/versus")
    tab.session.controller_factory.preload = lambda: False
    tab.run_script("start 60000")
    assert (tab.session.state, tab.game.time < 0) == ("paused", True)
    assert "still loading" in tab.session.bot_error
    tab.session.controller_factory.preload = lambda: True
    assert tab.run_script("resume 5000").game.sides[1].piece_count > 0


@pytest.mark.parametrize("link", ["tetris/duel?bot=2", "snake/duel?bot=2"])
def test_opponent_has_a_controller_after_take_over_and_reload(link):
    first_tab = SessionHarness(link).run_script("start 1700 take_over pause")
    reloaded_tab = SessionHarness(link, first_tab.store, should_resume=True)
    assert [bool(seat.controller) for seat in reloaded_tab.session.seats] == [False, True]


def test_take_over_preserves_the_pending_input_of_the_opponent():
    tab = SessionHarness("tetris/duel?bot=2").run_script("start 1700")
    expected = tab.session.seats[1].pending_input
    assert expected
    assert tab.run_script("take_over").session.seats[1].pending_input == expected


def test_series_score_is_saved_with_the_game():
    first_tab = SessionHarness("tetris/duel").run_script(
        "start 1600" + TOP_OUT_SCRIPT + " 5 restart 1600 pause"
    )
    reloaded_tab = SessionHarness("tetris/duel", first_tab.store, should_resume=True)
    assert reloaded_tab.session.win_counts == first_tab.session.win_counts == [0, 1]
