"""Data from earlier releases migrates without loss. Each release's own code wrote its fixtures."""

import json
import re

import pytest

from tests.web.test_persistence import STORAGE_PREFIX, download_text, upload_file
from tests.web.test_storage import open_static_page
from tools.fuzzing import STORED_DIRECTORY

RELEASES = [("profile.json", "backup.json"), ("profile-v2.json", "backup-v2.json")]


def load_fixture(file_name):
    return json.loads((STORED_DIRECTORY / file_name).read_text("utf-8"))


def open_migrated_profile(create_driver, url, file_name):
    """Return a player on the second visit with the profile in `file_name`, and that profile's items."""
    items = {STORAGE_PREFIX + key: value for key, value in load_fixture(file_name).items()}
    driver = create_driver(tab=open_static_page(create_driver, url, items)).open()
    driver.wait_until("!Object.keys(localStorage).some(key => key.includes('replay:'))")
    driver.reload("menu")
    return driver, items


def assert_export_contains(driver, expected):
    exported = json.loads(download_text(driver.open("records"), "Export backup"))
    assert expected["settings"].items() <= exported["settings"].items()
    for section in ("records", "unfinished", "days", "puzzles"):
        assert [entry for entry in expected.get(section, []) if entry not in exported[section]] == []
    exported_code = {draft["name"]: draft["text"].partition("\n")[2] for draft in exported["drafts"]}
    for draft in expected.get("drafts", []):
        assert exported_code[draft["name"]] == draft["text"].partition("\n")[2]


@pytest.mark.parametrize(("profile_name", "backup_name"), RELEASES)
def test_migrated_profile_and_imported_backup_are_complete(create_driver, url, profile_name, backup_name):
    backup = load_fixture(backup_name)
    driver, items = open_migrated_profile(create_driver, url, profile_name)
    assert items.items() <= driver.read_storage().items()
    assert_export_contains(driver, backup)

    importer = create_driver().open("records")
    upload_file(importer, "Import backup", json.dumps(backup))
    importer.expect_text("#message", f"{len(backup['records'])} records")
    importer.reload("menu")
    assert_export_contains(importer, backup)


def test_screens_show_the_migrated_profile(create_driver, url):
    driver, _ = open_migrated_profile(create_driver, url, "profile-v2.json")
    assert driver.page.get_attribute("html", "data-theme") == "lcd"
    assert driver.open("tetris/marathon", "paused").get_text("#score") == "944"
    driver.open("snake/classic", "paused")
    driver.open("tetris/practice", "paused")
    assert driver.get_bottom_rows(3) == ["...zz.....", "...j......", "...jjj...."]
    driver.open("puzzles").expect_text("#solved", re.compile("^1 of"))
    driver.open("records/tetris/sprint?lines=20").click("Watch number 1")
    driver.expect_state("playing")
    driver.page.route("**/pyodide*", lambda route: None)  # left pending: the editor needs no interpreter
    driver.open("workshop/snake?lesson=2").expect_text(".cm-content", "# second lesson, in progress")
    driver.expect_text("#pick", "Turn before the wall ✓")
    driver.open("workshop/tetris").expect_text(".cm-content", "# Größe ✓ 🐍")
