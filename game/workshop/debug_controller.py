"""The debugger's logic on the page: a user's bot that can stop at a line, and step in either direction.

While the bot is stopped at a line, the session is paused before that decision's inputs, so the board is the
one that the bot sees. To go back, the session restarts and replays the recorded inputs without drawing.
"""

from __future__ import annotations

from game.core.controller import call_locally
from game.core.scheduler import FOREVER
from game.core.session import ignore_change
from game.workshop.debug_client import find_step, get_traced_decision
from game.workshop.debug_protocol import TARGET_BREAKPOINT, TARGET_ENTRY, TARGET_INDEX, TARGET_LAST
from game.workshop.debug_state import OutputHistory, ShownVariables
from game.workshop.protocol import SandboxError
from game.workshop.sandbox_controller import SandboxControllerFactory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.core.controller import RemoteCall
    from game.core.scheduler import Coroutine, Task
    from game.core.session import Session
    from game.core.setup import Setup
    from game.workshop.debug_protocol import TraceStep
    from game.workshop.sandbox_client import Decision, DecisionRequest, Inputs, OutputCallback, SandboxClient

    Command = Callable[[Session], Coroutine[None]]

NO_TARGET = ""
SEEK_SPEED = 100_000
MAX_QUEUED_COMMAND_COUNT = 30  # a held key must not go on stepping long after its release
POLL_INTERVAL_MS = 10


class Seek:
    """Runs `session` as fast as it can up to `decision_index`. Unless `is_drawn`, its view isn't updated."""

    def __init__(self, session: Session, decision_index: int, is_drawn: bool) -> None:
        self.session = session
        self.decision_index = decision_index
        self.is_drawn = is_drawn
        self.original_speed = session.speed
        self.original_on_change = session.on_change
        self.is_finished = False
        session.on_change = self.handle_change
        session.set_speed(SEEK_SPEED)

    def handle_change(self) -> None:
        if not self.session.is_running():  # the game has ended, or the user has stopped it
            self.finish()
        if self.is_drawn or self.is_finished:
            self.original_on_change()

    def finish(self) -> None:
        if not self.is_finished:
            self.is_finished = True
            self.session.on_change = self.original_on_change
            self.session.set_speed(self.original_speed)
            self.session.drain_events()


