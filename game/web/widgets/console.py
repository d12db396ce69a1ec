"""The workshop's console: the end of a bot's printed output, followed by any error and its explanation."""

from __future__ import annotations

from game.web.browser.ffi import get_element, get_time_ms
from game.web.browser.page import announce_to_screen_reader
from game.web.widgets.markup import create_element, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.scheduler import Coroutine
    from game.web.widgets.markup import Html

MAX_OUTPUT_LENGTH = 12_000  # characters
UPDATE_INTERVAL_MS = 30


class Console:
    """Buffers output and throttles DOM updates, so a bot can print at any rate."""

    def __init__(self, start_task: Callable[[Coroutine[None]], object]) -> None:
        self.start_task = start_task
        self.output_chunks: list[str] = []
        self.error_message = ""
        self.explanation = ""
        self.is_dirty = False
        self.is_update_scheduled = False

    def render(self) -> Html:
        return create_element(
            "div", id="console", role="log", aria_label="What your bot prints", aria_live="off", tabindex="0"
        )

    def clear(self) -> None:
        """Discard the output and the error. The DOM changes at the next `update`."""
        self.output_chunks = []
        self.error_message = ""
        self.explanation = ""
        self.is_dirty = True

    def write_output(self, text: str) -> None:
        self.output_chunks.append(text)
        self.is_dirty = True
        if not self.is_update_scheduled:
            self.is_update_scheduled = True
            self.start_task(self.run_throttled_update())

    def run_throttled_update(self) -> Coroutine[None]:
        self.update()
        yield get_time_ms() + UPDATE_INTERVAL_MS
        self.update()
        self.is_update_scheduled = False

    def show_error(self, message: str, explanation: str = "") -> None:
        """Show `message` and `explanation` after the output. Announce the last line and `explanation`."""
        self.error_message = message
        self.explanation = explanation
        self.is_dirty = True
        self.update()
        announce_to_screen_reader((message.split("\n")[-1] + " " + explanation).strip())

    def update(self) -> None:
        """Write any changes to the DOM."""
        if not self.is_dirty:
            return
        self.is_dirty = False
        output = "".join(self.output_chunks)
        if len(output) > MAX_OUTPUT_LENGTH:
            output = "…" + output[-MAX_OUTPUT_LENGTH:]
        self.output_chunks = [output]
        if output and self.error_message and not output.endswith("\n"):
            output += "\n"
        explanation = [create_element("span", self.explanation, id="explanation")] if self.explanation else []
        content = create_element("pre", output, create_element("strong", self.error_message), explanation)
        set_children(get_element("console"), content if output or self.error_message else ())
