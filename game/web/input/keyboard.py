"""Decides whether each key event goes to the game, to menu navigation or to the browser.

`handle_key_down` and `route_key` are the key path: every call and allocation in them adds input latency.
"""

from __future__ import annotations

from game.profile.settings import COMMAND_CONTROLS
from game.web.browser.ffi import add_key_listener, add_listener, document, get_native_accessor
from game.web.input.focus import disengage_control, handle_arrow, toggle_engagement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.web.browser.ffi import Event
    from game.web.input.dispatcher import InputDispatcher
    from game.web.input.labels import KeyLabels

ARROW_STEPS = {"ArrowLeft": -1, "ArrowUp": -1, "ArrowRight": 1, "ArrowDown": 1}
HORIZONTAL_ARROWS = ("ArrowLeft", "ArrowRight")
# If one of these is bound and turns out to begin a shortcut, its press is rolled back.
ROLLBACK_MODIFIERS = ("ShiftLeft", "ShiftRight", "ControlLeft", "ControlRight", "MetaLeft", "MetaRight")
ALL_MODIFIERS = ROLLBACK_MODIFIERS + ("AltLeft", "AltRight")
COMMAND_ACTIONS = [control.action for control in COMMAND_CONTROLS]
# With a modifier, their keys stay browser shortcuts (Ctrl+R, Ctrl+P) even if the modifier is bound.
BROWSER_SHORTCUT_ACTIONS = ("pause", "restart", "mute", "hint")
IME_KEY_CODE = 229  # the `keyCode` of an event that an input method editor processes
# The type of a focused control is the first whose selector it matches.
CONTROL_TYPE_SELECTORS = (
    ("text", "input:not([type=range])"),
    ("editor", "textarea,dialog *,[data-editor]"),
    ("button", "a,button,summary"),
    ("select", "select"),
    ("slider", "input"),
)

prevent_default = get_native_accessor("Event", "preventDefault", "value")


def get_shortcut_action(code: str, event: Event) -> str:
    """Return "undo", "redo" or "". The typed letter decides or, in a non-Latin layout, the key's `code`."""
    letter = event.key.lower()
    if len(letter.encode()) != 1 and code.startswith("Key"):
        letter = code[len("Key") :].lower()
    if event.altKey or letter not in ("z", "y"):
        return ""
    return "redo" if letter == "y" or event.shiftKey else "undo"


