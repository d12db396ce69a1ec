"""Runs coroutines in a web worker, where they can't delay key events. Arguments and results are JSON."""

from __future__ import annotations

import json

from jsffi import to_js

from game.core.cabinet import Later
from game.core.errors import BadInput
from game.web.browser.bundle_loader import get_asset_url
from game.web.browser.event_loop import Signal, scheduler
from game.web.browser.ffi import JsError, add_listener, call_js, get_time_ms, window
from game.web.browser.worker_status import STATUS_DONE, STATUS_EXCEPTION, STATUS_LOADED, STATUS_UNAVAILABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.scheduler import Coroutine, Task
    from game.web.browser.ffi import Event

# Never called: the site builder makes a bundle for each module that a `Later` names.
WORKER_ENTRY_POINT = Later("game.web.worker", "advance_request")
UNAVAILABLE_MESSAGE = "The bot could not be started. Check your connection, and try again."
LOAD_REQUEST_ID = 0  # of a message that only imports a module
LOAD_TIMEOUT_MS = 3000


class WorkerClient:
    """Starts the worker on first use, and again after a failure. web/worker.py describes the messages."""

    def __init__(self) -> None:
        self.worker: Any = None
        self.last_request_id = LOAD_REQUEST_ID
        self.response_signals: dict[int, Signal] = {}  # by request id
        self.is_module_loaded: dict[str, bool] = {}  # for each module requested from the current worker
        self.waiting_task: Task | None = None  # in `wait_until_loaded`

    def start_worker(self) -> None:
        if self.worker is None:
            self.worker = call_js(window, "Worker", get_asset_url("worker.js"), {"type": "module"})
            add_listener(self.worker, "message", self.handle_message)
            add_listener(self.worker, "error", lambda _: self.terminate_worker())

    def terminate_worker(self) -> None:
        """Discard the worker, and answer every pending request with STATUS_UNAVAILABLE."""
        if self.worker:
            self.worker.terminate()
        self.worker = None
        self.is_module_loaded = {}
        self.wake_waiting_task()
        while self.response_signals:
            _, signal = self.response_signals.popitem()
            signal.fire({"status": STATUS_UNAVAILABLE, "value": None})

    def post_request(self, request_id: int, module: str, request_json: str) -> None:
        self.worker.postMessage(to_js({"requestId": request_id, "module": module, "request": request_json}))

    def handle_message(self, event: Event) -> None:
        message = event.data
        request_id = message.requestId
        if request_id == LOAD_REQUEST_ID:
            self.handle_load_response(json.loads(message.response))
        elif request_id in self.response_signals:
            self.response_signals.pop(request_id).fire(json.loads(message.response))

    def handle_load_response(self, response: dict[str, str]) -> None:
        if response["status"] == STATUS_LOADED:
            self.is_module_loaded[response["value"]] = True
            self.wake_waiting_task()
        else:
            self.terminate_worker()

    def wake_waiting_task(self) -> None:
        if self.waiting_task:
            self.waiting_task.wake()
            self.waiting_task = None

    def preload(self, function: Later) -> bool:
        """Start to load the module of `function` in the worker if necessary. Return whether it is loaded."""
        if function.module not in self.is_module_loaded:
            try:
                self.start_worker()
            except JsError:
                return False
            self.is_module_loaded[function.module] = False
            self.post_request(LOAD_REQUEST_ID, function.module, "")
        return self.is_module_loaded[function.module]

    def wait_until_loaded(self, function: Later) -> Coroutine[None]:
        """Wait until the module of `function` loads, the worker fails or LOAD_TIMEOUT_MS passes."""
        deadline_ms = get_time_ms() + LOAD_TIMEOUT_MS
        self.preload(function)
        while self.is_module_loaded.get(function.module) is False and get_time_ms() < deadline_ms:
            self.waiting_task = scheduler.current_task
            yield deadline_ms

    def call(self, function: Later, *arguments: Any) -> Coroutine[Any]:
        """Run the coroutine `function(*arguments)` in the worker, and return its result.

        It advances only while this coroutine does. If the last argument is callable, it is a progress
        callback, and periodically receives the latest report. Raises RuntimeError if `function` raises an
        exception, and BadInput if the worker is unavailable.
        """
        handle_progress = None
        if arguments and callable(arguments[-1]):
            handle_progress = arguments[-1]
            arguments = arguments[:-1]
        request_json = json.dumps(
            {
                "module": function.module,
                "function": function.name,
                "arguments": arguments,
                "reports_progress": handle_progress is not None,
            }
        )
        self.preload(function)
        self.last_request_id += 1
        request_id = self.last_request_id
        worker = self.worker
        while worker and self.worker is worker:
            signal = Signal()
            self.response_signals[request_id] = signal
            self.post_request(request_id, function.module, request_json)
            response = yield from signal.wait()
            status = response["status"]
            if status == STATUS_DONE:
                return response["value"]
            if status == STATUS_EXCEPTION:
                raise RuntimeError(response["value"])
            if status == STATUS_UNAVAILABLE:
                if self.worker is worker:
                    self.terminate_worker()
            elif handle_progress and response["value"]:
                handle_progress(response["value"])
        raise BadInput(UNAVAILABLE_MESSAGE)


worker_client = WorkerClient()
call_in_worker = worker_client.call


def get_worker_client() -> WorkerClient:
    """Return the shared client. A `Later` can name this function, to load this module lazily."""
    return worker_client
