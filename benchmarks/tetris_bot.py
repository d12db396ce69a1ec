"""Print the built-in Tetris bots' results in each solo mode: `python -m benchmarks.tetris_bot`."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from game.core.api import Result
from game.runner.summary_statistics import compute_mean_and_margin
from game.tetris.api import get_line_cap, play


class TimedResult(NamedTuple):
    result: Result
    cpu_seconds: float


def play_timed_games(game_count: int, mode: str, **options: Any) -> list[TimedResult]:
    """Play `game_count` games in sequence, with seeds from 0. `options` are passed to `play`."""
    timed_results = []
    for seed in range(game_count):
        start_time = time.process_time()
        result = play(mode=mode, seed=seed, **options)
        timed_results.append(TimedResult(result, time.process_time() - start_time))
    return timed_results


def play_games(game_count: int, mode: str, **options: Any) -> list[Result]:
    return [timed_result.result for timed_result in play_timed_games(game_count, mode, **options)]


def format_mean(values: Sequence[int]) -> str:
    mean, margin = compute_mean_and_margin(values)
    return f"{mean:,.0f} ± {margin:,.0f}"


def format_win_count(results: list[Result]) -> str:
    return f"{len([result for result in results if result.won])} of {len(results)}"


def measure_survival(game_count: int, mode: str, **options: Any) -> str:
    """Play `game_count` games, and return how many reached the mode's line cap, as text."""
    line_cap = get_line_cap(mode)
    capped_results = [
        result for result in play_games(game_count, mode, **options) if result.count >= line_cap
    ]
    return f"{len(capped_results)} of {game_count}"


def print_row(measure: str, value: object) -> None:
    print(f"| {measure} | {value} |", flush=True)


def main() -> None:
    print("| Measure | Result |\n|---|---|")
    marathons = play_timed_games(20, "marathon")
    print_row("Marathon: finished", format_win_count([marathon.result for marathon in marathons]))
    max_cpu_seconds = max(marathon.cpu_seconds for marathon in marathons)
    print_row("Marathon: processor time of the slowest game", f"{max_cpu_seconds:.2f} s")
    print_row("Dig 18: finished", format_win_count(play_games(100, "dig")))

    sprint_results = play_games(100, "sprint")
    sprint_games = [result.recorder.game for result in sprint_results]
    pieces_per_second = (
        1000 * sum(game.piece_count for game in sprint_games) / sum(game.time for game in sprint_games)
    )
    print_row("Sprint 40: finished", format_win_count(sprint_results))
    print_row("Sprint 40: finesse faults in all", sum(game.finesse_fault_count for game in sprint_games))
    print_row("Sprint 40: pieces a second of game time", f"{pieces_per_second:.1f}")

    print_row(
        "Ultra: mean score of 20 games", format_mean([result.score for result in play_games(20, "ultra")])
    )
    print_row("Classic: reached the cap on lines", measure_survival(20, "classic"))
    print_row(
        "Endless Marathon at instant gravity: reached the cap",
        measure_survival(10, "marathon", lines=0, level=20),
    )


if __name__ == "__main__":
    main()
