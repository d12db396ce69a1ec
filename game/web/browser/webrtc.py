"""The transport of online play: WebRTC data channels, through PeerJS in static/webrtc.js."""

from __future__ import annotations

import json

from game.netplay import status
from game.netplay.protocol import MAX_MESSAGE_LENGTH
from game.web.browser.bundle_loader import load_script
from game.web.browser.ffi import call_js, create_callback, document, window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.netplay.peer import Peer

PEER_ID_PREFIX = "arcade-"
SECRET_BYTE_COUNT = 16
# By the type of a PeerJS error. Any other type concerns one connection attempt, which has its own timeout.
FAILURES_BY_ERROR_TYPE = {"peer-unavailable": status.HOST_ABSENT, "browser-incompatible": status.NO_WEBRTC}


def generate_secret() -> str:
    """Return `SECRET_BYTE_COUNT` cryptographically random bytes, in hexadecimal."""
    values = call_js(window.crypto, "getRandomValues", call_js(window, "Uint8Array", SECRET_BYTE_COUNT))
    return "".join([f"{values[index]:02x}" for index in range(SECRET_BYTE_COUNT)])


def read_servers_json() -> str:
    return str(document.querySelector("meta[name=online]").content)


def list_server_hosts() -> list[str]:
    """Return the host names of the signaling and ICE servers, which learn a player's IP address."""
    servers = json.loads(read_servers_json())
    hosts = [servers["peerServer"]["host"]] if servers["peerServer"] else []
    for server in servers["iceServers"]:
        address = server["urls"].partition(":")[2].partition("?")[0]
        host = address if address.endswith("]") else address.rsplit(":", 1)[0]
        if host not in hosts:
            hosts.append(host)
    return hosts


def load_library() -> Coroutine[Any]:
    """Load the glue and its libraries from the site. This contacts no server of online play."""
    return (yield from load_script("webrtc"))


def encode_qr_code(text: str) -> str:
    """Return a data URL of a QR code of `text`. The library must be loaded."""
    return str(call_js(window.arcade.webrtc, "encodeQrCode", text))


class WebRtcTransport:
    """The connections of the room `room_id`. Nothing is contacted before `open`."""

    def __init__(self, room_id: str) -> None:
        self.host_id = PEER_ID_PREFIX + room_id
        self.handle: Any = None

    def open(self, peer: Peer, signaling_token: str, on_event: Callable[[], object]) -> None:
        """Pass each event to `peer`, and then call `on_event`. The library must be loaded."""
        servers_json = read_servers_json()
        if json.loads(servers_json)["peerServer"] is None:
            peer.handle_transport_failure(status.NO_SIGNALING_SERVER)
            return

        def handle_event(event: str, connection_id: int, text: str | None) -> None:
            if event == "message":
                peer.handle_message(connection_id, text)
            elif event == "open":
                peer.handle_open(connection_id)
            elif event == "close":
                peer.handle_close(connection_id)
            elif event == "signaling_open":
                peer.handle_signaling_open()
            elif event == "signaling_close":
                peer.handle_signaling_close()
            elif event == "attempt_failed":
                peer.handle_transport_failure(status.NO_ROUTE)
            elif text in FAILURES_BY_ERROR_TYPE:
                peer.handle_transport_failure(FAILURES_BY_ERROR_TYPE[text])
            on_event()

        peer_id = self.host_id if peer.is_host else PEER_ID_PREFIX + generate_secret()
        arguments = [
            servers_json,
            peer_id,
            signaling_token,
            MAX_MESSAGE_LENGTH,
            create_callback(handle_event),
        ]
        self.handle = call_js(window.arcade.webrtc, "openTransport", *arguments)

    def call_method(self, name: str, *arguments: object) -> None:
        if self.handle is not None:
            call_js(self.handle, name, *arguments)

    def dial_host(self) -> None:
        self.call_method("dial", self.host_id)

    def send(self, connection_id: int, text: str) -> None:
        self.call_method("send", connection_id, text)

    def disconnect(self, connection_id: int) -> None:
        self.call_method("disconnect", connection_id)

    def close(self) -> None:
        self.call_method("close")
        self.handle = None
