"""Runs coroutines in the web worker for browser/worker_client.py. static/worker.js calls `advance_request`.

A request is the JSON object {"module", "function", "arguments", "reports_progress"}. A response is
{"status", "value"}: the latest progress report with STATUS_RUNNING, or the return value with STATUS_DONE.
"""

from __future__ import annotations

import json
import time

from game.core.cabinet import Later
from game.core.scheduler import Scheduler
from game.web.browser.worker_status import STATUS_DONE, STATUS_RUNNING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine

SLICES_PER_CALL = 4  # garbage is collected only between calls from JavaScript
MAX_REQUEST_AGE = 8  # a request is abandoned once a request id exceeds its own by more than this


class PendingRequest:
    """One request's coroutine, on a scheduler of its own."""

    def __init__(self, request_json: str) -> None:
        self.status = STATUS_RUNNING
        self.value: object = None
        self.scheduler = Scheduler(lambda: time.time() * 1000, lambda _: None)
        self.scheduler.start(self.call_function(request_json))

    def call_function(self, request_json: str) -> Coroutine[None]:
        request = json.loads(request_json)
        arguments = request["arguments"]
        if request["reports_progress"]:
            arguments.append(self.handle_progress)
        self.value = yield from Later(request["module"], request["function"])(*arguments)
        self.status = STATUS_DONE

    def handle_progress(self, progress: object) -> None:
        self.value = progress


pending_requests: dict[int, PendingRequest] = {}


def advance_request(request_id: int, request_json: str) -> str:
    """Run SLICES_PER_CALL time slices of a request, starting it if it is new, and return the response."""
    if request_id not in pending_requests:
        pending_requests[request_id] = PendingRequest(request_json)
        for pending_id in list(pending_requests):
            if pending_id < request_id - MAX_REQUEST_AGE:
                del pending_requests[pending_id]
    request = pending_requests[request_id]
    for _ in range(SLICES_PER_CALL):
        request.scheduler.run_due_tasks()
    if request.status == STATUS_DONE:
        del pending_requests[request_id]
    return json.dumps({"status": request.status, "value": request.value})
