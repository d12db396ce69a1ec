"""Soak and monkey tests: hours of play must not leak memory, DOM nodes, listeners or timers."""

import json
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from math import ceil
from pathlib import Path

from playwright.sync_api import Browser, expect

from benchmarks.page_profiler import PageProfiler, ResultRow, open_profiled_page
from game.catalogue import CABINETS
from game.core.encoding import encode_base64
from game.core.replay import parse_replay
from tools.fuzzing import STORED_DIRECTORY
from tools.monkey import Monkey, format_view_counts
from tools.page_driver import FAKE_CLOCK_SCRIPT, IS_OVER_EXPRESSION
from tools.sample_bots import RAISING_BOT, SNAKE_BOT, STRAIGHT_SNAKE_BOT, drop_bots
from tools.screen_monkeys import TournamentMonkey, WorkshopMonkey

SoakStage = tuple[str, Callable[[PageProfiler, int], None], int]  # a unit, its workload, and its full count

REPLAY_CODE = (STORED_DIRECTORY / "tetris-dig.txt").read_text().strip()
ENCODED_EXAMPLE_BOT = encode_base64(
    (Path(__file__).parents[1] / "docs/examples/tetris_bot.py").read_text("utf-8")
)
ROUTES = ["", "tetris/sprint", "snake", "snake/maze", "settings", "tetris/practice", "records", "puzzles"]
ROUTES += ["tetris/puzzle", "tetris/versus", "tetris/duel", "daily/snake", "calendar/tetris"]
ROUTES += ["replay/" + REPLAY_CODE, "review/" + REPLAY_CODE, "challenge/" + REPLAY_CODE, "workshop/snake"]
ROUTES += ["workshop/snake?lesson=basics-11", "tournament/snake", "online/tetris", "online/snake"]
ROUTES += ["snake/classic?obstacles=1&poison=1&fog=1", "snake/duel?first_to=2"]
BOT_LINKS = [
    "tetris/marathon?bot=1",
    "snake/walls?size=12x12&bot=1",
    "tetris/versus?skill=3&bot=2",
    "workshop/tetris?code=" + ENCODED_EXAMPLE_BOT,
]
WASM_HEAP_MB_EXPRESSION = "Module.HEAP8.length / 2 ** 20"
PYTHON_TIMEOUT_MS = 90_000
WARM_UP_DIVISOR = 10
CLOSE_DELAY_MS = 2000  # peer connections close 1.5 s after their screen
MONKEY_SEED = 2
MONKEYS = [
    ("site", Monkey, 15_000),
    ("workshop", WorkshopMonkey, 2500),
    ("tournament", TournamentMonkey, 2500),
]


def wait_for_element(profiler: PageProfiler, selector: str) -> None:
    """Unlike Playwright's `wait_for`, this leaves no handle that would retain the element's screen."""
    expect(profiler.page.locator(selector)).to_be_visible(timeout=PYTHON_TIMEOUT_MS)


def count_targets(profiler: PageProfiler, target_type: str) -> int:
    """Return the number of DevTools targets of `target_type` in the page's browser context."""
    context_id = profiler.devtools.send("Target.getTargetInfo")["targetInfo"]["browserContextId"]
    targets = profiler.devtools.send("Target.getTargets")["targetInfos"]
    return sum(
        (target["type"], target["browserContextId"]) == (target_type, context_id) for target in targets
    )


def format_resource_usage(profiler: PageProfiler) -> str:
    """Return the resource counts on the menu, after garbage collection."""
    page = profiler.open("", "menu").page
    page.wait_for_timeout(CLOSE_DELAY_MS)
    for _ in range(3):
        profiler.collect_garbage()
    metrics = profiler.get_metrics()
    buffer_size = profiler.devtools.send("Runtime.getHeapUsage")["backingStorageSize"]
    heaps = " + ".join(f"{thread.evaluate(WASM_HEAP_MB_EXPRESSION):.0f}" for thread in [page, *page.workers])
    return (
        f"WebAssembly {heaps} MB, JavaScript {metrics['JSHeapUsedSize'] / 2**20:.1f} MB "
        f"and {buffer_size / 2**20:.0f} MB of buffers, "
        f"{metrics['Nodes']:,.0f} nodes, {metrics['JSEventListeners']:.0f} listeners, "
        f"{profiler.count_timers()} timers, {count_targets(profiler, 'worker')} workers, "
        f"{len(page.frames) - 1} iframes, {metrics['RTCPeerConnections']:.0f} peer connections"
    )


def watch_bots(profiler: PageProfiler, minutes: int) -> None:
    """Play whole games until each link has had an equal share of `minutes` of game time."""
    for link in BOT_LINKS:
        remaining_ms, page = minutes * 60_000 / len(BOT_LINKS), profiler.open(link, "ready").page
        while remaining_ms > 0:
            if link.startswith("workshop"):
                page.click("#run")
            else:
                profiler.press("Enter")
            page.select_option("[data-change=speed]", "1024")
            profiler.wait_until(f"!({IS_OVER_EXPRESSION})").wait_until(IS_OVER_EXPRESSION, 600)
            remaining_ms -= parse_replay(page.get_attribute("#replay-link", "href"), CABINETS).time


