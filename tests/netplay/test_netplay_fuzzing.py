"""Fuzzing of the wire messages, the online route and the saved match: what is accepted, and what is not."""

import random
import re
from urllib.parse import urlencode

import pytest

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.replay import compute_checksum
from game.netplay.protocol import Bye, Hello, Identity, ProtocolError, Sync, parse_message
from game.netplay.route import ROUTE_PREFIX, parse_online_route
from game.netplay.saved_match import SavedMatch, parse_saved_match
from game.netplay.status import REMOTE_FAILURES
from tools.fuzzing import (
    MUTATION_TOKENS,
    NUMBER_TOKENS,
    choose_option_values,
    generate_accepted,
    generate_mutations,
    mutate_text,
    scale_count,
)
from tools.simulated_network import Network
from tools.simulation import verify_replay

ROOM_ID = "0123456789abcdef" * 2
INTEGER = r"-?[0-9]{1,9}"
MESSAGE_GRAMMAR = re.compile(
    rf"hello 1 [0-9a-f-]{{16,64}} ({INTEGER}(,{INTEGER}){{0,39}})? [!-~]* {INTEGER}(,{INTEGER}){{4}}"
    rf"|sync {INTEGER}(,{INTEGER}){{8}} ({INTEGER},{INTEGER}(,{INTEGER},{INTEGER}){{0,63}})?"
    rf"|bye ({'|'.join(REMOTE_FAILURES)})"
)


def create_random_message(rng):
    def get_integer():
        return rng.randrange(10 ** rng.randint(1, 9))

    name = "".join(rng.choices("aZ,<é李😀", k=rng.choice([0, 3, 40])))
    identity = Identity(ROOM_ID, name, "snake/duel?seed=1", get_integer(), rng.randint(1, 99))
    sync = Sync(*[get_integer() for _ in range(9)])
    sync.inputs = [(-get_integer(), rng.randrange(12)) for _ in range(rng.choice([0, 2, 64]))]
    hello = Hello(identity, get_integer(), get_integer(), -get_integer())
    return rng.choice([hello, sync, Bye(rng.choice(REMOTE_FAILURES))])


def get_fields(message):
    return vars(message) | ({"identity": vars(message.identity)} if isinstance(message, Hello) else {})


def remove_leading_zeros(text):
    return re.sub("-?[0-9]+", lambda match: str(int(match[0])), text)


def test_valid_message_round_trips():
    rng = random.Random(0)
    for _ in range(scale_count(150)):
        message = create_random_message(rng)
        assert get_fields(parse_message(message.encode())) == get_fields(message)


def test_accepted_message_matches_the_grammar_and_round_trips():
    samples = [create_random_message(random.Random(seed)).encode() for seed in range(30)]
    texts = generate_mutations(samples, scale_count(1000))
    for text, message in generate_accepted(parse_message, texts, ProtocolError):
        assert MESSAGE_GRAMMAR.fullmatch(text)
        assert remove_leading_zeros(message.encode()) == remove_leading_zeros(text)


def parse_route(text):
    return parse_online_route(text.removeprefix(ROUTE_PREFIX), CABINETS)


def test_valid_route_gives_its_values():
    rng = random.Random(0)
    for _ in range(scale_count(100)):
        game_name = rng.choice(["snake", "tetris"])
        options = parse_route(game_name).list_rule_options()
        values = choose_option_values(rng, options)
        first_to = rng.randint(1, 99)
        route = parse_route(f"{game_name}?{urlencode(values | {'first_to': first_to, 'room': ROOM_ID})}")
        assert (route.setup.cabinet.name, route.first_to, route.room_id) == (game_name, first_to, ROOM_ID)
        for option in options:
            expected = option.parse(values[option.name]) if option.name in values else option.default
            assert route.setup[option.name] == expected


def test_accepted_route_is_a_match_for_two_people_and_round_trips():
    samples = [f"snake?size=12x10&first_to=3&room={ROOM_ID}", "tetris?das=90"]
    for _, route in generate_accepted(parse_route, generate_mutations(samples, scale_count(1000)), BadInput):
        assert (route.setup.mode.seats, route.setup["bot"]) == (2, 0)
        assert 1 <= route.first_to <= 99
        assert re.fullmatch("([0-9a-f]{32})?", route.room_id)
        copy = parse_route(route.format())
        assert (copy.setup.values, copy.first_to, copy.room_id) == (
            route.setup.values,
            route.first_to,
            route.room_id,
        )


@pytest.fixture(scope="module")
def endpoint():
    """Return the host of a round in which both players have turned."""
    network = Network("snake/duel?size=12x12")
    network.start_round()
    network.advance(1600)
    for peer in network.get_peers() * 2:
        peer.apply_local_input("up")
        network.advance(100)
    return network.endpoints[0]


def restore_peer(endpoint, state):
    peer = endpoint.create_peer()
    list(peer.restore(state))
    return peer


def test_accepted_saved_match_has_the_original_state(endpoint):
    def restore(text):
        saved_match = parse_saved_match(text)
        list(peer.restore(saved_match.peer_state))
        return saved_match

    peer = endpoint.create_peer()
    original = SavedMatch(True, ROOM_ID, 1_700_000_000, endpoint.saved_state)
    assert vars(restore(original.serialize())) == vars(original)
    header = original.serialize().removesuffix(original.peer_state)
    texts = [text + original.peer_state for text in generate_mutations([header], scale_count(100))]
    texts += generate_mutations([original.serialize()], scale_count(200))
    for text, saved_match in generate_accepted(restore, texts, BadInput):
        assert saved_match.peer_state == original.peer_state
        assert remove_leading_zeros(saved_match.serialize()) == remove_leading_zeros(text)


def test_accepted_state_with_a_valid_checksum_is_playable(endpoint):
    def restore(body):
        return restore_peer(endpoint, body + "\n" + compute_checksum(body))

    rng = random.Random(0)
    bodies = []
    for _ in range(scale_count(300)):
        lines = endpoint.saved_state.split("\n")[:-1]
        index = rng.randrange(len(lines))
        lines[index] = mutate_text(rng, lines[index], rng.choice([NUMBER_TOKENS, MUTATION_TOKENS]))
        bodies.append("\n".join(lines))
    for _, peer in generate_accepted(restore, bodies, BadInput):
        state = peer.match.serialize()
        assert restore_peer(endpoint, state).match.serialize() == state
        assert min(peer.match.get_wins()) >= 0
        peer.leave()
        for replay in peer.take_replays():
            verify_replay(replay.code)
