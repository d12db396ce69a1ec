"""The server inside the workshop's sandbox. It runs a user's code through the bot API, one request at a time.

See workshop/protocol.py for the messages, and workshop/sandbox_client.py for the caller.
"""

import io
import json
import linecache
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from game.catalogue import CABINETS
from game.core.api import BotFunction, Episode
from game.core.setup import parse_link
from game.runner.bot_api import import_bot_api
from game.runner.bot_loader import get_frames_in_file, load_bot_from_source
from game.runner.debug_server import DebugServer, SandboxServices
from game.runner.game_diagnosis import RecordedGame, diagnose_game
from game.runner.highlight_canvas import HighlightCanvas
from game.runner.mirrored_game import GameUpdate, MirroredGame
from game.runner.sandbox_runtime import reset_logging
from game.runner.tracer import Target
from game.workshop.diagnosis import Diagnosis, encode_diagnosis
from game.workshop.protocol import (
    INVALID_RESPONSE_MESSAGE,
    NO_LINE_NUMBER,
    STATUS_ERROR,
    STATUS_OK,
    STATUS_RUNNING,
    Response,
    format_flag,
    format_response,
)

BOT_FILE_NAME = "bot.py"
MAX_OUTPUT_LENGTH = 10_000  # characters printed during one request
MAX_TRACEBACK_LENGTH = 10_000
MAX_TRACEBACK_FRAME_COUNT = 20
MAX_EXCEPTION_MESSAGE_LENGTH = 2000
TEST_TIME_SLICE_SECONDS = 0.03  # a test game responds this often, so that the page's timeout doesn't expire
TIMEOUT_MESSAGE = (
    "Stopped: your bot took more than 3 seconds over one answer. Is there a loop that never ends?"
)
OUTPUT_LIMIT_MESSAGE = f"Stopped: your bot printed more than {MAX_OUTPUT_LENGTH:,} characters for one answer."


class OutputLimitExceeded(BaseException):
    """Derives from BaseException, so that a bot's `except Exception` doesn't catch it."""


class BoundedOutput(io.StringIO):
    """Captures stdout and stderr, and raises OutputLimitExceeded after MAX_OUTPUT_LENGTH characters."""

    def write(self, text: str) -> int:
        remaining_length = MAX_OUTPUT_LENGTH - self.tell()
        if super().write(text[:remaining_length]) < len(text):
            raise OutputLimitExceeded
        return len(text)

    def discard_text(self) -> None:
        self.seek(0)
        self.truncate()

    def close(self) -> None:
        """Stay open, since every later bot writes to this stream too."""


def get_explanation(error: BaseException, error_message: str) -> str:
    """Return a sentence for beginners about `error`, to go with `error_message`, or ""."""
    if not isinstance(error, Exception):  # a timeout, the output limit or an exit
        return ""
    # Imported late, so that a correct bot never waits for it.
    from game.runner.error_explanations import explain_error

    return explain_error(error, error_message)


def create_error_response(failure: BaseException) -> Response:
    """Return the line to mark, and a traceback with only the user's own frames."""
    error = failure.__cause__ or failure
    frames = get_frames_in_file(BOT_FILE_NAME, error)
    line_number = frames[-1].lineno if frames else None
    if isinstance(error, SyntaxError) and error.filename == BOT_FILE_NAME:
        line_number = error.lineno
    if isinstance(error, OutputLimitExceeded):
        message = OUTPUT_LIMIT_MESSAGE
    elif isinstance(error, KeyboardInterrupt):  # sandbox_worker.js signals a timeout with SIGINT
        message = TIMEOUT_MESSAGE
    elif failure.__cause__:
        message = "".join(traceback.TracebackException.from_exception(error).format_exception_only())
    else:
        message = str(error)
    stack_text = ""
    if frames:
        frame_texts = traceback.format_list(frames[-MAX_TRACEBACK_FRAME_COUNT:])
        stack_text = "Traceback (most recent call last):\n" + "".join(frame_texts)
    error_message = stack_text[-MAX_TRACEBACK_LENGTH:] + message[:MAX_EXCEPTION_MESSAGE_LENGTH]
    return Response(
        STATUS_ERROR,
        [str(line_number or NO_LINE_NUMBER)],
        error_message,
        payload=get_explanation(error, message),
    )


def create_restart_response() -> Response:
    """Return the error for a request that continues a game which was lost when the sandbox restarted."""
    return Response(STATUS_ERROR, [str(NO_LINE_NUMBER)], INVALID_RESPONSE_MESSAGE)


def load_user_bot(code: str, seed: int) -> BotFunction:
    """Return the function `bot` from `code`, and register `code` so that tracebacks can quote its lines."""
    lines = [line + "\n" for line in code.split("\n")]
    linecache.cache[BOT_FILE_NAME] = len(code), None, lines, BOT_FILE_NAME
    reset_logging()
    return load_bot_from_source(code, Path(BOT_FILE_NAME), seed)


