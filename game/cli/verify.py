"""The `verify` command: simulate a replay, and check that it reaches the score and time that it claims."""

import argparse
import json
import os
import sys
from pathlib import Path

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.formatting import format_duration
from game.core.playback import Playback
from game.core.replay import MAX_REPLAY_LENGTH, extract_replay_code, has_replay_prefix, parse_replay
from game.core.scheduler import run_to_completion

MAX_FILE_SIZE_BYTES = 4 * MAX_REPLAY_LENGTH  # UTF-8 takes at most four bytes per character


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("replay", metavar="REPLAY", help="a file, a link or a code; - reads standard input")
    parser.add_argument("--json", action="store_true", help="print the result as a JSON object")


def decode_text(data: bytes, source_name: str) -> str:
    """Decode `data` as UTF-8. `source_name` identifies it in error messages."""
    if len(data) > MAX_FILE_SIZE_BYTES:
        raise BadInput(
            f"{source_name} is too large: a replay can have {MAX_REPLAY_LENGTH:,} characters at most."
        )
    try:
        return data.decode("utf-8-sig")
    except UnicodeError:
        raise BadInput(f"{source_name} is not UTF-8 text. Save the replay as UTF-8.")


def read_replay_text(argument: str) -> str:
    """Return standard input for "-", the content of a file, or else `argument` itself as a link or code."""
    if argument == "-":
        if sys.stdin is None:
            raise BadInput("Standard input is closed, so there is no replay to read.")
        return decode_text(sys.stdin.buffer.read(MAX_FILE_SIZE_BYTES + 1), "The input")
    if os.path.isdir(argument):  # unlike Path.is_dir, this accepts a code that is too long for a file name
        raise BadInput(f"{argument} is a directory. Name a replay's file, link or code.")
    if os.path.exists(argument):
        with Path(argument).open("rb") as file:
            return decode_text(file.read(MAX_FILE_SIZE_BYTES + 1), argument)
    text = decode_text(os.fsencode(argument), "The argument")
    if text and "#" not in text and "%23" not in text and not has_replay_prefix(extract_replay_code(text)):
        raise BadInput(f"There is no file {argument:.200}, and that is no replay's link or code either.")
    return text


def run(arguments: argparse.Namespace) -> int:
    playback = Playback(parse_replay(read_replay_text(arguments.replay), CABINETS))
    setup = playback.replay.setup
    game = run_to_completion(playback.verify_complete())
    if arguments.json:
        report: dict[str, object] = {
            "game": setup.cabinet.name,
            "mode": setup.mode.name,
            "score": game.score,
            "time_ms": game.time,
            "outcome": game.outcome,
            "winner": None if game.winner is None else game.winner + 1,
        }
        if any(setup.player_names):
            report["names"] = setup.player_names
        print(json.dumps(report))
    else:
        result_text = f"score {game.score} in {format_duration(game.time)} ({game.outcome})."
        print(f"Verified: {setup.format_title()}, {result_text}")
    return 0
