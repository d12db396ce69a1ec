"""A cooperative scheduler for all long-running work, over one injected clock and one interval timer.

A coroutine is a generator. It yields None to let other tasks run, or a clock time in ms to sleep until.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import TypeVar

    T = TypeVar("T")
    Coroutine = Generator[float | None, None, T]

FOREVER = 1e18  # the wake time of a task that sleeps until `Task.wake` is called
IMMEDIATELY = 0  # the wake time of a task that is not sleeping
STALE_TIMER = -1  # differs from every wake time, so the next update sets the timer
TIME_SLICE_MS = 5  # of work before control returns to the browser


def run_to_completion(coroutine: Generator[object, None, T]) -> T:
    """Run `coroutine` synchronously, ignoring what it yields, and return its result."""
    try:
        while True:
            next(coroutine)
    except StopIteration as stop:
        result: T = stop.value
        return result


class Task:
    """A coroutine that has been started on `scheduler`."""

    def __init__(self, scheduler: Scheduler, coroutine: Coroutine[object]) -> None:
        self.scheduler = scheduler
        self.coroutine = coroutine
        self.wake_time: float = IMMEDIATELY

    def wake(self, wake_time: float = IMMEDIATELY) -> None:
        """Make the task run no later than `wake_time`."""
        if wake_time < self.wake_time:
            self.wake_time = wake_time
            self.scheduler.update_timer()

    def cancel(self) -> None:
        """Remove the task from the scheduler. This is idempotent."""
        if self in self.scheduler.tasks:
            self.scheduler.tasks.remove(self)
            self.scheduler.update_timer()


class Scheduler:
    """Runs tasks in time slices. `get_time_ms()` reads the clock.

    `set_timer(period_ms)` must arrange a call of `run_due_tasks` every `period_ms`, or none for None.
    """

    def __init__(self, get_time_ms: Callable[[], float], set_timer: Callable[[int | None], object]) -> None:
        self.get_time_ms = get_time_ms
        self.set_timer = set_timer
        self.tasks: list[Task] = []
        self.current_task: Task | None = None
        self.timer_wake_time = FOREVER  # the wake time for which the timer is set

    def start(self, coroutine: Coroutine[object]) -> Task:
        """Schedule `coroutine`, which first runs at the next timer call."""
        task = Task(self, coroutine)
        self.tasks.append(task)
        self.update_timer()
        return task

    def update_timer(self) -> None:
        """Set the timer for the earliest wake time. While a task runs, `run_due_tasks` does so afterwards."""
        if self.current_task:
            return
        wake_time = FOREVER
        for task in self.tasks:
            if task.wake_time < wake_time:
                wake_time = task.wake_time
        if wake_time != self.timer_wake_time:
            self.timer_wake_time = wake_time
            self.set_timer(None if wake_time == FOREVER else max(0, int(wake_time - self.get_time_ms() + 1)))

    def run_due_tasks(self) -> None:
        """Run due tasks for one time slice: first those whose sleep has ended, then the rest round-robin."""
        time = self.get_time_ms()
        slice_end_time = time + TIME_SLICE_MS
        try:
            while time < slice_end_time and not self.current_task:
                due_tasks = [task for task in self.tasks if task.wake_time <= time]
                if not due_tasks:
                    break
                timed_tasks = [task for task in due_tasks if task.wake_time != IMMEDIATELY]
                self.run_task((timed_tasks or due_tasks)[0], slice_end_time)
                time = self.get_time_ms()
        finally:
            if self.timer_wake_time != IMMEDIATELY:  # the timer repeats, so only a period of 0 stays valid
                self.timer_wake_time = STALE_TIMER
            self.update_timer()

    def run_task(self, task: Task, slice_end_time: float) -> None:
        """Run `task` until it sleeps, returns or is cancelled, or until `slice_end_time`."""
        self.current_task = task
        self.tasks.remove(task)
        self.tasks.append(task)
        task.wake_time = FOREVER  # so that a call of `wake` while it runs is kept
        get_time_ms = self.get_time_ms
        try:
            wake_time = next(task.coroutine)
            while wake_time is None and get_time_ms() < slice_end_time and task in self.tasks:
                wake_time = next(task.coroutine)
            task.wake_time = min(task.wake_time, wake_time or IMMEDIATELY)
        except StopIteration:
            task.cancel()
        except Exception:
            task.cancel()
            raise
        finally:
            self.current_task = None
