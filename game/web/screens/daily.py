"""The screen of the daily game."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.daily import get_daily_epoch_day, get_daily_setup
from game.core.daily_route import format_daily_route, parse_daily_route
from game.core.session import Session
from game.profile.resume import choose_day
from game.web.screens.game_loader import GameLoader, GameRequest
from game.web.screens.play import PlayScreen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine


class DailyLoader(GameLoader):
    def resolve_route(self) -> Coroutine[GameRequest]:
        cabinet, day = parse_daily_route(self.route, CABINETS, self.profile.get_epoch_day())
        entry = self.history_entry
        day = choose_day(self.profile, cabinet, day, entry.save_name)
        if isinstance(entry.session, Session) and get_daily_epoch_day(entry.session.requested_setup) != day:
            entry.session = None  # it belongs to the day before midnight
        yield from ()
        return GameRequest(get_daily_setup(cabinet, day), "daily/" + format_daily_route(cabinet, day))


class DailyScreen(PlayScreen):
    """Opens `#daily/GAME`, with an optional `?day=YYYY-MM-DD`."""

    loader_class = DailyLoader
