"""Fuzzing of a tournament's route, links, uploads and stored parts: what is accepted, and what is not."""

import base64
import json
import random
import re
import zlib
from pathlib import PurePosixPath
from urllib.parse import urlencode

import pytest

from game.catalogue import CABINETS
from game.core.encoding import decode_base64
from game.core.errors import BadInput
from game.core.scheduler import run_to_completion
from game.runner.records import FinishedGame, ScheduledGame, SeatResult, serialize_game
from game.runner.tournament import create_tournament
from game.tournament.client import RunSession, serialize_settings
from game.tournament.knockout import Knockout
from game.tournament.links import parse_links
from game.tournament.results import RunResults, encode_chunk
from game.tournament.roster import Roster, create_builtin_roster, create_code_roster, parse_roster
from game.tournament.server import TournamentServer, parse_playable_roster, parse_tournament
from game.tournament.settings import TournamentRoute, list_modes
from game.tournament.storage import BRACKET, SETTINGS, TournamentStorage
from game.tournament.uploads import Upload, find_entrants
from game.workshop.setups import parse_bot_setup
from game.workshop.url import format_code_route
from tests.tournament.archives import create_zip
from tools.fuzzing import (
    NUMBER_TOKENS,
    choose_option_values,
    generate_accepted,
    generate_byte_mutations,
    generate_json_mutations,
    generate_mutations,
    scale_count,
)
from tools.memory_store import MemoryStore

BOT_CODE = "def bot(board):\n    return 'up'\n"
DUEL_ROUTE = "snake?mode=duel&size=9x9&games=2&seed=5"
PATH_NAMES = [
    "ada",
    "bo",
    "é 1",
    "bot.py",
    "Main.PY",
    "a.py",
    "b.txt",
    "c.png",
    "bin",
    "_x",
    ".git",
    "..",
    "",
]


def create_roster(bot_count=1):
    roster = Roster([], {})
    roster.extend([create_code_roster("Zoë", "link", BOT_CODE)] * bot_count + [create_builtin_roster()])
    return roster


def test_valid_route_gives_the_tournament_of_its_values():
    rng = random.Random(0)
    for _ in range(scale_count(60)):
        cabinet = rng.choice(CABINETS)
        mode = rng.choice(list_modes(cabinet))
        values = choose_option_values(rng, [option for option in mode.options if option.name != "bot"])
        seeds = range(rng.randrange(100), rng.randrange(100, 200))
        query = urlencode(values | {"mode": mode.name, "seed": seeds.start, "games": len(seeds)})
        try:
            expected = create_tournament(cabinet.name, mode.name, values, seeds)
        except BadInput:  # the options contradict each other
            continue
        settings = TournamentRoute(f"{cabinet.name}?{query}").settings
        assert {name: text for name, text in values.items() if text}.items() <= settings.get_options(
            includes_defaults=True
        ).items()
        tournament = parse_tournament(serialize_settings(settings))
        assert (tournament.seeds, tournament.config.mode_name) == (expected.seeds, mode.name)


def test_accepted_route_round_trips_and_is_valid_for_the_server():
    samples = [DUEL_ROUTE + "&run=1-2", "tetris?mode=published&size=10x20", "tetris?level=3"]
    texts = [*generate_mutations(samples, scale_count(300))]
    texts += generate_mutations(samples, scale_count(300), NUMBER_TOKENS)
    for _, route in generate_accepted(TournamentRoute, texts, BadInput):
        fields = serialize_settings(route.settings)
        for includes_defaults in (False, True):
            copy = TournamentRoute(route.settings.format_route(includes_defaults))
            assert serialize_settings(copy.settings) == fields
        parse_tournament(fields)


def test_accepted_links_have_the_original_code():
    def parse(text):
        return run_to_completion(parse_links(text, "snake"))

    link = "https://example.org/#" + format_code_route(parse_bot_setup("snake"), None, BOT_CODE, "Zoë")
    texts = generate_mutations([f"Mine: <{link}>,\r\nand {link}."], scale_count(300))
    for text, rosters in generate_accepted(parse, texts, BadInput):
        assert len(rosters) == text.count("#workshop/")
        if text.count("?crc=") == len(rosters):
            assert {decode_base64(roster.files["bot.py"]) for roster in rosters} == {BOT_CODE}


