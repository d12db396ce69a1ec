"""`python -m benchmarks.solver COMMAND`: CPU time of `solve` beside solution-finder's `percent`.

COMMAND starts solution-finder, such as "java -jar sfinder.jar". Both times include start-up.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from game.cli.solve import find_failed_queues
from game.tetris.bots.bitboard import ROW_STRIDE, find_full_rows, find_holes, generate_drops
from game.tetris.playfield import GARBAGE, WIDTH
from game.tetris.tetromino import PIECE_TYPES
from game.tetris.trainer.fumen import format_fumen
from game.tetris.trainer.queue_patterns import parse_queue_patterns
from tools.cpu_time import get_child_cpu_seconds
from tools.markdown_table import format_markdown_table

RUN_COUNT = 3
SUCCESS_PATTERN = re.compile(r"success = \S+ \((\d+)/(\d+)\)")


class Problem(NamedTuple):
    fumen: str
    pattern: str
    line_count: int


KNOWN_PROBLEMS = [
    Problem("v115@9gE8DeG8CeH8BeG8CeA8JeAgH", "*p4", 4),
    Problem("v115@9gD8FeD8FeD8FeD8PeAgH", "*p7", 4),
    Problem("v115@vhAAgH", "I,O,T,S,Z,J,L,*p4", 4),
    Problem("v115@pgE8EeE8EeE8EeE8EeD8FeD8PeAgH", "T,I,*p7", 6),
]
# (line count, pieces already placed, pattern) of the random boards. Each is used twice.
RANDOM_PROBLEM_TYPES = [
    (4, 6, "*p5"),
    (4, 5, "*p6"),
    (4, 4, "*p7"),
    (4, 4, "[IOT]p3,*p4"),
    (4, 3, "T,*p7"),
    (6, 10, "*p6"),
    (6, 9, "*p7"),
    (6, 8, "L,*p7"),
]


def create_random_bitboard(generator: random.Random, line_count: int, piece_count: int) -> int:
    """Return `piece_count` random drops within `line_count` rows that leave no hole and no full row."""
    while True:
        bitboard = 0
        for piece_type in generator.choices(PIECE_TYPES, k=piece_count):
            candidates = [bitboard | mask for mask, _, _, _ in generate_drops(bitboard, piece_type)]
            candidates = [
                candidate
                for candidate in candidates
                if not (
                    find_holes(candidate) or find_full_rows(candidate) or candidate >> line_count * ROW_STRIDE
                )
            ]
            if not candidates:
                break
            bitboard = generator.choice(sorted(candidates)[: len(candidates) // 2 + 1])  # a low one
        else:
            return bitboard


def format_bitboard(bitboard: int, line_count: int) -> str:
    """Return the fumen of the lowest `line_count` rows of `bitboard`."""
    rows = [
        [GARBAGE if bitboard >> y * ROW_STRIDE + x & 1 else "" for x in range(WIDTH)]
        for y in reversed(range(line_count))
    ]
    return format_fumen(rows)


def generate_problems(seed: int) -> Iterator[Problem]:
    """Yield the known problems, then random ones. A board that no queue solves is trivial, and is skipped."""
    yield from KNOWN_PROBLEMS
    generator = random.Random(seed)
    for line_count, piece_count, pattern in RANDOM_PROBLEM_TYPES * 2:
        bitboard = create_random_bitboard(generator, line_count, piece_count)
        queues = parse_queue_patterns(pattern)
        while find_failed_queues(bitboard, line_count, queues, has_half_turns=False) == queues:
            bitboard = create_random_bitboard(generator, line_count, piece_count)
        yield Problem(format_bitboard(bitboard, line_count), pattern, line_count)


def measure_command(command: list[str], working_directory: str | None = None) -> tuple[str, float]:
    """Return the output of `command` and its median CPU time in seconds."""
    cpu_times = []
    for _ in range(RUN_COUNT):
        start_cpu_seconds = get_child_cpu_seconds()
        output = subprocess.check_output(command, text=True, cwd=working_directory)
        cpu_times.append(get_child_cpu_seconds() - start_cpu_seconds)
    return output, median(cpu_times)


def compare_solvers(problem: Problem, peer_command: list[str]) -> list[str]:
    """Return the table row for `problem`. Raise RuntimeError if the two counts differ."""
    fumen, pattern, line_count = problem
    arguments = [fumen, "--queue", pattern, "--lines", str(line_count), "--no-half-turn", "--json"]
    output, cpu_s = measure_command([sys.executable, "-m", "game", "solve", *arguments])
    result = json.loads(output)
    with tempfile.TemporaryDirectory() as log_directory:
        peer_arguments = ["percent", "-t", fumen, "-p", pattern, "-c", str(line_count)]
        peer_output, peer_cpu_s = measure_command(peer_command + peer_arguments, log_directory)
    peer_counts = tuple(map(int, SUCCESS_PATTERN.findall(peer_output)[0]))
    if peer_counts != (result["solved"], result["queues"]):
        raise RuntimeError(f"{problem}: solve gives {result}, and solution-finder {peer_counts}.")
    counts = f"{result['solved']:,} of {result['queues']:,}"
    return [
        f"`{pattern}`",
        str(line_count),
        counts,
        f"{cpu_s:.2f}",
        f"{peer_cpu_s:.2f}",
        f"{cpu_s / peer_cpu_s:.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solver", description=__doc__)
    parser.add_argument("command", type=shlex.split, help="starts solution-finder; use absolute paths")
    parser.add_argument("--seed", type=int, default=1, help="of the random boards; default 1")
    parsed_arguments = parser.parse_args()
    header = ["Queues", "Lines", "Solved", "`solve`, s", "solution-finder, s", "Ratio"]
    rows = [
        compare_solvers(problem, parsed_arguments.command)
        for problem in generate_problems(parsed_arguments.seed)
    ]
    print(format_markdown_table([header, *rows]))


if __name__ == "__main__":
    main()
