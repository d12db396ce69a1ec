"""One value in `sessionStorage`, which survives a reload and is private to its tab."""

from __future__ import annotations

from game.web.browser.ffi import JsError, call_js, window


class TabValue:
    """Where storage is blocked or full, the value reads as "" and a reload loses it."""

    def __init__(self, name: str) -> None:
        self.key = window.arcade.prefix + name
        try:
            self.storage = call_js(window, "sessionStorage")
        except JsError:
            self.storage = None

    def read(self) -> str:
        try:
            return str(call_js(self.storage, "getItem", self.key) or "")
        except JsError:
            return ""

    def write(self, text: str) -> None:
        try:
            call_js(self.storage, "setItem", self.key, text)
        except JsError:
            self.remove()  # an outdated value is worse than none

    def remove(self) -> None:
        try:
            call_js(self.storage, "removeItem", self.key)
        except JsError:
            return  # storage is blocked, so it holds no value
