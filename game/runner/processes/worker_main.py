"""The entry point of a worker process, which runs one referee. Its messages are pickles.

It reads WorkerSettings and then tasks. It writes each FinishedGame, and a TaskDone after each task.
"""

import gc
import os
import pickle
import threading
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import BinaryIO, NamedTuple

from game.runner.processes.child_streams import detach_parent_pipes
from game.runner.processes.host_process import HostSettings
from game.runner.processes.transport import ProcessTransport
from game.runner.records import Entrant, GameConfig, ScheduledGame
from game.runner.referee import Referee

GC_ALLOCATION_THRESHOLD = 20_000  # at the default, the collector would keep traversing hundreds of live games


@dataclass(frozen=True)
class WorkerSettings:
    config: GameConfig
    entrants: list[Entrant]
    host_settings: HostSettings
    max_host_count: int
    max_games_per_host: int


class LoadTask(NamedTuple):
    """Check that an entrant's file finishes loading."""

    entrant_index: int


class PlayTask(NamedTuple):
    games: list[ScheduledGame]
    load_failures: dict[int, str]


class TaskDone(NamedTuple):
    load_failures: dict[int, str]


Task = LoadTask | PlayTask


def write_message(stream: BinaryIO, message: object) -> None:
    """Write `message`, unless the reader has exited. Its other pipe then reports that."""
    with suppress(OSError):
        stream.write(pickle.dumps(message))
        stream.flush()


def read_tasks(reader: BinaryIO, tasks: SimpleQueue[Task], transport: ProcessTransport) -> None:
    """Queue each task. Exit when the command closes the pipe or dies, even during a game."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            tasks.put(pickle.load(reader))
    transport.shut_down()
    os._exit(0)


def run_tasks(tasks: SimpleQueue[Task], transport: ProcessTransport, writer: BinaryIO) -> None:
    referee = transport.referee
    while True:
        task = tasks.get()
        if isinstance(task, LoadTask):
            referee.check_entrant(task.entrant_index)
        else:
            referee.load_failures |= task.load_failures
            referee.add_games(task.games)
        for game in transport.run_referee():
            write_message(writer, game)
        write_message(writer, TaskDone(referee.load_failures))


def main() -> None:
    reader, writer = detach_parent_pipes()
    try:
        settings: WorkerSettings = pickle.load(reader)
    except (EOFError, pickle.UnpicklingError):  # the command was interrupted
        return
    referee = Referee(
        settings.config, settings.entrants, settings.max_host_count, settings.max_games_per_host
    )
    transport = ProcessTransport(referee, settings.host_settings)
    gc.set_threshold(GC_ALLOCATION_THRESHOLD)
    tasks: SimpleQueue[Task] = SimpleQueue()
    threading.Thread(target=read_tasks, args=(reader, tasks, transport), daemon=True).start()
    try:
        run_tasks(tasks, transport, writer)
    finally:
        transport.shut_down()
