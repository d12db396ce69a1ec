"""Options: the named values in a link, a replay or the settings, with their parsers."""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput, format_excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    OptionValue = Any  # each option has its own type: bool, int, str, a size tuple or a list of words
    Choices = Sequence[tuple[OptionValue, str]]  # (value, label)
    ValueParser = Callable[[str], OptionValue]  # raises BadInput for invalid text

# The values of `Option.kind`
RULE = "rule"  # changes the difficulty, so each value has its own record table
HANDLING = "handling"  # defaults to the player's setting
SERIES = "series"  # applies to consecutive games, and changes none of them
EXTRA = "extra"  # none of these
MENU_KINDS = (RULE, SERIES)  # selected on a mode's tile, and shown in its title


def format_value(value: object) -> str:
    """Format an option value for a link: a bool as 0 or 1, a size as 12x10, a list as words, None as ""."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "1" if value else "0"
    if isinstance(value, tuple):
        return "x".join([str(dimension) for dimension in value])
    if isinstance(value, list):
        return " ".join(value)
    return str(value)


class Option:
    """The definition of one option.

    - `name` is its query parameter, and `label` its caption in menus.
    - `default` is its value in a link that omits it.
    - `choices` are the (value, label) pairs that menus offer.
    - `parse(text)` returns a value or raises BadInput. Without it, only `choices` are valid.
    - `kind` is `RULE`, `HANDLING`, `SERIES` or `EXTRA`.
    - `former` is its value in replays and records that predate the option; by default, `default`.
    - `is_bot_level` marks the strength of a bot opponent, which affects the difficulty only if one plays.
    - `is_sparse` omits it from a replay while it has its `former` value, so earlier codes stay identical.
    """

    def __init__(
        self,
        name: str,
        label: str,
        default: OptionValue,
        choices: Choices = (),
        parse: ValueParser | None = None,
        kind: str = RULE,
        former: OptionValue = None,
        is_bot_level: bool = False,
        is_sparse: bool = False,
    ) -> None:
        self.name = name
        self.label = label
        self.default = default
        self.choices = choices
        self.parse = parse or self.parse_choice
        self.kind = kind
        self.former = default if former is None else former
        self.is_bot_level = is_bot_level
        self.is_sparse = is_sparse

    def parse_choice(self, text: str) -> OptionValue:
        """Return the value of the choice whose value or label is `text`, ignoring letter case."""
        for value, label in self.choices:
            if text.lower() in (format_value(value), label.lower()):
                return value
        valid_values = ", ".join([format_value(value) for value, _ in self.choices])
        raise BadInput(f"It must be one of {valid_values}.")

    def parse_input(self, text: str, typed: bool = False) -> OptionValue:
        """Parse external `text`. An error names the option by label if `typed`, and else as in a link."""
        try:
            return self.parse(text.strip())
        except BadInput as error:
            if typed:
                subject = f"{self.label}: {format_excerpt(text)}"
            else:
                subject = format_excerpt(self.name + "=" + text)
            raise BadInput(f"{subject} won’t do. {error}")

    def format_label(self, value: OptionValue) -> str:
        """Format `value` for a title: "Bonus" for True, "Slow" for a named choice, or else "Lines 20"."""
        if value is True:
            return self.label
        value_text = format_value(value)
        if isinstance(value, tuple):
            value_text = value_text.replace("x", "×")
        choice_label = dict(self.choices).get(value, value_text)
        return f"{self.label} {value_text}" if choice_label == value_text else choice_label


def create_range_parser(minimum: int, maximum: int) -> ValueParser:
    """Return a parser of the integers from `minimum` to `maximum` inclusive."""

    def parse_integer(text: str) -> int:
        if not is_decimal_integer(text) or not minimum <= int(text) <= maximum:
            raise BadInput(f"It must be a whole number from {minimum} to {maximum}.")
        return int(text)

    return parse_integer


def numbers(*values: int) -> Choices:
    """Return a choice for each of `values`, labelled with its digits."""
    return [(value, str(value)) for value in values]


OFF_ON = ((False, "Off"), (True, "On"))
SEED_COUNT = 1_000_000_000
SEED = Option("seed", "Seed", None, parse=create_range_parser(0, SEED_COUNT - 1), kind=EXTRA)
MAX_FIRST_TO = 99
# The number of wins that takes a series of matches. With 0, wins are counted without end.
FIRST_TO = Option(
    "first_to",
    "First to",
    0,
    [(0, "No limit")] + list(numbers(1, 2, 3, 5, 7)),
    create_range_parser(0, MAX_FIRST_TO),
    SERIES,
    is_sparse=True,
)
# The value of `bot` is the number of seats that bots play, counted from the last seat.
BOT_OPTIONS_BY_SEAT_COUNT = {
    1: Option("bot", "Bot", 0, [(0, "Off"), (1, "On")], kind=EXTRA),
    2: Option("bot", "Bot", 0, [(0, "Off"), (1, "On"), (2, "Both")], kind=EXTRA),
}
