"""Accessibility and themes, on every screen."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.screens import visit_every_screen

AXE_SCRIPT = (Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js").read_text("utf-8")
# A theme changes only colors, so the themes after the first need only the contrast rule.
FIND_AXE_VIOLATIONS = """async () => {
  const found = [], options = { resultTypes: ["violations"] };
  for (const theme of ["dark", "contrast", "lcd", "light"]) {
    document.documentElement.dataset.theme = theme;
    for (const { id, nodes: [first] } of (await axe.run(options)).violations) {
      found.push(`${id} in ${theme}: ${first.html} ${first.failureSummary}`);
    }
    options.runOnly = ["color-contrast"];
  }
  return found;
}"""
GET_CELL_STYLES = """names => names.map(name => {
  const cell = board.rows[5].cells[0];
  cell.className = name;
  const style = getComputedStyle(cell);
  const shape = style.backgroundImage + style.backgroundSize + style.borderRadius;
  return [style.backgroundColor, shape.replace(/rgb\\(.*?\\)/g, "")];
})"""


def test_axe_finds_no_violation_in_any_theme(create_driver):
    driver = create_driver(script=AXE_SCRIPT)
    violations_by_screen = {
        screen: driver.page.evaluate(FIND_AXE_VIOLATIONS) for screen in visit_every_screen(driver)
    }
    assert {screen: violations for screen, violations in violations_by_screen.items() if violations} == {}


@pytest.mark.parametrize("forced_colors", ["none", "active"])
def test_cell_classes_differ_in_pattern_as_well_as_color(create_driver, forced_colors):
    page = create_driver(forced_colors=forced_colors).open("snake/walls").page
    cell_classes = [*"iotszjl", "wall", "food", "food bonus", "portal", "snake east west", "snake head west"]
    colors, shapes = zip(*page.evaluate(GET_CELL_STYLES, cell_classes))
    assert len(set(shapes)) == len(cell_classes)
    assert "rgba(0, 0, 0, 0)" not in colors
    assert len(set(colors[:7])) == (7 if forced_colors == "none" else 1)


def test_forced_colors_mode_outlines_every_panel_and_control(create_driver):
    page = create_driver(forced_colors="active").open("settings").page
    controls = page.locator(".panel, .button, select, input:not([type=range])")
    assert set(
        controls.evaluate_all("nodes => nodes.map(node => getComputedStyle(node).borderTopWidth)")
    ) == {"1px"}


def test_default_theme_follows_the_system_color_scheme(driver):
    colors = []
    for scheme in ("light", "dark"):
        driver.open().page.emulate_media(color_scheme=scheme)
        colors.append(driver.page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert colors == ["rgb(243, 241, 234)", "rgb(15, 17, 28)"]


def test_live_region_announces_the_score_and_the_board_is_an_image(driver):
    driver.start_game("tetris/marathon").press("Space")
    driver.advance_time(2)
    assert driver.get_text("#live") == "Score " + driver.get_text("#score")
    assert driver.page.evaluate("board.closest('[role]').role") == "img"


def test_selected_theme_reaches_other_tabs_and_applies_before_startup(create_driver):
    first_tab = create_driver().open("settings")
    second_tab = create_driver(tab=first_tab).open("tetris/classic")
    first_tab.page.get_by_label("Theme").select_option("Dark")
    first_tab.page.get_by_label("Sound").select_option("Off")
    expect(second_tab.page.locator("html[data-theme=dark][data-sound='0']")).to_be_attached()
    second_tab.page.route("**/*.wasm", lambda route: None)
    second_tab.page.reload(wait_until="domcontentloaded")
    assert second_tab.page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(15, 17, 28)"
