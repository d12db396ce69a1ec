"""A page driver that measures key latency, main-thread time and task lengths."""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from playwright.sync_api import Browser

from game.core.scheduler import run_to_completion
from game.tetris.bots.input_timing import (
    InputTiming,
    generate_route_inputs,
    get_fall_mode,
    get_position,
    prepend_hold,
)
from game.tetris.bots.placement import RouteStep
from game.tetris.bots.planner import plan_placement
from game.tetris.bots.position import deserialize_placement
from game.tetris.bots.weights import SURVIVAL_GOAL
from tools.page_driver import KEYS_BY_ACTION, PageDriver
from tools.simulation import start_game

ResultRow = tuple[str, str]  # a measure, and its value

# Measures from the first listener of an input event until cells have changed and handlers have returned.
LATENCY_SCRIPT = """window.latenciesMs = [];
window.eventLatenciesMs = [];
let startMs = 0, eventMs = 0;
const on = (names, call) => names.forEach(name => addEventListener(name, call, true));
on(["keydown", "pointerdown"], event => { startMs = performance.now(); eventMs = event.timeStamp; });
on(["keyup", "pointerup"], () => { startMs = 0; });
new MutationObserver(changes => {
  if (changes.every(change => change.target.closest('#board2, .effects'))) return;
  if (startMs) {
    latenciesMs.push(performance.now() - startMs);
    eventLatenciesMs.push(performance.now() - eventMs);
  }
  startMs = 0;
}).observe(document, { subtree: true, attributeFilter: ["class"] });"""
TIME_UNTIL_SELECTOR_SCRIPT = """([action, selector]) => new Promise(done => {
  const startMs = performance.now();
  const observer = new MutationObserver(() => {
    if (document.querySelector(selector)) { observer.disconnect(); done(performance.now() - startMs); }
  });
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ["data-state", "hidden"] });
  if (action !== null) location.hash = action;
})"""


def format_time_ratio(numerator_ms: float, denominator_ms: float) -> str:
    return f"{numerator_ms / denominator_ms:.2f} ({numerator_ms:,.2f} ms ÷ {denominator_ms:,.2f} ms)"


def format_long_tasks(limit_ms: int, tasks: list[tuple[float, float]]) -> str:
    """Format the count of `tasks` longer than `limit_ms`, and the longest duration."""
    cpu, wall = zip(*tasks)
    counts = [f"{sum(ms > limit_ms for ms in times)} (longest {max(times):.0f} ms)" for times in (cpu, wall)]
    return f"{counts[0]} by CPU time; {counts[1]} by the clock"


class PageProfiler(PageDriver):
    def __init__(self, page: Any, url: str) -> None:
        super().__init__(page, url)
        self.devtools = page.context.new_cdp_session(page)
        self.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def get_metrics(self) -> dict[str, float]:
        return {
            metric["name"]: metric["value"]
            for metric in self.devtools.send("Performance.getMetrics")["metrics"]
        }

    def drain_latencies_ms(self) -> list[float]:
        """Return the latency from each input event to changed cells, since the last call."""
        return self.page.evaluate("latenciesMs.splice(0)")

    def press_keys_at_rate(self, keys: Iterable[str], rate: int = 10) -> None:
        """Press `keys` at `rate` presses a second, each held for 40 ms."""
        start_time = time.perf_counter()
        for count, key in enumerate(keys, 1):
            self.page.keyboard.press(key, delay=40)
            time.sleep(max(0, start_time + count / rate - time.perf_counter()))

    def measure_navigation_ms(self, route: str | None, selector: str) -> float:
        """Navigate to `route`, unless it is None, and return the ms until `selector` matches."""
        return self.page.evaluate(TIME_UNTIL_SELECTOR_SCRIPT, [route, selector])

    @contextmanager
    def trace_tasks(self) -> Iterator[list[tuple[float, float]]]:
        """Yield a list that receives (CPU ms, wall-clock ms) of each main-thread task on exit."""
        browser, durations = self.page.context.browser, []
        browser.start_tracing(page=self.page, categories=["toplevel", "blink.user_timing"])
        self.page.evaluate("performance.mark('ours')")
        yield durations
        events = json.loads(browser.stop_tracing())["traceEvents"]
        thread = next((event["pid"], event["tid"]) for event in events if event["name"] == "ours")
        tasks = [
            event for event in events if event["name"] == "ThreadControllerImpl::RunTask" and "dur" in event
        ]
        durations += [
            (event.get("tdur", 0) / 1000, event["dur"] / 1000)
            for event in tasks
            if (event["pid"], event["tid"]) == thread
        ]


@contextmanager
def open_profiled_page(
    browser: Browser, url: str, script: str = LATENCY_SCRIPT, **device: Any
) -> Iterator[PageProfiler]:
    with browser.new_context(service_workers="block", **device) as context:
        context.add_init_script(script)
        profiler = PageProfiler(context.new_page(), url)
        yield profiler
        if profiler.errors:
            raise RuntimeError(profiler.errors)


def generate_bot_keys(link: str, count: int) -> list[str]:
    """Return the first `count` key presses with which the survival bot plays the game at `link`."""
    recorder, keys = start_game(link), []
    recorder.apply_input(0, 0, "")
    while len(keys) < count:
        target, steps = run_to_completion(
            plan_placement(
                get_position(recorder.game).serialize(), get_fall_mode(recorder.game), SURVIVAL_GOAL, 0
            )
        )
        route = prepend_hold(
            recorder.game,
            deserialize_placement(target, recorder.game.rules.ruleset_name),
            tuple(RouteStep(*step) for step in steps),
        )
        for timed_input in chain(
            generate_route_inputs(recorder.game, route, InputTiming(0, 0, 0)), [(0, 0, "drop")]
        ):
            recorder.apply_input(*timed_input)
            keys += [KEYS_BY_ACTION[timed_input[2]]] if timed_input[2] in KEYS_BY_ACTION else []
    return keys[:count]
