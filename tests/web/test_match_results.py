"""Matches, challenges and their result dialogs in the page."""

from game.core.replay import format_replay
from tools.simulation import finish_game, run_bot_until, start_game

WORKER_URL = "**/worker-*.js"
# Advances the clock on each poll, since the worker answers in real time.
OPPONENT_HAS_LOCKED = (
    "advanceClock(50) || board2.querySelector('tr:last-child td[class]:not(.ghost, [class=\"\"])')"
)


def test_only_a_held_direction_acts_after_the_resume_countdown(driver):
    driver.start_game("tetris/duel?seed=1&arr=0").advance_time(1600)
    expected = driver.get_board()
    driver.press("p")
    driver.page.keyboard.down("ArrowLeft")
    driver.press("p", "Space", "ArrowUp", "/")
    driver.advance_time(1490)
    assert (driver.state, driver.get_board()) == ("countdown", expected)
    driver.advance_time(20)
    assert (driver.state, driver.find_cells("ghost")[0][0]) == ("playing", 0)


def test_match_pauses_when_the_worker_fails_and_can_be_retried(driver):
    driver.page.context.route(WORKER_URL, lambda route: route.abort())
    driver.start_game("tetris/versus?skill=10&seed=1").expect_text("#dialog", "could not be started")
    driver.press("p")
    driver.expect_text("#dialog", "could not be started")
    driver.page.context.unroute(WORKER_URL)
    driver.click("Try again")
    driver.wait_until(OPPONENT_HAS_LOCKED, 30)
    assert (driver.state, driver.get_text("#message")) == ("playing", "")
    assert not [error for error in driver.errors if "Traceback" in error]
    driver.errors.clear()


def test_match_does_not_start_while_the_worker_is_loading(create_driver):
    driver = create_driver(frozen=False)
    pending_routes = []
    driver.page.context.route(WORKER_URL, lambda route: pending_routes.append(route))
    driver.start_game("tetris/versus").expect_text("#dialog", "still loading")
    driver.page.context.unroute_all(behavior="ignoreErrors")
    assert len(pending_routes) == 1


def test_win_of_player_2_is_labelled_and_survives_an_undone_restart(driver):
    driver.start_game("tetris/duel?seed=1").advance_time(1600)
    driver.top_out()
    headers = driver.page.locator(".match-figures [scope=col]").all_text_contents()
    piece_counts = driver.page.locator(".match-figures tr:has(th:text-is('Pieces')) td").all_text_contents()
    assert (headers, piece_counts[0]) == (["Player 2", "Player 1"], "0")
    driver.press("Enter")
    driver.advance_time(1600)
    driver.press("Space", "r", "Control+z")
    driver.expect_state("paused")
    driver.press("p")
    driver.advance_time(1600)
    driver.top_out()
    driver.expect_text("#verdict", "Player 2 leads 2–0")


def test_series_score_survives_a_reload_of_the_result(driver):
    driver.open("tetris/duel?seed=1", "ready")
    for expected_win_count in (1, 2, 3):
        driver.press("Enter")
        driver.advance_time(1600)
        driver.top_out()
        driver.expect_text("#verdict", f"Player 2 leads {expected_win_count}–0")
        driver.reload("ready")
    driver.open("").start_game("tetris/duel?seed=1").advance_time(1600)
    driver.top_out()
    driver.expect_text("#verdict", "Player 2 leads 1–0")


def test_finish_loses_a_snake_duel_for_the_chosen_player(driver):
    driver.start_game("snake/duel?seed=1").advance_time(1600)
    driver.press("p")
    driver.click("Finish: player 2 loses")
    driver.expect_text("#dialog h2", "Player 1 wins!")


def test_replay_names_the_player_in_the_third_person(driver):
    recorder = start_game("tetris/versus")
    while not recorder.game.outcome:
        recorder.apply_input(recorder.game.time + 150, 1, "drop")
    driver.open("replay/" + format_replay(recorder), "playing").page.fill("#seek", str(recorder.game.time))
    driver.expect_text("#prompt", "The player wins!The player0 rowsThe bot0 rows")
    assert "You" not in driver.get_text("#stage")


def test_unfinished_races_show_their_line_counts(driver):
    recorder = finish_game(run_bot_until(start_game("tetris/sprint"), lambda game: game.line_count >= 2))
    progress = f"{recorder.game.line_count} of 40 lines"
    driver.open("challenge/" + format_replay(recorder), "ready").expect_text(
        "#prompt", "To beat: " + progress
    )
    driver.press("Enter")
    driver.advance_time(1600)
    driver.top_out()
    driver.expect_text("#verdict", f"You: 0 of 40 linesThe replay: {progress}You lost")


def test_race_best_switches_to_a_new_record(driver):
    driver.start_game("tetris/marathon?seed=1").top_out()
    old_record = driver.get_text("#dialog .result")
    driver.click("Race your best")
    driver.expect_text("#prompt", "To beat: " + old_record)
    driver.press("Enter", *["ArrowLeft"] * 4, "Space", *["ArrowRight"] * 4, "Space")
    driver.top_out()
    driver.expect_text("#dialog", "New best!")
    new_record = driver.page.locator(".versus dd").first.text_content()
    driver.press("Enter", "p")
    driver.reload("paused")
    driver.press("p")
    driver.top_out()
    assert driver.page.locator(".versus dd").all_text_contents() == [old_record, new_record]


def test_daily_result_shows_the_best_of_the_day(driver):
    driver.start_game("daily/tetris?day=2024-06-08").press(*["ArrowLeft"] * 4, "Space")
    driver.top_out()
    driver.expect_text("#dialog", "New best of the day!")
    daily_best = driver.get_text("#dialog .result")
    driver.press("Enter")
    driver.top_out()
    driver.expect_text("#dialog", "Your best of the day: " + daily_best)


def test_opponent_plays_on_after_take_over_and_reload(driver):
    driver.start_game("tetris/duel?bot=2&seed=1").click("Take over")
    driver.press("p")
    driver.reload("paused")
    driver.press("p")
    driver.wait_until(OPPONENT_HAS_LOCKED, 30)
    assert driver.state == "playing"
