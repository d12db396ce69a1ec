"""Records, resume, replays, challenges and backups, and storage failures."""

import json
import textwrap
from pathlib import Path

import pytest
from playwright.sync_api import expect

from game.core.replay import format_replay
from tools.fuzzing import STORED_DIRECTORY
from tools.page_driver import PHONE
from tools.simulation import run_bot_until, start_game, verify_replay

STORAGE_PREFIX = "arcade /me/arcade/ "
PROFILE = {
    STORAGE_PREFIX + key: value
    for key, value in json.loads((STORED_DIRECTORY / "profile.json").read_text()).items()
}
SPRINT_REPLAY = (STORED_DIRECTORY / "tetris-sprint.txt").read_text().strip()
LOCAL_STORAGE_BLOCKED = (
    "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })"
)
DATABASE_BLOCKED = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') };"
FILL_LOCAL_STORAGE = """() => { for (let size = 1 << 22, n = 0; size; ) {
  try { localStorage["other" + n++] = "x".repeat(size) } catch { size >>= 1 } } }"""


def open_with_stored_items(create_driver, items=PROFILE):
    driver = create_driver().open()
    driver.page.evaluate("items => Object.assign(localStorage, items)", items)
    driver.reload("menu")
    return driver


def list_record_keys(driver):
    return [key for key in driver.read_storage() if "record:" in key]


def upload_file(driver, label, content):
    with driver.page.expect_file_chooser() as chooser:
        driver.click(label)
    chooser.value.set_files({"name": "file.txt", "mimeType": "text/plain", "buffer": content.encode()})


def download_text(driver, label):
    with driver.page.expect_download() as saved:
        driver.click(label)
    return Path(saved.value.path()).read_text()


@pytest.mark.parametrize("link", ["tetris/dig", "snake/maze?maze=mill&foods=3"])
def test_reload_and_back_restore_the_game_paused(driver, link):
    driver.open().start_game(link).advance_time(1600)
    driver.press("ArrowLeft", "Space", "c", "ArrowUp")
    driver.advance_time(333)
    board = driver.get_board()
    driver.reload("paused")
    assert driver.get_board() == board
    driver.page.go_back()
    driver.click("Continue")
    driver.expect_state("paused")
    assert driver.get_board() == board
    driver.press("r")
    assert not [key for key in driver.read_storage() if "save:" in key]


def test_game_is_saved_periodically_and_when_the_page_is_hidden(create_driver):
    driver = create_driver().start_game("tetris/marathon")
    driver.press("Space")
    driver.advance_time(6100)
    assert create_driver(tab=driver).open("tetris/marathon", "paused").get_text("#score") == driver.get_text(
        "#score"
    )
    driver.press("Space")
    driver.page.evaluate(
        "Object.defineProperty(document, 'hidden', { value: true });"
        "document.dispatchEvent(new Event('visibilitychange'))"
    )
    assert create_driver(tab=driver).open("tetris/marathon", "paused").get_board() == driver.get_board()


def test_finished_game_has_a_record_a_replay_link_and_a_replay_file(driver):
    driver.start_game("tetris/ultra?seed=5").advance_time(2000)
    driver.press("p", "p")
    driver.top_out()
    score = driver.get_text("#score")
    board = driver.get_board()
    link = driver.page.get_attribute("#replay-link", "href")
    file_text = download_text(driver, "Save")
    assert verify_replay(link).game.score == verify_replay(file_text).game.score == int(score)
    # Equal scores rank by date in whole seconds, so the second game must end in a later second.
    driver.page.evaluate("() => { const { now } = Date; Date.now = () => now() + 1000; }")
    driver.press("r")
    driver.advance_time(1600)
    driver.top_out()
    driver.open("records")
    assert driver.page.locator(".scores small").all_text_contents() == ["paused, chosen seed", "chosen seed"]
    assert driver.page.locator(".chart").count() == 1
    upload_file(driver, "Open replay", "\ufeff" + file_text.replace("\n", "\r\n"))
    driver.expect_state("playing")
    driver.advance_time(3000)
    assert (driver.state, driver.get_board(), len(list_record_keys(driver))) == ("over", board, 2)


