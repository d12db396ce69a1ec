"""Listing saved games without parsing all of them, and the advice to keep a backup."""

from game.core.replay import format_replay
from game.profile.backup_advice import has_valuable_data
from game.profile.saved_games import SavedGame
from tests.core.session_harness import SessionHarness
from tools.memory_store import MemoryStore
from tools.simulation import start_game


def create_saved_games(count):
    saved_games = MemoryStore().create_profile().saved_games
    code = format_replay(start_game("tetris/marathon?seed=1"))
    for index in range(count):
        saved_games.put(SavedGame(f"tetris/marathon {index}-1", index, code))
    return saved_games


def test_latest_games_are_found_without_parsing_the_others(monkeypatch):
    saved_games = create_saved_games(150)
    parsed_keys = []
    resolve_key = saved_games.store.resolve_key
    monkeypatch.setattr(
        saved_games.store,
        "resolve_key",
        lambda key, parse: parsed_keys.append(key) or resolve_key(key, parse),
    )
    assert [game.date for game in saved_games.list_latest(3)] == [149, 148, 147]
    assert len(parsed_keys) <= 10


def test_finished_and_damaged_saves_do_not_hide_older_ones():
    saved_games = create_saved_games(10)
    for game in saved_games.list_latest(7):
        saved_games.finished.merge(game.get_game_id())
    saved_games.store.backend.put("save:tetris/marathon 99-1", "1 99 damaged")
    assert [game.date for game in saved_games.list_latest(2)] == [2, 1]
    assert saved_games.list_latest(1, "tetris/mara") == []


def test_backup_is_advised_from_the_tenth_record():
    tab = SessionHarness("snake/walls?seed=1")
    advice = []
    for _ in range(10):
        tab.run_script("restart 5000")
        advice.append(has_valuable_data(tab.profile, tab.profile.records.build_index()))
    assert advice == [False] * 9 + [True]
