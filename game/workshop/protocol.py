"""The messages between the page and the sandbox. Both sides import this module.

A request is a JSON object with `method` and `arguments`. A response is five fields separated by form feeds:
a status, values separated by spaces, an error message, a payload (see debug_protocol.py) and the bot's
printed output. A user's code can forge any response, so the page validates every field. It isn't JSON,
since MicroPython's parser accepts bad input.

    Method               Arguments                      Status and values
    ping                                                ok
    start_game           link, seat, code, is deferred  ok (DELAY_MS ACTION)..., before the first decision
    get_inputs           new log entries, game time     ok (DELAY_MS ACTION)...
    find_step            decision, update, target, ...  running, or ok
    continue_find_step                                  running, or ok
    get_traced_inputs    decision                       as get_inputs
    start_test_game      link, code, count limit        running
    continue_test_game                                  running, or ok WON DRAWN SCORE COUNT TIME_MS
    diagnose_test_game   rule name, syntax name         ok MOVE_NUMBER IS_VIOLATION (see diagnosis.py)

Any method can instead respond with `error LINE_NUMBER`, whose payload is an explanation for beginners.
"""

from __future__ import annotations

import json

from game.core.encoding import is_decimal_integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

STATUS_OK = "ok"
STATUS_RUNNING = "running"
STATUS_ERROR = "error"

FIELD_SEPARATOR = "\f"
FIELD_COUNT = 5
WAIT_ACTION = "."  # encodes the empty action, which only advances the game
NO_LINE_NUMBER = 0
MAX_INPUT_COUNT = 500  # for one decision
MAX_INPUT_DELAY_MS = 5000
MAX_DIGIT_COUNT = 9
MAX_EXPLANATION_LENGTH = 500
TEST_RESULT_VALUE_COUNT = 5
INVALID_RESPONSE_MESSAGE = "Stopped: your bot’s code broke the Python that runs it. Press Run to try again."


class SandboxError(Exception):
    """The bot can't continue. `message` and `explanation` are for its author, and `line_number` is marked."""

    def __init__(self, message: str, line_number: int = NO_LINE_NUMBER, explanation: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.line_number = line_number
        self.explanation = explanation


class Response:
    """A response whose `values` have not been validated."""

    def __init__(
        self,
        status: str,
        values: Sequence[str] = (),
        error_message: str = "",
        output: str = "",
        payload: str = "",
    ) -> None:
        self.status = status
        self.values = values
        self.error_message = error_message
        self.output = output
        self.payload = payload


class GameResult:
    """The result of one test game, with the attributes that a `Metric` reads."""

    def __init__(self, seed: int, won: bool, drawn: bool, score: int, count: int, time: int) -> None:
        self.seed = seed
        self.won = won
        self.drawn = drawn
        self.score = score
        self.count = count
        self.time = time


def format_request(method: str, arguments: Sequence[object]) -> str:
    return json.dumps({"method": method, "arguments": arguments})


def format_response(response: Response) -> str:
    error_message = response.error_message.replace(FIELD_SEPARATOR, " ")
    payload = response.payload.replace(FIELD_SEPARATOR, " ")
    values = " ".join(response.values)
    return FIELD_SEPARATOR.join([response.status, values, error_message, payload, response.output])


def parse_response(text: str) -> Response:
    fields = text.split(FIELD_SEPARATOR, FIELD_COUNT - 1)
    if len(fields) != FIELD_COUNT:
        raise SandboxError(INVALID_RESPONSE_MESSAGE)
    status, joined_values, error_message, payload, output = fields
    values = joined_values.split(" ", 2 * MAX_INPUT_COUNT - 1) if joined_values else []
    return Response(status, values, error_message, output, payload)


def parse_integer(text: str) -> int:
    if not is_decimal_integer(text, MAX_DIGIT_COUNT):
        raise SandboxError(INVALID_RESPONSE_MESSAGE)
    return int(text)


def parse_flag(text: str) -> bool:
    if text not in ("0", "1"):
        raise SandboxError(INVALID_RESPONSE_MESSAGE)
    return text == "1"


def format_flag(value: bool) -> str:
    return "1" if value else "0"


def check_status(response: Response, expected_statuses: Sequence[str]) -> None:
    """Raise the error that `response` reports, or a generic one if its status is unexpected."""
    if response.status == STATUS_ERROR and len(response.values) == 1:
        message = response.error_message.strip() or INVALID_RESPONSE_MESSAGE
        explanation = response.payload[:MAX_EXPLANATION_LENGTH]
        raise SandboxError(message, parse_integer(response.values[0]), explanation)
    if response.status not in expected_statuses:
        raise SandboxError(INVALID_RESPONSE_MESSAGE)


def parse_inputs(values: Sequence[str], valid_actions: Sequence[str]) -> list[tuple[int, str]]:
    """Return the `(delay_ms, action)` pairs in `values`.

    Delays count from the request's game time. The last must be positive, or the game would never advance.
    """
    if len(values) % 2:
        raise SandboxError(INVALID_RESPONSE_MESSAGE)
    inputs = []
    previous_delay_ms = 0
    for index in range(0, len(values), 2):
        delay_ms = parse_integer(values[index])
        action = values[index + 1]
        is_valid_action = action == WAIT_ACTION or action in valid_actions
        if not (is_valid_action and previous_delay_ms <= delay_ms <= MAX_INPUT_DELAY_MS):
            raise SandboxError(INVALID_RESPONSE_MESSAGE)
        inputs.append((delay_ms, "" if action == WAIT_ACTION else action))
        previous_delay_ms = delay_ms
    if previous_delay_ms == 0:
        raise SandboxError(INVALID_RESPONSE_MESSAGE)
    return inputs


def parse_game_result(values: Sequence[str], seed: int) -> GameResult:
    if len(values) != TEST_RESULT_VALUE_COUNT:
        raise SandboxError(INVALID_RESPONSE_MESSAGE)
    won, drawn = [parse_flag(value) for value in values[:2]]
    score, count, time_ms = [parse_integer(value) for value in values[2:]]
    return GameResult(seed, won, drawn, score, count, time_ms)