def restart_games(profiler: PageProfiler, count: int) -> None:
    links = ("tetris/marathon", "snake/classic", "tetris/versus?skill=10", "tetris/puzzle?number=30")
    for link in links:
        profiler.open(link).page.wait_for_timeout(500)
        for _ in range(count // len(links)):
            profiler.press("r", "Space", "ArrowUp")
            profiler.page.wait_for_timeout(50)
        assert profiler.state in ("playing", "countdown"), link


def visit_routes(profiler: PageProfiler, count: int) -> None:
    for route in islice(cycle(ROUTES), count):
        profiler.open(route).page.wait_for_timeout(50)


def play_series(profiler: PageProfiler, count: int) -> None:
    """Change Snake's appearance, and then lose a series to 2, `count` times."""
    page = profiler.page
    for index in range(count):
        profiler.open("settings", "menu")
        choices = page.locator(".appearance .choice:enabled")
        choices.nth(index % choices.count()).click()
        profiler.open("tetris/versus?skill=1&first_to=2", "ready")
        for _ in range(2):
            while profiler.state != "playing":
                profiler.press("Enter")
                page.wait_for_timeout(200)
            profiler.top_out()


def run_debugger_sessions(profiler: PageProfiler, count: int) -> None:
    """Open the workshop `count` times. Complete a name, run to a breakpoint, and step both ways."""
    page = profiler.page
    for _ in range(count):
        profiler.open("workshop/snake?lesson=1", "ready")
        page.click(".cm-content")
        profiler.press("Control+a", "Delete")
        page.keyboard.type("board.he")
        wait_for_element(profiler, ".cm-tooltip-autocomplete")
        profiler.press("Control+a", "Delete")
        page.keyboard.insert_text(SNAKE_BOT)
        profiler.press("ArrowUp", "F9")
        page.click("#run")
        wait_for_element(profiler, "#position:has-text('Step 1: line 11')")
        page.click("#variables .show >> nth=0")
        for step_number in range(2, 12):
            page.click("#resume")
            profiler.expect_text("#position", f"Step {step_number}: line 11")
            page.click("#back-line")
            profiler.expect_text("#position", f"Step {step_number}: line 10")
            page.click("#next-line")
        page.click("#back-move")
        profiler.expect_text("#position", "Step 10: line")
        profiler.open("", "menu")


def run_tournaments(profiler: PageProfiler, count: int) -> None:
    """Open the tournament `count` times. Drop three entrants, play the round robin, and show a final."""
    page = profiler.page
    codes_by_filename = {"free.py": SNAKE_BOT, "straight.py": STRAIGHT_SNAKE_BOT, "raising.py": RAISING_BOT}
    for seed in range(count):
        profiler.open(f"tournament/snake?mode=duel&size=8x8&games=1&seed={seed}", "menu")
        drop_bots(page, codes_by_filename)
        page.click("#start-tournament")
        wait_for_element(profiler, "#standings[data-complete]")
        page.click("#tab-grid")
        page.click("#knockout")
        page.select_option("#bracket-size", "2")
        page.select_option("#best-of", "1")
        while not page.locator("#podium").count():
            profiler.press("Space")
            wait_for_element(profiler, "#next-game")
        profiler.press("Escape")
        page.click("#new-tournament")
        page.click("[data-do=clear_entrants]")
        profiler.open("", "menu")


SOAK_STAGES: list[SoakStage] = [
    ("minutes of bots", watch_bots, 120),
    ("restarts", restart_games, 500),
    ("series", play_series, 20),
    ("debugger sessions", run_debugger_sessions, 30),
    ("tournaments", run_tournaments, 30),
    ("screens", visit_routes, 500),
    ("more screens", visit_routes, 500),
    ("more screens", visit_routes, 1000),
]


def run_stages(profiler: PageProfiler, stages: list[SoakStage], scale: float) -> Iterator[ResultRow]:
    """Yield the resource usage after a warm-up, and after each stage with its count times `scale`."""
    for _, run_stage, count in stages:
        run_stage(profiler, ceil(count * scale / WARM_UP_DIVISOR))
    yield "After a warm-up of a tenth of the following", format_resource_usage(profiler)
    for unit, run_stage, count in stages:
        run_stage(profiler, ceil(count * scale))
        yield f"… and {ceil(count * scale):,} {unit}", format_resource_usage(profiler)


def run_soak(browser: Browser, url: str, scale: float = 1) -> Iterator[ResultRow]:
    with open_profiled_page(browser, url, script=f"({FAKE_CLOCK_SCRIPT})(false)") as profiler:
        yield from run_stages(profiler, SOAK_STAGES, scale)


def run_monkeys(browser: Browser, url: str, scale: float = 1) -> Iterator[ResultRow]:
    for name, monkey_class, action_count in MONKEYS:
        is_clock_frozen = monkey_class is Monkey  # the others wait for Pyodide
        script = f"({FAKE_CLOCK_SCRIPT})({json.dumps(is_clock_frozen)})"
        with open_profiled_page(browser, url, script=script, has_touch=True) as profiler:
            view_counts = monkey_class(profiler, MONKEY_SEED).run(ceil(action_count * scale))
        yield "Monkey: " + name, format_view_counts(view_counts)
