"""Parsing the routes of daily games."""

import pytest

from game.catalogue import CABINETS
from game.core.daily import get_epoch_day
from game.core.daily_route import format_daily_route, parse_daily_route
from game.core.errors import BadInput

TODAY = get_epoch_day(2027, 1, 9)


@pytest.mark.parametrize(
    ("route", "expected_route"),
    [
        ("tetris", "tetris?day=2027-01-09"),
        ("snake/?", "snake?day=2027-01-09"),
        ("tetris?day=2027-01-05", "tetris?day=2027-01-05"),
        ("Tetris?DAY=20270105%20", "tetris?day=2027-01-05"),
        ("tetris%3Fday%3D2027-01-05", "tetris?day=2027-01-05"),
    ],
)
def test_daily_route_is_normalized(route, expected_route):
    assert format_daily_route(*parse_daily_route(route, CABINETS, TODAY)) == expected_route


@pytest.mark.parametrize(
    ("query", "expected_message"),
    [
        ("day=2027-01-10", "opens on that day"),
        ("day=2027-02-30", "A day is written as"),
        ("day=", "A day is written as"),
        ("seed=20270105", "A day is written as"),
        ("day=2027-01-05&seed=1", "A day is written as"),
    ],
)
def test_invalid_or_future_day_is_rejected(query, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        parse_daily_route("tetris?" + query, CABINETS, TODAY)
