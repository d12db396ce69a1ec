"""Everything that precedes a play screen: its route, its modules, and its new or restored session."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.cabinet import Later
from game.core.controller import BotControllerFactory
from game.core.session import OVER, Session
from game.core.setup import join_title, parse_link
from game.profile import resume
from game.web.browser.bundle_loader import load_cabinet_stylesheet, load_modules
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import show_notice
from game.web.browser.page import get_viewport
from game.web.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.profile.saved_games import SavedGame
    from game.profile.session_store import ProfileSessionStore
    from game.web.browser.history import History, HistoryEntry
    from game.web.screens.screen import AppContext

CALL_IN_WORKER = Later("game.web.browser.worker_client", "call_in_worker")
GET_WORKER_CLIENT = Later("game.web.browser.worker_client", "get_worker_client")
MATCH_PANEL = Later("game.web.widgets.match_panel", "MatchPanel")


def get_opponent_worker_function(setup: Setup) -> Later | None:
    """Return the worker function that the bot of a match needs from the start, if there is one."""
    return setup.cabinet.worker_function if setup["bot"] and setup.mode.seats > 1 else None


def create_bot_factory(setup: Setup) -> BotControllerFactory:
    """Return a factory for the built-in bots of `setup`, which search in the worker."""
    opponent_function = get_opponent_worker_function(setup)
    if not opponent_function:
        return BotControllerFactory(CALL_IN_WORKER)
    client = GET_WORKER_CLIENT()
    return BotControllerFactory(CALL_IN_WORKER, lambda: client.preload(opponent_function))


def link_save_to_history(session: Session, history: History, entry: HistoryEntry) -> None:
    """Store the name of the saved game of `session` in `entry`, now and whenever it changes."""
    store = resume.get_profile_store(session)
    store.on_rename = lambda save_name: history.set_save_name(entry, save_name)
    history.set_save_name(entry, store.save_name)


class GameRequest:
    """What a route asks for. The game is saved under `save_route`, by default the link of `setup`."""

    def __init__(self, setup: Setup, save_route: str = "", main_title: str = "", subtitle: str = "") -> None:
        self.setup = setup
        self.save_route = save_route or setup.format_link()
        self.main_title = main_title or setup.format_mode_title()
        self.subtitle = subtitle if main_title else setup.format_options()
        self.title = join_title(self.main_title, self.subtitle)


class GameLoader:
    """Loads a mode's link, such as `#tetris/sprint`.

    A loader for another kind of game overrides `resolve_route`, `find_saved_game` or `create_session`.
    """

    is_editable = False  # if True, edits change the route, so a saved game may belong to another

    def __init__(self, context: AppContext, route: str) -> None:
        self.route = route
        self.profile = context.profile
        self.history = context.history
        self.history_entry = context.history.current_entry
        self.viewport = get_viewport()  # which a full-screen board is fitted to

    def resolve_route(self) -> Coroutine[GameRequest]:
        """Return the game that `route` asks for. Raise BadInput if it is invalid."""
        yield from ()
        return GameRequest(parse_link(self.route, CABINETS))

    def find_saved_game(self, request: GameRequest) -> SavedGame | None:
        save_name = self.history_entry.save_name
        return resume.find_saved_game(
            self.profile, request.save_route, request.setup, save_name, self.is_editable
        )

    def create_session(self, setup: Setup, store: ProfileSessionStore) -> Session:
        return Session(setup, scheduler, store, create_bot_factory(setup))

    def load_session(self, request: GameRequest) -> Coroutine[Session]:
        """Download the modules that the game and its screen need, and return its session."""
        setup = request.setup
        bot_modules = [setup.cabinet.pilot, CALL_IN_WORKER] if setup["bot"] else []
        match_modules = [MATCH_PANEL] if setup.mode.seats > 1 else []
        yield from load_cabinet_stylesheet(setup.cabinet)
        yield from load_modules(setup.cabinet.view, setup.mode.start, *(bot_modules + match_modules))
        session = yield from self.restore_session(request)
        link_save_to_history(session, self.history, self.history_entry)
        if not (session.is_spectating or session.state == OVER or session.controller_factory.preload()):
            # If the opponent fails to load or times out, the session retries at its start.
            Screen.show_loading(request.title)
            yield from GET_WORKER_CLIENT().wait_until_loaded(
                get_opponent_worker_function(session.requested_setup)
            )
        return session

    def restore_session(self, request: GameRequest) -> Coroutine[Session]:
        """Return the history entry's session if it is current, or else one with a saved or new game."""
        previous_session = self.history_entry.session
        if isinstance(previous_session, Session) and resume.is_current(previous_session):
            return previous_session
        saved_game = self.find_saved_game(request)
        if saved_game:
            Screen.show_loading(request.title)
        session = yield from resume.load_session(
            self.profile, request.save_route, request.setup, saved_game, self.create_session, show_notice
        )
        session.continue_series(self.history_entry.series_score)
        self.history_entry.session = session
        return session
