"""The page's client of runner/sandbox_server.py, with one coroutine for each operation."""

from __future__ import annotations

from game.workshop.debug_protocol import parse_highlights
from game.workshop.protocol import (
    STATUS_OK,
    STATUS_RUNNING,
    check_status,
    format_request,
    parse_game_result,
    parse_inputs,
    parse_response,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.workshop.debug_protocol import Highlight
    from game.workshop.protocol import GameResult, Response

    OutputCallback = Callable[[str], object]
    Inputs = list[tuple[int, str]]  # (delay_ms, action)


class DecisionRequest:
    """Asks for decision `decision_index`, with the entries that the input log has gained since the last."""

    def __init__(
        self, decision_index: int, new_log_entries: str, game_time_ms: int, valid_actions: Sequence[str]
    ) -> None:
        self.decision_index = decision_index
        self.new_log_entries = new_log_entries
        self.game_time_ms = game_time_ms
        self.valid_actions = valid_actions


class Decision:
    """The inputs that carry out one answer of the bot, and what it has drawn."""

    def __init__(self, inputs: Inputs, highlights: Sequence[Highlight]) -> None:
        self.inputs = inputs
        self.highlights = highlights


def parse_decision(response: Response, valid_actions: Sequence[str]) -> Decision:
    return Decision(parse_inputs(response.values, valid_actions), parse_highlights(response.payload))


class SandboxClient:
    """`send_request(text)` delivers a request and returns the response. Methods may raise SandboxError."""

    def __init__(self, send_request: Callable[[str], Coroutine[str]]) -> None:
        self.send_request = send_request

    def call_method(
        self,
        method: str,
        arguments: Sequence[object] = (),
        expected_statuses: Sequence[str] = (STATUS_OK,),
        on_output: OutputCallback | None = None,
    ) -> Coroutine[Response]:
        """Return the response to `method`. Printed output goes to `on_output`, even if the call failed."""
        response = parse_response((yield from self.send_request(format_request(method, arguments))))
        if response.output and on_output:
            on_output(response.output)
        check_status(response, expected_statuses)
        return response

    def wait_until_ready(self) -> Coroutine[None]:
        yield from self.call_method("ping")

    def start_game(
        self, setup: Setup, seat: int, code: str, on_output: OutputCallback, is_loading_deferred: bool = False
    ) -> Coroutine[Inputs]:
        """Seat `code` in the sandbox's own copy of a new game. Return the inputs before its first decision.

        With `is_loading_deferred`, the code is loaded by that decision, so that the debugger can trace it.
        """
        arguments = [setup.format_link(setup.mode.options), seat, code, is_loading_deferred]
        response = yield from self.call_method("start_game", arguments, on_output=on_output)
        return parse_inputs(response.values, setup.cabinet.actions) if response.values else []

    def get_decision(self, request: DecisionRequest, on_output: OutputCallback) -> Coroutine[Decision]:
        arguments = [request.new_log_entries, request.game_time_ms]
        response = yield from self.call_method("get_inputs", arguments, on_output=on_output)
        return parse_decision(response, request.valid_actions)

    def play_test_game(self, setup: Setup, code: str | None, count_limit: int) -> Coroutine[GameResult]:
        """Play a whole game in the sandbox with `code`, or with the built-in bot if that is None."""
        statuses = (STATUS_RUNNING, STATUS_OK)
        response = yield from self.call_method(
            "start_test_game", [setup.format_link(), code, count_limit], statuses
        )
        while response.status == STATUS_RUNNING:
            response = yield from self.call_method("continue_test_game", (), statuses)
        return parse_game_result(response.values, setup["seed"])
