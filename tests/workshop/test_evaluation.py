"""The workshop's Test, and passing a lesson."""

import random
import runpy
from functools import partial

import pytest

from game.core.scheduler import run_to_completion
from game.runner.bot_api import import_bot_api
from game.workshop.course_catalog import COURSES
from game.workshop.evaluation import TEST_SEED_COUNT, Evaluation
from game.workshop.setups import parse_bot_setup
from tests.workshop.document_helpers import edit_code, open_document
from tests.workshop.sandbox_harness import EXAMPLE_CODE, EXAMPLES_DIRECTORY, SandboxHarness, corrupt_response
from tools.memory_store import MemoryStore


def evaluate_document(document):
    evaluation = Evaluation(document.code, document.setup, document.lesson, {})
    run_to_completion(evaluation.play_user_games(SandboxHarness().client, lambda: None))
    document.record_evaluation(evaluation)
    return evaluation


@pytest.mark.parametrize("route", ["snake?lesson=basics-3", "snake?lesson=1"])
def test_only_a_passed_evaluation_is_recorded(route):
    store = MemoryStore()
    document = open_document(store, route)
    assert not evaluate_document(document).is_passed()
    assert not document.is_lesson_passed()
    edit_code(document, document.lesson.solution_code)
    assert evaluate_document(document).is_passed()
    assert open_document(store, route).list_passed_ids() == [document.lesson.id]


def test_evaluation_selects_the_worst_seed_and_ignores_the_goal_in_another_setup():
    document = edit_code(
        open_document(MemoryStore(), "snake?lesson=2&mode=walls&size=7x7"), EXAMPLE_CODE["snake"]
    )
    evaluation = evaluate_document(document)
    bot = runpy.run_path(str(EXAMPLES_DIRECTORY / "snake_bot.py"))["bot"]
    play = import_bot_api("snake").play
    scores = [play(bot, mode="walls", size="7x7", seed=seed).score for seed in range(TEST_SEED_COUNT)]
    assert evaluation.get_metric_values(evaluation.user_results) == scores
    assert document.setup["seed"] == scores.index(min(scores))
    assert not document.is_lesson_passed()
    assert "only in Snake Walls" in evaluation.format_verdict()


def test_builtin_results_are_cached_by_setup():
    cache = {}
    setup = parse_bot_setup("snake/walls?size=5x5")
    run_to_completion(
        Evaluation("", setup, None, cache).play_builtin_games(SandboxHarness().client, lambda: None)
    )
    assert len(Evaluation("", setup.replace_values(seed=3), None, cache).builtin_results) == TEST_SEED_COUNT
    assert Evaluation("", parse_bot_setup("snake/walls?size=6x6"), None, cache).builtin_results == []


def test_corrupt_responses_still_give_a_valid_worst_seed():
    for seed in range(200):
        evaluation = Evaluation("bot = lambda _: 'up'", parse_bot_setup("snake/walls?size=5x5"), None, {})
        client = SandboxHarness(partial(corrupt_response, random.Random(seed))).client
        run_to_completion(evaluation.play_user_games(client, evaluation.format_verdict))
        assert 0 <= evaluation.get_worst_seed() < TEST_SEED_COUNT


@pytest.mark.parametrize("course", COURSES, ids=lambda course: course.name)
def test_course_has_the_default_mode_of_its_bot_api(course):
    assert course.default_mode_name == import_bot_api(course.name).DEFAULT_MODE
