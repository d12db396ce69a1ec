"""A backup doesn't restore a game that was finished under a release that wrote no tombstones."""

import json

import pytest

from game.catalogue import CABINETS
from game.core.daily import get_daily_setup
from game.core.playback import Playback
from game.core.recorder import GameRecorder
from game.core.replay import format_replay, parse_replay
from game.profile.saved_games import SavedGame
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness
from tools.fuzzing import STORED_DIRECTORY
from tools.memory_store import MemoryStore

TETRIS = CABINETS[0]
ULTRA_DAY = 20_823
MARATHON_LINK = "tetris/marathon"
DAILY_LINK = get_daily_setup(TETRIS, ULTRA_DAY).format_link()
OPENING_SCRIPT = "start 2000 left drop 300 pause"
ENDING_SCRIPT = "resume 2000" + TOP_OUT_SCRIPT


def remove_keys(store, prefix):
    for name in store.keys(prefix):
        store.remove(prefix + name)


def finish_without_tombstone(link):
    """Return a store with a finished game but no tombstone, and a backup from while it was unfinished."""
    store = MemoryStore()
    store.timestamp = ULTRA_DAY * 86_400
    tab = SessionHarness(link, store).run_script(OPENING_SCRIPT)
    older_backup = store.export_backup()
    tab.run_script(ENDING_SCRIPT)
    remove_keys(store, "finished:")
    return store, older_backup


def count_saved_games(store):
    return len(store.create_profile().saved_games.list_newest_first())


@pytest.mark.parametrize("link", [MARATHON_LINK, DAILY_LINK])
def test_import_skips_save_that_a_stored_record_continues(link):
    store, older_backup = finish_without_tombstone(link)
    remove_keys(store, "day:")
    assert "Skipped 1 unfinished game" in store.import_backup(older_backup)
    assert count_saved_games(store) == 0


def test_import_skips_save_that_a_stored_daily_result_continues():
    store, older_backup = finish_without_tombstone(DAILY_LINK)
    remove_keys(store, "record:")
    assert "Skipped 1 unfinished game" in store.import_backup(older_backup)
    assert count_saved_games(store) == 0


@pytest.mark.parametrize(
    ("link", "removed_prefix"), [(MARATHON_LINK, "day:"), (DAILY_LINK, "day:"), (DAILY_LINK, "record:")]
)
@pytest.mark.parametrize("order", ["older first", "newer first", "combined"])
def test_import_of_both_backups_leaves_no_save(link, removed_prefix, order):
    store, older_backup = finish_without_tombstone(link)
    remove_keys(store, removed_prefix)
    newer_backup = store.export_backup()
    combined_backup = json.loads(newer_backup) | {"unfinished": json.loads(older_backup)["unfinished"]}
    backups = {
        "older first": [older_backup, newer_backup],
        "newer first": [newer_backup, older_backup],
        "combined": [json.dumps(combined_backup)],
    }
    target = MemoryStore()
    for backup in backups[order]:
        target.import_backup(backup)
    assert count_saved_games(target) == 0


def test_import_skips_save_that_a_version_1_replay_continues():
    store = MemoryStore()
    store.import_backup((STORED_DIRECTORY / "backup.json").read_text())
    records = store.create_profile().records
    setup, _ = records.list_tables()[0]
    replay = parse_replay(records.get_replay_code(records.get_best(setup)[0]), CABINETS)
    assert replay.code.startswith("1.")
    recorder = GameRecorder(replay.setup)
    for timed_input in list(Playback(replay).iterate_inputs())[:10]:
        recorder.apply_input(*timed_input)
    source = MemoryStore()
    source.create_profile().saved_games.put(
        SavedGame(setup.format_link() + " 1-1", 1, format_replay(recorder))
    )
    assert "Skipped 1 unfinished game" in store.import_backup(source.export_backup())


def test_skipped_save_stays_skipped_after_the_replay_is_evicted():
    store, older_backup = finish_without_tombstone(MARATHON_LINK)
    store.import_backup(older_backup)
    remove_keys(store, "replay:")
    store.import_backup(older_backup)
    assert count_saved_games(store) == 0


@pytest.mark.parametrize(
    ("script", "date_offset"),
    [
        (OPENING_SCRIPT, 3600),  # the same inputs, but after the record
        ("start 2000 right drop 300 pause", -3600),
        ("start 2000 left drop 9000 pause", -3600),  # a prefix, but idle past the record's next input
    ],
)
def test_import_keeps_another_attempt_at_the_same_seed(script, date_offset):
    store, _ = finish_without_tombstone(DAILY_LINK)
    source = MemoryStore()
    source.timestamp = store.timestamp + date_offset
    SessionHarness(DAILY_LINK, source).run_script(script)
    assert "Imported 1 unfinished game" in store.import_backup(source.export_backup())
    assert count_saved_games(store) == 1


def test_import_keeps_later_attempt_that_reuses_the_save_name():
    store, older_backup = finish_without_tombstone(DAILY_LINK)
    later_text = SessionHarness(DAILY_LINK).run_script("start 2000 right drop pause").session.serialize()
    name = json.loads(older_backup)["unfinished"][0]["name"]
    saved_games = store.create_profile().saved_games
    saved_games.put(SavedGame(name, store.timestamp + 60, later_text))
    store.import_backup(older_backup)
    assert [saved_game.text for saved_game in saved_games.list_newest_first()] == [later_text]


@pytest.mark.parametrize("cause", ["forged record", "full storage"])
def test_import_keeps_save_if_the_record_is_not_stored(cause):
    store, older_backup = finish_without_tombstone(MARATHON_LINK)
    newer_backup = json.loads(store.export_backup())
    target = MemoryStore()
    target.import_backup(older_backup)
    if cause == "forged record":
        newer_backup["records"][0]["score"] += 1
    else:
        target.quota = target.get_size()
    target.import_backup(json.dumps(newer_backup))
    assert count_saved_games(MemoryStore(target.items)) == 1
