"""The handshake, pausing, reconnecting, failures and invalid messages."""

import random

import pytest

from game.core.errors import BadInput
from game.core.options import HANDLING
from game.core.playback import Playback
from game.netplay import status, timeouts
from game.netplay.protocol import MAX_MESSAGE_BURST, Hello, Identity, Sync
from tools.simulated_network import Network
from tools.simulation import parse_setup, verify_replay


def start_match(link="tetris/duel", **options):
    network = Network(link, **options)
    network.start_round()
    network.advance(1600)
    assert network.get_statuses() == [status.PLAYING] * 2
    return network, *network.get_peers()


def create_sync(host, inputs=(), **fields):
    """Return a valid message from the guest, with `fields` replaced."""
    engine = host.match.engine
    defaults = {
        "round_number": 1,
        "frontier": engine.get_local_time(),
        "first_input_index": len(engine.inputs[1]),
    }
    message = Sync(**(defaults | fields))
    message.inputs = list(inputs)
    return message.encode()


def finish_round(network, loser):
    while loser.get_status() == status.PLAYING:
        loser.apply_local_input("drop")
        network.advance(112)
    network.advance(300)


def test_handshake_exchanges_names_and_handling():
    _, host, guest = start_match("tetris/duel?das=80&das2=1", guest_link="tetris/duel?das=120")
    for peer in (host, guest):
        assert peer.get_names() == ["Host", "Gäst <b>"]
        assert [peer.get_game().side(seat).auto_shift.das_ms for seat in (0, 1)] == [80, 120]
        assert 100 <= peer.get_round_trip_ms() <= 135


def test_every_handling_option_of_the_guest_reaches_its_seat():
    options = [option for option in parse_setup("tetris/marathon").mode.options if option.kind == HANDLING]
    values = {option.name: 7 if not option.choices else option.choices[0][0] for option in options}
    guest_link = parse_setup("tetris/duel").replace_values(**values).format_link()
    _, host, _ = start_match(guest_link=guest_link)
    assert {name: host.match.setup[name + "2"] for name in values} == values
    assert all(host.match.setup[option.name] == option.default for option in options)


def test_lost_signaling_server_times_out_while_inviting():
    network = Network("snake/duel")
    host, _ = network.get_peers()
    host.handle_signaling_open()
    network.advance(60_000, 1000)
    host.handle_signaling_close()
    network.advance(timeouts.CONNECT_TIMEOUT_MS - 1000, 1000)
    assert not host.failure
    network.advance(1000, 1000)
    assert host.failure == status.SIGNALING_UNREACHABLE


def test_local_input_applies_at_once_without_a_copy():
    _, host, _ = start_match()
    game = host.get_game()
    host.apply_local_input("drop")
    assert host.get_game() is game
    assert game.side(0).piece_count == 1


def test_clocks_converge_despite_drift():
    network, host, guest = start_match(drift_ppm=10_000)
    network.advance(20_000)
    assert abs(host.match.engine.get_local_time() - guest.match.engine.get_local_time()) < 60


def test_first_to_two_then_rematch():
    network, host, guest = start_match(first_to=2)
    for expected_status in (status.ROUND_OVER, status.MATCH_OVER):
        finish_round(network, host)
        assert network.get_statuses() == [expected_status] * 2
        assert guest.get_result().winner == 1
        network.start_round()
        network.advance(1600)
    assert host.match.get_wins() == guest.match.get_wins() == [0, 0]


def test_each_event_is_reported_once():
    network, host, guest = start_match(round_trip_ms=300)
    for _ in range(6):
        host.apply_local_input("drop")
        guest.apply_local_input("drop")
        network.advance(112)
    finish_round(network, host)
    playback = Playback(verify_replay(network.endpoints[0].replays[0]).replay)
    playback.game.events = []
    list(playback.verify())
    expected = sorted(event[:2] for event in playback.game.events)
    assert sorted(event[:2] for event in network.endpoints[1].events) == expected


def test_predicted_outcome_is_not_a_result():
    network, host, _ = start_match(round_trip_ms=300)
    while not host.get_game().outcome:
        host.apply_local_input("drop")
        network.advance(16)
    assert host.get_result() is None
    assert host.get_status() == status.PLAYING
    network.advance(500)
    assert host.get_result().winner == 1


def test_pause_and_reload_keep_the_state():
    network, host, guest = start_match()
    guest.apply_local_input("drop")
    host.set_paused(True)
    network.advance(1000)
    assert network.get_statuses() == [status.PAUSED] * 2
    time = guest.match.engine.get_local_time()
    network.disconnect()
    network.endpoints[1].reload()
    assert network.get_statuses() == [status.RECONNECTING] * 2
    network.connect()
    network.advance(1000)
    guest = network.endpoints[1].peer
    assert guest.match.engine.get_local_time() == time
    assert guest.get_game().side(1).piece_count == 1
    guest.set_paused(False)
    network.advance(2000)
    assert network.get_statuses() == [status.PLAYING] * 2
    with pytest.raises(BadInput):
        list(network.endpoints[1].create_peer().restore(network.endpoints[1].saved_state[1:]))


@pytest.mark.parametrize("opening_order", [(2, 3), (3, 2)])
def test_redials_that_open_out_of_order_settle_on_the_latest(opening_order):
    network, host, guest = start_match()
    network.disconnect()
    network.connection_id = 3
    for connection_id in opening_order:
        host.handle_open(connection_id)
        guest.handle_open(connection_id)
    network.advance(200)
    for connection_id, text in network.undelivered[:]:  # the hello on connection 2 arrives last
        host.handle_message(connection_id, text)
    network.advance(2000)
    assert network.get_statuses() == [status.PLAYING] * 2


