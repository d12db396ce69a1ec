"""Layout checks at each viewport size: overlap, clipping, minimum sizes and unintended scrolling."""

import pytest

from tests.web.screens import visit_every_screen

TOUCH_VIEWPORTS = [
    (320, 568),
    (360, 640),
    (390, 664),
    (412, 915),
    (568, 320),
    (640, 280),
    (740, 360),
    (802, 293),
    (932, 430),
    (768, 1024),
    (1024, 768),
]
DESKTOP_VIEWPORTS = [(320, 568), (640, 280), (600, 600), (700, 500), (1024, 600), (1366, 650), (3840, 2160)]
ENABLE_EXPERT_FIGURES = "localStorage[`arcade /me/arcade/ setting:figures`] = '1 on'"
# Returns a description of each layout problem on the current screen.
FIND_LAYOUT_PROBLEMS = """() => {
  const problems = [];
  const root = document.documentElement;
  const getBounds = element => element.getBoundingClientRect();
  const selectAll = selector => [...document.querySelectorAll(selector)];
  const coveredSelector = selectAll("[role=dialog]").length
    ? ".boards *, .bar h1, .bar h1 *" : "x";
  const isVisible = element => element.checkVisibility({ visibilityProperty: true })
    && !element.matches(coveredSelector + ", .unseen, option, #count, .name, .callout *");
  const describe = element =>
    element.ariaLabel || element.id || element.textContent.slice(0, 20) || element.className;
  const isFixedLayout = selectAll(".stage, .home").length;
  if (root.scrollWidth > root.clientWidth) problems.push("scrolls sideways");
  if (isFixedLayout && root.scrollHeight > innerHeight) problems.push("scrolls");
  for (const card of selectAll(".card").filter(isVisible)) {
    if (card.scrollHeight > card.clientHeight + 1) problems.push("the dialog scrolls");
  }
  const controls = selectAll("a, button, select, input, summary").filter(isVisible);
  for (const control of controls) {
    const minSize = control.matches(".calendar *") ? 32 : 43.9;
    const { width, height } = getBounds(control);
    if (Math.min(width, height) < minSize) problems.push("control too small: " + describe(control));
  }
  const parts = [...controls, ...selectAll(".board, .mini").filter(isVisible)]
    .map(element => [element, getBounds(element)]);
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement;
    const size = parseFloat(getComputedStyle(parent).fontSize);
    if (!walker.currentNode.data.trim() || !isVisible(parent)) continue;
    if (size < 11.99) problems.push("text too small: " + describe(parent));
    range.selectNode(walker.currentNode);
    for (const { x, y, width, height } of range.getClientRects()) {
      parts.push([parent, new DOMRect(x, y + (height - size * 0.8) / 2, width, size * 0.8)]);
    }
  }
  const getGap = (a, b) =>
    Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
  for (const [index, [element, bounds]] of parts.entries()) {
    const frame = element.closest(".card, .button");
    const frameBounds = frame ? getBounds(frame) : bounds;
    const { left, right, top, bottom } = bounds;
    if (Math.min(left, innerWidth - right, left - frameBounds.left, frameBounds.right - right) < -0.6
      || (isFixedLayout && Math.min(top, innerHeight - bottom) < -0.6)) {
      problems.push("out of bounds: " + describe(element));
    }
    for (const [otherElement, otherBounds] of parts.slice(0, index)) {
      const isPromptOverBoard = [element, otherElement].every(part => part.closest("#prompt, .board"))
        && element.closest("#prompt") !== otherElement.closest("#prompt");
      if (getGap(bounds, otherBounds) >= -1 || otherElement.contains(element) || isPromptOverBoard) continue;
      problems.push(`${describe(element)} overlaps ${describe(otherElement)}`);
    }
  }
  for (const restart of selectAll(".bar [data-do=restart]").filter(isVisible)) {
    const keys = selectAll(".pad *").filter(isVisible);
    if (keys.some(key => getGap(getBounds(key), getBounds(restart)) < 40)) {
      problems.push("Restart is within 40 px of a touch button");
    }
  }
  for (const cell of selectAll(".board tr:last-child td:last-child").map(getBounds)) {
    if (Math.abs(cell.width - cell.height) > 0.1) problems.push("cells aren't square");
  }
  return [...new Set(problems)];
}"""


@pytest.mark.parametrize(
    ("has_touch", "init_script", "viewports"),
    [(True, "", TOUCH_VIEWPORTS), (False, ENABLE_EXPERT_FIGURES, DESKTOP_VIEWPORTS)],
    ids=["touch", "desktop"],
)
def test_every_screen_fits_every_viewport(create_driver, has_touch, init_script, viewports):
    driver = create_driver(has_touch=has_touch, script=init_script)
    problems = []
    for screen in visit_every_screen(driver):
        for width, height in viewports:
            driver.page.set_viewport_size({"width": width, "height": height})
            if screen_problems := driver.page.evaluate(FIND_LAYOUT_PROBLEMS):
                problems.append(f"{screen} at {width}×{height}: {'; '.join(screen_problems)}")
    assert not problems, "\n".join(problems)
