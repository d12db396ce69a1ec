"""The entry point imports only the command that it runs."""

import subprocess
import sys
from pathlib import Path

import pytest

from game.cli.main import COMMANDS, main

PROJECT_DIRECTORY = Path(__file__).parents[2]


def test_verify_imports_no_other_command():
    script = "import sys; from game.cli.main import main; main(['verify', 'missing']); print(*sys.modules)"
    process = subprocess.run(
        [sys.executable, "-c", script], cwd=PROJECT_DIRECTORY, capture_output=True, text=True
    )
    module_names = set(process.stdout.split())
    assert module_names & {command.module_name for command in COMMANDS} == {"game.cli.verify"}
    assert not module_names & {"multiprocessing", "http.server", "game.site_builder.build"}


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_every_command_prints_its_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([command.name, "--help"])
    assert f" {command.name} [-h]" in capsys.readouterr().out
