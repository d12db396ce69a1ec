"""What a match shows besides its boards: which side and keys each player has, and the series score."""

from __future__ import annotations

from game.core.view import get_seat_name
from game.profile.result_text import format_series_leader, format_win_counts
from game.web.widgets.markup import create_element, render_cell_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.session import Session
    from game.core.view import View
    from game.web.widgets.controls import Controls
    from game.web.widgets.markup import Content, Html

# By seat. They describe the layout that stage.css gives to two local players.
LANDSCAPE_POSITIONS = ("Right playfield →", "← Left playfield")
PORTRAIT_POSITIONS = ("↓ Lower playfield", "↑ Upper playfield")


class MatchPanel:
    """Renders the seats and the series of `session`, a match that `view` displays."""

    def __init__(self, session: Session, view: View, controls: Controls) -> None:
        self.session = session
        self.view = view
        self.controls = controls

    def render_seat_cards(self) -> Content:
        """Return a card for each seat, unless nobody plays or the only player has a labelled board."""
        session = self.session
        has_own_boards = session.game.side(0) is not session.game
        if session.is_spectating or (has_own_boards and session.controlled_seats):
            return ()
        cards = [self.render_seat_card(seat) for seat in range(len(session.seats))]
        return [create_element("div.seats", cards), self.controls.render_command_legend()]

    def render_seat_card(self, seat: int) -> Html:
        session = self.session
        picture = self.view.get_seat_picture(seat)
        identity: Content
        if picture:
            marking, _ = self.view.side_of(session.game, seat)
            identity = [render_cell_table(picture, "seat-picture"), marking]
        else:
            identity = [
                create_element("span.in-landscape", LANDSCAPE_POSITIONS[seat]),
                create_element("span.in-portrait", PORTRAIT_POSITIONS[seat]),
            ]
        return create_element(
            "div.seat-card",
            create_element("b", get_seat_name(session.recorder.setup, seat)),
            create_element("div.seat-identity", identity),
            self.controls.render_seat_legend(seat) if seat in session.list_local_seats() else (),
            id=f"seat-{seat + 1}",
        )

    def render_series_score(self) -> Content:
        """Return the series score, unless the series has neither a target nor a win."""
        session = self.session
        if not (session.first_to or any(session.win_counts)):
            return ()
        return create_element(
            "p.series",
            create_element("span", format_series_leader(session)),
            " ",
            create_element("b", format_win_counts(session)),
            " ",
            create_element("span", f"First to {session.first_to}") if session.first_to else (),
            id="series",
        )