class Keyboard:
    """The document's key listeners."""

    def __init__(self, dispatcher: InputDispatcher, labels: KeyLabels) -> None:
        self.dispatcher = dispatcher
        self.labels = labels
        self.focused_type = ""  # from CONTROL_TYPE_SELECTORS; cached, as a DOM query per key is slower
        self.roll_back_modifier: Callable[[], None] | None = None  # undoes the press of a bound modifier
        self.consumed_codes: set[str] = set()  # the keys whose latest keydown was consumed
        add_listener(document, "focusin", self.handle_focus_in)
        add_listener(document, "focusout", self.handle_focus_out)
        add_key_listener("keydown", self.handle_key_down)
        add_key_listener("keyup", self.handle_key_up)

    def handle_focus_in(self, event: Event) -> None:
        self.focused_type = ""
        for control_type, selector in CONTROL_TYPE_SELECTORS:
            if event.target.matches(selector):
                self.focused_type = control_type
                return

    def handle_focus_out(self, _: Event) -> None:
        self.focused_type = ""

    def handle_key_down(
        self, event: Event, code: str, time_ms: float, has_modifier: bool, is_repeat: bool
    ) -> None:
        if self.dispatcher.target.capture_key(code):
            self.labels.record_typed_key(code, event.key)
        elif self.focused_type == "editor" or not self.route_key(
            event, code, time_ms, has_modifier, is_repeat
        ):
            self.consumed_codes.discard(code)
            return
        self.consumed_codes.add(code)
        prevent_default(event)

    def route_key(self, event: Event, code: str, time_ms: float, has_modifier: bool, is_repeat: bool) -> bool:
        """Pass a keydown to the target or to menu navigation. Return False to leave it to the browser."""
        target = self.dispatcher.target
        binding = None if self.focused_type == "text" and code != "Escape" else target.key_bindings.get(code)
        action = ""
        if binding:
            _, action = binding
        if self.focused_type and (event.isComposing or event.keyCode == IME_KEY_CODE):
            return False
        roll_back = self.roll_back_modifier
        self.roll_back_modifier = None
        if has_modifier:
            is_game_input = self.are_modifiers_bound(event)
            if target.has_undo_shortcut or not is_game_input:
                shortcut_action = get_shortcut_action(code, event)
                if shortcut_action and self.focused_type != "text":
                    if roll_back:
                        roll_back()
                    return target.handle_press(0, shortcut_action, time_ms)
            if not is_game_input or action in BROWSER_SHORTCUT_ACTIONS:
                self.roll_back_modifier = roll_back if code in ROLLBACK_MODIFIERS else None
                return False
        if binding and (self.focused_type or code in ALL_MODIFIERS) and not target.is_player_in_control():
            if code in ALL_MODIFIERS and action not in COMMAND_ACTIONS:
                # It may begin a shortcut such as Shift+Tab, so it must not start or take over a game.
                self.dispatcher.held_inputs[code] = binding
                return False
            if self.is_used_by_focused_control(code, action, event):
                binding = None
        if code in ROLLBACK_MODIFIERS:
            self.roll_back_modifier = roll_back or (target.create_checkpoint() if binding else None)
        elif code == "Tab" and roll_back and not binding:
            roll_back()
        if code == "Escape" and disengage_control():
            return True
        if binding:
            if is_repeat and code in self.consumed_codes:  # the game's auto-shift replaces key repeat
                return code not in ARROW_STEPS or target.is_playing() or code in self.dispatcher.held_inputs
            is_consumed = not is_repeat and self.dispatcher.dispatch_press(code, binding, time_ms)
            if code.startswith("Key"):
                self.labels.record_typed_key(code, event.key)
            if is_consumed:
                return True
        return self.navigate_menu(code, event)

    def are_modifiers_bound(self, event: Event) -> bool:
        """Return whether every held modifier is bound, so that `event` is game input, not a shortcut."""
        bindings = self.dispatcher.target.key_bindings
        for is_held, name in ((event.ctrlKey, "Control"), (event.altKey, "Alt"), (event.metaKey, "Meta")):
            if is_held and name + "Left" not in bindings and name + "Right" not in bindings:
                return False
        return True

    def is_used_by_focused_control(self, code: str, action: str, event: Event) -> bool:
        """Return whether the focused control takes precedence over `action` while no person is playing."""
        if self.focused_type == "button":
            return self.dispatcher.target.is_playing() and (code in ARROW_STEPS or code == "Space")
        is_type_ahead = self.focused_type == "select" and len(event.key) == 1 and action != "pause"
        return is_type_ahead or (self.focused_type in ("select", "slider") and code in ARROW_STEPS)

    def navigate_menu(self, code: str, event: Event) -> bool:
        """Handle an arrow, Space, Enter or Escape that no binding consumed. Return whether it was used."""
        target = self.dispatcher.target
        if code in ARROW_STEPS and not (self.focused_type == "text" and code in HORIZONTAL_ARROWS):
            handle_arrow(ARROW_STEPS[code], code in HORIZONTAL_ARROWS)
            return True
        if code == "Space" and not self.focused_type:
            return target.handle_start_key()
        if event.repeat or code not in ("Escape", "Enter", "NumpadEnter"):
            return False
        if code == "Escape":
            target.handle_escape()
            return True
        if not self.focused_type:
            target.handle_confirm()  # this can move the focus
        return not self.focused_type or toggle_engagement()

    def handle_key_up(self, event: Event, code: str, time_ms: float, *_: bool) -> None:
        if code in ROLLBACK_MODIFIERS:
            self.roll_back_modifier = None
        if code.startswith("Meta"):  # macOS sends no keyup for a key that is released while Cmd is held
            for input_id in list(self.dispatcher.held_inputs):
                self.dispatcher.dispatch_release(input_id, time_ms)
        else:
            self.dispatcher.dispatch_release(code, time_ms)
        if code == "Space" and code in self.consumed_codes:
            prevent_default(event)  # otherwise it would click a focused button
