"""Every name in public_names.txt exists, and accepts its keywords at their listed positions."""

import importlib
import inspect
import re
from pathlib import Path

import pytest

from game.core.effects import Effects
from game.core.game import Game
from game.core.setup import Setup
from game.core.view import View
from game.gym import SnakeEnv, TetrisEnv
from game.snake.modes import SNAKE
from game.tetris.api import play

ENTRY_PATTERN = re.compile(r"(?P<module>[\w.]+)(?: (?P<name>[\w.]+)(?:\((?P<keywords>[\w, ]*)\))?)?")
LINES = Path(__file__).with_name("public_names.txt").read_text("utf-8").splitlines()
ENTRIES = [line for line in LINES if line and not line.startswith("#")]


@pytest.fixture(scope="module")
def instances():
    """An instance of each class whose constructor sets public attributes, by class name."""
    turns = []
    result = play(lambda turn: turns.append(turn) or turn.placements[0])
    setup = Setup(SNAKE, SNAKE.modes[0], seed=0)
    game = Game(setup)
    environments = [SnakeEnv(), TetrisEnv()]
    for environment in environments:
        environment.reset(seed=0)
    objects = [result, turns[0], SNAKE, setup.mode, setup, game, Effects(View(game)), *environments]
    return {type(instance).__name__: instance for instance in objects}


@pytest.mark.parametrize("entry", ENTRIES)
def test_public_name_exists_with_its_keywords(entry, instances):
    match = ENTRY_PATTERN.fullmatch(entry)
    target = importlib.import_module(match["module"])
    name, _, member_name = (match["name"] or "").partition(".")
    if name:
        target = getattr(target, name)
    if member_name:
        target = getattr(instances.get(name, target), member_name)
    if match["keywords"] is not None:
        expected_keywords = re.findall(r"\w+", match["keywords"])
        keywords = [keyword for keyword in inspect.signature(target).parameters if keyword != "self"]
        assert keywords[: len(expected_keywords)] == expected_keywords
