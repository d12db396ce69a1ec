"""Measure the published conditions, with and without lookahead: `python -m benchmarks.tetris_record`."""

import argparse
import time
from statistics import median

from game.runner.summary_statistics import compute_mean_and_margin
from game.tetris.api import get_line_cap, play_published
from game.tetris.bots.lookahead_bot import choose_bcts_drop, choose_drop

CHOOSERS = {"plain": choose_bcts_drop, "search": choose_drop}
FIRST_SEED = 1_000_000  # far from the seeds that the tests use
PLAYFIELD_HEIGHT = 10


def measure_chooser(chooser_name: str, game_count: int) -> str:
    """Play `game_count` games in sequence with one of `CHOOSERS`, and return its table row."""
    line_cap = get_line_cap("published")
    start_time = time.process_time()
    line_counts = [
        play_published(None, seed, PLAYFIELD_HEIGHT, line_cap, CHOOSERS[chooser_name]).count
        for seed in range(FIRST_SEED, FIRST_SEED + game_count)
    ]
    lines_per_second = sum(line_counts) / (time.process_time() - start_time)
    mean, margin = compute_mean_and_margin(line_counts)
    capped_count = len([line_count for line_count in line_counts if line_count >= line_cap])
    return (
        f"| {chooser_name} | {mean:,.0f} ± {margin:,.0f} | {median(line_counts):,.0f} "
        f"| {capped_count} of {game_count} | {lines_per_second:,.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tetris_record", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CHOOSERS, default=CHOOSERS, help="the bots to run")
    parser.add_argument("--games", type=int, default=200, help="games for each bot; default 200")
    arguments = parser.parse_args()
    if arguments.games < 2:
        parser.error(f"--games must be at least 2 for a confidence interval, got {arguments.games}.")
    print("| Bot | Mean lines | Median | Reached the cap | Lines a second |\n|---|---|---|---|---|")
    for chooser_name in arguments.only:
        print(measure_chooser(chooser_name, arguments.games), flush=True)


if __name__ == "__main__":
    main()
