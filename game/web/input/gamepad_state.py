"""Debounces a gamepad's readings, so that one push is one press even on worn hardware. No browser is used.

Buttons are numbered as in the standard gamepad mapping. The left stick acts as the D-pad, and so does the
hat switch of a gamepad that has no standard mapping.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

UP = 12
DOWN = 13
LEFT = 14
RIGHT = 15
OPPOSITE_DIRECTIONS = {UP: DOWN, DOWN: UP, LEFT: RIGHT, RIGHT: LEFT}

# Hysteresis: between these two values, a stick or trigger keeps its previous state.
PRESS_THRESHOLD = 0.6
RELEASE_THRESHOLD = 0.4
DIRECTION_CHANGE_MARGIN = 0.25  # by which another direction must exceed the held one to replace it
DEBOUNCE_MS = 25  # a shorter loss of contact is not a release
SNAPBACK_MS = 60  # for this long, a released stick may overshoot the center

HAT_AXIS = 9  # its values from -1 to 1 encode HAT_DIRECTIONS, clockwise from up
HAT_DIRECTIONS = ([UP], [UP, RIGHT], [RIGHT], [DOWN, RIGHT], [DOWN], [DOWN, LEFT], [LEFT], [UP, LEFT])
HAT_TOLERANCE = 0.2  # as a fraction of the distance between two positions


def decode_hat(axis_value: float) -> list[int]:
    """Return the D-pad buttons that `axis_value` encodes: none if the hat switch is centered."""
    position = (axis_value + 1) / 2 * (len(HAT_DIRECTIONS) - 1)
    index = round(position)
    if 0 <= index < len(HAT_DIRECTIONS) and abs(position - index) < HAT_TOLERANCE:
        return HAT_DIRECTIONS[index]
    return []


class GamepadState:
    """The debounced state of one gamepad."""

    def __init__(self) -> None:
        self.pressed_buttons: dict[int, float] = {}  # the time at which each was last read as pressed
        self.stick_direction: int | None = None
        self.snapback_direction: int | None = None  # opposite to the stick's latest direction
        self.last_deflection_time_ms = 0.0

    def update_stick(self, x: float, y: float, time_ms: float) -> None:
        """Set `stick_direction` from the axes `x` and `y`. A diagonal deflection has one direction."""
        deflections = {UP: -y, DOWN: y, LEFT: -x, RIGHT: x}
        max_deflection, direction = max([(value, button) for button, value in deflections.items()])
        hold_threshold = max(RELEASE_THRESHOLD, max_deflection - DIRECTION_CHANGE_MARGIN)
        if self.stick_direction is None or deflections[self.stick_direction] < hold_threshold:
            is_snapback = (
                direction == self.snapback_direction and time_ms - self.last_deflection_time_ms < SNAPBACK_MS
            )
            self.stick_direction = direction if max_deflection > PRESS_THRESHOLD and not is_snapback else None
        if self.stick_direction is not None:
            self.snapback_direction = OPPOSITE_DIRECTIONS[self.stick_direction]
            self.last_deflection_time_ms = time_ms

    def update_buttons(
        self, button_values: Sequence[float], axes: Sequence[float], is_standard: bool, time_ms: float
    ) -> set[int]:
        """Apply one reading and return the pressed buttons. `is_standard` refers to the gamepad's mapping."""
        active_buttons = [
            button
            for button, value in enumerate(button_values)
            if value > (RELEASE_THRESHOLD if button in self.pressed_buttons else PRESS_THRESHOLD)
        ]
        if len(axes) > 1:
            self.update_stick(axes[0], axes[1], time_ms)
            if self.stick_direction is not None:
                active_buttons.append(self.stick_direction)
        if not is_standard and len(axes) > HAT_AXIS:
            active_buttons += decode_hat(axes[HAT_AXIS])
        for button in active_buttons:
            self.pressed_buttons[button] = time_ms
        self.pressed_buttons = {
            button: read_time_ms
            for button, read_time_ms in self.pressed_buttons.items()
            if time_ms - read_time_ms < DEBOUNCE_MS
        }
        return set(self.pressed_buttons)
