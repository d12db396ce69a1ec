"""Browser tests of the Practice screen: undo, painting, the position dialog, hints and the finesse drill."""

from urllib.parse import quote

import pytest

from game.tetris.trainer.fumen import format_fumen
from tests.tetris.trainer.harness import encode_diagram
from tools.page_driver import PHONE


def get_cell_center(driver, x, y):
    return driver.get_center(f"#board tr:nth-child({y + 1}) td:nth-child({x + 1})")


def submit_position_field(driver, label, text):
    if driver.state != "paused":
        driver.click("Queue, fumen")
    driver.page.get_by_label(label).fill(text)
    driver.press("Enter")


def test_t_spin_shows_callout_and_count(driver):
    board = encode_diagram("####...... ###...#### ####.#####")
    driver.start_game(f"tetris/practice?queue=TO&fumen={quote(board)}").wait_for_effects().press("x")
    driver.page.keyboard.down("ArrowDown")
    driver.advance_time(1500)
    driver.page.keyboard.up("ArrowDown")
    driver.press("x", "Space")
    driver.advance_time(2)
    assert (driver.get_text("#callout"), driver.get_text("#spins")) == ("T-spin Double", "1")


def test_undo_and_redo_work_after_top_out(driver):
    driver.start_game("tetris/practice?seed=1")
    boards = []
    while driver.state != "over":
        boards.append((driver.get_board(), driver.get_text("#score")))
        driver.press("Space")
    for board in reversed(boards):
        driver.press("Control+z")
        assert (driver.get_board(), driver.get_text("#score")) == board
    driver.press("Control+y", "Control+Shift+z")
    assert (driver.get_board(), driver.get_text("#score")) == boards[2]
    driver.advance_time(500)
    driver.top_out()
    driver.click("Replay")
    driver.expect_state("playing")


def test_mouse_stroke_is_one_step_and_updates_url(driver):
    driver.start_game("tetris/practice?queue=O")
    mouse = driver.page.mouse
    mouse.move(*get_cell_center(driver, 0, 21))
    mouse.down()
    mouse.move(*get_cell_center(driver, 3, 21))
    mouse.move(*get_cell_center(driver, 7, 21))
    mouse.up()
    mouse.click(*get_cell_center(driver, 2, 21))
    assert driver.get_bottom_rows(1) == ["##.#####.."]
    driver.press("Control+z", "Control+z")
    assert driver.get_bottom_rows(1) == [".........."]
    driver.press("Control+y", "Control+y")
    assert "fumen=" in driver.page.url
    driver.reload("paused")
    assert driver.get_bottom_rows(1) == ["##.#####.."]


def test_touch_drag_paints_with_selected_color(create_driver):
    driver = create_driver(**PHONE).start_game("tetris/practice")
    driver.click("Paint cells")
    driver.click("Paint in Z")
    driver.drag_finger(get_cell_center(driver, 0, 21), get_cell_center(driver, 2, 21))
    assert driver.get_bottom_rows(1) == ["zzz......."]


def test_position_is_copied_as_link_and_fumen(create_driver):
    driver = create_driver(permissions=["clipboard-read", "clipboard-write"]).start_game("tetris/practice")
    submit_position_field(driver, "Queue, from", "o, s t")
    driver.press("Space", "c")
    driver.click("Queue, fumen")
    clipboard_texts = []
    for button, noun in (("Copy fumen", "fumen"), ("Share", "link")):
        driver.click(button)
        driver.expect_text("#message", f"Copied the {noun}")
        clipboard_texts.append(driver.page.evaluate("navigator.clipboard.readText()"))
    assert clipboard_texts[0] == format_fumen([[""] * 4 + ["o", "o"] + [""] * 4] * 2)
    recipient = create_driver().open(clipboard_texts[1].partition("#")[2], "ready")
    assert recipient.get_board() == driver.get_board()
    assert recipient.page.inner_html("#hold") == driver.page.inner_html("#hold") != ""


@pytest.mark.parametrize(
    ("code", "expected_message"), [("v105@7eAA4G", "version 105"), ("v115@9gilGe", "cut short")]
)
def test_invalid_fumen_shows_error_and_keeps_board(driver, code, expected_message):
    driver.start_game("tetris/practice")
    submit_position_field(driver, "Fumen code", "https://fumen.zui.jp/?v115@bhI8K?eAgH vhAAAA")
    assert driver.get_bottom_rows(1) == ["#########."]
    driver.expect_text("#coach", "Page 1 of 2")
    submit_position_field(driver, "Fumen code", code)
    driver.expect_text("#message", expected_message)
    assert driver.get_bottom_rows(1) == ["#########."]


def test_finesse_drill_reverts_faulty_piece(driver):
    driver.start_game("tetris/practice?drill=1&queue=OO").press(*["ArrowLeft"] * 4, "Space")
    driver.expect_text("#message", "Far left, Hard drop")
    assert driver.get_bottom_rows(1) == [".........."]
    driver.press("ArrowLeft", "Space")
    assert driver.get_bottom_rows(1) == ["...oo....."]


def test_hint_marks_bot_placement(driver):
    driver.start_game("tetris/practice?queue=I&fumen=" + quote(encode_diagram("#########. " * 4))).press("h")
    driver.page.locator(".hint").first.wait_for()
    assert driver.get_bottom_rows(4) == ["#########?"] * 4


def test_hold_removes_hint(driver):
    driver.start_game("tetris/practice?queue=IO").press("h")
    driver.page.locator(".hint").first.wait_for()
    driver.press("c")
    assert driver.find_cells("hint") == []


def test_finesse_notice_lasts_until_next_lock_and_clock_runs(driver):
    driver.start_game("tetris/practice?drill=1&queue=TIO").press("c")
    for key in ["ArrowLeft"] * 3 + ["Space"]:
        driver.press(key)
        driver.advance_time(250)
    driver.advance_time(1000)
    assert ("Far left" in driver.get_text("#message"), driver.get_text("#faults")) == (True, "2")
    driver.press("Space")
    driver.advance_time(2)
    assert (driver.state, driver.get_text("#message"), driver.get_bottom_rows(1)) == (
        "playing",
        "",
        ["...iiii..."],
    )


def test_session_survives_reload_settings_and_menu(driver):
    driver.open().start_game("tetris/practice").press("Space", "Space")
    driver.page.mouse.click(*get_cell_center(driver, 0, 21))
    expected = driver.get_board(), driver.get_text("#score")
    driver.reload("paused")
    driver.click("Settings")
    driver.expect_state("menu")
    driver.press("Escape")
    driver.expect_state("paused")
    driver.open("").open("tetris/practice", "paused")
    assert (driver.get_board(), driver.get_text("#score")) == expected
    driver.press("Control+z", "Control+z")
    assert driver.get_text("#pieces") == "1"


def test_restart_ignores_undone_edit(driver):
    driver.start_game("tetris/practice").page.mouse.click(*get_cell_center(driver, 0, 21))
    driver.press("Control+z", "r")
    assert (driver.get_bottom_rows(1), driver.page.url) == ([".........."], driver.url + "#tetris/practice")


def test_position_form_applies_both_fields_and_names_invalid_one(driver):
    driver.start_game("tetris/practice")
    submit_position_field(driver, "Queue, from", "tx")
    driver.expect_text("#message", "Queue: “tx” won’t do")
    driver.page.get_by_label("Queue, from").fill("oi")
    submit_position_field(driver, "Fumen code", "v115@bhI8KeAgH")
    assert (driver.get_bottom_rows(1), len(driver.find_cells("o"))) == (["#########."], 4)
