"""Polls gamepads. Their buttons have the key codes Pad0, Pad1 and so on. Each player can have a gamepad."""

from __future__ import annotations

from game.web.browser.event_loop import IntervalTimer
from game.web.browser.ffi import JsError, add_listener, call_js, document, get_time_ms, window
from game.web.input.dispatcher import Binding
from game.web.input.focus import disengage_control, handle_arrow, toggle_engagement
from game.web.input.gamepad_slots import GamepadSlots
from game.web.input.gamepad_state import DOWN, LEFT, RIGHT, UP, GamepadState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.session import Session
    from game.web.browser.ffi import Event
    from game.web.input.dispatcher import InputDispatcher

BUTTON_A = 0
BUTTON_B = 1
BUTTON_START = 9
POLL_INTERVAL_MS = 8
MENU_INPUT_DELAY_MS = 700  # after a game input, so that late presses don't operate the result dialog
UNBOUND = Binding(0, "")


def get_input_id(button: int, gamepad_index: int) -> str:
    return f"Pad{button} {gamepad_index}"


def get_connected_gamepads() -> dict[int, Any]:
    """Return the browser's `Gamepad` objects by index."""
    try:
        gamepads = call_js(window.navigator, "getGamepads")
        indices = range(gamepads.length)
        return {index: gamepads.at(index) for index in indices if gamepads.at(index) is not None}
    except (JsError, AttributeError):
        return {}


class Gamepads:
    """Turns gamepad readings into presses, releases and menu navigation."""

    def __init__(self, dispatcher: InputDispatcher) -> None:
        self.dispatcher = dispatcher
        self.states: dict[int, GamepadState] = {}  # by `Gamepad.index`
        self.slots = GamepadSlots()
        self.slots_session: Session | None = None  # the two-player session that reserves the vacant slots
        self.last_game_input_time_ms = 0.0
        self.poll_timer = IntervalTimer(self.poll_gamepads)  # browsers send no events for buttons
        add_listener(window, "gamepadconnected", self.handle_connection_change)
        add_listener(window, "gamepaddisconnected", self.handle_connection_change)

    def handle_connection_change(self, _: Event) -> None:
        gamepads = get_connected_gamepads()
        self.update_connections(gamepads)
        document.documentElement.toggleAttribute("data-pad", bool(gamepads))
        self.poll_timer.set_period(POLL_INTERVAL_MS if gamepads else None)

    def update_connections(self, gamepads: dict[int, Any]) -> None:
        """Register the new `gamepads`. If a known one is missing, release its buttons and pause."""
        target = self.dispatcher.target
        if target.human_count > 1 and target.get_session() is not self.slots_session:
            self.slots_session = target.get_session()
            self.slots.remove_vacant_slots()
        for index in [index for index in self.states if index not in gamepads]:
            self.slots.disconnect(index)
            for button in sorted(self.states.pop(index).pressed_buttons):
                self.dispatcher.dispatch_release(get_input_id(button, index), get_time_ms())
            target.handle_suspend()
        for index in sorted(gamepads):
            if index not in self.states:
                self.states[index] = GamepadState()
                self.slots.connect(index, call_js(gamepads[index], "id"))

    def poll_gamepads(self) -> None:
        """Dispatch every change since the last poll. Presses are ignored while the page lacks the focus."""
        gamepads = get_connected_gamepads()
        time_ms = get_time_ms()
        has_focus = document.hasFocus()
        self.update_connections(gamepads)  # the list can change before the connection event is delivered
        for index, gamepad in gamepads.items():
            buttons = gamepad.buttons
            axes = gamepad.axes
            button_values = [
                buttons[button].value or buttons[button].pressed for button in range(buttons.length)
            ]
            axis_values = [axes[axis] for axis in range(axes.length)]
            state = self.states[index]
            previously_pressed = set(state.pressed_buttons)
            pressed = state.update_buttons(button_values, axis_values, gamepad.mapping == "standard", time_ms)
            for button in sorted(previously_pressed - pressed):
                self.dispatcher.dispatch_release(get_input_id(button, index), time_ms)
            if has_focus:
                for button in sorted(pressed - previously_pressed):
                    self.handle_button_down(button, index, LEFT in pressed or RIGHT in pressed)

    def handle_button_down(self, button: int, gamepad_index: int, is_horizontal_held: bool) -> None:
        target = self.dispatcher.target
        code = f"Pad{button}"
        if target.capture_key(code):
            return
        bound_seat, action = target.key_bindings.get(code, UNBOUND)
        is_playing = target.is_playing()
        if action == "drop" and button == UP and is_horizontal_held:  # an accidental diagonal
            return
        if action == "restart" and is_playing:  # Back is easily pressed by accident, so it pauses first
            action = "pause"
        binding = Binding(self.slots.get_seat(gamepad_index, bound_seat, target.human_count), action)
        is_menu_button = not is_playing and button in (BUTTON_A, BUTTON_B)
        input_id = get_input_id(button, gamepad_index)
        if action and not is_menu_button and self.dispatcher.dispatch_press(input_id, binding, get_time_ms()):
            self.last_game_input_time_ms = get_time_ms() if is_playing and action != "pause" else 0
        elif get_time_ms() - self.last_game_input_time_ms > MENU_INPUT_DELAY_MS:
            self.navigate_menu(button)

    def navigate_menu(self, button: int) -> None:
        """The D-pad moves the focus, A activates the focused control, Start confirms, and B goes back."""
        target = self.dispatcher.target
        if button in (UP, DOWN, LEFT, RIGHT):
            handle_arrow(-1 if button in (UP, LEFT) else 1, button in (LEFT, RIGHT))
        elif button == BUTTON_A and not toggle_engagement():
            if document.activeElement.matches("a,button,summary"):
                document.activeElement.click()
            else:
                target.handle_confirm()
        elif button == BUTTON_B and not disengage_control():
            target.handle_escape()
        elif button == BUTTON_START:
            target.handle_confirm()
