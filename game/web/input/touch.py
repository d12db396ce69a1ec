"""Pointer input: on-screen buttons that can be held, and gestures on the stage."""

from __future__ import annotations

from collections import namedtuple

from game.web.browser.ffi import add_listener, document, get_time_ms
from game.web.input.dispatcher import Binding, Gesture
from game.web.input.focus import set_focus_ring_visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.web.browser.ffi import Event
    from game.web.input.dispatcher import InputDispatcher

    TapAction = Callable[[str, float], None]  # presses and releases an action at a time in ms

MIN_SWIPE_PX = 18
TAP_SLOP_PX = 10  # a pointer that moves further is not a tap
MIN_FLICK_PX_PER_MS = 0.6
VELOCITY_WINDOW_MS = 100
MIN_VERTICAL_SLOPE = 2  # a steeper stroke causes no horizontal shift

PointerSample = namedtuple("PointerSample", ("x", "y", "time_ms"))


class SwipeGesture(Gesture):
    """Emits a direction whenever the pointer's heading changes, so one stroke can make several turns."""

    def __init__(self, x: float, y: float, tap_action: TapAction) -> None:
        self.anchor_x = x
        self.anchor_y = y
        self.tap_action = tap_action
        self.last_direction = ""

    def handle_move(self, x: float, y: float, time_ms: float) -> None:
        dx = x - self.anchor_x
        dy = y - self.anchor_y
        if max(abs(dx), abs(dy)) < MIN_SWIPE_PX:
            return
        self.anchor_x = x
        self.anchor_y = y
        horizontal_direction = "right" if dx > 0 else "left"
        vertical_direction = "down" if dy > 0 else "up"
        direction = horizontal_direction if abs(dx) > abs(dy) else vertical_direction
        if direction != self.last_direction:
            self.last_direction = direction
            self.tap_action(direction, time_ms)


class DragGesture(Gesture):
    """Moves a piece one cell for each `cell_px` dragged. A tap rotates it; a flick hard-drops or holds it."""

    def __init__(
        self, x: float, y: float, time_ms: float, tap_action: TapAction, cell_px: float, is_left_half: bool
    ) -> None:
        self.anchor_x = x
        self.anchor_y = y
        self.tap_action = tap_action
        self.step_px = max(cell_px, MIN_SWIPE_PX)
        self.is_left_half = is_left_half  # a tap there rotates counterclockwise
        self.first_sample = PointerSample(x, y, time_ms)
        self.samples = [self.first_sample]  # those within VELOCITY_WINDOW_MS, and always the last two
        self.is_tap = True
        self.last_direction = ""  # further shifts in this direction continue the same press

    def handle_move(self, x: float, y: float, time_ms: float) -> None:
        recent = [sample for sample in self.samples[:-1] if time_ms - sample.time_ms < VELOCITY_WINDOW_MS]
        self.samples = recent + [self.samples[-1], PointerSample(x, y, time_ms)]
        if abs(x - self.first_sample.x) + abs(y - self.first_sample.y) > TAP_SLOP_PX:
            self.is_tap = False
        oldest_sample = self.samples[0]
        if abs(y - oldest_sample.y) > MIN_VERTICAL_SLOPE * abs(x - oldest_sample.x):
            self.anchor_x = x
        while abs(x - self.anchor_x) >= self.step_px:
            direction = "right" if x > self.anchor_x else "left"
            self.tap_action("charge" if direction == self.last_direction else direction, time_ms)
            self.last_direction = direction
            self.anchor_x += self.step_px if x > self.anchor_x else -self.step_px
        self.anchor_y = min(self.anchor_y, y)
        while y - self.anchor_y >= self.step_px:
            self.tap_action("soft", time_ms)
            self.anchor_y += self.step_px

    def handle_release(self, x: float, y: float, time_ms: float) -> None:
        oldest_sample = self.samples[0]
        dx = x - oldest_sample.x
        dy = y - oldest_sample.y
        velocity = dy / max(time_ms - oldest_sample.time_ms, 1)
        if self.is_tap:
            self.tap_action("ccw" if self.is_left_half else "cw", time_ms)
        elif abs(dy) > max(abs(dx), MIN_SWIPE_PX) and abs(velocity) > MIN_FLICK_PX_PER_MS:
            self.tap_action("drop" if velocity > 0 else "hold", time_ms)


class Touch:
    """The document's pointer listeners."""

    def __init__(self, dispatcher: InputDispatcher) -> None:
        self.dispatcher = dispatcher
        self.gestures: dict[int, Gesture] = {}  # by `pointerId`
        add_listener(document, "pointerdown", self.handle_pointer_down)
        add_listener(document, "pointermove", self.handle_pointer_move)
        add_listener(document, "pointerup", self.handle_pointer_up)
        add_listener(document, "pointercancel", self.release_pointer)
        add_listener(document, "touchmove", self.handle_touch_move)
        add_listener(document, "contextmenu", self.handle_context_menu)

    def handle_context_menu(self, event: Event) -> None:
        if self.dispatcher.target.is_playing():
            event.preventDefault()

    def handle_touch_move(self, event: Event) -> None:
        """Prevent a fling during a gesture, as the browser would consume the next tap to stop it."""
        if self.gestures and event.cancelable:
            event.preventDefault()

    def handle_pointer_down(self, event: Event) -> None:
        set_focus_ring_visible(False)
        element = event.target.closest("button,a,select,input,#dialog,#stage")
        if element is None or event.button or not element.matches("[data-hold],#stage"):
            return
        time_ms = get_time_ms(event)
        action = element.getAttribute("data-hold")
        if action:
            event.preventDefault()  # keeps the focus unchanged
            self.dispatcher.dispatch_press(f"Finger{event.pointerId}", Binding(0, action), time_ms)
            return
        is_mouse = event.pointerType == "mouse"
        gesture = self.dispatcher.target.begin_gesture(event.clientX, event.clientY, time_ms, is_mouse)
        if gesture:
            self.gestures[event.pointerId] = gesture

    def handle_pointer_move(self, event: Event) -> None:
        if self.gestures and event.pointerId in self.gestures:
            self.gestures[event.pointerId].handle_move(event.clientX, event.clientY, get_time_ms(event))

    def handle_pointer_up(self, event: Event) -> None:
        if event.pointerId in self.gestures:
            self.gestures[event.pointerId].handle_release(event.clientX, event.clientY, get_time_ms(event))
        self.release_pointer(event)

    def release_pointer(self, event: Event) -> None:
        self.gestures.pop(event.pointerId, None)
        self.dispatcher.dispatch_release(f"Finger{event.pointerId}", get_time_ms(event))
