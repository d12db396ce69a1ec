"""Fuzzing of what a host sends, and of the source code that the runner inspects."""

import ast
import json
import random

import pytest

from game.core.errors import BadInput
from game.runner.entrant_listing import is_bot_source
from game.runner.lint_server import count_code_units, find_diagnostics
from game.runner.protocol import Failure, parse_response
from tools.fuzzing import generate_accepted, generate_json_mutations, generate_mutations, scale_count

RESPONSE = {"answers": ["up", 3, None, {"message": " raised.", "traceback": "Here"}], "is_exclusive": True}
CALL_COUNT = 4
STATEMENTS = [
    "def bot(board):\n    return 'up'",
    "def  bot (board) : pass",
    "bot = print",
    "bot: object = print",
    "from helper import bot",
    "from helper import (a, bot)",
    "from helper import play as bot",
    "from helper import (\n    a,\n    bot,\n)",
    "import random",
    "def robot(board):\n    pass",
    "def bot_helper(board):\n    bot = 1",
    "from bot import helper",
    "from helper import bot as other",
    "bottom = 1",
    "bot == 1",
    "bot(board=1)",
    "print(bot)",
    "# def bot(board):",
    "a = 1  # bot = 1",
]


def require_response(text):
    response = parse_response(text, CALL_COUNT)
    if response is None:
        raise BadInput(text)
    return response


def test_accepted_response_has_the_answers_of_its_text():
    expected_answers = ["up", 3, None, Failure(" raised.", "Here")]
    assert require_response(json.dumps(RESPONSE)) == (expected_answers, True)
    texts = [*map(json.dumps, generate_json_mutations([RESPONSE], scale_count(500)))]
    texts += generate_mutations([json.dumps(RESPONSE)], scale_count(500))
    for text, response in generate_accepted(require_response, texts, BadInput):
        assert 1 <= len(response.answers) <= CALL_COUNT
        for answer, value in zip(response.answers, json.loads(text)["answers"], strict=True):
            if isinstance(answer, Failure):
                assert answer.message and answer == (value["message"], value["traceback"])
            else:
                assert answer == value and type(answer) in (str, int, type(None))


def binds_bot(source):
    """Return whether, according to Python's parser, a top-level statement of `source` binds `bot`."""
    for statement in ast.parse(source).body:
        match statement:
            case ast.FunctionDef("bot") | ast.Assign([ast.Name("bot")]) | ast.AnnAssign(ast.Name("bot")):
                return True
            case ast.ImportFrom(names=names) if "bot" in [alias.asname or alias.name for alias in names]:
                return True
    return False


def test_is_bot_source_agrees_with_the_python_parser():
    rng = random.Random(0)
    for _ in range(scale_count(300)):
        source = "\n".join(rng.choices(STATEMENTS, k=rng.randint(1, 3)))
        data = source.replace("\n", rng.choice(["\n", "\r\n", "\r"])).encode(
            rng.choice(["utf-8", "utf-8-sig", "utf-16"])
        )
        assert is_bot_source(data) == binds_bot(source), source


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_diagnostics_are_inside_their_lines_and_report_each_syntax_error():
    sample = "import math\n\ndef bot(board):\n    é = f'{board}😀'\n    return [é, missing][0]\n"
    for code in generate_mutations([sample], scale_count(150)):
        diagnostics = find_diagnostics(code)
        for diagnostic in diagnostics:
            line = code.split("\n")[diagnostic.line_number - 1]
            assert 0 <= diagnostic.start <= diagnostic.end <= count_code_units(line), code
        try:
            ast.parse(code)
        except SyntaxError:
            assert [diagnostic.severity for diagnostic in diagnostics] == ["error"]
