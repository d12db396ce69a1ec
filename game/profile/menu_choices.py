"""The setups that the menus offer, derived from the player's settings."""

from __future__ import annotations

from game.core.board_sizing import FIT_SCREEN, is_portrait
from game.core.errors import BadInput
from game.core.options import MENU_KINDS
from game.core.setup import Setup, find_by_name, parse_link
from game.profile.settings import get_option_setting_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.board_sizing import Viewport
    from game.core.cabinet import Cabinet, Mode
    from game.core.options import Option
    from game.profile.settings import Settings

BOT_TILE_DESCRIPTION = "Beat our bot, then raise its skill."

MAX_PHONE_WIDTH_PX = 600


def get_last_played_setup(settings: Settings, cabinet: Cabinet) -> Setup | None:
    """Return the setup last played in `cabinet`, or None if there is none that this version can parse."""
    links = settings["last." + cabinet.name]
    try:
        return parse_link(links[0], [cabinet]) if links else None
    except BadInput:
        return None  # stored by a version that has more modes


def list_rule_options(mode: Mode) -> list[Option]:
    """Return the options of `mode` that the modes screen offers."""
    return [option for option in mode.options if option.kind in MENU_KINDS]


def get_selected_setup(settings: Settings, cabinet: Cabinet, mode: Mode, viewport: Viewport) -> Setup:
    """Return the setup of `mode` with the rule options last selected, and by default a board that fits."""
    values = {
        option.name: settings[get_option_setting_name(cabinet, mode, option)]
        for option in list_rule_options(mode)
    }
    if cabinet.for_phones and is_portrait(viewport) and viewport.width_px < MAX_PHONE_WIDTH_PX:
        phone_values = cabinet.for_phones(viewport.width_px, viewport.height_px)
        for option in mode.options:
            if option.name in phone_values and values.get(option.name, option.default) == option.default:
                values[option.name] = phone_values[option.name]
    board_sizing = cabinet.board_sizing
    if values.get(board_sizing.option_name) == FIT_SCREEN:
        values[board_sizing.option_name] = board_sizing.fit_size(viewport)
    return Setup(cabinet, mode, **values)


def refit_setup(settings: Settings, setup: Setup, old_viewport: Viewport, viewport: Viewport) -> Setup | None:
    """Return `setup` fitted to `viewport`, if it was fitted to `old_viewport` and the device has rotated.

    A game with a chosen seed, or on the default board, is never changed.
    """
    cabinet = setup.cabinet
    board_sizing = cabinet.board_sizing
    size = setup.get_board_size()
    if size is None or setup["seed"] is not None or is_portrait(viewport) == is_portrait(old_viewport):
        return None
    size_option = cabinet.options[board_sizing.option_name]
    is_fitting_selected = settings[get_option_setting_name(cabinet, setup.mode, size_option)] == FIT_SCREEN
    if not is_fitting_selected or size == size_option.default or size != board_sizing.fit_size(old_viewport):
        return None
    return setup.replace_values(**{size_option.name: board_sizing.fit_size(viewport)})


class Tile:
    """An entry of the modes screen: `mode` with `bot_count` bots, and the options last selected for it."""

    def __init__(self, cabinet: Cabinet, mode: Mode, bot_count: int) -> None:
        self.cabinet = cabinet
        self.mode = mode
        self.bot_count = bot_count
        # A match that two people play by default has a second tile, for playing the bot.
        is_second_tile = bot_count != get_bot_option(mode).default
        self.name = mode.name + "-bot" if is_second_tile else mode.name
        self.title = f"Bot {mode.name}" if is_second_tile else mode.title
        self.about = BOT_TILE_DESCRIPTION if is_second_tile else mode.about
        self.options = [option for option in list_rule_options(mode) if bot_count or not option.is_bot_level]

    def get_setup(self, settings: Settings, viewport: Viewport) -> Setup:
        """Return the setup that the tile shows and opens."""
        selected_setup = get_selected_setup(settings, self.cabinet, self.mode, viewport)
        values = {option.name: selected_setup[option.name] for option in self.options}
        return Setup(self.cabinet, self.mode, (), bot=self.bot_count, **values)

    def can_watch_bots(self) -> bool:
        """Return whether the tile offers a game with a bot in every seat."""
        return bool(self.cabinet.pilot and self.mode.rank and self.bot_count == self.mode.seats - 1)


def get_bot_option(mode: Mode) -> Option:
    return find_by_name("option", "bot", mode.options)


def list_mode_tiles(cabinet: Cabinet, mode: Mode) -> list[Tile]:
    """Return the tiles of `mode`, with its default one last."""
    default_tile = Tile(cabinet, mode, get_bot_option(mode).default)
    if mode.seats > 1 and mode.rank and cabinet.pilot and not default_tile.bot_count:
        return [Tile(cabinet, mode, 1), default_tile]
    return [default_tile]


def list_tiles(cabinet: Cabinet) -> list[Tile]:
    return [tile for mode in cabinet.modes if mode.listed for tile in list_mode_tiles(cabinet, mode)]


def get_last_played_tile(settings: Settings, cabinet: Cabinet) -> Tile:
    """Return the tile that the big Play button opens: that of the last game played, or else the first."""
    setup = get_last_played_setup(settings, cabinet) or Setup(cabinet, cabinet.modes[0])
    tiles = list_mode_tiles(cabinet, setup.mode)
    return tiles[0] if setup["bot"] else tiles[-1]
