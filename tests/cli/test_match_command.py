"""`python -m game match`, with real worker processes."""

import csv
import json
import multiprocessing
import runpy
import sys
from pathlib import Path

import pytest

from game.cli.main import main
from game.runner.summary_statistics import compute_wilson_interval
from game.snake.api import play
from tools.simulation import verify_replay

EXAMPLES_DIRECTORY = Path(__file__).parents[2] / "docs/examples"
GREEDY_BOT_CODE = (EXAMPLES_DIRECTORY / "snake_bot.py").read_text("utf-8")
UP_BOT_CODE = "def bot(board):\n    return 'up'\n"


def create_failing_bot_code(statement):
    """Return the example bot, changed to execute `statement` on its tenth call."""
    return f"""import os
{GREEDY_BOT_CODE}
example_bot = bot
calls = []
def bot(board):
    calls.append(1)
    if len(calls) == 10:
        {statement}
    return example_bot(board)
"""


@pytest.fixture
def run_command(capfd, tmp_path, monkeypatch):
    """Return a function that writes `files`, runs a command, and returns its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run_in_directory(arguments, *extra_arguments, files=None, name="match"):
        for path, source in (files or {}).items():
            Path(path).parent.mkdir(exist_ok=True)
            Path(path).write_text(source, "utf-8")
        status = main([name, *arguments.split(), *map(str, extra_arguments), "--jobs", "1"])
        assert not multiprocessing.active_children()
        return status, *capfd.readouterr()

    return run_in_directory


def test_directory_of_bots_gets_the_same_ranking_as_table_csv_and_json(run_command):
    files = {
        "class/up.py": UP_BOT_CODE,
        "class/zoë.py": GREEDY_BOT_CODE,
        "class/_helper.py": "",
        "class/notes.txt": "",
    }
    arguments = "snake --mode walls --size 8x8 --seed 5 --games 3 --option foods=3 --ours --bot class"
    report = json.loads(run_command(arguments, "--json", files=files)[1])
    greedy = runpy.run_path("class/zoë.py")["bot"]
    scores = [play(greedy, mode="walls", size="8x8", foods=3, seed=seed).score for seed in (5, 6, 7)]
    assert [(bot["rank"], bot["bot"]) for bot in report["bots"]] == [(1, "ours"), (2, "zoë"), (3, "up")]
    assert [game["score"] for game in report["results"] if game["bot"] == "zoë"] == scores
    second = report["bots"][1]
    assert second["low"] < second["mean"] == sum(scores) / 3 < second["high"]
    assert list(csv.DictReader(run_command(arguments, "--csv")[1].splitlines()))[1] == {
        key: str(value) for key, value in second.items()
    }
    assert run_command(arguments)[1].splitlines()[3].split()[:3] == [
        "2",
        "zoë",
        f"{second['mean']:.1f}".removesuffix(".0"),
    ]


def test_duel_pairs_play_from_both_seats_with_their_own_helper_modules(run_command):
    files = {f"{directory}/bot.py": "from helper import bot" for directory in "ab"} | {
        "a/helper.py": UP_BOT_CODE,
        "b/helper.py": GREEDY_BOT_CODE,
    }
    arguments = (
        "snake --mode duel --games 2 --json --replays replays --bot a/bot.py b/bot.py --bot a/helper.py"
    )
    report = json.loads(run_command(arguments, files=files)[1])
    assert [(entry["rank"], entry["games"]) for entry in report["bots"]] == [(1, 8), (2, 8), (2, 8)]
    assert (report["bots"][0]["bot"], report["bots"][0]["wins"]) == (str(Path("b/bot.py")), 8)
    assert report["bots"][0]["low"] == compute_wilson_interval(1, 8)[0] == pytest.approx(0.676, abs=0.001)
    assert len(list(Path("replays").iterdir())) == 12
    assert verify_replay(Path("replays/snake-duel-1-helper-vs-b_bot_py.txt").read_text()).game.winner == 1


def test_failing_bot_loses_keeps_its_replay_and_does_not_stop_the_match(run_command):
    failing_statements = {
        "raises": "1 / 0",
        "returns_invalid": "return 5",
        "hangs": "while True: pass",
        "dies": "os._exit(3)",
    }
    files = {
        f"bots/{name}.py": create_failing_bot_code(statement)
        for name, statement in failing_statements.items()
    }
    files |= {"bots/broken.py": "def bot(:", "bots/good.py": GREEDY_BOT_CODE}
    status, stdout, stderr = run_command(
        "snake --games 1 --timeout 1 --json --replays replays --bot bots", files=files
    )
    games = {game["bot"]: game for game in json.loads(stdout)["results"]}
    assert status == 0 and games["good"]["count"] > 9 and not games["good"]["failure"]
    for name, expected_message in zip(
        [*failing_statements, "broken"], ["raises.py, line", "returned 5", "timed out", "code 3", "Syntax"]
    ):
        assert expected_message in games[name]["failure"] and f"{name} failed" in stderr
        steps = verify_replay(Path(f"replays/snake-classic-0-{name}.txt").read_text()).game.step_count
        assert steps == games[name]["count"] == (0 if name == "broken" else 9)


def test_duel_is_lost_by_the_bot_that_crashes(run_command):
    files = {"good.py": GREEDY_BOT_CODE, "dies.py": create_failing_bot_code("os._exit(3)")}
    report = json.loads(
        run_command("snake --mode duel --games 1 --json --bot dies.py good.py", files=files)[1]
    )
    assert [(entry["bot"], entry["wins"], entry["failures"]) for entry in report["bots"]] == [
        ("good", 2, 0),
        ("dies", 0, 2),
    ]


def test_race_ranks_finishers_first_and_a_crashed_program_only_loses(run_command):
    exiting_command = f'"{sys.executable}" -c pass'
    arguments = "tetris --mode sprint --option lines=20 --games 2 --replays replays --tbp"
    _, stdout, stderr = run_command(arguments, exiting_command, "--bot", EXAMPLES_DIRECTORY / "tetris_bot.py")
    heading, first, second = stdout.splitlines()[1:]
    assert "Time" in heading and " 0:2" in first and second.split()[-6:] == ["-", "-", "2", "0", "0", "2"]
    assert stderr.count("failed") == 1 and all(
        verify_replay(path.read_text()) for path in Path("replays").iterdir()
    )


def test_single_entrant_duels_the_builtin_bot(run_command):
    files = {"first.py": "def bot(turn):\n    return turn.placements[0]"}
    stdout = run_command("tetris --mode versus --games 1 --bot first.py", files=files)[1]
    assert [row.split()[:3] for row in stdout.splitlines()[2:]] == [
        ["1", "ours", "100%"],
        ["2", "first", "0%"],
    ]


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("snake --bot missing.py", "no file or directory missing.py"),
        ("snake --bot .", "no Python files"),
        ("snake --tbp anything", "requires the game tetris"),
        ("tetris --mode published --tbp anything", "modern rules"),
        ("snake --csv --json", "one of"),
        ("snake --option foods=2", "foods=2"),
        ("snake --option seed=2", "already set"),
    ],
)
def test_invalid_input_prints_one_error_line(run_command, arguments, expected_message):
    status, stdout, stderr = run_command(arguments)
    assert (status, stdout) == (1, "") and expected_message in stderr and stderr.count("\n") == 1


def test_bot_command_takes_one_bot_and_reports_the_modes_metric(run_command):
    status, _, stderr = run_command("snake --bot a.py --bot b.py", name="bot")
    assert status == 1 and "use match" in stderr
    sprint = run_command("tetris --mode sprint --games 2", name="bot")[1]
    assert "Mean time: 0:" in sprint and "lines" not in sprint
    assert "Mean score: 33" in run_command("snake --size 6x6 --games 1", name="bot")[1]


def test_csv_escapes_a_name_that_is_a_formula(run_command):
    report = run_command("snake --mode walls --games 1 --csv --bot =1+1.py", files={"=1+1.py": UP_BOT_CODE})[
        1
    ]
    assert [row["bot"] for row in csv.DictReader(report.splitlines())] == ["'=1+1"]
