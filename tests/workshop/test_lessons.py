"""Every lesson fails its starter code and passes every right answer, and its text fits the panel."""

import pytest

from game.core.errors import BadInput
from game.workshop import evaluation
from game.workshop.basics_lessons import BASICS_LESSONS
from game.workshop.course_catalog import COURSES, find_course
from tests.workshop.document_helpers import edit_code, open_document
from tools.lesson_answers import (
    FOOD_COMPARISONS,
    UNPACK_CELLS,
    define_bot,
    evaluate_answer,
    list_food_comparison_orders,
    list_right_answers,
)
from tools.memory_store import MemoryStore

LESSONS = {f"{course.name} {lesson.id}": (course, lesson) for course in COURSES for lesson in course.lessons}
# Only the solution of these plays every seed here. `python -m benchmarks.lessons` does so for every answer.
SLOW_LESSON_NAMES = ("snake 4", "snake 5", "tetris 3")
REDUCED_SEED_COUNT = 3
MAX_EXAMPLE_WIDTH = 34
EXAMPLE_INDENT = "    "


@pytest.mark.parametrize("name", LESSONS)
def test_starter_code_fails_with_an_explanation_and_five_right_answers_pass(name, monkeypatch):
    course, lesson = LESSONS[name]
    starter_evaluation = evaluate_answer(lesson, lesson.starter_code)
    assert starter_evaluation.is_failed()
    assert starter_evaluation.get_failed_move_number() > 0
    solution, *other_answers = list_right_answers(course, lesson)
    assert evaluate_answer(lesson, solution).is_passed()
    assert len(set(other_answers)) >= 4
    if name in SLOW_LESSON_NAMES:
        monkeypatch.setattr(evaluation, "TEST_SEED_COUNT", REDUCED_SEED_COUNT)
    assert [code for code in other_answers if not evaluate_answer(lesson, code).is_passed()] == []


def test_every_order_of_the_four_comparisons_passes_and_any_three_fail():
    lesson = find_course("snake").find_lesson("2")
    assert [evaluate_answer(lesson, code).is_passed() for code in list_food_comparison_orders()] == [
        True
    ] * 24
    for omitted_line in FOOD_COMPARISONS:
        lines = [line for line in FOOD_COMPARISONS if line != omitted_line]
        assert evaluate_answer(lesson, define_bot(UNPACK_CELLS, *lines, "return board.heading")).is_failed()


def test_no_basics_lesson_is_passed_by_the_solution_of_an_earlier_one():
    passes = [
        (earlier_lesson.id, lesson.id)
        for index, lesson in enumerate(BASICS_LESSONS)
        for earlier_lesson in BASICS_LESSONS[:index]
        if evaluate_answer(lesson, earlier_lesson.solution_code).is_passed()
    ]
    assert passes == []


@pytest.mark.parametrize("name", LESSONS)
def test_lesson_has_staged_hints_and_well_formed_text(name):
    _, lesson = LESSONS[name]
    assert len(lesson.hints) >= 2
    assert lesson.format_solution_excerpt().strip() not in lesson.starter_code
    for paragraph in [*lesson.instructions.split("\n\n"), lesson.task, *lesson.hints]:
        assert paragraph.count("`") % 2 == 0
        if paragraph.startswith(EXAMPLE_INDENT):
            assert max(map(len, paragraph.split("\n"))) <= len(EXAMPLE_INDENT) + MAX_EXAMPLE_WIDTH


def test_solution_excerpt_has_only_the_changed_lines():
    course = find_course("snake")
    assert course.find_lesson("basics-3").format_solution_excerpt() == 'if right_is_free:\n    return "right"'
    assert course.find_lesson("basics-6").format_solution_excerpt() == "food = board.foods[0]"


def test_basics_lead_into_the_numbered_lessons():
    course = find_course("snake")
    assert course.get_next_lesson(BASICS_LESSONS[-1]).format_title() == "1. Turn before the wall"
    assert open_document(MemoryStore(), "snake?lesson=BASICS-6").lesson.format_title() == "Basics 6. Lists"
    with pytest.raises(BadInput, match="from basics-1 to basics-13, and from 1 to 5"):
        open_document(MemoryStore(), "snake?lesson=basics-14")


def test_editing_the_solution_does_not_replace_the_lesson_draft():
    store = MemoryStore()
    document = edit_code(open_document(store), "mine")
    document.open_solution(document.lesson)
    assert edit_code(document, document.code + "# edited").name == "Basics 1 solution"
    assert open_document(store, "snake?lesson=basics-1").code == "mine"
