"""The scoreboard and dialogs of an online match, from its first round on."""

from __future__ import annotations

from game.netplay.status_text import FAILURE_TEXTS, format_result_headline, list_display_names
from game.web.browser.sharing import get_route_url
from game.web.widgets.game_layout import open_dialog
from game.web.widgets.markup import create_element, render_button, render_note
from game.web.widgets.online_lobby import (
    LEAVE_BUTTON,
    render_failure_advice,
    render_latency,
    render_ready_button,
    render_reconnecting_text,
    render_remote_readiness,
)
from game.web.widgets.result import render_description_list, render_match_figures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.view import View
    from game.netplay.peer import Peer
    from game.web.widgets.markup import Content, Html


def render_series_score(peer: Peer) -> Content:
    """Return each player's name and win count, the local player first."""
    names = list_display_names(peer)
    win_counts = peer.match.get_wins()
    entries = [(names[seat], str(win_counts[seat])) for seat in (peer.local_seat, peer.remote_seat)]
    return render_description_list("versus.series", entries)


def render_scoreboard(peer: Peer, marking: str) -> Html:
    """Return the series score and the latency. `marking` is that of the local player on a shared board."""
    return create_element(
        "div.scoreboard",
        render_series_score(peer),
        create_element("p", f"First to {peer.match.first_to}"),
        create_element("p.own-color", "You: " + marking, data_seat=str(peer.local_seat)) if marking else (),
        render_latency(peer),
    )


def render_replay_buttons(replay_code: str) -> Content:
    """Return the buttons for a round's replay. It opens in a new tab, as leaving would end the match."""
    url = get_route_url("replay/" + replay_code)
    link = create_element("a.button", "Replay", id="replay-link", href=url, target="_blank", rel="noopener")
    return [link, render_button("Share", "share_replay"), render_button("Save", "save_replay")]


def open_pause_dialog(peer: Peer, help_content: Content) -> None:
    main_content = [
        render_series_score(peer),
        create_element("p", "Either player can resume. Leaving is nobody’s win."),
        render_button("Resume", "pause", "primary.big"),
        LEAVE_BUTTON,
    ]
    open_dialog("Paused", main_content, help_content)


def open_reconnecting_dialog(challenge_offer: Content) -> None:
    progress_bar = create_element("progress", aria_label="Reconnecting")
    open_dialog("Reconnecting…", [render_reconnecting_text(), progress_bar, LEAVE_BUTTON], challenge_offer)


def open_result_dialog(peer: Peer, view: View) -> None:
    """Open the confirmed result of the current round."""
    match = peer.match
    result = peer.get_result()
    assert result
    replay = match.create_replay()
    main_content = [
        create_element("div", render_series_score(peer), id="verdict", data_verdict=replay.verdict),
        create_element("p.series-status", f"First to {match.first_to}", render_remote_readiness()),
        render_ready_button(peer, "Rematch" if match.is_decided() else "Next round"),
        create_element("div.row", render_replay_buttons(replay.code), LEAVE_BUTTON),
    ]
    figures = view.list_summary_figures()
    open_dialog(
        format_result_headline(peer), main_content, render_match_figures(match.setup, result, view, figures)
    )


def open_failure_dialog(peer: Peer, challenge_offer: Content) -> None:
    is_unfinished = peer.match.is_round_active() or not peer.match.is_decided()
    main_content = [
        render_series_score(peer),
        render_note("The match is nobody’s win. Its replay is kept." if is_unfinished else ""),
        render_failure_advice(peer.failure, can_retry=False),
        create_element("div.row", render_replay_buttons(peer.match.create_replay().code)),
    ]
    open_dialog(FAILURE_TEXTS[peer.failure].title, main_content, challenge_offer)
