"""The player's settings: appearance, sound, handling, key bindings, and the menus' option values."""

from __future__ import annotations

from game.core.board_sizing import create_size_setting
from game.core.cabinet import Control
from game.core.errors import BadInput
from game.core.options import HANDLING, MENU_KINDS, OFF_ON, Option, create_range_parser, format_value
from game.core.player_names import normalize_player_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.cabinet import Cabinet, Mode
    from game.core.options import OptionValue, ValueParser
    from game.profile.versioned_store import VersionedStore

KEY_PREFIX = "setting:"
MAX_KEYS_PER_ACTION = 12
MAX_MEAN_WORD_LENGTH = 20
THEMES = (
    ("system", "System"),
    ("light", "Light"),
    ("dark", "Dark"),
    ("contrast", "High contrast"),
    ("lcd", "Handheld"),
)
GENERAL_OPTIONS = (
    Option("theme", "Theme", "system", THEMES),
    Option("effects", "Moving effects", True, OFF_ON),
    Option("patterns", "Patterns on pieces", True, OFF_ON),
    Option("ghost", "Ghost piece", True, OFF_ON),
    Option("figures", "Expert figures", "races", (("races", "In races"), ("on", "Always"), ("off", "Never"))),
    Option("buttons", "Touch buttons", True, OFF_ON),
    Option("sound", "Sound", True, OFF_ON),
    Option("volume", "Effects volume", 50, parse=create_range_parser(0, 100)),
    Option("music", "Music volume", 35, parse=create_range_parser(0, 100)),
)
COMMAND_CONTROLS = (  # application commands, which work in every game
    Control("pause", "Pause", "KeyP Escape Pad9"),
    Control("restart", "Restart", "KeyR Pad8"),
    Control("mute", "Mute", "KeyM"),
    Control("undo", "Undo, or take back a restart", "Backspace Pad6"),
    Control("redo", "Redo, in Practice", "Pad7"),
    Control("hint", "Hint, in Practice", "KeyH"),
)


def create_word_list_parser(max_word_count: int) -> ValueParser:
    """Return a parser of up to `max_word_count` words, separated by whitespace."""

    def parse_word_list(text: str) -> list[str]:
        if len(text) > MAX_MEAN_WORD_LENGTH * max_word_count or len(text.split()) > max_word_count:
            raise BadInput(f"It takes {max_word_count} keys at most.")
        return text.split()

    return parse_word_list


LAYOUT_OPTION = Option("layout", "What the keys say", [], parse=create_word_list_parser(100))
PLAYER_NAME_OPTION = Option("name", "Your name", "", parse=normalize_player_name)
LAST_PLAYED_OPTION = Option("last", "Last played", [], parse=create_word_list_parser(20))


def get_key_setting_name(cabinet: Cabinet, control: Control) -> str:
    """Return the name of the setting that holds the keys of `control`. All games share the commands."""
    return f"keys.{control.name}" if control in COMMAND_CONTROLS else f"keys.{cabinet.name}.{control.name}"


def is_shared_by_all_modes(cabinet: Cabinet, option: Option) -> bool:
    return all([option in mode.options for mode in cabinet.modes if mode.listed])


def get_option_setting_name(cabinet: Cabinet, mode: Mode, option: Option) -> str:
    """Return the name of the setting that holds the menu's value of `option`, per game or else per mode."""
    if is_shared_by_all_modes(cabinet, option):
        return f"{cabinet.name}.{option.name}"
    return f"{cabinet.name}.{mode.name}.{option.name}"


class Settings:
    """A mapping from setting names to values. `options` holds the definition of each setting."""

    def __init__(self, store: VersionedStore, cabinets: Sequence[Cabinet]) -> None:
        self.store = store
        self.options = {option.name: option for option in GENERAL_OPTIONS}
        self.options[LAYOUT_OPTION.name] = LAYOUT_OPTION
        self.appearance_names: list[str] = []
        self.options[PLAYER_NAME_OPTION.name] = PLAYER_NAME_OPTION
        for cabinet in cabinets:
            self.register_cabinet(cabinet)

    def register_cabinet(self, cabinet: Cabinet) -> None:
        """Define the settings of one game: last played link, appearance, handling, keys and menu options."""
        self.options["last." + cabinet.name] = LAST_PLAYED_OPTION
        for appearance_option in cabinet.appearance_options:
            self.options[appearance_option.name] = appearance_option
            self.appearance_names.append(appearance_option.name)
        for option in cabinet.options.values():
            if option.kind == HANDLING:
                self.options[option.name] = option
        parse_keys = create_word_list_parser(MAX_KEYS_PER_ACTION)
        mode_controls = [control for mode in cabinet.modes for control in mode.controls]
        for control in list(cabinet.controls) + mode_controls + list(COMMAND_CONTROLS):
            name = get_key_setting_name(cabinet, control)
            self.options[name] = Option(name, control.label, control.keys, parse=parse_keys)
        for mode in cabinet.modes:
            for option in mode.options:
                if option.kind in MENU_KINDS:
                    is_size = option.name == cabinet.board_sizing.option_name
                    setting = create_size_setting(option) if is_size else option
                    self.options[get_option_setting_name(cabinet, mode, option)] = setting

    def get_stored_value(self, name: str) -> OptionValue:
        """Return the value of the setting `name`, or None if it was never changed."""
        return self.store.get(KEY_PREFIX + name, self.options[name].parse_input)

    def __getitem__(self, name: str) -> OptionValue:
        value = self.get_stored_value(name)
        return self.options[name].default if value is None else value

    def __setitem__(self, name: str, value: object) -> None:
        self.store_value(name, value)

    def store_value(self, name: str, value: object) -> bool:
        """Validate and store `value`, or the text that was typed for it. Return whether it was persisted."""
        option = self.options[name]
        parsed_value = option.parse_input(format_value(value), typed=True)
        return self.store.put(KEY_PREFIX + name, format_value(parsed_value), option.parse_input)

    def get_bindings(self, cabinet: Cabinet, mode: Mode) -> list[tuple[Control, list[str]]]:
        """Return each control of `mode`, and each of `COMMAND_CONTROLS`, with its bound keys."""
        controls = list(mode.controls or cabinet.controls) + list(COMMAND_CONTROLS)
        return [(control, self[get_key_setting_name(cabinet, control)]) for control in controls]
