"""Medal thresholds."""

import pytest

from game.profile.medals import count_medals, format_next_medal
from tools.simulation import MODE_LINKS, parse_setup


@pytest.mark.parametrize(
    ("link", "value", "expected_count", "expected_next_medal"),
    [
        ("snake/classic?seed=1", 14, 0, "Bronze at 15"),
        ("snake/classic", 999, 3, ""),
        ("snake/classic?size=5x5", 22, 0, ""),
        ("tetris/sprint", 105_000, 2, "Gold at 0:55"),
        ("tetris/sprint", None, 0, "Bronze at 4:00"),
        ("tetris/versus", 4, 1, "Silver at skill 6"),
    ],
)
def test_value_determines_medal_count_and_next_medal(link, value, expected_count, expected_next_medal):
    setup = parse_setup(link)
    assert count_medals(setup, value) == expected_count
    assert format_next_medal(setup, expected_count) == expected_next_medal


def test_every_ranked_single_player_mode_has_three_medals():
    modes = [parse_setup(mode_link).mode for mode_link in MODE_LINKS]
    assert {len(mode.medals) for mode in modes if mode.rank and mode.seats == 1} == {3}
