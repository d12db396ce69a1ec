"""The page's client of runner/debug_server.py. Its coroutines may raise SandboxError."""

from __future__ import annotations

from game.workshop.debug_protocol import parse_step
from game.workshop.protocol import STATUS_OK, STATUS_RUNNING
from game.workshop.sandbox_client import parse_decision

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.scheduler import Coroutine
    from game.workshop.debug_protocol import TraceStep
    from game.workshop.sandbox_client import Decision, DecisionRequest, OutputCallback, SandboxClient


def find_step(
    client: SandboxClient,
    request: DecisionRequest,
    target_kind: str,
    step_index: int,
    breakpoints: Sequence[int],
    shown_names: Sequence[str],
) -> Coroutine[TraceStep | None]:
    """Trace the decision of `request`, and return the step that the target selects, if there is one."""
    statuses = (STATUS_RUNNING, STATUS_OK)
    update = [request.new_log_entries, request.game_time_ms]
    arguments = [request.decision_index, update, [target_kind, step_index, breakpoints], shown_names]
    response = yield from client.call_method("find_step", arguments, statuses)
    while response.status == STATUS_RUNNING:
        response = yield from client.call_method("continue_find_step", (), statuses)
    if not response.payload:
        return None
    step = parse_step(response.payload)
    step.output = response.output
    return step


def get_traced_decision(
    client: SandboxClient, request: DecisionRequest, on_output: OutputCallback | None
) -> Coroutine[Decision]:
    """Return the result of the decision that `find_step` has traced, or raise its error."""
    response = yield from client.call_method(
        "get_traced_inputs", [request.decision_index], on_output=on_output
    )
    return parse_decision(response, request.valid_actions)