def test_abandoned_match_has_a_replay_and_no_winner():
    network, host, guest = start_match()
    host.leave()
    network.advance(200)
    assert (host.failure, guest.failure) == (status.LEFT, status.HOST_LEFT)
    for endpoint in network.endpoints:
        assert endpoint.peer.get_result() is None
        game = verify_replay(endpoint.replays[0]).game
        assert (game.outcome, game.winner) == ("abandoned", None)


def test_timeouts_before_the_handshake():
    for is_signaling_open, expected in (
        (False, [status.SIGNALING_UNREACHABLE] * 2),
        (True, [status.INVITE_EXPIRED, status.NO_ROUTE]),
    ):
        network = Network("snake/duel")
        for peer in network.get_peers() if is_signaling_open else ():
            peer.handle_signaling_open()
        network.advance(timeouts.INVITE_TIMEOUT_MS + 1, 10_000)
        assert [peer.failure for peer in network.get_peers()] == expected


def test_reconnect_and_idle_timeouts():
    network, host, _ = start_match()
    network.disconnect()
    network.advance(timeouts.RECONNECT_TIMEOUT_MS + 1, 10_000)
    assert host.failure == status.RECONNECT_TIMEOUT
    network, host, _ = start_match()
    host.set_paused(True)
    network.advance(timeouts.IDLE_TIMEOUT_MS + 1, 1000)
    assert host.failure == status.IDLE_TIMEOUT


def test_third_person_is_refused_and_the_match_continues():
    network, host, _ = start_match()
    local = host.match.local
    host.handle_open(9)
    host.handle_message(9, Hello(Identity("a" * 16, "", local.link, local.fingerprint, 1), 0, 0, 0).encode())
    assert network.undelivered == [(9, "bye match_full")]
    assert network.closed_connection_ids == [9]
    network.advance(200)
    assert network.get_statuses() == [status.PLAYING] * 2


def test_different_rules_fail_on_both_sides(monkeypatch):
    network = Network("tetris/duel")
    monkeypatch.setattr("game.tetris.rules.HARD_DROP_POINTS_PER_ROW", 3)
    network.endpoints[1].peer = network.endpoints[1].create_peer()
    network.start_round()
    assert [peer.failure for peer in network.get_peers()] == [status.RULES_MISMATCH] * 2


def test_different_state_fails_on_both_sides():
    network, host, guest = start_match()
    host.match.engine.confirmed.game.side(0).playfield.push_garbage_row(0)
    network.advance(1500)
    assert host.failure == guest.failure == status.DESYNC


def test_remote_inputs_reach_only_the_remote_seat():
    _, host, _ = start_match()
    time = host.match.engine.get_local_time()
    host.handle_message(1, create_sync(host, [(time - 1, 3)]))
    host.update()
    assert [host.get_game().side(seat).piece_count for seat in (0, 1)] == [0, 1]


@pytest.mark.parametrize(
    "create_text",
    [
        lambda host, time: create_sync(host, [(time - 600, 0)]),
        lambda host, time: create_sync(host, [(time + 1, 0)]),
        lambda host, time: create_sync(host, [(time, 0), (time - 1, 0)]),
        lambda host, time: create_sync(host, [(time, 4)]),  # Snake's "finish", or the next seat's code
        lambda host, time: create_sync(host, [(time, -1)]),
        lambda host, time: create_sync(host, [(time, 0)] * 65),
        lambda host, time: create_sync(host, frontier=time + 600),
        lambda host, time: create_sync(host, first_input_index=1),
        lambda host, time: create_sync(host, round_number=2),
        lambda host, time: "sync " + "1," * 5000,
        lambda host, time: b"bye left",
    ],
)
def test_invalid_message_closes_the_match(create_text):
    _, host, _ = start_match("snake/duel")
    host.handle_message(1, create_text(host, host.match.engine.get_local_time()))
    assert host.failure == status.PROTOCOL_ERROR
    assert host.match.engine.inputs == [[], []]


@pytest.mark.parametrize(("input_count", "message_count"), [(0, MAX_MESSAGE_BURST + 1), (64, 5)])
def test_flood_closes_the_match(input_count, message_count):
    _, host, _ = start_match()
    for _ in range(message_count):
        host.handle_message(1, create_sync(host, [(host.match.engine.get_local_time(), 0)] * input_count))
    assert host.failure == status.PROTOCOL_ERROR


def test_mutated_messages_never_raise():
    failures = set()
    for seed in range(80):
        generator = random.Random(seed)
        network = Network("tetris/duel")
        network.connect()
        for _ in range(30):
            for endpoint in network.endpoints:
                endpoint.peer.set_ready()
                endpoint.peer.apply_local_input("left")
                if endpoint.inbox and generator.random() < 0.2:
                    time, connection_id, text = endpoint.inbox[0]
                    index = generator.randrange(len(text))
                    insertion = generator.choice(["", "0", "9", "-", ",", " ", "%", "\ud800", "9" * 9])
                    text = text[:index] + insertion + text[index + generator.randrange(3) :]
                    endpoint.inbox[0] = (time, connection_id, text)
            network.advance(50, 50)
        failures.update(peer.failure for peer in network.get_peers())
    assert {status.PROTOCOL_ERROR, status.RULES_MISMATCH} <= failures
