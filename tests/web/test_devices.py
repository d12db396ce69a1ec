"""Touch screens, gamepads and sound."""

import pytest

from tools.page_driver import PHONE
from tools.simulation import verify_replay

# Headless Chromium can't connect a gamepad, so this simulates one.
FAKE_GAMEPAD_SCRIPT = """
const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
const pad = { index: 1, mapping: "standard", axes: [0, 0], buttons };
window.plug = on => {
  navigator.getGamepads = () => [null, on ? pad : null];
  dispatchEvent(new Event(on ? "gamepadconnected" : "gamepaddisconnected"));
};
window.push = button => {
  for (const on of [true, false]) { pad.buttons[button].pressed = on; advanceClock(40); }
};
window.tilt = (x, y) => { pad.axes = [x, y]; advanceClock(10); };
"""
# Records the creation of the audio context and each start or stop of a source in `audioEvents`.
AUDIO_SPY = """
window.audioEvents = [];
const kinds = [AudioBufferSourceNode, AudioScheduledSourceNode, AudioScheduledSourceNode];
for (const [kind, method] of kinds.map((kind, index) => [kind, index < 2 ? "start" : "stop"])) {
  const call = kind.prototype[method];
  kind.prototype[method] = function (...when) {
    if (this.loop) audioEvents.push("music " + method), window.music = this;
    else if (method === "start" && this.context instanceof AudioContext) audioEvents.push("effect");
    call.apply(this, when);
  };
}
window.AudioContext = class extends AudioContext { constructor() { super(); audioEvents.push("context"); } };
"""


@pytest.fixture
def phone(create_driver):
    return create_driver(**PHONE)


def tap_to_start(driver, route):
    driver.open(route, "ready").page.touchscreen.tap(20, 220)
    driver.page.locator("#prompt > div").wait_for(state="hidden")
    return driver


def test_swipe_turns_the_snake_at_each_change_of_heading(phone):
    tap_to_start(phone, "snake/walls").dispatch_touch("Start", point=(200, 700))
    for point, head in (((200, 670), (10, 9)), ((170, 668), (9, 9)), ((170, 700), (9, 10))):
        phone.dispatch_touch("Move", point=point)
        phone.advance_time(151)
        assert phone.find_cells("head") == [head]


def test_two_pointers_control_one_seat_each(phone):
    tap_to_start(phone, "snake/duel")
    (x2, y2), (x1, y1) = phone.find_cells("head")
    for finger, y in enumerate((150, 700)):
        phone.dispatch_touch("Start", finger, (200, y))
    for finger, y in enumerate((110, 740)):
        phone.dispatch_touch("Move", finger, (200, y))
    phone.advance_time(1652)
    assert phone.find_cells("head") == [(x2, y2 - 1), (x1, y1 + 1)]


def test_gestures_shift_rotate_drop_and_hold_a_piece(phone):
    tap_to_start(phone, "tetris/practice?queue=TOI")
    cell_px = phone.page.locator("#board td").first.bounding_box()["width"]
    initial_cells = phone.find_cells("t")
    phone.drag_finger((200, 300), (200 - cell_px, 300), (200 - 2.2 * cell_px, 302), interval_ms=200)
    phone.drag_finger((200, 300), (201, 300 + 3.2 * cell_px), interval_ms=600)
    assert phone.find_cells("t") == [(x - 2, y + 3) for x, y in initial_cells]
    phone.drag_finger((300, 400))
    phone.drag_finger((200, 300), (204, 340), (212, 420), interval_ms=20)
    assert phone.get_bottom_rows(3) == ["..t.......", "..tt......", "..t......."]
    phone.drag_finger((200, 400), (200, 360), (200, 300), interval_ms=20)
    assert phone.page.get_attribute("#hold > div", "aria-label") == "O"
    phone.drag_finger((40, 400))
    assert {x for x, _ in phone.find_cells("i")} == {4}
    assert phone.page.evaluate("[scrollY, visualViewport.scale, String(getSelection())]") == [0, 1, ""]


def test_touch_buttons_accept_double_taps_and_simultaneous_holds(phone):
    tap_to_start(phone, "tetris/practice?queue=O")
    for _ in range(2):
        phone.page.touchscreen.tap(*phone.get_center(".key-right"))
    assert (phone.find_cells("o")[0], phone.page.evaluate("visualViewport.scale")) == ((6, 1), 1)
    phone.dispatch_touch("Start", 0, phone.get_center(".key-left"))
    phone.dispatch_touch("Start", 1, phone.get_center(".key-down"))
    phone.advance_time(210)
    phone.dispatch_touch("End", 1)
    phone.advance_time(500)
    assert phone.find_cells("o")[0] == (0, 6)


def test_orientation_change_preserves_the_running_game(phone):
    board = tap_to_start(phone, "tetris/classic").get_board()
    phone.page.set_viewport_size({"width": 844, "height": 390})
    box = phone.page.locator("#board").bounding_box()
    assert (phone.state, phone.get_board()) == ("playing", board)
    assert box["y"] >= 0 and 340 < box["height"] <= 390


