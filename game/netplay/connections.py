"""The connections of one peer: the active one, and those that have not completed a handshake."""

from __future__ import annotations

from game.netplay.protocol import Bye

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Channel(Protocol):
        """Reliable, ordered connections, numbered in the order of dialing. It must not reenter the `Peer`."""

        def send(self, connection_id: int, text: str) -> None: ...

        def disconnect(self, connection_id: int) -> None:
            """Close a connection, once the messages already sent are delivered."""


MAX_PENDING_CONNECTION_COUNT = 8


class Connections:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.active_id: int | None = None  # set by a completed handshake
        self.pending_ids: list[int] = []  # oldest first
        self.latest_id = 0  # on which this peer has sent a hello

    def add_pending(self, connection_id: int) -> None:
        self.pending_ids.append(connection_id)
        if len(self.pending_ids) > MAX_PENDING_CONNECTION_COUNT:
            self.channel.disconnect(self.pending_ids.pop(0))

    def disconnect_all(self) -> None:
        for connection_id in self.pending_ids + [self.active_id]:
            if connection_id is not None:
                self.channel.disconnect(connection_id)
        self.active_id = None
        self.pending_ids = []

    def remove(self, connection_id: int) -> None:
        if connection_id == self.active_id:
            self.active_id = None
        elif connection_id in self.pending_ids:
            self.pending_ids.remove(connection_id)

    def drop_if_outdated(self, connection_id: int) -> bool:
        """Close a connection that was dialed before the one in use. Redials can open in any order."""
        is_outdated = connection_id < self.latest_id
        if is_outdated:
            self.channel.disconnect(connection_id)
        return is_outdated

    def close_with_bye(self, connection_id: int, failure: str) -> None:
        self.channel.send(connection_id, Bye(failure).encode())
        self.channel.disconnect(connection_id)
