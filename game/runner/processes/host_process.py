"""A worker's handle on the process of one entrant's host."""

import json
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from game.runner.processes.launcher import kill_process_tree, start_module
from game.runner.processes.memory_limit import OUT_OF_MEMORY_EXIT_CODE
from game.runner.protocol import MAX_RESPONSE_LENGTH
from game.runner.records import Entrant

MAX_COPIED_FILE_SIZE = 1_000_000  # bytes
MAX_COPIED_FILE_COUNT = 100


@dataclass(frozen=True)
class HostSettings:
    """What all host processes of a tournament have in common."""

    game_name: str
    memory_limit_bytes: int  # 0 for none
    has_private_directory: bool  # whether the working directory is a temporary one
    private_paths: list[str]  # of all entrants


def copy_data_files(source_directory: Path, target_directory: str) -> None:
    """Copy the small files other than Python source, so that a bot can open them by a relative path."""
    with suppress(OSError):  # the bot reports a missing file itself
        data_paths = (
            path
            for path in sorted(source_directory.glob("[!.]*"))
            if path.suffix.lower() != ".py" and path.is_file() and path.stat().st_size <= MAX_COPIED_FILE_SIZE
        )
        for path in islice(data_paths, MAX_COPIED_FILE_COUNT):
            shutil.copy(path, target_directory)


class HostProcess:
    """Calls block until the process responds or ends. Another thread may call `kill`."""

    def __init__(self, settings: HostSettings, entrant: Entrant) -> None:
        assert entrant.path
        self.working_directory = tempfile.mkdtemp(prefix="bot-") if settings.has_private_directory else None
        if self.working_directory:
            copy_data_files(Path(entrant.path).parent, self.working_directory)
        self.process = start_module("game.runner.processes.host_main", self.working_directory)
        self.startup_message = json.dumps(vars(settings) | {"own_paths": entrant.private_paths})
        self.has_timed_out = False

    def wait_until_ready(self) -> None:
        self.exchange_lines(self.startup_message)

    def exchange_lines(self, text: str) -> str | None:
        """Send the line `text`. Return the response, or None if the process ended without a whole one."""
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):
            self.process.stdin.write(text.encode() + b"\n")
            self.process.stdin.flush()
        line = self.process.stdout.readline(MAX_RESPONSE_LENGTH)
        return line[:-1].decode(errors="replace") if line.endswith(b"\n") else None

    def describe_exit(self) -> str:
        """Wait for the process to end, and return the rest of the sentence "the bot's process ..."."""
        exit_code = self.process.wait()
        return (
            "ran out of memory"
            if exit_code == OUT_OF_MEMORY_EXIT_CODE
            else f"died with exit code {exit_code}"
        )

    def kill(self) -> None:
        kill_process_tree(self.process)

    def stop(self) -> None:
        """Kill the process, and delete its working directory."""
        self.kill()
        self.process.wait()
        if self.working_directory:
            shutil.rmtree(self.working_directory, ignore_errors=True)

    def close_pipes(self) -> None:
        assert self.process.stdin and self.process.stdout
        self.process.stdout.close()
        with suppress(OSError):  # a request may still be in the buffer
            self.process.stdin.close()
