"""One entrant's code never changes another's result in `match`, which runs here as a real process."""

import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tools.simulation import verify_replay

PROJECT_DIRECTORY = Path(__file__).parents[2]
INSTALLED_COMMAND = ["-P", "-c", "import sys; from game.cli.main import main; sys.exit(main())"]
GREEDY_BOT_CODE = (PROJECT_DIRECTORY / "docs/examples/snake_bot.py").read_text("utf-8")
UP_BOT_CODE = "def bot(board):\n    return 'up'\n"
VICTIM_BOT_CODE = """
import random, statistics
from game.snake.api import DIRECTIONS
def recurse(depth):
    return depth and recurse(depth - 1)
def bot(board):
    from _helper import WEIGHT
    recurse(200)
    print(statistics.mean([WEIGHT]), open("notes.txt").read(), end="\\r")
    free = [way for way in DIRECTIONS if board.is_free(board.beyond(board.head, way))]
    return random.choice(free or ["up"])
"""
DISRUPTIVE_STATEMENTS = {
    "chdir": "os.chdir('..')",
    "recursion": "sys.setrecursionlimit(60)",
    "seed": "random.seed(1)",
    "stdout": "sys.stdout = io.BytesIO()",
    "writer": "open('notes.txt', 'wb').write(b'\\xff')",
}


