"""Print the Snake bot's win rate, steps and CPU time as a table: `python -m benchmarks.snake_bot`."""

import time
from typing import Any, NamedTuple

from game.runner.summary_statistics import compute_mean_and_margin
from game.snake.api import Board, play


class PublishedResult(NamedTuple):
    """The best published mean for a board size, and how many games to compare with it."""

    size: str
    game_count: int
    mean_step_count: int


FIRST_SEED = 1_000_000  # disjoint from the seeds of the tests
PUBLISHED_RESULTS = (
    PublishedResult("10x10", 1000, 1032),
    PublishedResult("20x20", 300, 11_262),
    PublishedResult("30x30", 100, 47_918),
)
ODD_SIZES = ("10x11", "11x11", "21x21")
THROUGHPUT_GAME_COUNT = 20


def print_result_row(mode: str, size: str, game_count: int, published_mean: int = 0, **options: Any) -> None:
    """Play `game_count` games sequentially, and print their row of the table."""
    results = []
    max_duration_s = 0.0
    for seed in range(FIRST_SEED, FIRST_SEED + game_count):
        start_s = time.process_time()
        result = play(mode=mode, size=size, seed=seed, **options)
        max_duration_s = max(max_duration_s, time.process_time() - start_s)
        results.append((result.won, result.count))
    win_count = sum(1 for has_won, _ in results if has_won)
    mean, margin = compute_mean_and_margin([step_count for _, step_count in results])
    cells = [
        ", ".join([f"{mode} {size}"] + [f"{name}={value}" for name, value in options.items()]),
        f"{win_count:,} of {game_count:,}",
        f"{mean:,.0f} ± {margin:,.0f}",
        f"{published_mean:,} ({mean / published_mean - 1:+.1%})" if published_mean else "",
        f"{max_duration_s:.2f} s",
    ]
    print("| " + " | ".join(cells) + " |", flush=True)


def follow_hamiltonian_cycle(board: Board) -> str:
    """A trivial bot for a wrapping 20x20 board: traverse each row, and move down on the anti-diagonal."""
    x, y = board.head
    return "down" if x + y == 19 else "right"


def measure_steps_per_second() -> float:
    """Return the API's throughput with a trivial bot."""
    start_s = time.process_time()
    step_count = sum(play(follow_hamiltonian_cycle, seed=seed).count for seed in range(THROUGHPUT_GAME_COUNT))
    return step_count / (time.process_time() - start_s)


def main() -> None:
    print("| Game | Won | Mean steps | Best published | Slowest game |\n|---|---|---|---|---|")
    for published in PUBLISHED_RESULTS:
        print_result_row("published", published.size, published.game_count, published.mean_step_count)
    for mode in ("classic", "walls"):
        print_result_row(mode, "20x20", game_count=30)
        print_result_row(mode, "20x20", game_count=30, foods=5, bonus=1)
        for size in ODD_SIZES:
            print_result_row(mode, size, game_count=100)
    print_result_row("published", "11x11", game_count=100)
    print(f"\nA trivial bot takes {measure_steps_per_second():,.0f} steps a second through the API.")


if __name__ == "__main__":
    main()
