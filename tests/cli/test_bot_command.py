"""`python -m game bot`, with real worker processes."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from game.cli.main import main
from game.runner.summary_statistics import compute_mean_and_margin
from game.tetris.api import play

PROJECT_DIRECTORY = Path(__file__).parents[2]
FIRST_PLACEMENT_BOT_CODE = "def bot(turn):\n    return turn.placements[0]\n"


@pytest.fixture
def run_command(capfd, tmp_path):
    """Return a function that runs `bot`, and returns its exit status, stdout and stderr."""

    def run_bot(arguments, *extra_arguments, bot=None):
        if bot is not None:
            (tmp_path / "mine.py").write_bytes(bot if isinstance(bot, bytes) else bot.encode())
            extra_arguments += ("--bot", tmp_path / "mine.py")
        status = main(["bot", *arguments.split(), *map(str, extra_arguments)])
        assert not multiprocessing.active_children()
        return status, *capfd.readouterr()

    return run_bot


def test_json_report_covers_consecutive_seeds(run_command):
    status, stdout, stderr = run_command("tetris --mode published --size 10x6 --games 5 --seed 7 --json")
    mean, margin = compute_mean_and_margin(
        [play(mode="published", size="10x6", seed=seed).count for seed in range(7, 12)]
    )
    report = json.loads(stdout)
    assert (status, report["games"], report["wins"], report["mean_lines"]) == (0, 5, 0, mean)
    assert report["interval"] == [mean - margin, mean + margin] and "5 of 5 games" in stderr


def test_snake_report_counts_steps(run_command):
    assert "mean_steps" in json.loads(run_command("snake --mode published --size 6x6 --games 1 --json")[1])
    status, stdout, _ = run_command(
        "snake --size 6x6 --games 3 --bot", PROJECT_DIRECTORY / "docs/examples/snake_bot.py"
    )
    assert status == 0 and "Mean steps" in stdout and "95% interval" in stdout


def test_stateful_random_bot_gives_the_same_result_for_any_job_count(run_command):
    bot = """
import random
calls = []
def bot(turn):
    calls.append(turn)
    low = sorted(turn.placements, key=lambda p: 3 * p.after.holes + p.cells[0][1])
    return low[random.randrange(1 + (len(calls) + hash("salt")) % 2)]
