"""Keyboard input: routing between the game, menus and browser, held keys, layouts and rebinding."""

import pytest

from tools.fuzzing import CORPUS

KEY_SPY = "addEventListener('keydown', event => window.isKeyConsumed = event.defaultPrevented)"


@pytest.fixture
def driver(create_driver):
    return create_driver(script=KEY_SPY)


def get_piece_column(driver):
    return driver.find_cells("o")[0][0]


def type_key(driver, code, key, modifiers=0):
    """Press and release the key `code`, typing `key`, through the DevTools protocol."""
    devtools = driver.page.context.new_cdp_session(driver.page)
    for event_type in ("rawKeyDown", "keyUp"):
        devtools.send(
            "Input.dispatchKeyEvent", {"type": event_type, "code": code, "key": key, "modifiers": modifiers}
        )


def bind_key(driver, label, key):
    driver.page.get_by_role("button", name=f"Add a key for {label}", exact=True).first.click()
    driver.press(key)


def test_game_keys_never_scroll_or_press_a_focused_button(driver):
    driver.start_game("tetris/practice?queue=OT").page.get_by_label("Restart").focus()
    for key in ("ArrowDown", "ArrowUp", "Space"):
        driver.press(key)
        assert driver.page.evaluate("isKeyConsumed")
    assert driver.get_bottom_rows(2) == ["....oo...."] * 2


def test_browser_shortcuts_and_text_input_are_not_consumed(driver):
    driver.start_game("tetris/practice?queue=OT").press("Space")
    board = driver.get_board()
    for key in ("Control+r", "Control+l", "Alt+ArrowRight", "Meta+c", "F5"):
        driver.press(key)
        assert not driver.page.evaluate("isKeyConsumed"), key
    driver.click("Queue, fumen")
    driver.page.get_by_label("Queue, from").fill("")
    driver.page.keyboard.type("z rp")
    assert (driver.page.get_by_label("Queue, from").input_value(), driver.get_board()) == ("z rp", board)


def test_auto_shift_ignores_system_key_repeat(driver):
    driver.start_game("tetris/practice?queue=O")
    for _ in range(3):
        driver.page.keyboard.down("ArrowLeft")
    driver.advance_time(165)
    assert get_piece_column(driver) == 3
    driver.advance_time(4)
    assert get_piece_column(driver) == 2


def test_blur_pauses_and_releases_held_keys(driver):
    driver.start_game("tetris/practice?queue=O").page.keyboard.down("ArrowLeft")
    driver.page.evaluate("dispatchEvent(new Event('blur'))")
    assert driver.state == "paused"
    driver.press("Enter")
    driver.advance_time(1000)
    assert (driver.state, get_piece_column(driver), driver.count_timers()) == ("playing", 3, 0)


@pytest.mark.parametrize(
    ("typed", "undo"), [("w", ("KeyW", "z")), ("я", ("KeyZ", "я")), ("Z", ("KeyZ", "Z"))]
)
def test_bindings_labels_and_undo_work_in_other_layouts(driver, typed, undo):
    driver.start_game("tetris/practice?queue=TO")
    initial_board = driver.get_board()
    type_key(driver, "KeyZ", typed)
    driver.press("Space")
    assert driver.get_bottom_rows(3) == ["....t.....", "...tt.....", "....t....."]
    type_key(driver, *undo, modifiers=2)
    assert driver.get_board() == initial_board
    driver.press("p")
    assert driver.get_text("kbd[data-code=KeyZ]") == typed.upper()


def test_handling_and_bindings_persist_across_a_reload(driver):
    driver.open("settings", "menu")
    for label, value in (("(DAS)", "50"), ("ARR", "0")):
        driver.page.get_by_label(label).fill(value)
    driver.page.get_by_label("Soft drop speed").select_option("Instant")
    driver.page.get_by_label("Ghost").select_option("Off")
    for label, key in (("Left", "j"), ("Hard drop", "Control"), ("Pause", "Enter")):
        bind_key(driver, label, key)
    driver.page.get_by_label("Remove Space from Hard drop", exact=True).click()
    driver.reload("menu")
    driver.start_game("tetris/practice?queue=OOT")
    assert (
        driver.page.locator(".ghost").first.evaluate("cell => getComputedStyle(cell).backgroundImage")
        == "none"
    )
    keyboard = driver.page.keyboard
    for key in ("j", "ArrowLeft"):
        keyboard.down(key)
    keyboard.up("ArrowLeft")  # j still holds Left
    driver.advance_time(52)
    keyboard.up("j")
    driver.press("ArrowDown", "Space")
    assert (driver.get_bottom_rows(1), driver.get_text("#pieces")) == (["oo........"], "0")
    driver.press("Control+ArrowRight", "Space")
    assert (driver.find_cells("o")[-1], driver.get_text("#pieces")) == ((6, 2), "1")
    driver.press("Enter")
    assert driver.state == "paused"