def test_share_uses_the_web_share_api_on_a_phone(create_driver):
    driver = create_driver(script="navigator.share = async data => { window.shared = data.url }", **PHONE)
    driver.open("replay/" + SPRINT_REPLAY, "playing").click("Share")
    assert driver.page.evaluate("shared") == driver.url + "#replay/" + SPRINT_REPLAY


def test_replay_screen_pauses_seeks_and_steps(driver):
    driver.open("replay/" + SPRINT_REPLAY, "playing").page.get_by_label("Speed").select_option("8×")
    driver.advance_time(1008)
    driver.click("Play or pause")
    driver.advance_time(0)
    assert (driver.state, driver.get_text("#position"), driver.count_timers()) == ("paused", "0:08 / 0:21", 0)
    boards = []
    for time_ms in ("15000", "2000", "15000"):
        driver.page.fill("#seek", time_ms)
        driver.advance_time(0)
        boards.append(driver.get_board())
    assert boards[0] == boards[2] != boards[1]
    driver.click("Step back")
    driver.advance_time(0)
    earlier_board = driver.get_board()
    driver.click("Step forward")
    driver.advance_time(0)
    assert driver.get_board() != earlier_board
    driver.click("Step back")
    driver.advance_time(0)
    assert driver.get_board() == earlier_board


def test_challenge_has_the_same_pieces_and_shows_the_split(driver):
    initial_previews = driver.open("replay/" + SPRINT_REPLAY, "playing").page.inner_html("#next")
    driver.click("Try to beat this")
    driver.expect_state("ready")
    assert driver.page.inner_html("#next") == initial_previews
    driver.press("Enter")
    driver.advance_time(1500)
    driver.open("challenge/" + (STORED_DIRECTORY / "snake-timed.txt").read_text().strip(), "ready").press(
        "Enter"
    )
    driver.advance_time(9000)
    driver.expect_text("#lead", "behind")


def test_line_wrapped_replay_link_plays_and_a_truncated_one_is_rejected(driver):
    driver.open("replay/" + "%0D%0A".join(textwrap.wrap(SPRINT_REPLAY, 70)), "playing")
    driver.open("replay/" + SPRINT_REPLAY[:300], "error").expect_text("#message", "cut short")


def test_stored_profile_opens_and_round_trips_through_a_backup(create_driver):
    driver = open_with_stored_items(create_driver)
    assert driver.page.get_attribute("html", "data-theme") == "lcd"
    assert driver.open("tetris/marathon", "paused").get_text("#score") == "944"
    backup = download_text(driver.open("records"), "Export backup")
    assert (
        json.loads(backup).items()
        >= (json.loads((STORED_DIRECTORY / "backup.json").read_text()) | {"version": 2}).items()
    )
    importer = create_driver().open("records")
    snapshots = []
    for text in (backup, "\ufeff" + backup.replace("\n", "\r\n")):
        upload_file(importer, "Import backup", text)
        importer.expect_text("#message", "3 records")
        snapshots.append(importer.read_storage())
    assert snapshots[0] == snapshots[1] == PROFILE
    for text, cause in ((backup.replace(",", " ", 1), "valid JSON"), (backup.replace("lcd", "<i>"), "<i>")):
        upload_file(importer, "Import backup", text)
        importer.expect_text("#message", cause)
    assert importer.read_storage() == snapshots[0]


def test_blocked_storage_is_reported_once_and_play_continues(create_driver):
    driver = create_driver(script=DATABASE_BLOCKED + LOCAL_STORAGE_BLOCKED).start_game("tetris/classic")
    driver.top_out()
    driver.expect_text("#message", "aren’t being saved")
    driver.start_game("tetris/classic").top_out()
    assert (driver.get_text("#message"), driver.page.is_visible("#unsaved")) == ("", True)
    assert driver.open("records").page.locator(".scores tr").count() >= 2


@pytest.mark.parametrize("damage", ["{broken", "2 from the future"])
def test_unparsable_items_are_preserved_and_games_open(create_driver, damage):
    damaged = dict.fromkeys(PROFILE, damage)
    driver = open_with_stored_items(create_driver, damaged).start_game("tetris/marathon")
    driver.press("Space")
    driver.reload("paused")
    driver.press("p")
    driver.top_out()
    driver.open("records").open("settings").page.get_by_label("Theme").select_option("Dark")
    assert damaged.items() <= driver.read_storage().items()


