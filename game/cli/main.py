"""The entry point: `python -m game` in a checkout, or `arcade` once installed."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from game.cli.errors import CommandError, format_error
from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput
from game.site_builder.errors import BuildError

DEFAULT_PORT = 8642  # fixed, since storage is per origin; uncommon, since the service worker stays registered
MAX_PORT = 65535
EXIT_FAILURE = 1
EXIT_INTERRUPTED = 130  # 128 + SIGINT, as a shell reports it
EXIT_BROKEN_PIPE = 141  # 128 + SIGPIPE


class CommandModule(Protocol):
    """A module that implements a command."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...

    def run(self, arguments: argparse.Namespace) -> int:
        """Run the command, and return its exit status."""


class Command(NamedTuple):
    name: str
    module_name: str
    summary: str


COMMANDS = (
    Command("build", "game.cli.build", "write the self-contained site into a directory"),
    Command("files", "game.cli.files", "update the plain checkout's file lists"),
    Command("verify", "game.cli.verify", "play a replay again and print its result"),
    Command("match", "game.cli.match", "let bots play the same games, and rank them"),
    Command("solve", "game.cli.solve", "count the queues with which a Tetris board can be cleared"),
    Command("bot", "game.cli.bot", "let a bot play many games, and print its mean result"),
    Command("tbp", "game.cli.tbp.command", "run the built-in Tetris bot over the Tetris Bot Protocol"),
)


def parse_port(text: str) -> int:
    if not is_decimal_integer(text.strip(), len(str(MAX_PORT))) or int(text) > MAX_PORT:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to {MAX_PORT}, not {text!r}")
    return int(text)


def run_default_command(arguments: argparse.Namespace) -> int:
    from game.cli.serve import serve_site

    serve_site(arguments.port, should_open_browser=not arguments.no_browser)
    return 0


def create_parser(command_line: Sequence[str]) -> argparse.ArgumentParser:
    """Return the parser. For a quick start, only commands that `command_line` names are imported."""
    parser = argparse.ArgumentParser(
        prog="python -m game" if Path(sys.argv[0]).name == "__main__.py" else "arcade",
        description="Snake and Tetris. With no command, serve them on this computer and open the browser.",
    )
    parser.add_argument(
        "--port", type=parse_port, default=DEFAULT_PORT, help=f"default {DEFAULT_PORT}; 0 selects a free port"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.set_defaults(run_command=run_default_command)
    subparsers = parser.add_subparsers(title="commands")
    for command in COMMANDS:
        subparser = subparsers.add_parser(command.name, help=command.summary)
        if command.name in command_line:
            module = cast(CommandModule, importlib.import_module(command.module_name))
            module.add_arguments(subparser)
            subparser.set_defaults(run_command=module.run)
    return parser


def main(command_line: Sequence[str] | None = None) -> int:
    """Run the command in `command_line`, by default `sys.argv[1:]`, and return its exit status."""
    if command_line is None:
        command_line = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows is rarely UTF-8
    arguments = create_parser(command_line).parse_args(command_line)
    try:
        exit_status: int = arguments.run_command(arguments)
        print(end="", flush=True)  # raises BrokenPipeError here, instead of at interpreter shutdown
        return exit_status
    except BrokenPipeError:  # the reader, such as `head`, closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_BROKEN_PIPE
    except (CommandError, BuildError, BadInput, OSError) as error:
        print(format_error(error), file=sys.stderr)
        return EXIT_FAILURE
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
