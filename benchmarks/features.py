"""Timings of replays, bots, undo, screens and commands, on small and large inputs,"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.fixtures import (
    ENDLESS_TETRIS_LINK,
    LARGE_SNAKE_LINK,
    create_full_profile,
    get_tetris_codes,
    record_snake_game,
)
from benchmarks.page_profiler import (
    PageProfiler,
    ResultRow,
    format_long_tasks,
    format_time_ratio,
    generate_bot_keys,
    open_profiled_page,
)
from game.core.replay import format_replay
from game.core.scheduler import run_to_completion
from game.profile.backup import serialize_backup
from tools.page_driver import IS_OVER_EXPRESSION, PHONE
from tools.simulation import MODE_LINKS, verify_replay

SEEK_SCRIPT = """time => new Promise(done => {
  const startMs = performance.now(), before = position.textContent;
  new MutationObserver(() => position.textContent !== before && done(performance.now() - startMs))
    .observe(position, { childList: true });
  seek.value = time;
  seek.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def seed_local_storage(profiler: PageProfiler, items: dict[str, str]) -> None:
    items = {"arcade / " + key: value for key, value in items.items()}
    profiler.page.evaluate("items => Object.assign(localStorage, items)", items)


def measure_replays(browser: Browser, url: str) -> Iterator[ResultRow]:
    for minutes in (3, 30):
        saved, code = get_tetris_codes(minutes)
        for name, route, state in (
            ("Resume", ENDLESS_TETRIS_LINK, "paused"),
            ("Open", "replay/" + code, "playing"),
        ):
            with open_profiled_page(browser, url) as profiler:  # a new page, which has yet to fetch the game
                seed_local_storage(profiler.open(), {"save:" + ENDLESS_TETRIS_LINK: "1 1 " + saved})
                with profiler.trace_tasks() as tasks:
                    ms = profiler.measure_navigation_ms(route, f"[data-state={state}]")
                    profiler.page.wait_for_timeout(5000)  # while a replay is checked
                yield f"{name} {minutes} min of Tetris", f"{ms:,.0f} ms"
                yield "… tasks over 50 ms", format_long_tasks(50, tasks)
                if name == "Resume":
                    profiler.press("p")
                    with profiler.trace_tasks() as tasks:
                        profiler.press("p")
                        profiler.page.wait_for_timeout(500)
                    yield "… the longest task of a pause, which saves it", f"{max(tasks)[0]:.1f} ms of CPU"
                else:
                    profiler.press("p")
                    times = random.Random(1).sample(range(0, minutes * 60_000, 1500), 30)
                    slowest = max(profiler.page.evaluate(SEEK_SCRIPT, time) for time in times)
                    yield "… the slowest of 30 seeks", f"{slowest:.0f} ms"


def measure_bot_speed(browser: Browser, url: str) -> Iterator[ResultRow]:
    for link in ("tetris/marathon?lines=0&", "tetris/classic?", "snake/walls?", "snake/classic?size=60x60&"):
        with open_profiled_page(browser, url) as profiler:
            profiler.start_game(link + "bot=1&seed=31").page.wait_for_timeout(2000)
            speeds = []
            with profiler.trace_tasks() as tasks:
                for speed in ("4", "1024"):
                    profiler.page.select_option("#tools select", speed)
                    before = read_clock_seconds(profiler)
                    profiler.page.wait_for_timeout(10_000)
                    speeds.append(f"{(read_clock_seconds(profiler) - before) / 10:.1f}×")
            yield f"`{link}bot=1`: real speed at 4× and at the fastest", ", ".join(speeds)
            yield "… tasks over 16 ms", format_long_tasks(16, tasks)


def read_clock_seconds(profiler: PageProfiler) -> int:
    minutes, remaining_seconds = profiler.get_text("#time").split(":")
    return 60 * int(minutes) + int(remaining_seconds)


def measure_versus_bot(browser: Browser, url: str) -> Iterator[ResultRow]:
    """Measure the Versus bot's pace and attack in the page, against an idle player."""
    for skill, games in ((7, 6), (10, 2)):
        pieces = rows = ms = 0
        for seed in range(900, 900 + games):
            with open_profiled_page(browser, url) as profiler:
                profiler.start_game(f"tetris/versus?skill={skill}&seed={seed}")
                profiler.wait_until(IS_OVER_EXPRESSION, 200)
                bot_side = verify_replay(profiler.page.get_attribute("#replay-link", "href")).game.sides[1]
                pieces, rows, ms = pieces + bot_side.piece_count, rows + bot_side.attack, ms + bot_side.time
        yield (
            f"Skill {skill} in the page, {pieces} pieces",
            f"{pieces * 1000 / ms:.2f} a second, {rows / pieces:.2f} rows each",
        )


def measure_undo(browser: Browser, url: str) -> Iterator[ResultRow]:
    link, times = "tetris/practice?seed=31", []
    keys = iter(generate_bot_keys(link, 9000))
    with open_profiled_page(browser, url) as profiler:
        profiler.start_game(link)
        for pieces in (10, 990):
            for _ in range(pieces):
                while (key := next(keys)) != "Space":
                    profiler.press(key)
                profiler.press(key)
            profiler.press_keys_at_rate(["Control+z", "Control+y"] * 60, rate=20)
            times.append(median(profiler.drain_latencies_ms()[-80::2]))
        assert profiler.get_text("#pieces") == "1000"
    yield "Undo at piece 1,000 ÷ at piece 10", format_time_ratio(times[1], times[0])


def measure_snake_steps(browser: Browser, url: str) -> Iterator[ResultRow]:
    recorders, cpython_times, script_times, total_times = (
        [record_snake_game(3000), record_snake_game(3)],
        [],
        [],
        [],
    )
    for recorder in recorders:
        games = [recorder.game.copy() for _ in range(200)]
        start_time = time.process_time()
        for game in games:
            game.advance(game.time + 50 * game.step_interval_ms)
        cpython_times.append((time.process_time() - start_time) / 200 / 50)
        with open_profiled_page(browser, url) as profiler:
            seed_local_storage(
                profiler.open(), {"save:" + LARGE_SNAKE_LINK: "1 1 " + format_replay(recorder)}
            )
            profiler.measure_navigation_ms(LARGE_SNAKE_LINK, "[data-state=paused]")
            profiler.press("p")
            profiler.expect_state("playing")
            before = profiler.get_metrics()
            for _ in range(7):
                profiler.page.wait_for_timeout(25 * recorder.game.step_interval_ms)
                profiler.press("s", "d")
            after = profiler.get_metrics()
            profiler.expect_state("playing")
            steps = (after["Timestamp"] - before["Timestamp"]) / recorder.game.step_interval_ms
            script_times.append((after["ScriptDuration"] - before["ScriptDuration"]) / steps)
            total_times.append((after["TaskDuration"] - before["TaskDuration"]) / steps)
    yield (
        "A step at length 3,000 ÷ at length 3, on 60×60: CPython",
        f"{cpython_times[0] / cpython_times[1]:.2f}",
    )
    yield "… the page’s rules and drawing", format_time_ratio(*script_times)
    yield "… with the browser’s painting", format_time_ratio(*total_times)


def measure_screens(browser: Browser, url: str) -> Iterator[ResultRow]:
    with open_profiled_page(browser, url, **PHONE) as profiler:
        links = MODE_LINKS + ["snake/maze?size=60x60"]
        times = {link: profiler.open("").measure_navigation_ms(link, "[data-state=ready]") for link in links}
        slowest = max(times, key=times.get)
        yield (
            "Open a mode from the menu",
            f"{median(times.values()):.0f} ms; `{slowest}` {times[slowest]:.0f} ms",
        )
        profiler.start_game("tetris/classic").drain_latencies_ms()
        for name in ["left", "right"] * 25:
            profiler.page.touchscreen.tap(*profiler.get_center(".key-" + name))
            profiler.page.wait_for_timeout(100)
        yield "Touch button to changed cells", f"{median(profiler.drain_latencies_ms()):.2f} ms"
    for table_count in (13, 127):
        profile = create_full_profile(table_count)
        backup = {
            "name": "b.json",
            "mimeType": "text/plain",
            "buffer": run_to_completion(serialize_backup(profile.create_profile())).encode(),
        }
        with open_profiled_page(browser, url) as profiler:
            profiler.open("records").page.set_input_files("#import", backup)
            ms = profiler.measure_navigation_ms(
                None, "#progress[hidden][value='1'], #progress[hidden][value^='0.']"
            )
            yield (
                f"Import {table_count * 110:,} records, {len(backup['buffer']) / 1e6:.1f} MB",
                f"{ms:,.0f} ms",
            )
            start_time = time.perf_counter()
            with profiler.page.expect_download(timeout=300_000):
                profiler.click("Export backup")
            yield "… export them", f"{1000 * (time.perf_counter() - start_time):,.0f} ms"
            routes = {
                "": ".home",
                "settings": "#keys",
                "records": ".scores",
                profile.create_profile().records.list_tables()[0][0].format_link(): "#prompt p",
            }
            times = [
                f"{profiler.measure_navigation_ms(route, selector):.0f}" for route, selector in routes.items()
            ]
            yield "… open the menu, settings, records, a game", ", ".join(times) + " ms"


def time_command(*arguments: str) -> str:
    times = []
    for _ in range(3):
        start_time = time.perf_counter()
        subprocess.run([sys.executable, "-m", "game", *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - start_time)
    return f"{1000 * median(times):,.0f} ms"


def measure_commands(browser: Browser, url: str) -> Iterator[ResultRow]:
    with tempfile.TemporaryDirectory() as directory:
        for minutes in (3, 30):
            file = Path(directory, "replay.txt")
            file.write_text(get_tetris_codes(minutes)[1])
            start_time = time.perf_counter()
            verify_replay(file.read_text())
            ms = 1000 * (time.perf_counter() - start_time)
            yield (
                f"`verify` {minutes} min of Tetris",
                f"{time_command('verify', str(file))}; {ms:.0f} ms by the API",
            )
        yield "`build`", time_command("build", str(Path(directory, "site")))
