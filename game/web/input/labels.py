"""Key labels. Keys are bound by physical position, so any layout works, and labelled by what they type."""

from __future__ import annotations

from game.web.browser.ffi import JsError, add_promise_callbacks, call_js, get_element, window
from game.web.input.keyboard_layout import format_key_code, guess_layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.profile.settings import Settings

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class KeyLabels:
    """Learns labels from the Keyboard Map API and from key events, and stores them as setting "layout"."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.observed_labels: dict[str, str] = {}
        for entry in settings["layout"]:
            code, _, label = entry.partition("=")
            self.observed_labels[code] = label
        self.last_typed_keys: dict[str, str] = {}  # by code; lets `record_typed_key` return early
        self.labels = self.build_labels()
        try:
            promise = call_js(call_js(window.navigator, "keyboard"), "getLayoutMap")
            add_promise_callbacks(promise, self.handle_layout_map, lambda _: None)
        except JsError:
            return  # the Keyboard Map API is unavailable

    def build_labels(self) -> dict[str, str]:
        return guess_layout(str(window.navigator.language), self.observed_labels) | self.observed_labels

    def handle_layout_map(self, layout_map: Any) -> None:
        for letter in LETTERS:
            code = "Key" + letter
            self.record_typed_key(code, call_js(layout_map, "get", code) or "")

    def record_typed_key(self, code: str, key: str) -> None:
        """Record that `code` types `key`. If that changes its label, update the key caps on the screen."""
        if self.last_typed_keys.get(code) == key or len(key) != 1 or key == " " or not code.isalpha():
            return
        self.last_typed_keys[code] = key
        # MicroPython's `str.upper` handles only ASCII.
        label = key.upper() if key < "~" else window.Object(key).toUpperCase()
        if label != self.get_label(code):
            self.observed_labels[code] = label
            self.labels = self.build_labels()
            self.settings["layout"] = ["=".join(pair) for pair in sorted(self.observed_labels.items())]
            self.update_key_caps()

    def update_key_caps(self) -> None:
        key_caps = get_element("screen").querySelectorAll("kbd[data-code]")
        for index in range(key_caps.length):
            key_cap = key_caps.item(index)
            key_cap.textContent = self.get_label(key_cap.getAttribute("data-code"))

    def get_label(self, code: str) -> str:
        """Return the label of the key or gamepad button `code`."""
        return self.labels[code] if code in self.labels else format_key_code(code)
