"""Practice with incoming garbage."""

from itertools import pairwise

import pytest

from game.catalogue import CABINETS
from game.core.playback import Playback
from game.core.replay import format_replay, parse_replay
from game.core.scheduler import run_to_completion
from game.tetris.playfield import GARBAGE
from tests.tetris.trainer.harness import encode_diagram, start_practice

OPTIONS = "garbage=60&seed=3"


def list_hole_columns(game):
    return [row.index("") for row in game.playfield.get_stack() if GARBAGE in row]


def get_state(game):
    return game.playfield.get_stack(), game.count_incoming_garbage(), game.hole_column


def test_rows_arrive_at_the_rate_and_rise_after_a_lock():
    tab = start_practice(options=OPTIONS)
    assert [tab.run_script(step).game.count_incoming_garbage() for step in ("2990", "20", "drop")] == [
        2,
        3,
        0,
    ]
    assert len(list_hole_columns(tab.game)) == 3


def test_pending_rows_and_rows_per_lock_are_limited():
    game = start_practice(options=OPTIONS).run_script("60000 drop").game
    assert (len(list_hole_columns(game)), game.count_incoming_garbage(), game.outcome) == (8, 4, "")


@pytest.mark.parametrize(("messiness", "expected_change_count"), [(0, 0), (100, 7)])
def test_messiness_is_the_chance_that_the_hole_moves(messiness, expected_change_count):
    game = start_practice(options=f"{OPTIONS}&messiness={messiness}").run_script("8000 drop").game
    columns = list_hole_columns(game)
    assert len([upper for upper, lower in pairwise(columns) if upper != lower]) == expected_change_count


def test_attack_cancels_pending_rows():
    tab = start_practice(encode_diagram("####..#### ####..#### #########."), OPTIONS + "&queue=O")
    game = tab.run_script("3000 drop").game
    assert (game.line_count, game.count_incoming_garbage(), len(game.playfield.get_stack())) == (2, 2, 1)


def test_undo_and_redo_restore_the_garbage():
    tab = start_practice(options=OPTIONS + "&messiness=100").run_script("2000 drop")
    first_state = get_state(tab.game)
    second_state = get_state(tab.run_script("3000 drop").game)
    assert get_state(tab.run_script("undo").game) == first_state
    assert get_state(tab.run_script("redo").game) == second_state
    assert get_state(tab.run_script("undo 3000 drop").game) == second_state


def test_edit_save_and_replay_continue_the_garbage():
    options = OPTIONS + "&messiness=0"
    tab = start_practice(options=options).run_script("1000 drop 2500 pause")
    tab.session.edit_position(queue="T")
    assert [tab.run_script(step).game.count_incoming_garbage() for step in ("450", "100")] == [2, 3]
    tab.run_script("drop 1000 pause")
    assert list_hole_columns(tab.game) == [tab.game.hole_column] * 4
    assert get_state(start_practice(options=options, store=tab.store).game) == get_state(tab.game)
    playback = Playback(parse_replay(format_replay(tab.session.recorder), CABINETS))
    assert get_state(run_to_completion(playback.resume_recording()).game) == get_state(tab.game)
