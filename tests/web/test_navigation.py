"""Games and results across links, Back, reloads and tabs."""

import pytest

from game.core.replay import format_replay
from tools.fuzzing import STORED_DIRECTORY
from tools.simulation import run_bot_until, start_game

SPRINT_REPLAY_CODE = (STORED_DIRECTORY / "tetris-sprint.txt").read_text().strip()


def get_verdict(driver):
    return driver.page.get_attribute("#verdict", "data-verdict")


def test_race_challenge_shows_the_target_and_is_lost_by_a_top_out(driver):
    driver.open("challenge/" + SPRINT_REPLAY_CODE, "ready").expect_text("#prompt", "0:21.552")
    driver.press("Enter")
    driver.advance_time(1600)
    driver.top_out()
    assert (get_verdict(driver), driver.page.locator(".versus dd").all_text_contents()) == (
        "lost",
        ["Not finished", "0:21.552"],
    )


def test_resumed_challenge_keeps_its_reference_run_and_can_be_won(driver):
    link = "tetris/dig?lines=10&seed=1"
    slower_recorder = start_game(link)
    slower_recorder.apply_input(900, 0, "")
    driver.open().start_game(
        "challenge/" + format_replay(run_bot_until(slower_recorder, lambda game: False))
    ).press("p")
    driver.click("Menu")
    driver.click("Continue")
    driver.expect_state("paused")
    driver.press("p")
    driver.replay_inputs(run_bot_until(start_game(link), lambda game: False))
    assert get_verdict(driver) == "won"


def test_duel_result_lists_the_winner_first_and_offers_no_challenge(driver):
    driver.start_game("snake/duel?bot=1&seed=1").press("ArrowDown")
    driver.advance_time(9000)
    assert driver.page.locator(".versus dt").all_text_contents() == ["The bot, spotted", "You, plain"]
    assert get_verdict(driver) == "lost"
    assert "best" not in driver.get_text("#dialog")
    driver.click("Replay")
    driver.expect_text("h1", "Against a bot")
    assert "beat" not in driver.get_text("#tools")


def test_back_restores_scroll_and_focus_without_a_new_history_entry(create_driver):
    driver = create_driver(viewport={"width": 360, "height": 500}).open()
    page = driver.page
    driver.click("Snake modes")
    page.get_by_role("link", name="Play Peaceful").scroll_into_view_if_needed()
    scroll_y = page.evaluate("scrollY")
    driver.click("Play Peaceful")
    driver.expect_state("ready")
    driver.press("Enter", "p")
    driver.click("Settings")
    driver.expect_state("menu")
    history_length = page.evaluate("history.length")
    driver.press("Escape")
    driver.expect_state("paused")
    driver.click("Back")
    driver.expect_state("menu")
    focused_label = page.evaluate("document.activeElement.ariaLabel")
    assert scroll_y > 0
    assert page.evaluate("[scrollY, history.length]") == [scroll_y, history_length]
    assert focused_label == "Play Peaceful"


def test_back_from_an_external_link_opens_the_mode_list(driver):
    history_length = driver.open("snake/walls", "ready").page.evaluate("history.length")
    driver.press("Escape")
    driver.expect_text("h1", "Snake modes")
    assert driver.page.evaluate("history.length") == history_length


def test_result_dialog_has_arrow_navigation_and_survives_its_replay(driver):
    driver.open().start_game("tetris/classic").top_out()
    dialog_text = driver.get_text("#dialog")
    driver.advance_time(1000)
    driver.press("ArrowRight", "ArrowDown", "Enter")
    driver.expect_text("h1", "Replay")
    driver.press("Escape")
    driver.expect_text("#dialog", dialog_text)
    driver.press("Escape")
    driver.expect_text("h1", "Arcade")
    driver.click("Play Tetris")
    driver.expect_state("ready")


@pytest.mark.parametrize("restart_count", [1, 2])
@pytest.mark.parametrize("should_reload", [False, True])
def test_undo_restores_a_restarted_game(driver, restart_count, should_reload):
    driver.start_game("tetris/marathon").press("Space", "Space")
    driver.advance_time(700)
    expected_board = driver.get_board()
    expected_score = driver.get_text("#score")
    driver.press(*"r" * restart_count)
    assert (driver.state, driver.get_text("#score")) == ("playing", "0")
    if should_reload:
        driver.reload("paused")
        driver.click("Take back restart")
    else:
        driver.press("Control+z")
    driver.expect_text("#score", expected_score)
    assert (driver.state, driver.get_board()) == ("paused", expected_board)


def test_two_tabs_each_reload_to_their_own_game(create_driver):
    first_tab = create_driver().open("tetris/marathon", "ready")
    second_tab = create_driver(tab=first_tab).start_game("tetris/marathon")
    first_tab.press("Enter", "Space", "p")
    second_tab.press("Space", "Space", "p")
    for tab in (first_tab, second_tab):
        board = tab.get_board()
        tab.reload("paused")
        assert tab.get_board() == board


def test_stale_tab_loads_the_newer_save(create_driver):
    stale_tab = create_driver().start_game("tetris/marathon")
    stale_tab.press("Space", "p")
    current_tab = create_driver(tab=stale_tab).open("tetris/marathon", "paused")
    current_tab.press("p", "Space", "Space", "p")
    stale_tab.expect_text("#score", current_tab.get_text("#score"))


def test_spectator_link_does_not_resume_a_taken_over_game(driver):
    driver.start_game("tetris/marathon?bot=1").press("Space", "p")
    driver.open("").open("tetris/marathon?bot=1", "ready")
    driver.open("").click("Continue")
    driver.expect_state("paused")
