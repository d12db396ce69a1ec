"""The same code gives the same results on CPython and on the page's MicroPython."""

import contextlib
import io

from tools.fuzzing import CORPUS, generate_mutations
from tools.micropython import run_micropython
from tools.simulation import MODE_LINKS

REPLAY_SCORE_FIELD_INDEX = 3
PRELUDE = """
import json
from binascii import crc32
from game.core.replay import format_replay
from game.core.errors import BadInput
from game.core.view import format_headline
from tools.simulation import *

def print_report(recorder):
    game = recorder.game
    view = recorder.setup.cabinet.view(game.side(0))
    figure_names = recorder.setup.mode.figures + view.summary.split()
    cells = json.dumps(sorted(view.changes(game.side(0)).items()))
    values = [figure.read(game.side(0)) for figure in view.figures if figure.name in figure_names]
    checksum = crc32(json.dumps(snapshot_state(game)).encode())
    print(format_replay(recorder), checksum, cells, format_headline(recorder.setup, game), *values)
"""


def run_on_both_interpreters(chunks):
    """Run the source `chunks` on each interpreter, assert equal output, and return its lines."""
    chunks = [PRELUDE, *chunks]
    micropython_lines = run_micropython("\f".join(chunks)).splitlines()
    with contextlib.redirect_stdout(io.StringIO()) as cpython_output:
        exec("\n".join(chunks), {})
    assert micropython_lines == cpython_output.getvalue().splitlines()
    return micropython_lines


def test_random_games_of_every_mode_agree():
    games = [(mode, seed) for mode in MODE_LINKS for seed in range(20)]
    lines = run_on_both_interpreters(
        f"print_report(play_randomly(create_random_setup({mode!r}, {seed}), {seed}))" for mode, seed in games
    )
    assert len(set(lines)) == len(games) >= 280


def test_bot_games_agree():
    links = [
        "tetris/classic?level=9",
        "tetris/dig?lines=10",
        "tetris/marathon?level=19",
        "snake/duel?size=20x9&foods=5",
    ]
    links += ["snake/walls?size=6x6&bonus=1", "snake/classic?size=5x7&foods=3"]
    links += ["snake/classic?size=12x9&fog=1", "snake/portals?size=12x12&obstacles=1&poison=1&fog=1"]
    lines = run_on_both_interpreters(
        f"print_report(run_bot_until(start_game({link!r}), lambda game: game.time > 12_000))"
        for link in links
    )
    scores = [int(line.split(".")[REPLAY_SCORE_FIELD_INDEX]) for line in lines]
    assert min(scores) > 0


def test_parsers_accept_and_reject_the_same_text():
    parser_source = """
from game.core.replay import parse_replay
from game.tetris.trainer.fumen import parse_fumen, format_pages

def print_parsed(input_format, text):
    try:
        if input_format == "link":
            print(parse_setup(text).format_link())
        elif input_format == "replay":
            print(parse_replay(text, CABINETS).code)
        else:
            print(format_pages(parse_fumen(text)))
    except BadInput:
        print("rejected")
"""
    cases = [
        (input_format, text)
        for input_format in ("link", "replay", "fumen")
        for text in generate_mutations(CORPUS[input_format], 400)
    ]
    lines = run_on_both_interpreters(
        [
            parser_source,
            *(f"print_parsed({input_format!r}, {text.encode()!r}.decode())" for input_format, text in cases),
        ]
    )
    assert 50 < lines.count("rejected") < len(lines) - 50
