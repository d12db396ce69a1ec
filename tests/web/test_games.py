"""Both games, played with real keys."""

import re
from pathlib import Path

import pytest

from tools.hosting import read_directory, serve_files
from tools.simulation import run_bot_until, start_game, verify_replay

ROOT = Path(__file__).parents[2]
PACKAGE_VERSION_PATTERN = re.compile(r"@[\d.]+/")


@pytest.fixture(params=["built", "checkout"])
def player_on_each_host(request, create_driver):
    """Yield a driver for the built site, or for the checkout with CDN requests served from node_modules."""
    if request.param == "built":
        driver = create_driver()

        def reject_external_request(page_request):
            if not page_request.url.startswith(driver.url):
                driver.errors.append(page_request.url)

        driver.page.on("request", reject_external_request)
        yield driver
        return
    files = read_directory(ROOT / "game", "game/") | {
        name: (ROOT / name).read_bytes() for name in ("index.html", "pyscript.toml")
    }
    with serve_files(files) as server:
        driver = create_driver(address=server.url)

        def serve_from_node_modules(route):
            path = PACKAGE_VERSION_PATTERN.sub("/", route.request.url.partition("/npm/")[2])
            content_type = "application/wasm" if path.endswith("wasm") else "text/javascript"
            route.fulfill(path=ROOT / "node_modules" / path, content_type=content_type)

        driver.page.route("https://**", serve_from_node_modules)
        yield driver


def test_both_games_are_playable_from_the_menu(player_on_each_host):
    driver = player_on_each_host.open("", "menu")
    assert driver.count_timers() == 0
    driver.click("Play Snake")
    driver.expect_state("ready")
    driver.page.go_back()
    driver.expect_state("menu")

    driver.start_game("tetris/classic?seed=4")
    assert [len(driver.get_board()), len(driver.find_cells("ghost"))] == [20, 4]
    recorder = run_bot_until(start_game("tetris/classic?seed=4"), lambda game: game.level == 2)
    driver.replay_inputs(recorder)
    assert [driver.get_text(name) for name in ("#score", "#lines", "#level")] == [
        str(recorder.game.score),
        str(recorder.game.line_count),
        "2",
    ]
    driver.press("p")
    board = driver.get_board()
    driver.advance_time(5000)
    assert (driver.state, driver.count_timers(), driver.get_board()) == ("paused", 0, board)
    driver.press("Escape")
    driver.top_out()
    driver.expect_text("#dialog", "New best!")
    assert not re.search("None|undefined|null", driver.get_text("body main"))
    driver.press("p", "r")
    assert (driver.state, driver.get_text("#score"), driver.count_timers()) == ("playing", "0", 1)

    driver.start_game("snake/classic?size=8x8&seed=2").advance_time(601)
    assert driver.find_cells("head") == [(0, 4)]
    driver.start_game("snake/walls?size=8x8&seed=2")
    driver.replay_inputs(
        run_bot_until(start_game("snake/walls?size=8x8&seed=2"), lambda game: game.score == 2)
    )
    assert (driver.get_text("#score"), len(driver.find_cells("snake")), len(driver.find_cells("food"))) == (
        "2",
        5,
        1,
    )
    driver.advance_time(3000)
    assert (driver.state, driver.count_timers()) == ("over", 0)
    driver.start_game("tetris/marathon?bot=1").wait_until("advanceClock(100), score.textContent > 0")


def test_real_timer_advances_the_game_and_keydown_redraws_synchronously(create_driver):
    driver = create_driver(frozen=False).start_game("snake/walls?size=6x6")
    driver.expect_state("over")
    driver.start_game("tetris/practice?queue=O")
    driver.page.evaluate(
        "addEventListener('keydown', () => window.pieceColumn = board.querySelector('.o').cellIndex)"
    )
    driver.press("ArrowLeft")
    assert driver.page.evaluate("pieceColumn") == 3


