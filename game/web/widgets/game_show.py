"""A tournament's game on the projector: its replay, under the players' names and colors."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.replay import parse_replay
from game.core.replay_session import ReplaySession
from game.core.session import OVER
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import get_element
from game.web.browser.page import set_page_state
from game.web.widgets.markup import (
    create_element,
    render_icon_button,
    render_link,
    render_select,
    set_children,
)
from game.web.widgets.session_view import SessionView
from game.web.widgets.tournament_layout import show_projector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.profile.settings import Settings
    from game.tournament.client import PlayedGame
    from game.web.widgets.markup import Content

SPEED_CHOICES = ((0.5, "½×"), (1, "1×"), (2, "2×"), (4, "4×"), (8, "8×"), (16, "16×"))
SEAT_COLORS = ("#b996ff", "#ffab4d")  # for a game outside the knockout
SEAT_COLOR_PROPERTIES = ("--chosen-snake", "--chosen-rival")
DIFFERENT_RESULT_NOTE = "This ended differently in the tournament: a bot doesn’t play the same way twice."


class GameShow:
    """Plays `game` from `mount` until `close`, and calls `on_finish` once at its end."""

    def __init__(self, game: PlayedGame, settings: Settings, on_finish: Callable[[], object]) -> None:
        self.game = game
        self.on_finish = on_finish
        self.is_finished = False
        self.replay = parse_replay(game.replay_code, CABINETS)
        self.session = ReplaySession(self.replay, scheduler)
        self.view = SessionView(self.session, settings, self.handle_state_change, is_replay=True)

    def mount(self, title: str, speed: float, colors: Sequence[str] = SEAT_COLORS) -> None:
        """Fill the projector. `colors` are by seat. The caller may fill `wins-SEAT` and `show-footer`."""
        plates = [
            create_element(
                "div.plate",
                create_element("b", name),
                create_element("span", id=f"wins-{seat}"),
                style="--color:" + colors[seat],
            )
            for seat, name in enumerate(self.replay.setup.player_names)
        ]
        toolbar = [
            render_icon_button("back", "Back"),
            create_element("h1", title),
            render_select(SPEED_CHOICES, speed, "show_speed", aria_label="Speed"),
            render_link("Open replay", "replay/" + self.replay.code, "quiet", id="replay-link"),
        ]
        color_style = ";".join([name + ":" + color for name, color in zip(SEAT_COLOR_PROPERTIES, colors)])
        show_projector(
            create_element(
                "div.show",
                create_element("div.heading", toolbar),
                create_element("div.plates", plates),
                create_element("div", id="show-stage", style=color_style),
                create_element(
                    "div",
                    create_element("div", id="verdict", role="status"),
                    create_element("div", id="show-footer"),
                    id="show-result",
                ),
            )
        )
        self.view.mount(get_element("show-stage"), title)
        self.view.equalize_board_sizes()
        self.session.set_speed(speed)
        self.session.seek(0, True)

    def skip_to_end(self) -> None:
        self.session.seek(self.replay.time, False)

    def close(self) -> None:
        self.view.close()
        set_page_state("menu")

    def format_headline(self) -> str:
        names = self.replay.setup.player_names
        if len(names) == 1:
            return f"Score {self.replay.score}"
        return "A draw" if self.game.winning_seat is None else f"{names[self.game.winning_seat]} wins!"

    def handle_state_change(self, state: str) -> None:
        if state != OVER or self.is_finished:
            return
        self.is_finished = True
        notes: Content = [create_element("p.failure", message) for message, _ in self.game.failures]
        set_children(
            get_element("verdict"),
            create_element("h2", self.format_headline()),
            notes,
            () if self.game.is_as_recorded else create_element("p.failure", DIFFERENT_RESULT_NOTE),
        )
        self.view.play_tune("over" if self.game.winning_seat is None else "won")
        self.on_finish()
