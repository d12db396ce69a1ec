"""Input latency, main-thread time and missed frames during play."""

from collections.abc import Iterator
from statistics import median, quantiles
from urllib.parse import quote

from playwright.sync_api import Browser

from benchmarks.page_profiler import ResultRow, format_time_ratio, generate_bot_keys, open_profiled_page
from game.tetris.trainer.fumen import format_fumen

MOVE_KEYS = ["ArrowLeft", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowRight", "ArrowUp"]
RUN_COUNT = 5
RUN_DURATION_S = 12
FRAME_GAP_SCRIPT = """() => {
  window.gaps = [];
  const next = before => requestAnimationFrame(now => { if (before) gaps.push(now - before); next(now); });
  next(0);
}"""


def measure_key_run(browser: Browser, url: str, route: str | None) -> tuple[float, float]:
    """Return the median key latency and the main-thread ms a second, at ten presses a second.

    `route` is None for the peer's page.
    """
    with open_profiled_page(browser, url) as profiler:
        if route:
            profiler.start_game(route)
        else:
            profiler.page.route(lambda address: not address.startswith(url), lambda route: route.abort())
            profiler.page.goto(url)
            profiler.page.wait_for_timeout(1000)
            profiler.press("Space")
        profiler.press_keys_at_rate(MOVE_KEYS * 3)
        profiler.drain_latencies_ms()
        before = profiler.get_metrics()
        profiler.press_keys_at_rate((MOVE_KEYS * RUN_DURATION_S * 2)[: RUN_DURATION_S * 10])
        after, latencies_ms = profiler.get_metrics(), profiler.drain_latencies_ms()
        if len(latencies_ms) < RUN_DURATION_S * 6:
            raise RuntimeError(f"Only {len(latencies_ms)} keys changed anything at {url}.")
        if not route:
            profiler.errors.clear()  # the peer misses its icon, and a picture from another host
        busy_s, elapsed_s = (after[name] - before[name] for name in ("TaskDuration", "Timestamp"))
        return median(latencies_ms), 1000 * busy_s / elapsed_s


def compare_with_peer(browser: Browser, url: str, peer_url: str) -> Iterator[ResultRow]:
    runs = [
        (measure_key_run(browser, url, "tetris/classic"), measure_key_run(browser, peer_url, None))
        for _ in range(RUN_COUNT)
    ]
    for index, measure in enumerate(("Key to changed cells, median", "Main thread a second")):
        ours, theirs = (median(run[side][index] for run in runs) for side in (0, 1))
        yield measure + ", ÷ the peer", format_time_ratio(ours, theirs)


def build_practice_link(stack: list[list[str]], options: str) -> str:
    return f"tetris/practice?fumen={quote(format_fumen(stack))}&{options}"


def measure_slowest_keys(browser: Browser, url: str) -> Iterator[ResultRow]:
    """Measure the slowest keys, on eight rows in which each cell differs from the one four rows up."""
    stack = [["iotszjl"[(x + y) % 7] if x != 5 else "" for x in range(10)] for y in range(8)]
    with open_profiled_page(browser, url) as profiler:
        profiler.start_game(build_practice_link(stack, "queue=I"))
        profiler.press_keys_at_rate(["x", "ArrowLeft", "ArrowRight", "Space", "Control+z"] * 40)
        latencies_ms = profiler.drain_latencies_ms()[-150:]
        move_ms = median(latencies_ms[1::5] + latencies_ms[2::5])
        yield (
            "Hard drop that clears four lines ÷ a move",
            format_time_ratio(median(latencies_ms[3::5]), move_ms),
        )

        profiler.start_game(build_practice_link(stack, "queue=OO&gravity=1&level=20&arr=0"))
        shift_latencies_ms = []
        for _ in range(30):  # with the shift charged, a hold sends the new piece down and across at once
            profiler.page.keyboard.down("ArrowLeft")
            profiler.page.wait_for_timeout(250)
            profiler.drain_latencies_ms()
            profiler.press("c")
            shift_latencies_ms += profiler.drain_latencies_ms()
            profiler.page.keyboard.up("ArrowLeft")
            profiler.press("r")
        yield (
            "Hold with an instant shift at 20G ÷ a move",
            format_time_ratio(median(shift_latencies_ms), move_ms),
        )


def measure_snake_run(browser: Browser, url: str) -> float:
    """Return the main-thread ms a second, with one turn a second."""
    with open_profiled_page(browser, url) as profiler:
        profiler.start_game("snake/peaceful?seed=77").press_keys_at_rate("wd", 1)
        before = profiler.get_metrics()
        profiler.press_keys_at_rate("wdsd" * 3, 1)
        after = profiler.get_metrics()
        busy_s, elapsed_s = (after[name] - before[name] for name in ("TaskDuration", "Timestamp"))
        return 1000 * busy_s / elapsed_s


def compare_snake_with_build(browser: Browser, url: str, before_url: str) -> Iterator[ResultRow]:
    runs = [
        (measure_snake_run(browser, url), measure_snake_run(browser, before_url)) for _ in range(RUN_COUNT)
    ]
    yield "Snake’s main thread a second, ÷ the other build’s", format_time_ratio(*map(median, zip(*runs)))


def compare_match_with_solo(browser: Browser, url: str) -> Iterator[ResultRow]:
    """Compare key latency against skill 10 with solo play. No piece locks, so no garbage rises."""
    times: dict[str, list[list[float]]] = {"tetris/marathon": [[], []], "tetris/versus?skill=10": [[], []]}
    for link in list(times) * 4:
        with open_profiled_page(browser, url) as profiler:
            profiler.start_game(link).press_keys_at_rate(MOVE_KEYS * 4)
            profiler.page.evaluate("latenciesMs.length = eventLatenciesMs.length = 0")
            profiler.press_keys_at_rate(MOVE_KEYS * 20)
            times[link][0] += profiler.drain_latencies_ms()
            times[link][1] += profiler.page.evaluate("eventLatenciesMs")
    for index, start in enumerate(("the first listener", "the event’s timestamp")):
        solo, match = (quantiles(samples[index], n=20) for samples in times.values())
        for name, quantile_index in (("median", 9), ("95th percentile", 18)):
            yield (
                f"Key to cells in a match ÷ solo, from {start}: {name}",
                format_time_ratio(match[quantile_index], solo[quantile_index]),
            )


def measure_missed_frames(browser: Browser, url: str) -> Iterator[ResultRow]:
    """Count missed frames in three minutes of each game and of a match, with the CPU slowed four times."""
    link = "tetris/marathon?seed=77"
    games = {
        link: (generate_bot_keys(link, 900), 5),
        "snake/peaceful?foods=5": (["w", "d", "s", "d"] * 90, 2),
    }
    games["tetris/versus?skill=5"] = ([*MOVE_KEYS * 16, "r"] * 9, 5)
    for route, (keys, rate) in games.items():
        with open_profiled_page(browser, url) as profiler:
            profiler.start_game(route).wait_for_effects().devtools.send(
                "Emulation.setCPUThrottlingRate", {"rate": 4}
            )
            profiler.page.evaluate(FRAME_GAP_SCRIPT)
            profiler.press_keys_at_rate(keys, rate)
            if profiler.state not in ("playing", "countdown"):
                raise RuntimeError(f"{route} ended before the measurement did.")
            gaps = [max(1, round(gap * 60 / 1000)) for gap in profiler.page.evaluate("gaps")]
            yield (
                f"Frames missed in 3 minutes of `{route}`, CPU slowed 4×",
                f"{1 - len(gaps) / sum(gaps):.1%}",
            )
