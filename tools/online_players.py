"""Real browsers as the players of an online match on a `Testbed`, and the match that they play."""

import json
import socket

from playwright.sync_api import sync_playwright

from game.catalogue import CABINETS
from game.core.replay import parse_replay
from game.site_builder.build import build_site
from game.site_builder.online_servers import parse_online_servers
from tools.chromium import find_chromium
from tools.hosting import serve_files
from tools.network_testbed import HUB, HUB_ADDRESS, PEER_SERVER_URL, is_listening, wait_until
from tools.simulation import verify_replay

# mDNS candidates need multicast, which the testbed doesn't route.
CHROMIUM_ARGUMENTS = ["--disable-features=WebRtcHideLocalIpsWithMdns", "--allow-loopback-in-peer-connection"]
FIREFOX_PREFERENCES = {
    "media.peerconnection.ice.obfuscate_host_addresses": False,
    "network.manage-offline-status": False,
}
MARIONETTE_PORT = 2828
WEBDRIVER_KEYS = {"Space": " ", "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014"}
HOST_NAME = "Host"
GUEST_NAME = "Gäst <b>"
FILLED_CELLS_SCRIPT = """[...document.querySelectorAll('table.board')]
  .sort((a, b) => a.id.length - b.id.length)
  .map(board => [...board.querySelectorAll('td')].map(cell => cell.className).join())"""


class Player:
    """A browser profile. A subclass has `open`, `reload`, `evaluate`, `click`, `type` and `press`."""

    def get_property(self, selector, name):
        return self.evaluate(f"document.querySelector({json.dumps(selector)})?.{name}")

    def get_state(self):
        return self.get_property("body", "dataset.state")

    def wait_for(self, selector, text=""):
        """Wait until an element matches `selector` and contains `text`."""

        def has_text():
            content = self.get_property(selector, "textContent")
            return content is not None and text in content

        try:
            wait_until(has_text, f"{selector} {text}")
        except TimeoutError as error:
            raise TimeoutError(
                f"{error} The page reads: {self.get_property('body', 'innerText')!r}"
            ) from None

    def wait_for_state(self, state):
        self.wait_for(f"body[data-state={state}]")


class ChromiumPlayer(Player):
    def __init__(self, browser, **context_options):
        self.page = browser.new_context(**context_options).new_page()
        self.errors = []
        self.websocket_urls = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("websocket", lambda websocket: self.websocket_urls.append(websocket.url))

    def open(self, url):
        self.page.goto(url)

    def reload(self):
        self.page.reload()

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def click(self, selector):
        self.page.click(selector)

    def type(self, selector, text):
        self.page.fill(selector, text)

    def press(self, key):
        self.page.keyboard.press(key)


