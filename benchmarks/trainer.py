"""`python -m benchmarks.trainer`: the trainer's figures in docs/benchmarks.md."""

import argparse
import random
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from benchmarks.page_profiler import PageProfiler, ResultRow, format_long_tasks, open_profiled_page
from game.site_builder.build import build_site
from game.tetris.bots.bitboard import ROW_STRIDE, find_holes, generate_drops
from game.tetris.playfield import GARBAGE, WIDTH
from game.tetris.tetromino import PIECE_TYPES
from game.tetris.trainer.fumen import format_fumen
from tools.blunders import record_game_with_blunders, run_review
from tools.hosting import launch_chromium, serve_files
from tools.markdown_table import format_markdown_table
from tools.simulation import parse_setup

# Measures from the search's key press until the hint panel shows the result.
SEARCH_TIMER_SCRIPT = """() => { window.searched = new Promise(done => addEventListener("keydown", () => {
  const startMs = performance.now();
  new MutationObserver(() => {
    const text = coach.textContent;
    if (/piece 1 of|is possible/.test(text)) done([performance.now() - startMs, text.includes("piece 1")]);
  }).observe(stage, { subtree: true, childList: true });
}, { once: true, capture: true })); }"""
REVIEWED_GAMES = [
    ("Ultra, by the attacking bot", "tetris/ultra", False),
    ("Ultra, by a player who never spins", "tetris/ultra", True),
    ("Versus", "tetris/versus?skill=10", False),
    ("Sprint", "tetris/sprint", False),
    ("Dig", "tetris/dig?lines=100", False),
    ("Classic", "tetris/classic", False),
]
SEEDS = range(1000, 1030)  # the review was tuned on 0 to 19


@contextmanager
def open_page() -> Iterator[PageProfiler]:
    with (
        serve_files(build_site()) as server,
        launch_chromium() as browser,
        open_profiled_page(browser, server.url) as profiler,
    ):
        yield profiler


def create_opening_link(generator: random.Random, placed_count: int, queue_length: int) -> str:
    """Return a Practice link with `placed_count` random drops in four lines, without holes, and a queue."""
    bags, board = generator.sample(PIECE_TYPES, 7) + generator.sample(PIECE_TYPES, 7), 0
    for piece_type in bags[:placed_count]:
        boards = [board | drop[0] for drop in generate_drops(board, piece_type)]
        boards = [
            candidate for candidate in boards if not find_holes(candidate) and not candidate >> 4 * ROW_STRIDE
        ]
        if not boards:
            return create_opening_link(generator, placed_count, queue_length)
        board = generator.choice(boards)
    rows = [
        [GARBAGE if (board >> (y * ROW_STRIDE + x)) & 1 else "" for x in range(WIDTH)] for y in (3, 2, 1, 0)
    ]
    queue = "".join(bags[placed_count : placed_count + queue_length]).upper()
    return parse_setup("tetris/practice").replace_values(fumen=format_fumen(rows), queue=queue).format_link()


def measure_page_solver() -> Iterator[ResultRow]:
    with open_page() as profiler:
        for placed_count, queue_length, count in ((4, 7, 60), (3, 7, 60), (0, 11, 30)):
            generator, results = random.Random(placed_count), []
            for _ in range(count):
                profiler.start_game(create_opening_link(generator, placed_count, queue_length)).page.evaluate(
                    SEARCH_TIMER_SCRIPT
                )
                profiler.press("f")
                results.append(profiler.page.evaluate("searched"))
            times, found = zip(*results)
            yield (
                f"{count} searches with {queue_length} pieces, {10 - placed_count} to place",
                f"median {median(times):,.0f} ms, slowest {max(times):,.0f} ms; {sum(found)} can be cleared",
            )


def measure_review_time() -> Iterator[ResultRow]:
    for link in ("tetris/marathon?lines=0", "tetris/dig?lines=100"):
        replay, _ = record_game_with_blunders(link, SEEDS[0], 475)
        with open_page() as profiler:
            first = profiler.open().measure_navigation_ms("review/" + replay.code, "#findings li")
            rest = profiler.measure_navigation_ms(None, "#status:empty")
            with profiler.open().trace_tasks() as tasks:
                profiler.measure_navigation_ms("review/" + replay.code, "#status:empty")
            yield (
                f"Review {replay.time // 1000} s of {replay.setup.mode.title}",
                f"first findings in {first:,.0f} ms, the last in {(first + rest) / 1000:.1f} s",
            )
            yield "… tasks over 50 ms", format_long_tasks(50, tasks)


def measure_blunder_recall() -> Iterator[ResultRow]:
    for name, link, is_spinless in REVIEWED_GAMES:
        found = total = 0
        for seed in SEEDS:
            replay, blunder_pieces = record_game_with_blunders(link, seed, 100, is_survival_only=is_spinless)
            found += len(
                {move.after.piece_count for move in run_review(replay).get_findings()} & set(blunder_pieces)
            )
            total += len(blunder_pieces)
        yield f"Blunders found: {name}", f"{found} of {total}"


def main() -> None:
    benchmarks = {
        "solver": measure_page_solver,
        "review": measure_review_time,
        "blunders": measure_blunder_recall,
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trainer", description="Measure the trainer.")
    parser.add_argument(
        "--only", nargs="+", choices=list(benchmarks), default=list(benchmarks), help="the parts to run"
    )
    for name in parser.parse_args().only:
        print(format_markdown_table([("Measure", "Result"), *benchmarks[name]()]), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
