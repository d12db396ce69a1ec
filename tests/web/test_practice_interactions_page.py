"""Browser tests of the position dialog, review links, touch drags and focus loss in Practice and puzzles."""

from urllib.parse import quote

from game.core.replay import format_replay
from tests.tetris.trainer.harness import OPENER_FUMEN
from tools.page_driver import PHONE
from tools.simulation import start_game

OPENER_ROUTE = "tetris/practice?fumen=" + quote(OPENER_FUMEN)


def type_position(driver, label, text):
    driver.click("Queue, fumen")
    driver.page.get_by_label(label).fill(text)


def read_shared_link(driver):
    driver.click("Share")
    driver.expect_text("#message", "Copied the link")
    return driver.page.evaluate("navigator.clipboard.readText()")


def test_card_buttons_apply_typed_queue(create_driver):
    driver = create_driver(permissions=["clipboard-read", "clipboard-write"]).start_game(OPENER_ROUTE)
    type_position(driver, "Queue, from", "zilsojt")
    link = read_shared_link(driver)
    assert ("queue=ZILSOJT" in link, "vhFRQJ" in link, driver.state) == (True, True, "paused")
    driver.page.get_by_label("Queue, from").fill("oilszjt")
    driver.page.locator("#dialog").get_by_role("button", name="Follow").click()
    driver.expect_text("#coach", "Piece 1 of 6")
    assert len(driver.find_cells("o")) == 4
    driver.press("c")
    type_position(driver, "Queue, from", "ttiioossz")
    driver.click("Make a puzzle")
    driver.click("Try it")
    driver.expect_state("ready")
    assert driver.page.url.endswith("queue=TTIIOOSSZ")
    assert "hold=" not in driver.page.url


def test_hold_can_be_emptied_and_is_not_pasted(driver):
    driver.start_game("tetris/practice?queue=TIOSZ")
    empty_hold = driver.page.inner_html("#hold")
    for label, text in (("Held piece", ""), ("Fumen code", "v115@bhI8KeAgH")):
        driver.press("c")
        assert driver.page.inner_html("#hold") != empty_hold
        type_position(driver, label, text)
        driver.press("Enter")
        driver.advance_time(2)
        assert driver.page.inner_html("#hold") == empty_hold


def test_try_from_here_starts_new_session_each_time(driver):
    recorder = start_game("tetris/sprint")
    for index in range(5):
        recorder.apply_input(200 * index, 0, "drop")
    driver.open("review/" + format_replay(recorder))
    driver.page.locator("#findings[data-done]").wait_for()
    for _ in range(2):
        driver.page.click("#try1")
        driver.expect_state("ready")
        assert driver.get_text("#pieces") == "0"
        driver.press("Enter", "Space")
        driver.reload("paused")
        assert driver.get_text("#pieces") == "1"
        driver.page.go_back()
        driver.page.locator("#findings[data-done]").wait_for()


def test_drag_to_wall_is_no_finesse_fault(create_driver):
    driver = create_driver(**PHONE).start_game("tetris/practice?queue=OO&drill=1")
    driver.drag_finger((330, 300), (200, 300), (10, 300), interval_ms=200)
    driver.press("Space")
    driver.advance_time(2)
    assert (driver.get_bottom_rows(1), driver.get_text("#faults")) == (["oo........"], "0")


def test_space_stops_answer_without_dropping(driver):
    driver.start_game("tetris/puzzle?number=1")
    expected = driver.get_board()
    driver.click("Answer")
    driver.advance_time(20)
    driver.expect_text("#tools", "Try it yourself")
    driver.press("Space")
    driver.advance_time(2)
    assert (driver.state, driver.get_board()) == ("playing", expected)


def test_tab_after_focus_loss_keeps_pause(driver):
    driver.start_game("tetris/practice").page.keyboard.down("Shift")
    driver.page.evaluate("dispatchEvent(new Event('blur'))")
    driver.expect_state("paused")
    expected_hold = driver.page.inner_html("#hold")
    driver.press("Tab")
    assert (driver.state, driver.page.inner_html("#hold")) == ("paused", expected_hold)
