"""The "Loading Python" indicator of the workshop."""

from __future__ import annotations

from game.web.browser.ffi import get_element
from game.web.widgets.markup import create_element
from game.workshop.protocol import SandboxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.web.browser.sandbox import SandboxTransport
    from game.web.widgets.markup import Html


class SandboxIndicator:
    """Forwards requests to `transport`, and is visible while one waits for the sandbox to start."""

    def __init__(self, transport: SandboxTransport) -> None:
        self.transport = transport
        self.is_sandbox_ready = False

    def render(self) -> Html:
        progress_bar = create_element("progress", id="download", value="0")
        return create_element("label", "Loading Python…", progress_bar, id="starting")

    def attach(self) -> None:
        self.transport.connect(get_element("download"))

    def send_request(self, request: str) -> Coroutine[str]:
        if not self.is_sandbox_ready:
            get_element("starting").hidden = False
        try:
            response = yield from self.transport.send_request(request)
        except SandboxError:
            self.is_sandbox_ready = False
            get_element("starting").hidden = True
            raise
        if not self.is_sandbox_ready:
            self.is_sandbox_ready = True
            get_element("starting").hidden = True
        return response