def assert_roster_is_valid(roster):
    """Check the format of docs/formats.md, and that no path leaves the sandbox's directory."""
    for entrant in roster.entrants:
        assert {type(entrant.name), type(entrant.origin)} == {str}
        assert type(entrant.is_directory_shared) is bool
        assert not entrant.path or entrant.path in entrant.file_paths
        assert set(entrant.file_paths) <= roster.files.keys()
    for path, content in roster.files.items():
        assert str(PurePosixPath("/", path)) == "/" + path and ".." not in path.split("/")
        assert re.fullmatch("[A-Za-z0-9_-]*", content) and len(content) % 4 != 1
    assert json.loads(parse_roster(roster.serialize()).serialize()) == json.loads(roster.serialize())


def test_accepted_roster_is_valid_and_has_the_entrants_of_its_text():
    sample = create_roster().serialize()
    texts = [*map(json.dumps, generate_json_mutations([json.loads(sample)], scale_count(500))), "[" * 100_000]
    texts += generate_mutations([sample], scale_count(500))
    for text, roster in generate_accepted(lambda text: parse_playable_roster(text, 0), texts, BadInput):
        assert_roster_is_valid(roster)
        entrants = json.loads(roster.serialize())["entrants"]
        assert type(json.loads(text)["entrants"]) is list
        for fields, original_fields in zip(entrants, json.loads(text)["entrants"], strict=True):
            assert fields.items() <= original_fields.items()


def find_zipped_entrants(archive):
    return find_entrants([Upload("class.zip", archive)]).roster


def test_accepted_zip_has_the_original_code():
    archive = create_zip({"ada/bot.py": BOT_CODE, "bo.py": BOT_CODE})
    archives = generate_byte_mutations([archive], scale_count(500))
    for _, roster in generate_accepted(find_zipped_entrants, archives, BadInput):
        assert_roster_is_valid(roster)
        assert {decode_base64(text) for text in roster.files.values()} == {BOT_CODE}


def generate_file_trees(count):
    """Yield the contents of random files by path. Each content ends with the file's index."""
    rng = random.Random(0)
    for _ in range(count):
        paths = {
            "/".join(rng.choices(PATH_NAMES, k=rng.randint(1, 3))) + rng.choice(["", ".py"])
            for _ in range(rng.randint(1, 6))
        }
        yield {
            path: f"{rng.choice([BOT_CODE, BOT_CODE, ''])}# {index}"
            for index, path in enumerate(sorted(paths - {""}))
        }


def test_accepted_file_tree_gives_each_entrant_its_own_code_only():
    trees = generate_file_trees(scale_count(200))
    for _, roster in generate_accepted(lambda tree: find_zipped_entrants(create_zip(tree)), trees, BadInput):
        assert_roster_is_valid(roster)
        bot_paths = [entrant.path for entrant in roster.entrants]
        assert len(set(bot_paths)) == len(bot_paths)
        assert len(set(roster.files.values())) == len(roster.files)
        for entrant in roster.entrants:
            directories = {
                str(parent) for path in entrant.file_paths for parent in PurePosixPath(path).parents
            }
            assert directories.isdisjoint(entrant.file_paths)
            for path in entrant.file_paths:
                assert path.lower().endswith((".py", ".txt")) and ".git/" not in path
                is_bot = decode_base64(roster.files[path]).startswith(BOT_CODE)
                assert path == entrant.path or not (is_bot and path in bot_paths)


def test_deeply_nested_zip_is_refused():
    with pytest.raises(BadInput, match="nested"):
        find_zipped_entrants(create_zip({"a/" * 2000 + "bot.py": BOT_CODE, "b.py": BOT_CODE}))


