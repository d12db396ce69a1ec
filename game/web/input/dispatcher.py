"""Routes presses and releases from every input device to one target.

An input id names a physical input: a `KeyboardEvent.code`, "Pad0 1" for button 0 of gamepad 1, or "Finger3".
"""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.session import Session

    # By key code or input id. The key path unpacks each `Binding`, so it also accepts a plain pair.
    KeyBindings = dict[str, tuple[int, str]]

Binding = namedtuple("Binding", ("seat", "action"))


class Gesture:
    """Tracks one pointer from its press to its release. Coordinates are CSS pixels in the viewport."""

    def handle_move(self, x: float, y: float, time_ms: float) -> None:
        """The pointer moved to (`x`, `y`)."""

    def handle_release(self, x: float, y: float, time_ms: float) -> None:
        """The pointer was released at (`x`, `y`)."""


class InputTarget:
    """The receiver of input events. The default implementations ignore them."""

    has_undo_shortcut = False  # if set, Ctrl+Z is undo even where Ctrl and Z are both bound

    def __init__(self) -> None:
        self.key_bindings: KeyBindings = {}
        self.human_count = 1

    def is_playing(self) -> bool:
        """Return whether a game is running."""
        return False

    def is_player_in_control(self) -> bool:
        """Return whether a game is running with a person in a seat, rather than only bots."""
        return False

    def get_session(self) -> Session | None:
        """Return the session that receives the game's inputs, if there is one."""
        return None

    def capture_key(self, code: str) -> bool:
        """Return True to consume the key or button `code` before its binding is looked up."""
        return False

    def handle_press(self, seat: int, action: str, time_ms: float) -> bool:
        """Handle a press of `action`. Return False to leave it to menu navigation and the browser."""
        return False

    def handle_release(self, seat: int, action: str, time_ms: float) -> None:
        """Handle the release of the last input that held `action`."""

    def create_checkpoint(self) -> Callable[[], None] | None:
        """Return a function that rolls back all later presses, or None if that is unsupported."""
        return None

    def begin_gesture(self, x: float, y: float, time_ms: float, is_mouse: bool) -> Gesture | None:
        """Return the gesture that tracks a pointer pressed on the stage at (`x`, `y`), or None."""
        return None

    def handle_confirm(self) -> None:
        """Handle Enter while no control has the focus."""

    def handle_start_key(self) -> bool:
        """Handle Space while no control has the focus, and return whether it started a game."""
        return False

    def handle_escape(self) -> None:
        """Handle an Escape that no binding consumed."""

    def handle_suspend(self) -> None:
        """Pause and save: the page lost the focus or a gamepad, or is about to close the screen."""


class InputDispatcher:
    """Tracks the held inputs, so that several inputs can be bound to one action."""

    def __init__(self) -> None:
        self.target = InputTarget()
        self.held_inputs: KeyBindings = {}  # including those that the target did not consume

    def dispatch_press(self, input_id: str, binding: tuple[int, str], time_ms: float) -> bool:
        """Pass a press to the target, and return whether it was consumed."""
        seat, action = binding
        is_consumed = self.target.handle_press(seat, action, time_ms)
        self.held_inputs[input_id] = binding
        return is_consumed

    def dispatch_release(self, input_id: str, time_ms: float) -> None:
        """Release the action of `input_id`, unless another input still holds it."""
        binding = self.held_inputs.pop(input_id, None)
        if binding and binding not in self.held_inputs.values():
            seat, action = binding
            self.target.handle_release(seat, action, time_ms)
