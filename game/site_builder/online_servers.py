"""The servers of online play: validation of their URLs, and the page's configuration of them."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from game.site_builder.errors import BuildError

DEFAULT_PEER_SERVER = "https://0.peerjs.com"
DEFAULT_ICE_SERVER = "stun:stun.l.google.com:19302"
NO_SERVER = "none"
DEFAULT_PEER_KEY = "peerjs"
DEFAULT_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
SECURE_SCHEMES = ("https", "wss")
HOST_PATTERN = r"[a-z0-9-]+(?:\.[a-z0-9-]+)*"  # a content security policy can't name an IPv6 address
PATH_PATTERN = r"[\w./~-]*"
KEY_PATTERN = r"[\w.~-]+"
ICE_URL_PATTERN = re.compile(
    r"(?P<scheme>stun|turns?):(?://)?(?:(?P<username>[^:@]+):(?P<credential>.+)@)?"
    rf"(?P<address>(?:{HOST_PATTERN}|\[[0-9a-f:]+\])(?::\d{{1,5}})?)(?P<query>\?transport=(?:udp|tcp))?",
    re.ASCII | re.IGNORECASE,
)

IceServer = dict[str, str]  # an RTCIceServer


class PeerServer(NamedTuple):
    """A signaling server. The field names are those of PeerJS's options."""

    host: str
    port: int
    path: str
    key: str
    secure: bool

    def format_origin(self) -> str:
        """Return the origin of its WebSocket, which is all that the page contacts."""
        return f"{'wss' if self.secure else 'ws'}://{self.host}:{self.port}"


class OnlineServers(NamedTuple):
    peer_server: PeerServer | None  # None turns online play off
    ice_servers: tuple[IceServer, ...]

    def format_json(self) -> str:
        """Return the content of the page's `online` meta element."""
        peer_server = self.peer_server._asdict() if self.peer_server else None
        return json.dumps({"peerServer": peer_server, "iceServers": self.ice_servers})


def parse_peer_server(url: str) -> PeerServer:
    error = BuildError(
        f"--peer-server must be {NO_SERVER} or a URL such as https://peer.example.org:9000/path, "
        f"got {url!r:.200}."
    )
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise error from None
    query = parse_qs(parts.query, keep_blank_values=True)
    key = query.pop("key", [DEFAULT_PEER_KEY])[-1]
    host = parts.hostname or ""
    fields = ((HOST_PATTERN, host), (PATH_PATTERN, parts.path), (KEY_PATTERN, key))
    has_valid_fields = all(re.fullmatch(pattern, text, re.ASCII) for pattern, text in fields)
    has_unsupported_part = query or parts.fragment or "@" in parts.netloc or port == 0
    if not url.isprintable():  # `urlsplit` drops tabs and line ends, which would join two words into a host
        raise error
    if parts.scheme not in DEFAULT_PORTS or not has_valid_fields or has_unsupported_part:
        raise error
    is_secure = parts.scheme in SECURE_SCHEMES
    return PeerServer(host, port or DEFAULT_PORTS[parts.scheme], parts.path or "/", key, is_secure)


def parse_ice_server(url: str) -> IceServer:
    error = BuildError(
        f"--ice-server must be {NO_SERVER}, stun:HOST[:PORT] or "
        f"turn[s]:USER:PASSWORD@HOST[:PORT][?transport=udp|tcp], got {url!r:.200}."
    )
    match = ICE_URL_PATTERN.fullmatch(url)
    is_turn = url.lower().startswith("turn")
    if not match or bool(match["username"]) != is_turn or (match["query"] and not is_turn):
        raise error
    address = match["address"]
    server = {"urls": f"{match['scheme']}:{address}{match['query'] or ''}".lower()}
    try:
        port = urlsplit("//" + address).port  # validates its range, and an IPv6 address
        if is_turn:
            server |= {name: unquote(match[name], errors="strict") for name in ("username", "credential")}
    except ValueError:
        raise error from None
    if port == 0:
        raise error
    return server


def parse_online_servers(peer_url: str = DEFAULT_PEER_SERVER, ice_urls: Sequence[str] = ()) -> OnlineServers:
    """Return the servers at the URLs of `build`. Without `ice_urls`, `DEFAULT_ICE_SERVER` applies."""
    peer_url = peer_url.strip()
    urls = [url.strip() for url in ice_urls] or [DEFAULT_ICE_SERVER]
    server_urls = [url for url in urls if url.lower() != NO_SERVER]
    if server_urls and server_urls != urls:
        raise BuildError(f"--ice-server {NO_SERVER} can't be combined with another --ice-server.")
    peer_server = None if peer_url.lower() == NO_SERVER else parse_peer_server(peer_url)
    return OnlineServers(peer_server, tuple(map(parse_ice_server, server_urls)))


DEFAULT_SERVERS = parse_online_servers()
NO_SERVERS = parse_online_servers(NO_SERVER, [NO_SERVER])
