"""The modes screen: a tile for each of a game's modes, with its options in a disclosure widget."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.setup import Setup, find_by_name
from game.profile.medals import MEDAL_NAMES, count_earned_medals, get_best_value
from game.profile.menu_choices import list_tiles
from game.profile.settings import get_option_setting_name
from game.web.browser.bundle_loader import load_cabinet_stylesheet, load_modules
from game.web.browser.ffi import get_element
from game.web.browser.page import get_viewport
from game.web.screens.screen import Screen
from game.web.widgets.markup import (
    create_element,
    render_cell_table,
    render_field,
    render_link,
    render_page,
    render_select,
    set_children,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.profile.menu_choices import Tile
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Handlers, Html

WATCH_LABELS_BY_SEAT_COUNT = {1: "Watch the bot", 2: "Watch two bots"}


class ModesScreen(Screen):
    """Its route is the name of a game."""

    def __init__(self, context: AppContext, route: str) -> None:
        super().__init__(context, route)
        self.cabinet = find_by_name("game", route, CABINETS)
        self.title = self.cabinet.title + " modes"
        self.tiles = list_tiles(self.cabinet)
        self.record_index = self.profile.records.build_index()
        self.viewport = get_viewport()

    def open(self) -> Coroutine[None]:
        yield from load_cabinet_stylesheet(self.cabinet)
        yield from load_modules(self.cabinet.posters)
        self.render()

    def render(self) -> None:
        tiles = [
            create_element(
                "section.tile",
                create_element("div", self.render_play_link(tile), id=tile.name),
                self.render_options(tile),
            )
            for tile in self.tiles
        ]
        tile_grid = create_element("div.tiles.game-" + self.cabinet.name, tiles)
        self.set_content(render_page(self.title, self.render_online_link(), tile_grid))

    def render_online_link(self) -> Content:
        if not self.cabinet.find_two_player_mode():
            return ()
        return render_link("Play a friend online", "online/" + self.cabinet.name)

    def format_best_result(self, setup: Setup) -> str:
        """Return the best record of `setup` as text, or "" if it has none."""
        ranking = self.profile.records.get_ranking(setup, self.record_index)
        return f"Best {ranking[0].format_result(setup)}" if ranking else ""

    def render_play_link(self, tile: Tile) -> Html:
        """Return the thumbnail, medal and best result of `tile`, as a link to its selected setup."""
        cabinet = self.cabinet
        mode = tile.mode
        setup = tile.get_setup(self.settings, self.viewport)
        is_two_player = mode.seats - tile.bot_count > 1
        records = self.profile.records
        medal_count = 0 if is_two_player else count_earned_medals(setup, records, self.record_index)
        medal: Content = ()
        if medal_count:
            medal = create_element(f"span.medal.medal-{medal_count}", MEDAL_NAMES[medal_count - 1])
        if is_two_player:
            result_text = "Two players"
        elif mode.seats > 1:
            best_value = get_best_value(setup, records, self.record_index)
            result_text = f"Skill {best_value} beaten" if best_value else ""
        else:
            result_text = self.format_best_result(setup)
        thumbnail = (cabinet.posters and cabinet.posters(mode.name)) or cabinet.poster
        return create_element(
            "a",
            create_element("div.poster", render_cell_table(thumbnail, "")),
            create_element("h2", tile.title, medal),
            create_element("p", tile.about),
            create_element("small", setup.format_options()),
            create_element("b", result_text),
            href="#" + setup.format_link(),
            aria_label=f"Play {tile.title}",
        )

    def render_options(self, tile: Tile) -> Html:
        fields = []
        for option in tile.options:
            name = get_option_setting_name(self.cabinet, tile.mode, option)
            select = render_select(
                self.settings.options[name].choices, self.settings[name], "set_option", name=name
            )
            fields.append(render_field(option.label, select))
        summary = create_element("summary", "Options", aria_label=f"Options of {tile.title}")
        watch_link = self.render_watch_link(tile)
        watch_row = create_element("div.row", watch_link, id=tile.name + "-others")
        return create_element("details", summary, fields, watch_row, hidden=not fields and not watch_link)

    def render_watch_link(self, tile: Tile) -> Content:
        """Return a link to the setup of `tile` with a bot in every seat, if it offers one."""
        if not tile.can_watch_bots():
            return ()
        seat_count = tile.mode.seats
        label = WATCH_LABELS_BY_SEAT_COUNT[seat_count]
        setup = tile.get_setup(self.settings, self.viewport).replace_values(bot=seat_count)
        return render_link(label, setup.format_link(), aria_label=f"{label}: {tile.mode.title}")

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {"set_option": self.handle_option_change}

    def handle_option_change(self, select: Element) -> None:
        """Store the option, and update every tile, as several modes may share it."""
        self.settings[select.name] = select.value
        shared_selects = get_element("screen").querySelectorAll(f"[name='{select.name}']")
        for index in range(shared_selects.length):
            shared_selects.item(index).value = select.value
        self.update_tiles()

    def handle_viewport_change(self) -> None:
        previous_viewport = self.viewport
        self.viewport = get_viewport()
        board_sizing = self.cabinet.board_sizing
        if board_sizing.fit_size(self.viewport) != board_sizing.fit_size(previous_viewport):
            self.update_tiles()

    def update_tiles(self) -> None:
        for tile in self.tiles:
            set_children(get_element(tile.name), self.render_play_link(tile))
            set_children(get_element(tile.name + "-others"), self.render_watch_link(tile))
