"""What reaches the workshop's console: every kind of output, and the explanation of an error."""

import logging

import pytest

from game.runner.sandbox_server import SandboxServer
from game.workshop.protocol import (
    MAX_EXPLANATION_LENGTH,
    STATUS_ERROR,
    Response,
    SandboxError,
    check_status,
    format_request,
    parse_response,
)
from tests.workshop.sandbox_harness import BotSessionHarness

GAME_LINK = "snake/walls?size=10x10&seed=0"


@pytest.fixture(autouse=True)
def isolate_logging(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.WARNING)


def call_method(server, method, *arguments):
    return parse_response(server.handle_request(format_request(method, arguments)))


def get_first_move_output(server, setup_code, statement):
    code = f"{setup_code}\ndef bot(board):\n    {statement}\n    return 'up'"
    call_method(server, "start_game", GAME_LINK, 0, code, False)
    return call_method(server, "get_inputs", "", 0).output


@pytest.mark.parametrize(
    ("setup_code", "statement", "expected_output"),
    [
        ("from sys import stdout", "stdout.write('out')", "out"),
        ("from sys import stderr", "print('err', file=stderr)", "err\n"),
        ("import sys; sys.stdout.close()", "print('open')", "open\n"),
        ("import logging; logging.basicConfig(level='INFO')", "logging.info('a')", "INFO:root:a\n"),
        ("import logging", "logging.warning('b'); logging.info('c')", "WARNING:root:b\n"),
        (
            "import logging; log = logging.getLogger('bot'); log.addHandler(logging.StreamHandler())",
            "log.error('once')",
            "once\n",
        ),
    ],
)
def test_output_reaches_the_console_in_every_run(setup_code, statement, expected_output):
    server = SandboxServer()
    get_first_move_output(server, "import logging; logging.basicConfig(level=0, format='old')", "pass")
    assert [get_first_move_output(server, setup_code, statement) for _ in range(2)] == [expected_output] * 2


def get_bot_error(statement):
    harness = BotSessionHarness(GAME_LINK, f"def bot(board):\n    {statement}")
    harness.play_game()
    return harness.user_bot.error


@pytest.mark.parametrize(
    ("statement", "expected_message", "expected_explanation"),
    [
        ("return up", "NameError", 'it needs quotes: "up"'),
        ("if True", "SyntaxError", "must end with a colon"),
        ("pass", "returned None", "without reaching a return"),
        ("return board.direction", "AttributeError", "Did you mean board.heading?"),
    ],
)
def test_error_has_a_separate_explanation(statement, expected_message, expected_explanation):
    error = get_bot_error(statement)
    assert expected_message in error.message
    assert expected_explanation in error.explanation
    assert expected_explanation not in error.message


def test_suggestion_that_python_makes_is_not_repeated():
    error = get_bot_error("return board.food")
    assert "Did you mean: 'foods'?" in error.message
    assert error.explanation == "board has no food. The Reference lists what it has."


def test_forged_explanation_is_truncated():
    with pytest.raises(SandboxError) as error_info:
        check_status(Response(STATUS_ERROR, ["1"], "Error", payload="x" * 100_000), ())
    assert len(error_info.value.explanation) == MAX_EXPLANATION_LENGTH
