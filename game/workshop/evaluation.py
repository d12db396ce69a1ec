"""The workshop's Test: plays a user's bot and the built-in bot on the same seeds, and checks a goal."""

from __future__ import annotations

from game.core.metrics import get_rank_key
from game.workshop.course import Goal
from game.workshop.diagnosis import NO_MOVE_NUMBER, Diagnosis, parse_diagnosis
from game.workshop.protocol import SandboxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.core.metrics import RankKey
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.workshop.course import Lesson
    from game.workshop.protocol import GameResult
    from game.workshop.sandbox_client import SandboxClient

TEST_SEED_COUNT = 20


class Evaluation:
    """One test of `code` in `setup`. The goal of `open_lesson` applies only in that lesson's own setup.

    `builtin_results_cache` holds the built-in bot's results from earlier evaluations, which this one extends.
    """

    def __init__(
        self,
        code: str,
        setup: Setup,
        open_lesson: Lesson | None,
        builtin_results_cache: dict[str, list[GameResult]],
    ) -> None:
        self.code = code
        self.setup = setup.replace_values(seed=None)
        self.open_lesson = open_lesson
        is_lesson_setup = (
            open_lesson is not None and open_lesson.create_setup().format_link() == self.setup.format_link()
        )
        self.lesson = open_lesson if is_lesson_setup else None  # whose goal is checked
        self.goal = self.lesson.goal if self.lesson else Goal("", setup.mode.metric)
        self.metric = self.goal.metric
        self.count_limit = self.goal.count_limit
        self.user_results: list[GameResult] = []  # by seed
        self.builtin_results = builtin_results_cache.setdefault(
            f"{self.setup.format_link()} {self.count_limit}", []
        )
        self.error: SandboxError | None = None  # which ended the user's games
        self.diagnoses: dict[int, Diagnosis] = {}  # by seed; there is always one for the worst game
        self.violating_seeds: list[int] = []  # whose games fail the goal's move rule or syntax requirement

    def play_user_games(self, client: SandboxClient, on_progress: Callable[[], object]) -> Coroutine[None]:
        """Play every seed with the user's code, stopping at the first error."""
        for seed in range(TEST_SEED_COUNT):
            try:
                yield from self.play_user_game(client, seed)
            except SandboxError as error:
                self.error = self.error or error
            on_progress()
            if self.error:
                return

    def play_user_game(self, client: SandboxClient, seed: int) -> Coroutine[None]:
        """Play `seed`, and request its diagnosis if the goal has a rule or the game is the worst so far."""
        goal = self.goal
        results = []
        try:
            results.append((yield from self.play_game(client, seed, self.code)))
        except SandboxError as error:
            self.error = error
        is_worst = self.error or self.find_worst_result(self.user_results + results).seed == seed
        if goal.rule_name or is_worst:
            response = yield from client.call_method("diagnose_test_game", [goal.rule_name, goal.syntax_name])
            self.diagnoses[seed] = parse_diagnosis(response)
            if self.diagnoses[seed].is_violation:
                self.violating_seeds.append(seed)
        self.user_results += results  # only now, so that a cancelled test has no unchecked result

    def play_builtin_games(self, client: SandboxClient, on_progress: Callable[[], object]) -> Coroutine[None]:
        """Play the seeds that are not cached with the built-in bot. This may raise SandboxError."""
        for seed in range(len(self.builtin_results), TEST_SEED_COUNT):
            self.builtin_results.append((yield from self.play_game(client, seed, None)))
            on_progress()

    def play_game(self, client: SandboxClient, seed: int, code: str | None) -> Coroutine[GameResult]:
        return (
            yield from client.play_test_game(self.setup.replace_values(seed=seed), code, self.count_limit)
        )

    def get_metric_values(self, results: Sequence[GameResult]) -> list[float]:
        """Return the metric's value for each of `results`, except unfinished races."""
        values = [self.metric.get_value(result) for result in results]
        return [value for value in values if value is not None]

    def find_worst_result(self, results: Sequence[GameResult]) -> GameResult:
        """Return the first of `results` with the worst rank. A violation ranks below every other game."""

        def get_sort_key(result: GameResult) -> tuple[bool, RankKey, int]:
            rank_key = get_rank_key(self.metric.get_value(result), self.metric.is_race, result.count)
            return result.seed in self.violating_seeds, rank_key, -result.seed

        return max(results, key=get_sort_key)

    def get_worst_seed(self) -> int:
        """Return the seed on which the user's bot failed, or else that of its worst result."""
        return len(self.user_results) if self.error else self.find_worst_result(self.user_results).seed

    def get_worst_diagnosis(self) -> Diagnosis:
        return self.diagnoses.get(self.get_worst_seed()) or Diagnosis()

    def is_finished(self) -> bool:
        """Return whether the user's games have ended."""
        return self.error is not None or len(self.user_results) == TEST_SEED_COUNT

    def has_reached_target(self) -> bool:
        """Return whether every seed has a value, and their mean reaches the goal's target."""
        values = self.get_metric_values(self.user_results)
        if self.goal.target_mean is None or len(values) < TEST_SEED_COUNT:
            return False
        target_total = self.goal.target_mean * TEST_SEED_COUNT  # totals compare exactly, unlike means
        is_race = self.metric.is_race
        return get_rank_key(sum(values), is_race) <= get_rank_key(target_total, is_race)

    def count_correct_games(self) -> int:
        """Return the number of finished games that have no violation."""
        return len([result for result in self.user_results if result.seed not in self.violating_seeds])

    def is_passed(self) -> bool:
        satisfies_rule = bool(self.goal.rule_name) and self.count_correct_games() == TEST_SEED_COUNT
        return satisfies_rule or self.has_reached_target()

    def is_failed(self) -> bool:
        """Return whether the test has ended with an error, or without meeting a lesson's goal."""
        has_missed_goal = self.lesson is not None and self.is_finished() and not self.is_passed()
        return self.error is not None or has_missed_goal

    def get_failed_move_number(self) -> int:
        """Return the move of the worst game that explains a failed test, or NO_MOVE_NUMBER."""
        return self.get_worst_diagnosis().move_number if self.is_failed() else NO_MOVE_NUMBER

    def format_verdict(self) -> str:
        """Return the conclusion for the user, or "" while the user's games are in progress."""
        if self.error:
            return f"An error stopped the test on seed {self.get_worst_seed()}."
        if not self.is_finished():
            return ""
        if self.is_passed():
            return "Goal reached!"
        goal_status = ""
        if self.lesson:
            goal_status = "Not yet. "
        elif self.open_lesson:
            setup_title = self.open_lesson.create_setup().replace_values(bot=0).format_title()
            goal_status = f"The lesson’s goal is checked only in {setup_title}. "
        return goal_status + f"The board has your worst game, seed {self.get_worst_seed()}."

    def format_diagnosis(self, decision_unit: str) -> str:
        """Return what happened in the worst game, or "" if the test is in progress or passed."""
        if not self.is_finished() or self.is_passed():
            return ""
        diagnosis = self.get_worst_diagnosis()
        if self.error and not diagnosis.description:
            return "The console, under the editor, says why."
        prefix = f"At {decision_unit} {diagnosis.move_number}: " if diagnosis.move_number else ""
        return prefix + diagnosis.description
