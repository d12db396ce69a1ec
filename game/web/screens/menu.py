"""The main menu."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.daily import format_day_and_month
from game.profile.menu_choices import get_last_played_tile
from game.web.browser.ffi import document, get_element, window
from game.web.browser.github_pages import get_repository_url
from game.web.browser.page import get_viewport
from game.web.screens.screen import Screen
from game.web.widgets.markup import create_element, render_cell_table, render_icon, render_link
from game.web.widgets.unfinished_games import UnfinishedGames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet
    from game.core.setup import Setup
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Handlers, Html

MAX_CONTINUE_LINKS = 3


def get_source_url() -> str:
    """Return the repository's URL on GitHub Pages, and elsewhere the URL in the page's "source" meta tag."""
    repository_url = get_repository_url(window.location.hostname, window.location.pathname)
    return repository_url or str(document.querySelector("meta[name=source]").content)


def render_two_line_label(title: str, subtitle: str) -> Html:
    return create_element("span", title, create_element("small", subtitle))


class MenuScreen(Screen):
    """A section for each game, links to the latest saved games, and links to the other screens."""

    def __init__(self, context: AppContext, route: str = "") -> None:
        self.unfinished_games = UnfinishedGames(context.profile.saved_games)  # for `create_handlers`
        super().__init__(context, route)

    def render(self) -> None:
        saved_games = self.profile.saved_games.list_latest(MAX_CONTINUE_LINKS)
        continue_links = self.unfinished_games.render(saved_games)
        if len(saved_games) > 1:  # a small screen shows only the first
            continue_links.append(render_link("All", "records", "quiet", aria_label="All unfinished games"))
        navigation_links = [
            render_link("Records", "records", "quiet"),
            render_link("Settings", "settings", "quiet"),
            create_element("a.button.quiet", "Made in Python: source", href=get_source_url()),
        ]
        self.set_content(
            create_element(
                "div.page.home",
                create_element("h1.logo", "One-Night ", create_element("span", "Arcade")),
                create_element("div.cabinets", [self.render_cabinet(cabinet) for cabinet in CABINETS]),
                create_element("div.row.unfinished", continue_links) if continue_links else (),
                create_element("nav.row", navigation_links),
            )
        )

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | self.unfinished_games.create_handlers()

    def get_play_setup(self, cabinet: Cabinet) -> Setup:
        return get_last_played_tile(self.settings, cabinet).get_setup(self.settings, get_viewport())

    def render_cabinet(self, cabinet: Cabinet) -> Html:
        setup = self.get_play_setup(cabinet)
        play_link = render_link(
            [render_icon("play"), render_two_line_label("Play " + setup.mode.title, setup.format_options())],
            setup.format_link(),
            "primary.big",
            aria_label="Play " + setup.format_title(),
            id="play-" + cabinet.name,
        )
        links = [
            render_link("Modes", cabinet.name, aria_label=f"{cabinet.title} modes"),
            self.render_daily_link(cabinet),
        ]
        if cabinet.find_two_player_mode():
            aria_label = f"{cabinet.title} online: play a friend"
            links.append(render_link("Online", "online/" + cabinet.name, aria_label=aria_label))
        if cabinet.workshop:
            label = render_two_line_label("Workshop", "write a bot")
            aria_label = f"{cabinet.title} workshop: write a bot"
            links.append(render_link(label, "workshop/" + cabinet.name, aria_label=aria_label))
        return create_element(
            "section.cabinet.game-" + cabinet.name,
            create_element("div.poster", render_cell_table(cabinet.poster, "")),
            create_element("h2", cabinet.title),
            create_element("p", cabinet.about),
            play_link,
            create_element("div.row", links),
        )

    def render_daily_link(self, cabinet: Cabinet) -> Html:
        epoch_day = self.profile.get_epoch_day()
        subtitle = format_day_and_month(epoch_day)
        streak = self.profile.daily_results.get_streak(cabinet, epoch_day)
        if streak:
            subtitle += f" · streak {streak}"
        label = render_two_line_label("Daily game", subtitle)
        return render_link(label, "daily/" + cabinet.name, aria_label=f"Daily game of {cabinet.title}")

    def handle_viewport_change(self) -> None:
        for cabinet in CABINETS:
            link = get_element("play-" + cabinet.name)
            if link.getAttribute("href") != "#" + self.get_play_setup(cabinet).format_link():
                self.render()

    def handle_confirm(self) -> None:
        self.context.history.navigate(self.get_play_setup(CABINETS[0]).format_link())

    def handle_escape(self) -> None:
        """Do nothing: the main menu has no parent."""
