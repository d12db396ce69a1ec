"""The workshop's debugger and timeouts in Chromium. The tests share one page, since Pyodide starts slowly."""

import os
import signal
import time

import pytest
from playwright.sync_api import expect

from tests.web.test_access import AXE_SCRIPT, FIND_AXE_VIOLATIONS
from tests.web.test_workshop import PYODIDE_TIMEOUT_MS, WorkshopDriver, find_misfits

RECORD_REQUESTS_SCRIPT = """window.sandboxRequests = [];
const nativePostMessage = MessagePort.prototype.postMessage;
MessagePort.prototype.postMessage = function (message) {
  sandboxRequests.push(message);
  nativePostMessage.call(this, message);
};"""
HIGHLIGHT_CODE = """def bot(board):
    cells = [board.head, (0, 0)]
    board.highlight(cells[1], "red")
    print("<b>", board.head)
    return "right"
"""
SUSPEND_DURATION_S = 6.5  # longer than both the worker's timeout and the page's


@pytest.fixture(scope="module")
def shared_workshop(browser, url):
    viewport = {"width": 1366, "height": 650}
    with browser.new_context(service_workers="block", reduced_motion="reduce", viewport=viewport) as context:
        context.add_init_script(RECORD_REQUESTS_SCRIPT + AXE_SCRIPT)
        workshop = WorkshopDriver(context.new_page(), url).open("workshop/snake?lesson=1", "ready")
        workshop.page.locator("#starting").wait_for(state="hidden", timeout=PYODIDE_TIMEOUT_MS)
        yield workshop


@pytest.fixture
def workshop(shared_workshop):
    yield shared_workshop
    assert shared_workshop.errors == []


def test_debugger_works_by_keyboard_and_fits_the_screen(workshop):
    page = workshop.page
    workshop.set_code(HIGHLIGHT_CODE)
    button_box = page.locator("#step-line").bounding_box()
    workshop.press("F10", "F10")
    workshop.wait_for_text("Step 1: line 3 is next", "#position")
    assert workshop.get_text(".current-line").strip() == 'board.highlight(cells[1], "red")'
    assert workshop.get_text("#variables .changed code") == "[(5, 5), (0, 0)]"
    assert page.locator("#step-line").bounding_box() == button_box
    expect(page.locator("#overlay path")).to_have_count(0)

    assert page.get_by_label("Show cells on the board").bounding_box()["height"] >= 24
    page.get_by_label("Show cells on the board").press("Enter")
    expect(page.get_by_label("Show cells on the board")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Show cells on the board")).to_be_focused()
    page.press("#step-line", "Enter")
    expect(page.locator("#overlay .highlight")).to_have_css("fill", "rgb(255, 0, 0)")
    cell_box = page.locator("#board td").first.bounding_box()
    assert page.locator("#overlay .highlight").bounding_box() == pytest.approx(cell_box, abs=6)
    assert page.get_attribute("#overlay .shown", "d").count("M") == 2

    page.focus(".cm-content")
    workshop.press("Control+End", "ArrowUp", "F9")
    for step_number in (1, 2):
        page.press("#resume", "Enter")
        workshop.wait_for_text(f"Step {step_number}: line 5", "#position")
    assert (workshop.find_cells("head"), workshop.get_text("#console")) == (
        [(6, 5)],
        "<b> (5, 5)\n<b> (6, 5)\n",
    )
    page.press("#back-move", "Enter")
    workshop.wait_for_text("Step 1: line 2", "#position")
    assert workshop.find_cells("head") == [(5, 5)]
    expect(page.locator("#console")).to_have_text("")

    assert find_misfits(workshop, [(320, 568), (390, 800), (820, 1100), (1366, 650)]) == []
    assert page.evaluate(FIND_AXE_VIOLATIONS) == []

    page.focus(".cm-content")
    workshop.press("Control+Home", "Enter")  # the breakpoint moves down with its line
    expect(page.locator("#debugger")).to_be_hidden()
    page.click("#run")
    workshop.wait_for_text("Step 1: line 6", "#position")
    page.click(".cm-gutterElement.breakpoint >> nth=0")
    page.click("#resume")
    workshop.expect_state("over")
    expect(page.locator("#overlay .highlight")).to_have_count(1)
    page.get_by_label("Debug the last step").press("Enter")
    workshop.wait_for_text("Step 5: line 3", "#position")
    expect(page.locator("#back-move")).to_be_focused()


def test_escape_after_run_stops_the_game_and_stays_in_the_workshop(workshop):
    workshop.run_code(
        "def bot(board):\n    return dict(right='down', down='left', left='up', up='right')[board.heading]"
    )
    workshop.expect_state("playing")
    workshop.press("Escape")
    workshop.expect_state("paused")
    assert "#workshop/snake" in workshop.page.url


def test_presses_of_run_do_not_queue_behind_an_endless_loop(workshop):
    workshop.page.evaluate("sandboxRequests.length = 0")
    workshop.run_code("while True: pass")
    for _ in range(5):
        workshop.page.wait_for_timeout(150)
        workshop.page.dispatch_event("#run", "click")
    workshop.run_code("print('fixed')")
    workshop.wait_for_text("must define")
    requests = workshop.page.evaluate("sandboxRequests")
    loop_count = len([request for request in requests if "start_game" in request and "while" in request])
    assert 1 <= loop_count <= 2  # 2 if the first has timed out before the code is replaced


@pytest.mark.skipif(os.name != "posix", reason="suspends processes with SIGSTOP")
def test_suspended_computer_does_not_time_out_the_bot(workshop, browser):
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderer_ids = [process["id"] for process in processes if process["type"] == "renderer"]
    workshop.set_code(f"""import time
print("loaded")
def bot(board):
    end_time = time.time() + {SUSPEND_DURATION_S}
    while time.time() < end_time: pass
    for _ in range(300_000): pass
    return "up"
""")
    workshop.page.click("#step")
    workshop.wait_for_text("loaded")
    workshop.page.wait_for_timeout(200)
    try:
        for process_id in renderer_ids:
            os.kill(process_id, signal.SIGSTOP)
        time.sleep(SUSPEND_DURATION_S)
    finally:
        for process_id in renderer_ids:
            os.kill(process_id, signal.SIGCONT)
    workshop.wait_for_text("at step 1", "#status")
    assert workshop.get_text("#console") == "loaded\n"