"""
    arguments = "tetris --mode published --games 8 --json --jobs"
    serial_report = run_command(arguments, 1, bot=bot)[1]
    assert run_command(arguments, 3, bot=bot)[1] == serial_report
    assert json.loads(serial_report)["mean_lines"] > 0


def test_replay_files_verify_and_never_overwrite(run_command, tmp_path):
    directory = tmp_path / "replays"
    directory.mkdir()
    (directory / "tetris-dig-0.txt").write_text("my notes")
    for _ in range(2):
        assert "2 won" in run_command("tetris --mode dig --games 2 --replays", directory)[1]
    assert (directory / "tetris-dig-0.txt").read_text() == "my notes" and len(list(directory.iterdir())) == 3
    assert (directory / "tetris-dig-0 (2).txt").read_text().strip() == play(mode="dig").replay()
    assert main(["verify", str(directory / "tetris-dig-1.txt")]) == 0


def test_bot_output_goes_to_stderr(run_command):
    _, stdout, stderr = run_command(
        "tetris --games 1 --json",
        bot="import os\nprint('hi')\nos.write(1, b'ho')\n" + FIRST_PLACEMENT_BOT_CODE,
    )
    assert json.loads(stdout)["interval"] is None and "hi" in stderr and "ho" in stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encoded_bot_file_loads_and_imports_a_sibling_module(run_command, tmp_path, encoding):
    (tmp_path / "neighbour.py").write_text(FIRST_PLACEMENT_BOT_CODE)
    assert (
        run_command("tetris --games 1", bot="# é\r\nfrom neighbour import bot\r\n".encode(encoding))[0] == 0
    )


@pytest.mark.parametrize(
    ("game", "body", "expected_message"),
    [
        ("tetris", "1 / 0", "mine.py, line 3"),
        ("tetris", "return 'left'", "returned 'left'"),
        ("tetris", "sys.exit()", "SystemExit"),
        ("tetris", "raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("tetris", "os._exit(3)", "exit code 3"),
        ("tetris", "while True: pass", "never returned"),
        ("snake --size 5x5", "return 'nowhere'", "returned 'nowhere'"),
        ("snake --size 5x5", "return 'right'", "never finish"),
    ],
)
def test_failing_bot_is_reported_with_its_seed(run_command, game, body, expected_message):
    bot = f"import os, sys\ndef bot(view):\n    {body}\n"
    status, stdout, stderr = run_command(f"{game} --seed 41 --games 2 --timeout 1", bot=bot)
    assert (
        (status, stdout) == (1, "")
        and "seed 41" in stderr
        and expected_message in stderr
        and stderr.count("\n") == 1
    )


@pytest.mark.parametrize(
    ("arguments", "bot", "expected_message"),
    [
        ("tetris --bot no-such-file.py", None, "no-such-file.py"),
        ("tetris", "def bot(:", "SyntaxError"),
        ("tetris", b"\xff\x00\x01", "Can't load"),
        ("tetris", "import no_such_module", "line 1"),
        ("tetris", "bot = 3", "must define"),
        ("chess", None, "tetris, snake"),
        ("tetris --mode chess", None, "published"),
        ("tetris --size 10x10", None, "fixed playfield"),
        ("tetris --mode published --size 9x9", None, "10 wide"),
        ("tetris --mode published --replays unused", None, "no replays"),
        ("snake --size 2x2", None, "from 5"),
        ("snake --games 0", None, "--games"),
        ("snake --seed -1", None, "--seed"),
        ("snake --seed 999999999 --games 2", None, "--games"),
        ("snake --jobs many", None, "--jobs"),
    ],
)
def test_invalid_input_prints_one_error_line(run_command, arguments, bot, expected_message):
    status, stdout, stderr = run_command(arguments, bot=bot)
    assert (status, stdout) == (1, "") and expected_message in stderr and stderr.count("\n") == 1


def configure_foreground_process():
    """Start a new process group with the default SIGINT handler, which a background job would not inherit."""
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("is_interrupted", [True, False])
def test_workers_exit_when_the_command_is_interrupted_or_killed(tmp_path, is_interrupted):
    (tmp_path / "slow.py").write_text("def bot(turn):\n    print('busy', flush=True)\n    while True: pass\n")
    command_line = [sys.executable, "-m", "game", "bot", "tetris", "--bot", tmp_path / "slow.py"]
    with subprocess.Popen(
        command_line,
        cwd=PROJECT_DIRECTORY,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=configure_foreground_process,
    ) as process:
        assert "busy" in process.stderr.readline()
        if is_interrupted:
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.kill()
        _, stderr = process.communicate(timeout=30)  # returns only once every worker has closed the pipe
    assert process.returncode == (130 if is_interrupted else -signal.SIGKILL) and "Traceback" not in stderr


def test_maximum_seed_is_playable(run_command):
    assert "seed 999999999: 1 won" in run_command("snake --size 6x6 --seed 999999999")[1]


@pytest.mark.parametrize("method", [None, "spawn"])
def test_bot_can_use_multiprocessing(run_command, method):
    bot = f"""
import functools, multiprocessing
pool = functools.cache(lambda: multiprocessing.get_context({method!r}).Pool(1))
def first(count):
    return 0
def bot(turn):
    return turn.placements[pool().apply(first, [len(turn.placements)])]
"""
    assert run_command("tetris --games 1", bot=bot)[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("bot snake --size 6x6 --games 1 | true", "1 of 1 games\n"),
        ("verify - <&-", "Standard input is closed"),
    ],
)
def test_closed_pipe_or_stdin_prints_no_traceback(arguments, expected_message):
    process = subprocess.run(
        f"'{sys.executable}' -m game {arguments}",
        shell=True,
        cwd=PROJECT_DIRECTORY,
        capture_output=True,
        text=True,
    )
    assert expected_message in process.stderr and process.stderr.count("\n") == 1


def test_tbp_program_plays_and_its_replay_verifies(run_command, tmp_path):
    arguments = "tetris --mode versus --skill 1 --games 1 --replays"
    assert "1 won" in run_command(arguments, tmp_path, "--tbp", f'"{sys.executable}" -m game tbp')[1]
    assert main(["verify", str(tmp_path / "tetris-versus-0.txt")]) == 0


def test_tbp_program_that_exits_is_reported(run_command):
    status, _, stderr = run_command("tetris --games 1 --tbp", f'"{sys.executable}" -c pass')
    assert status == 1 and "seed 0" in stderr and stderr.count("\n") == 1
