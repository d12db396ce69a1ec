"""The online screen. Only the page in a network namespace has a signaling server."""

import pytest

from tools.network_testbed import find_namespace_obstacle, run_in_namespace

MATCH_TIMEOUT_S = 200


def test_two_pages_play_a_match_through_a_signaling_server():
    if obstacle := find_namespace_obstacle():
        pytest.skip(obstacle)
    process = run_in_namespace(
        ["-m", "tests.web.online_match"], capture_output=True, text=True, timeout=MATCH_TIMEOUT_S
    )
    assert process.returncode == 0, process.stderr[-3000:]


def test_failure_offers_a_challenge_link_to_the_best_game(driver):
    driver.start_game("tetris/marathon").top_out()
    replay_code = driver.page.get_attribute("#replay-link", "href").rpartition("/")[2]
    driver.open("tetris", "menu").click("Play a friend online")
    driver.page.select_option("[name=first_to]", "3")
    assert driver.page.url.endswith("#online/tetris?first_to=3")
    driver.page.fill("#name", "Name")
    driver.press("Enter")
    driver.expect_text(".lobby h2", "This site has no online play")
    assert driver.page.get_attribute("#challenge-link", "href") == "#challenge/" + replay_code
    driver.click("New invitation")
    assert driver.page.input_value("#name") == "Name"
    assert driver.count_timers() == 0
    driver.open("online/snake?room=123", "error").expect_text("#message", "cut short")
