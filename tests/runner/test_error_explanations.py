from pathlib import Path

import pytest

from game.runner.bot_loader import load_bot_from_source
from game.runner.error_explanations import RULES, explain_error
from game.snake import api as snake_api
from game.tetris import api as tetris_api

BOT = "def bot(board):\n    "
SNAKE_CASES = [
    (BOT + "if True:\n\treturn 'up'", "tabs and spaces"),
    ("def bot(board):\nreturn 'up'", "four more spaces"),
    (BOT + "x = 1\n      return 'up'", "too many spaces"),
    (BOT + "if True:\n        x = 1\n      return 'up'", "doesn’t line up"),
    (BOT + "if True\n        return 'up'", "end with a colon"),
    (BOT + "if board.heading = 'up':\n        return 'up'", "write =="),
    (BOT + "return 'up", "no closing one"),
    (BOT + "print(board.head\n    return 'up'", "This ( has no closing"),
    (BOT + "print(board.head))", "no opening bracket"),
    (BOT + "print(board.head board.body)", "comma"),
    (BOT + "return “up”", "pasted quote"),
    (BOT + "pass\nreturn 'up'", "inside a function"),
    (BOT + "print 'hello'", "print needs brackets"),
    (BOT + "x = = 1", "can’t read this line"),
    ("count = 0\n" + BOT + "count += 1", "global count"),
    ("def bot():\n    return 'up'", "exactly one parameter"),
    (BOT + "board.beyond(board.head)", "gives beyond too few"),
    (BOT + "board.is_free(1, 2)", "gives is_free the wrong number"),
    (BOT + "x, y = board.bonus", "is None"),
    (BOT + "board.head()", "value (tuple), not a function"),
    (BOT + "board.is_free[0]", "call it with round brackets"),
    (BOT + "board.width[0]", "this value (number)"),
    (BOT + "for x in board.width: pass", "range(number)"),
    (BOT + "print('score ' + board.score)", "str(number)"),
    (BOT + "board.head > 3", "(tuple and number)"),
    (BOT + "board.head - board.foods[0]", "x, y = cell"),
    (BOT + "board.head['x']", "whole number"),
    (BOT + "board.head[0] = 1", "can’t be changed"),
    (BOT + "{[1, 2]}", "as a tuple"),
    (BOT + "board.heading = 'up'", "only read the game"),
    (BOT + "board.rival.head", "before .head is None"),
    (BOT + "board.head.x", "A cell is a tuple"),
    (BOT + "[].pop()", "list is empty"),
    (BOT + "board.foods[1]", "count from 0"),
    (BOT + "{'up': 1}['Up']", "no key 'Up'"),
    (BOT + "min([])", "min was given an empty list"),
    (BOT + "x, y = board.foods", "board.foods[0]"),
    (BOT + "board.beyond(board.head, 'north')", "A direction is"),
    (BOT + "1 / board.score", "divides by zero"),
    (BOT + "return bot(board)", "keeps calling itself"),
    (BOT + "seen = {1}\n    for x in seen: seen.add(x + 1)", "Loop over a copy"),
    ("import pygmae", "no module pygmae"),
    (BOT + "print('up')", "without reaching a return"),
    (BOT + "return 'Up'", "in lowercase and in quotes"),
    ("def robot(board):\n    return 'up'", "by the name bot"),
    (BOT + "board.food", "Did you mean board.foods?"),
    (BOT + "board.direction", "Did you mean board.heading?"),
    (BOT + "board.isFree", "Did you mean board.is_free?"),
    (BOT + "board.qqq", "The Reference lists"),
    (BOT + "return up", 'needs quotes: "up"'),
    (BOT + "return true", "as True"),
    (BOT + "DIRECTIONS[0]", "from game.snake.api import DIRECTIONS"),
    ("def bot(game):\n    return heading", "Did you mean game.heading?"),
    (BOT + "random.random()", "import random"),
    (BOT + "return choice", "no variable or function choice"),
]
TETRIS_CASES = [
    ("def bot(turn):\n    return turn.placements", "one item of turn.placements"),
    ("def bot(turn):\n    return turn.moves[0]", "Did you mean turn.placements?"),
    ("def bot(turn):\n    return turn.stak", "Did you mean turn.stack?"),
    ("def bot(turn):\n    return turn.stack.hole", "Did you mean stack.holes?"),
]
CASES = [(snake_api, *case) for case in SNAKE_CASES] + [(tetris_api, *case) for case in TETRIS_CASES]


def explain_failure(api, source):
    with pytest.raises(Exception) as failure:
        api.play(load_bot_from_source(source, Path("bot.py"), 0))
    return explain_error(failure.value.__cause__ or failure.value)


@pytest.mark.parametrize(("api", "source", "expected"), CASES, ids=[expected for _, _, expected in CASES])
def test_real_error_gets_the_expected_explanation(api, source, expected):
    assert expected in explain_failure(api, source)


def test_every_rule_is_reached_by_a_real_error():
    explanations = [explain_failure(api, source) for api, source, _ in CASES]
    for rule in RULES:
        literal_text = max(rule.explanation.replace("{1}", "{0}").split("{0}"), key=len)
        assert any(literal_text in explanation for explanation in explanations), rule


def test_unknown_error_has_no_explanation():
    class UnprintableError(TypeError):
        def __str__(self):
            raise ValueError

    assert explain_error(OSError("disk")) == ""
    assert explain_error(UnprintableError()) == ""
