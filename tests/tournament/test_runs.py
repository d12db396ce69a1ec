"""Runs, from the page's client through the server, with the hosts in this process."""

import json
from pathlib import PurePosixPath

import pytest

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.playback import Playback
from game.core.replay import parse_replay
from game.core.scheduler import run_to_completion
from game.runner.bot_host import BotHost
from game.tournament.client import RunSession, TournamentClient
from game.tournament.knockout import Knockout
from game.tournament.roster import Roster, RosterEntrant, create_builtin_roster
from game.tournament.server import TournamentServer
from game.tournament.settings import TournamentRoute, list_modes
from game.tournament.storage import RESULTS, TournamentStorage
from tools.memory_store import MemoryStore

DUEL_ROUTE = "snake?mode=duel&size=8x8&games=2"
CAREFUL_CODE = """
def bot(board):
    ways = [way for way in ("up", "left", "down", "right") if board.is_free(board.beyond(board.head, way))]
    return (ways or ["up"])[0]
"""
CODE_BY_NAME = {
    "careful": CAREFUL_CODE,
    "straight": "def bot(board):\n    return board.heading\n",
    "broken": "def bot(board):\n    return 1 / 0\n",
}


class Tab:
    """A page with a new referee. After each request, its hosts answer `round_count` rounds of commands."""

    def __init__(self, store, directory, round_count=1000, game_name="snake"):
        self.directory = directory
        self.round_count = round_count
        self.server = TournamentServer(host_directory=PurePosixPath(directory))
        self.client = TournamentClient(self.send_request, lambda: 0)
        self.storage = TournamentStorage(store.create_profile(), game_name)
        self.hosts = {}
        self.events = []

    def send_request(self, request, uploads):
        response = self.server.handle_request(request)
        for _ in range(self.round_count):
            commands = json.loads(self.server.advance(json.dumps(self.events)))["commands"]
            self.events = [event for event in map(self.execute_command, commands) if event]
            if not self.server.jobs:
                break
        yield None
        return response

    def execute_command(self, command):
        host_id = command["host"]
        if command["type"] == "send":
            return {
                "type": "response",
                "host": host_id,
                "text": self.hosts[host_id].handle_request(command["text"]),
            }
        if command["type"] == "start":
            self.hosts[host_id] = BotHost()
        else:
            del self.hosts[host_id]

    def create_session(self, route=DUEL_ROUTE, code_by_name=CODE_BY_NAME):
        roster = Roster([], {})
        for name, code in code_by_name.items():
            path = name + ".py"
            (self.directory / path).write_text(code)
            roster.extend([Roster([RosterEntrant(name, path, path, [path], True)], {path: ""})])
        return RunSession(self.client, self.storage.create_run(TournamentRoute(route).settings, roster))

    def open_latest_session(self):
        session = RunSession(self.client, self.storage.list_runs()[0])
        run_to_completion(session.update_status())
        return session


def play_to_end(session):
    session.is_running = True
    run_to_completion(session.play_games(lambda: None))
    return session


def call_method(session, *arguments):
    return run_to_completion(session.call_method(*arguments))


@pytest.fixture
def store():
    return MemoryStore()


@pytest.fixture
def session(store, tmp_path):
    return play_to_end(Tab(store, tmp_path).create_session())


def test_standings_and_grid_count_every_game(session):
    assert [row.cells[1] for row in session.rows] == ["careful", "straight", "broken"]
    assert [row.failure_count for row in session.rows] == [0, 0, 8]
    assert (session.finished_count, session.is_complete(), session.is_running) == (12, True, False)
    assert call_method(session, "compute_grid")["rows"][2] == [[0, 0, 4], [0, 0, 4], None]


def test_a_stopped_run_resumes_in_a_new_tab_with_the_same_results(session, tmp_path):
    store = MemoryStore()
    tab = Tab(store, tmp_path, round_count=1)
    stopped_session = tab.create_session()
    stopped_session.is_running = True
    while not stopped_session.finished_count:
        run_to_completion(stopped_session.update_status())
    stopped_session.is_running = False
    run_to_completion(stopped_session.play_games(lambda: None))
    assert tab.hosts == {}

    resumed_session = Tab(store, tmp_path).open_latest_session()
    assert 0 < resumed_session.finished_count == stopped_session.finished_count < 12
    assert call_method(play_to_end(resumed_session), "format_json") == call_method(session, "format_json")


