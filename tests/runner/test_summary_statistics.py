"""Confidence intervals, against published values."""

import pytest

from game.runner.summary_statistics import compute_mean_and_margin, get_t_quantile


@pytest.mark.parametrize(
    ("degrees_of_freedom", "expected"), [(1, 12.706), (4, 2.776), (9, 2.262), (99, 1.984)]
)
def test_get_t_quantile_matches_the_table(degrees_of_freedom, expected):
    assert get_t_quantile(degrees_of_freedom) == pytest.approx(expected, rel=0.001)


def test_compute_mean_and_margin_gives_a_t_interval():
    assert compute_mean_and_margin([1, 2, 3, 4, 5]) == pytest.approx((3, 1.963), rel=0.001)


def test_single_value_has_no_margin():
    assert compute_mean_and_margin([7]) == (7, None)
