"""The referee, with its hosts in this process and their failures simulated."""

import json
import random
import runpy
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest

from game.runner.bot_host import BotHost
from game.runner.records import Entrant, FinishedGame, deserialize_game, serialize_game
from game.runner.referee import Referee, SendRequest, StartHost, StopHost
from game.runner.report import HeadToHead, Report
from game.runner.tournament import create_tournament, generate_lineup_blocks
from game.snake.api import play

DUEL = create_tournament("snake", "duel", {"size": "8x8"}, range(2), is_recording_replays=True)
STATEFUL_BOT_CODE = """
import os, random, sys
from game.snake.api import DIRECTIONS
sys.setrecursionlimit(sys.getrecursionlimit() + 1)
os.chdir("..")
def bot(board):
    import counter
    counter.call_count += 1
    sys.setrecursionlimit(sys.getrecursionlimit() + 1)
    free = [way for way in DIRECTIONS if board.is_free(board.beyond(board.head, way))] or ["up"]
    index = random.randrange(9) + counter.call_count + sys.getrecursionlimit() + len(os.getcwd())
    return free[index % len(free)] if counter.call_count < 30 else "up"
"""
HANG_MARKER = "simulated hang"
CRASH_MARKER = "simulated crash"


class LocalTransport:
    """Treats a response that contains a marker as a timeout or a crash."""

    def __init__(self, tournament, entrants, max_host_count=16, max_games_per_host=128):
        self.referee = Referee(tournament.config, entrants, max_host_count, max_games_per_host)
        self.referee.add_games(tournament.generate_games(len(entrants), max_host_count))
        self.hosts = {}
        self.counts = Counter()
        self.peak_host_count = 0

    def play_games(self):
        games = []
        while not self.referee.is_finished:
            events = self.referee.advance()
            assert events or self.referee.has_work or self.referee.is_finished
            for event in events:
                self.counts[type(event)] += 1
                match event:
                    case StartHost(index):
                        self.hosts[index] = BotHost()
                        self.peak_host_count = max(self.peak_host_count, len(self.hosts))
                    case StopHost(index):
                        del self.hosts[index]
                    case SendRequest(index, text):
                        self.deliver_response(index, self.hosts[index].handle_request(text))
                    case FinishedGame():
                        games.append(event)
        return sorted(games)

    def deliver_response(self, index, text):
        if HANG_MARKER in text:
            self.counts[HANG_MARKER] += 1
            self.referee.handle_timeout(index)
        elif CRASH_MARKER in text:
            self.referee.handle_crash(index, "died")
        else:
            self.referee.handle_response(index, text)


@pytest.fixture
def create_entrants(tmp_path):
    (tmp_path / "counter.py").write_text("call_count = 0")

    def write_files(*sources):
        for index, source in enumerate(sources):
            (tmp_path / f"entrant_{index}.py").write_text(source)
        return [Entrant(f"e{index}", str(tmp_path / f"entrant_{index}.py")) for index in range(len(sources))]

    return write_files


def create_failing_code(statement, call_number):
    return STATEFUL_BOT_CODE.replace(
        "    free =", f"    if counter.call_count == {call_number}: {statement}\n    free ="
    )


def test_lockstep_gives_the_results_of_playing_each_game_alone_with_fewer_requests(create_entrants):
    entrants = [*create_entrants(*[STATEFUL_BOT_CODE] * 4), Entrant()]
    alone = LocalTransport(DUEL, entrants, max_host_count=2, max_games_per_host=1)
    lockstep = LocalTransport(DUEL, entrants)
    games = lockstep.play_games()
    assert games == alone.play_games() and len(games) == DUEL.count_games(5)
    assert not any(result.failure for game in games for result in game.results)
    assert lockstep.counts[SendRequest] < alone.counts[SendRequest] / 3
    assert (lockstep.counts[StartHost], alone.peak_host_count) == (4, 2)


def test_hosted_bot_plays_the_same_game_as_in_play(create_entrants):
    source = "import random\ndef bot(board):\n    return random.choice(['up', 'left'] * 9 + ['down'])"
    (entrant,) = create_entrants(source)
    tournament = create_tournament("snake", "classic", {"size": "6x6"}, range(3))
    for game in LocalTransport(tournament, [entrant]).play_games():
        random.seed(f"bot {game.scheduled_game.seed}")
        expected = play(runpy.run_path(entrant.path)["bot"], size="6x6", seed=game.scheduled_game.seed)
        assert (game.results[0].score, game.results[0].count) == (expected.score, expected.count)


