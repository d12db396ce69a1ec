"""The transport between the page and the tournament's referee. It wraps static/workshop/tournament.js."""

from __future__ import annotations

import json

from game.core.errors import BadInput
from game.tournament.client import RefereeRestarted
from game.tournament.limits import MAX_FILE_COUNT, select_uploads
from game.web.browser.bundle_loader import load_script
from game.web.browser.event_loop import await_promise
from game.web.browser.ffi import JsError, call_js, create_callback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Element

ERROR_MESSAGES = {  # by the reason with which tournament.js rejects a request
    "load_failed": "Python could not be loaded. Check your connection, and try again.",
    "crashed": "The referee stopped, perhaps for lack of memory. The results so far are kept. Try again.",
}


class TournamentTransport:
    """The referee starts at the first request after `connect`, and restarts after a failure."""

    def __init__(self) -> None:
        self.script: Any = None  # JavaScript objects
        self.connection: Any = None
        self.unwatch_drops: Any = None

    def load_scripts(self) -> Coroutine[None]:
        yield from load_script("workshop/sandbox")
        self.script = yield from load_script("workshop/tournament")

    def connect(self, progress_bar: Element) -> None:
        """Prepare the connection, once the scripts have loaded. `progress_bar` shows Pyodide's download."""
        self.connection = call_js(self.script, "connect", progress_bar)

    def send_request(self, request: str, uploads: object) -> Coroutine[str]:
        try:
            return str((yield from await_promise(self.connection.sendRequest(request, uploads))))
        except JsError as error:
            raise RefereeRestarted(ERROR_MESSAGES.get(str(error), ERROR_MESSAGES["crashed"]))

    def close(self) -> None:
        """Also break the reference cycle through the drop listener, which no garbage collector sees."""
        self.connection.close()
        self.unwatch_drops()

    def watch_drops(self, element: Element, on_drop: Callable[[Any], object]) -> None:
        """Call `on_drop` with a promise for `read_uploads` whenever files are dropped on `element`."""
        self.unwatch_drops = call_js(
            self.script, "watchDrops", element, MAX_FILE_COUNT, create_callback(on_drop)
        )

    def list_input_files(self, file_input: Element) -> Any:
        """Return a promise for `read_uploads`, and clear `file_input` so that it can fire again."""
        promise = call_js(self.script, "listInputFiles", file_input)
        file_input.value = ""
        return promise

    def read_uploads(self, promise: Any) -> Coroutine[tuple[list[str], object]]:
        """Return the paths and contents of the files that may belong to bots. Sizes are checked first."""
        try:
            upload_list = yield from await_promise(promise)
            sizes_by_path = json.loads(upload_list.manifest)
            indexes = select_uploads(sizes_by_path)
            contents = yield from await_promise(call_js(upload_list, "read", indexes))
        except JsError:
            raise BadInput("One of those files can’t be read.")
        return [sizes_by_path[index][0] for index in indexes], contents
