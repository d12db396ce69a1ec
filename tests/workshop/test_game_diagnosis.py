"""What a failed Test says about the worst game."""

import pytest

from game.core.scheduler import run_to_completion
from game.workshop.course_catalog import find_course
from game.workshop.diagnosis import MAX_DESCRIPTION_LENGTH, parse_diagnosis
from game.workshop.evaluation import Evaluation
from game.workshop.protocol import STATUS_OK, Response, SandboxError
from game.workshop.setups import parse_bot_setup
from tests.workshop.sandbox_harness import SandboxHarness
from tools.lesson_answers import define_bot

LEFT_TURN = "dict(right='up', up='left', left='down', down='right')[board.heading]"


def diagnose_first_seed(link, code, lesson_id=""):
    """Return the diagnosis of seed 0, in the lesson's setup if there is a `lesson_id`."""
    lesson = find_course(link).find_lesson(lesson_id) if lesson_id else None
    evaluation = Evaluation(code, lesson.create_setup() if lesson else parse_bot_setup(link), lesson, {})
    run_to_completion(evaluation.play_user_game(SandboxHarness().client, 0))
    diagnosis = evaluation.get_worst_diagnosis()
    return f"{diagnosis.move_number}: {diagnosis.description}"


@pytest.mark.parametrize(
    ("body", "expected_text"),
    [
        (
            "return 'up'",
            '6: you returned "up", and the snake hit the wall. Going "right" or "left" was free.',
        ),
        (
            "return 'left' if board.head[0] > 6 else 'right'",
            '3: you returned "left" while heading right, which is ignored: a snake can’t reverse. '
            "It went straight on, and hit the wall at step 5.",
        ),
        (f"return {LEFT_TURN}", "1: from here the snake circled for 10,000 steps without eating."),
        ("if board.head[0] < 7: return 'right'", "3: your function ended without returning a value."),
        ("return 'Up'", """1: you returned 'Up'. Expected "up" or "right" or "down" or "left"."""),
        ("return ['right'][board.head[0] == 8]", "4: your code raised IndexError."),
        ("raise KeyboardInterrupt", "1: your code was stopped before it returned."),
    ],
)
def test_snake_diagnosis_names_the_step_and_the_cause(body, expected_text):
    assert diagnose_first_seed("snake/walls?size=10x10", define_bot(body)).startswith(expected_text)


@pytest.mark.parametrize(
    ("game_name", "lesson_id", "expected_text"),
    [
        ("snake", "basics-1", '1: you returned "right", but the snake must go to the top. Expected "up".'),
        ("snake", "4", "the snake was in a dead end"),
        ("tetris", "1", "the stack reached the top. Lines cleared: 4."),
    ],
)
def test_starter_code_is_diagnosed(game_name, lesson_id, expected_text):
    code = find_course(game_name).find_lesson(lesson_id).starter_code
    assert expected_text in diagnose_first_seed(game_name, code, lesson_id)


def test_slow_tetris_game_is_explained_by_its_holes():
    code = find_course("tetris").find_lesson("3").starter_code
    assert "your placement covered an empty cell" in diagnose_first_seed("tetris", code, "3")


def test_right_moves_without_the_new_idea_do_not_pass():
    diagnosis = diagnose_first_seed("snake", define_bot("return 'down'"), "basics-2")
    assert diagnosis == "0: The moves are right, but the goal also asks for a variable."


def test_code_that_fails_to_load_is_not_blamed_on_the_previous_game():
    client = SandboxHarness().client
    for code in (define_bot("return 'up'"), "def bot(:"):
        evaluation = Evaluation(code, parse_bot_setup("snake/walls?size=5x5"), None, {})
        run_to_completion(evaluation.play_user_games(client, lambda: None))
    assert evaluation.format_diagnosis("step") == "The console, under the editor, says why."


@pytest.mark.parametrize(
    ("values", "description"),
    [([], ""), (["-1", "0"], ""), (["1", "0", "0"], ""), (["1", "0"], "x" * (MAX_DESCRIPTION_LENGTH + 1))],
)
def test_forged_diagnosis_is_rejected(values, description):
    with pytest.raises(SandboxError):
        parse_diagnosis(Response(STATUS_OK, values, payload=description))
