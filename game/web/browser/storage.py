"""The profile's store in the browser. It wraps static/storage.js, which keeps values off Python's heap."""

from __future__ import annotations

from game.profile.records import KEY_PREFIX as RECORD_KEY_PREFIX
from game.web.browser.ffi import (
    JsError,
    add_promise_callbacks,
    call_js,
    create_callback,
    get_element,
    show_notice,
    window,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

INCOMPLETE_MESSAGE = (
    "This browser’s database didn’t open, so replays and other large items are missing from this visit "
    "and from its backups. Reload to try again."
)


class Storage:
    """A value that the browser rejects stays in memory for this visit, and the page shows a warning."""

    def __init__(self, handle_change: Callable[[], object]) -> None:
        """`handle_change` is called after another tab has changed the stored values."""
        self.store = window.arcade.store
        self.has_requested_persistence = False
        self.has_unsaved_values = False
        self.store.subscribe(create_callback(handle_change), create_callback(self.handle_unsaved))

    def get(self, key: str) -> str | None:
        value: str | None = call_js(self.store, "get", key)
        return value

    def put(self, key: str, value: str) -> bool:
        """Write `value` under `key`, and return whether it was persisted."""
        if not call_js(self.store, "put", key, value):
            self.handle_unsaved(True)  # synchronously, so that the caller's own notice replaces this one
            return False
        if key.startswith(RECORD_KEY_PREFIX) and not self.has_requested_persistence:
            self.has_requested_persistence = True
            call_storage_manager("persist", lambda _: None)
        return True

    def remove(self, key: str) -> None:
        call_js(self.store, "remove", key)

    def keys(self, prefix: str) -> list[str]:
        """Return what follows `prefix` in each key that starts with it."""
        return str(call_js(self.store, "listKeys", prefix)).split("\n")[:-1]

    def group_keys(self, prefix: str) -> dict[str, list[str]]:
        """Return `keys(prefix)`, grouped by what precedes their first space. JavaScript sorts each group."""
        lines = str(call_js(self.store, "listKeyGroups", prefix)).split("\n")[:-1]
        return {fields[0]: fields[1:] for fields in [line.split("\t") for line in lines]}

    def list_newest_keys(self, prefix: str, start: int, stop: int) -> list[str]:
        """Return `keys(prefix)[start:stop]`, newest value first. JavaScript reads and sorts the values."""
        return str(call_js(self.store, "listNewestKeys", prefix, start, stop)).split("\n")[:-1]

    def handle_unsaved(self, has_unsaved_values: bool) -> None:
        if has_unsaved_values == self.has_unsaved_values:
            return
        self.has_unsaved_values = has_unsaved_values
        get_element("unsaved").hidden = not has_unsaved_values
        if has_unsaved_values:
            is_blocked = self.store.isBlocked()
            cause = "This browser blocks storage" if is_blocked else "This browser’s storage is full"
            show_notice(cause + ", so some things aren’t being saved. A backup from Records will hold them.")

    def warn_if_incomplete(self) -> None:
        if self.store.isIncomplete():
            show_notice(INCOMPLETE_MESSAGE)


def call_storage_manager(method: str, on_result: Callable[[bool], object]) -> None:
    """Call `method`, "persist" or "persisted", of `navigator.storage`. Any failure gives the result False."""
    try:
        promise = call_js(call_js(window.navigator, "storage"), method)
        add_promise_callbacks(promise, on_result, lambda _: on_result(False))
    except JsError:
        on_result(False)
