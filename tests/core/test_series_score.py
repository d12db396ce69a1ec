"""The text form of a series score, and continuing a series in a new session."""

import pytest

from game.core.errors import BadInput
from game.core.series_score import format_series_score, parse_series_score
from tests.core.session_harness import SessionHarness


@pytest.mark.parametrize(("win_counts", "text"), [([0, 0], ""), ([0, 2], "0,2"), ([11, 3], "11,3")])
def test_series_score_round_trips(win_counts, text):
    assert format_series_score(win_counts) == text
    assert parse_series_score(text, 2) == win_counts


@pytest.mark.parametrize("text", ["1", "1,2,3", "1,", "-1,0", "a,b"])
def test_invalid_series_score_is_rejected(text):
    with pytest.raises(BadInput, match="2 comma-separated integers"):
        parse_series_score(text, 2)


def test_continue_series_adopts_only_a_later_valid_score():
    session = SessionHarness("tetris/duel").session
    for text, expected_counts in [
        ("1,2", [1, 2]),
        ("2,0", [1, 2]),
        ("9", [1, 2]),
        ("", [1, 2]),
        ("1,3", [1, 3]),
    ]:
        session.continue_series(text)
        assert session.win_counts == expected_counts
