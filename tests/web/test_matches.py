"""Tetris matches in the page, where the bot searches in a worker."""

from tests.web.test_devices import FAKE_GAMEPAD_SCRIPT
from tools.page_driver import PHONE
from tools.simulation import verify_replay

OPPONENT_CELLS_EXPRESSION = "[...board2.querySelectorAll('td')].map(cell => cell.className).join()"


def test_match_against_the_bot_survives_a_reload_and_replays(create_driver):
    driver = create_driver(frozen=False, reduced_motion="no-preference").start_game(
        "tetris/versus?skill=10&seed=1"
    )
    driver.wait_until("document.querySelector('.bolt') && garbage.getBoundingClientRect().height > 5", 40)
    driver.press("p")
    board = driver.page.evaluate(OPPONENT_CELLS_EXPRESSION)
    driver.reload("paused")
    assert driver.page.evaluate(OPPONENT_CELLS_EXPRESSION) == board
    driver.press("p")
    driver.wait_until(
        f"{OPPONENT_CELLS_EXPRESSION} !== {board!r} && document.body.dataset.state === 'playing'"
    )
    driver.top_out()
    driver.expect_text("#verdict[data-verdict=lost]", "The bot leads 1–0")
    game = verify_replay(driver.page.get_attribute("#replay-link", "href")).game
    assert (game.winner, str(game.sides[1].attack)) == (1, driver.get_text("#attack2"))
    driver.click("Replay")
    driver.page.fill("#seek", str(game.time))
    driver.expect_text("#prompt", "The bot wins!")
    assert driver.get_text("#attack2") == str(game.sides[1].attack)


def test_each_local_player_has_separate_keys_and_a_gamepad(create_driver):
    connect_two_gamepads = (
        "window.secondPad = structuredClone(pad); plug(true); navigator.getGamepads = () => [pad, secondPad]"
    )
    driver = create_driver(script=FAKE_GAMEPAD_SCRIPT).start_game("tetris/duel?seed=1")
    driver.advance_time(1501)
    driver.press("ArrowLeft", "Space", "a", "v")
    driver.page.evaluate(
        connect_two_gamepads + "; push(12); secondPad.buttons[12].pressed = true; advanceClock(40)"
    )
    assert driver.page.evaluate(OPPONENT_CELLS_EXPRESSION) == ",".join(
        cell for row in driver.get_board() for cell in row
    )
    driver.press(*"v" * 20)
    driver.advance_time(2)
    driver.expect_text("#dialog h2", "Player 1 wins!")
    driver.press("Enter")
    assert driver.state == "countdown"


def test_playfield_on_a_phone_is_as_large_in_a_match(create_driver):
    phone = create_driver(**PHONE)
    solo_height, match_height = [
        phone.open(link).page.locator("#board").bounding_box()["height"]
        for link in ("tetris/marathon", "tetris/versus")
    ]
    assert solo_height == match_height > 2.5 * phone.page.locator("#board2").bounding_box()["height"]


def test_worker_download_failure_shows_a_message(driver):
    driver.page.context.route("**/worker-*.js", lambda route: route.abort())
    driver.start_game("tetris/versus").expect_text("#message", "could not be started")
    driver.page.close()
    driver.errors.clear()
