"""The foreign function interface to JavaScript: guarded calls, callbacks, listeners and crash reports."""

from __future__ import annotations

import gc
import io
import sys

import js
from jsffi import create_proxy, to_js

from game.core.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Element = Any
    Event = Any

window = js.window
document = js.document
body = document.body
# Looking up a JavaScript function costs as much as calling it, so the frequently called ones are cached.
get_time_ms: Callable[..., float] = js.arcade.getTimeMs  # the current time, or that of the event passed
try_call = js.arcade.tryCall
set_interval = js.setInterval
clear_interval = js.clearInterval

GC_THRESHOLD_BYTES = 600_000  # the default, 16 KB, would collect every few key events
gc.threshold(GC_THRESHOLD_BYTES)  # type: ignore[attr-defined]  # MicroPython only


class JsError(Exception):
    """A JavaScript call threw an exception, or a promise was rejected."""


def call_js(target: Any, member: str, *arguments: object) -> Any:
    """Read the property, or call the method or capitalized constructor, `member` of `target`.

    Returns None for `undefined`. Raises JsError if JavaScript throws, which `except` can't otherwise catch.
    """
    js_arguments = [to_js(value) if type(value) in (list, dict) else value for value in arguments]
    result = try_call(target, member, *js_arguments)
    if hasattr(result, "error"):
        raise JsError(result.error)
    return result.value


def get_native_accessor(interface: str, member: str, descriptor_key: str = "get") -> Any:
    """Return a property's "get" or "set" function, or a method's "value", to call with the object first.

    That is faster than attribute access, which converts the name to a JavaScript string every time.
    """
    descriptor = js.Object.getOwnPropertyDescriptor(getattr(js, interface).prototype, member)
    return js.Reflect.get(descriptor, descriptor_key).call


def get_element(element_id: str) -> Element:
    """Return the element with the id `element_id`, or None."""
    return document.getElementById(element_id)


def format_crash(error: Exception) -> str:
    """Log the traceback of `error`, and return a message with the file and line that raised it."""
    buffer = io.StringIO()
    sys.print_exception(error, buffer)  # type: ignore[attr-defined]  # MicroPython only
    traceback = buffer.getvalue()
    js.console.error(traceback)
    lines = [line.strip() for line in traceback.strip().split("\n")]
    frame_lines = [line for line in lines if line.startswith("File ")]
    return "The game stopped on an unexpected error. " + " ".join([lines[-1] + "."] + frame_lines[-1:])


def show_notice(text: str) -> None:
    """Replace the notice with `text`, which fades out by itself. An empty `text` clears it."""
    container = get_element("message")
    container.textContent = ""
    if text:
        container.appendChild(document.createElement("span")).textContent = text


crash_handlers: list[Callable[[str], None]] = []


def report_crash(message: str) -> None:
    for handler in crash_handlers:
        handler(message)


report_crash_proxy = create_proxy(report_crash)


def create_callback(function: Callable[..., object]) -> Any:
    """Wrap `function` for JavaScript. BadInput shows a notice; other exceptions go to `crash_handlers`."""

    def call_function(*arguments: object) -> None:
        try:
            function(*arguments)
        except BadInput as error:
            show_notice(str(error))
        except Exception as error:
            report_crash(format_crash(error))

    return js.arcade.wrapCallback(create_proxy(call_function), report_crash_proxy)


def add_listener(target: Any, event_type: str, handler: Callable[[Event], object]) -> None:
    """Add a listener for the lifetime of the page. It is not passive, so it may call `preventDefault`."""
    target.addEventListener(event_type, create_callback(handler), to_js({"passive": False}))


def add_key_listener(event_type: str, handler: Callable[[Event, str, float, bool, bool], object]) -> None:
    """Call `handler(event, code, time_ms, has_modifier, is_repeat)`. A modifier is Ctrl, Meta or Alt."""
    document.addEventListener(event_type, js.arcade.unpackKeyEvent(create_callback(handler)))


def add_promise_callbacks(
    promise: Any, on_fulfilled: Callable[..., object], on_rejected: Callable[..., object]
) -> None:
    """Call `promise.then`. A callback receives no argument if the value is `undefined`."""
    promise.then(create_callback(on_fulfilled), create_callback(on_rejected))