def test_host_failures_give_the_same_results_for_any_batching(create_entrants):
    entrants = create_entrants(
        create_failing_code(f"raise Exception({HANG_MARKER!r})", 4),
        create_failing_code(f"raise Exception({CRASH_MARKER!r})", 3),
        create_failing_code("raise MemoryError", 5),
        create_failing_code("1 / 0", 2),
        STATEFUL_BOT_CODE,
    )
    games = LocalTransport(DUEL, entrants, max_host_count=4).play_games()
    assert games == LocalTransport(DUEL, entrants, max_host_count=2, max_games_per_host=1).play_games()
    results = [game.results[0] for game in games if game.scheduled_game[0] == 0 and game[0][1][1] == 4]
    assert [result.failure.partition(" (")[0] for result in results] == [
        "With seed 0, at step 4, the bot never returned: it timed out after 10 s.",
        "With seed 0, at step 3, the bot's process died.",
        "With seed 0, at step 5, the bot's process ran out of memory.",
        "With seed 0, at step 2, the bot raised ZeroDivisionError: division by zero.",
    ]
    assert "1 / 0" in results[3].traceback and "bot_host" not in results[3].traceback


def test_file_that_hangs_on_loading_costs_one_timeout(create_entrants):
    entrants = create_entrants(f"raise Exception({HANG_MARKER!r})", *[STATEFUL_BOT_CODE] * 3)
    transport = LocalTransport(DUEL, entrants, max_host_count=2)
    failures = [
        result.failure for game in transport.play_games() for result in game.results if result.failure
    ]
    assert len(failures) == 12 and all("never finished loading" in failure for failure in failures)
    assert transport.counts[HANG_MARKER] == 1


@pytest.mark.parametrize("text", ["", "[]", '{"answers": []}', '{"answers": [1, 2]}', "[" * 100_000])
def test_invalid_response_forfeits_only_that_entrant(create_entrants, text):
    class CorruptingTransport(LocalTransport):
        def deliver_response(self, index, response_text):
            super().deliver_response(index, text if index == 0 else response_text)

    for game in CorruptingTransport(DUEL, create_entrants(*[STATEFUL_BOT_CODE] * 2)).play_games():
        assert [result.won for result in game.results] == [index == 1 for index in game[0].entrant_indices]


@pytest.mark.parametrize(("entrant_count", "max_host_count"), [(2, 2), (7, 2), (9, 5), (30, 16), (30, 32)])
def test_lineup_blocks_cover_each_pair_once_within_the_host_limit(entrant_count, max_host_count):
    blocks = list(generate_lineup_blocks(entrant_count, max_host_count))
    assert sorted(lineup for block in blocks for lineup in block) == list(
        permutations(range(entrant_count), 2)
    )
    assert max(len({index for lineup in block for index in lineup}) for block in blocks) <= max_host_count


def test_report_is_the_same_for_stored_games_in_any_order():
    tournament = create_tournament("snake", "duel", {"size": "8x8"}, range(3))
    example_path = Path(__file__).parents[2] / "docs/examples/snake_bot.py"
    games = LocalTransport(
        tournament, [Entrant("a", str(example_path)), Entrant("b", "missing.py")]
    ).play_games()
    report, restored_report = Report(tournament, ["a", "b"]), Report(tournament, ["a", "b"])
    assert report.format_rows()[1] == ["1", "a", "-", "-", "0", "0", "0", "0"]
    for game, other_game in zip(games, reversed(games)):
        report.add_game(game)
        restored_report.add_game(deserialize_game(json.loads(json.dumps(serialize_game(other_game)))))
    assert report.format_json() == restored_report.format_json()
    assert (report.get_head_to_head(0, 1), report.get_head_to_head(1, 0)) == (
        HeadToHead(win_count=6),
        HeadToHead(loss_count=6),
    )


def test_tournament_ends_when_every_entrant_crashes_its_host(create_entrants):
    statement = f"raise Exception({CRASH_MARKER!r})"
    entrants = create_entrants(*[create_failing_code(statement, number) for number in (1, 1, 2, 3)])
    transport = LocalTransport(DUEL, entrants)
    games = transport.play_games()
    assert games == LocalTransport(DUEL, entrants, max_host_count=2, max_games_per_host=1).play_games()
    assert transport.counts[StartHost] < 5 * len(games)


def test_tournament_ends_when_both_hosts_crash_only_after_an_earlier_game(create_entrants):
    class LeakingTransport(LocalTransport):
        def deliver_response(self, index, text):
            assert self.counts[StartHost] < 50
            if '"up"' in text and self.referee.hosts[index].load_count > 1:
                text = CRASH_MARKER
            super().deliver_response(index, text)

    games = LeakingTransport(DUEL, create_entrants(*["def bot(board):\n    return 'up'"] * 2)).play_games()
    assert len(games) == 4 and not any(result.failure for game in games for result in game.results)
