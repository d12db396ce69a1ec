"""The servers of online play: their URLs, the page's configuration and its content security policy."""

import html
import json
import re
from urllib.parse import unquote, unquote_to_bytes, urlsplit

import pytest

from game.cli.main import main
from game.site_builder.errors import BuildError
from game.site_builder.index_page import format_content_security_policy, read_index_page
from game.site_builder.online_servers import DEFAULT_SERVERS, NO_SERVERS, PeerServer, parse_online_servers
from tools.fuzzing import generate_accepted, generate_mutations, scale_count


def test_build_configures_and_allows_only_the_named_servers(tmp_path):
    arguments = [
        "--peer-server",
        " HTTPS://Peer.Example.org:9000/app?key=k1",
        "--ice-server",
        "stun:a.example",
    ]
    arguments += ["--ice-server", "turns:me:p%40ss'\"@b.example:5349?transport=tcp"]
    assert main(["build", str(tmp_path), *arguments]) == 0
    page = (tmp_path / "index.html").read_text("utf-8")
    assert json.loads(html.unescape(re.search('name="online" content="([^"]*)"', page)[1])) == {
        "peerServer": {"host": "peer.example.org", "port": 9000, "path": "/app", "key": "k1", "secure": True},
        "iceServers": [
            {"urls": "stun:a.example"},
            {"urls": "turns:b.example:5349?transport=tcp", "username": "me", "credential": "p@ss'\""},
        ],
    }
    assert "connect-src 'self' wss://peer.example.org:9000;" in page
    assert "peerjs.com" not in page and "google" not in page


def test_checkout_names_the_default_servers():
    assert DEFAULT_SERVERS.peer_server == PeerServer("0.peerjs.com", 443, "/", "peerjs", True)
    assert f"content='{DEFAULT_SERVERS.format_json()}'" in read_index_page()


def test_policy_without_a_signaling_server_allows_no_other_origin():
    assert "//" not in re.sub("'sha256-[^']+'", "", format_content_security_policy("", "", NO_SERVERS))


@pytest.mark.parametrize(
    "url",
    ["", "example.org", "ftp://a", "https://a;b", "https://*", "https://a:0", "https://a:x", "ws://u@a"],
)
def test_invalid_peer_server_is_refused(url):
    with pytest.raises(BuildError, match="--peer-server must be"):
        parse_online_servers(url)


@pytest.mark.parametrize(
    "urls", [["a.example"], ["turn:a.example"], ["stun:u:p@a"], ["stun:a:70000"], ["none", "stun:a"]]
)
def test_invalid_ice_server_is_refused(urls):
    with pytest.raises(BuildError, match="--ice-server"):
        parse_online_servers(ice_urls=urls)


def test_accepted_peer_server_is_the_one_in_its_url():
    urls = generate_mutations(["https://a.example:9000/p?key=k", "ws://localhost"], scale_count(1000))
    for url, servers in generate_accepted(parse_online_servers, urls, BuildError):
        pattern = r"(http|ws)(s?)://([a-z0-9.-]+)(?::(\d*))?(/[\w./~-]*)?(?:\?&*(?:key=([\w.~%-]+)&*)?)?#?"
        _, secure_suffix, host, port, path, key = re.fullmatch(
            pattern, url.strip(), re.ASCII | re.IGNORECASE
        ).groups()
        default_port = 443 if secure_suffix else 80
        expected = (
            host.lower(),
            int(port or default_port),
            path or "/",
            unquote(key or "peerjs"),
            bool(secure_suffix),
        )
        assert servers.peer_server == expected
        assert re.fullmatch(r"wss?://[a-z0-9.-]+:\d+", servers.peer_server.format_origin())


def test_accepted_ice_server_is_the_one_in_its_url():
    def parse(url):
        return parse_online_servers(ice_urls=[url]).ice_servers[0]

    samples = ["turns:u:p%40@b.example:1?transport=tcp", "stun:b.example", "stun:[2001:db8::1]:3478"]
    for url, server in generate_accepted(parse, generate_mutations(samples, scale_count(1500)), BuildError):
        scheme, _, remainder = url.strip().partition(":")
        user_info, _, address = remainder.removeprefix("//").rpartition("@")
        assert server["urls"] == f"{scheme}:{address}".lower()
        assert urlsplit("//" + address).hostname and urlsplit("//" + address).port != 0
        if user_info:
            assert f"{server['username']}:{server['credential']}".encode() == unquote_to_bytes(user_info)