def test_interleaved_sessions_never_get_each_others_results(store, tmp_path):
    tab = Tab(store, tmp_path)
    sessions = [play_to_end(tab.create_session()), tab.create_session()]
    updates = [session.update_status() for session in reversed(sessions)]
    for update in updates:
        next(update)
    for update in updates:
        run_to_completion(update)
    assert [session.finished_count for session in sessions] == [12, 0]


def test_a_failed_game_has_its_traceback_and_a_named_replay(session):
    games, page_count = run_to_completion(session.list_games(2, 0, True, 0))
    assert (len(games), page_count, games[0].outcome) == (4, 1, "careful won")
    assert "return 1 / 0" in games[0].failures[0][1]
    game = run_to_completion(session.record_game(session.run.settings, 0, [2, 0]))
    replay = parse_replay(game.replay_code, CABINETS)
    assert (replay.setup.player_names, game.is_as_recorded) == (["broken", "careful"], True)
    assert run_to_completion(Playback(replay).verify_complete()).winner == game.winning_seat == 1


def test_a_solo_run_compares_by_seed_and_has_a_knockout_of_duels(store, tmp_path):
    code_by_name = {name: CODE_BY_NAME[name] for name in ("broken", "straight")}
    session = play_to_end(Tab(store, tmp_path).create_session("snake?mode=walls&games=3", code_by_name))
    assert sum(call_method(session, "compute_grid")["rows"][0][1]) == 3
    assert Knockout(session).settings.setup.mode.name == "duel"


def test_a_knockout_continues_from_a_backup(session, store, tmp_path):
    knockout = Knockout(session)
    knockout.add_game(run_to_completion(knockout.record_next_game()))
    restored_store = MemoryStore()
    restored_store.import_backup(store.export_backup())
    knockout = Knockout(Tab(restored_store, tmp_path).open_latest_session())
    assert len(knockout.bracket.outcomes) == 1
    while knockout.bracket.find_current_match():
        knockout.add_game(run_to_completion(knockout.record_next_game()))
    assert list(map(knockout.get_name, knockout.bracket.list_podium_seeds())) == [
        "careful",
        "straight",
        "broken",
    ]
    assert not any(map(knockout.restore, ["3 0,0 ", "2 0,1 ", "3 0,9 ", "3 0,1 x", "3 0", "x"]))


def test_damaged_results_give_an_error_and_stay_stored(session, store, tmp_path):
    session.run.save_part(RESULTS, "AAAA ")
    with pytest.raises(BadInput, match="damaged"):
        Tab(store, tmp_path).open_latest_session()
    assert session.run.load_part(RESULTS) == "AAAA "


@pytest.mark.parametrize("cabinet", CABINETS, ids=lambda cabinet: cabinet.name)
def test_every_offered_mode_opens_from_its_stored_settings(cabinet, store, tmp_path):
    tab = Tab(store, tmp_path, game_name=cabinet.name)
    roster = Roster([], {})
    roster.extend([create_builtin_roster(), create_builtin_roster()])
    for mode in list_modes(cabinet):
        settings = TournamentRoute(f"{cabinet.name}?mode={mode.name}").settings
        session = RunSession(tab.client, tab.storage.create_run(settings, roster))
        run_to_completion(session.update_status())
        assert session.run.settings.format_route() == settings.format_route()
        assert len(session.rows) == 2


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ("snake?mode=duel&games=50000", "limit is 50,000"),
        ("snake?games=0", "from 1 to"),
        ("snake?seed=999999999&games=2", "Seeds end"),
        ("snake?bot=1", "no Classic option"),
        ("snake?games=1&games=2", "two different values"),
    ],
)
def test_invalid_settings_are_refused(route, message, store, tmp_path):
    with pytest.raises(BadInput, match=message):
        Tab(store, tmp_path).create_session(route)
    assert store.items == {}
