"""Times a class's Snake duels in the page and by `match`, and checks that both give the same table.

Run `python -m benchmarks.tournament_page`. Both times include the start of Python.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from benchmarks.greedy_bots import DEFAULT_BOT_COUNT, generate_bot_sources
from game.site_builder.build import build_site
from tools.cpu_time import get_child_cpu_seconds
from tools.hosting import launch_chromium, serve_files
from tools.markdown_table import format_markdown_table

SAMPLE_INTERVAL_MS = 5000  # reading a process's memory use slows it down
KILOBYTES_PER_MEGABYTE = 1000


class Measurement(NamedTuple):
    seconds: float
    cpu_seconds: float
    csv_text: str
    peak_memory_mb: float = 0


def measure_command(directory: Path, seed_count: int) -> Measurement:
    command = [sys.executable, "-m", "game", "match", "snake", "--mode", "duel", "--csv"]
    command += ["--games", str(seed_count), "--bot", str(directory)]
    start_time = time.perf_counter()
    start_cpu_seconds = get_child_cpu_seconds()
    csv_text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Measurement(
        time.perf_counter() - start_time, get_child_cpu_seconds() - start_cpu_seconds, csv_text
    )


def read_memory_mb(process_ids: list[int]) -> float:
    """Return the total proportional set size of `process_ids`, or 0 on a system without Linux's /proc."""
    total_kb = 0
    for process_id in process_ids:
        try:
            lines = Path(f"/proc/{process_id}/smaps_rollup").read_text().splitlines()
        except OSError:
            continue
        total_kb += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return total_kb / KILOBYTES_PER_MEGABYTE


def measure_page(browser: Browser, url: str, directory: Path, seed_count: int) -> Measurement:
    """Time a first visit, from opening the link to the complete standings."""
    devtools = browser.new_browser_cdp_session()
    page = browser.new_context(service_workers="block").new_page()
    start_time = time.perf_counter()
    page.goto(f"{url}#tournament/snake?mode=duel&games={seed_count}")
    page.set_input_files("#entrants", sorted(directory.iterdir()))
    page.click("#start-tournament")
    peak_memory_mb = 0.0
    while True:
        try:
            page.wait_for_selector("#standings[data-complete]", timeout=SAMPLE_INTERVAL_MS)
            break
        except PlaywrightTimeoutError:
            if message := page.text_content("#message"):
                raise RuntimeError(f"The page reported: {message}")
            processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
            peak_memory_mb = max(peak_memory_mb, read_memory_mb([process["id"] for process in processes]))
    seconds = time.perf_counter() - start_time
    processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
    with page.expect_download() as download:
        page.click("#export-csv")
    return Measurement(
        seconds,
        sum(process["cpuTime"] for process in processes),
        Path(download.value.path()).read_text("utf-8"),
        peak_memory_mb,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=DEFAULT_BOT_COUNT)
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, serve_files(build_site()) as server:
        directory = Path(name)
        for bot_name, source in generate_bot_sources(arguments.bots).items():
            (directory / f"{bot_name}.py").write_text(source, "utf-8")
        command = measure_command(directory, arguments.seeds)
        with launch_chromium() as browser:
            page = measure_page(browser, server.url, directory, arguments.seeds)
    if page.csv_text != command.csv_text:
        raise SystemExit(f"The tables differ.\nPage:\n{page.csv_text}\nCommand:\n{command.csv_text}")
    rows = [
        [f"{arguments.bots * (arguments.bots - 1) * arguments.seeds:,} duels", "Command", "Page", "Ratio"]
    ]
    for label, command_seconds, page_seconds in (
        ("Time", command.seconds, page.seconds),
        ("CPU time", command.cpu_seconds, page.cpu_seconds),
    ):
        ratio = page_seconds / command_seconds
        rows.append([label, f"{command_seconds:.1f} s", f"{page_seconds:.1f} s", f"{ratio:.1f}"])
    print(format_markdown_table(rows))
    print(f"The browser's peak memory: {page.peak_memory_mb:.0f} MB")


if __name__ == "__main__":
    main()
