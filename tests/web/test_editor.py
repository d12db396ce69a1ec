"""The workshop's editor and console in Chromium: completion, linting, pasted text and deep recursion."""

import pytest
from playwright.sync_api import expect

from game.core.encoding import encode_base64
from tests.web.test_workshop import PYODIDE_TIMEOUT_MS, STALL_PYODIDE_SCRIPT, WorkshopDriver

PASTE_SCRIPT = """(element, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""
CACHED_RECURSION_CODE = """import functools
@functools.cache
def count_down(number):
    return number and count_down(number - 1) + 1
def bot(board):
    print("depth", count_down(DEPTH))
    return "up"
"""
NATIVE_RECURSION_BODIES = [
    "sum(recurse(number) for _ in [1])",
    "sorted([number], key=recurse)",
    "list(map(recurse, [number]))",
]


@pytest.fixture
def open_workshop(create_driver):
    def open_workshop(route, **options):
        workshop = create_driver(frozen=False, **options)
        workshop.__class__ = WorkshopDriver
        return workshop.open(route, "ready")

    return open_workshop


def test_completion_and_signatures_leave_enter_alone(open_workshop):
    workshop = open_workshop("workshop/tetris", script=STALL_PYODIDE_SCRIPT)
    page = workshop.page
    labels = page.locator(".cm-completionLabel")
    for statement, expected_label in [
        ("t.prev", "previews"),
        ("for p in t.placements:\np.after.hol", "holes"),
        ("best = min(t.placements, key=lambda p: p.atta", "attack"),
        ("best = t.placements[0]\nbest.next.stack.heig", "heights"),
    ]:
        workshop.set_code("def bot(t):\n    ")
        page.keyboard.type(statement)
        expect(labels).to_have_text([expected_label])
    workshop.press("Enter")
    assert workshop.get_code().endswith("stack.heig\n    ")
    page.keyboard.type("t.highl")
    expect(labels).to_have_text(["highlight"])
    workshop.press("Tab")
    page.keyboard.type("([(1, 2)], ")
    expect(page.locator(".cm-signature")).to_contain_text('highlight(cells, color="gold")')
    expect(page.locator(".cm-signature b")).to_have_text('color="gold"')
    assert workshop.get_code().endswith("    t.highlight([(1, 2)], )")
    expect(page.locator(".reference")).to_contain_text('turn.highlight(cells, color="gold")')


def test_tablet_repairs_text_wraps_lines_and_closes_menus(open_workshop):
    linked_code = "def bot(board):\n\tway = “up”"
    workshop = open_workshop(
        f"workshop/snake?code={encode_base64(linked_code)}",
        script=STALL_PYODIDE_SCRIPT,
        viewport={"width": 820, "height": 1100},
        has_touch=True,
    )
    page = workshop.page
    expect(page.locator(".cm-repairable")).to_have_text(["\t", "“", "”"])
    page.click(".cm-content")
    workshop.press("Control+End")
    page.keyboard.type("\nreturn way")
    assert workshop.get_code() == linked_code + "\n\treturn way"
    page.get_by_role("button", name="Repair").tap()
    assert workshop.get_code() == 'def bot(board):\n    way = "up"\n    return way'

    workshop.press("Control+a")
    page.locator(".cm-content").evaluate(PASTE_SCRIPT, "if\u00a0x:\n\ty = ‘a\u00a0b’, '\t“c”'")
    page.keyboard.type("\nz")
    assert workshop.get_code() == "if x:\n    y = 'a\u00a0b', '\t“c”'\n    z"
    expect(page.locator(".cm-repair")).to_have_count(0)

    page.keyboard.insert_text(" + z" * 100)
    assert page.locator(".cm-scroller").evaluate("element => element.scrollWidth <= element.clientWidth")
    for menu_id in ("file", "options"):
        page.tap(f"#{menu_id} summary")
        expect(page.locator("details[open]")).to_have_id(menu_id)
    page.tap("h1")
    expect(page.locator("details[open]")).to_have_count(0)


def test_linting_explanations_and_deep_recursion(open_workshop):
    workshop = open_workshop("workshop/snake?lesson=1")
    page = workshop.page
    underlines = page.locator(".cm-lintRange-error")
    workshop.set_code("print('ran')\ndef bot(board):\n    return '🐍é' and up")
    expect(underlines).to_have_text(["up"], timeout=PYODIDE_TIMEOUT_MS)
    assert workshop.get_text("#console") == ""
    for button_id in ("run", "test", "step"):
        page.click("#" + button_id)
        workshop.wait_for_text("needs quotes", "#explanation")

    workshop.run_code(CACHED_RECURSION_CODE.replace("DEPTH", "400"))
    workshop.wait_for_text("depth 400")
    workshop.run_code(CACHED_RECURSION_CODE.replace("DEPTH", "10**6"))
    workshop.wait_for_text("RecursionError")
    expect(page.locator(".faulty")).to_contain_text("count_down(number - 1)")
    for body in NATIVE_RECURSION_BODIES:
        workshop.run_code(f"def recurse(number):\n    return {body}\nrecurse(0)")
        expect(page.locator(".faulty")).to_contain_text(body)
        workshop.wait_for_text("RecursionError")

    workshop.run_code("import time\ntime.sleep(60)")
    workshop.set_code("if True")
    expect(underlines).to_have_text(["e"])
    assert workshop.get_text("#console") == ""  # the bot has not been stopped yet
