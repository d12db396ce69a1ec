"""A strip plot of an evaluation: one dot per game, with a row for each bot on a shared scale."""

from __future__ import annotations

from game.core.metrics import WINS
from game.web.widgets.markup import create_element
from game.workshop.evaluation import TEST_SEED_COUNT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.web.widgets.markup import Content, Html
    from game.workshop.evaluation import Evaluation
    from game.workshop.protocol import GameResult

JITTER_LEVEL_COUNT = 5  # dots cycle through this many heights, so that equal values stay visible


def format_summary(evaluation: Evaluation, results: list[GameResult]) -> str:
    """Return the progress, the win count and the range of `results`, each only where it is informative."""
    metric = evaluation.metric
    values = evaluation.get_metric_values(results)
    phrases = []
    if len(results) < TEST_SEED_COUNT:
        phrases.append(f"{len(results)} of {TEST_SEED_COUNT} played")
    if results and (metric is WINS or len(values) < len(results)):
        win_count = len([result for result in results if result.won])
        phrases.append(f"won {win_count} of {len(results)}")
    if values and metric is not WINS:
        mean = metric.format_value(sum(values) / len(values))
        phrases.append(
            f"mean {mean}, from {metric.format_value(min(values))} to {metric.format_value(max(values))}"
        )
    return "; ".join(phrases)


def render_strip_plot(evaluation: Evaluation, has_builtin_row: bool) -> Content:
    target_mean = evaluation.goal.target_mean
    builtin_results = evaluation.builtin_results if has_builtin_row else []
    all_values = evaluation.get_metric_values(evaluation.user_results + builtin_results)
    axis_maximum = max(all_values + [target_mean or 0]) or 1

    def render_marker(tag_name: str, value: float, jitter_level: int = 0) -> Html:
        return create_element(
            tag_name, style=f"left:{value * 100 / axis_maximum:.1f}%;--height:{jitter_level}"
        )

    def render_row(row_id: str, label: str, results: list[GameResult]) -> Html:
        values = evaluation.get_metric_values(results)
        dots = [render_marker("i", value, index % JITTER_LEVEL_COUNT) for index, value in enumerate(values)]
        goal_line: Content = render_marker("u", target_mean) if target_mean else ()
        return create_element(
            "div",
            create_element("p", create_element("b", label), " " + format_summary(evaluation, results)),
            create_element("div.strip", goal_line, dots),
            id=row_id,
        )

    legend = f"Each dot is one game’s {evaluation.metric.name}."
    return [
        render_row("yours", "Yours", evaluation.user_results),
        render_row("ours", "Ours", builtin_results) if has_builtin_row else (),
        create_element("p", legend, " The dashed line is the goal." if target_mean else ""),
    ]