def test_key_conflicts_are_shown_and_out_of_range_numbers_rejected(driver):
    driver.open("settings")
    bind_key(driver, "Hold", "r")
    assert driver.page.locator(".clash").all_text_contents() == [
        "R clashes with Restart.",
        "R clashes with Hold.",
    ]
    driver.click("Reset all keys")
    assert driver.page.locator(".clash").count() == 0
    driver.page.get_by_label("(DAS)").fill("9999")
    driver.press("Tab")
    driver.expect_text("#message", "from 0 to 500")
    assert driver.page.get_by_label("(DAS)").input_value() == "167"


def test_menus_can_be_navigated_by_keyboard(driver):
    driver.open().press("ArrowDown", "ArrowDown", "Enter")
    driver.expect_text("h1", "Tetris modes")
    driver.press("Escape")
    driver.expect_text("h1", "Arcade")
    driver.press("ArrowUp", "Enter")
    driver.expect_state("ready")
    driver.press("Enter", "p", "ArrowUp", "ArrowUp", "Enter")
    driver.expect_text(".wide", "Tetris Classic")


@pytest.mark.parametrize("typed", ["90", "9000"])
def test_navigating_back_while_typing_stores_or_rejects_the_value(driver, typed):
    driver.open().open("settings").page.get_by_label("(DAS)").select_text()
    driver.press(*typed)
    driver.page.go_back()
    driver.expect_text("h1", "Arcade")
    assert ("500" in driver.get_text("#message")) == (typed == "9000")
    assert driver.open("settings").page.get_by_label("(DAS)").input_value() == (
        "90" if typed == "90" else "167"
    )


def test_escape_and_tab_cancel_capture_and_typed_numbers_are_stored_immediately(driver):
    driver.open("settings")
    for key in ("Escape", "Tab"):
        bind_key(driver, "Left", key)
    driver.page.get_by_label("(DAS)").select_text()
    driver.press("9", "5")
    assert (driver.get_text("h1"), list(driver.read_storage().values())) == ("Settings", ["1 95"])


def test_escape_during_ime_composition_is_not_consumed(driver):
    driver.open().open("settings").page.get_by_label("(DAS)").focus()
    key_event = {"type": "rawKeyDown", "code": "Escape", "key": "Process", "windowsVirtualKeyCode": 229}
    driver.page.context.new_cdp_session(driver.page).send("Input.dispatchKeyEvent", key_event)
    assert not driver.page.evaluate("isKeyConsumed")


@pytest.mark.parametrize("hold", ["Shift", "Control"])
def test_shortcut_rolls_back_a_modifier_bound_to_hold(driver, hold):
    bind_key(driver.open("settings"), "Hold", hold)
    driver.start_game("tetris/practice?queue=OTI").press(
        "Space", "Space", "Control+z", "Control+z", "Shift+Control+z"
    )
    driver.press("Control+y", "Shift+Tab")
    driver.advance_time(2)
    assert (driver.get_text("#pieces"), driver.page.inner_html("#hold")) == ("2", "")
    driver.start_game("tetris/marathon").press("Shift+Tab")
    driver.advance_time(2)
    assert driver.page.inner_html("#hold") == ""
    driver.press(hold)
    assert driver.page.inner_html("#hold") != ""


def test_direction_held_before_the_start_charges_auto_shift(driver):
    driver.open("tetris/sprint?arr=0", "ready").page.keyboard.down("ArrowLeft")
    for key in ("Enter", "r"):
        driver.press(key)
        driver.advance_time(1502)
        assert driver.find_cells("ghost")[0][0] == 0


def test_releasing_cmd_releases_all_held_keys(driver):
    driver.start_game("tetris/practice?queue=O").page.keyboard.down("ArrowLeft")
    driver.press("Meta")
    driver.advance_time(1000)
    assert get_piece_column(driver) == 3


@pytest.mark.parametrize(
    ("locale", "typed", "label"),
    [("fr-FR", "", "W"), ("de-DE", "", "Y"), ("en-US", "q", "W"), ("fr-FR", "a", "Z")],
)
def test_key_labels_are_guessed_without_the_keyboard_map_api(create_driver, locale, typed, label):
    driver = create_driver(script="delete Navigator.prototype.keyboard", locale=locale).start_game(
        "tetris/marathon"
    )
    if typed:
        type_key(driver, "KeyA", typed)
    driver.press("p")
    assert driver.get_text("kbd[data-code=KeyZ]") == label