@pytest.mark.parametrize("link", ["tetris/sprint?lines=20&seed=1", "tetris/dig?lines=10&seed=1"])
def test_races_are_timed_to_the_millisecond(driver, link):
    recorder = run_bot_until(start_game(link), lambda game: False)
    driver.start_game(link)
    assert (driver.state, driver.get_text("#count")) == ("countdown", "3")
    driver.replay_inputs(recorder)
    assert driver.get_text(".result") == f"0:{recorder.game.time / 1000:06.3f}"
    assert driver.page.locator(".chart polyline").count() == 1
    driver.expect_text("#live", "Complete!")
    driver.press("r")
    assert driver.state == "countdown"


@pytest.mark.parametrize(
    ("link", "expected_headline"),
    [
        ("tetris/sprint?lines=20", "Complete!"),
        ("snake/classic?size=6x6", "Complete!"),
        ("snake/timed?seed=1", "Time’s up"),
    ],
)
def test_bots_play_to_the_end_and_set_no_record(driver, link, expected_headline):
    driver.start_game(link + "&bot=1").page.get_by_label("The bot’s speed").select_option("Fastest")
    driver.run_until_game_over()
    assert driver.get_text("#dialog h2") == expected_headline
    assert not [key for key in driver.read_storage() if "record:" in key or "save:" in key]


@pytest.mark.parametrize(
    ("mode", "keys", "expected_headline"),
    [
        ("maze", ["w"], "Game over"),
        ("portals", [], "Game over"),
        ("timed", [], "Time’s up"),
        ("duel", ["w"], "Player 1 wins!"),
        ("duel", ["ArrowDown"], "Player 2 wins!"),
        ("duel?bot=1", ["s"], "The bot wins!"),
    ],
)
def test_snake_mode_ends_with_its_headline(driver, mode, keys, expected_headline):
    driver.start_game("snake/" + mode).press(*keys)
    driver.advance_time(62_000)
    assert driver.get_text("#dialog h2") == expected_headline


def test_zero_score_is_not_announced_as_a_record(driver):
    driver.start_game("snake/walls?seed=1").advance_time(9000)
    assert (driver.get_text(".result"), driver.page.locator("#dialog .note").count()) == ("0", 0)


def test_finish_button_ends_peaceful_mode_with_a_record(driver):
    driver.start_game("snake/peaceful?size=5x5&foods=5&seed=1").press("ArrowDown")
    driver.advance_time(9000)
    driver.press("p")
    driver.click("Finish")
    driver.expect_text("#dialog", "New best!")


def test_finish_during_the_countdown_records_zero_duration(driver):
    driver.start_game("snake/timed").press("p")
    driver.click("Finish")
    driver.expect_state("over")
    assert verify_replay(driver.page.get_attribute("#replay-link", "href")).game.time == 0


def test_take_over_stops_the_bot_and_sets_no_record(driver):
    driver.start_game("tetris/marathon?bot=1").wait_until("advanceClock(100), score.textContent > 50")
    driver.press("Space")
    score = driver.get_text("#score")
    driver.advance_time(3000)
    assert driver.get_text("#score") == score != "0"
    driver.top_out()
    assert "best" not in driver.get_text("#dialog")


def test_snake_accepts_turns_during_the_resume_countdown(driver):
    driver.start_game("snake/walls?size=8x8").advance_time(590)
    driver.press("p", "p")
    driver.advance_time(1400)
    assert (driver.state, driver.find_cells("head")) == ("countdown", [(7, 4)])
    driver.press("ArrowUp")
    driver.advance_time(120)
    assert (driver.state, driver.find_cells("head")) == ("playing", [(7, 3)])


def test_timer_lag_pauses_the_game(driver):
    driver.start_game("snake/walls").page.evaluate("suspendClock(5000); advanceClock(1)")
    assert (driver.state, driver.find_cells("head")) == ("paused", [(10, 10)])


def test_menu_options_persist_and_apply_to_the_game(driver):
    driver.open("snake", "menu").page.get_by_label("Options of Classic").click()
    driver.page.get_by_label("Size").first.select_option("10x10")
    driver.reload("menu")
    driver.click("Play Walls")
    driver.expect_state("ready")
    driver.page.mouse.click(9, 400)
    assert (driver.state, len(driver.get_board())) == ("playing", 10)
