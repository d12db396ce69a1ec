"""Browser tests of fumen drills, the solver, the puzzles and the review."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from game.core.input_log import decode_entries
from game.core.replay import format_replay
from game.tetris.trainer.fumen import parse_fumen
from tests.tetris.trainer.fumen_oracle import create_piece_spec, encode_with_oracle
from tests.tetris.trainer.harness import (
    OPENER_FUMEN,
    PERFECT_CLEAR_FUMEN,
    encode_diagram,
    play_target,
    start_puzzle,
)
from tests.web.screens import read_stored_replay
from tests.web.test_access import AXE_SCRIPT, FIND_AXE_VIOLATIONS
from tests.web.test_devices import FAKE_GAMEPAD_SCRIPT
from tests.web.test_geometry import FIND_LAYOUT_PROBLEMS
from tools.blunders import record_game_with_blunders
from tools.page_driver import KEYS_BY_ACTION, PHONE
from tools.simulation import play_randomly, start_game

PHONE_VIEWPORTS = [(320, 568), (390, 664), (568, 320), (640, 280), (932, 430)]
DESKTOP_VIEWPORTS = [(700, 500), (1024, 600)]
INSTANT_SOFT_DROP_SCRIPT = "localStorage['arcade /me/arcade/ setting:sdf'] = '1 0'"
CLIPBOARD_OPTIONS = {"permissions": ["clipboard-read", "clipboard-write"]}
# Proving that this queue has no perfect clear takes a long search.
SLOW_SEARCH_ROUTE = "tetris/practice?queue=SZSZSZSZSZSZSZSZ"


def format_practice_route(fumen, options=""):
    return f"tetris/practice?fumen={quote(fumen)}{options}"


def click_and_read_clipboard(driver, button):
    driver.click(button)
    driver.expect_text("#message", "Copied")
    return driver.page.evaluate("navigator.clipboard.readText()")


def test_page_navigation_updates_board_and_url(driver):
    driver.open(format_practice_route(OPENER_FUMEN), "ready")
    assert driver.find_cells("hint") == [(x, 21) for x in range(3, 7)]
    driver.press("PageDown", "]")
    driver.expect_text("#coach", "Page 3 of 6")
    driver.click("Previous page")
    driver.reload("ready")
    assert (driver.get_bottom_rows(1), "page=2" in driver.page.url) == (["...iiii..."], True)
    driver.page.get_by_label("Page", exact=True).fill("6")
    driver.press("Enter")
    driver.expect_text("#coach", "Page 6 of 6")
    driver.press("Space")
    assert (driver.get_text("#pieces"), len([y for _, y in driver.find_cells("j") if y > 10])) == ("1", 4)


def test_fumen_comment_is_escaped(driver):
    comment = '<img src=x onerror="alert(1)"> テト譜 😀'
    driver.start_game(
        format_practice_route(encode_with_oracle(create_piece_spec("T", 4) | {"comment": comment}))
    ).expect_text("#coach", comment)


def test_touch_drill_reverts_miss_and_survives_reload(create_driver):
    phone = create_driver(**PHONE).open(format_practice_route(OPENER_FUMEN), "ready")

    def tap_elements(*selectors):
        for selector in selectors:
            phone.page.touchscreen.tap(*phone.get_center(selector))
            phone.advance_time(20)

    tap_elements("#prompt [data-do=follow]", ".key-drop", ".key-left", ".key-drop")
    phone.expect_text("#coach", "Not there")
    assert (phone.get_text("#pieces"), len(phone.find_cells("hint"))) == ("1", 4)
    tap_elements("[data-do=hide]")
    phone.reload("paused")
    phone.click("Resume")
    assert phone.find_cells("hint") == []
    tap_elements(".key-drop")
    expect(phone.page.get_by_label("Page", exact=True)).to_have_value("3")


def test_gamepad_turns_pages_and_starts_solver(create_driver):
    driver = create_driver(script=FAKE_GAMEPAD_SCRIPT).start_game(
        format_practice_route(encode_with_oracle({}, {"field": "XXXXXX____" * 2}), "&queue=II")
    )
    driver.page.evaluate(
        "plug(true), [11, 9].forEach(push), advanceClock(800), [13, 13, 13, 13, 13, 13, 0].forEach(push)"
    )
    driver.expect_text("#coach", "Perfect clear in 2 lines")


def test_blocked_spawn_can_be_erased(driver):
    driver.start_game(format_practice_route(encode_diagram("....#..... " * 21), "&queue=O")).expect_text(
        "#coach", "no room"
    )
    driver.page.mouse.click(*driver.get_center("#board tr:nth-child(2) td:nth-child(5)"))
    assert len(driver.find_cells("o")) == 4


def test_perfect_clear_plan_is_playable_and_session_exports(create_driver):
    driver = create_driver(**CLIPBOARD_OPTIONS).start_game(
        format_practice_route(encode_diagram("######.... " * 2), "&queue=TII")
    )
    driver.press("f")
    driver.expect_text("#coach", "Hold, Far right, Hard drop")
    driver.press("c", *["ArrowRight"] * 3, "Space")
    driver.advance_time(2)
    assert driver.get_bottom_rows(1) == ["######????"]
    driver.press(*["ArrowRight"] * 3, "Space", "p")
    driver.click("Position")
    pages = parse_fumen(click_and_read_clipboard(driver, "Export session"))
    assert [page.get_locked_piece_type() for page in pages] == ["i", "i", ""]


def test_long_search_shows_progress_accepts_keys_and_can_be_cancelled(create_driver):
    driver = create_driver(frozen=False).start_game(SLOW_SEARCH_ROUTE)
    driver.click("Find a perfect clear")
    driver.expect_text("#coach", "None in")
    driver.press("ArrowLeft")
    assert driver.find_cells("s")[0][0] == 2
    driver.click("Stop the search")
    driver.expect_text("#coach", "Not found yet")
    driver.start_game(format_practice_route(PERFECT_CLEAR_FUMEN, "&queue=OOOOOO")).press("f")
    driver.expect_text("#coach", "No perfect clear is possible with these 6 pieces")


def get_solution_keys(number):
    """Return the keys that play the hints of puzzle `number`, with an instant soft drop."""
    harness = start_puzzle(f"number={number}&sdf=0")
    while not harness.game.outcome:
        play_target(harness.run_script("request_hint 0"))
    log = harness.session.recorder.log
    return [
        KEYS_BY_ACTION[action]
        for _, _, action, _ in decode_entries(bytes(log.encoded), log.codes, 1, 0)
        if action in KEYS_BY_ACTION
    ]


def test_every_puzzle_is_solved_by_key_presses(create_driver):
    driver = create_driver(script=INSTANT_SOFT_DROP_SCRIPT).open("tetris/puzzle")
    for number in range(1, 41):
        driver.page.locator("[data-state=ready] h1", has_text=f"Puzzle {number}").wait_for()
        driver.press("Enter", *get_solution_keys(number))
        assert driver.get_text("#dialog-title") == "Solved!", number
        if number < 40:
            driver.press("Enter")
    driver.click("All puzzles")
    driver.reload("menu")
    assert (driver.get_text("#solved"), driver.page.locator(".solved").count()) == ("40 of 40 solved", 40)


def test_puzzle_can_be_failed_retried_and_played_back(driver):
    driver.start_game("tetris/puzzle?number=10").press("Space")
    assert driver.page.locator("#next table").count() == 1
    driver.reload("paused")
    driver.press("p", "Space", "Space")
    driver.expect_text("#dialog", "Not this time")
    driver.press("Enter")
    assert (driver.state, driver.get_text("#stock")) == ("playing", "3")
    driver.click("Answer")
    driver.expect_text("#coach", "The answer: piece 1 of 3")
    driver.run_until_game_over()
    driver.expect_text("#dialog", "0 of 40 solved")
    driver.press("Enter", "h")
    driver.page.locator(".hint").first.wait_for()


def test_position_is_shared_as_puzzle(create_driver):
    driver = create_driver(**CLIPBOARD_OPTIONS).start_game(
        format_practice_route(encode_diagram("####...... ###...#### ####.#####"))
    )
    driver.click("Queue, fumen")
    driver.click("Make a puzzle")
    driver.page.get_by_label("Goal").select_option("Make a T-spin double")
    driver.page.get_by_label("Its pieces").fill("")
    driver.click("Try it")
    driver.expect_text("#message", "1 to 20 pieces")
    driver.page.get_by_label("Its pieces").fill("ot")
    recipient = create_driver().start_game(click_and_read_clipboard(driver, "Share").partition("#")[2])
    recipient.click("Answer")
    recipient.run_until_game_over()
    assert (recipient.get_text("#dialog-title"), recipient.get_text("#lines")) == ("That’s how", "2")


def test_review_finds_blunders_and_survives_visit_to_practice(create_driver):
    replay, blunder_numbers = record_game_with_blunders("tetris/sprint?lines=100", 77, 45)
    driver = create_driver(frozen=False).open("review/" + replay.code, "menu")
    driver.page.locator("#findings[data-done]").wait_for()
    piece_numbers = driver.page.eval_on_selector_all(
        "#findings li", "items => items.map(item => +item.dataset.piece)"
    )
    assert set(blunder_numbers) <= set(piece_numbers) and driver.page.locator("#marks .rank").count() == len(
        piece_numbers
    )
    expected_findings = driver.get_text("#findings")
    driver.page.locator("#try1").click()
    driver.expect_state("ready")
    assert len(driver.find_cells("hint")) == 4
    driver.page.go_back()
    driver.expect_state("menu")
    assert driver.get_text("#findings") == expected_findings


def test_replay_exports_range_and_links_to_review_of_each_seat(create_driver):
    driver = create_driver(**CLIPBOARD_OPTIONS).open("replay/" + read_stored_replay("tetris-duel"), "playing")
    assert driver.page.locator(".name").all_text_contents() == ["Bot 1", "Bot 2"]
    driver.click("Copy a stretch")
    driver.page.fill("#seek", "20000")
    assert len(parse_fumen(click_and_read_clipboard(driver, "Copy a stretch"))) > 2
    driver.click("Review")
    driver.click("Other side: Bot 2")
    driver.expect_text(".page", "Other side: Bot 1")
    for route, expected_message in (
        (read_stored_replay("snake-duel"), "not reviewed"),
        (read_stored_replay("tetris-dig") + "?seat=2", "seat"),
    ):
        driver.open("review/" + route, "error").expect_text("#message", expected_message)


def iterate_screens(driver):
    """Open each of the trainer's screens and dialogs in turn, and yield its name."""
    comment = {"comment": "Keep the T for the second bag"}
    driver.open(
        format_practice_route(
            encode_with_oracle(create_piece_spec("I", 4) | comment, create_piece_spec("O", 0), {})
        ),
        "ready",
    )
    yield "fumen"
    driver.click("Follow")
    driver.press("Space", "c", "Space")
    yield "miss"
    driver.press("p")
    yield "paused"
    driver.click("Position")
    yield "position"
    driver.click("Make a puzzle")
    yield "make a puzzle"
    driver.start_game(format_practice_route(PERFECT_CLEAR_FUMEN, "&queue=JSZL")).press("f")
    driver.expect_text("#coach", "piece 1")
    yield "perfect clear"
    driver.open("tetris/puzzle?number=37", "ready")
    yield "puzzle ready"
    driver.press("Enter")
    yield "puzzle"
    driver.press("p")
    yield "puzzle paused"
    driver.start_game("tetris/puzzle?number=4").press("Space", "Space")
    yield "failed"
    driver.press("Enter", *get_solution_keys(4))
    driver.expect_text("#dialog", "Solved!")
    yield "solved"
    driver.open("puzzles")
    yield "puzzles"
    driver.open("replay/" + read_stored_replay("tetris-versus"), "playing")
    yield "match replay"
    driver.open(
        "review/" + format_replay(play_randomly(start_game("tetris/sprint").setup, 1, 200))
    ).page.locator("#findings[data-done]").wait_for()
    yield "review"


@pytest.mark.parametrize("has_touch", [True, False])
def test_screens_fit_viewports_and_pass_axe(create_driver, has_touch):
    driver = create_driver(has_touch=has_touch, script=INSTANT_SOFT_DROP_SCRIPT + ";" + AXE_SCRIPT)
    problems = []
    for screen in iterate_screens(driver):
        if not has_touch:
            problems += [f"{screen}: {violation}" for violation in driver.page.evaluate(FIND_AXE_VIOLATIONS)]
        for width, height in PHONE_VIEWPORTS if has_touch else DESKTOP_VIEWPORTS:
            driver.page.set_viewport_size({"width": width, "height": height})
            if layout_problems := driver.page.evaluate(FIND_LAYOUT_PROBLEMS):
                problems.append(f"{screen} at {width}×{height}: {'; '.join(layout_problems)}")
    assert not problems, "\n".join(problems)