@pytest.mark.parametrize("route", ["", "snake", "calendar/snake", "settings", "records/tetris/sprint"])
@pytest.mark.parametrize("key", ["ArrowDown", "ArrowLeft"])
def test_arrows_cycle_a_visible_focus_without_changing_values(driver, route, key):
    driver.open(route)
    outline_styles = set()
    for _ in range(14):
        driver.press(key)
        outline_styles.add(driver.page.evaluate("getComputedStyle(document.activeElement).outlineStyle"))
        if driver.page.evaluate("document.activeElement.type") == "number":
            driver.press("ArrowUp")
    assert (outline_styles, driver.read_storage(), driver.page.url) == (
        {"solid"},
        {},
        f"{driver.url}#{route}",
    )


def test_enter_engages_a_select_for_arrow_adjustment(driver):
    driver.open("settings").press("ArrowDown", "ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Escape")
    assert (driver.page.get_attribute("html", "data-theme"), driver.get_text("h1")) == ("dark", "Settings")


def test_game_keys_work_after_a_toolbar_click(driver):
    driver.open("tetris/marathon?bot=1", "ready").click("Sound on or off")
    driver.press("Enter")
    driver.page.get_by_label("The bot’s speed").focus()
    driver.press("p")
    assert driver.state == "paused"
    driver.open("replay/" + CORPUS["replay"][-1].strip(), "playing").page.click("#seek")
    driver.press("Space")
    driver.expect_state("paused")


def is_spectating(driver):
    return driver.page.get_by_role("button", name="Take over").is_visible()


def test_arrows_in_the_speed_list_do_not_take_over_from_a_bot(driver):
    speed_list = driver.start_game("snake/classic?bot=1").page.get_by_label("The bot’s speed")
    speed_list.focus()
    driver.press("ArrowRight", "ArrowRight")
    assert is_spectating(driver) and speed_list.input_value() == "4"
    driver.press("Enter", "ArrowUp", "ArrowUp", "Enter")
    assert is_spectating(driver) and speed_list.input_value() == "1"
    driver.press("ArrowDown", "ArrowDown", "ArrowUp")
    assert is_spectating(driver)
    driver.page.focus("#stage")
    driver.press("ArrowUp")
    assert not is_spectating(driver)


def test_shift_tab_neither_starts_a_game_nor_takes_over_from_a_bot(driver):
    driver.open("tetris/marathon", "ready").press("Shift+Tab")
    assert driver.state == "ready"
    driver.start_game("tetris/marathon?bot=1").press("Shift+Tab", "Shift+Tab")
    assert is_spectating(driver)
    driver.page.get_by_label("Sound on or off").focus()
    driver.press("Space")
    assert is_spectating(driver) and driver.page.get_attribute("html", "data-sound") == "0"


def test_escape_can_be_bound_to_pause_again(driver):
    remove_button = driver.open("settings").page.get_by_label("Remove Esc from Pause")
    remove_button.click()
    for _ in range(2):  # the second Escape cancels
        bind_key(driver, "Pause", "Escape")
        assert remove_button.count() == 1
    driver.start_game("tetris/classic").press("Escape")
    assert driver.state == "paused"


def test_letters_in_a_list_select_an_option_and_do_not_mute(driver):
    game_list = driver.open("records/tetris/sprint").page.locator("#tables")
    game_list.focus()
    driver.press("m")
    assert not driver.page.evaluate("isKeyConsumed")
    driver.open("settings").page.get_by_label("Theme").focus()
    driver.press("d", "m")
    assert list(driver.read_storage().values()) == ["1 dark"]
    driver.page.get_by_label("Music volume").focus()
    driver.press("m")
    assert driver.page.get_attribute("html", "data-sound") == "0"


def test_field_error_is_cleared_by_correcting_that_field(driver):
    driver.open("settings").page.get_by_label("(DAS)").fill("9999")
    driver.page.get_by_label("ARR").first.fill("10")
    driver.expect_text("#message", "from 0 to 500")
    driver.page.get_by_label("(DAS)").fill("100")
    assert driver.get_text("#message") == ""
    for key in "1234567890j":
        bind_key(driver, "Left", key)
    driver.expect_text("#message", "12 keys at most")
    driver.page.get_by_label("Remove 1 from Left").click()
    assert driver.get_text("#message") == ""
    driver.start_game("tetris/practice").click("Queue, fumen")
    driver.page.get_by_label("Queue, from").fill("TQ")
    driver.press("Enter")
    assert driver.get_text("#message") != ""
    driver.page.get_by_label("Queue, from").fill("TO")
    assert driver.get_text("#message") == ""
