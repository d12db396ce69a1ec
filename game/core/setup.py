"""A setup is a game, a mode and option values. Its text form is a link, such as `snake/walls?size=12x10`."""

from __future__ import annotations

from game.core.encoding import percent_encode, remove_whitespace, strip_trailing_punctuation
from game.core.errors import BadInput, format_excerpt
from game.core.options import MENU_KINDS, RULE, format_value
from game.core.player_names import normalize_player_name
from game.core.query import QueryParameter, format_route, parse_route

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Protocol, TypeVar

    from game.core.cabinet import Cabinet, Mode
    from game.core.options import Option, OptionValue

    class Named(Protocol):
        @property
        def name(self) -> str: ...

    NamedT = TypeVar("NamedT", bound=Named)

MAX_LINK_LENGTH = 100_000
TITLE_SEPARATOR = " · "


def join_title(main_title: str, subtitle: str) -> str:
    return main_title + TITLE_SEPARATOR + subtitle if subtitle else main_title


class Setup:
    """Everything that determines a game except its inputs.

    `values` are option values by name. An omitted option has its default; an unknown name raises KeyError.
    `player_names` are by seat, with "" for an unnamed one. They are only displayed, and no link has them.
    """

    def __init__(
        self, cabinet: Cabinet, mode: Mode, player_names: Sequence[str] = (), **values: OptionValue
    ) -> None:
        self.cabinet = cabinet
        self.mode = mode
        self.player_names = (list(player_names) + [""] * mode.seats)[: mode.seats]
        self.values = {option.name: values.get(option.name, option.default) for option in mode.options}
        for name in values:
            if name not in self.values:
                raise KeyError(name)

    def __getitem__(self, name: str) -> OptionValue:
        """Return the value of the option `name`. Raise KeyError if the mode has no such option."""
        return self.values[name]

    def get(self, name: str, default: OptionValue) -> OptionValue:
        """Return the value of the option `name`, or `default` if only other modes of the game have it."""
        if name not in self.cabinet.options:
            raise KeyError(name)
        return self.values.get(name, default)

    def replace_values(self, **changes: OptionValue) -> Setup:
        """Return a copy with the option values in `changes`."""
        return Setup(self.cabinet, self.mode, self.player_names, **(self.values | changes))

    def with_player_names(self, names: Sequence[str]) -> Setup:
        """Return a copy whose seats have `names`, which may be any external text."""
        return Setup(self.cabinet, self.mode, [normalize_player_name(name) for name in names], **self.values)

    def list_non_default_options(self) -> list[Option]:
        """Return the options whose value differs from their default."""
        return [option for option in self.mode.options if self[option.name] != option.default]

    def format_link(self, options: Sequence[Option] | None = None) -> str:
        """Return the link that lists `options`; by default, those with a non-default value."""
        parameters = []
        for option in self.list_non_default_options() if options is None else options:
            value_text = format_value(self[option.name])
            if value_text:
                parameters.append(QueryParameter(option.name, percent_encode(value_text)))
        return format_route(self.cabinet.name + "/" + self.mode.name, parameters)

    def format_replay_link(self) -> str:
        """Return the link that a replay stores. A changed default can't affect it."""
        options = self.mode.options
        return self.format_link(
            [option for option in options if not option.is_sparse or self[option.name] != option.former]
        )

    def affects_difficulty(self, option: Option) -> bool:
        if option.is_bot_level or option.name == "bot":
            return self.mode.seats > 1 and bool(self["bot"])
        return option.kind == RULE

    def list_difficulty_options(self) -> list[Option]:
        """Return the options that determine the difficulty."""
        return [option for option in self.mode.options if self.affects_difficulty(option)]

    def format_table_link(self) -> str:
        """Return the link that all setups of this difficulty share. It is the key of their record table."""
        return self.format_link(
            [option for option in self.list_difficulty_options() if self[option.name] != option.former]
        )

    def get_board_size(self) -> OptionValue:
        """Return the value of the game's size option, or None if its board has a fixed size."""
        return self.values.get(self.cabinet.board_sizing.option_name)

    def format_ranking_link(self) -> str:
        """Return the link that all tables with one common best share: every full-screen size has the same."""
        board_sizing = self.cabinet.board_sizing
        size = self.get_board_size()
        if size is None or not board_sizing.is_full_screen(size):
            return self.format_table_link()
        size_option = self.cabinet.options[board_sizing.option_name]
        return self.replace_values(**{size_option.name: size_option.default}).format_table_link()

    def is_bot_only(self) -> bool:
        """Return whether bots play every seat."""
        return bool(self["bot"] == self.mode.seats)

    def format_title(self) -> str:
        """Return a title such as "Tetris Sprint · Lines 20"."""
        return join_title(self.format_mode_title(), self.format_options())

    def format_mode_title(self) -> str:
        """Return a title without the options, such as "Tetris Sprint"."""
        return self.cabinet.title + " " + self.mode.title

    def format_options(self) -> str:
        """Return the non-default rules and the players, such as "Mill · Size 9×9", or ""."""
        parts = []
        for option in self.list_non_default_options():
            if option.kind in MENU_KINDS and not option.is_bot_level:
                parts.append(option.format_label(self[option.name]))
        if all(self.player_names) and self.mode.seats > 1:
            parts.append(" against ".join(self.player_names))
        elif self.player_names[-1]:
            parts.append(("Against " if self.mode.seats > 1 else "Played by ") + self.player_names[-1])
        elif self["bot"]:
            bot_description = "Played by a bot" if self.is_bot_only() else "Against a bot"
            level_option = self.mode.bot_level_option
            if level_option:
                bot_description += f" of {level_option.name} {self[level_option.name]}"
            parts.append(bot_description)
        return TITLE_SEPARATOR.join(parts)


