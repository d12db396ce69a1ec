"""The panel of one run: its progress and controls, above the standings, the grid or a list of games."""

from __future__ import annotations

from game.web.browser.ffi import get_element
from game.web.browser.page import announce_to_screen_reader
from game.web.browser.sharing import download_file
from game.web.widgets.markup import create_element, render_button, render_select
from game.web.widgets.tournament_layout import update_container
from game.web.widgets.tournament_tables import render_games, render_grid, render_standings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.scheduler import Coroutine
    from game.tournament.client import RunSession
    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Content, Handlers, Html

STANDINGS = "standings"
GRID = "grid"
GAMES = "games"
TAB_LABELS = ((STANDINGS, "Standings"), (GRID, "Head to head"), (GAMES, "Games"))
ANY_OPPONENT = "any"
EXPORT_METHODS = {"csv": "format_csv", "json": "format_json"}  # by file extension


class RunPanel:
    """Shows and controls `session` until `close`. `start_task` runs its requests."""

    def __init__(self, session: RunSession, start_task: Callable[[Coroutine[None]], object]) -> None:
        self.session = session
        self.start_task = start_task
        self.is_closed = False
        self.is_polling = False
        self.tab = STANDINGS
        self.rendered_controls_state: tuple[bool, ...] = ()
        self.rendered_finished_count = -1
        # The filter of the list of games.
        self.entrant_index = 0
        self.opponent_index: int | None = None
        self.has_failures_only = False
        self.page_index = 0

    def render(self) -> Html:
        session = self.session
        summary = create_element(
            "section.panel.run-summary",
            create_element("h2", session.run.settings.format_title()),
            create_element(
                "progress", id="tournament-progress", max=str(session.game_count), aria_label="Games played"
            ),
            create_element("p", id="tournament-status"),
            create_element("div.row", id="run-controls"),
        )
        results = create_element(
            "section.panel", create_element("div.row", id="tabs"), create_element("div", id="tab-content")
        )
        return create_element("div.run", summary, results)

    def attach(self, should_play: bool) -> None:
        self.update_tabs()
        self.set_running(should_play)

    def close(self) -> None:
        """Stop the games. The results that are still on their way are stored."""
        self.is_closed = True
        self.session.is_running = False

    def set_running(self, is_running: bool) -> None:
        self.session.is_running = is_running
        self.update()
        if not self.is_polling:
            self.is_polling = True
            self.start_task(self.poll_session())

    def poll_session(self) -> Coroutine[None]:
        try:
            yield from self.session.play_games(self.update)
        finally:
            self.is_polling = False
        if self.session.is_complete() and not self.is_closed:
            announce_to_screen_reader(self.format_status())

    # Rendering

    def format_status(self) -> str:
        session = self.session
        if not session.rows:
            return "Starting…"
        if session.is_complete():
            return f"Finished. Games played: {session.game_count:,}."
        prefix = "" if session.is_running else "Stopped at "
        return f"{prefix}{session.finished_count:,} of {session.game_count:,} games"

    def render_controls(self) -> Content:
        session = self.session
        buttons = []
        if session.is_running:
            buttons.append(render_button("Stop", "stop_tournament", id="stop-tournament"))
        elif not session.is_complete():
            buttons.append(render_button("Resume", "resume_tournament", "primary", id="start-tournament"))
        if session.finished_count and not session.is_running and len(session.names) > 1:
            buttons.append(
                render_button(
                    "Knockout", "open_knockout", "primary" if session.is_complete() else "", id="knockout"
                )
            )
        if session.rows:
            buttons += [
                render_button(extension.upper(), "export_results", id="export-" + extension, value=extension)
                for extension in sorted(EXPORT_METHODS)
            ]
        return [buttons, render_button("New tournament", "back", "quiet", id="new-tournament")]

    def update(self) -> None:
        """Show the session's progress. Parts that haven't changed stay, so that a click on them counts."""
        if self.is_closed:
            return
        session = self.session
        get_element("tournament-status").textContent = self.format_status()
        get_element("tournament-progress").value = session.finished_count
        controls_state = (
            session.is_running,
            session.is_complete(),
            bool(session.finished_count),
            bool(session.rows),
        )
        if controls_state != self.rendered_controls_state:
            self.rendered_controls_state = controls_state
            update_container("run-controls", self.render_controls())
        if session.rows and session.finished_count != self.rendered_finished_count:
            self.rendered_finished_count = session.finished_count
            if self.tab != GAMES or not session.is_running:  # a traceback stays still while it is read
                self.update_tab_content()

    def render_game_filter(self) -> Content:
        names = list(enumerate(self.session.names))
        any_opponent: list[tuple[object, str]] = [(ANY_OPPONENT, "Any opponent")]
        opponent = ANY_OPPONENT if self.opponent_index is None else self.opponent_index
        return [
            render_select(names, self.entrant_index, "show_games", id="games-of", aria_label="Entrant"),
            render_select(
                any_opponent + list(names),
                opponent,
                "select_opponent",
                id="games-against",
                aria_label="Opponent",
            ),
            render_button(
                "Failures only",
                "toggle_failures",
                id="failures-only",
                aria_pressed="true" if self.has_failures_only else "false",
            ),
        ]

    def update_tabs(self) -> None:
        tabs = [
            render_button(
                label,
                "select_tab",
                value=tab,
                id="tab-" + tab,
                aria_pressed="true" if tab == self.tab else "false",
            )
            for tab, label in TAB_LABELS
        ]
        update_container(
            "tabs",
            [tabs, create_element("div.row.filter", self.render_game_filter()) if self.tab == GAMES else ()],
        )

    def update_tab_content(self) -> None:
        if self.tab != STANDINGS:
            self.start_task(self.load_tab_content(self.tab))
        elif self.session.rows:
            update_container("tab-content", create_element("div.scroller", render_standings(self.session)))

    def load_tab_content(self, tab: str) -> Coroutine[None]:
        session = self.session
        if tab == GRID:
            grid = yield from session.call_method("compute_grid")
            content = render_grid(session, grid["entrant_indexes"], grid["rows"])
        else:
            page_index = self.page_index
            games, page_count = yield from session.list_games(
                self.entrant_index, self.opponent_index, self.has_failures_only, page_index
            )
            content = render_games(session, games, page_index, page_count)
        if tab == self.tab and not self.is_closed:
            update_container("tab-content", content)

    # Commands

    def select_tab(self, tab: str, page_index: int = 0) -> None:
        self.tab = tab
        self.page_index = page_index
        self.update_tabs()
        self.update_tab_content()

    def show_games(self, entrant_index: int, opponent_index: int | None, has_failures_only: bool) -> None:
        self.entrant_index = entrant_index
        self.opponent_index = opponent_index
        self.has_failures_only = has_failures_only
        self.select_tab(GAMES)

    def create_handlers(self) -> Handlers:
        return {
            "stop_tournament": lambda _: self.set_running(False),
            "resume_tournament": lambda _: self.set_running(True),
            "export_results": self.handle_export_click,
            "select_tab": lambda button: self.select_tab(button.value),
            "turn_page": lambda button: self.select_tab(GAMES, int(button.value)),
            "show_games": lambda element: self.show_games(int(element.value), None, False),
            "show_failures": lambda button: self.show_games(int(button.value), None, True),
            "show_pair": self.handle_pair_click,
            "select_opponent": self.handle_opponent_change,
            "toggle_failures": self.handle_failures_click,
        }

    def handle_pair_click(self, button: Element) -> None:
        entrant_index, opponent_index = button.value.split()
        self.show_games(int(entrant_index), int(opponent_index), False)

    def handle_opponent_change(self, select: Element) -> None:
        opponent_index = None if select.value == ANY_OPPONENT else int(select.value)
        self.show_games(self.entrant_index, opponent_index, self.has_failures_only)

    def handle_failures_click(self, _: Element) -> None:
        self.show_games(self.entrant_index, self.opponent_index, not self.has_failures_only)

    def handle_export_click(self, button: Element) -> None:
        self.start_task(self.export_results(button.value))

    def export_results(self, extension: str) -> Coroutine[None]:
        text = yield from self.session.call_method(EXPORT_METHODS[extension])
        setup = self.session.run.settings.setup
        download_file(f"{setup.cabinet.name}-{setup.mode.name}-tournament.{extension}", text)
