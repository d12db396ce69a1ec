"""The site's entries in the browser's session history.

Each entry's `history.state` is "DEPTH SAVE_NAME" or "DEPTH:SERIES_SCORE SAVE_NAME", so those values
survive a reload.
"""

from __future__ import annotations

from game.web.browser.ffi import JsError, add_listener, call_js, window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.session import Session


MAX_CACHED_DISTANCE = 4  # entries further from the current one lose their scroll offset, focus and session


class HistoryEntry:
    """What is restored when the player returns to an entry. The site's first entry has `depth` 0."""

    def __init__(self, depth: int, save_name: str = "", series_score: str = "") -> None:
        self.depth = depth
        self.save_name = save_name
        self.series_score = series_score  # each seat's win count in a series of matches, such as "0,2"
        self.scroll_y = 0
        self.exit_route = ""  # the route that the player navigated to from this entry
        self.session: Session | None = None
        self.review: object = None  # the review screen's analysis, whose class belongs to a game
        self.evaluation: object = None  # the workshop's Test results, whose class loads with that screen


class History:
    """Tracks the current entry, and calls `on_navigate` whenever a route is to be opened."""

    def __init__(self, on_navigate: Callable[[], None]) -> None:
        self.on_navigate = on_navigate
        self.current_entry = HistoryEntry(-1)
        self.entries_by_depth: dict[int, HistoryEntry] = {}
        window.history.scrollRestoration = "manual"
        add_listener(window, "hashchange", lambda _: self.open_current_route())

    def get_route(self) -> str:
        return str(window.location.hash[1:])

    def open_current_route(self, save_name: str = "") -> None:
        """Make the browser's current entry `current_entry`, and call `on_navigate`."""
        previous_entry = self.current_entry
        state = str(window.history.state or "")
        is_new_entry = not state
        header, _, stored_save_name = state.partition(" ")
        depth_text, _, series_score = header.partition(":")
        depth = int(depth_text) if depth_text.isdigit() else previous_entry.depth + 1
        if previous_entry.depth >= 0:  # reading `scrollY` forces a layout, which would delay startup
            previous_entry.scroll_y = window.scrollY
        previous_entry.exit_route = self.get_route() if is_new_entry else ""
        for cached_depth in list(self.entries_by_depth):
            is_overwritten = is_new_entry and cached_depth >= depth
            if is_overwritten or abs(cached_depth - depth) > MAX_CACHED_DISTANCE:
                del self.entries_by_depth[cached_depth]
        if depth == previous_entry.depth or depth not in self.entries_by_depth:
            self.entries_by_depth[depth] = HistoryEntry(depth, save_name or stored_save_name, series_score)
        self.current_entry = self.entries_by_depth[depth]
        self.replace_state(self.current_entry.save_name)
        self.on_navigate()

    def replace_state(self, save_name: str, route: str | None = None) -> None:
        """Set the current entry's `save_name` and, if given, its `route`, without opening that route."""
        entry = self.current_entry
        entry.save_name = save_name
        header = f"{entry.depth}:{entry.series_score}" if entry.series_score else str(entry.depth)
        url = None if route is None else "#" + route
        try:
            call_js(window.history, "replaceState", f"{header} {save_name}", "", url)
        except JsError:
            return  # browsers rate-limit `replaceState`; the next call writes the current values

    def set_save_name(self, entry: HistoryEntry, save_name: str) -> None:
        """Set the `save_name` of `entry`, which need not be the current entry."""
        entry.save_name = save_name
        if entry is self.current_entry:
            self.replace_state(save_name)

    def set_series_score(self, entry: HistoryEntry, series_score: str) -> None:
        """Set the `series_score` of `entry`, which need not be the current entry."""
        entry.series_score = series_score
        if entry is self.current_entry:
            self.replace_state(entry.save_name)

    def navigate(self, route: str, save_name: str = "") -> None:
        """Push an entry for `route` and open it."""
        call_js(window.history, "pushState", None, "", "#" + route)
        self.open_current_route(save_name)

    def go_back(self, parent_route: str) -> None:
        """Open the previous entry or, if that belongs to another site, `parent_route`."""
        if self.current_entry.depth > 0:
            window.history.back()
        else:
            self.current_entry.series_score = ""
            self.replace_state("", parent_route)
            self.open_current_route()
