"""The panels of the online screen before the first round: the form, the invitation and the lobby."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.daily import format_long_date
from game.core.errors import BadInput
from game.core.formatting import format_duration
from game.core.game import ABANDONED
from game.core.player_names import MAX_PLAYER_NAME_LENGTH
from game.core.replay import parse_replay
from game.core.view import get_seat_name
from game.netplay.route import ONLINE_FIRST_TO
from game.netplay.status_text import FAILURE_TEXTS, format_latency, list_display_names
from game.profile.profile import SECONDS_PER_DAY
from game.web.browser.ffi import get_element
from game.web.browser.sharing import get_route_url
from game.web.browser.webrtc import encode_qr_code, list_server_hosts
from game.web.widgets.dialogs import ENTER_KEY_CAP
from game.web.widgets.markup import (
    create_element,
    render_button,
    render_cell_table,
    render_field,
    render_link,
    render_select,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet
    from game.netplay.peer import Peer
    from game.netplay.route import OnlineRoute
    from game.profile.online_replays import OnlineReplay
    from game.web.widgets.markup import Content, Html

VERDICT_LABELS = {"won": "Won", "lost": "Lost", "draw": "Draw", ABANDONED: "Abandoned"}
READY_LABEL = "Ready"
LEAVE_BUTTON = render_button("Leave", "leave")


def render_panel(figure: Content, title: str, *content: Content) -> Html:
    """Return a panel with `figure` beside `title` and `content`, or above them on a narrow screen."""
    main_section = create_element("div.lobby-main", create_element("h2", title), content)
    return create_element("section.panel.lobby", create_element("div.lobby-figure", figure), main_section)


def render_poster(cabinet: Cabinet) -> Html:
    thumbnail = render_cell_table(cabinet.poster, "")
    return create_element("div.game-" + cabinet.name, create_element("div.poster", thumbnail))


def render_privacy_line() -> Html:
    hosts = list_server_hosts()
    recipients = "your friend and to " + " and ".join(hosts) if hosts else "your friend"
    return create_element("p.small-print", f"This shows your IP address to {recipients}.", id="privacy")


def render_form(route: OnlineRoute, name: str) -> Html:
    """Return the form with Invite or, if `route` is an invitation, with Join."""
    cabinet = route.setup.cabinet
    name_input = create_element(
        "input",
        id="name",
        value=name,
        maxlength=str(MAX_PLAYER_NAME_LENGTH),
        autocomplete="nickname",
        placeholder="Optional",
        data_change="rename",
    )
    fields = [render_field("Your name", name_input)]
    if route.room_id:
        title = f"You’re invited to a {cabinet.title} duel"
        button = create_element("button.button.primary.big", "Join", id="join")
    else:
        title = "Play a friend on another device"
        button = create_element("button.button.primary.big", "Invite", id="invite")
        for option in [ONLINE_FIRST_TO] + route.list_rule_options():
            value = route.first_to if option is ONLINE_FIRST_TO else route.setup[option.name]
            fields.append(
                render_field(option.label, render_select(option.choices, value, "choose", name=option.name))
            )
    form = create_element(
        "form",
        create_element("div.lobby-fields", fields),
        button,
        render_privacy_line(),
        data_submit="connect",
    )
    return render_panel(render_poster(cabinet), title, form)


def render_progress(cabinet: Cabinet, title: str) -> Html:
    progress_bar = create_element("progress", aria_label=title)
    return render_panel(render_poster(cabinet), title, progress_bar, render_button("Cancel", "leave"))


def render_invitation(route: OnlineRoute) -> Html:
    url = get_route_url(route.create_invitation().format())
    return render_panel(
        create_element("img.qr-code", src=encode_qr_code(url), alt="QR code of the invitation link"),
        "Send this link to your friend",
        create_element("p", "Or let them scan the code. The first person to join gets the seat."),
        create_element("a", url, id="invite-link", href=url, target="_blank", rel="noopener"),
        create_element(
            "div.row",
            render_button("Share link", "share_invitation", "primary"),
            render_button("Cancel", "leave"),
        ),
        create_element("p.small-print", "Keep this page open. It waits for ", render_timeout(), "."),
    )


def render_timeout() -> Html:
    """Return the element in which the screen shows the time until the next timeout."""
    return create_element("span", id="timeout")


def render_remote_readiness() -> Html:
    return create_element("span", id="remote-ready", role="status")


def update_live_texts(peer: Peer) -> None:
    """Update the texts that change without a new panel or dialog, which would lose the focus or a click."""
    for element_id, text in (
        ("latency", format_latency(peer)),
        ("timeout", format_duration(peer.get_countdown_ms(), 0)),
        ("remote-ready", READY_LABEL if peer.is_ready(peer.remote_seat) else ""),
    ):
        element = get_element(element_id)
        if element and element.textContent != text:
            element.textContent = text


def render_latency(peer: Peer) -> Html:
    return create_element("p.latency", "Ping ", create_element("b", format_latency(peer), id="latency"))


def render_ready_button(peer: Peer, label: str) -> Html:
    """Return `#ready`, or a note once the local player has pressed it."""
    if peer.is_ready(peer.local_seat):
        return create_element("p.note.awaiting", "Waiting for your friend…", role="status")
    return render_button([label, ENTER_KEY_CAP], "ready", "primary.big", id="ready")


def render_lobby(peer: Peer, help_content: Content) -> Html:
    """Return both players with their readiness, beside `help_content`."""
    names = list_display_names(peer)
    local_readiness = create_element("span", READY_LABEL if peer.is_ready(peer.local_seat) else "")
    players = [
        create_element("li", create_element("b", names[peer.local_seat]), local_readiness),
        create_element("li", create_element("b", names[peer.remote_seat]), render_remote_readiness()),
    ]
    rules_text = peer.match.setup.with_player_names([]).format_options()
    return render_panel(
        help_content,
        f"First to {peer.match.first_to}",
        create_element("p", rules_text) if rules_text else (),
        create_element("ul.lobby-players", players),
        render_ready_button(peer, "Ready"),
        create_element("div.row.lobby-footer", render_latency(peer), LEAVE_BUTTON),
    )


def render_reconnecting_text() -> Html:
    return create_element(
        "p", "The match goes on when you are both back. It waits for ", render_timeout(), "."
    )


def render_failure_advice(failure: str, can_retry: bool) -> Content:
    """Return what to do about `failure`, with the buttons that do it."""
    buttons: Content = [
        render_button("Try again", "connect", "primary") if can_retry else (),
        render_button("New invitation", "leave", "" if can_retry else "primary"),
    ]
    return [
        create_element("p", FAILURE_TEXTS[failure].advice, id="failure", data_failure=failure),
        create_element("div.row", buttons),
    ]


def render_challenge_offer(cabinet: Cabinet, challenge_route: str) -> Html:
    """Offer the link `challenge_route` or, if the player has no record yet, a game that makes one."""
    if challenge_route:
        text = "Or send a challenge link: your friend plays your best game, whenever they like."
        buttons = [
            render_button("Share challenge", "share_challenge"),
            render_link("Open it", challenge_route, id="challenge-link"),
        ]
    else:
        text = "Or play the daily game. Its Share button gives a challenge link, which needs no connection."
        buttons = [render_link("Make a challenge link", "daily/" + cabinet.name, id="challenge-link")]
    return create_element(
        "div.challenge-offer", create_element("p", text), create_element("div.row", buttons)
    )


def render_replay_row(replay: OnlineReplay) -> Content:
    try:
        parsed_replay = parse_replay(replay.code, CABINETS)
    except BadInput:
        return ()  # stored by a version with other modes or options
    players = " against ".join([get_seat_name(parsed_replay.setup, seat, is_replay=True) for seat in (0, 1)])
    details = (
        format_long_date(replay.timestamp // SECONDS_PER_DAY) + " · " + format_duration(parsed_replay.time, 0)
    )
    return create_element(
        "tr",
        create_element("td", players, create_element("small", details)),
        create_element("td", VERDICT_LABELS[replay.verdict]),
        create_element("td", render_link("Replay", "replay/" + replay.code)),
    )


def render_history(replays: list[OnlineReplay], has_more: bool) -> Content:
    """Return the list of stored rounds, or nothing if there is none."""
    if not replays:
        return ()
    return create_element(
        "section.panel",
        create_element("h2", "Your online rounds"),
        create_element(
            "table.scores", [render_replay_row(replay) for replay in replays], id="online-replays"
        ),
        render_button("Show older", "show_older") if has_more else (),
    )