class FirefoxPlayer(Player):
    """The system's Firefox on the hub, driven through Marionette, as Playwright needs a patched build."""

    def __init__(self, testbed):
        profile_directory = testbed.directory / "firefox"
        profile_directory.mkdir()
        lines = [f"user_pref({json.dumps(list(item))[1:-1]});" for item in FIREFOX_PREFERENCES.items()]
        (profile_directory / "user.js").write_text("\n".join(lines))
        testbed.start_process(
            ["firefox-esr", "--headless", "--marionette", "--profile", str(profile_directory)]
        )
        wait_until(lambda: is_listening("127.0.0.1", MARIONETTE_PORT), "Firefox")
        self.stream = socket.create_connection(("127.0.0.1", MARIONETTE_PORT)).makefile("rwb")
        self.command_count = 0
        self.read_packet()
        self.version = self.run_command("NewSession")["capabilities"]["browserVersion"]

    def read_packet(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        return json.loads(self.stream.read(int(length)))

    def run_command(self, name, **parameters):
        self.command_count += 1
        packet = json.dumps([0, self.command_count, "WebDriver:" + name, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(packet), packet))
        self.stream.flush()
        _, _, error, result = self.read_packet()
        if error:
            raise RuntimeError(f"{name} failed: {error['message']}")
        return result

    def find_element_id(self, selector):
        self.wait_for(selector)
        (element_id,) = self.run_command("FindElement", using="css selector", value=selector)[
            "value"
        ].values()
        return element_id

    def open(self, url):
        self.run_command("Navigate", url=url)

    def reload(self):
        self.run_command("Refresh")

    def evaluate(self, expression):
        return self.run_command("ExecuteScript", script=f"return ({expression})", args=[])["value"]

    def click(self, selector):
        element_id = self.find_element_id(selector)
        self.wait_until_clickable(selector)
        self.run_command("ElementClick", id=element_id)

    def wait_until_clickable(self, selector):
        expression = f"getComputedStyle(document.querySelector({json.dumps(selector)})).pointerEvents"
        wait_until(lambda: self.evaluate(expression) != "none", f"{selector} to accept clicks")

    def type(self, selector, text):
        element_id = self.find_element_id(selector)
        self.run_command("ElementClear", id=element_id)
        self.run_command("ElementSendKeys", id=element_id, text=text)

    def press(self, key):
        value = WEBDRIVER_KEYS.get(key, key)
        actions = [{"type": "keyDown", "value": value}, {"type": "keyUp", "value": value}]
        self.run_command("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])


class OnlineTestbed:
    """Serves sites and launches browsers on `testbed`, which has a running signaling server."""

    def __init__(self, testbed):
        self.testbed = testbed
        self.peer_server = testbed.start_peer_server()
        self.playwright = testbed.exit_stack.enter_context(sync_playwright())

    def serve_site(self, ice_url="none", address=HUB_ADDRESS):
        """Return the server of a site that is built for the testbed's signaling server and `ice_url`."""
        files = build_site(parse_online_servers(PEER_SERVER_URL, [ice_url]))
        return self.testbed.exit_stack.enter_context(serve_files(files, address))

    def launch_chromium(self, host=HUB):
        executable = find_chromium() or self.playwright.chromium.executable_path
        launcher = self.testbed.create_launcher(host, executable)
        return self.playwright.chromium.launch(executable_path=launcher, args=CHROMIUM_ARGUMENTS)


def create_invitation(host, url):
    """Open `url` as `host`, press Invite, and return the link."""
    host.open(url)
    host.type("#name", HOST_NAME)
    host.click("#invite")
    host.wait_for("a#invite-link")
    return host.get_property("a#invite-link", "href")


def join_match(guest, link):
    guest.open(link)
    guest.type("#name", GUEST_NAME)
    guest.click("#join")


def start_round(*players):
    for player in players:
        player.wait_for("#ready")
    for player in players:
        player.click("#ready")
    for player in players:
        player.wait_for_state("playing")


def finish_round(loser, winner):
    """Let `loser` hard drop until a Tetris round ends. Return the replay code, which both must have."""
    wait_until(lambda: loser.press("Space") or loser.get_state() == "over", "the top-out")
    return read_shared_replay(loser, winner)


def read_shared_replay(*players):
    for player in players:
        player.wait_for("#verdict")
    (link,) = {player.get_property("#replay-link", "hash") for player in players}
    return parse_replay(link, CABINETS).code


def play_tetris_round(host, guest, reloading_players):
    """Play a started round that the guest wins, with a pause in which `reloading_players` reload."""
    for key in ("ArrowLeft", "Space", "ArrowUp", "ArrowRight", "Space"):
        host.press(key)
        guest.press(key)
    guest.press("p")
    for player in (host, guest):
        player.wait_for("#dialog", "Paused")
    boards = {player: player.evaluate(FILLED_CELLS_SCRIPT) for player in (host, guest)}
    for reloading_player in reloading_players:
        reloading_player.reload()
        reloading_player.wait_for("#dialog", "Paused")
        assert reloading_player.evaluate(FILLED_CELLS_SCRIPT) == boards[reloading_player]
    host.wait_for("#dialog", "Paused")
    host.click("#dialog [data-do=pause]")
    for player in (host, guest):
        player.wait_for_state("playing")
    playback = verify_replay(finish_round(host, guest))
    assert playback.game.winner == 1
    assert playback.game.side(1).piece_count >= 2
    assert playback.replay.setup.player_names == [HOST_NAME, GUEST_NAME]
    assert [player.get_property("#verdict", "dataset.verdict") for player in (host, guest)] == ["lost", "won"]
    return playback
