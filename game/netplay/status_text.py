"""What a player is told about an online match: each failure with its remedy, and each result."""

from __future__ import annotations

from collections import namedtuple

from game.netplay import status
from game.netplay.timeouts import IDLE_TIMEOUT_MS, INVITE_TIMEOUT_MS, RECONNECT_TIMEOUT_MS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.netplay.peer import Peer

MS_PER_MINUTE = 60_000

FailureText = namedtuple("FailureText", ("title", "advice"))
FAILURE_TEXTS = {
    status.SIGNALING_UNREACHABLE: FailureText(
        "The signaling server can’t be reached",
        "It introduces the two browsers to each other. Check your connection and any content blocker, "
        "and try again in a minute.",
    ),
    status.NO_SIGNALING_SERVER: FailureText(
        "This site has no online play",
        "It was built without a signaling server. Its owner can name one with build --peer-server.",
    ),
    status.NO_WEBRTC: FailureText(
        "This browser can’t play online", "WebRTC is off or missing. Turn it on, or use another browser."
    ),
    status.NO_ROUTE: FailureText(
        "No route between your networks",
        "The two browsers can’t reach each other. Use the same Wi-Fi or turn off a VPN, keep both pages in "
        "front, and try again.",
    ),
    status.HOST_LEFT: FailureText("The host has left", "Ask them for a new link, or invite them yourself."),
    status.HOST_ABSENT: FailureText(
        "The host has left",
        "Their page is closed or in the background. Ask them to open it, or to send a new link.",
    ),
    status.GUEST_LEFT: FailureText("Your friend has left", "Invite them again to play on."),
    status.MATCH_FULL: FailureText(
        "This match already has two players",
        "Someone else opened the link first. If that was you, go back to that tab. "
        "If not, ask for a new link.",
    ),
    status.RULES_MISMATCH: FailureText(
        "You two run different rules",
        "One page has another version of the game. Both reload while online, then use a new link.",
    ),
    status.DESYNC: FailureText(
        "The two games no longer agree",
        "Their checksums differ, so the match is stopped. Both reload while online, then use a new link.",
    ),
    status.PROTOCOL_ERROR: FailureText(
        "A message broke the game’s rules",
        "One page sent something invalid, so the match is stopped. Both reload, then use a new link.",
    ),
    status.INVITE_EXPIRED: FailureText(
        "Nobody joined", f"An invitation lasts {INVITE_TIMEOUT_MS // MS_PER_MINUTE} minutes. Invite again."
    ),
    status.RECONNECT_TIMEOUT: FailureText(
        "The connection didn’t come back",
        f"A match waits for {RECONNECT_TIMEOUT_MS // MS_PER_MINUTE} minutes. Use a new link to play on.",
    ),
    status.IDLE_TIMEOUT: FailureText(
        "The match was left idle",
        f"Nobody played for {IDLE_TIMEOUT_MS // MS_PER_MINUTE} minutes. Use a new link to play on.",
    ),
    status.REPLACED: FailureText("You joined from another tab", "The match goes on there. Close this one."),
    status.LEFT: FailureText("You left the match", "Use a new link to play on."),
}


def list_display_names(peer: Peer) -> list[str]:
    """Return the names by seat, with a default for a player who gave none."""
    return [
        name or ("You" if seat == peer.local_seat else "Your friend")
        for seat, name in enumerate(peer.get_names())
    ]


def format_latency(peer: Peer) -> str:
    round_trip_ms = peer.get_round_trip_ms()
    return "– ms" if round_trip_ms is None else f"{round_trip_ms} ms"


def format_result_headline(peer: Peer) -> str:
    """Return the headline of the confirmed result of the current round."""
    result = peer.get_result()
    if result is None or result.winner is None:
        return "A draw"
    subject = (
        "You win" if result.winner == peer.local_seat else list_display_names(peer)[result.winner] + " wins"
    )
    return subject + (" the match!" if peer.match.is_decided() else " the round")
