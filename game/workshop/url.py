"""Parses and formats the route that follows `#workshop/`. Its parameters are listed in docs/workshop.md."""

from __future__ import annotations

from binascii import crc32

from game.core.encoding import decode_base64, encode_base64, percent_decode, percent_encode, remove_whitespace
from game.core.errors import BadInput, format_excerpt
from game.core.query import format_route, index_parameters, parse_route
from game.workshop.course_catalog import find_course
from game.workshop.setups import parse_bot_setup
from game.workshop.source_text import CODE_TOO_LONG_MESSAGE, MAX_CODE_LENGTH, normalize_code, sanitize_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.query import QueryParameter
    from game.core.setup import Setup
    from game.workshop.course import Lesson

ROUTE_PREFIX = "workshop/"
WORKSHOP_PARAMETER_NAMES = ("mode", "code", "crc", "lesson", "draft", "name")  # any other is an option
PLAYABLE_SCREEN_NAMES = ("play", "practice")
MAX_ENCODED_CODE_LENGTH = 6 * MAX_CODE_LENGTH  # base64 takes under six digits for any character
DAMAGED_LINK_MESSAGE = "The code in this link is cut short or damaged. Copy the whole link."


def format_checksum(code: str) -> str:
    return f"{crc32(code.encode()):08x}"


class WorkshopRoute:
    """A parsed route. `setup` is None unless it has a mode or an option. Raises BadInput if it is invalid.

    `untrimmed_route` is `route` before its trailing punctuation was removed.
    """

    def __init__(self, route: str, untrimmed_route: str = "") -> None:
        game_name, parameters = parse_route(route)
        self.route = route
        self.untrimmed_route = untrimmed_route
        self.course = find_course(game_name)
        self.encoded_values = {
            name: parameter.encoded_value
            for name, parameter in index_parameters(parameters).items()
            if name in WORKSHOP_PARAMETER_NAMES
        }
        if "crc" in self.encoded_values and "code" not in self.encoded_values:
            raise BadInput(DAMAGED_LINK_MESSAGE)
        self.setup = self.parse_setup(
            [parameter for parameter in parameters if parameter.name not in WORKSHOP_PARAMETER_NAMES]
        )

    def parse_setup(self, options: list[QueryParameter]) -> Setup | None:
        if not options and "mode" not in self.encoded_values:
            return None
        mode_name = self.encoded_values.get("mode") or self.course.default_mode_name
        link = format_route(f"{self.course.name}/{mode_name}", options)
        setup = parse_bot_setup(link + "&" if options else link)  # "&" protects a value's final punctuation
        if setup.mode.screen not in PLAYABLE_SCREEN_NAMES:
            raise BadInput(f"A bot can’t play {setup.mode.title}.")
        return setup

    def get_draft_query(self) -> str:
        """Return the id or name in the `draft` parameter, or "" if there is none."""
        return percent_decode(self.encoded_values.get("draft", ""))

    def get_bot_name(self) -> str:
        """Return the `name` parameter, or "" if there is none."""
        name = percent_decode(self.encoded_values.get("name", "")).strip()
        return sanitize_name(name) if name else ""

    def find_lesson(self) -> Lesson | None:
        """Return the lesson in the `lesson` parameter, or None if there is no such parameter."""
        if "lesson" not in self.encoded_values:
            return None
        lesson_id = remove_whitespace(percent_decode(self.encoded_values["lesson"]))
        lesson = self.course.find_lesson(lesson_id)
        if lesson is None:
            excerpt = format_excerpt(lesson_id)
            id_ranges = self.course.format_id_ranges()
            raise BadInput(f"There is no lesson {excerpt}. They are numbered from {id_ranges}.")
        return lesson

    def decode_code(self) -> str | None:
        """Return the `code` parameter, verified against `crc` if there is one, or None if it is absent."""
        encoded_code = self.encoded_values.get("code")
        if encoded_code is None:
            return None
        if len(encoded_code) > MAX_ENCODED_CODE_LENGTH:
            raise BadInput(CODE_TOO_LONG_MESSAGE)
        digits = remove_whitespace(percent_decode(encoded_code)).rstrip("=")
        # A final underscore was trimmed as punctuation, but may have been a base64 digit.
        is_ambiguous = len(digits) % 4 == 3 and encoded_code + "_" in self.untrimmed_route
        for candidate in [digits + "_", digits] if is_ambiguous else [digits]:
            code = decode_base64(candidate)
            if code is not None and "\0" not in code and self.matches_checksum(code):
                return normalize_code(code)
        raise BadInput(DAMAGED_LINK_MESSAGE)

    def matches_checksum(self, code: str) -> bool:
        if "crc" not in self.encoded_values:
            return True
        checksum = remove_whitespace(percent_decode(self.encoded_values["crc"]))
        return checksum.lower() == format_checksum(code)

    def may_be_truncated(self, code: str) -> bool:
        """Return whether the route has no checksum, and ends with `code` in the middle of a line."""
        is_code_last = self.route.endswith("code=" + self.encoded_values["code"])
        return "crc" not in self.encoded_values and is_code_last and not code.endswith("\n")


def format_workshop_route(setup: Setup, lesson: Lesson | None, first_parameter: str = "") -> str:
    """Return the route, without ROUTE_PREFIX, for `setup` and `lesson`. A draft stores it."""
    options = [option for option in setup.list_non_default_options() if option.name != "bot"]
    parameters = [
        first_parameter,
        "lesson=" + lesson.id if lesson else "",
        "mode=" + setup.mode.name,
        setup.format_link(options).partition("?")[2],
    ]
    return setup.cabinet.name + "?" + "&".join([parameter for parameter in parameters if parameter])


def format_draft_route(setup: Setup, lesson: Lesson | None, draft_id: str) -> str:
    """Return the full route that opens the stored draft `draft_id` in this browser."""
    return ROUTE_PREFIX + format_workshop_route(setup, lesson, "draft=" + percent_encode(draft_id))


def format_code_route(setup: Setup, lesson: Lesson | None, code: str, bot_name: str = "") -> str:
    """Return the full route that contains `code`: checksum first and code last, so truncation is detected."""
    digits = encode_base64(code)
    terminator = "=" if digits[-1:] in ("_", "-") else ""  # chat programs drop trailing punctuation
    route = format_workshop_route(setup, lesson, "crc=" + format_checksum(code))
    if bot_name:
        route += "&name=" + percent_encode(bot_name)
    return ROUTE_PREFIX + route + "&code=" + digits + terminator
