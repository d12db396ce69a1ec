"""The debugger's side in the sandbox. It traces the decisions of one mirrored game, and serves their steps.

The traces of the latest decisions are cached. For any other step, the bot is reloaded and called on
each earlier position again, which rebuilds its global state and that of `random`.
"""

import time
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from inspect import CO_OPTIMIZED
from types import CodeType
from typing import NamedTuple, Protocol

from game.runner.highlight_canvas import HighlightCanvas
from game.runner.mirrored_game import GameUpdate, MirroredGame
from game.runner.tracer import Target, Trace, Tracer
from game.workshop.debug_protocol import KIND_ERROR, TARGET_INDEX, Scope, TraceStep, Variable, format_step
from game.workshop.protocol import STATUS_OK, STATUS_RUNNING, Response

MAX_CACHED_DECISION_COUNT = 12
PREFETCHED_DECISION_COUNT = 8  # traced before the requested one in a replay, so that stepping back is quick
MAX_OPTIONAL_REPLAY_STEP_COUNT = 200_000  # estimated, for a replay that only finds what has changed
TIME_SLICE_SECONDS = 0.03  # a replay responds this often, so that the page's timeout doesn't expire
TRACING_ALLOWANCE_MS = 1500  # added to the bot's timeout, which the tracer's own work must not consume


class CapturedOutput(Protocol):
    def tell(self) -> int: ...
    def getvalue(self) -> str: ...
    def discard_text(self) -> None: ...


class SandboxServices(NamedTuple):
    """What the debugger uses of the sandbox's server."""

    file_name: str
    get_output: Callable[[], CapturedOutput]
    create_error_response: Callable[[BaseException], Response]
    extend_timeout: Callable[[int], object]


class TracedDecision(NamedTuple):
    trace: Trace
    canvas: HighlightCanvas
    response: Response  # with the inputs or the error
    output: str


def list_breakable_lines(code: str, file_name: str) -> list[int]:
    """Return the lines of `code` that have bytecode, except `def` lines, in order."""
    line_numbers = set()
    definition_lines = set()
    pending_objects = []
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # loading the bot reports these
        pending_objects.append(compile(code, file_name, "exec"))
    while pending_objects:
        code_object = pending_objects.pop()
        pending_objects += [constant for constant in code_object.co_consts if isinstance(constant, CodeType)]
        own_lines = {line_number for _, _, line_number in code_object.co_lines() if line_number}
        line_numbers |= own_lines
        if code_object.co_flags & CO_OPTIMIZED and code_object.co_name.isidentifier() and len(own_lines) > 1:
            definition_lines.add(code_object.co_firstlineno)
    return sorted(line_numbers - definition_lines)


def needs_replay(trace: Trace, step_index: int, decision_index: int) -> bool:
    """Return whether the step was not recorded or, if replaying is cheap, its changes are unknown."""
    if step_index not in trace.steps:
        return True
    has_baseline = step_index in (0, trace.entry_index) or step_index - 1 in trace.steps
    if has_baseline or step_index == trace.requested_index or trace.steps[step_index].kind == KIND_ERROR:
        return False
    return (decision_index + 1) * len(trace.line_numbers) <= MAX_OPTIONAL_REPLAY_STEP_COUNT


def create_trace_step(decision: TracedDecision, step_index: int, shown_names: Sequence[str]) -> TraceStep:
    """Return a recorded step, with the cells of the innermost variable of each of `shown_names`."""
    recorded_step = decision.trace.steps[step_index]
    step_count = len(decision.trace.line_numbers)
    step = TraceStep(recorded_step.kind, step_index, step_count, recorded_step.line_number)
    step.highlights = decision.canvas.list_highlights(recorded_step.pixels)
    step.output = decision.output[: recorded_step.output_length]
    pending_names = set(shown_names)
    for recorded_scope in recorded_step.scopes:
        scope = Scope(recorded_scope.title, [])
        step.scopes.append(scope)
        for name, description, is_changed in recorded_scope.variables:
            cell_indexes = description.cell_indexes or ()
            shown_indexes = cell_indexes if name in pending_names else ()
            pending_names.discard(name)
            scope.variables.append(
                Variable(name, description.text, is_changed, bool(cell_indexes), shown_indexes)
            )
    return step


