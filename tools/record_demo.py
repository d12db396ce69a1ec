"""`python -m tools.record_demo`: record the README's pictures of the built site."""

import io
from pathlib import Path

from PIL import Image

from game.site_builder.build import build_site
from game.workshop.course_catalog import find_course
from tools.hosting import launch_chromium, serve_files
from tools.page_driver import FAKE_CLOCK_SCRIPT, PageDriver

OUTPUT_PATH = Path(__file__).parents[1] / "docs/play.webp"
WORKSHOP_OUTPUT_PATH = OUTPUT_PATH.with_name("workshop.webp")
FRAME_MS = 40
FRAME_COUNT = 140
SCENE_HEIGHT_PX = 520
DEBUGGER_STEP_COUNT = 260
# (link, score at which the recording starts, width in px, color scheme)
SCENES = [
    ("tetris/ultra?seed=3&bot=1", 9000, 400, "dark"),
    ("snake/walls?size=12x14&seed=2&bot=1", 16, 400, "light"),
]
# Advances the fake clock, and the CSS animations with it.
ADVANCE_SCRIPT = """durationMs => {
  const STEP_MS = 4;
  const animationTimesMs = window.animationTimesMs ??= new WeakMap();
  for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += STEP_MS) {
    advanceClock(STEP_MS);
    for (const animation of document.getAnimations()) {
      animationTimesMs.set(animation, (animationTimesMs.get(animation) ?? -STEP_MS) + STEP_MS);
      animation.pause();
      animation.currentTime = animationTimesMs.get(animation);
    }
  }
}"""


def capture_frames(driver):
    """Yield FRAME_COUNT screenshots, FRAME_MS of page time apart."""
    for _ in range(FRAME_COUNT):
        driver.page.evaluate(ADVANCE_SCRIPT, FRAME_MS)
        yield Image.open(io.BytesIO(driver.page.screenshot())).convert("RGB")


def capture_workshop(browser, url):
    """Return a screenshot of the debugger partway through the solution of the last Basics lesson."""
    lesson = [lesson for lesson in find_course("snake").lessons if lesson.id.startswith("basics-")][-1]
    page = browser.new_page(viewport={"width": 1366, "height": 650})
    driver = PageDriver(page, url).open(f"workshop/snake?lesson={lesson.id}", "ready")
    page.locator("#starting").wait_for(state="hidden", timeout=60_000)
    page.click(".cm-content")
    driver.press("Control+a", "Delete")
    page.keyboard.insert_text(lesson.solution_code)
    page.click("#step-line")
    page.locator("#variables").wait_for(timeout=60_000)
    for _ in range(DEBUGGER_STEP_COUNT):
        driver.press("Enter")  # on the focused Step line button
    page.wait_for_timeout(500)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def main():
    scene_frames = []
    with serve_files(build_site()) as server, launch_chromium() as browser:
        for link, start_score, width_px, color_scheme in SCENES:
            page = browser.new_page(
                viewport={"width": width_px, "height": SCENE_HEIGHT_PX}, color_scheme=color_scheme
            )
            page.add_init_script(f"({FAKE_CLOCK_SCRIPT})(true)")
            driver = PageDriver(page, server.url).start_game(link)
            while page.evaluate("+score.textContent") < start_score:
                page.evaluate(ADVANCE_SCRIPT, 100)
            page.evaluate("document.getElementById('tools').hidden = true")
            scene_frames.append(list(capture_frames(driver)))
        capture_workshop(browser, server.url).save(WORKSHOP_OUTPUT_PATH, quality=80, method=6)
    combined_frames = [
        Image.new("RGB", (sum(part.width for part in parts), SCENE_HEIGHT_PX)) for parts in zip(*scene_frames)
    ]
    for frame, (left, right) in zip(combined_frames, zip(*scene_frames)):
        frame.paste(left, (0, 0))
        frame.paste(right, (left.width, 0))
    combined_frames[0].save(
        OUTPUT_PATH, save_all=True, append_images=combined_frames[1:], duration=FRAME_MS, quality=50, method=6
    )
    print(f"{OUTPUT_PATH.name}: {OUTPUT_PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
