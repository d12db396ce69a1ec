"""Connects the coroutine scheduler to the browser's timers and promises."""

from __future__ import annotations

import js

from game.core.scheduler import FOREVER, Scheduler
from game.web.browser.ffi import (
    JsError,
    add_promise_callbacks,
    clear_interval,
    create_callback,
    get_time_ms,
    set_interval,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from game.core.scheduler import Coroutine, Task


class Signal:
    """A queue of values that callbacks add to and one coroutine waits on."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.waiting_task: Task | None = None

    def fire(self, value: object) -> None:
        """Queue `value` and wake the waiting task."""
        self.values.append(value)
        if self.waiting_task:
            self.waiting_task.wake()

    def wait(self) -> Coroutine[Any]:
        """Suspend until a value is queued, and return the oldest."""
        while not self.values:
            self.waiting_task = scheduler.current_task  # a paused coroutine resumes as a new task
            yield FOREVER
        return self.values.pop(0)


def await_promise(promise: Any) -> Coroutine[Any]:
    """Suspend until `promise` settles. Return its value, or raise JsError if it is rejected."""
    signal = Signal()
    add_promise_callbacks(
        promise,
        lambda value=None: signal.fire((value, False)),
        lambda reason=None: signal.fire((reason, True)),
    )
    value, is_rejected = yield from signal.wait()
    if is_rejected:
        raise JsError(js.String(value))
    return value


class IntervalTimer:
    """Calls `function` periodically. It owns at most one `setInterval` timer at a time."""

    def __init__(self, function: Callable[[], object]) -> None:
        self.callback = create_callback(function)
        self.interval_id = 0

    def set_period(self, period_ms: int | None) -> None:
        """Restart the timer with `period_ms`, or stop it if that is None."""
        if self.interval_id:
            clear_interval(self.interval_id)
        self.interval_id = 0 if period_ms is None else set_interval(self.callback, period_ms)


scheduler: Scheduler = Scheduler(get_time_ms, IntervalTimer(lambda: scheduler.run_due_tasks()).set_period)
