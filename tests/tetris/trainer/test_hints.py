"""Tests of the hint provider: plans, status messages and cancelled searches."""

from game.core.scheduler import FOREVER
from game.tetris.trainer.fumen import FumenPage, format_pages, parse_fumen
from tests.tetris.trainer.fumen_oracle import create_piece_spec, encode_with_oracle
from tests.tetris.trainer.harness import PERFECT_CLEAR_FUMEN, play_target, start_practice


def test_perfect_clear_plan_resumes_after_undo():
    harness = start_practice(PERFECT_CLEAR_FUMEN, "queue=JSZLOO").run_script("toggle_perfect_clear_search 0")
    initial_messages = harness.session.get_messages()
    assert initial_messages == [
        "Perfect clear in 4 lines: piece 1 of 3.",
        "Hold, Far right, Turn left, Soft drop, Turn right, Hard drop.",
    ]
    assert harness.run_script("drop").session.get_messages() == [
        "That leaves the plan. Undo, or search again."
    ]
    assert harness.run_script("undo").session.get_messages() == initial_messages
    play_target(play_target(play_target(harness)))
    assert (harness.game.last_clear.is_perfect_clear, harness.session.get_messages()) == (True, [])


def test_queue_edit_invalidates_plan():
    harness = start_practice(PERFECT_CLEAR_FUMEN, "queue=JSZLOO").run_script("toggle_perfect_clear_search 0")
    harness.session.edit_position(queue="JSOOOO")
    assert harness.session.get_target() is None


def test_failed_search_reports_piece_count_and_repeat_searches_deeper():
    harness = start_practice(options="seed=3").run_script("toggle_perfect_clear_search 0")
    assert harness.session.get_messages() == [
        "No perfect clear is possible with these 6 pieces. Search again to look at 11."
    ]
    harness.run_script("toggle_perfect_clear_search 0")
    for _ in range(10):
        play_target(harness)
    assert harness.game.last_clear.is_perfect_clear


def test_cancelled_search_reports_no_result():
    def search_forever(solver, position, fall_mode, on_progress):
        on_progress([6, 12, 4])
        yield FOREVER

    harness = start_practice(PERFECT_CLEAR_FUMEN)
    harness.session.hints.remote_call = search_forever
    assert harness.run_script("toggle_perfect_clear_search 0").session.get_messages() == [
        "None in 4 lines. Searching for a perfect clear in 6 lines: 12%"
    ]
    assert harness.run_script("toggle_perfect_clear_search").session.get_messages() == [
        "Stopped. Not found yet: there may still be a way."
    ]
    assert (
        harness.run_script("toggle_perfect_clear_search 0 drop").session.get_messages(),
        len(harness.scheduler.tasks),
    ) == ([], 1)


def test_unreachable_target_has_no_key_sequence():
    floating_piece = parse_fumen(encode_with_oracle(create_piece_spec("T", 4, 9)))[0].piece
    assert start_practice(format_pages([FumenPage([], floating_piece)])).session.get_messages() == []
