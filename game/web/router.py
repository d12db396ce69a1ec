"""Maps routes, the URL fragments, to screens. A `Later` screen is loaded on first use."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.cabinet import Later
from game.core.encoding import percent_decode, strip_trailing_punctuation
from game.core.setup import parse_link
from game.web.browser.bundle_loader import load_modules
from game.web.screens.menu import MenuScreen
from game.web.screens.play import PlayScreen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.web.screens.screen import AppContext, Screen

    ScreenClass = type[Screen] | Later

MAX_SEGMENT_LENGTH = 100  # longer than any screen or game name; bounds the cost of decoding
SCREENS_BY_SEGMENT: dict[str, ScreenClass] = {
    "": MenuScreen,
    "replay": Later("game.web.screens.replay", "ReplayScreen"),
    "challenge": Later("game.web.screens.challenge", "ChallengeScreen"),
    "daily": Later("game.web.screens.daily", "DailyScreen"),
    "calendar": Later("game.web.screens.daily_calendar", "CalendarScreen"),
    "workshop": Later("game.web.screens.workshop", "WorkshopScreen"),
    "tournament": Later("game.web.screens.tournament", "TournamentScreen"),
    "review": Later("game.web.screens.review", "ReviewScreen"),
    "puzzles": Later("game.web.screens.puzzle_list", "PuzzleListScreen"),
    "online": Later("game.web.screens.online", "OnlineScreen"),
    "records": Later("game.web.screens.records", "RecordsScreen"),
    "settings": Later("game.web.screens.settings", "SettingsScreen"),
}
MODES_SCREEN: ScreenClass = Later("game.web.screens.modes", "ModesScreen")
# By `Mode.screen`.
GAME_SCREENS: dict[str, ScreenClass] = {
    "play": PlayScreen,
    "puzzle": Later("game.web.screens.puzzle", "PuzzleScreen"),
    "practice": Later("game.web.screens.practice", "PracticeScreen"),
}


def resolve_route(route: str) -> tuple[ScreenClass, str]:
    """Return the screen class for `route` and the route to pass to it, or raise BadInput."""
    path = strip_trailing_punctuation(route).replace("%2F", "/", 1).lstrip("/")
    first_segment, _, remainder = path.partition("/")
    name = percent_decode(first_segment[:MAX_SEGMENT_LENGTH]).strip().lower()
    if name in SCREENS_BY_SEGMENT:
        return SCREENS_BY_SEGMENT[name], remainder
    if not remainder and "?" not in name:
        return MODES_SCREEN, name
    return GAME_SCREENS[parse_link(route, CABINETS).mode.screen], route


def load_screen(context: AppContext, route: str) -> Coroutine[Screen]:
    """Download and create the screen for `route`, or raise BadInput."""
    target, screen_route = resolve_route(route)
    yield from load_modules(target)
    screen_class: type[Screen] = target.import_target() if isinstance(target, Later) else target
    return (yield from screen_class.create(context, screen_route))
