"""A TBP bot's subprocess: message exchange with timeouts, and errors for a crash or malformed output."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import NoReturn

from game.cli.tbp.messages import Message, encode_message, parse_message, read_lines
from game.core.api import BotError
from game.core.errors import BadInput, format_excerpt

SUPERVISOR_COMMAND = [sys.executable, "-I", str(Path(__file__).with_name("supervisor.py"))]
MAX_QUEUED_LINE_COUNT = 16  # a bot that writes faster than it is read then blocks on its pipe
END_OF_OUTPUT = b""


def split_command(command: str) -> list[str]:
    """Split `command` into arguments without a shell. On Windows, a backslash is not an escape."""
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise BotError(f"Can't read the command {format_excerpt(command)}: {error}.")


class BotProcess:
    """Runs `command` under supervisor.py. `timeout_seconds` limits the wait for each expected message."""

    def __init__(self, command: str | Sequence[str], timeout_seconds: float) -> None:
        arguments = split_command(command) if isinstance(command, str) else list(command)
        executable = arguments[0] if arguments else ""
        if not shutil.which(executable):
            raise BotError(f"There is no program {format_excerpt(executable)} that can be run.")
        self.name = Path(executable).name
        self.timeout_seconds = timeout_seconds
        # In its own session, the supervisor does not receive signals sent to this process group (Ctrl+C).
        self.supervisor = subprocess.Popen(
            SUPERVISOR_COMMAND + arguments,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self.supervisor.stdin and self.supervisor.stdout
        self.stdin = self.supervisor.stdin
        self.stdout = self.supervisor.stdout
        self.line_queue: Queue[bytes] = Queue(MAX_QUEUED_LINE_COUNT)
        Thread(target=self.read_output, daemon=True).start()

    def read_output(self) -> None:
        """Put each line of the bot's output on `line_queue`, then `END_OF_OUTPUT`. Runs in a thread."""
        with self.stdout:
            for line in read_lines(self.stdout):
                if not self.stdin.closed:
                    self.line_queue.put(line)
        self.line_queue.put(END_OF_OUTPUT)

    def send_messages(self, *encoded_messages: bytes) -> None:
        """Write `encoded_messages` to the bot. Raise BotError if it has been closed."""
        if self.stdin.closed:
            raise BotError(f"The bot {self.name} has been stopped.")
        with suppress(OSError):  # if the bot has exited, wait_for_message reports it
            self.stdin.write(b"".join(encoded_messages))
            self.stdin.flush()

    def wait_for_message(self, expected_type: str) -> Message:
        """Return the next message of `expected_type`, skipping other types.

        Raise BotError on an `error` message, a malformed line, an exit or a timeout.
        """
        deadline = time.monotonic() + self.timeout_seconds
        with suppress(Empty):
            while (remaining_seconds := deadline - time.monotonic()) > 0:
                line = self.line_queue.get(timeout=remaining_seconds)
                if line == END_OF_OUTPUT:
                    exit_code = self.supervisor.wait()
                    self.close_and_raise(
                        f"ended with exit code {exit_code} before it sent its {expected_type} message."
                    )
                try:
                    message = parse_message(line)
                except BadInput as error:
                    self.close_and_raise(f"violated the protocol. {error}")
                if message["type"] == "error":
                    self.close_and_raise(f"sent an error: {format_excerpt(str(message.get('reason')))}.")
                if message["type"] == expected_type:
                    return message
        self.close_and_raise(
            f"sent no {expected_type} message: it timed out after {self.timeout_seconds:g} s."
        )

    def close_and_raise(self, description: str) -> NoReturn:
        """Stop the bot, and raise a BotError whose message is the bot's name followed by `description`."""
        self.close()
        raise BotError(f"The bot {self.name} {description}")

    def close(self) -> None:
        """Send `quit`, close the bot's input, and wait until the supervisor has ended all its processes."""
        with suppress(OSError, ValueError), self.stdin:  # the bot may have exited, or be closed already
            self.send_messages(encode_message("quit"))
        while not self.line_queue.empty():  # unblocks the reader thread
            self.line_queue.get()
        self.supervisor.wait()
