"""The `match` command: play any number of bots on the same seeds, and rank them."""

import argparse
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from game.cli.entrant_files import create_file_entrants
from game.cli.errors import sanitize_for_terminal
from game.cli.tournament_arguments import (
    add_tournament_arguments,
    create_tbp_entrants,
    parse_integer,
    parse_tournament,
    parse_worker_count,
)
from game.cli.tournament_output import run_tournament
from game.core.errors import BadInput
from game.runner.entrants import check_entrant_count, make_names_unique
from game.runner.processes.worker_pool import PoolOptions
from game.runner.records import Entrant
from game.runner.report import Report, format_title

BYTES_PER_MB = 1024 * 1024
DEFAULT_MEMORY_MB = 512
MIN_MEMORY_MB = 64
MAX_MEMORY_MB = 1024 * 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tournament_arguments(parser)
    parser.add_argument(
        "--bot",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        help="Python files that define bot, or directories of them",
    )
    parser.add_argument("--ours", action="store_true", help="enter the built-in bot too")
    parser.add_argument("--csv", action="store_true", help="print the table as CSV")
    parser.add_argument(
        "--memory",
        metavar="MB",
        default=str(DEFAULT_MEMORY_MB),
        help=f"the limit for each entrant's process; default {DEFAULT_MEMORY_MB}",
    )


def parse_entrants(arguments: argparse.Namespace, seat_count: int) -> list[Entrant]:
    """Return at least `seat_count` entrants, with unique names."""
    entrants = create_file_entrants(arguments.bot) + create_tbp_entrants(arguments)
    if arguments.ours:
        entrants.append(Entrant())
    while len(entrants) < seat_count:
        entrants.append(Entrant())
    check_entrant_count(len(entrants))
    names = make_names_unique(sanitize_for_terminal(entrant.name) for entrant in entrants)
    return [replace(entrant, name=name) for entrant, name in zip(entrants, names)]


def parse_pool_options(arguments: argparse.Namespace) -> PoolOptions:
    memory_mb = parse_integer("--memory", arguments.memory, MIN_MEMORY_MB, MAX_MEMORY_MB)
    return PoolOptions(parse_worker_count(arguments), memory_mb * BYTES_PER_MB, has_private_directories=True)


def print_report(report: Report, arguments: argparse.Namespace) -> None:
    if arguments.json:
        print(report.format_json())
    elif arguments.csv:
        print(report.format_csv(), end="")
    else:
        suffix = ", for each pair from each seat." if report.tournament.seat_count > 1 else "."
        print(format_title(report.tournament) + suffix)
        print(report.format_table())


def run(arguments: argparse.Namespace) -> int:
    if arguments.csv and arguments.json:
        raise BadInput("Choose one of --csv and --json.")
    tournament = parse_tournament(arguments)
    options = parse_pool_options(arguments)
    entrants = parse_entrants(arguments, tournament.seat_count)
    report = Report(tournament, [entrant.name for entrant in entrants])
    failed_indices = set()
    games = run_tournament(tournament, entrants, options, arguments.replays, is_single_bot=False)
    try:
        with closing(games):
            for game in games:
                report.add_game(game)
                for index, result in zip(game.scheduled_game.entrant_indices, game.results):
                    if result.failure and index not in failed_indices:
                        failed_indices.add(index)
                        message = f"{entrants[index].name} failed. {result.failure}"
                        print(sanitize_for_terminal(message), file=sys.stderr)
    except KeyboardInterrupt:
        game_count = tournament.count_games(len(entrants))
        print(f"Interrupted after {len(report.games):,} of {game_count:,} games.", file=sys.stderr)
        print_report(report, arguments)
        raise
    print_report(report, arguments)
    return 0
