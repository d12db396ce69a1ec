"""The workshop's Test panel, which runs an evaluation and shows its results."""

from __future__ import annotations

from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import get_element
from game.web.browser.page import announce_to_screen_reader
from game.web.widgets.markup import create_element, set_children
from game.web.widgets.strip_plot import render_strip_plot
from game.web.widgets.workshop_layout import scroll_into_view
from game.workshop.evaluation import TEST_SEED_COUNT, Evaluation
from game.workshop.protocol import SandboxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.scheduler import Coroutine, Task
    from game.web.browser.history import HistoryEntry
    from game.web.widgets.markup import Content, Html
    from game.workshop.document import Document
    from game.workshop.protocol import GameResult
    from game.workshop.sandbox_client import SandboxClient


class EvaluationPanel:
    """Calls `on_finish` once the user's games have ended. The built-in bot's, which can take minutes, follow.

    `on_error` receives the message of a failure during the built-in bot's games. The latest evaluation is
    stored in `history_entry`, so that it survives a visit to another screen.
    """

    def __init__(
        self,
        document: Document,
        history_entry: HistoryEntry,
        client: SandboxClient,
        on_finish: Callable[[Evaluation], object],
        on_error: Callable[[str], object],
    ) -> None:
        self.document = document
        self.history_entry = history_entry
        self.previous_evaluation = history_entry.evaluation  # from an earlier visit to the entry
        self.client = client
        self.on_finish = on_finish
        self.on_error = on_error
        self.builtin_results_cache: dict[str, list[GameResult]] = {}
        self.task: Task | None = None

    def render(self) -> Html:
        return create_element("div", id="results")

    def start_evaluation(self) -> None:
        self.cancel_evaluation()
        document = self.document
        evaluation = Evaluation(document.code, document.setup, document.lesson, self.builtin_results_cache)
        self.history_entry.evaluation = evaluation
        self.task = scheduler.start(self.run_evaluation(evaluation))

    def restore_evaluation(self) -> None:
        """Show the results that the history entry had when the user left it."""
        evaluation = self.previous_evaluation
        if isinstance(evaluation, Evaluation) and evaluation.is_finished():
            self.history_entry.evaluation = evaluation
            self.show_results(evaluation)
            scroll_into_view("results")
            self.task = scheduler.start(self.run_builtin_games(evaluation))

    def cancel_evaluation(self) -> None:
        """Stop any evaluation in progress. Its results so far stay visible."""
        if self.task:
            self.task.cancel()
            self.task = None

    def clear(self) -> None:
        self.cancel_evaluation()
        self.history_entry.evaluation = None
        set_children(get_element("results"))

    def has_builtin_row(self, evaluation: Evaluation) -> bool:
        """Return whether to show the built-in bot's results, which a lesson hides until it is passed."""
        return evaluation.lesson is None or self.document.is_lesson_passed()

    def render_statistics(self, evaluation: Evaluation) -> Content:
        has_builtin_row = self.has_builtin_row(evaluation)
        if has_builtin_row or evaluation.goal.target_mean:
            return render_strip_plot(evaluation, has_builtin_row)
        game_count = len(evaluation.user_results)
        if game_count == 0:
            return ()
        return create_element("p", f"Right in {evaluation.count_correct_games()} of {game_count} games.")

    def show_results(self, evaluation: Evaluation) -> None:
        set_children(
            get_element("results"),
            create_element("h2", f"Test: {TEST_SEED_COUNT} games"),
            create_element(
                "p.failed" if evaluation.is_failed() else "p", evaluation.format_verdict(), id="outcome"
            ),
            create_element("p", self.format_diagnosis(evaluation), id="diagnosis"),
            self.render_statistics(evaluation),
        )

    def format_diagnosis(self, evaluation: Evaluation) -> str:
        return evaluation.format_diagnosis(self.document.course.decision_unit)

    def run_evaluation(self, evaluation: Evaluation) -> Coroutine[None]:
        self.show_results(evaluation)
        scroll_into_view("results")
        yield from evaluation.play_user_games(self.client, lambda: self.show_results(evaluation))
        announce_to_screen_reader(evaluation.format_verdict() + " " + self.format_diagnosis(evaluation))
        self.on_finish(evaluation)
        self.show_results(evaluation)
        scroll_into_view("results")
        yield from self.run_builtin_games(evaluation)

    def run_builtin_games(self, evaluation: Evaluation) -> Coroutine[None]:
        if evaluation.error is None and self.has_builtin_row(evaluation):
            try:
                yield from evaluation.play_builtin_games(self.client, lambda: self.show_results(evaluation))
            except SandboxError as error:
                self.on_error(error.message)