class DebugControllerFactory(SandboxControllerFactory):
    """Adds the debugger. With no target and no breakpoint, it sends the same requests as its base class.

    `on_clear_output` is called before the output is written again up to another step. Commands go through
    `enqueue_command`, so that quick presses run in order.
    """

    def __init__(
        self,
        client: SandboxClient,
        code: str,
        on_output: OutputCallback,
        remote_call: RemoteCall = call_locally,
        on_clear_output: Callable[[], object] = ignore_change,
    ) -> None:
        super().__init__(client, code, self.record_output, remote_call)
        self.write_output = on_output
        self.on_clear_output = on_clear_output
        self.breakpoints: Sequence[int] = ()  # line numbers
        self.shown_variables = ShownVariables()
        self.is_open = False  # whether the variables are on display
        self.step: TraceStep | None = None  # at which the bot is stopped
        self.step_error: SandboxError | None = None  # with which the decision ends, at its last step
        self.target_kind = NO_TARGET  # where to stop in the next decision

        self.request: DecisionRequest | None = None  # the latest
        self.requested_count = 0  # the decisions that the sandbox may have made
        self.opening_inputs: Inputs | None = None
        self.recorded_inputs: list[Inputs] = []  # by decision index
        self.output_history = OutputHistory()
        self.seek: Seek | None = None
        self.commands: list[Command] = []
        self.command_task: Task | None = None
        self.command_error: SandboxError | None = None  # for the controller to raise
        self.requested_step_index = 0

    # The controller

    def is_stepping(self) -> bool:
        return super().is_stepping() or self.target_kind != NO_TARGET

    def start_game(self, session: Session, setup: Setup, seat: int) -> Coroutine[Inputs]:
        if self.opening_inputs is None:  # otherwise this is a rewind, and the sandbox keeps its game
            is_traced = session.is_spectating and bool(self.breakpoints or self.target_kind)
            self.opening_inputs = yield from self.client.start_game(
                setup, seat, self.code, self.on_output, is_loading_deferred=is_traced
            )
        return self.opening_inputs

    def request_decision(self, session: Session, request: DecisionRequest) -> Coroutine[Inputs]:
        index = request.decision_index
        seek = self.seek
        if seek and (seek.is_finished or index >= seek.decision_index):
            seek.finish()
            self.seek = None
        if self.seek and index < len(self.recorded_inputs):
            return self.recorded_inputs[index]
        self.request = request
        is_repeated = index < self.requested_count
        self.requested_count = max(self.requested_count, index + 1)
        may_stop = session.is_spectating and not self.seek and (self.target_kind or self.breakpoints)
        if may_stop or is_repeated:
            inputs = self.accept_decision((yield from self.trace_decision(session, request)))
        else:
            inputs = yield from super().request_decision(session, request)
        if index < len(self.recorded_inputs):
            self.recorded_inputs[index] = inputs
        else:
            self.recorded_inputs.append(inputs)
        return inputs

    def trace_decision(self, session: Session, request: DecisionRequest) -> Coroutine[Decision]:
        """Pause `session` at the target or a breakpoint, and return the decision once it is resumed."""
        step = yield from self.fetch_step(self.target_kind or TARGET_BREAKPOINT)
        if step:
            yield from self.show_step(step)
            self.target_kind = NO_TARGET
            self.pending_step_count = None
            while self.step:
                session.force_pause()
                yield FOREVER
            if self.command_error:
                raise self.command_error
        if step or self.output_history.has_output_from(request.decision_index):
            self.restore_output("")
        return (yield from get_traced_decision(self.client, request, self.on_output))

    def fetch_step(self, target_kind: str, step_index: int = 0) -> Coroutine[TraceStep | None]:
        assert self.request
        shown_names = self.shown_variables.names
        return find_step(self.client, self.request, target_kind, step_index, self.breakpoints, shown_names)

    def show_step(self, step: TraceStep) -> Coroutine[None]:
        assert self.request
        step_error = None
        if step.index == step.step_count - 1:
            try:
                yield from get_traced_decision(self.client, self.request, None)
            except SandboxError as error:
                step_error = error
        self.step = step
        self.step_error = step_error
        self.is_open = True
        self.highlights = step.highlights
        self.restore_output(step.output)
        self.on_change()

    def record_output(self, text: str) -> None:
        self.output_history.append_text(self.decision_count, text)
        self.write_output(text)

    def restore_output(self, partial_output: str) -> None:
        """Write the output of the earlier decisions again, and then `partial_output` of the current one."""
        self.on_clear_output()
        self.write_output(self.output_history.truncate(self.decision_count) + partial_output)

    # The command queue

    def enqueue_command(self, session: Session, command: Command) -> None:
        """Run `command`, one of the coroutine methods below, when the earlier ones have finished."""
        if len(self.commands) < MAX_QUEUED_COMMAND_COUNT:
            self.commands.append(command)
        if self.command_task is None:
            self.command_task = session.scheduler.start(self.run_commands(session))

    def run_commands(self, session: Session) -> Coroutine[None]:
        while self.commands:
            if self.target_kind and session.tasks:  # the previous command has not reached its step
                yield session.scheduler.get_time_ms() + POLL_INTERVAL_MS
                continue
            try:
                yield from self.commands.pop(0)(session)
            except SandboxError as error:
                self.command_error = error
                self.commands = []
                self.resume_session(session, NO_TARGET)
        self.command_task = None

    def cancel_commands(self) -> None:
        """Drop the queued commands. One that is in progress finishes."""
        self.commands = []

    def close(self) -> None:
        """Stop all work, because the session is being discarded."""
        if self.command_task:
            self.command_task.cancel()
        self.on_change = ignore_change

    def resume_session(self, session: Session, target_kind: str) -> None:
        """Leave the current step, and play on until `target_kind` in the next decision."""
        self.step = None
        self.step_error = None
        if not (self.error or session.game.outcome):
            self.target_kind = target_kind
            self.pending_step_count = None
            if not session.tasks:
                session.start()
        self.on_change()

    def rewind_session(self, session: Session, decision_index: int, target_kind: str) -> None:
        self.step = None
        self.error = None
        self.command_error = None
        self.pending_step_count = None
        self.target_kind = target_kind
        self.seek = Seek(session, decision_index, is_drawn=False)
        session.restart()

    def go_to_step(self, target_kind: str, step_index: int = 0) -> Coroutine[bool]:
        """Move within the current decision, and return whether it has such a step."""
        step = yield from self.fetch_step(target_kind, step_index)
        if step:
            yield from self.show_step(step)
        return step is not None

    # Commands

    def step_line(self, session: Session) -> Coroutine[None]:
        if self.step and self.step.index + 1 < self.step.step_count:
            yield from self.go_to_step(TARGET_INDEX, self.step.index + 1)
        else:
            self.resume_session(session, TARGET_ENTRY)

    def step_line_back(self, session: Session) -> Coroutine[None]:
        if self.step and self.step.index > 0:
            yield from self.go_to_step(TARGET_INDEX, self.step.index - 1)
        else:
            self.rewind_decision(session, TARGET_LAST)

    def step_move(self, session: Session) -> Coroutine[None]:
        self.resume_session(session, TARGET_ENTRY)
        yield from ()

    def step_move_back(self, session: Session) -> Coroutine[None]:
        if self.step and self.decision_count == 0:
            yield from self.go_to_step(TARGET_ENTRY)
        else:
            self.rewind_decision(session, TARGET_ENTRY)

    def rewind_decision(self, session: Session, target_kind: str) -> None:
        """Go to the decision that has failed, or else to the last one whose inputs the game has received."""
        has_failed_decision = self.error and self.requested_count > self.decision_count
        decision_index = self.decision_count if has_failed_decision else self.decision_count - 1
        if decision_index >= 0:
            self.rewind_session(session, decision_index, target_kind)

    def run_to_breakpoint(self, session: Session) -> Coroutine[None]:
        if self.step and (yield from self.go_to_step(TARGET_BREAKPOINT, self.step.index + 1)):
            return
        self.is_open = self.is_open and bool(self.breakpoints)
        self.resume_session(session, NO_TARGET)

    def show_requested_step(self, session: Session) -> Coroutine[None]:
        if self.step:
            yield from self.go_to_step(TARGET_INDEX, self.requested_step_index)

    def reload_step(self, session: Session) -> Coroutine[None]:
        if self.step:
            yield from self.go_to_step(TARGET_INDEX, self.step.index)

    def close_debugger(self, session: Session) -> Coroutine[None]:
        """Hide the variables, and leave `session` as it is."""
        self.step = None
        self.step_error = None
        self.is_open = False
        self.target_kind = NO_TARGET
        self.on_change()
        yield from ()

    # Entry points that take an argument, or replace those of the base class

    def request_step(self, session: Session, step_index: int) -> None:
        """Go to `step_index` of the current decision. This replaces any queued command."""
        self.requested_step_index = step_index
        self.cancel_commands()
        self.enqueue_command(session, self.show_requested_step)

    def toggle_variable(self, session: Session, name: str) -> None:
        """Show or hide the cells of the variable `name` on the board."""
        self.shown_variables.toggle_name(name)
        self.enqueue_command(session, self.reload_step)

    def open_decision(self, session: Session, decision_index: int) -> None:
        """Play the unstarted `session` up to `decision_index`, and stop at the last step of that decision."""
        self.target_kind = TARGET_LAST
        self.seek = Seek(session, decision_index, is_drawn=True)
        session.start()

    def step_session(self, session: Session) -> None:
        if self.is_open or self.command_task:
            self.enqueue_command(session, self.step_move)
        else:
            self.target_kind = NO_TARGET
            super().step_session(session)

    def continue_session(self, session: Session) -> None:
        self.enqueue_command(session, self.run_to_breakpoint)
