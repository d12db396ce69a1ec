"""The tournament's full-screen views: the replay of one game, and the knockout, which one key advances."""

from __future__ import annotations

from game.core.options import numbers
from game.tournament.bracket import BEST_OF_CHOICES
from game.web.browser.bundle_loader import load_modules
from game.web.browser.ffi import add_promise_callbacks, call_js, document, get_element
from game.web.browser.page import is_engaged
from game.web.widgets.bracket_chart import SEED_COLORS, render_bracket, render_podium
from game.web.widgets.game_show import GameShow
from game.web.widgets.markup import (
    create_element,
    render_button,
    render_icon_button,
    render_select,
    set_children,
)
from game.web.widgets.tournament_layout import hide_projector, show_projector, update_container

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine, Scheduler, Task
    from game.profile.settings import Settings
    from game.tournament.client import RunSession
    from game.tournament.knockout import Knockout
    from game.tournament.settings import TournamentSettings
    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Content, Handlers

WAITING_LABEL = "The bots are thinking…"


def render_next_button(label: str) -> Content:
    return render_button(
        [label, create_element("kbd.on-keys", "Space")], "advance", "primary.big", id="next-game"
    )


def load_game_modules(settings: TournamentSettings) -> Coroutine[None]:
    yield from load_modules(settings.setup.cabinet.view, settings.setup.mode.start)


