"""The tournament screen, with real Pyodide hosts."""

import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.tournament.archives import create_zip
from tests.web.test_access import AXE_SCRIPT, FIND_AXE_VIOLATIONS
from tests.web.test_geometry import FIND_LAYOUT_PROBLEMS

PYTHON_TIMEOUT_MS = 90_000
RANDOM_BOT = """
import random
from helper import WAYS

def bot(board):
    return random.choice([way for way in WAYS if board.is_free(board.beyond(board.head, way))] or WAYS)
"""
# It fails, and so changes the table, if the page lets it find a rival's file or the page's globals.
DISRUPTIVE_BOT = """
import io, os, random, sys

if sys.platform == "emscripten":
    import js
    assert os.listdir("/entrant") == ["statistics.py"] and not hasattr(js, "postMessage")

def bot(board):
    os.chdir("/")
    random.seed(1)
    sys.stdout = io.StringIO()
    sys.setrecursionlimit(100)
    return board.heading
"""
GROWING_BOT = """
def bot(board):
    data = []
    while True:
        data.append(bytearray(300_000_000))
"""
CLASS_FILES = {
    "ada/bot.py": RANDOM_BOT,
    "ada/helper.py": "WAYS = ['up', 'down', 'left', 'right']",
    "bo/bot.py": RANDOM_BOT,
    "bo/helper.py": "WAYS = ['left', 'up', 'right']",
    "statistics.py": DISRUPTIVE_BOT,
    "hog/bot.py": GROWING_BOT,
    "oops.py": "def bot(board):\n    return 1 / 0",
}


def run_match(directory):
    for path, code in CLASS_FILES.items():
        (directory / path).parent.mkdir(exist_ok=True)
        (directory / path).write_text(code)
    arguments = "-m game match snake --mode duel --size 8x8 --games 1 --seed 3 --csv --bot".split()
    return subprocess.run(
        [sys.executable, *arguments, directory], capture_output=True, text=True, check=True
    ).stdout


def check_view(page, selector):
    """Wait for `selector`, and check accessibility, and the layout on a Chromebook's screen."""
    page.wait_for_selector(selector, timeout=PYTHON_TIMEOUT_MS)
    assert page.evaluate(FIND_AXE_VIOLATIONS) + page.evaluate(FIND_LAYOUT_PROBLEMS) == []


def test_a_class_gets_the_table_of_match_and_a_final(create_driver, tmp_path):
    driver = create_driver(frozen=False, script=AXE_SCRIPT, viewport={"width": 1366, "height": 650})
    page = driver.open("tournament/snake?mode=duel&size=8x8&games=1&seed=3").page
    page.set_input_files("#entrants", {"name": "big.py", "mimeType": "", "buffer": bytes(1_000_001)})
    driver.expect_text("#entrant-notes", "1,000,000 bytes at most")
    page.set_input_files(
        "#entrants", {"name": "class.zip", "mimeType": "", "buffer": create_zip(CLASS_FILES)}
    )
    page.click("#start-tournament")
    check_view(page, "#standings[data-complete]")
    with page.expect_download() as download:
        page.click("#export-csv")
    assert Path(download.value.path()).read_text() == run_match(tmp_path)

    page.reload()
    page.click("#failures-0", timeout=PYTHON_TIMEOUT_MS)
    expect(page.locator(".traceback").first).to_contain_text("return 1 / 0")
    page.click("#tab-grid")
    expect(page.locator("#head-to-head button")).to_have_count(20)

    page.click("#knockout")
    page.select_option("#bracket-size", "2")
    page.select_option("#best-of", "1")
    check_view(page, "#bracket")
    driver.press("Space")
    page.wait_for_selector("#show-stage .board", timeout=PYTHON_TIMEOUT_MS)
    while not page.locator("#podium").count():
        driver.press("Space")
        page.wait_for_selector("#next-game", timeout=PYTHON_TIMEOUT_MS)
    assert sorted(page.locator("#podium b").all_text_contents()) == ["ada", "bo"]
