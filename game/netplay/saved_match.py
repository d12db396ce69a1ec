"""What a tab stores so that its player can rejoin a match after a reload."""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput

ROLES = ("guest", "host")


class SavedMatch:
    """`signaling_token` lets the host reclaim its id from the signaling server, and is never sent to a peer.

    `start_timestamp` is the Unix time in seconds of Invite or Join. `peer_state` is the last text that the
    `Peer` saved, or "".
    """

    def __init__(
        self, is_host: bool, signaling_token: str, start_timestamp: int, peer_state: str = ""
    ) -> None:
        self.is_host = is_host
        self.signaling_token = signaling_token
        self.start_timestamp = start_timestamp
        self.peer_state = peer_state

    def serialize(self) -> str:
        role = "host" if self.is_host else "guest"
        return f"{role} {self.signaling_token} {self.start_timestamp} {self.peer_state}"


def parse_saved_match(text: str) -> SavedMatch:
    """Return the inverse of `SavedMatch.serialize`. Raises `BadInput`."""
    fields = text.split(" ", 3)
    if len(fields) != 4 or fields[0] not in ROLES or not is_decimal_integer(fields[2]):
        raise BadInput("The saved match is damaged: it must start with a role, a token and a timestamp.")
    role, signaling_token, start_timestamp, peer_state = fields
    return SavedMatch(role == "host", signaling_token, int(start_timestamp), peer_state)
