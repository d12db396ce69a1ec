"""Fuzzing of the arguments that `bot` and `match` share."""

import argparse
import random

from game.cli.tournament_arguments import add_tournament_arguments, parse_tournament, parse_worker_count
from game.core.errors import BadInput
from game.runner.bot_api import import_bot_api
from tools.fuzzing import generate_accepted, mutate_text, scale_count

SAMPLES = [
    (
        "snake",
        {
            "mode": "duel",
            "size": "9x9",
            "skill": "2",
            "option": "foods=3",
            "seed": "999999990",
            "games": "10",
        },
    ),
    ("tetris", {"mode": "published", "size": "10x20", "timeout": "5", "jobs": "2"}),
    ("tetris", {"mode": "dig", "option": "lines=10", "seed": "7"}),
]
PARSER = argparse.ArgumentParser()
add_tournament_arguments(PARSER)


def parse_flags(game_name, flags):
    arguments = PARSER.parse_args([game_name, *[f"--{name}={text}" for name, text in flags.items()]])
    return parse_tournament(arguments), parse_worker_count(arguments)


def generate_command_lines(count):
    rng = random.Random(0)
    for _ in range(count):
        game_name, flags = rng.choice(SAMPLES)
        name = rng.choice(list(flags))
        yield game_name, flags | {name: mutate_text(rng, flags[name])}


def test_spaces_around_a_value_are_ignored():
    for game_name, flags in SAMPLES:
        tournament, worker_count = parse_flags(
            game_name, {name: f" {text}\r" for name, text in flags.items()}
        )
        expected_tournament, expected_worker_count = parse_flags(game_name, flags)
        assert (tournament.seeds, worker_count) == (expected_tournament.seeds, expected_worker_count)


def test_accepted_arguments_give_their_values():
    command_lines = generate_command_lines(scale_count(300))
    for (game_name, flags), (tournament, worker_count) in generate_accepted(
        lambda command_line: parse_flags(*command_line), command_lines, BadInput
    ):
        config = tournament.config
        first_seed = int(flags.get("seed", 0))
        assert tournament.seeds == range(first_seed, min(first_seed + int(flags.get("games", 10)), 10**9))
        assert config.timeout_seconds == int(flags.get("timeout", 10)) > 0
        assert worker_count == int(flags.get("jobs", worker_count)) > 0
        assert config.mode_name == "".join(flags["mode"].replace("\ufeff", "").split()).lower()
        if config.mode_name != "published":
            import_bot_api(game_name).create_setup(config.mode_name, **config.options)
