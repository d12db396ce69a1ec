"""A list of unfinished games, each with a link that resumes it and a button that discards it."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.daily import format_long_date, get_daily_epoch_day
from game.core.errors import BadInput
from game.core.formatting import format_duration
from game.core.replay import parse_replay
from game.core.setup import TITLE_SEPARATOR
from game.web.widgets.markup import (
    create_element,
    render_button,
    render_icon_button,
    render_link,
    set_children,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.saved_games import SavedGame, SavedGames
    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Content, Handlers, Html


def render_entry(saved_game: SavedGame) -> Content:
    """Return the Continue link and the Discard button. An invalid `saved_game` can only be discarded."""
    description: Html
    try:
        setup = parse_replay(saved_game.replay_code, CABINETS).setup
    except BadInput:
        title = "A game that this version can’t open"
        description = create_element("p.wide", title)
    else:
        title = f"{setup.cabinet.title} {setup.mode.title}"
        epoch_day = get_daily_epoch_day(setup)
        if epoch_day:
            title = f"{setup.cabinet.title}: Daily game, {format_long_date(epoch_day)}"
        elif saved_game.route.startswith("challenge"):
            title = "Challenge: " + title
        progress = [f"score {saved_game.score}", format_duration(int(saved_game.time), 0)]
        label: Content = [
            create_element("b", "Continue"),
            create_element("span", title),
            create_element("small", TITLE_SEPARATOR.join(progress)),
        ]
        description = render_link(
            label, saved_game.route, "wide", data_do="continue", data_save=saved_game.name
        )
    return [description, render_icon_button("discard", "Discard " + title, value=saved_game.name)]


class UnfinishedGames:
    """Renders and discards entries of `saved_games`. A discard can be undone until its entry is replaced."""

    def __init__(self, saved_games: SavedGames) -> None:
        self.saved_games = saved_games
        self.discarded_games: dict[str, SavedGame] = {}  # by name

    def render(self, listed_games: list[SavedGame]) -> list[Html]:
        return [create_element("div.saved-game", render_entry(saved_game)) for saved_game in listed_games]

    def create_handlers(self) -> Handlers:
        return {"discard": self.handle_discard_click, "restore": self.handle_restore_click}

    def handle_discard_click(self, button: Element) -> None:
        name = button.value
        saved_game = self.saved_games.get(name)  # another tab may have continued it since it was listed
        if saved_game:
            self.discarded_games[name] = saved_game
            self.saved_games.remove(name)
        undo_button = render_button("Undo", "restore", value=name, aria_label="Undo the discard")
        self.replace_entry(button, [create_element("p.wide", "Discarded"), undo_button if saved_game else ()])

    def handle_restore_click(self, button: Element) -> None:
        discarded_game = self.discarded_games.pop(button.value)
        name, _ = self.saved_games.add(discarded_game)
        self.replace_entry(button, render_entry(self.saved_games.get(name) or discarded_game))

    def replace_entry(self, button: Element, content: Content) -> None:
        """Replace the entry that contains `button`, and focus the new entry's button."""
        entry = button.parentNode
        set_children(entry, content)
        entry.lastElementChild.focus()
