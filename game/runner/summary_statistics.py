"""Summarizes a bot's results: the mean of a metric, with its 95% confidence interval."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from game.core.metrics import WINS, Metric, get_rank_key
from game.runner.records import SeatResult

# Quantiles at 97.5%, for two-sided 95% intervals.
NORMAL_QUANTILE = 1.96
T_QUANTILES = {1: 12.706, 2: 4.303, 3: 3.182}  # by degrees of freedom
T_SERIES_COEFFICIENTS = (NORMAL_QUANTILE, 2.372, 2.822, 2.556, 1.59)  # in 1 / degrees; good to 0.1% from 4


class Interval(NamedTuple):
    low: float
    high: float


def get_t_quantile(degrees_of_freedom: int) -> float:
    """Return the 97.5% quantile of Student's t-distribution."""
    if degrees_of_freedom in T_QUANTILES:
        return T_QUANTILES[degrees_of_freedom]
    return math.fsum(term / degrees_of_freedom**power for power, term in enumerate(T_SERIES_COEFFICIENTS))


def compute_mean_and_margin(values: Sequence[float]) -> tuple[float, float | None]:
    """Return the mean of `values` and its 95% margin of error, which is None for a single value."""
    sample_size = len(values)
    mean = math.fsum(values) / sample_size  # exact, so the order of the values has no effect
    if sample_size == 1:
        return mean, None
    variance = math.fsum((value - mean) ** 2 for value in values) / (sample_size - 1)
    return mean, get_t_quantile(sample_size - 1) * math.sqrt(variance / sample_size)


def compute_wilson_interval(proportion: float, sample_size: int) -> Interval:
    """Return the Wilson score interval. Unlike a t-interval, it has a width when `proportion` is 0 or 1."""
    weight = NORMAL_QUANTILE**2 / sample_size
    center = proportion + weight / 2
    margin = math.sqrt(weight * proportion * (1 - proportion) + weight**2 / 4)
    return Interval(max((center - margin) / (1 + weight), 0), min((center + margin) / (1 + weight), 1))


class ResultSummary:
    """Statistics of one bot's `results`. `mean` is None if no game has a value for `metric`."""

    def __init__(self, metric: Metric, results: Sequence[SeatResult]) -> None:
        self.metric = metric
        self.game_count = len(results)
        self.win_count = sum(1 for result in results if result.won)
        self.draw_count = sum(1 for result in results if result.drawn)
        self.failure_count = sum(1 for result in results if result.failure)
        self.mean: float | None = None
        self.interval: Interval | None = None
        if values := [value for value in map(metric.get_value, results) if value is not None]:
            self.mean, margin = compute_mean_and_margin(values)
            if metric is WINS:
                self.interval = compute_wilson_interval(self.mean, len(values))
            elif margin is not None:
                self.interval = Interval(self.mean - margin, self.mean + margin)

    def get_rank_key(self) -> tuple[float, ...]:
        """Return a key that is lower for a better bot. A race ranks by games finished, then by mean."""
        mean_key = get_rank_key(self.mean, self.metric.is_race)
        return (-self.win_count, *mean_key) if self.metric.is_race else (*mean_key, self.failure_count)

    @property
    def clamped_interval(self) -> Interval | None:
        """The interval without its negative part, which no metric can reach."""
        return Interval(*(max(bound, 0) for bound in self.interval)) if self.interval else None

    def format_interval(self) -> str:
        """Return "LOW to HIGH", or "" if there is no interval."""
        return " to ".join(self.metric.format_value(bound) for bound in self.clamped_interval or ())
