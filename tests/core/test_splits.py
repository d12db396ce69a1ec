"""Pace, and comparison with a reference run."""

import pytest

from game.core.splits import ReferenceRun, compute_pace
from tools.simulation import finish_game, run_bot_until, start_game

SPRINT_LINK = "tetris/sprint?lines=20"


def play_sprint(delay_ms, is_completed=True):
    """Return a sprint that starts after `delay_ms`, and that the bot completes or that tops out."""
    recorder = start_game(SPRINT_LINK)
    recorder.apply_input(delay_ms, 0, "")
    return (run_bot_until(recorder, lambda game: False) if is_completed else finish_game(recorder)).game


def test_lead_in_a_race_is_a_time_difference():
    reference_game = run_bot_until(start_game(SPRINT_LINK), lambda game: False).game
    recorder = start_game(SPRINT_LINK)
    reference = ReferenceRun(reference_game, recorder.setup)
    recorder.apply_input(700, 0, "")
    assert reference.format_lead(recorder.game) == "level"
    run_bot_until(recorder, lambda game: game.line_count > 5)
    assert reference.format_lead(recorder.game) == "0.70 s behind"


def test_lead_in_a_score_mode_is_a_score_difference():
    reference_game = run_bot_until(start_game("tetris/ultra"), lambda game: game.piece_count == 9).game
    recorder = start_game("tetris/ultra")
    recorder.apply_input(0, 0, "drop")
    reference = ReferenceRun(reference_game, recorder.setup)
    assert reference.format_lead(recorder.game) == f"{recorder.game.score} ahead"


def test_mean_pace_equals_pieces_per_second():
    game = run_bot_until(start_game(SPRINT_LINK), lambda game: False).game
    pace = compute_pace(game)
    assert sum(pace) / len(pace) == pytest.approx(game.piece_count * 1000 / game.time)


def test_race_verdict_goes_to_the_earlier_finish():
    reference = ReferenceRun(play_sprint(300), start_game("tetris/sprint").setup)
    games = [play_sprint(0), play_sprint(300), play_sprint(600), play_sprint(0, is_completed=False)]
    assert [reference.get_verdict(game) for game in games] == ["won", "draw", "lost", "lost"]
    assert [reference.format_lead(game) for game in games] == [
        "0.30 s ahead",
        "level",
        "0.30 s behind",
        "lost",
    ]