@pytest.fixture
def start_match(tmp_path):
    def start_process(arguments, files, launcher=INSTALLED_COMMAND, **options):
        for name, source in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(source, "utf-8")
        return subprocess.Popen(
            [sys.executable, *launcher, "match", "snake", *arguments.split()],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(PROJECT_DIRECTORY), "PYTHONUTF8": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    return start_process


@pytest.fixture
def run_match(start_match):
    """Return a function that writes `files`, runs `match`, and returns its stdout and stderr."""

    def run_process(*arguments):
        process = start_match(*arguments)
        stdout, stderr = process.communicate(timeout=100)
        assert process.returncode == 0, stderr[-2000:]
        return stdout, stderr

    return run_process


def list_failures(stdout):
    return {game["bot"]: game["failure"] for game in json.loads(stdout)["results"] if game["failure"]}


def test_rivals_process_state_and_job_count_do_not_change_the_results(run_match):
    files = {"class/victim.py": VICTIM_BOT_CODE, "class/_helper.py": "WEIGHT = 1", "class/notes.txt": ""}
    files |= {"notes.txt": "", "class/statistics.py": UP_BOT_CODE}
    arguments = "--mode duel --size 12x12 --games 2 --json --bot class --jobs "
    harmless_files = {f"class/{name}.py": UP_BOT_CODE for name in DISRUPTIVE_STATEMENTS}
    expected, _ = run_match(arguments + "1", files | harmless_files)
    disruptive_files = {
        f"class/{name}.py": f"import io, os, random, sys\ndef bot(board):\n    {statement}\n    return 'up'"
        for name, statement in DISRUPTIVE_STATEMENTS.items()
    }
    assert list_failures(expected) == {}
    assert run_match(arguments + "2", disruptive_files)[0] == expected


def test_subdirectories_are_entered_with_their_own_helpers_or_named_as_skipped(run_match, tmp_path):
    lazy_import_code = "def bot(board):\n    import helper\n    return helper.bot(board)"
    files = {"class/ada/bot.py": lazy_import_code, "class/ada/helper.py": GREEDY_BOT_CODE}
    files |= {
        "class/bo/main.py": lazy_import_code,
        "class/bo/helper.py": UP_BOT_CODE,
        "class/cy/essay.txt": "",
    }
    stdout, stderr = run_match("--mode duel --games 1 --json --replays replays --bot class", files)
    assert [(row["bot"], row["wins"]) for row in json.loads(stdout)["bots"]] == [("ada", 2), ("bo", 0)]
    assert f"Skipped {Path('class/cy')}" in stderr and list_failures(stdout) == {}
    replay_code = (tmp_path / "replays/snake-duel-0-bo-vs-ada.txt").read_text()
    assert list(verify_replay(replay_code).replay.setup.player_names) == ["bo", "ada"]


def test_rivals_code_and_the_seed_are_not_available(run_match):
    files = {
        "class/ada.py": "SECRET = 1\n" + UP_BOT_CODE,
        "class/bo/bot.py": UP_BOT_CODE,
        "class/bo/weights.txt": "",
        "class/importer.py": "from ada import bot",
        "class/reader.py": "open(__file__.replace('reader.py', 'bo/weights.txt'))\n" + UP_BOT_CODE,
        "class/inspector.py": """
import gc
def bot(board):
    objects = gc.get_objects()
    assert not any(type(item).__name__ == "GameRecorder" for item in objects)
    assert not any(type(item) is dict and "SECRET" in item for item in objects)
    return "up"
""",
    }
    failures = list_failures(run_match("--mode duel --size 6x6 --games 1 --json --bot class", files)[0])
    assert sorted(failures) == ["importer", "reader"]
    assert all("belongs to another entrant" in failure for failure in failures.values())


def test_endless_list_loses_only_its_own_games(run_match):
    endless_code = "def bot(board):\n    rows = []\n    while True:\n        rows.append([0] * 1000)"
    # Each game fits in the limit, although all of them together don't.
    large_code = "table = bytearray(30_000_000)\n" + UP_BOT_CODE
    files = {"endless.py": endless_code, "large.py": large_code}
    stdout, _ = run_match(
        "--mode duel --games 2 --json --memory 80 --jobs 1 --bot endless.py large.py", files
    )
    assert list_failures(stdout) == {
        "endless": "With seed 1, at step 1, the bot's process ran out of memory."
    }
    assert json.loads(stdout)["bots"][0]["wins"] == 4


def test_file_that_hangs_on_loading_is_loaded_once(run_match):
    files = {"hangs.py": "import time\nprint('hanging now')\ntime.sleep(60)", "up.py": UP_BOT_CODE}
    stdout, stderr = run_match(
        "--mode duel --games 2 --timeout 1 --jobs 2 --json --bot hangs.py up.py", files
    )
    assert stderr.count("hanging now") == 1 and json.loads(stdout)["bots"][1]["failures"] == 4


@pytest.mark.parametrize("launcher", [INSTALLED_COMMAND, ["-m", "game"]], ids=["arcade", "python -m game"])
def test_match_works_in_a_directory_with_files_named_like_libraries(run_match, launcher):
    files = dict.fromkeys(["signal.py", "random.py", "json.py"], UP_BOT_CODE)
    stdout, _ = run_match("--mode walls --games 1 --jobs 1 --json --bot .", files, launcher)
    assert len(json.loads(stdout)["bots"]) == 3 and list_failures(stdout) == {}


def test_csv_interval_is_not_negative_where_the_table_shows_zero(run_match):
    arguments = "--mode walls --size 8x8 --games 2 --jobs 1 --bot greedy.py"
    files = {"greedy.py": GREEDY_BOT_CODE}
    (row,) = csv.DictReader(run_match(arguments + " --csv", files)[0].splitlines())
    assert float(row["low"]) == 0 and f" 0 to {float(row['high']):.1f}" in run_match(arguments, files)[0]


def restore_interrupt_handler():
    """A background job inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_interrupt_prints_the_table_so_far(start_match):
    files = {"up.py": UP_BOT_CODE, "slow.py": "import time\ndef bot(board):\n    time.sleep(60)"}
    arguments = "--mode walls --games 1 --jobs 1 --timeout 60 --bot up.py slow.py"
    process = start_match(arguments, files, preexec_fn=restore_interrupt_handler)
    assert "1 of 2 games" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    stdout, stderr = process.communicate(timeout=30)
    assert (process.returncode, stderr) == (130, "Interrupted after 1 of 2 games.\n")
    assert [(row.split()[1], row.split()[-4]) for row in stdout.splitlines()[2:]] == [
        ("up", "1"),
        ("slow", "0"),
    ]


@pytest.mark.parametrize(
    ("files", "expected_message"),
    [
        ({f"class/{index}.py": "" for index in range(501)}, "500 entrants at most"),
        ({"class/large.py": "#" * 1_000_001}, "1,000,000 bytes at most"),
    ],
    ids=["entrant count", "file size"],
)
def test_input_past_a_limit_is_refused(start_match, files, expected_message):
    process = start_match("--games 1 --bot class", files)
    stdout, stderr = process.communicate(timeout=30)
    assert (process.returncode, stdout) == (1, "") and expected_message in stderr and stderr.count("\n") == 1
