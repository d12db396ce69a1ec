"""The challenge screen: a game with the setup and seed of a replay, compared with its result."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.controller import LOCAL_PLAYERS
from game.core.replay import get_challenge_route, parse_replay
from game.core.session import Session
from game.profile.challenge import (
    get_challenge_setup,
    has_beaten_personal_best,
    load_reference_run,
    race_finished_game,
)
from game.web.browser.bundle_loader import load_modules
from game.web.browser.event_loop import scheduler
from game.web.screens.game_loader import GameLoader, GameRequest, link_save_to_history
from game.web.screens.play import PlayScreen
from game.web.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.core.splits import ReferenceRun
    from game.profile.session_store import ProfileSessionStore
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext


class ChallengeLoader(GameLoader):
    def __init__(self, context: AppContext, route: str) -> None:
        super().__init__(context, route)
        self.reference_run: ReferenceRun | None = None

    def resolve_route(self) -> Coroutine[GameRequest]:
        replay = parse_replay(self.route, CABINETS)
        setup = get_challenge_setup(replay)
        Screen.show_loading(replay.setup.format_title())
        yield from load_modules(setup.cabinet.view, setup.mode.start)
        self.reference_run = yield from load_reference_run(replay, self.profile.records)
        return GameRequest(setup, get_challenge_route(replay.code), "Challenge", setup.format_title())

    def create_session(self, setup: Setup, store: ProfileSessionStore) -> Session:
        return Session(setup, scheduler, store, LOCAL_PLAYERS, self.reference_run)


class ChallengeScreen(PlayScreen):
    """Opens `#challenge/REPLAY_CODE`."""

    loader_class = ChallengeLoader

    def show_result(self) -> None:
        """After a new record, point the address at its replay, so that a reload races that."""
        super().show_result()
        if has_beaten_personal_best(self.session):
            self.context.history.replace_state("", get_challenge_route(self.session.replay_code))

    def handle_restart_click(self, element: Element) -> None:
        if has_beaten_personal_best(self.session):
            race_finished_game(self.session)
            link_save_to_history(self.session, self.context.history, self.history_entry)
        super().handle_restart_click(element)
