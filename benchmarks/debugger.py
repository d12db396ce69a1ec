"""Measure the workshop with the debugger off and on: `python -m benchmarks.debugger [--rounds N]`.

Each figure is the median CPU time of all the browser's processes. `--off-only` also runs on a version of the
page that has no debugger, for comparison.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, expect

from game.core.encoding import encode_base64
from game.site_builder.build import build_site
from tools.hosting import launch_chromium, serve_files
from tools.markdown_table import format_markdown_table
from tools.page_driver import PageDriver

EXAMPLES_DIRECTORY = Path(__file__).parents[1] / "docs/examples"
GAME_QUERIES = {"snake": "mode=walls&size=12x12&seed=0", "tetris": "mode=sprint&seed=0"}
TIMEOUT_MS = 120_000


class Workshop:
    """A page that has the example bot of `game_name` open, at the fastest speed."""

    def __init__(self, browser: Browser, url: str, game_name: str) -> None:
        self.devtools = browser.new_browser_cdp_session()
        self.page = browser.new_page(service_workers="block")
        code = encode_base64((EXAMPLES_DIRECTORY / f"{game_name}_bot.py").read_text("utf-8"))
        PageDriver(self.page, url).open(
            f"workshop/{game_name}?{GAME_QUERIES[game_name]}&code={code}", "ready"
        )
        self.page.set_default_timeout(TIMEOUT_MS)
        self.page.locator("#starting").wait_for(state="hidden")
        self.page.select_option("#speed", "Fastest")

    def get_cpu_time_ms(self) -> float:
        processes = self.devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        return 1000 * sum(process["cpuTime"] for process in processes)

    def measure_ms(self, perform_action: Callable[[], None]) -> float:
        start_ms = self.get_cpu_time_ms()
        perform_action()
        return self.get_cpu_time_ms() - start_ms

    def run_game(self) -> None:
        self.page.dispatch_event("#run", "click")
        self.page.locator("#replay-link").wait_for()

    def run_test(self) -> None:
        self.page.dispatch_event("#test", "click")
        self.page.locator("#outcome:not(:empty)").wait_for()
        self.page.dispatch_event("#stop", "click")

    def move_debugger(self, button_selector: str) -> None:
        previous_text = self.page.text_content("#position")
        self.page.dispatch_event(button_selector, "click")
        expect(self.page.locator("#position")).not_to_have_text(previous_text, timeout=TIMEOUT_MS)


def measure_game(workshop: Workshop, round_count: int, is_off_only: bool) -> dict[str, float]:
    """Return the median milliseconds of each action, by its label."""

    def measure_median(perform_action: Callable[[], None]) -> float:
        return median(workshop.measure_ms(perform_action) for _ in range(round_count))

    workshop.run_game()  # warms up the interpreters
    results = {"Run at Fastest": measure_median(workshop.run_game)}
    if not is_off_only:
        results["First step back from the end of that game"] = workshop.measure_ms(
            lambda: workshop.move_debugger("#status [data-do=step_move_back]")
        )
        results["Each further move back"] = measure_median(lambda: workshop.move_debugger("#back-move"))
    results["Test"] = measure_median(workshop.run_test)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--off-only", action="store_true")
    arguments = parser.parse_args()
    rows = []
    with serve_files(build_site()) as server, launch_chromium() as browser:
        for game_name in GAME_QUERIES:
            workshop = Workshop(browser, server.url, game_name)
            results = measure_game(workshop, arguments.rounds, arguments.off_only)
            rows += [(game_name.title(), label, f"{time_ms:,.0f}") for label, time_ms in results.items()]
            workshop.page.close()
    print(format_markdown_table([("Game", "Action", "CPU time (ms)"), *rows]))


if __name__ == "__main__":
    main()
