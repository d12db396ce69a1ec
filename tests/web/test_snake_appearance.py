"""Snake's art and its fitted boards, in the page."""

import io

from PIL import Image

from game.snake.appearance import APPEARANCE_OPTIONS
from tools.page_driver import PHONE
from tools.record_demo import ADVANCE_SCRIPT

LIST_STYLESHEETS = "[...document.querySelectorAll('link[rel=stylesheet]')].map(link => link.id)"
GET_SKIN_COLOR = "getComputedStyle(document.querySelector('#board .tail')).backgroundColor"
# Paints the table's segments red, and the head sprite black.
MARK_NECK = """() => {
  const { sheet } = document.getElementById("snake.css");
  for (const rule of [".game-snake .board .snake { --snake: #f00 }", ".game-snake .face { --skin: #000 }"]) {
    sheet.insertRule(rule, sheet.cssRules.length);
  }
}"""
# Returns a box in the neck's cell: the fifth of it that borders the head's cell.
GET_NECK_END = """() => {
  const head = document.querySelector("#board .head");
  const { x, y, width } = head.getBoundingClientRect(), depth = width / 5;
  return {
    north: [x, y - depth, x + width, y],
    south: [x, y + width, x + width, y + width + depth],
    west: [x - depth, y, x, y + width],
    east: [x + width, y, x + width + depth, y + width],
  }[head.classList[2]];
}"""


# Returns how each choice's preview is painted.
LIST_PREVIEW_STYLES = """name => [...document.getElementsByName(name)].map(choice =>
  [...choice.querySelectorAll("table, .head, .food")]
    .map(element => getComputedStyle(element))
    .map(style => style.backgroundColor + style.backgroundImage).join())"""


def expect_board_size(driver, column_count, row_count):
    board = "document.getElementById('board')"
    driver.wait_until(
        f"{board}?.rows.length == {row_count} && {board}.rows[0].cells.length == {column_count}"
    )


def test_board_fills_the_screen_and_keeps_its_best_when_the_phone_rotates(create_driver):
    driver = create_driver(**PHONE).open("snake")
    driver.click("Play Walls")
    expect_board_size(driver, 14, 29)
    assert driver.page.locator("#board").bounding_box()["height"] > 844 * 0.85
    driver.page.set_viewport_size({"width": 844, "height": 390})
    expect_board_size(driver, 25, 16)
    assert driver.page.locator("#board").bounding_box()["height"] > 390 * 0.9
    driver.press("Enter")
    driver.advance_time(3000)
    driver.expect_state("over")
    score = driver.get_text("#score")
    driver.page.set_viewport_size({"width": 390, "height": 844})
    driver.click("Play again")
    expect_board_size(driver, 14, 29)
    assert driver.get_text("#best") == score
    driver.open("snake").expect_text("#walls", f"Best {score}")
    driver.page.set_viewport_size({"width": 1366, "height": 650})
    driver.wait_until("document.querySelector('#walls a').hash == '#snake/walls?size=25x16'")


def test_appearance_is_chosen_in_the_settings_and_not_loaded_for_tetris(driver):
    driver.open().click("Play Tetris")
    driver.expect_state("ready")
    assert "snake.css" not in driver.wait_for_effects().page.evaluate(LIST_STYLESHEETS)
    default_color = driver.open("snake/walls", "ready").page.evaluate(GET_SKIN_COLOR)
    driver.open("settings").expect_text("#snake-color-gold:disabled", "Earn Gold in any mode")
    for option in APPEARANCE_OPTIONS:
        assert len(set(driver.page.evaluate(LIST_PREVIEW_STYLES, option.name))) == len(option.choices)
    driver.page.focus("#snake-color-violet")
    driver.press("ArrowRight", "Enter")
    driver.expect_text("[name=snake-color][aria-pressed=true]:focus", "Blue")
    driver.open("snake/walls").reload("ready")
    assert (default_color, driver.page.evaluate(GET_SKIN_COLOR)) == ("rgb(122, 63, 224)", "rgb(31, 95, 224)")


def test_head_covers_the_end_of_the_neck_as_a_step_starts(create_driver):
    driver = create_driver(reduced_motion="no-preference", viewport={"width": 400, "height": 520})
    driver.open("snake/walls?size=8x8&seed=1", "ready").wait_for_effects().page.evaluate(MARK_NECK)
    driver.press("Enter")
    driver.page.evaluate(ADVANCE_SCRIPT, 4)
    for key in ("ArrowRight", "ArrowUp", "ArrowLeft"):
        driver.press(key)
        head_cells = driver.find_cells("head")
        while driver.find_cells("head") == head_cells:
            driver.page.evaluate(ADVANCE_SCRIPT, 4)
        screenshot = Image.open(io.BytesIO(driver.page.screenshot())).convert("RGB")
        pixels = screenshot.crop(driver.page.evaluate(GET_NECK_END)).getdata()
        assert [pixel for pixel in pixels if pixel[0] > 200 and pixel[1] < 60] == [], key
