"""Midnight, a second tab and a backup's encoding, in the real page."""

import json

import pytest

from tools.fuzzing import STORED_DIRECTORY

# 23:58 UTC on 5 January 2027, when the daily Tetris is an Ultra. The offset survives a reload.
FAKE_DATE_SCRIPT = "Date.now = () => 1799193480000 + Number(sessionStorage.offset_ms ?? 0)"


def count_storage_keys(driver, prefix):
    return len([key for key in driver.read_storage() if f" {prefix}:" in key])


def test_daily_game_continues_over_midnight_and_a_reload(create_driver):
    driver = create_driver(script=FAKE_DATE_SCRIPT).start_game("daily/tetris")
    driver.advance_time(2000)
    driver.press("Space")
    driver.press("p")
    driver.page.evaluate("sessionStorage.offset_ms = 300000")
    driver.reload("paused")
    driver.expect_text("#day", "5 Jan")
    driver.press("p")
    driver.advance_time(1600)
    driver.top_out()
    driver.open("daily/tetris", "ready").expect_text("#day", "6 Jan")
    driver.open("calendar/tetris").expect_text("#streak", "1 day")


def test_paused_tab_drops_a_game_that_another_tab_finishes(create_driver):
    first_tab = create_driver().start_game("tetris/marathon")
    first_tab.press("Space", "p")
    second_tab = create_driver(tab=first_tab).open("tetris/marathon", "paused")
    first_tab.press("p")
    first_tab.advance_time(1600)
    first_tab.top_out()
    second_tab.expect_state("ready")
    assert (count_storage_keys(second_tab, "record"), count_storage_keys(second_tab, "save")) == (1, 0)


@pytest.mark.parametrize("name", [b"caf\xe9", b"caf\\ud800"])
def test_backup_with_invalid_utf8_is_rejected(driver, name):
    backup = json.loads((STORED_DIRECTORY / "backup.json").read_text()) | {"puzzles": [{"name": "NAME"}]}
    content = json.dumps(backup).encode()
    driver.open("records")
    upload = {"name": "backup.json", "mimeType": "application/json"}
    driver.page.set_input_files("#import", upload | {"buffer": content.replace(b"NAME", name)})
    driver.expect_text("#message", "not valid UTF-8")
    assert count_storage_keys(driver, "record") == 0
    driver.page.set_input_files("#import", upload | {"buffer": content.replace(b"NAME", "한😀".encode())})
    driver.expect_text("#message", "Kept 3 records. Imported 6 settings, 1 solved puzzle, 3 replays.")
