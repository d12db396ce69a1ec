"""The tournament screen: choose entrants, play a round robin, and show a knockout on a projector.

The screen only connects its parts. It shows either the entrants and settings, or one run.
"""

from __future__ import annotations

from game.core.errors import BadInput
from game.tournament.client import RunSession, TournamentClient
from game.tournament.knockout import Knockout
from game.tournament.settings import ROUTE_PREFIX, TournamentRoute
from game.tournament.storage import TournamentStorage
from game.web.browser.bundle_loader import load_stylesheet
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import get_element, get_time_ms, show_notice, window
from game.web.browser.tournament_transport import TournamentTransport
from game.web.input.dispatcher import Binding
from game.web.screens.screen import Screen
from game.web.widgets.entrant_panel import EntrantPanel
from game.web.widgets.markup import create_element
from game.web.widgets.projector import Projector
from game.web.widgets.run_panel import RunPanel
from game.web.widgets.tournament_layout import render_tournament_layout, update_container
from game.web.widgets.tournament_settings import (
    format_schedule,
    render_run_list,
    render_settings_fields,
    render_settings_panel,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.tournament.storage import StoredRun
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Handlers

ADVANCE_KEYS = ("Space", "PageDown", "Pad9")  # a presenter's clicker sends Page Down
ADDITION_POLL_INTERVAL_MS = 50
DELETE_QUESTION = "Delete this tournament’s results?"


class TournamentScreen(Screen):
    """Opens `#tournament/GAME`."""

    def __init__(self, context: AppContext, route: str = "") -> None:
        super().__init__(context, route)
        parsed_route = TournamentRoute(route)
        self.tournament_settings = parsed_route.settings
        self.initial_run_id = parsed_route.run_id
        self.cabinet = parsed_route.settings.setup.cabinet
        self.title = self.cabinet.title + " tournament"
        self.parent_route = "workshop/" + self.cabinet.name
        self.key_bindings.update({code: Binding(0, "advance") for code in ADVANCE_KEYS})

        self.storage = TournamentStorage(self.profile, self.cabinet.name)
        self.transport = TournamentTransport()
        self.client = TournamentClient(self.transport.send_request, get_time_ms)
        self.entrant_panel = EntrantPanel(
            self.storage, self.transport, self.client, self.start_task, self.update_schedule
        )
        self.projector = Projector(self.settings, scheduler)
        self.run_panel: RunPanel | None = None
        self.handlers.update(self.entrant_panel.create_handlers())
        self.handlers.update(self.projector.create_handlers())

    # Life cycle

    def open(self) -> Coroutine[None]:
        self.show_loading(self.title)
        yield from load_stylesheet("workshop/tournament.css")
        yield from self.transport.load_scripts()
        self.set_content(render_tournament_layout(self.cabinet))
        self.transport.connect(get_element("python-progress"))
        self.transport.watch_drops(get_element("tournament"), self.handle_drop)
        self.start_task(self.start_referee())  # ahead of the first request, since it takes seconds
        self.show_setup()
        if self.initial_run_id:
            try:
                self.show_run(self.storage.load_run(self.initial_run_id), should_play=False)
            except BadInput as error:
                show_notice(str(error))

    def start_referee(self) -> Coroutine[None]:
        indicator = get_element("python")
        try:
            yield from self.client.call_method("ping", [])
        finally:
            indicator.hidden = True

    def handle_profile_change(self) -> None:
        if self.projector.show:
            self.projector.show.view.apply_settings()
        if self.run_panel is None:
            self.entrant_panel.handle_profile_change()
            self.update_run_list()

    def close(self) -> None:
        super().close()
        self.projector.close()
        self.transport.close()

    # The two views

    def update_route(self, run_id: str = "") -> None:
        route = ROUTE_PREFIX + self.tournament_settings.format_route()
        self.context.history.replace_state("", route + "&run=" + run_id if run_id else route)

    def show_setup(self) -> None:
        lists = create_element("div", create_element("div", id="runs"), self.entrant_panel.render())
        update_container("tournament-body", create_element("div.setup", lists, render_settings_panel()))
        self.update_settings()
        self.entrant_panel.update()
        self.update_run_list()

    def update_settings(self) -> None:
        update_container("tournament-settings", render_settings_fields(self.tournament_settings))

    def update_schedule(self) -> None:
        entrant_count = len(self.entrant_panel.roster.entrants)
        get_element("schedule").textContent = format_schedule(self.tournament_settings, entrant_count)

    def update_run_list(self) -> None:
        update_container("runs", render_run_list(self.storage.list_runs()))

    def show_run(self, run: StoredRun, should_play: bool) -> None:
        self.run_panel = RunPanel(RunSession(self.client, run), self.start_task)
        self.tournament_settings = run.settings
        self.handlers.update(self.run_panel.create_handlers())
        update_container("tournament-body", self.run_panel.render())
        self.update_route(run.id)
        self.run_panel.attach(should_play)
        window.scrollTo(0, 0)

    def close_run(self) -> None:
        if self.run_panel:
            self.projector.close()
            self.run_panel.close()
            self.run_panel = None
            self.update_route()
            self.show_setup()

    def start_tournament(self) -> Coroutine[None]:
        """Wait for any files that are still being read, and then start a run."""
        while self.entrant_panel.pending_addition_count:
            yield get_time_ms() + ADDITION_POLL_INTERVAL_MS
        if self.run_panel is None:
            run = self.storage.create_run(self.tournament_settings, self.entrant_panel.roster)
            self.show_run(run, should_play=True)

    # Input

    def handle_press(self, seat: int, action: str, time_ms: float) -> bool:
        if action != "advance":
            return super().handle_press(seat, action, time_ms)
        if not self.projector.is_open() or get_element("projector").querySelector("button:focus"):
            return False
        self.projector.advance()
        return True

    def handle_confirm(self) -> None:
        if self.projector.is_open():
            self.projector.advance()

    def handle_escape(self) -> None:
        """Escape leaves the projector or a stopped run, but never ends a run that is being played."""
        if self.projector.is_open() or not (self.run_panel and self.run_panel.session.is_running):
            super().handle_escape()

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {
            "setting": self.handle_setting_change,
            "start_tournament": lambda _: self.start_task(self.start_tournament()),
            "open_run": lambda button: self.show_run(self.storage.load_run(button.value), should_play=False),
            "delete_run": self.handle_delete_click,
            "watch_game": self.handle_watch_click,
            "open_knockout": self.handle_knockout_click,
        }

    def handle_drop(self, promise: Any) -> None:
        if not self.projector.is_open():
            self.close_run()
            self.entrant_panel.handle_drop(promise)

    def handle_setting_change(self, field: Element) -> None:
        self.tournament_settings = self.tournament_settings.with_value(field.name, field.value, is_typed=True)
        self.update_route()
        self.update_schedule()
        if field.name == "mode":
            self.update_settings()

    def handle_delete_click(self, button: Element) -> None:
        if window.confirm(DELETE_QUESTION):
            self.storage.load_run(button.value).delete()
            self.update_run_list()

    def handle_watch_click(self, button: Element) -> None:
        assert self.run_panel
        self.projector.watch_game(self.run_panel.session, button)

    def handle_knockout_click(self, _: Element) -> None:
        assert self.run_panel
        self.projector.open_knockout(Knockout(self.run_panel.session))

    def handle_back_click(self, element: Element) -> None:
        if self.projector.is_open():
            self.projector.go_back()
        elif self.run_panel:
            self.close_run()
        else:
            super().handle_back_click(element)