def test_gamepad_navigates_menus_plays_and_pauses_on_disconnection(create_driver):
    driver = create_driver(script=FAKE_GAMEPAD_SCRIPT).open()
    page = driver.page

    def press_buttons(*buttons):
        page.evaluate("buttons => buttons.forEach(push)", list(buttons))

    page.evaluate("plug(true)")
    press_buttons(*[13] * 7, 0)
    driver.expect_text("h1", "Snake modes")
    press_buttons(13, 13, 13, 13, 0, 13, 0, 15, 15, 15, 0, 12, 12, 0)
    driver.expect_state("ready")
    press_buttons(0)
    page.evaluate("tilt(0, -1); tilt(0, 0); advanceClock(120)")
    assert (len(driver.get_board()), driver.find_cells("head")) == (15, [(7, 6)])
    press_buttons(9, 1)
    driver.expect_state("menu")
    driver.open("tetris/practice?queue=TO")
    press_buttons(9, 14, 1, 12)
    assert driver.get_bottom_rows(3) == ["...t......", "...tt.....", "...t......"]
    page.evaluate("plug(false)")
    assert (driver.state, driver.count_timers()) == ("paused", 0)


def test_audio_starts_with_the_game_and_stops_on_pause_or_mute(create_driver):
    driver = create_driver(script=AUDIO_SPY).open("tetris/marathon?level=9", "ready").wait_for_effects()

    def get_audio_events(*keys):
        driver.press(*keys)
        driver.advance_time(5)
        return driver.page.evaluate("audioEvents.splice(0)")

    assert get_audio_events() == []
    driver.press("Enter")
    driver.wait_until("window.music && music.context.state === 'running'")
    assert driver.page.evaluate("music.playbackRate.value") == pytest.approx(2 ** (4 / 12))
    assert driver.page.evaluate("Math.max(...music.buffer.getChannelData(0).slice(0, 50000))") > 0.2
    assert get_audio_events("Space")[-1] == "effect"
    events_by_step = [
        get_audio_events("p"),
        get_audio_events("p"),
        get_audio_events("m", "Space"),
        get_audio_events("m"),
    ]
    assert events_by_step == [["music stop"], ["music start"], ["music stop"], ["music start"]]
    driver.open("settings").page.get_by_label("Music volume").fill("0")
    driver.start_game("tetris/classic").wait_for_effects()
    assert set(get_audio_events("Space")) == {"music stop", "effect"}


def test_accidental_and_unfocused_gamepad_presses_neither_drop_nor_restart(create_driver):
    driver = create_driver(script=FAKE_GAMEPAD_SCRIPT).start_game("tetris/practice?queue=OT")
    driver.page.evaluate("plug(true); buttons[14].pressed = true; advanceClock(20); push(12); push(14)")
    driver.page.evaluate("document.hasFocus = () => false; push(12); delete document.hasFocus; push(8)")
    assert (driver.state, driver.get_text("#pieces"), driver.find_cells("o")[0][0]) == ("paused", "0", 3)


def test_hat_switch_direction_can_be_bound(create_driver):
    driver = create_driver(script=FAKE_GAMEPAD_SCRIPT).open("settings")
    driver.page.evaluate("pad.mapping = ''; pad.axes = Array(10).fill(0); pad.axes[9] = 1.2857; plug(true)")
    driver.page.get_by_label("Add a key for Half turn", exact=True).click()
    driver.page.evaluate("pad.axes[9] = 0.1429; advanceClock(20)")
    assert list(driver.read_storage().values()) == ["1 KeyA Pad3 Pad13"]


def test_tap_immediately_after_a_swipe_from_the_toolbar_is_handled(create_driver):
    phone = tap_to_start(create_driver(frozen=False, **PHONE), "snake/peaceful?speed=slow")
    devtools = phone.page.context.new_cdp_session(phone.page)
    x, y = phone.get_center(".bar h1")
    swipe = {
        "x": x,
        "y": y,
        "yDistance": 300,
        "speed": 3000,
        "preventFling": False,
        "gestureSourceType": "touch",
    }
    devtools.send("Input.synthesizeScrollGesture", swipe)
    phone.page.touchscreen.tap(*phone.get_center("[aria-label='Pause or resume']"))
    phone.expect_state("paused")
    assert (
        len(
            verify_replay(
                max(phone.read_storage().values(), key=len).split()[-1], is_finished=False
            ).replay.log
        )
        > 1
    )


def test_effects_are_not_queued_on_a_suspended_audio_context(create_driver):
    suspend_script = "Object.defineProperty(BaseAudioContext.prototype, 'state', { get: () => 'suspended' });"
    driver = create_driver(script=AUDIO_SPY + suspend_script).start_game("tetris/classic").wait_for_effects()
    driver.top_out()
    assert "effect" not in driver.page.evaluate("audioEvents") and driver.page.evaluate("audioEvents")


@pytest.mark.parametrize("days", [24.855, 60])
def test_game_clock_is_correct_beyond_32_bit_timestamps(driver, days):
    driver.open().page.evaluate("ms => suspendClock(ms)", round(days * 86_400_000) + 10_000)
    driver.start_game("snake/classic").advance_time(3001)
    assert (driver.state, driver.find_cells("head")) == ("playing", [(10, 10)])