def test_unresumable_saved_game_is_preserved(create_driver):
    saved = {STORAGE_PREFIX + "save:tetris/sprint?lines=20": "1 5 " + SPRINT_REPLAY}
    driver = open_with_stored_items(create_driver, saved).open("tetris/sprint?lines=20", "ready")
    driver.expect_text("#message", "can’t be resumed")
    driver.press("Enter")
    driver.reload("paused")
    assert saved.items() <= driver.read_storage().items()


def test_two_tabs_share_records_and_a_fork_is_isolated(create_driver, url):
    first_tab = create_driver().start_game("snake/walls?seed=1")
    second_tab = create_driver(tab=first_tab).start_game("snake/walls?seed=2")
    for tab in (first_tab, second_tab):
        tab.advance_time(3000)
    original_items = second_tab.read_storage()
    assert len(list_record_keys(second_tab)) == 2
    fork = create_driver(tab=first_tab, address=url.replace("arcade/", "fork/index.html")).start_game(
        "snake/walls"
    )
    fork.advance_time(3000)
    assert fork.open("records").page.locator(".scores b").count() == 1
    assert original_items.items() < fork.read_storage().items()


def test_full_storage_reports_failures_and_the_backup_is_complete(create_driver):
    driver = create_driver(script=DATABASE_BLOCKED)
    driver.open().page.evaluate(FILL_LOCAL_STORAGE)
    driver.start_game("tetris/classic").top_out()
    assert "could not be saved" in driver.get_text("#dialog") and "New best" not in driver.get_text("#dialog")
    driver.click("Not saved")
    for _ in range(2):
        upload_file(driver, "Import backup", (STORED_DIRECTORY / "backup.json").read_text())
        driver.expect_text("#message", "Kept 0 records. 3 could not be saved")
    assert len(json.loads(download_text(driver, "Export backup"))["records"]) == 4


@pytest.mark.parametrize("granted", [True, False])
def test_persistent_storage_is_requested_after_the_first_record(create_driver, granted):
    js_result = "true" if granted else "false"
    script = f"navigator.storage.persist = async () => (window.asked = true, window.kept = {js_result});"
    driver = create_driver(
        script=script + "navigator.storage.persisted = async () => window.kept"
    ).start_game("snake/walls")
    assert not driver.page.evaluate("window.asked")
    driver.advance_time(3000)
    assert driver.open("records").page.evaluate("window.asked")
    expect(driver.page.locator("#fragile")).to_be_hidden()  # one short game is not worth a warning
    for _ in range(9):
        driver.start_game("snake/walls").advance_time(3000)
        driver.open("records")
    expect(driver.page.locator("#fragile")).to_be_visible(visible=not granted)


def test_import_completes_after_navigating_away(create_driver):
    driver = create_driver(frozen=False).open().open("records")
    backup = json.loads((STORED_DIRECTORY / "backup.json").read_text())
    entry = backup["records"][0] | {"replay": ""}
    backup["records"] = [entry | {"table": f"snake/walls?size=5x{5 + n % 7}", "date": n} for n in range(700)]
    upload_file(driver, "Import backup", json.dumps(backup))
    driver.page.go_back()
    driver.expect_text("#message", "Kept 700 records.")
    assert (len(list_record_keys(driver)), driver.page.is_visible("#progress")) == (700, False)


def test_copy_dialog_selects_the_whole_link_without_a_clipboard(create_driver):
    code = format_replay(run_bot_until(start_game("tetris/dig?lines=100"), lambda game: False))
    driver = create_driver(script="delete Navigator.prototype.clipboard").open("replay/" + code, "playing")
    driver.click("Share")
    selected = driver.page.evaluate(
        "(f => f.value.slice(f.selectionStart, f.selectionEnd))(document.activeElement)"
    )
    assert selected == f"{driver.url}#replay/{code}" and len(selected) > 2000
    driver.press("Escape")
    assert driver.page.is_hidden("#copy") and driver.page.is_visible("#seek")
