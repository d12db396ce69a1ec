"""The page's parsers give the same result on MicroPython as on CPython, where other tests check it."""

import json

from tests.test_interpreters import run_on_both_interpreters
from tests.workshop.test_debug_protocol import PAYLOADS
from tools.fuzzing import (
    NUMBER_TOKENS,
    STORED_DIRECTORY,
    generate_json_mutations,
    generate_mutations,
    scale_count,
)

PARSERS_SOURCE = """
from game.core.player_names import normalize_player_name
from game.core.replay import compute_checksum
from game.core.scheduler import run_to_completion
from game.core.series_score import format_series_score, parse_series_score
from game.netplay.peer import Peer
from game.netplay.protocol import ProtocolError, parse_message
from game.netplay.route import parse_online_route
from game.netplay.saved_match import parse_saved_match
from game.profile.lesson_progress import LessonProgress
from game.profile.online_replays import OnlineReplays
from game.profile.tournaments import Tournaments
from game.tournament.links import parse_links
from game.tournament.roster import parse_roster
from game.tournament.settings import TournamentRoute
from game.workshop import protocol
from game.workshop.debug_protocol import format_step, parse_step
from game.workshop.url import WorkshopRoute

def list_entrants(roster):
    return [(item.name, item.path, item.file_paths) for item in roster.entrants], sorted(roster.files.items())

def reformat_workshop_route(text):
    route = WorkshopRoute(text)
    lesson = route.find_lesson()
    link = route.setup and route.setup.format_link()
    return route.decode_code(), route.get_bot_name(), lesson and lesson.id, link

def reformat_state(body):
    peer = Peer(parse_setup("snake/duel?seed=1"), True, "", "0" * 16, lambda: 0, None, None)
    body = body.replace("FINGERPRINT", str(peer.match.local.fingerprint))
    list(peer.restore(body + "\\n" + compute_checksum(body)))
    return peer.match.serialize()

def reformat_inputs(text):
    response = protocol.parse_response(text)
    protocol.check_status(response, ["ok"])
    return protocol.parse_inputs(response.values, ["left", "drop"]), response.output

def reformat_links(text):
    return [list_entrants(roster) for roster in run_to_completion(parse_links(text, "snake"))]

PARSERS = {
    "name": normalize_player_name,
    "series score": lambda text: format_series_score(parse_series_score(text, 2)),
    "message": lambda text: parse_message(text).encode(),
    "online route": lambda text: parse_online_route(text, CABINETS).format(),
    "saved match": lambda text: parse_saved_match(text).serialize(),
    "match state": reformat_state,
    "tournament route": lambda text: TournamentRoute(text).settings.format_route(),
    "links": reformat_links,
    "workshop route": reformat_workshop_route,
    "inputs": reformat_inputs,
    "step": lambda text: format_step(parse_step(text)),
    "roster": lambda text: list_entrants(parse_roster(text)),
    "lesson": lambda text: LessonProgress(None).parse_entry(json.loads(text)).lesson_id,
    "online round": lambda text: OnlineReplays(None).parse_entry(json.loads(text)).name,
    "tournament item": lambda text: Tournaments(None).parse_entry(json.loads(text)).key,
}

def flatten(value):
    return "|".join([flatten(item) for item in value]) if type(value) in (list, tuple) else str(value)

def print_parsed(parser_name, data):
    try:
        print(parser_name, "accepted", crc32(flatten(PARSERS[parser_name](data.decode())).encode()))
    except (BadInput, ProtocolError, protocol.SandboxError):
        print(parser_name, "rejected")
"""
HELLO = "hello 1 0000000000000000 72,228 snake/duel?seed=1 {},1,0,0,0"
WORKSHOP_ROUTE = "snake?lesson=2&size=9x9&name=Zo%C3%AB&code=YSA9IDEK"
TEXT_SAMPLES = {
    "name": ["Zoë & <b>", "a\u202eb\u2028c\x85d\u3000e\u2003f"],
    "series score": ["20,10"],
    "message": [HELLO.format(7), "sync 1200,1100,1,0,1,468,0,-1,0 410,2,468,3", "bye left"],
    "online route": ["snake?size=12x10&first_to=3&room=" + "ab" * 16, "tetris?das=90"],
    "saved match": ["host abc 1700000000 state"],
    "match state": [
        "\n".join(["0,1,0,1,1,0,0", *[HELLO.format("FINGERPRINT")] * 2, "468,356", "F7uQjA", "F8H5"])
    ],
    "tournament route": [
        "snake?mode=duel&size=9x9&games=2&seed=5&run=1-2",
        "tetris?mode=published&size=10x20",
    ],
    "links": [f"Mine: <https://example.org/#workshop/{WORKSHOP_ROUTE}>, thanks"],
    "workshop route": [WORKSHOP_ROUTE],
    "inputs": ["ok\f0 left 900 drop\f\f\foutput"],
    "step": PAYLOADS,
}
JSON_SAMPLES = {
    "roster": {
        "entrants": [{"name": "Zoë", "origin": "a", "path": "1/a.py", "files": ["1/a.py"], "shared": False}],
        "files": {"1/a.py": "YQ"},
    },
    "lesson": {"name": "snake basics-2"},
    "online round": {
        "name": "snake 1799140100 a",
        "verdict": "won",
        "replay": (STORED_DIRECTORY / "snake-duel.txt").read_text().strip(),
    },
    "tournament item": {"name": "snake entrants", "text": "{}"},
}


def is_encodable_json(text):
    """Return whether `text` is JSON that UTF-8 can encode."""
    return "NaN" not in text and "\ud800" not in text


def test_both_interpreters_accept_the_same_mutations():
    count = scale_count(10)
    texts_by_parser = {
        name: [
            *samples,
            *generate_mutations(samples, count),
            *generate_mutations(samples, count, NUMBER_TOKENS),
        ]
        for name, samples in TEXT_SAMPLES.items()
    }
    for name, sample in JSON_SAMPLES.items():
        texts = [
            json.dumps(value, ensure_ascii=False)
            for value in (sample, *generate_json_mutations([sample], 2 * count))
        ]
        texts_by_parser[name] = list(filter(is_encodable_json, texts))
    calls = [
        f"print_parsed({name!r}, {text.encode()!r})"
        for name, texts in texts_by_parser.items()
        for text in texts
    ]
    output = "\n".join(run_on_both_interpreters([PARSERS_SOURCE, *calls]))
    for name in texts_by_parser:
        assert f"{name} accepted" in output
        assert f"{name} rejected" in output or name == "name"