class SandboxServer:
    """Holds one mirrored game and one test game, which are independent of each other.

    `extend_timeout(duration_ms)` postpones the interrupt of the current request.
    """

    def __init__(self, extend_timeout: Callable[[int], object] = lambda duration_ms: None) -> None:
        self.output = BoundedOutput()  # never replaced, since a bot or a log handler may hold a reference
        self.mirrored_game: MirroredGame | None = None
        self.debug_server: DebugServer | None = None  # of the mirrored game
        self.debug_services = SandboxServices(
            BOT_FILE_NAME, lambda: self.output, create_error_response, extend_timeout
        )
        self.step_responses: Iterator[Response] = iter(())
        self.test_responses: Iterator[Response] = iter(())
        self.recorded_game: RecordedGame | None = None  # the latest test game, if a user's bot played it
        # Imported now, so that the time doesn't count against the first request's timeout.
        self.bot_apis = {
            cabinet.name: import_bot_api(cabinet.name) for cabinet in CABINETS if cabinet.workshop
        }
        self.handlers: dict[str, Callable[..., Response]] = {
            "ping": self.handle_ping,
            "start_game": self.handle_start_game,
            "get_inputs": self.handle_get_inputs,
            "find_step": self.handle_find_step,
            "continue_find_step": self.handle_continue_find_step,
            "get_traced_inputs": self.handle_get_traced_inputs,
            "start_test_game": self.handle_start_test_game,
            "continue_test_game": self.handle_continue_test_game,
            "diagnose_test_game": self.handle_diagnose_test_game,
        }

    def handle_request(self, request_text: str) -> str:
        """Return the formatted response. Any exception becomes a response with STATUS_ERROR."""
        request = json.loads(request_text)
        self.output.discard_text()
        try:
            with redirect_stdout(self.output), redirect_stderr(self.output):
                response = self.handlers[request["method"]](*request["arguments"])
        except BaseException as failure:
            response = create_error_response(failure)
        response.output += self.output.getvalue()
        return format_response(response)

    def handle_ping(self) -> Response:
        return Response(STATUS_OK)

    def handle_start_game(self, link: str, seat: int, code: str, is_loading_deferred: bool) -> Response:
        setup = parse_link(link, CABINETS)
        agent_type = self.bot_apis[setup.cabinet.name].Agent
        game = MirroredGame(setup, seat, agent_type, lambda: load_user_bot(code, setup["seed"]))
        self.mirrored_game = game
        self.debug_server = DebugServer(game, code, self.debug_services)
        if not is_loading_deferred:
            game.load_bot()
        return Response(STATUS_OK, game.format_opening_inputs())

    def handle_get_inputs(self, new_log_entries: str, game_time_ms: int) -> Response:
        """Apply the page's new inputs, call the bot, and generate its inputs on a copy of the game."""
        if self.mirrored_game is None:
            return create_restart_response()
        self.mirrored_game.apply_update(GameUpdate(new_log_entries, game_time_ms))
        return self.mirrored_game.make_decision(HighlightCanvas(self.mirrored_game.geometry))

    def handle_find_step(
        self, decision_index: int, update: list[Any], target: list[Any], shown_names: list[str]
    ) -> Response:
        if self.debug_server is None:
            return create_restart_response()
        self.step_responses = self.debug_server.find_step(
            decision_index, GameUpdate(*update), Target(*target), shown_names
        )
        return next(self.step_responses)

    def handle_continue_find_step(self) -> Response:
        return next(self.step_responses, create_restart_response())

    def handle_get_traced_inputs(self, decision_index: int) -> Response:
        return (
            self.debug_server.get_result(decision_index) if self.debug_server else create_restart_response()
        )

    def handle_start_test_game(self, link: str, code: str | None, count_limit: int) -> Response:
        """Start a game for `code`, or for the built-in bot if it is None. `count_limit` 0 is no limit."""
        setup = parse_link(link, CABINETS)
        self.recorded_game = None
        bot = None if code is None else load_user_bot(code, setup["seed"])
        episode = Episode(setup, self.bot_apis[setup.cabinet.name].Agent, [bot is not None])
        if count_limit:
            episode.agents[0].max_count = count_limit
        if code and bot:
            self.recorded_game = RecordedGame(episode, bot, code)
            bot = self.recorded_game.call_bot
        self.test_responses = self.play_test_game(episode, bot)
        return Response(STATUS_RUNNING)

    def handle_continue_test_game(self) -> Response:
        return next(self.test_responses, create_restart_response())

    def handle_diagnose_test_game(self, rule_name: str, syntax_name: str) -> Response:
        game = self.recorded_game
        return encode_diagnosis(diagnose_game(game, rule_name, syntax_name) if game else Diagnosis())

    def play_test_game(self, episode: Episode, bot: BotFunction | None) -> Iterator[Response]:
        """Yield STATUS_RUNNING after each time slice, and finally the result of seat 0."""
        agent = episode.agents[0]
        slice_end_time = time.monotonic() + TEST_TIME_SLICE_SECONDS
        for pending_agent in episode.pending_agents:
            if pending_agent and bot:
                agent.request_choice(bot)
                self.output.discard_text()  # a test shows no output, but limits it for each decision
            if agent.failure:
                break
            if time.monotonic() > slice_end_time:
                yield Response(STATUS_RUNNING)
                slice_end_time = time.monotonic() + TEST_TIME_SLICE_SECONDS
        if agent.failure and bot:
            raise agent.failure
        result = episode.get_result(agent)
        flags = [format_flag(result.won), format_flag(result.drawn)]
        yield Response(STATUS_OK, [*flags, str(result.score), str(result.count), str(max(result.time, 0))])