def create_games(seat_count):
    results = [
        SeatResult(True, False, 30, 12, 900),
        SeatResult(False, False, 0, 3, 900, "It failed.", "Here"),
    ]
    lineups = [(0, 1), (1, 0)] if seat_count == 2 else [(0,), (1,)]
    return [FinishedGame(ScheduledGame(5, lineup), results[:seat_count], "") for lineup in lineups]


@pytest.mark.parametrize("mode_name", ["duel", "classic"])
def test_accepted_results_belong_to_the_tournament_and_can_be_shown(mode_name):
    def parse(text):
        return RunResults(tournament, ["a", "b"], text)

    def compress(value):
        return base64.b64encode(zlib.compress(json.dumps(value).encode())).decode()

    tournament = create_tournament("snake", mode_name, {}, range(5, 7))
    games = create_games(tournament.seat_count)
    assert list(parse(encode_chunk(games)).games.values()) == games
    values = generate_json_mutations([[serialize_game(game) for game in games]], scale_count(250))
    texts = [*map(compress, values), *generate_mutations([encode_chunk(games)], scale_count(100))]
    texts.append(base64.b64encode(zlib.compress(b"[" * 100_000)).decode())
    for _, results in generate_accepted(parse, texts, BadInput):
        assert results.games.keys() <= set(tournament.generate_games(2, 2))
        for game in results.games.values():
            assert len(game.results) == tournament.seat_count
        views = [results.format_standings(), results.compute_grid(), results.list_games(0, None, False, 0)]
        json.dumps([*views, json.loads(results.report.format_json())], allow_nan=False)
        results.add_game(games[0]._replace(scheduled_game=games[0].scheduled_game._replace(seed=6)))
        assert parse(results.encode()).games == results.games


def test_run_with_too_few_entrants_is_refused():
    run = [serialize_settings(TournamentRoute(DUEL_ROUTE).settings), Roster([], {}).serialize(), ""]
    request = json.dumps({"method": "format_csv", "arguments": [], "run": run})
    assert "damaged" in json.loads(TournamentServer().handle_request(request))["error"]


@pytest.fixture
def storage():
    return TournamentStorage(MemoryStore().create_profile(), "snake")


def test_accepted_run_settings_are_those_of_the_game(storage):
    def load(text):
        storage.tournaments.save_text(run.key_prefix + SETTINGS, text)
        return storage.load_run(run.id)

    run = storage.create_run(TournamentRoute(DUEL_ROUTE).settings, create_roster())
    texts = [
        *generate_mutations(["2 " + DUEL_ROUTE, "30 snake"], scale_count(300), NUMBER_TOKENS),
        "2 tetris",
    ]
    for text, loaded_run in generate_accepted(load, texts, BadInput):
        assert loaded_run.entrant_count == int(text.partition(" ")[0])
        assert loaded_run.settings.setup.cabinet.name == "snake"


def test_accepted_bracket_matches_the_documented_format(storage):
    def restore(text):
        if not knockout.restore(text):
            raise BadInput(text)
        return knockout.bracket

    session = RunSession(None, storage.create_run(TournamentRoute(DUEL_ROUTE).settings, create_roster(11)))
    session.run.save_part(BRACKET, "3 0,1 ")
    knockout = Knockout(session)
    texts = generate_mutations(["3 4,0,11,2,7 12=1122", "1 1,0 ", "7 0,1,2 1"], scale_count(1500))
    for text, bracket in generate_accepted(restore, texts, BadInput):
        match = re.fullmatch("0*([1357]) ([0-9]+(?:,[0-9]+)+)(?: ([12=]*))?", text)
        indexes = [int(index) for index in match[2].split(",")]
        assert (bracket.best_of, knockout.entrant_indexes, bracket.outcomes) == (
            int(match[1]),
            indexes,
            match[3] or "",
        )
        assert len(set(indexes)) == len(indexes) and max(indexes) < 12
        seeds = knockout.list_seeds_by_seat() if bracket.find_current_match() else bracket.list_podium_seeds()
        assert len({knockout.get_name(seed) for seed in seeds}) >= 2
