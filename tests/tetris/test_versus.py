"""Two-player matches: garbage, cancelling, draws, and sessions against the bot."""

import itertools

import pytest

from game.core.controller import call_locally
from game.profile.medals import count_medals, get_best_value
from game.tetris.api import play
from game.tetris.bots.controller import create_controller
from game.tetris.playfield import GARBAGE
from game.tetris.versus import GarbageBatch
from tests.core.session_harness import SessionHarness
from tests.tetris.boards import parse_playfield
from tools.simulation import parse_setup, snapshot_state, start_game, verify_replay

TETRIS_READY_DIAGRAM = "#......... " + "#########. " * 4


def start_match(link="tetris/duel"):
    game = start_game(link).game
    game.advance(0)
    return game


def score_tetris(game, seat):
    """Replace the playfield of `seat`, and clear four lines there with an I piece."""
    side = game.sides[seat]
    side.playfield = parse_playfield(TETRIS_READY_DIAGRAM)
    side.spawn_piece("i")
    for action in ["cw"] + ["right", "-right"] * 4 + ["drop"]:
        game.act(seat, action)


def get_hole_columns(side):
    return [row.index("") for row in side.playfield.get_stack() if row.count(GARBAGE) == 9]


def test_garbage_rises_after_500_ms_at_a_lock_without_a_clear():
    game = start_match()
    score_tetris(game, 0)
    for time, expected_row_count in ((499, 4), (500, 0)):
        game.advance(time)
        game.act(1, "drop")
        assert game.sides[1].count_incoming_garbage() == expected_row_count
    assert len(get_hole_columns(game.sides[1])) == 4
    assert len(set(get_hole_columns(game.sides[1]))) == 1


def test_attack_cancels_the_oldest_garbage_and_sends_the_remainder():
    game = start_match()
    game.sides[0].incoming_garbage = [GarbageBatch(100, 3), GarbageBatch(200, 3)]
    score_tetris(game, 0)
    assert [side.incoming_garbage for side in game.sides] == [[(200, 2)], []]
    score_tetris(game, 0)  # back-to-back, and the second clear of a combo
    assert ([side.incoming_garbage for side in game.sides], game.score) == ([[], [(500, 3)]], 9)


def test_both_seats_get_the_same_pieces_and_holes():
    game = start_match()
    for seat, side in enumerate(game.sides):
        side.incoming_garbage = [GarbageBatch(0, 1)] * 6
        game.act(seat, "drop")
    assert game.sides[0].playfield.rows == game.sides[1].playfield.rows
    assert len(set(get_hole_columns(game.sides[0]))) > 1


@pytest.mark.parametrize(("delay_ms", "winner"), [(0, None), (1, 1)])
def test_topping_out_in_the_same_millisecond_is_a_draw(delay_ms, winner):
    game = start_match()
    for seat in (0, 1):
        game.advance(seat * delay_ms)
        for _ in range(30):
            game.act(seat, "drop")
    game.advance(10)
    assert (bool(game.outcome), game.winner) == (True, winner)


def test_level_rises_with_time_and_each_seat_has_its_own_handling():
    game = start_match("tetris/duel?das=90&das2=20")
    game.advance(31_000)
    game.act(0, "drop")
    assert [(side.auto_shift.das_ms, side.level) for side in game.sides] == [(90, 2), (20, 1)]


def test_session_resumes_verifies_and_counts_wins():
    original = SessionHarness("tetris/versus?skill=8").run_script("start 9000 drop pause")
    resumed = SessionHarness("tetris/versus?skill=8", original.store, should_resume=True)
    assert snapshot_state(resumed.game) == snapshot_state(original.game)
    assert 17 <= original.game.sides[1].piece_count <= 20
    resumed.run_script("resume 4000")
    assert resumed.game.sides[1].piece_count >= original.game.sides[1].piece_count + 5
    for _ in range(2):
        resumed.run_script("drop " * 30 + "5")
        assert (resumed.session.verdict, verify_replay(resumed.session.replay_code).game.winner) == (
            "lost",
            1,
        )
        resumed.run_script("restart 1500")
    assert (resumed.session.win_counts, resumed.store.keys("record:")) == ([0, 2], [])


def test_win_records_the_highest_skill_beaten():
    harness = SessionHarness("tetris/versus?skill=4").run_script("start 1600")
    harness.game.sides[1].incoming_garbage = [GarbageBatch(0, 30)]
    records = harness.run_script("3000").profile.records
    setup = parse_setup("tetris/versus")
    assert (
        harness.session.verdict,
        get_best_value(setup, records, records.build_index()),
        count_medals(setup, 4),
    ) == ("won", 4, 1)


def test_user_bot_plays_against_the_builtin_bot():
    result = play(lambda turn: turn.placements[0], mode="versus", skill=3)
    assert (result.won, verify_replay(result.replay()).game.winner) == (False, 1)


def test_controller_of_a_topped_out_side_waits_for_the_decision():
    recorder = start_game("tetris/duel?bot=2")
    recorder.apply_input(0, 0, "")
    recorder.game.sides[1].end("lost")  # as after a lock out, where the active piece still fits
    recorder.game.synchronize_sides()
    timed_inputs = itertools.islice(create_controller(recorder, 1, call_locally), 3)
    assert [timed_input for timed_input in timed_inputs if timed_input] == [(1, 1, "")] * 3
