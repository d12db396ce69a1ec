"""The error messages for invalid routes, failed startups and exceptions."""

from pathlib import Path

import pytest

from game.core.replay import format_replay
from game.site_builder import bundler
from game.site_builder.build import build_site, write_site
from tools.hosting import serve_files
from tools.simulation import start_game

ROOT = Path(__file__).parents[2]
MARKUP = "<img src=x onerror=alert(1)>"
# Appended to a rules module: the end of any game then raises NameError on the module's last line.
FAULTY_END_METHOD = """
from game.core.game import Game
Game.end = lambda *arguments: undefined_name
"""


@pytest.mark.parametrize("route", ["tetris/", "snake/walls?size=", "replay/", "records/", "daily/", ""])
def test_invalid_route_is_shown_escaped_with_a_menu_link(driver, route):
    driver.open(route + MARKUP, "error").expect_text("#message", "img")
    assert driver.page.locator("img").count() == 0
    driver.click("menu")
    driver.expect_state("menu")


def test_file_url_shows_the_serve_command(create_driver, tmp_path):
    write_site(tmp_path)
    for directory in (tmp_path, ROOT):
        driver = create_driver(address=(directory / "index.html").as_uri())
        driver.page.route("https://**", lambda route: route.abort())
        driver.open("", "error").expect_text("#message", "python -m game")
        driver.page.close()
        driver.errors.clear()


def test_disabled_javascript_shows_the_noscript_message(create_driver, url):
    driver = create_driver(java_script_enabled=False)
    driver.page.goto(url)
    assert "need JavaScript" in driver.page.inner_text("main")
    assert "Loading" not in driver.page.inner_text("main")


@pytest.mark.parametrize("missing", ["pyscript", "micropython", ".wasm", "start-"])
def test_missing_runtime_file_shows_a_load_error(create_driver, missing):
    with serve_files(
        {name: content for name, content in build_site().items() if missing not in name}
    ) as server:
        driver = create_driver(address=server.url)
        driver.open("", "error").expect_text("#message", "could not be loaded")
        driver.page.close()
        driver.errors.clear()


def test_exception_stops_the_game_and_reports_its_file_and_line(create_driver, monkeypatch):
    rules_path = ROOT / "game/snake/rules.py"
    read_source = bundler.read_source
    faulty_source = read_source(rules_path) + FAULTY_END_METHOD
    line_number = len(faulty_source.splitlines())
    monkeypatch.setattr(
        bundler, "read_source", lambda path: faulty_source if path == rules_path else read_source(path)
    )
    files = build_site()
    with serve_files(files) as server:
        driver = create_driver(address=server.url).start_game("snake/walls")
        driver.advance_time(3000)
        driver.expect_text("#message", f'game/snake/rules.py", line {line_number}')
        assert (driver.state, driver.count_timers()) == ("error", 0)
        assert [key for key in driver.read_storage() if "save:snake/walls" in key]
        assert "NameError" in driver.errors.pop()


def test_loading_a_very_long_replay_can_be_cancelled(create_driver):
    recorder = start_game("snake/peaceful?size=60x60&speed=fast")
    recorder.game.time = 86_400_000
    driver = create_driver(frozen=False).open()
    driver.page.evaluate("code => location.hash = 'challenge/' + code", format_replay(recorder))
    driver.click("Cancel")
    driver.expect_state("menu")
    assert driver.count_timers() == 0


def test_error_in_a_foreign_script_does_not_stop_the_game(create_driver):
    throwing_script = "setTimeout(() => { Promise.reject(new Error('theirs')); throw new Error('theirs') })"
    driver = create_driver(script=throwing_script).start_game("tetris/classic")
    with driver.page.expect_event("pageerror"):
        driver.page.evaluate(throwing_script)
    driver.press("Space")
    assert (driver.state, driver.get_text("#message"), len(driver.find_cells("ghost"))) == ("playing", "", 4)
    driver.page.close()
    driver.errors.clear()


def test_failed_bundle_download_is_reported_and_can_be_retried(driver):
    driver.open().page.route("**/*settings*", lambda route: route.abort())
    driver.open("settings", "error").expect_text("#message", "could not be loaded")
    driver.page.unroute("**/*settings*")
    driver.open("").open("settings", "menu")
    driver.errors.clear()
