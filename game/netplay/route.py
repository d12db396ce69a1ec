"""The route of an online match: `online/GAME`, with `first_to`, the mode's rules, and the room to join."""

from __future__ import annotations

from game.core.encoding import is_lowercase_hex, remove_whitespace, strip_trailing_punctuation
from game.core.errors import BadInput, format_excerpt
from game.core.options import MAX_FIRST_TO, RULE, Option, create_range_parser, numbers
from game.core.query import QueryParameter, format_route, index_parameters, parse_route
from game.core.setup import MAX_LINK_LENGTH, Setup, find_by_name, parse_link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.cabinet import Cabinet

ROUTE_PREFIX = "online/"
ROOM_PARAMETER = "room"
ROOM_ID_LENGTH = 32  # hexadecimal digits: 128 random bits
# Unlike a local series, an online match always has an end.
ONLINE_FIRST_TO = Option(
    "first_to", "First to", 1, numbers(1, 2, 3, 5, 7), create_range_parser(1, MAX_FIRST_TO)
)


class OnlineRoute:
    """The host's choices or, with a `room_id`, an invitation. A guest gets the choices in the handshake."""

    def __init__(self, setup: Setup, first_to: int = 1, room_id: str = "") -> None:
        self.setup = setup
        self.first_to = first_to
        self.room_id = room_id

    def list_rule_options(self) -> list[Option]:
        """Return the options of the mode that the host can choose."""
        return [
            option for option in self.setup.mode.options if option.kind == RULE and not option.is_bot_level
        ]

    def replace_choice(self, name: str, text: str) -> OnlineRoute:
        """Return a copy in which the option `name` has the value `text`. Raises `BadInput`."""
        option = find_by_name("option", name, self.list_rule_options() + [ONLINE_FIRST_TO])
        value = option.parse_input(text)
        if option is ONLINE_FIRST_TO:
            return OnlineRoute(self.setup, value)
        return OnlineRoute(self.setup.replace_values(**{name: value}), self.first_to)

    def create_invitation(self) -> OnlineRoute:
        """Return the guest's route. It has no options, so the guest's own handling settings apply."""
        return OnlineRoute(Setup(self.setup.cabinet, self.setup.mode), room_id=self.room_id)

    def format(self) -> str:
        _, parameters = parse_route(self.setup.format_link())
        if self.first_to != ONLINE_FIRST_TO.default:
            parameters.append(QueryParameter(ONLINE_FIRST_TO.name, str(self.first_to)))
        if self.room_id:
            parameters.append(QueryParameter(ROOM_PARAMETER, self.room_id))
        return format_route(ROUTE_PREFIX + self.setup.cabinet.name, parameters)


def parse_room_id(text: str) -> str:
    room_id = remove_whitespace(text).lower()
    if not is_lowercase_hex(room_id, ROOM_ID_LENGTH):
        raise BadInput(
            f"The invitation is cut short or damaged: its room must have {ROOM_ID_LENGTH} hexadecimal "
            + f"digits, got {format_excerpt(text)}. Ask for the link again."
        )
    return room_id


def parse_online_route(route: str, cabinets: Sequence[Cabinet]) -> OnlineRoute:
    """Parse `route`, the text after `ROUTE_PREFIX`. Raises `BadInput`."""
    if len(route) > MAX_LINK_LENGTH:
        raise BadInput(f"A link to a game can have {MAX_LINK_LENGTH:,} characters at most.")
    game_name, parameters = parse_route(strip_trailing_punctuation(route))
    cabinet = find_by_name("game", game_name, cabinets)
    mode = cabinet.find_two_player_mode()
    if mode is None:
        raise BadInput(f"{cabinet.title} has no mode for two players.")
    parameters_by_name = index_parameters(parameters)
    first_to = ONLINE_FIRST_TO.default
    if first_to_parameter := parameters_by_name.pop(ONLINE_FIRST_TO.name, None):
        first_to = ONLINE_FIRST_TO.parse_input(first_to_parameter.value)
    room_id = ""
    if room_parameter := parameters_by_name.pop(ROOM_PARAMETER, None):
        room_id = parse_room_id(room_parameter.value)
    mode_parameters = [parameter for parameter in parameters if parameter.name in parameters_by_name]
    setup = parse_link(format_route(cabinet.name + "/" + mode.name, mode_parameters), [cabinet])
    if setup["bot"]:
        raise BadInput("An online match is for two people, so its link can’t have “bot”.")
    return OnlineRoute(setup, first_to, room_id)
