"""`python -m benchmarks.unfinished_games`: the time to open a screen, by the number of unfinished games."""

import argparse
import statistics

from game.site_builder.build import build_site
from tools.hosting import launch_chromium, serve_files
from tools.page_driver import PageDriver
from tools.saved_game_fixtures import store_saved_games

ROUTES = {"Menu": "", "Records": "records"}
REPEAT_COUNT = 9
MEASURE_NAVIGATION_SCRIPT = """route => new Promise(resolve => {
  history.pushState(null, "", "#" + route);
  const startMs = performance.now();
  new MutationObserver((_, observer) => {
    if (!document.querySelector("[data-do=continue]")) return;
    observer.disconnect();
    resolve(performance.now() - startMs);
  }).observe(document.body, { childList: true, subtree: true });
  dispatchEvent(new Event("hashchange"));
})"""


def measure_navigation_ms(driver: PageDriver, route: str) -> float:
    """Return the median time from a navigation to `route` until its Continue links are in the document."""
    durations_ms: list[float] = [
        driver.open("settings", "menu").page.evaluate(MEASURE_NAVIGATION_SCRIPT, route)
        for _ in range(REPEAT_COUNT)
    ]
    return statistics.median(durations_ms)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.unfinished_games", description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[150, 1500], help="unfinished game counts")
    arguments = parser.parse_args()
    with serve_files(build_site()) as server, launch_chromium() as browser:
        for count in arguments.counts:
            driver = PageDriver(browser.new_page(service_workers="block"), server.url).open("settings")
            store_saved_games(driver.page, count)
            cells = [
                f"{name} {measure_navigation_ms(driver, route):.1f} ms" for name, route in ROUTES.items()
            ]
            print(f"| {count:,} unfinished games | " + " | ".join(cells) + " |", flush=True)
            driver.page.close()


if __name__ == "__main__":
    main()
