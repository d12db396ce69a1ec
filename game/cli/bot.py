"""The `bot` command: play many games with one bot, and report the mean with its 95% confidence interval."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from game.cli.tournament_arguments import (
    add_tournament_arguments,
    create_tbp_entrants,
    parse_tournament,
    parse_worker_count,
)
from game.cli.tournament_output import run_tournament
from game.core.errors import BadInput
from game.core.metrics import LINES, STEPS, TIME, WINS
from game.runner.bot_api import BotApi, SupportsLineCap, import_bot_api
from game.runner.processes.worker_pool import PoolOptions
from game.runner.records import Entrant, SeatResult
from game.runner.report import create_report_header, format_title
from game.runner.summary_statistics import ResultSummary, compute_mean_and_margin


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tournament_arguments(parser)
    parser.add_argument(
        "--bot",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="a Python file that defines bot; default: the built-in bot",
    )


def parse_entrant(arguments: argparse.Namespace) -> Entrant:
    entrants = [Entrant(path=str(path)) for path in arguments.bot] + create_tbp_entrants(arguments)
    if len(entrants) > 1:
        raise BadInput("The command bot takes one --bot or one --tbp. To compare several, use match.")
    return entrants[0] if entrants else Entrant()


def count_capped_games(api: BotApi, mode_name: str, results: Sequence[SeatResult]) -> int:
    """Return the number of `results` that were stopped at the API's line cap."""
    if not isinstance(api, SupportsLineCap):
        return 0
    return sum(1 for result in results if result.count >= api.get_line_cap(mode_name))


def format_summary(summary: ResultSummary) -> str:
    metric = summary.metric
    if summary.mean is None:
        return f"No {metric.name}: no game was finished."
    label = "Share of wins" if metric is WINS else f"Mean {metric.name}"
    if metric.is_race and summary.win_count < summary.game_count:
        label += " of those won"
    interval = f" (95% interval {summary.format_interval()})" if summary.interval else ""
    return f"{label}: {metric.format_value(summary.mean)}{interval}."


def run(arguments: argparse.Namespace) -> int:
    entrant = parse_entrant(arguments)
    tournament = parse_tournament(arguments)
    config = replace(tournament.config, has_player_names=False)
    tournament = replace(tournament, config=config, seat_count=1)  # the built-in bot fills any other seat
    options = PoolOptions(parse_worker_count(arguments))
    if options.worker_count == 1:  # keeps what the bot prints in order
        options = options._replace(max_games_per_host=1)
    games = run_tournament(tournament, [entrant], options, arguments.replays, is_single_bot=True)
    results = [game.results[0] for game in games]

    api = import_bot_api(tournament.config.game_name)
    summary = ResultSummary(tournament.metric, results)
    count_summary = ResultSummary(LINES if LINES.name == api.COUNT_UNIT else STEPS, results)
    capped_count = count_capped_games(api, tournament.config.mode_name, results)
    if arguments.json:
        mean_score, _ = compute_mean_and_margin([result.score for result in results])
        report = create_report_header(tournament) | {
            "wins": summary.win_count,
            "mean": summary.mean,
            "mean_interval": summary.interval,
            "mean_score": mean_score,
            f"mean_{api.COUNT_UNIT}": count_summary.mean,
            "interval": count_summary.interval,
            "capped": capped_count,
        }
        print(json.dumps(report))
        return 0

    print(f"{format_title(tournament)}: {summary.win_count:,} won.")
    print(format_summary(summary))
    # The count is redundant if it is the metric, or if it is the fixed goal of a finished race.
    is_count_redundant = tournament.metric is TIME or tournament.metric.name == api.COUNT_UNIT
    if summary.mean is None or not is_count_redundant:
        print(format_summary(count_summary))
    if capped_count:
        print(f"{capped_count:,} stopped at the cap on {api.COUNT_UNIT}, so the bot's true mean is higher.")
    return 0
