"""The cost of isolation in `match`, and how its time grows with the number of entrants.

python -m benchmarks.tournament duels|speed|scaling [--entrants N] [--baseline CHECKOUT] [--match ARGUMENTS]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.greedy_bots import DEFAULT_BOT_COUNT, generate_bot_sources
from tools.cpu_time import get_child_cpu_seconds

PROJECT_DIRECTORY = Path(__file__).resolve().parents[1]
SCALING_FACTOR = 10
DUEL_ARGUMENTS = "--mode duel --games 2"


class Measurement(NamedTuple):
    game_count: int
    move_count: int
    wall_seconds: float
    cpu_seconds: float  # of the command and all its descendants


def write_entrants(directory: Path, entrant_count: int, has_subdirectories: bool) -> list[str]:
    """Write the entrants' files, and return their paths. After thirty, the same bots repeat."""
    sources = list(generate_bot_sources().values())
    paths = []
    for index in range(entrant_count):
        parent = directory / f"pupil_{index:03d}" if has_subdirectories else directory
        parent.mkdir(exist_ok=True)
        path = parent / f"entrant_{index:03d}.py"
        path.write_text(sources[index % len(sources)], "utf-8")
        paths.append(str(path))
    return paths


def measure_match(checkout: Path, arguments: str, bot_paths: list[str]) -> Measurement:
    command = [
        sys.executable,
        "-m",
        "game",
        "match",
        "snake",
        "--json",
        *arguments.split(),
        "--bot",
        *bot_paths,
    ]
    start_cpu_seconds = get_child_cpu_seconds()
    start_time = time.perf_counter()
    output = subprocess.run(command, cwd=checkout, capture_output=True, check=True).stdout
    wall_seconds = time.perf_counter() - start_time
    results = json.loads(output)["results"]
    if failures := [result["failure"] for result in results if result["failure"]]:
        raise SystemExit(f"{len(failures)} results have a failure. The first: {failures[0]}")
    return Measurement(
        game_count=sum(1 for result in results if result["seat"] == 1),
        move_count=sum(result["count"] for result in results),
        wall_seconds=wall_seconds,
        cpu_seconds=get_child_cpu_seconds() - start_cpu_seconds,
    )


def print_measurement(label: str, measurement: Measurement) -> None:
    game_count, move_count, wall_seconds, cpu_seconds = measurement
    print(
        f"{label}: {game_count:,} games, {move_count:,} moves, {wall_seconds:.1f} s, {cpu_seconds:.1f} CPU s;"
        f" {move_count / cpu_seconds:,.0f} moves a CPU second,"
        f" {cpu_seconds / game_count * 1000:.1f} CPU ms a game",
        flush=True,
    )


def compare_speed(bot_paths: list[str], baseline: Path) -> None:
    """Play the duels under the baseline's rule, edition 1, so that both play the same games."""
    isolated = measure_match(PROJECT_DIRECTORY, DUEL_ARGUMENTS + " --option edition=1", bot_paths)
    print_measurement("Isolated", isolated)
    unisolated = measure_match(baseline, DUEL_ARGUMENTS, bot_paths)
    print_measurement("Baseline", unisolated)
    if isolated.move_count != unisolated.move_count:
        raise SystemExit("The move counts differ, so the two checkouts played different games.")
    print(
        f"Speed ÷ the baseline's: {unisolated.wall_seconds / isolated.wall_seconds:.2f} by wall time,"
        f" {unisolated.cpu_seconds / isolated.cpu_seconds:.2f} by CPU time"
    )


def compare_scaling(bot_paths: list[str], arguments: str) -> None:
    small = measure_match(PROJECT_DIRECTORY, arguments, bot_paths[: len(bot_paths) // SCALING_FACTOR])
    print_measurement(f"{len(bot_paths) // SCALING_FACTOR} entrants", small)
    large = measure_match(PROJECT_DIRECTORY, arguments, bot_paths)
    print_measurement(f"{len(bot_paths)} entrants", large)
    game_ratio = large.game_count / small.game_count
    print(
        f"Ratio of the time a game: {large.wall_seconds / small.wall_seconds / game_ratio:.2f} by wall time,"
        f" {large.cpu_seconds / small.cpu_seconds / game_ratio:.2f} by CPU time"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.tournament", description=__doc__.splitlines()[0]
    )
    parser.add_argument("part", choices=["duels", "speed", "scaling"])
    parser.add_argument("--baseline", type=Path, help="for speed, a checkout whose match has no isolation")
    parser.add_argument(
        "--entrants", type=int, default=DEFAULT_BOT_COUNT, help="scaling compares ten times this"
    )
    parser.add_argument(
        "--match", default="--mode walls --games 2", help="for scaling, the arguments of match"
    )
    arguments = parser.parse_args()
    if arguments.part == "speed" and arguments.baseline is None:
        parser.error("speed needs --baseline")
    is_scaling = arguments.part == "scaling"
    entrant_count = arguments.entrants * SCALING_FACTOR if is_scaling else arguments.entrants
    with tempfile.TemporaryDirectory() as directory:
        bot_paths = write_entrants(Path(directory), entrant_count, has_subdirectories=is_scaling)
        if is_scaling:
            compare_scaling(bot_paths, arguments.match)
        elif arguments.part == "speed":
            compare_speed(bot_paths, arguments.baseline)
        else:
            print_measurement("Duels", measure_match(PROJECT_DIRECTORY, DUEL_ARGUMENTS, bot_paths))


if __name__ == "__main__":
    main()
