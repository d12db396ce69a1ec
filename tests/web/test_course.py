"""The beginners' course in Chromium. Pyodide is slow to start, so one test covers a first visit."""

from playwright.sync_api import expect

from tests.web.test_access import AXE_SCRIPT, FIND_AXE_VIOLATIONS
from tests.web.test_workshop import WorkshopDriver


def test_first_visit_fails_takes_hints_passes_and_keeps_results_after_a_replay(create_driver):
    driver = create_driver(frozen=False, script=AXE_SCRIPT, viewport={"width": 1366, "height": 650})
    driver.__class__ = WorkshopDriver
    page = driver.open("workshop/snake", "ready").page
    assert driver.get_text("#lesson h2") == "Basics 1. Return a value"

    page.click("#test")
    driver.wait_for_text('At step 1: you returned "right"', "#diagnosis")
    driver.wait_for_text("Stopped at step 1.", "#status")
    expect(page.locator("#diagnosis")).to_be_in_viewport(ratio=1)
    expect(page.locator("#ours")).to_have_count(0)

    page.focus("#hint")
    driver.press("Enter")
    assert "Hint 1" in driver.get_text("#hints") and "Hint 2" not in driver.get_text("#hints")
    driver.press("Enter")
    expect(page.locator("#solution")).to_have_count(0)
    driver.press("Enter")
    assert 'return "up"' in driver.get_text("#solution")
    assert page.evaluate(FIND_AXE_VIOLATIONS) == []

    page.click("#open-solution")
    page.click("#test")
    driver.wait_for_text("Goal reached", "#outcome")
    driver.wait_for_text("Ours mean", "#ours")
    results_text = driver.get_text("#results")
    page.click("#replay-link")
    expect(page.locator("#workshop")).to_have_count(0)
    page.go_back()
    expect(page.locator("#results")).to_have_text(results_text)

    driver.click("Next lesson")
    expect(page.get_by_role("heading", name="Basics 2. Variables")).to_be_in_viewport()
    assert (driver.get_text("#results"), driver.get_text("#hints")) == ("", "")

    page.select_option("#pick", "lesson basics-5")
    driver.set_code("def bot(board):\n    return 'right'")
    page.click("#test")
    driver.wait_for_text("At step 3", "#diagnosis")
    driver.wait_for_text("Stopped at step 3.", "#status")
    assert (driver.state, driver.find_cells("head")) == ("paused", [(7, 5)])
