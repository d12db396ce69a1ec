"""Measure the attacking bot's strength and speed: `python -m benchmarks.tetris_attack [COMMAND]`.

COMMAND starts an opponent that uses the Tetris Bot Protocol. Only the parts `rival` and `matches` need it.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, quantiles
from typing import NamedTuple, TypeVar

from benchmarks.turn_based_game import Bot, Seat, create_search_bot, play_match, play_solo
from game.cli.tbp.client import OutsideBot
from game.runner.summary_statistics import compute_mean_and_margin
from game.tetris.bots.placement import Placement
from game.tetris.bots.reach import FALL_20G
from game.tetris.bots.search import FULL_BUDGET, decide, think
from tools.cpu_time import get_child_cpu_seconds

Result = TypeVar("Result")

HALF_BUDGET = FULL_BUDGET // 2
PIECES_PER_GAME = 300
MARATHON_LINE_COUNT = 150
MICROPYTHON_COMMAND = ["node", str(Path(__file__).parents[1] / "tools" / "micropython.mjs")]
MICROPYTHON_PRELUDE = "import json\nfrom game.tetris.bots.search import decide"


class TableRow(NamedTuple):
    measure: str
    result: str


def create_tbp_bot(external_bot: OutsideBot) -> Bot:
    return lambda seat: external_bot.choose(seat.serialize_position(), half_turns=False, bag=seat.bag)


def call_timed(durations_ms: list[float], function: Callable[..., Result], *arguments: object) -> Result:
    """Return `function(*arguments)`, and append its CPU time to `durations_ms`."""
    start_time = time.process_time()
    result = function(*arguments)
    durations_ms.append(1000 * (time.process_time() - start_time))
    return result


def create_timed_bot(bot: Bot, durations_ms: list[float]) -> Bot:
    """Return a bot that calls `bot`, and appends the CPU time of each call to `durations_ms`."""

    def choose_placement(seat: Seat) -> Placement | None:
        return call_timed(durations_ms, bot, seat)

    return choose_placement


def format_durations(durations_ms: list[float]) -> str:
    return f"{fmean(durations_ms):.3g} ms, 99% within {quantiles(durations_ms, n=100)[-1]:.3g}"


def measure_attack_per_piece(bot: Bot, game_count: int) -> str:
    """Play `game_count` solo games, and return the rows sent per piece and the losses, as text."""
    seats = [play_solo(bot, seed, PIECES_PER_GAME) for seed in range(game_count)]
    mean, margin = compute_mean_and_margin([seat.sent_row_count for seat in seats])
    loss_count = len([seat for seat in seats if not seat.is_alive])
    margin_text = "" if margin is None else f" ± {margin / PIECES_PER_GAME:.3f}"
    return f"{mean / PIECES_PER_GAME:.3f}{margin_text} rows a piece, {loss_count} of {game_count} lost"


def measure_budgets(arguments: argparse.Namespace) -> Iterator[TableRow]:
    """Measure attack and CPU time per piece at several node budgets."""
    for budget in (1, 200, 500, 1000, HALF_BUDGET, FULL_BUDGET):
        durations_ms: list[float] = []
        bot = create_timed_bot(create_search_bot(budget=budget, half_turns=False), durations_ms)
        attack_text = measure_attack_per_piece(bot, arguments.games)
        yield TableRow(f"Solo, budget {budget:,}", f"{attack_text}; {format_durations(durations_ms)}")


def measure_score(arguments: argparse.Namespace) -> Iterator[TableRow]:
    """Measure the score weights: points at level 1, and survival at 20G."""
    bot = create_search_bot(budget=HALF_BUDGET, weights="score")
    scores = [play_solo(bot, seed, PIECES_PER_GAME).score for seed in range(arguments.games)]
    mean, margin = compute_mean_and_margin(scores)
    yield TableRow(f"Points in {PIECES_PER_GAME} pieces at level 1", f"{mean:,.0f} ± {margin or 0:,.0f}")

    durations_ms: list[float] = []
    bot = create_timed_bot(
        create_search_bot(budget=HALF_BUDGET, weights="score", fall=FALL_20G), durations_ms
    )
    finished_count = 0
    for seed in range(arguments.games):
        seat = Seat(seed)
        while seat.is_alive and seat.line_count < MARATHON_LINE_COUNT:
            seat.play_turn(bot)
        if seat.line_count >= MARATHON_LINE_COUNT:
            finished_count += 1
    yield TableRow(
        f"{MARATHON_LINE_COUNT} lines at 20G",
        f"{finished_count} of {arguments.games}; {format_durations(durations_ms)}",
    )


def run_on_micropython(statements: list[str]) -> tuple[list[str], float]:
    """Run `statements`, and return (output lines, CPU seconds including the interpreter's startup)."""
    source = "\f".join([MICROPYTHON_PRELUDE, *statements])
    start_seconds = get_child_cpu_seconds()
    process = subprocess.run(MICROPYTHON_COMMAND, input=source, stdout=subprocess.PIPE, text=True, check=True)
    return process.stdout.splitlines(), get_child_cpu_seconds() - start_seconds


def measure_micropython(arguments: argparse.Namespace) -> Iterator[TableRow]:
    """Measure CPU time per piece on MicroPython, and compare its results with CPython's."""
    seat = Seat(0)
    bot = create_search_bot(budget=HALF_BUDGET)
    positions = []
    while seat.piece_count < PIECES_PER_GAME:
        positions.append(seat.serialize_position())
        seat.play_turn(bot)
    output_lines, total_seconds = run_on_micropython(
        [f"print(json.dumps(decide({position}, budget={HALF_BUDGET})))" for position in positions]
    )
    _, startup_seconds = run_on_micropython([])
    piece_ms = 1000 * (total_seconds - startup_seconds) / PIECES_PER_GAME
    equal_lines = [
        line
        for line, position in zip(output_lines, positions)
        if json.loads(line) == decide(position, budget=HALF_BUDGET)
    ]
    yield TableRow(
        "MicroPython",
        f"{piece_ms:.0f} ms a piece; {len(equal_lines)} of {PIECES_PER_GAME} answers as on CPython",
    )


def measure_move_generator(arguments: argparse.Namespace) -> Iterator[TableRow]:
    """Time the move generator and the search's yields on the positions of one game."""
    seat = Seat(0)
    bot = create_search_bot(budget=500)
    generation_seconds = 0.0
    route_durations_ms: list[float] = []
    yield_intervals_ms: list[float] = []
    while seat.piece_count < PIECES_PER_GAME:
        start_time = time.process_time()
        placements_by_generator = {
            reach: reach.placements() for reach in seat.position.create_move_generators()
        }
        generation_seconds += time.process_time() - start_time
        for reach, placements in placements_by_generator.items():
            for placement in placements:
                call_timed(route_durations_ms, reach.route, placement)
        if seat.piece_count % 10 == 0:
            start_time = time.process_time()
            for _ in think(seat.serialize_position()):
                yield_intervals_ms.append(1000 * (time.process_time() - start_time))
                start_time = time.process_time()
        seat.play_turn(bot)
    turns_per_second = PIECES_PER_GAME / generation_seconds
    yield TableRow("Every placement of a piece and of the hold's", f"{turns_per_second:,.0f} turns a second")
    yield TableRow("The route to one", format_durations(route_durations_ms))
    yield TableRow("From one yield of the search to the next", format_durations(yield_intervals_ms))


def measure_protocol(arguments: argparse.Namespace) -> Iterator[TableRow]:
    """Play one solo game through the `tbp` command."""
    with OutsideBot([sys.executable, "-m", "game", "tbp"], seconds=0) as external_bot:
        yield TableRow(
            "Solo, through `tbp` and our client", measure_attack_per_piece(create_tbp_bot(external_bot), 1)
        )


def measure_opponent(arguments: argparse.Namespace) -> Iterator[TableRow]:
    """Measure the external bot's attack in solo games."""
    with OutsideBot(arguments.command, seconds=0, nodes=arguments.nodes) as external_bot:
        attack_text = measure_attack_per_piece(create_tbp_bot(external_bot), arguments.games)
        yield TableRow(f"Solo, {external_bot.name} at {arguments.nodes:,} nodes", attack_text)


def measure_matches(arguments: argparse.Namespace) -> Iterator[TableRow]:
    """Play matches against the external bot. Each side moves first in half of them."""
    search_bot = create_search_bot(budget=arguments.budget, half_turns=False)
    win_count = 0
    piece_count = 0
    sent_row_count = 0
    opponent_sent_row_count = 0
    with OutsideBot(arguments.command, seconds=0, nodes=arguments.nodes) as external_bot:
        opponent_bot = create_tbp_bot(external_bot)
        for seed in range(arguments.matches):
            if seed % 2 == 0:
                seat, opponent_seat = play_match(search_bot, opponent_bot, seed)
            else:
                opponent_seat, seat = play_match(opponent_bot, search_bot, seed)
            if seat.is_alive:
                win_count += 1
            piece_count += seat.piece_count
            sent_row_count += seat.sent_row_count
            opponent_sent_row_count += opponent_seat.sent_row_count
            print(f"won {win_count} of {seed + 1}", file=sys.stderr)
    yield TableRow(
        f"Budget {arguments.budget:,} against {external_bot.name} at {arguments.nodes:,} nodes",
        f"won {win_count} of {arguments.matches}; {piece_count / arguments.matches:.0f} pieces a game; "
        f"{sent_row_count / piece_count:.2f} to {opponent_sent_row_count / piece_count:.2f} rows a piece",
    )


PARTS = {
    "budgets": measure_budgets,
    "score": measure_score,
    "micropython": measure_micropython,
    "moves": measure_move_generator,
    "protocol": measure_protocol,
    "rival": measure_opponent,
    "matches": measure_matches,
}
PARTS_WITH_OPPONENT = ("rival", "matches")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tetris_attack", description=__doc__)
    parser.add_argument("command", nargs="?", metavar="COMMAND")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="the parts to run")
    parser.add_argument("--games", type=int, default=10, help="games for each solo figure; default 10")
    parser.add_argument("--matches", type=int, default=100, help="matches against the opponent; default 100")
    parser.add_argument("--nodes", type=int, default=3000, help="the opponent's nodes per move; default 3000")
    parser.add_argument("--budget", type=int, default=FULL_BUDGET, help="the built-in bot's nodes in a match")
    arguments = parser.parse_args()
    print("| Measure | Result |\n|---|---|")
    for part_name in arguments.only:
        if arguments.command or part_name not in PARTS_WITH_OPPONENT:
            for row in PARTS[part_name](arguments):
                print(f"| {row.measure} | {row.result} |", flush=True)


if __name__ == "__main__":
    main()
