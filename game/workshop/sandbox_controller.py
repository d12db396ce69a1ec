"""The controller through which a user's bot, running in the sandbox, plays in an ordinary session."""

from __future__ import annotations

from game.core.controller import BotControllerFactory, call_locally
from game.core.replay import MAX_REPLAY_LENGTH
from game.core.scheduler import FOREVER
from game.core.session import ignore_change
from game.workshop.protocol import SandboxError
from game.workshop.sandbox_client import DecisionRequest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.core.controller import Controller, RemoteCall
    from game.core.recorder import GameRecorder
    from game.core.scheduler import Coroutine
    from game.core.session import Session
    from game.core.setup import Setup
    from game.workshop.debug_protocol import Highlight
    from game.workshop.sandbox_client import Decision, Inputs, OutputCallback, SandboxClient

LOG_HEADER_LENGTH = 1
GAME_TOO_LONG_MESSAGE = "Stopped: this game has grown too long for a replay."


class SandboxControllerFactory(BotControllerFactory):
    """Seats `code` in the first bot seat of one session, and the built-in bot in any other.

    `on_output` receives what `code` prints. `remote_call` runs the built-in bot's search.
    """

    def __init__(
        self,
        client: SandboxClient,
        code: str,
        on_output: OutputCallback,
        remote_call: RemoteCall = call_locally,
    ) -> None:
        super().__init__(remote_call)
        self.client = client
        self.code = code
        self.on_output = on_output
        self.error: SandboxError | None = None  # once set, the session stays paused
        self.decision_count = 0  # in the current game
        self.pending_step_count: int | None = None  # decisions before the next pause; None unless stepping
        self.highlights: Sequence[Highlight] = ()  # of the latest decision
        self.on_change: Callable[[], object] = ignore_change  # called when there is something new to draw

    def create_bot_controller(self, session: Session, recorder: GameRecorder, seat: int) -> Controller:
        first_bot_seat = recorder.setup.mode.seats - session.requested_setup["bot"]
        if seat == first_bot_seat:
            return self.run_user_bot(session, recorder, seat)
        return super().create_bot_controller(session, recorder, seat)

    def run_user_bot(self, session: Session, recorder: GameRecorder, seat: int) -> Controller:
        """Yield the bot's inputs. After a SandboxError, pause `session` whenever it is started."""
        self.decision_count = 0
        sent_log_length = LOG_HEADER_LENGTH
        try:
            opening_inputs = yield from self.start_game(session, recorder.setup, seat)
            if self.is_stepping() and recorder.game.time < 0:
                session.clock.set_game_time(0)  # a step doesn't wait for the countdown
            for delay_ms, action in opening_inputs:
                yield recorder.setup.mode.start_time + delay_ms, seat, action
            while sent_log_length < MAX_REPLAY_LENGTH:
                while self.pending_step_count == 0:
                    session.force_pause()
                    yield FOREVER
                game_time_ms = recorder.game.time
                new_log_entries = recorder.log.encoded[sent_log_length:].decode()
                sent_log_length = len(recorder.log.encoded)
                request = DecisionRequest(
                    self.decision_count, new_log_entries, game_time_ms, recorder.setup.cabinet.actions
                )
                inputs = yield from self.request_decision(session, request)
                self.decision_count += 1
                if self.pending_step_count:
                    self.pending_step_count -= 1
                for delay_ms, action in inputs:
                    yield game_time_ms + delay_ms, seat, action
            raise SandboxError(GAME_TOO_LONG_MESSAGE)
        except SandboxError as error:
            self.error = error
        while True:
            session.force_pause()
            yield FOREVER

    def start_game(self, session: Session, setup: Setup, seat: int) -> Coroutine[Inputs]:
        """Load the bot, and return the inputs that precede its first decision."""
        return self.client.start_game(setup, seat, self.code, self.on_output)

    def request_decision(self, session: Session, request: DecisionRequest) -> Coroutine[Inputs]:
        return self.accept_decision((yield from self.client.get_decision(request, self.on_output)))

    def accept_decision(self, decision: Decision) -> Inputs:
        """Show the highlights of `decision` in place of the previous ones, and return its inputs."""
        if decision.highlights or self.highlights:
            self.highlights = decision.highlights
            self.on_change()
        return decision.inputs

    def is_stepping(self) -> bool:
        return self.pending_step_count is not None

    def can_step(self, session: Session, code: str) -> bool:
        """Return whether `session` is an unfinished game of bots, in which `code` is playing."""
        return session.is_spectating and code == self.code and not (self.error or session.game.outcome)

    def step_session(self, session: Session) -> None:
        """Run `session` for one more decision. Calls accumulate while earlier steps are in progress."""
        if session.tasks and self.pending_step_count is not None:
            self.pending_step_count += 1
        else:
            self.pending_step_count = 1
        if not session.tasks:
            session.start()

    def continue_session(self, session: Session) -> None:
        """Stop stepping, and run `session` to its end."""
        self.pending_step_count = None
        session.start()
