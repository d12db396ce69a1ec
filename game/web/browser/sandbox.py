"""The transport between the page and the sandbox. It wraps static/workshop/sandbox.js."""

from __future__ import annotations

from game.web.browser.bundle_loader import load_script
from game.web.browser.event_loop import await_promise
from game.web.browser.ffi import JsError, call_js, window
from game.workshop.protocol import INVALID_RESPONSE_MESSAGE, SandboxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Element

ERROR_MESSAGES = {  # by the reason with which sandbox.js rejects a request
    "load_failed": "Python could not be loaded. Check your connection, and press Run to try again.",
    "timeout": "Stopped: your bot would not finish one answer. Is there a loop that never ends?",
}


def load_sandbox_script() -> Coroutine[None]:
    """Load the script that `SandboxTransport` needs. It starts Pyodide's download at once."""
    yield from load_script("workshop/sandbox")


class SandboxTransport:
    """The sandbox starts at the first request after `connect`, and restarts after a failure."""

    def __init__(self) -> None:
        self.connection: Any = None  # a JavaScript object
        self.last_promise: Any = None  # of the latest request, until a task has received its response

    def connect(self, progress_bar: Element) -> None:
        """Prepare the connection, once the script has loaded. `progress_bar` shows Pyodide's download."""
        self.connection = call_js(window.arcade, "sandbox", progress_bar)

    def send_request(self, request: str) -> Coroutine[str]:
        """Wait for any slow request first, so that a task which is cancelled meanwhile sends nothing."""
        backlog = None if self.last_promise is None else self.connection.getBacklog()
        if backlog is not None:
            yield from await_promise(backlog)
        promise = self.connection.sendRequest(request)
        self.last_promise = promise
        try:
            response = yield from await_promise(promise)
        except JsError as error:
            raise SandboxError(ERROR_MESSAGES.get(str(error), INVALID_RESPONSE_MESSAGE))
        if self.last_promise is promise:
            self.last_promise = None
        return response or ""

    def close(self) -> None:
        self.connection.close()
