"""Regression tests: built-in bots, and programs that users have copied from the docs, give recorded results.

The `.py.txt` files stand for code on users' disks, so a refactoring must edit neither them nor expected.json.
This module imports documented names only.
"""

import base64
import hashlib
import io
import json
import random
import re
import runpy
import shutil
import string
import subprocess
import sys
from contextlib import chdir, redirect_stdout, suppress
from pathlib import Path

import pytest

from game.snake import api as snake_api
from game.tetris import api as tetris_api
from game.tetris.bots.search import decide

FROZEN_DIRECTORY = Path(__file__).parent
PROJECT_DIRECTORY = FROZEN_DIRECTORY.parents[1]
EXPECTED = json.loads((FROZEN_DIRECTORY / "expected.json").read_text("utf-8"))
APIS = {"snake": snake_api, "tetris": tetris_api}
# VERSION.SETUP.TIME.SCORE.LOG.CHECKSUM, as in docs/formats.md
REPLAY_PATTERN = re.compile(
    r"\d+\.(?P<setup>[\w-]+)\.(?P<time>-?\d+)\.(?P<score>\d+)\.(?P<log>[\w-]*)\.[0-9a-f]{8}"
)
LOG_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
MAX_LESSON_CALL_COUNTS = {"snake": 400, "tetris": 40}
LESSON_SEEDS = (0, 1)


def hash_text(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def decode_base64(text):
    return base64.urlsafe_b64decode(text + "==").decode()


def decode_input_log(log, seat_count):
    """Return (elapsed_ms, seat, action_index) for each input of `log`, as docs/formats.md defines it."""
    digits = iter([LOG_DIGITS.index(character) for character in log])
    action_count = next(digits)
    code_count = action_count * seat_count
    elapsed_ms = 0
    inputs = []
    for digit in digits:
        if digit >= 56:
            elapsed_ms += (digit - 55) * (3584 // code_count)
        else:
            delay_ms, code = divmod(64 * digit + next(digits), code_count)
            elapsed_ms += delay_ms
            inputs.append((elapsed_ms, *divmod(code, action_count)))
    return inputs


def summarize_replay(match):
    mode = re.split("[/?]", decode_base64(match["setup"]))[1]
    inputs = decode_input_log(match["log"], seat_count=2 if mode in ("duel", "versus") else 1)
    return f"time={match['time']} score={match['score']} inputs={hash_text(repr(inputs))}"


def summarize_replays(text):
    """Reduce each replay in `text` to its time, score and inputs, which no new option or action changes."""
    return REPLAY_PATTERN.sub(summarize_replay, text)


def run_builtin_bot(game, options):
    result = APIS[game].play(**options)
    summary = f"won={result.won} score={result.score} count={result.count}"
    if (game, options["mode"]) == ("tetris", "published"):  # no replay
        return summary
    return summary + " " + summarize_replays(result.replay())


def run_lesson(name, options):
    """Return the number of calls of the lesson's bot on each seed, and a hash of its answers and output."""
    game = name.partition("_")[0]
    return [run_lesson_game(game, name, options, seed) for seed in LESSON_SEEDS]


def run_lesson_game(game, name, options, seed):
    random.seed(seed)
    bot = runpy.run_path(str(FROZEN_DIRECTORY / f"lessons/{name}.py.txt"))["bot"]
    answers = []

    def record_answer(observation):
        if len(answers) == MAX_LESSON_CALL_COUNTS[game]:
            raise TimeoutError
        answer = bot(observation)
        answers.append(answer if game == "snake" else (answer.piece, answer.cells, answer.hold, answer.spin))
        return answer

    with redirect_stdout(io.StringIO()) as output, suppress(APIS[game].BotError):
        APIS[game].play(record_answer, seed=seed, **options)
    return f"calls={len(answers)} hash={hash_text(repr(answers) + output.getvalue())}"


def run_program(name):
    with chdir(PROJECT_DIRECTORY), redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(FROZEN_DIRECTORY / f"programs/{name}.py.txt"), run_name="__main__")
    return summarize_replays(output.getvalue()).splitlines()


def run_extension_guide(directory):
    """Apply the guide's edits to a copy of the package in `directory`, and return the driver's output."""
    shutil.copytree(PROJECT_DIRECTORY / "game", directory / "game")
    (directory / "game/catch").mkdir()
    (directory / "game/catch/__init__.py").touch()
    for name, target_path in {
        "mode": "game/snake/modes.py",
        "maze": "game/snake/mazes.py",
        "catch": "game/catch/modes.py",
        "catalogue": "game/catalogue.py",
        "option": "option.py",
        "driver": "driver.py",
    }.items():
        with (directory / target_path).open("ab") as file:
            file.write((FROZEN_DIRECTORY / f"extending/{name}.py.txt").read_bytes())
    output = subprocess.check_output([sys.executable, "driver.py"], cwd=directory, text=True)
    return summarize_replays(output).splitlines()


def format_case_id(case):
    return "-".join(str(value) for value in [case.get("game", "search"), *case["options"].values()])


@pytest.mark.parametrize("case", EXPECTED["bots"], ids=format_case_id)
def test_builtin_bot_plays_the_recorded_game(case):
    assert run_builtin_bot(case["game"], case["options"]) == case["expected"]


@pytest.mark.parametrize("case", EXPECTED["search"], ids=format_case_id)
def test_search_returns_the_recorded_answer(case):
    assert decide(case["position"], **case["options"]) == case["expected"]


@pytest.mark.parametrize("case", EXPECTED["lessons"], ids=lambda case: case["name"])
def test_lesson_code_gives_the_recorded_answers(case):
    assert run_lesson(case["name"], case["options"]) == case["expected"]


@pytest.mark.parametrize("case", EXPECTED["programs"], ids=lambda case: case["name"])
def test_documented_program_prints_the_recorded_output(case):
    assert run_program(case["name"]) == case["expected"]


def test_extension_guide_prints_the_recorded_output(tmp_path):
    assert run_extension_guide(tmp_path) == EXPECTED["extending"]


@pytest.mark.parametrize("group", ["lessons", "programs"])
def test_every_frozen_program_has_a_recorded_result(group):
    file_names = {path.name for path in (FROZEN_DIRECTORY / group).glob("*.py.txt")}
    assert file_names == {case["name"] + ".py.txt" for case in EXPECTED[group]}
