"""The input target of an online match. Every key, pad and gesture controls the local seat."""

from __future__ import annotations

from game.core.session import OVER, PAUSED
from game.web.browser.ffi import get_time_ms
from game.web.screens.game_input import INPUT_GRACE_MS, GameInputHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.netplay.session import OnlineSession
    from game.web.input.dispatcher import KeyBindings
    from game.web.widgets.controls import Controls
    from game.web.widgets.markup import Handlers
    from game.web.widgets.session_view import SessionView


class OnlineInputHandler(GameInputHandler):
    """`handlers` needs each of `controls.commands`, and "start", "ready" and "back"."""

    def __init__(
        self,
        session: OnlineSession,
        view: SessionView,
        controls: Controls,
        handlers: Handlers,
        held_inputs: KeyBindings,
    ) -> None:
        super().__init__(view, controls, handlers, held_inputs)
        self.online_session = session
        self.local_board = view.boards[session.peer.local_seat % len(view.boards)]
        self.was_accepting_input = False

    def handle_state_change(self, state: str) -> None:
        if state == OVER:
            self.game_over_timestamp = get_time_ms()

    def handle_status_change(self) -> None:
        """When the game clock starts, apply the inputs that are already held down."""
        is_accepting_input = self.online_session.peer.is_accepting_input()
        if is_accepting_input and not self.was_accepting_input:
            for seat, action in self.held_inputs.values():
                if action in self.release_actions:
                    self.session.apply_input(seat, action, get_time_ms())
        self.was_accepting_input = is_accepting_input

    def handle_press(self, seat: int, action: str, time_ms: float) -> bool:
        session = self.online_session
        if action in self.commands:
            self.run_command(action)
            return True
        if not (session.is_running() and action in self.game_actions):
            return session.state == OVER and time_ms < self.game_over_timestamp + INPUT_GRACE_MS
        session.apply_input(seat, action, time_ms)
        if not session.game.outcome:  # an outcome is drawn once it is confirmed
            self.local_board.update_cells(session.game)
        return True

    def create_checkpoint(self) -> Callable[[], None] | None:
        """Return None: an input may already be sent, so it can't be reverted."""
        return None

    def get_touched_seat(self, x: float, y: float) -> int:
        return self.local_board.seat

    def handle_confirm(self) -> None:
        if self.session.state == PAUSED:
            self.run_command("pause")
        elif self.session.state == OVER:
            self.run_command("ready")

    def handle_escape(self) -> None:
        """Do nothing, so that one stray key can't abandon the match."""
