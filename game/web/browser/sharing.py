"""Import and export through the clipboard, the Web Share API and files."""

from __future__ import annotations

from game.core.errors import BadInput
from game.web.browser.event_loop import await_promise
from game.web.browser.ffi import (
    JsError,
    add_promise_callbacks,
    call_js,
    document,
    get_element,
    show_notice,
    window,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Element

BYTES_PER_MEGABYTE = 1_000_000

last_download_url = ""  # revoked by the next download, as the browser may still be reading it until then


def get_route_url(route: str) -> str:
    """Return the absolute URL that opens `route`."""
    return f"{window.location.origin}{window.location.pathname}#{route}"


def show_copy_dialog(text: str) -> None:
    """Show `text` selected in a dialog, for the player to copy."""
    dialog = get_element("copy")
    text_area = dialog.querySelector("textarea")
    text_area.value = text
    call_js(dialog, "showModal")
    text_area.select()


def copy_to_clipboard(text: str, description: str) -> None:
    """Copy `text` and show a notice that names `description`. Without clipboard access, show a dialog."""
    clipboard = call_js(window.navigator, "clipboard")
    if clipboard is None:
        show_copy_dialog(text)
    else:
        add_promise_callbacks(
            clipboard.writeText(text),
            lambda *_: show_notice(f"Copied the {description}."),
            lambda *_: show_copy_dialog(text),
        )


def share_link(route: str, message: str = "") -> None:
    """Share `message` and the URL of `route`: by the share sheet on a touch device, else by the clipboard."""
    text = (message + " " + get_route_url(route)).strip()

    def handle_rejection(error: Any) -> None:
        if error.name != "AbortError":  # AbortError means that the player closed the share sheet
            copy_to_clipboard(text, "link")

    if hasattr(window.navigator, "share") and window.matchMedia("(pointer: coarse)").matches:
        share_data = {"text": text} if message else {"title": document.title, "url": text}
        promise = call_js(window.navigator, "share", share_data)
        add_promise_callbacks(promise, lambda *_: None, handle_rejection)
    else:
        copy_to_clipboard(text, "link")


def download_file(filename: str, text: str) -> None:
    """Have the browser save `text` as the file `filename`."""
    global last_download_url
    window.URL.revokeObjectURL(last_download_url)
    last_download_url = window.URL.createObjectURL(call_js(window, "Blob", [text]))
    anchor = document.createElement("a")
    anchor.href = last_download_url
    anchor.download = filename
    anchor.click()


def read_file(file_input: Element, max_bytes: int) -> Coroutine[str]:
    """Return the text of the file in `file_input`, without a byte-order mark. It must be valid UTF-8."""
    file = file_input.files.item(0)
    file_input.value = ""  # so that selecting the same file again fires a change event
    if not 0 <= file.size <= max_bytes:  # a size of 2 GB or more can wrap to a negative number
        raise BadInput(f"That file is too large: the limit is {max_bytes // BYTES_PER_MEGABYTE} MB.")
    try:
        content = yield from await_promise(file.arrayBuffer())
    except JsError:
        raise BadInput("That file can’t be read.")
    try:
        decoder = call_js(window, "TextDecoder", "utf-8", {"fatal": True})
        return str(call_js(decoder, "decode", content))
    except JsError:
        raise BadInput("That file is not valid UTF-8 text.")
