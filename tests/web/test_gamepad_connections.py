"""Connecting and disconnecting gamepads in the middle of a game."""

import pytest

from game.web.input.gamepad_state import DOWN, LEFT, UP

A_BUTTON, START_BUTTON = 0, 9
# Headless Chromium can't connect a gamepad, so this simulates two devices.
GAMEPADS = """
const gamepads = [0, 1].map(index => ({
  index, id: "Gamepad", mapping: "standard", axes: [0, 0],
  buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })),
}));
const slots = [null, null];
navigator.getGamepads = () => slots;
window.setConnected = (index, isConnected) => {
  slots[index] = isConnected ? gamepads[index] : null;
  dispatchEvent(new Event(isConnected ? "gamepadconnected" : "gamepaddisconnected"));
  advanceClock(10);
};
window.setButton = (index, button, isPressed) => {
  gamepads[index].buttons[button].pressed = isPressed;
  advanceClock(40);
};
"""


@pytest.fixture
def driver(create_driver):
    return create_driver(script=GAMEPADS)


def set_connected(driver, index, is_connected):
    driver.page.evaluate("values => setConnected(...values)", [index, is_connected])


def set_button(driver, index, button, is_pressed):
    driver.page.evaluate("values => setButton(...values)", [index, button, is_pressed])


def tap_button(driver, index, button):
    for is_pressed in (True, False):
        set_button(driver, index, button, is_pressed)


def resume_game(driver):
    driver.press("p")
    while driver.state == "countdown":
        driver.advance_time(10)


def test_disconnecting_releases_the_buttons_that_are_down(driver):
    driver.start_game("tetris/practice?queue=O")
    set_connected(driver, 0, True)
    set_button(driver, 0, LEFT, True)
    set_connected(driver, 0, False)
    driver.press("p", "ArrowLeft")
    driver.advance_time(1000)
    assert (driver.state, driver.find_cells("o")[0][0]) == ("playing", 2)


def test_disconnecting_does_not_repeat_a_button_held_on_another_gamepad(driver):
    driver.open("tetris/practice?queue=O", "ready")
    for index in (0, 1):
        set_connected(driver, index, True)
    set_button(driver, 1, START_BUTTON, True)
    assert driver.state == "playing"
    set_connected(driver, 0, False)
    assert driver.state == "paused"


@pytest.mark.parametrize(("remaining_index", "button"), [(0, A_BUTTON), (1, DOWN)])
def test_remaining_gamepad_keeps_its_seat_until_the_next_duel(driver, remaining_index, button):
    def get_seats_turned_by(index, button):
        """Player 1 starts on the right and player 2 on the left, both moving horizontally."""
        rows_before = [y for _, y in reversed(driver.find_cells("head"))]
        tap_button(driver, index, button)
        driver.advance_time(160)
        rows_after = [y for _, y in reversed(driver.find_cells("head"))]
        return [seat for seat in (0, 1) if rows_before[seat] != rows_after[seat]]

    driver.start_game("snake/duel?seed=1")
    for index in (0, 1):
        set_connected(driver, index, True)
    set_connected(driver, 1 - remaining_index, False)
    resume_game(driver)
    assert get_seats_turned_by(remaining_index, button) == [remaining_index]
    driver.start_game("snake/duel?seed=2").advance_time(1502)
    assert get_seats_turned_by(remaining_index, UP) == [0]
