"""The session over a peer, and the replays that it hands to the profile."""

import json

import pytest

from game.cli.main import main
from game.core.errors import BadInput
from game.core.replay import compute_checksum, format_replay
from game.core.scheduler import Scheduler
from game.core.session import COUNTDOWN, OVER, PAUSED, PLAYING
from game.netplay import status
from game.netplay.session import REDIAL_INTERVAL_MS, OnlineSession
from game.netplay.status_text import FAILURE_TEXTS
from game.profile.online_replays import OnlineReplay, OnlineReplays
from game.snake.grid import DIRECTIONS, WALL
from tools.memory_store import MemoryStore
from tools.simulated_network import Network
from tools.simulation import start_game, verify_replay


class GuestHarness:
    """The guest's session on a simulated network. It is also that session's transport."""

    def __init__(self, link, **options):
        self.network = Network(link, **options)
        self.network.endpoints[1].collect_output = lambda: None  # the session takes the peer's output
        self.host, guest = self.network.get_peers()
        self.scheduler = Scheduler(lambda: self.network.time, lambda _: None)
        self.dial_count = 0
        self.is_closed = False
        self.replays = []
        self.drawn_outcomes = []
        self.session = OnlineSession(
            guest, self, self.scheduler, self.replays.append, lambda: None, lambda: None
        )
        self.session.on_change = lambda: self.drawn_outcomes.append(self.session.game.outcome)
        self.session.start()
        self.advance(10)
        self.network.start_round()

    def dial_host(self):
        self.dial_count += 1

    def close(self):
        self.is_closed = True

    def advance(self, duration_ms):
        for _ in range(duration_ms // 10):
            self.network.advance(10, 10)
            self.session.wake()
            self.scheduler.run_due_tasks()


def test_session_follows_the_peer_and_redials_at_intervals():
    harness = GuestHarness("tetris/duel")
    session = harness.session
    harness.advance(100)
    assert (session.state, session.get_countdown_number(), session.list_local_seats()) == (COUNTDOWN, 3, [1])
    harness.advance(2000)
    assert (session.state, harness.dial_count) == (PLAYING, 1)
    harness.network.disconnect()
    harness.advance(2 * REDIAL_INTERVAL_MS)
    assert (session.state, harness.dial_count) == (PAUSED, 3)
    harness.network.connect()
    harness.advance(2000)
    assert session.state == PLAYING
    harness.host.leave()
    harness.advance(200)
    assert (session.state, harness.is_closed, harness.scheduler.tasks) == (OVER, True, [])
    assert [replay.verdict for replay in harness.replays] == ["abandoned"]


def turn_at_wall(peer):
    """Turn clockwise in the last cell before a wall, which is too late for the other peer's prediction."""
    game = peer.get_game()
    snake = game.snakes[peer.local_seat]
    if game.grid.cells[game.grid.neighbors[snake.heading][snake.head]] == WALL and not snake.queued_turns:
        peer.apply_local_input(DIRECTIONS[(snake.heading + 1) % len(DIRECTIONS)])


def test_mispredicted_crash_is_never_drawn():
    harness = GuestHarness("snake/duel?size=12x12", round_trip_ms=400)
    has_predicted_crash = False
    while not (has_predicted_crash and not harness.session.game.outcome):
        assert harness.network.time < 10_000
        harness.advance(10)
        for peer in harness.network.get_peers():
            turn_at_wall(peer)
        has_predicted_crash = has_predicted_crash or harness.session.has_unconfirmed_outcome()
    assert not any(harness.drawn_outcomes)


@pytest.mark.parametrize("link", ["tetris/duel", "snake/duel"])
@pytest.mark.parametrize("duration_ms", [0, 500, 2500])
def test_verify_accepts_an_abandoned_round_as_nobodys_win(link, duration_ms, capsys):
    harness = GuestHarness(link)
    harness.advance(duration_ms)
    harness.session.leave()
    (replay,) = harness.replays
    assert main(["verify", "--json", replay.code]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["outcome"], report["winner"]) == ("abandoned", None)


def test_solo_replay_cannot_be_abandoned():
    fields = format_replay(start_game("snake/classic")).split(".")[:-1]
    fields[2] += "a"
    with pytest.raises(BadInput, match="damaged"):
        verify_replay(".".join(fields) + "." + compute_checksum(".".join(fields)))


def test_backup_has_the_rounds_and_never_reverts_a_finished_one():
    harness = GuestHarness("snake/duel")
    harness.advance(2000)
    harness.session.pause()
    harness.advance(300)
    harness.session.resume()
    harness.advance(6000)
    assert harness.replays[0].verdict == "abandoned" != harness.replays[1].verdict
    backups = []
    for replay in harness.replays:
        store = MemoryStore()
        OnlineReplays(store.create_profile().store).put(
            OnlineReplay("snake 1700000000 room-1", replay.verdict, replay.code)
        )
        backups.append(store.export_backup())
    for ordered_backups in (backups, backups[::-1]):
        store = MemoryStore()
        for backup in ordered_backups:
            store.import_backup(backup)
        stored_replays = OnlineReplays(store.create_profile().store).list_newest("snake", 10)
        assert [replay.code for replay in stored_replays] == [harness.replays[1].code]
    for old_text, new_text in (
        ("1700000000", "x"),
        ('"abandoned"', '"x"'),
        ('"replay": "2.', '"replay": "2.A'),
    ):
        with pytest.raises(BadInput):
            MemoryStore().import_backup(backups[0].replace(old_text, new_text))


def test_every_failure_has_a_text():
    codes = {value for name, value in vars(status).items() if name.isupper() and isinstance(value, str)}
    statuses = "connecting lobby playing paused resuming reconnecting round_over match_over closed"
    assert set(FAILURE_TEXTS) == codes - set(statuses.split())
