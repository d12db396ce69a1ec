"""The order of results."""

from game.core.metrics import get_rank_key


def test_rank_key_puts_higher_scores_first():
    assert sorted([10, 30, 0], key=lambda score: get_rank_key(score, is_race=False)) == [30, 10, 0]


def test_rank_key_orders_races_by_time_and_then_unfinished_ones_by_progress():
    fast = get_rank_key(1000, is_race=True)
    slow = get_rank_key(9000, is_race=True, progress=40)
    nearly_finished = get_rank_key(None, is_race=True, progress=39)
    barely_started = get_rank_key(None, is_race=True, progress=1)
    assert fast < slow < nearly_finished < barely_started