class Projector:
    """Covers the page while it has a `knockout` or a `show`."""

    def __init__(self, settings: Settings, scheduler: Scheduler) -> None:
        self.settings = settings
        self.scheduler = scheduler
        self.knockout: Knockout | None = None
        self.show: GameShow | None = None
        self.load_task: Task | None = None  # while the referee plays the game for the next show
        self.busy_button: Element | None = None  # the one that started `load_task`
        self.speed = 1.0
        self.is_podium_shown = False
        self.is_match_decided = False  # by the game of `show`
        self.return_focus_id = ""

    def is_open(self) -> bool:
        return bool(self.knockout or self.show)

    def is_loading(self) -> bool:
        return self.load_task in self.scheduler.tasks

    def clear_busy_button(self) -> None:
        if self.busy_button is not None:
            self.busy_button.removeAttribute("aria-busy")
            self.busy_button = None

    def close_show(self) -> None:
        if self.load_task:
            self.load_task.cancel()
        self.clear_busy_button()  # a cancelled task doesn't run its `finally` block
        if self.show:
            self.show.close()
            self.show = None

    def go_back(self) -> None:
        """Leave a knockout's game for its bracket, and anything else for the page."""
        if self.knockout and self.show:
            self.show_bracket()
            return
        self.close()
        hide_projector()
        (get_element(self.return_focus_id) or get_element("new-tournament")).focus()

    def close(self) -> None:
        self.close_show()
        self.knockout = None
        if call_js(document, "fullscreenElement"):
            self.toggle_full_screen()

    # One game of the round robin

    def watch_game(self, session: RunSession, button: Element) -> None:
        """Show the game that the value of `button` names: its seed and then its entrants' indexes."""
        self.close_show()
        self.return_focus_id = button.id
        self.load_task = self.scheduler.start(self.load_game(session, button))

    def load_game(self, session: RunSession, button: Element) -> Coroutine[None]:
        seed, *entrant_indexes = [int(number) for number in button.value.split()]
        settings = session.run.settings
        self.busy_button = button
        button.setAttribute("aria-busy", "true")
        try:
            yield from load_game_modules(settings)
            game = yield from session.record_game(settings, seed, entrant_indexes)
        finally:
            self.clear_busy_button()
        self.show = GameShow(game, self.settings, lambda: None)
        self.show.mount(f"Seed {seed}", self.speed)

    # The knockout

    def open_knockout(self, knockout: Knockout) -> None:
        self.knockout = knockout
        self.return_focus_id = "knockout"
        self.show_bracket(is_podium=knockout.bracket.find_current_match() is None)

    def render_bracket_tools(self, knockout: Knockout) -> Content:
        bracket = knockout.bracket
        if bracket.outcomes:
            tools: Content = render_button("Start over", "reset_knockout", "quiet", id="reset-knockout")
        else:
            size_choices = [(size, f"Top {size}") for size in knockout.list_sizes()]
            best_of_choices = [(count, "Best of " + label) for count, label in numbers(*BEST_OF_CHOICES)]
            tools = [
                render_select(
                    size_choices,
                    bracket.seed_count,
                    "configure_knockout",
                    id="bracket-size",
                    aria_label="Entrants",
                ),
                render_select(
                    best_of_choices,
                    bracket.best_of,
                    "configure_knockout",
                    id="best-of",
                    aria_label="Games in a match",
                ),
            ]
        can_fill_screen = call_js(document, "fullscreenEnabled")
        return [tools, render_button("Full screen", "full_screen", "quiet") if can_fill_screen else ()]

    def show_bracket(self, is_podium: bool = False) -> None:
        knockout = self.knockout
        assert knockout
        self.close_show()
        self.is_podium_shown = is_podium
        if knockout.bracket.find_current_match():
            next_label = "Next game"
        else:
            next_label = "Bracket" if is_podium else "Podium"
        title = knockout.settings.setup.cabinet.title + " knockout"
        if knockout.bracket.outcomes:
            title += f" · best of {knockout.bracket.best_of}"
        show_projector(
            create_element(
                "div.knockout",
                create_element(
                    "div.heading",
                    render_icon_button("back", "Back"),
                    create_element("h1", title),
                    self.render_bracket_tools(knockout),
                ),
                create_element(
                    "div",
                    render_podium(knockout) if is_podium else render_bracket(knockout),
                    id="knockout-chart",
                ),
                create_element("div", render_next_button(next_label), id="show-footer"),
            )
        )

    def advance(self) -> None:
        """Do the next thing: skip to the end of a game, play the next, or show the bracket or the podium."""
        knockout = self.knockout
        get_element("projector").focus()
        if self.show and not self.show.is_finished:
            self.show.skip_to_end()
        elif knockout is None:
            self.go_back()
        elif self.is_loading():
            return
        elif knockout.bracket.find_current_match() is None:
            self.show_bracket(is_podium=not self.is_podium_shown)
        elif self.show and self.is_match_decided:
            self.show_bracket()
        else:
            self.load_task = self.scheduler.start(self.load_knockout_game(knockout))

    def load_knockout_game(self, knockout: Knockout) -> Coroutine[None]:
        set_children(get_element("show-footer"), create_element("p.big", WAITING_LABEL))
        try:
            yield from load_game_modules(knockout.settings)
            game = yield from knockout.record_next_game()
        finally:
            set_children(get_element("show-footer"), render_next_button("Next game"))
        match = knockout.bracket.find_current_match()
        assert match
        match_index = knockout.bracket.matches.index(match)
        sides_by_seat = match.get_sides_by_seat()

        def update_win_counts() -> None:
            for seat, side in enumerate(sides_by_seat):
                get_element(f"wins-{seat}").textContent = str(
                    knockout.bracket.matches[match_index].win_counts[side]
                )

        def handle_finish() -> None:
            knockout.add_game(game)
            update_win_counts()
            self.is_match_decided = knockout.bracket.matches[match_index].winner is not None
            set_children(
                get_element("show-footer"),
                render_next_button("Continue" if self.is_match_decided else "Next game"),
            )

        if self.show:
            self.show.close()
        self.is_podium_shown = False
        self.show = GameShow(game, self.settings, handle_finish)
        title = f"{match.title} · game {match.game_count + 1} · best of {knockout.bracket.best_of}"
        self.show.mount(title, self.speed, [SEED_COLORS[seed] for seed in knockout.list_seeds_by_seat()])
        update_win_counts()
        set_children(get_element("show-footer"), render_next_button("Skip to the end"))

    # Commands

    def create_handlers(self) -> Handlers:
        return {
            "advance": lambda _: self.advance(),
            "show_speed": self.handle_speed_change,
            "configure_knockout": self.handle_configuration_change,
            "reset_knockout": self.handle_reset_click,
            "full_screen": lambda _: self.toggle_full_screen(),
        }

    def release_focus(self, select: Element) -> None:
        """Return the focus to the view, unless the keyboard or a gamepad is still adjusting `select`."""
        if not is_engaged(select):
            get_element("projector").focus()

    def handle_speed_change(self, select: Element) -> None:
        self.speed = float(select.value)
        if self.show:
            self.show.session.set_speed(self.speed)
        self.release_focus(select)

    def handle_configuration_change(self, select: Element) -> None:
        assert self.knockout
        self.close_show()
        self.knockout.configure(int(get_element("bracket-size").value), int(get_element("best-of").value))
        update_container("knockout-chart", render_bracket(self.knockout))
        update_container("show-footer", render_next_button("Next game"))
        self.release_focus(select)

    def handle_reset_click(self, _: Element) -> None:
        assert self.knockout
        self.knockout.configure(self.knockout.bracket.seed_count, self.knockout.bracket.best_of)
        self.show_bracket()

    def toggle_full_screen(self) -> None:
        if call_js(document, "fullscreenElement"):
            promise = call_js(document, "exitFullscreen")
        else:
            promise = call_js(document.documentElement, "requestFullscreen")
        add_promise_callbacks(promise, lambda *_: None, lambda *_: None)  # a refusal changes nothing
        get_element("projector").focus()
