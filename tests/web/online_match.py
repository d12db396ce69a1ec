"""A match between two real pages. test_online.py runs this script in a network namespace."""

from game.netplay import status
from tests.web.test_geometry import FIND_LAYOUT_PROBLEMS
from tools.network_testbed import create_testbed
from tools.online_players import (
    GUEST_NAME,
    ChromiumPlayer,
    OnlineTestbed,
    create_invitation,
    join_match,
    play_tetris_round,
    start_round,
)
from tools.page_driver import PHONE
from tools.simulation import verify_replay


def assert_layout(*players):
    for player in players:
        assert player.evaluate(FIND_LAYOUT_PROBLEMS) == []


def play_match(online):
    url = online.serve_site().url
    browser = online.launch_chromium()
    host = ChromiumPlayer(browser, viewport={"width": 1366, "height": 650}, reduced_motion="reduce")
    guest = ChromiumPlayer(browser, reduced_motion="reduce", **PHONE)
    link = create_invitation(host, url + "#online/tetris?first_to=2&das=90")
    assert_layout(host)
    guest.open(link)
    guest.wait_for("#privacy", "10.77.0.1")
    assert guest.websocket_urls == []
    assert guest.evaluate("typeof peerjs") == "undefined"
    join_match(guest, link)
    host.wait_for(".lobby-players", GUEST_NAME)

    third_player = ChromiumPlayer(browser)
    join_match(third_player, link)
    third_player.wait_for(f"[data-failure={status.MATCH_FULL}]")
    assert_layout(host, guest, third_player)

    start_round(host, guest)
    assert_layout(host, guest)
    setup = play_tetris_round(host, guest, [guest]).replay.setup
    assert (setup["das"], setup["das2"]) == (90, 167)
    assert_layout(host, guest)
    assert host.get_property("#latency", "textContent").removesuffix(" ms").isdigit()

    start_round(host, guest)
    host.press("Space")
    host.press("p")
    host.click("[data-do=leave]")
    guest.wait_for(f"[data-failure={status.HOST_LEFT}]")
    assert_layout(guest)
    host.wait_for("#online-replays", "Lost")
    host.wait_for("#online-replays tr", "Abandoned")
    for replay_link in (
        guest.get_property("#replay-link", "href"),
        host.get_property("#online-replays a", "href"),
    ):
        game = verify_replay(replay_link).game
        assert (game.outcome, game.winner) == ("abandoned", None)
    host.click("#online-replays a")
    host.wait_for("#prompt", "nobody wins")
    assert host.errors + guest.errors + third_player.errors == []


if __name__ == "__main__":
    with create_testbed() as testbed:
        play_match(OnlineTestbed(testbed))
