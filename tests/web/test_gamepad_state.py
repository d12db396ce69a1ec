"""Gamepad debouncing and seat assignment, under CPython."""

import random

import pytest

from game.web.input.gamepad_slots import GamepadSlots
from game.web.input.gamepad_state import DOWN, LEFT, RIGHT, UP, GamepadState


def list_presses(readings, is_standard=True):
    """Return the buttons pressed, in order, by `readings` of (buttons, axes) that are 8 ms apart."""
    gamepad = GamepadState()
    previous_buttons = set()
    presses = []
    for poll_index, (buttons, axes) in enumerate(readings):
        pressed_buttons = gamepad.update_buttons(buttons, axes, is_standard, 1000 + 8 * poll_index)
        presses += sorted(pressed_buttons - previous_buttons)
        previous_buttons = pressed_buttons
    return presses


def list_stick_presses(*points):
    return list_presses(([], point) for point in points)


@pytest.mark.parametrize("noise", [0.015, 0.1, 0.18])
def test_noisy_stick_or_trigger_gives_one_press(noise):
    generator = random.Random(1)
    values = [0.605 + generator.uniform(-noise, noise) for _ in range(300)]
    assert list_stick_presses(*[(0, -value) for value in values]) == [UP]
    assert list_presses(([value], []) for value in values) == [0]


def test_diagonal_deflection_gives_one_direction():
    assert list_stick_presses((-0.78, -0.62), (-0.72, -0.69), (-0.66, -0.74), (0, 0)) == [LEFT]


def test_stick_snapback_gives_no_press():
    assert list_stick_presses((0, 1), (0, 0.2), (0, -0.7), (0, -0.65), *[(0, 0)] * 9, (0, -1)) == [DOWN, UP]


def test_rolled_or_reversed_stick_gives_each_direction():
    assert list_stick_presses((1, 0), (0.7, 0.7), (0.2, 0.9), *[(0, -1)] * 9) == [RIGHT, DOWN, UP]


def test_contact_bounce_is_one_press_and_quick_taps_are_two():
    assert list_presses(([value], []) for value in (1, 0, 1, 0, 0, 1, 1)) == [0]
    assert list_presses(([value], []) for value in (1, 1, 0, 0, 0, 0, 1)) == [0, 0]


@pytest.mark.parametrize(
    ("value", "expected"),
    [(-1, [UP]), (-0.4286, [RIGHT]), (0.1429, [DOWN]), (0.7143, [LEFT]), (0, []), (1.2857, []), (3.2857, [])],
)
def test_hat_axis_value_maps_to_a_direction(value, expected):
    assert list_presses([([], [0] * 9 + [value])], is_standard=False) == expected


def test_gamepad_numbers_survive_disconnection_and_reconnection():
    slots = GamepadSlots()
    assert slots.connect(0, "Xbox") == 0
    assert slots.connect(1, "DualSense") == 1
    slots.disconnect(0)
    assert (slots.get_seat(1, 0, 2), slots.get_seat(1, 0, 1)) == (1, 0)
    slots.disconnect(1)
    assert slots.connect(0, "DualSense") == 1  # browsers reuse the lowest free index
    assert slots.connect(1, "Another model") == 0


def test_single_gamepad_uses_the_seat_of_each_binding():
    slots = GamepadSlots()
    slots.connect(2, "Xbox")
    slots.disconnect(2)
    slots.connect(3, "DualSense")
    assert [slots.get_seat(3, bound_seat, 2) for bound_seat in (0, 1)] == [0, 1]
