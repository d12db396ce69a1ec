"""Finds the entrants in pasted text that holds workshop links."""

from __future__ import annotations

from game.core.encoding import strip_trailing_punctuation
from game.core.errors import BadInput
from game.runner.entrants import check_entrant_count
from game.tournament.limits import MAX_TOTAL_FILE_SIZE, check_total_file_size
from game.tournament.roster import create_code_roster
from game.workshop.source_text import UNNAMED_LINK_NAME
from game.workshop.url import ROUTE_PREFIX, WorkshopRoute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.tournament.roster import Roster

LINK_MARKER = "#" + ROUTE_PREFIX
CODE_MARKER = "code="
CODE_TERMINATORS = ",;|\"'<>)]"  # what follows a link in CSV, HTML and Markdown


def extract_route(text: str) -> str:
    """Return the route at the start of `text`. It ends at whitespace, a URL or a terminator of its code."""
    route = (text.split(None, 1) or [""])[0].split("http://")[0].split("https://")[0]
    head, marker, tail = route.partition(CODE_MARKER)
    value, _, _ = tail.partition("&")
    end_indexes = [value.index(character) for character in CODE_TERMINATORS if character in value]
    return head + marker + value[: min(end_indexes)] if end_indexes else route


def parse_link_entrant(route_text: str, game_name: str) -> Roster:
    route = WorkshopRoute(strip_trailing_punctuation(route_text), route_text)
    if route.course.name != game_name:
        raise BadInput(f"It is a bot for {route.course.title}.")
    code = route.decode_code()
    if code is None:
        raise BadInput("It has no code. Use the workshop’s Share button to get a link.")
    return create_code_roster(route.get_bot_name() or UNNAMED_LINK_NAME, "link", code)


def parse_links(text: str, game_name: str) -> Coroutine[list[Roster]]:
    """Return a roster for each link in `text`, ignoring other words. Raise BadInput for an invalid link."""
    if len(text) > 2 * MAX_TOTAL_FILE_SIZE:
        check_total_file_size(len(text))
    parts = text.replace("%23" + ROUTE_PREFIX, LINK_MARKER).split(LINK_MARKER)[1:]
    if not parts:
        raise BadInput("There is no workshop link in that text. Use the workshop’s Share button to get one.")
    check_entrant_count(len(parts))
    rosters = []
    for number, part in enumerate(parts, 1):
        try:
            rosters.append(parse_link_entrant(extract_route(part), game_name))
        except BadInput as error:
            raise BadInput(f"Link {number} of {len(parts)} is invalid, so none was added. {error}")
        yield None
    return rosters
