"""The time from opening the workshop to a bot's first step, beside a bare Pyodide start.

Each visit has a new browser profile, and the pages take turns. A visit includes the arcade's own start.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.page_profiler import ResultRow, format_time_ratio
from benchmarks.startup import PAGES, PYODIDE, collect_files, measure_cold_start
from game.core.encoding import encode_base64
from tools.hosting import serve_files

EXAMPLES_DIRECTORY = Path(__file__).parents[1] / "docs/examples"
GAME_NAMES = ("snake", "tetris")
ROUND_COUNT = 9
# Presses Step as soon as it exists, and resolves once the game has stopped after the bot's first answer.
FIRST_STEP_TIMER_SCRIPT = """window.started = new Promise((resolve) => {
  let hasPressedStep = false;
  new MutationObserver(() => {
    const stepButton = document.getElementById("step");
    if (stepButton && !hasPressedStep) {
      hasPressedStep = true;
      stepButton.click();
    }
    const status = document.getElementById("status")?.textContent ?? "";
    if (/Stopped at \\w+ 1\\./.test(status)) resolve(["ready", performance.now()]);
  }).observe(document, { subtree: true, childList: true });
});"""


def get_workshop_path(game_name: str) -> str:
    code = (EXAMPLES_DIRECTORY / f"{game_name}_bot.py").read_text("utf-8")
    return f"arcade/#workshop/{game_name}?code={encode_base64(code)}"


def measure_first_step(browser: Browser, _: str) -> Iterator[ResultRow]:
    bare_times_ms = []
    times_ms: dict[str, list[float]] = {game_name: [] for game_name in GAME_NAMES}
    with serve_files(collect_files()) as server:
        for _ in range(ROUND_COUNT):
            bare_times_ms.append(measure_cold_start(browser, server, PAGES[PYODIDE])[0])
            for game_name in GAME_NAMES:
                path = get_workshop_path(game_name)
                duration_ms, size = measure_cold_start(browser, server, path, script=FIRST_STEP_TIMER_SCRIPT)
                times_ms[game_name].append(duration_ms)
    for game_name in GAME_NAMES:
        yield (
            f"{game_name.title()} workshop to the first step, ÷ a bare Pyodide start",
            format_time_ratio(median(times_ms[game_name]), median(bare_times_ms)),
        )
    yield "Gzipped until then", f"{size / 1e6:.1f} MB"
