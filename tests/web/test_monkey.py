"""Random input on the whole site."""

from tools.monkey import Monkey


def test_random_input_reaches_the_main_states_without_errors(create_driver):
    view_counts = Monkey(create_driver(has_touch=True), seed=1).run(600)
    assert {"menu", "ready", "playing", "paused"} <= set(view_counts)
