"""The routes of daily games and their calendar, such as `tetris?day=2027-01-05`."""

from __future__ import annotations

from game.core.daily import format_iso_date, format_long_date, parse_date_number
from game.core.encoding import is_decimal_integer, remove_whitespace
from game.core.errors import BadInput, format_excerpt
from game.core.query import parse_route
from game.core.setup import find_by_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.cabinet import Cabinet


def format_daily_route(cabinet: Cabinet, day: int) -> str:
    """Return the route of `cabinet` on the epoch day `day`, without the screen's name."""
    return f"{cabinet.name}?day={format_iso_date(day)}"


def parse_daily_route(route: str, cabinets: Sequence[Cabinet], today: int) -> tuple[Cabinet, int]:
    """Return the game and the epoch day of `route`, by default `today`. A later day raises `BadInput`."""
    path, parameters = parse_route(route)
    cabinet = find_by_name("game", remove_whitespace(path).lower(), cabinets)
    if not parameters:
        return cabinet, today
    digits = remove_whitespace(parameters[0].value).replace("-", "")
    is_day_query = len(parameters) == 1 and parameters[0].name == "day" and is_decimal_integer(digits)
    day = parse_date_number(int(digits)) if is_day_query else None
    if day is None:
        query = "&".join([parameter.name + "=" + parameter.value for parameter in parameters])
        raise BadInput(f"{format_excerpt(query)} won’t do. A day is written as day=2027-01-05.")
    if day > today:
        raise BadInput(f"The game of {format_long_date(day)} opens on that day, at midnight UTC.")
    return cabinet, day