def find_by_name(noun: str, name: str, items: Sequence[NamedT]) -> NamedT:
    """Return the item called `name`, ignoring case and whitespace. `noun` describes `items` in the error."""
    normalized_name = remove_whitespace(name).lower()
    for item in items:
        if item.name == normalized_name:
            return item
    valid_names = ", ".join([item.name for item in items])
    raise BadInput(f"There is no {noun} {format_excerpt(name)}. Try {valid_names}.")


def parse_link(link: str, cabinets: Sequence[Cabinet], is_stored: bool = False) -> Setup:
    """Parse `link`, or raise BadInput. If `is_stored`, an omitted option has its `former` value."""
    if len(link) > MAX_LINK_LENGTH:
        raise BadInput(f"A link to a game can have {MAX_LINK_LENGTH:,} characters at most.")
    path, parameters = parse_route(strip_trailing_punctuation(link))
    game_name, _, mode_name = path.partition("/")
    cabinet = find_by_name("game", game_name, cabinets)
    mode = find_by_name(cabinet.title + " mode", mode_name, cabinet.modes) if mode_name else cabinet.modes[0]
    values: dict[str, OptionValue] = {}
    for parameter in parameters:
        option = find_by_name(mode.title + " option", parameter.name, mode.options)
        value = option.parse_input(parameter.value)
        if values.setdefault(option.name, value) != value:
            raise BadInput(f"The link gives {format_excerpt(option.name)} two different values.")
    if is_stored:
        for option in mode.options:
            values.setdefault(option.name, option.former)
    return Setup(cabinet, mode, **values)


def parse_table_link(table_link: str, cabinets: Sequence[Cabinet]) -> Setup:
    """Invert `Setup.format_table_link`. Options that don't affect the difficulty have their default."""
    setup = parse_link(table_link, cabinets, is_stored=True)
    values = {option.name: setup[option.name] for option in setup.list_difficulty_options()}
    return Setup(setup.cabinet, setup.mode, **values)
