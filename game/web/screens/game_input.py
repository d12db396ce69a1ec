"""The input target of a screen on which a game is played: keys, gestures and releases."""

from __future__ import annotations

from game.core.held_inputs import RELEASE_PREFIX
from game.core.session import COUNTDOWN, OVER, PAUSED, READY
from game.web.browser.ffi import get_time_ms, window
from game.web.input.dispatcher import InputTarget
from game.web.input.touch import DragGesture, SwipeGesture

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.session import Session
    from game.web.input.dispatcher import Gesture, KeyBindings
    from game.web.widgets.controls import Controls
    from game.web.widgets.markup import Handlers
    from game.web.widgets.session_view import SessionView

INPUT_GRACE_MS = 400  # game keys are swallowed for this long after a game ends, so they press no button
DIRECTION_ACTIONS = ("left", "right", "up", "down")  # these start a game and also apply to it
CONFIRM_COMMANDS = {READY: "start", PAUSED: "pause", OVER: "restart"}


class GameInputHandler(InputTarget):
    """Applies bound inputs to the session of `view`, and redraws the affected board at once.

    `handlers` is the screen's command table. It needs each of `controls.commands`, and "start", "pause",
    "restart" and "back"; also "take_over" if the session can be spectated. `held_inputs` is the
    dispatcher's table of inputs that are down. The screen forwards state changes to `handle_state_change`.
    """

    def __init__(
        self,
        view: SessionView,
        controls: Controls,
        handlers: Handlers,
        held_inputs: KeyBindings,
    ) -> None:
        super().__init__()
        self.session = view.session
        self.boards = view.boards
        self.handlers = handlers
        self.held_inputs = held_inputs
        self.commands = controls.commands
        self.gesture_type = controls.gesture_type
        self.key_bindings = controls.key_bindings
        self.human_count = controls.human_count
        self.game_actions = view.session.requested_setup.cabinet.actions
        self.release_actions = {  # of the actions that can be held
            action: RELEASE_PREFIX + action
            for action in self.game_actions
            if RELEASE_PREFIX + action in self.game_actions
        }
        self.game_over_timestamp = 0.0

    def run_command(self, command: str) -> None:
        self.handlers[command](None)

    def get_session(self) -> Session:
        return self.session

    def is_playing(self) -> bool:
        return self.session.is_running()

    def is_player_in_control(self) -> bool:
        return self.session.is_running() and not self.session.is_spectating

    def handle_state_change(self, state: str) -> None:
        """Start the grace period after a game, or pass held inputs to a countdown so auto-shift charges."""
        session = self.session
        if state == OVER:
            self.game_over_timestamp = get_time_ms()
        elif state == COUNTDOWN and not session.is_spectating:
            for seat, action in self.held_inputs.values():
                if session.tasks and action in self.release_actions:
                    session.apply_input(seat, action, get_time_ms())

    def handle_press(self, seat: int, action: str, time_ms: float) -> bool:
        session = self.session
        if action in self.commands:
            if action == "pause" and session.state in (READY, OVER):
                return False  # so that Escape leaves the screen
            self.run_command(action)
            return True
        is_game_action = action in self.game_actions
        if session.state == READY and is_game_action:
            session.start()
            if session.is_spectating or action not in DIRECTION_ACTIONS:
                return True
        if not (session.tasks and is_game_action):
            return session.state == OVER and time_ms < self.game_over_timestamp + INPUT_GRACE_MS
        if session.is_spectating:
            self.run_command("take_over")
        session.apply_input(seat, action, time_ms)
        self.boards[seat % len(self.boards)].update_cells(session.game)
        return True

    def handle_release(self, seat: int, action: str, time_ms: float) -> None:
        """Apply the release without a redraw: it moves nothing, and the timer draws whatever fell due."""
        release_action = self.release_actions.get(action)
        if release_action and self.is_player_in_control():
            self.session.apply_input(seat, release_action, time_ms)

    def create_checkpoint(self) -> Callable[[], None] | None:
        return self.session.create_checkpoint() if self.session.is_running() else None

    def begin_gesture(self, x: float, y: float, time_ms: float, is_mouse: bool) -> Gesture | None:
        """Start a game that is ready. That first touch also steers, but only in a game that uses swipes."""
        uses_swipes = self.gesture_type == "swipe"
        was_ready = self.session.state == READY
        self.run_command("start")
        if not self.session.is_running() or (was_ready and not uses_swipes):
            return None
        seat = self.get_touched_seat(x, y)

        def tap_action(action: str, tap_time: float) -> None:
            if self.session.is_running():
                self.handle_press(seat, action, tap_time)
                self.handle_release(seat, action, tap_time)

        if uses_swipes:
            return SwipeGesture(x, y, tap_action)
        board = self.boards[seat]
        cell_size_px = board.get_part("board").offsetWidth / board.view.columns
        column, _ = board.to_cell_coordinates(x, y)
        return DragGesture(x, y, time_ms, tap_action, cell_size_px, column < board.view.columns / 2)

    def get_touched_seat(self, x: float, y: float) -> int:
        """Return the seat of a touch at (`x`, `y`). A second player has the left or upper half."""
        if self.human_count == 1:
            return 0
        if window.innerWidth > window.innerHeight:
            return 1 if x < window.innerWidth / 2 else 0
        return 1 if y < window.innerHeight / 2 else 0

    def handle_confirm(self) -> None:
        if not self.session.is_running():
            self.run_command(CONFIRM_COMMANDS[self.session.state])

    def handle_start_key(self) -> bool:
        self.run_command("start")
        return self.session.is_running()

    def handle_escape(self) -> None:
        self.run_command("back")

    def handle_suspend(self) -> None:
        self.session.pause()
