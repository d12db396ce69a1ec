"""Result labels for matches, replays and unfinished races."""

import pytest

from game.core.view import format_headline, format_result, get_seat_results
from tools.simulation import finish_game, run_bot_until, start_game


@pytest.mark.parametrize(
    ("link", "winner", "expected"),
    [
        ("tetris/versus", 0, "The player wins!"),
        ("tetris/versus", 1, "The bot wins!"),
        ("snake/duel?bot=1", 0, "The player wins!"),
        ("snake/duel", 1, "Player 2 wins!"),
        ("snake/classic", None, "Complete!"),
    ],
)
def test_replay_headline_does_not_address_the_viewer(link, winner, expected):
    recorder = start_game(link)
    recorder.game.outcome = "won"
    recorder.game.winner = winner
    assert format_headline(recorder.setup, recorder.game, is_replay=True) == expected


def test_match_results_are_labelled_with_the_winner_first():
    recorder = start_game("tetris/duel")
    recorder.game.sides[1].attack = 7
    game = finish_game(recorder).game
    assert get_seat_results(recorder.setup, game) == [("Player 2", "7 rows"), ("Player 1", "0 rows")]
    assert format_result(recorder.setup, game) == "Player 2: 7 rows. Player 1: 0 rows"


@pytest.mark.parametrize("link", ["tetris/sprint?lines=100", "tetris/dig?lines=100"])
def test_unfinished_race_shows_its_progress(link):
    recorder = finish_game(run_bot_until(start_game(link), lambda game: game.progress >= 3))
    assert recorder.game.progress >= 3
    assert format_result(recorder.setup, recorder.game) == f"{recorder.game.progress} of 100 lines"
