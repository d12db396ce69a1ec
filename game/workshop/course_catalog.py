"""The courses, one for each game that has a workshop."""

from __future__ import annotations

from game.core.setup import find_by_name
from game.workshop.snake_lessons import SNAKE_COURSE
from game.workshop.tetris_lessons import TETRIS_COURSE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.workshop.course import Course

COURSES = (SNAKE_COURSE, TETRIS_COURSE)  # the first is the default


def find_course(game_name: str) -> Course:
    """Return the course for `game_name`, or the default if it is empty. Raise BadInput if there is none."""
    return find_by_name("workshop for", game_name, COURSES) if game_name else COURSES[0]
