"""Lessons, and the course that holds one game's lessons and API reference."""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.metrics import SCORE
from game.workshop.api_members import API_MEMBERS
from game.workshop.setups import parse_bot_setup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.metrics import Metric
    from game.core.setup import Setup

NO_COUNT_LIMIT = 0


class Goal:
    """What a test checks, which `text` states. A test game stops after `count_limit` steps or lines.

    It is met if the mean of `metric` over the seeds reaches `target_mean`. It is also met if there is a
    `rule_name`, and every game satisfies it and `syntax_name`. Both are defined in runner/lesson_rules.py.
    """

    def __init__(
        self,
        text: str,
        metric: Metric = SCORE,
        target_mean: int | None = None,
        rule_name: str = "",
        syntax_name: str = "",
        count_limit: int = NO_COUNT_LIMIT,
    ) -> None:
        self.text = text
        self.metric = metric
        self.target_mean = target_mean
        self.rule_name = rule_name
        self.syntax_name = syntax_name
        self.count_limit = count_limit


class Lesson:
    """An exercise. `lesson_id` identifies it in links and storage, so it never changes.

    In `instructions`, `task` and `hints`, an empty line separates paragraphs, an indented paragraph is an
    example, and backticks mark code. `solution_edit` is a part of `starter_code` and its replacement.
    `game_link` names the setup.
    """

    def __init__(
        self,
        lesson_id: str,
        title: str,
        instructions: str,
        task: str,
        starter_code: str,
        hints: Sequence[str],
        solution_edit: tuple[str, str],
        game_link: str,
        goal: Goal,
    ) -> None:
        self.id = lesson_id
        self.title = title
        self.instructions = instructions
        self.task = task
        self.starter_code = starter_code.lstrip()
        self.hints = hints
        self.solution_code = self.starter_code.replace(*solution_edit)
        self.game_link = game_link
        self.goal = goal

    def format_name(self) -> str:
        """Return the default name of a draft, such as "Lesson 2" or "Basics 2"."""
        series_name, _, number = self.id.rpartition("-")
        return f"{series_name[0].upper()}{series_name[1:]} {number}" if series_name else "Lesson " + number

    def format_title(self) -> str:
        """Return the title after the lesson's number, such as "2. Find the food" or "Basics 6. Lists"."""
        label = self.id if is_decimal_integer(self.id) else self.format_name()
        return f"{label}. {self.title}"

    def format_solution_excerpt(self) -> str:
        """Return the solution's lines from the first changed one to the last, without their common indent."""
        starter_lines = self.starter_code.split("\n")
        lines = self.solution_code.split("\n")
        for index in (0, -1):
            while starter_lines and lines[index] == starter_lines[index]:
                lines.pop(index)
                starter_lines.pop(index)
        indent_length = min([len(line) - len(line.lstrip()) for line in lines])
        return "\n".join([line[indent_length:] for line in lines])

    def create_setup(self) -> Setup:
        return parse_bot_setup(self.game_link)


class Course:
    """The workshop's content for one game.

    `default_mode_name` is that of the game's bot API. A bot makes one decision per `decision_unit`, such as
    "step". `new_bot_code` starts a draft that has no lesson.
    """

    def __init__(
        self,
        game_name: str,
        default_mode_name: str,
        decision_unit: str,
        lessons: Sequence[Lesson],
        new_bot_code: str,
    ) -> None:
        self.name = game_name
        self.title = game_name[0].upper() + game_name[1:]
        self.default_mode_name = default_mode_name
        self.decision_unit = decision_unit
        self.lessons = lessons
        self.new_bot_code = new_bot_code.lstrip()
        self.api_members = API_MEMBERS[game_name]

    def create_default_setup(self) -> Setup:
        return parse_bot_setup(f"{self.name}/{self.default_mode_name}")

    def find_lesson(self, lesson_id: str) -> Lesson | None:
        """Return the lesson with `lesson_id`, ignoring letter case and leading zeros, or None."""
        lesson_id = str(int(lesson_id)) if is_decimal_integer(lesson_id) else lesson_id.lower()
        for lesson in self.lessons:
            if lesson.id == lesson_id:
                return lesson
        return None

    def get_next_lesson(self, lesson: Lesson) -> Lesson | None:
        next_index = self.lessons.index(lesson) + 1
        return self.lessons[next_index] if next_index < len(self.lessons) else None

    def format_id_ranges(self) -> str:
        """Return the valid lesson ids, such as "basics-1 to basics-13, and from 1 to 5"."""
        named_ids = [lesson.id for lesson in self.lessons if not is_decimal_integer(lesson.id)]
        numbered_ids = [lesson.id for lesson in self.lessons if is_decimal_integer(lesson.id)]
        return ", and from ".join([f"{ids[0]} to {ids[-1]}" for ids in (named_ids, numbered_ids) if ids])