class DebugServer:
    """Debugs `code` in `game`. A generator method yields STATUS_RUNNING after each time slice."""

    def __init__(self, game: MirroredGame, code: str, services: SandboxServices) -> None:
        self.game = game
        self.code = code
        self.services = services
        self.decisions: dict[int, TracedDecision] = {}  # by decision index, oldest first
        self.replayed_updates: list[GameUpdate] = []  # during a replay, which the page may abandon
        self.breakable_lines: list[int] | None = None  # computed on first use

    def resolve_breakpoints(self, line_numbers: Collection[int]) -> set[int]:
        """Move each breakpoint on a blank line, a comment or a `def` to the next line that runs."""
        if line_numbers and self.breakable_lines is None:
            self.breakable_lines = list_breakable_lines(self.code, self.services.file_name)
        lines = self.breakable_lines or []
        indexes = [bisect_left(lines, line_number) for line_number in line_numbers]
        return {lines[index] for index in indexes if index < len(lines)}

    def find_step(
        self, decision_index: int, update: GameUpdate, target: Target, shown_names: Sequence[str]
    ) -> Iterator[Response]:
        """Finally yield the step that `target` selects. The payload is empty if there is none."""
        target = target._replace(breakpoints=self.resolve_breakpoints(target.breakpoints))
        if decision_index not in self.decisions or self.game.updates[decision_index] != update:
            yield from self.run_to_decision(decision_index, update, target)
        trace = self.decisions[decision_index].trace
        step_index = trace.find_step_index(target)
        if step_index is not None and needs_replay(trace, step_index, decision_index):
            yield Response(STATUS_RUNNING)  # each run of the bot gets its own timeout
            yield from self.run_to_decision(decision_index, update, Target(TARGET_INDEX, step_index))
            trace = self.decisions[decision_index].trace
            if step_index not in trace.steps:  # a bot that reads the clock may take another path
                step_index = max(trace.steps, default=None)
        if step_index is None:
            yield Response(STATUS_OK)
            return
        step = create_trace_step(self.decisions[decision_index], step_index, shown_names)
        yield Response(STATUS_OK, output=step.output, payload=format_step(step))

    def get_result(self, decision_index: int) -> Response:
        """Return the response that `get_inputs` would have given for a decision that has just been traced."""
        decision = self.decisions[decision_index]
        decision.response.output = decision.output
        return decision.response

    def run_to_decision(self, decision_index: int, update: GameUpdate, target: Target) -> Iterator[Response]:
        """Trace a decision. If the bot has already made it, replay the earlier ones, and drop later ones."""
        game = self.game
        if self.replayed_updates or decision_index < len(game.updates) or decision_index == 0:
            known_updates = max(self.replayed_updates, game.updates, key=len)
            self.replayed_updates = known_updates[:decision_index]
            game.restart()
            self.decisions = {}
            slice_end_time = time.monotonic() + TIME_SLICE_SECONDS
            for index, earlier_update in enumerate(self.replayed_updates):
                if index >= decision_index - PREFETCHED_DECISION_COUNT:
                    self.trace_decision(earlier_update, None)
                else:
                    game.apply_update(earlier_update)
                    game.make_decision(HighlightCanvas(game.geometry))
                    self.services.get_output().discard_text()
                if time.monotonic() > slice_end_time:
                    yield Response(STATUS_RUNNING)
                    slice_end_time = time.monotonic() + TIME_SLICE_SECONDS
            self.replayed_updates = []
        self.trace_decision(update, target)

    def trace_decision(self, update: GameUpdate, target: Target | None) -> None:
        """Make and cache the next decision. The trace of the first one includes loading the module."""
        game = self.game
        decision_index = len(game.updates)
        game.apply_update(update)
        output = self.services.get_output()
        canvas = HighlightCanvas(game.geometry)
        tracer = Tracer(self.services.file_name, target, canvas, output.tell)
        self.services.extend_timeout(TRACING_ALLOWANCE_MS)
        try:
            with tracer.monitor_execution():
                game.load_bot()
                tracer.mark_entry()
                response = game.make_decision(canvas)
        except BaseException as failure:
            response = self.services.create_error_response(failure)
            tracer.record_error(failure.__cause__ or failure, response.error_message.strip().split("\n")[-1])
        self.decisions[decision_index] = TracedDecision(tracer.trace, canvas, response, output.getvalue())
        output.discard_text()
        if len(self.decisions) > MAX_CACHED_DECISION_COUNT:
            del self.decisions[min(self.decisions)]
