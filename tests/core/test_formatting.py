"""Formatting of durations, ratios and excerpts."""

import pytest

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.formatting import format_duration, format_ratio
from game.core.replay import parse_replay


@pytest.mark.parametrize(
    ("duration_ms", "decimal_count", "expected"),
    [(67_059, 3, "1:07.059"), (67_099, 1, "1:07.0"), (3_600_000, 0, "60:00"), (-5, 3, "0:00.000")],
)
def test_format_duration_truncates_to_decimal_count(duration_ms, decimal_count, expected):
    assert format_duration(duration_ms, decimal_count) == expected


def test_format_ratio_rounds_and_accepts_zero_denominator():
    assert format_ratio(2, 3) == "0.67"
    assert format_ratio(5, 0) == "0.00"


def test_error_message_omits_binary_input():
    with pytest.raises(BadInput, match="unreadable data"):
        parse_replay("\ufffdPNG\x1a\x00\x00", CABINETS)
