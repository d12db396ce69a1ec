"""The command-line arguments that `bot` and `match` share."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from game.catalogue import CABINETS
from game.cli.errors import CommandError
from game.cli.tbp import seat
from game.cli.tbp.client import OutsideBot
from game.core.api import BotFunction
from game.core.encoding import is_decimal_integer, remove_whitespace
from game.core.errors import BadInput, format_excerpt
from game.core.options import SEED_COUNT
from game.runner.bot_api import import_bot_api
from game.runner.records import Entrant
from game.runner.tournament import DEFAULT_TIMEOUT_SECONDS, Tournament, create_tournament

DEFAULT_GAME_COUNT = 10
MAX_JOB_COUNT = 1024
MAX_TIMEOUT_SECONDS = 86_400
RESERVED_OPTION_NAMES = ("mode", "seed", "bot", "bots", "max_lines")  # parameters of `play_seats`


def add_tournament_arguments(parser: argparse.ArgumentParser) -> None:
    game_names = " or ".join(cabinet.name for cabinet in CABINETS)
    parser.add_argument("game", metavar="GAME", type=str.lower, help=game_names)
    parser.add_argument(
        "--mode", help="a mode of the game, or published; default classic for Snake, marathon for Tetris"
    )
    parser.add_argument(
        "--size", metavar="WxH", help="Snake's board (20x20), or Tetris's playfield in mode published (10x10)"
    )
    parser.add_argument("--games", metavar="N", help=f"the number of games; default {DEFAULT_GAME_COUNT}")
    parser.add_argument("--seed", metavar="N", default="0", help="the seed of the first game; default 0")
    parser.add_argument("--skill", metavar="N", help="the built-in bot's skill, where it is the opponent")
    parser.add_argument(
        "--option", metavar="NAME=VALUE", action="append", default=[], help="any other of the mode's options"
    )
    parser.add_argument("--replays", metavar="DIR", type=Path, help="save each replay in this directory")
    parser.add_argument("--json", action="store_true", help="print the result as a JSON object")
    parser.add_argument("--jobs", metavar="N", help="the number of worker processes; default one per core")
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        default=str(DEFAULT_TIMEOUT_SECONDS),
        help=f"for loading a bot, and for one call of it; default {DEFAULT_TIMEOUT_SECONDS}",
    )
    parser.add_argument(
        "--tbp",
        metavar="COMMAND",
        action="append",
        default=[],
        help="for Tetris, a program that implements the Tetris Bot Protocol",
    )


def parse_integer(flag: str, text: str, minimum: int, maximum: int) -> int:
    digits = text.strip()
    if not is_decimal_integer(digits) or not minimum <= int(digits) <= maximum:
        raise BadInput(
            f"{flag} takes a whole number from {minimum} to {maximum}, not {format_excerpt(text)}."
        )
    return int(digits)


def parse_seeds(arguments: argparse.Namespace) -> range:
    first_seed = parse_integer("--seed", arguments.seed, 0, SEED_COUNT - 1)
    if arguments.games is None:
        game_count = min(DEFAULT_GAME_COUNT, SEED_COUNT - first_seed)
    else:
        game_count = parse_integer("--games", arguments.games, 1, SEED_COUNT)
    if first_seed + game_count > SEED_COUNT:
        raise BadInput(
            f"Seeds end at {SEED_COUNT - 1}, and --seed {first_seed} with --games {game_count} exceeds that."
        )
    return range(first_seed, first_seed + game_count)


def parse_worker_count(arguments: argparse.Namespace) -> int:
    """Return the value of --jobs, by default the number of cores that this process may use."""
    if arguments.jobs is not None:
        return parse_integer("--jobs", arguments.jobs, 1, MAX_JOB_COUNT)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def parse_mode_options(arguments: argparse.Namespace) -> dict[str, object]:
    """Return the values of --size, --skill and each --option, by name. The bot API validates them."""
    flag_values = {"size": arguments.size, "skill": arguments.skill}
    options = {name: value for name, value in flag_values.items() if value is not None}
    for assignment in arguments.option:
        name, _, value = assignment.partition("=")
        name = remove_whitespace(name).lower()
        if name in options or name in RESERVED_OPTION_NAMES:
            raise BadInput(f"--option can't set {format_excerpt(name)}: it is already set, or is reserved.")
        options[name] = value
    return options


def parse_tournament(arguments: argparse.Namespace) -> Tournament:
    """Return the tournament that `arguments` describe. Raise BadInput or CommandError if they are invalid."""
    replay_directory: Path | None = arguments.replays
    tournament = create_tournament(
        arguments.game,
        arguments.mode,
        parse_mode_options(arguments),
        parse_seeds(arguments),
        is_recording_replays=replay_directory is not None,
        timeout_seconds=parse_integer("--timeout", arguments.timeout, 1, MAX_TIMEOUT_SECONDS),
    )
    if replay_directory and replay_directory.exists() and not replay_directory.is_dir():
        raise CommandError(f"{replay_directory} is a file. Name a directory for the replays.")
    if arguments.tbp:
        config = tournament.config
        seat.validate_setup(import_bot_api(config.game_name).create_setup(config.mode_name))
    return tournament


@contextmanager
def start_tbp_program(command: str, timeout_seconds: float) -> Iterator[BotFunction]:
    with OutsideBot(command, timeout_seconds) as program:
        yield seat.create_bot_function(program)


def create_tbp_entrants(arguments: argparse.Namespace) -> list[Entrant]:
    """Return an entrant for each --tbp, named after its command."""
    return [Entrant(command, start_program=partial(start_tbp_program, command)) for command in arguments.tbp]
