"""A game without a bot API, added to a copy of the package as docs/extending.md describes."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT_DIRECTORY = Path(__file__).parents[2]
PING_SCRIPT = """
from game.runner.sandbox_server import SandboxServer
from game.workshop.protocol import format_request, parse_response
print(parse_response(SandboxServer().handle_request(format_request("ping", []))).status)
"""


@pytest.fixture(scope="module")
def run_python(tmp_path_factory):
    """Return a function that runs Python in a checkout that has the game Catch."""
    directory = tmp_path_factory.mktemp("fork")
    shutil.copytree(PROJECT_DIRECTORY / "game", directory / "game")
    (directory / "game/catch").mkdir()
    (directory / "game/catch/__init__.py").touch()
    for name, target_path in {"catch": "game/catch/modes.py", "catalogue": "game/catalogue.py"}.items():
        with (directory / target_path).open("ab") as file:
            file.write((PROJECT_DIRECTORY / f"tests/frozen/extending/{name}.py.txt").read_bytes())
    return lambda *arguments: subprocess.run(
        [sys.executable, *arguments], cwd=directory, capture_output=True, text=True
    )


@pytest.mark.parametrize("command", ["bot", "match"])
def test_command_reports_a_missing_bot_api_in_one_line(run_python, command):
    process = run_python("-m", "game", command, "catch")
    assert (process.returncode, process.stdout) == (1, "")
    assert process.stderr == "Catch has no API for bots: there is no module game.catch.api.\n"


def test_sandbox_server_starts_although_a_game_has_no_bot_api(run_python):
    assert run_python("-c", PING_SCRIPT).stdout == "ok\n"
