"""Parsing and formatting of routes of the form `PATH?NAME=VALUE&NAME=VALUE`. MicroPython has no `urllib`."""

from __future__ import annotations

from game.core.encoding import percent_decode, remove_whitespace
from game.core.errors import BadInput, format_excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class QueryParameter:
    """One `NAME=VALUE` pair. `name` is decoded, in lowercase and without whitespace.

    `encoded_value` is the text as it appears in the route, so a caller can check its length before decoding.
    """

    def __init__(self, name: str, encoded_value: str) -> None:
        self.name = name
        self.encoded_value = encoded_value

    @property
    def value(self) -> str:
        """The decoded value. Raises BadInput if its percent-encoding is not valid UTF-8."""
        return percent_decode(self.encoded_value)


def normalize_name(name: str) -> str:
    """Return the parameter name `name` decoded, in lowercase and without whitespace."""
    if not name.isalpha():  # most names skip this, which matters when every saved game is listed
        name = remove_whitespace(percent_decode(name))
    return name.lower()


def parse_route(route: str) -> tuple[str, list[QueryParameter]]:
    """Return the decoded path of `route`, without outer slashes, and its query parameters in order.

    It accepts what chat and mail programs make of a link: `&amp;` for `&`, and a route that is
    percent-encoded as a whole. Blank parameters are skipped, and repeated names are kept.
    """
    if "=" not in route:
        route = percent_decode(route)
    path, _, query = route.partition("?")
    parameters = []
    for pair in query.replace("&amp;", "&").split("&"):
        if pair.strip():
            name, _, encoded_value = pair.partition("=")
            parameters.append(QueryParameter(normalize_name(name), encoded_value))
    return percent_decode(path).strip().strip("/"), parameters


def index_parameters(parameters: Iterable[QueryParameter]) -> dict[str, QueryParameter]:
    """Return `parameters` by name. Raise BadInput if a name is repeated with another value."""
    parameters_by_name: dict[str, QueryParameter] = {}
    for parameter in parameters:
        first_parameter = parameters_by_name.setdefault(parameter.name, parameter)
        if first_parameter is not parameter and first_parameter.value != parameter.value:
            raise BadInput(f"The link gives {format_excerpt(parameter.name)} two different values.")
    return parameters_by_name


def get_query_value(route: str, name: str) -> str:
    """Return the decoded value of the first parameter called `name` in `route`, or "" if there is none."""
    _, parameters = parse_route(route)
    for parameter in parameters:
        if parameter.name == name:
            return parameter.value
    return ""


def format_route(path: str, parameters: Iterable[QueryParameter]) -> str:
    """Join `path` and `parameters` into a route."""
    query = "&".join([parameter.name + "=" + parameter.encoded_value for parameter in parameters])
    return path + "?" + query if query else path
