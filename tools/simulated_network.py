"""Two peers on a seeded, simulated network with a virtual clock. Runs on MicroPython too."""

from game.catalogue import CABINETS
from game.core.chance import Chance
from game.core.setup import parse_link
from game.netplay import status
from game.netplay.peer import Peer

FRAME_MS = 16
MAX_MATCH_MS = 600_000
TETRIS_KEYS = ("left", "right", "-left", "-right", "cw", "ccw", "hold", "soft", "-soft", "drop", "drop")
SNAKE_KEYS = ("up", "right", "down", "left")


class Endpoint:
    """A peer with its own clock, storage and incoming message queue."""

    def __init__(self, network, seat, setup, drift_ppm, options):
        self.network = network
        self.seat = seat
        self.setup = setup
        self.drift_ppm = drift_ppm
        self.options = options
        self.saved_state = ""
        self.inbox = []  # (delivery time, connection id, text)
        self.replays = []
        self.round_replays = []
        self.events = []
        self.peer = self.create_peer()

    def create_peer(self):
        name = ("Host", "Gäst <b>")[self.seat]
        token = str(self.seat) * 16
        return Peer(self.setup, self.seat == 0, name, token, self.get_time, self, self.save, **self.options)

    def get_time(self):
        return self.network.time + self.network.time * self.drift_ppm // 1_000_000

    def save(self, state):
        self.saved_state = state

    def send(self, connection_id, text):
        network = self.network
        if connection_id == network.connection_id:
            delay_ms = network.round_trip_ms // 2 + network.chance.below(network.jitter_ms + 1)
            network.endpoints[1 - self.seat].inbox.append((network.time + delay_ms, connection_id, text))
        else:
            network.undelivered.append((connection_id, text))

    def disconnect(self, connection_id):
        self.network.closed_connection_ids.append(connection_id)

    def reload(self):
        """Replace the peer without warning, as a crash does."""
        self.collect_output()
        self.peer = self.create_peer()
        for _ in self.peer.restore(self.saved_state):
            pass

    def collect_output(self):
        for replay in self.peer.take_replays():
            if replay not in self.round_replays:  # a reload repeats it, and the page stores it once
                self.round_replays.append(replay)
                self.replays.append(replay.code)
        self.events += self.peer.take_events()

    def update(self):
        network = self.network
        while self.inbox and max(self.inbox[0][0], network.stall_end_time) <= network.time:
            _, connection_id, text = self.inbox.pop(0)
            self.peer.handle_message(connection_id, text)
        if self.peer.get_wake_delay_ms() == 0:
            self.peer.update()
        self.collect_output()


class Network:
    """A reliable, ordered channel. Disconnecting loses the messages in transit."""

    def __init__(self, link, seed=1, round_trip_ms=100, jitter_ms=0, drift_ppm=0, guest_link="", **options):
        self.chance = Chance(seed)
        self.time = 0
        self.round_trip_ms = round_trip_ms
        self.jitter_ms = jitter_ms
        self.stall_end_time = 0
        self.connection_count = 0
        self.connection_id = None
        self.undelivered = []
        self.closed_connection_ids = []
        self.endpoints = [
            Endpoint(self, 0, parse_link(link, CABINETS).replace_values(seed=seed), 0, options),
            Endpoint(
                self, 1, parse_link(guest_link or link, CABINETS).replace_values(seed=0), drift_ppm, options
            ),
        ]

    def get_peers(self):
        return [endpoint.peer for endpoint in self.endpoints]

    def get_statuses(self):
        return [peer.get_status() for peer in self.get_peers()]

    def connect(self):
        self.connection_count += 1
        self.connection_id = self.connection_count
        for peer in self.get_peers():
            peer.handle_open(self.connection_id)

    def disconnect(self):
        for endpoint in self.endpoints:
            endpoint.inbox = []
            endpoint.peer.handle_close(self.connection_id)
        self.connection_id = None

    def advance(self, duration_ms, step_ms=FRAME_MS):
        end_time = self.time + duration_ms
        while self.time < end_time:
            self.time += step_ms
            for endpoint in self.endpoints:
                endpoint.update()

    def start_round(self):
        if self.connection_id is None:
            self.connect()
        self.advance(2 * self.round_trip_ms + 100)
        for peer in self.get_peers():
            peer.set_ready()
        self.advance(self.round_trip_ms + 100)


def inject_fault(network):
    """Start a stall, a pause, a disconnect or a reload of either or both peers."""
    chance = network.chance
    fault = ("stall", "pause", "disconnect", "reload", "reload_both")[chance.below(5)]
    endpoint = network.endpoints[chance.below(2)]
    if fault == "stall":
        network.stall_end_time = network.time + chance.below(3000)
    elif fault == "pause":
        endpoint.peer.set_paused(True)
    else:
        network.disconnect()
        for target in {"disconnect": [], "reload": [endpoint], "reload_both": network.endpoints}[fault]:
            target.reload()


def simulate_match(seed):
    """Play a first-to-1 or first-to-2 match with random keys and faults. Return the network."""
    chance = Chance(seed)
    link, keys = (("tetris/duel", TETRIS_KEYS), ("snake/duel?size=12x12&foods=5", SNAKE_KEYS))[seed % 2]
    network = Network(
        link,
        seed,
        round_trip_ms=chance.below(601),
        jitter_ms=chance.below(61),
        drift_ppm=chance.below(10_001) - 5000,
        first_to=1 + chance.below(2),
    )
    while network.time < MAX_MATCH_MS:
        network.advance(1, 1 + chance.below(2 * FRAME_MS))
        statuses = network.get_statuses()
        if status.CLOSED in statuses or statuses == [status.MATCH_OVER] * 2:
            break
        for peer, peer_status in zip(network.get_peers(), statuses):
            if peer_status == status.PLAYING and chance.below(5) == 0:
                for _ in range(1 + chance.below(2)):
                    peer.apply_local_input(keys[chance.below(len(keys))])
            elif peer_status in (status.LOBBY, status.ROUND_OVER) and chance.below(10) == 0:
                peer.set_ready()
            elif peer_status == status.PAUSED and chance.below(30) == 0:
                peer.set_paused(False)
        if network.connection_id is None:
            if chance.below(20) == 0:
                network.connect()
        elif chance.below(400) == 0:
            inject_fault(network)
    return network
