"""Divides a tournament's games among worker processes."""

import pickle
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import ceil
from queue import Empty, SimpleQueue
from typing import BinaryIO, NamedTuple, cast

from game.runner.processes.host_process import HostSettings
from game.runner.processes.launcher import start_module
from game.runner.processes.worker_main import (
    LoadTask,
    PlayTask,
    Task,
    TaskDone,
    WorkerSettings,
    write_message,
)
from game.runner.records import Entrant, FinishedGame, ScheduledGame
from game.runner.referee import DEFAULT_MAX_GAMES_PER_HOST
from game.runner.tournament import Tournament

MAX_TOTAL_HOST_COUNT = 128  # over all workers, unless that leaves a worker fewer than its minimum
MIN_HOSTS_PER_WORKER = 4
MAX_HOSTS_PER_WORKER = 32
MAX_GAMES_PER_TASK = 2048
MAX_TASKS_PER_WORKER = 6  # on average, unless tasks would exceed MAX_GAMES_PER_TASK
POLL_INTERVAL_SECONDS = 0.2  # on Windows, Ctrl+C doesn't interrupt a wait


class WorkerError(Exception):
    """A worker process ended unexpectedly. No entrant's code runs in it."""


class PoolOptions(NamedTuple):
    worker_count: int
    memory_limit_bytes: int = 0  # for each host, or 0 for none
    has_private_directories: bool = False  # whether each host has a temporary working directory
    max_games_per_host: int = DEFAULT_MAX_GAMES_PER_HOST


class WorkerMessage(NamedTuple):
    worker: "Worker"
    content: FinishedGame | TaskDone | None  # None once the process has ended


class Worker:
    """The command's handle on a worker process, whose messages arrive on `inbox`."""

    def __init__(self, inbox: SimpleQueue[WorkerMessage]) -> None:
        self.inbox = inbox
        self.process = start_module("game.runner.processes.worker_main")
        self.writer = cast(BinaryIO, self.process.stdin)
        threading.Thread(target=self.read_messages, daemon=True).start()

    def read_messages(self) -> None:
        assert self.process.stdout
        with self.process.stdout as reader, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self.inbox.put(WorkerMessage(self, pickle.load(reader)))
        self.inbox.put(WorkerMessage(self, None))


class WorkerPool:
    def __init__(self) -> None:
        self.inbox: SimpleQueue[WorkerMessage] = SimpleQueue()
        self.workers: list[Worker] = []
        self.load_failures: dict[int, str] = {}

    def start_workers(self, worker_count: int, settings: WorkerSettings) -> None:
        for _ in range(worker_count):
            self.workers.append(Worker(self.inbox))
        for worker in self.workers:
            write_message(worker.writer, settings)

    def run_tasks(self, tasks: Iterator[Task]) -> Iterator[FinishedGame]:
        """Give each of `tasks` to an idle worker, and yield the games as they finish."""
        busy_count = 0
        for worker, first_task in zip(self.workers, tasks):
            write_message(worker.writer, first_task)
            busy_count += 1
        while busy_count:
            try:
                worker, content = self.inbox.get(timeout=POLL_INTERVAL_SECONDS)
            except Empty:
                continue
            if content is None:
                raise WorkerError(f"A worker process ended with exit code {worker.process.wait()}.")
            if isinstance(content, FinishedGame):
                yield content
                continue
            self.load_failures |= content.load_failures
            if task := next(tasks, None):
                write_message(worker.writer, task)
            else:
                busy_count -= 1

    def generate_play_tasks(self, games: Iterator[ScheduledGame], game_count: int) -> Iterator[PlayTask]:
        """Yield tasks of decreasing size: large ones batch well, and small ones balance the workers."""
        share_count = 2 * len(self.workers) - 1
        min_task_size = ceil(game_count / (len(self.workers) * MAX_TASKS_PER_WORKER))
        while game_count > 0:
            task_size = min(max(ceil(game_count / share_count), min_task_size), MAX_GAMES_PER_TASK)
            game_count -= task_size
            yield PlayTask(list(islice(games, task_size)), self.load_failures)

    def stop_workers(self) -> None:
        for worker in self.workers:
            with suppress(OSError):
                worker.writer.close()
        for worker in self.workers:
            worker.process.wait()


def compute_max_host_count(seat_count: int, worker_count: int) -> int:
    """Return how many hosts a worker keeps alive."""
    if seat_count == 1:
        return 1
    return min(max(MAX_TOTAL_HOST_COUNT // worker_count, MIN_HOSTS_PER_WORKER), MAX_HOSTS_PER_WORKER)


def play_games(
    tournament: Tournament, entrants: Sequence[Entrant], options: PoolOptions
) -> Generator[FinishedGame, None, None]:
    """Yield every game of `tournament`, in the order in which they finish."""
    config = tournament.config
    game_count = tournament.count_games(len(entrants))
    worker_count = min(options.worker_count, game_count)
    max_host_count = compute_max_host_count(tournament.seat_count, worker_count)
    private_paths = [path for entrant in entrants for path in entrant.private_paths]
    host_settings = HostSettings(
        config.game_name, options.memory_limit_bytes, options.has_private_directories, private_paths
    )
    settings = WorkerSettings(
        config, list(entrants), host_settings, max_host_count, options.max_games_per_host
    )
    pool = WorkerPool()
    try:
        pool.start_workers(worker_count, settings)
        if worker_count > 1:  # otherwise each worker would wait for a file that hangs on loading
            yield from pool.run_tasks(
                LoadTask(index) for index, entrant in enumerate(entrants) if entrant.path
            )
        games = tournament.generate_games(len(entrants), max_host_count)
        yield from pool.run_tasks(pool.generate_play_tasks(games, game_count))
    finally:
        pool.stop_workers()
