"""Verification, restoration and reporting in a backup import."""

import json

import pytest

from game.catalogue import CABINETS
from game.core.daily import get_daily_setup
from game.core.errors import BadInput
from game.core.replay import compute_checksum
from game.profile.daily_results import DailyResult
from game.profile.puzzle_progress import PuzzleProgress
from game.profile.records import BEST_RECORD_COUNT, Record
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness
from tools.memory_store import MemoryStore
from tools.simulation import parse_setup

TETRIS = CABINETS[0]
ULTRA_DAY = 20_823


@pytest.fixture
def store():
    """A profile with a daily game, its record, an unfinished game, a puzzle and a setting."""
    store = MemoryStore()
    store.timestamp = ULTRA_DAY * 86_400
    SessionHarness(get_daily_setup(TETRIS, ULTRA_DAY).format_link(), store).run_script(
        "start 1600" + TOP_OUT_SCRIPT
    )
    SessionHarness("tetris/marathon", store).run_script("start drop pause")
    PuzzleProgress(store.create_profile().store).merge("Under the ledge")
    store.create_profile().settings["theme"] = "lcd"
    return store


def export_backup_json(store):
    return json.loads(store.export_backup())


def test_import_restores_a_missing_daily_replay(store):
    backup = export_backup_json(store)
    expected = dict(store.items)
    for name in store.keys("replay:"):
        store.remove("replay:" + name)
    store.import_backup(json.dumps(backup))
    assert store.items == expected


@pytest.mark.parametrize("mismatch", ["score", "actions", "day"])
def test_import_refuses_a_day_that_its_replay_contradicts(store, mismatch):
    backup = export_backup_json(store)
    target = MemoryStore()
    entry = backup["days"][0]
    best = DailyResult.parse(entry["result"]).best
    if mismatch == "day":
        entry["name"] = "tetris 2027-01-12"  # the same mode, with another seed
    else:
        if mismatch == "actions":
            body = entry["replay"][:-9].replace(f".{best.score}.", ".99999.")
            best.checksum = compute_checksum(body)
            entry["replay"] = f"{body}.{best.checksum}"
        best.score = 99_999
        entry["result"] = DailyResult(True, best).serialize()
    assert "Refused 1 daily result" in target.import_backup(json.dumps(backup))
    assert target.keys("day:") == []


def test_import_reports_every_section(store):
    backup = export_backup_json(store)
    summary = "1 setting, 1 unfinished game, 1 daily result, 1 solved puzzle, 1 replay"
    assert MemoryStore().import_backup(json.dumps(backup)) == f"Kept 1 record. Imported {summary}."
    assert (
        MemoryStore(quota=0)
        .import_backup(json.dumps(backup))
        .endswith(f"Could not save {summary}: storage is full or blocked.")
    )


def test_import_refuses_an_unpaired_surrogate(store):
    backup = export_backup_json(store) | {"puzzles": [{"name": "a\ud800"}]}
    target = MemoryStore()
    with pytest.raises(BadInput, match="UTF-8"):
        target.import_backup(json.dumps(backup))
    assert target.items == {}


def test_result_that_is_not_persisted_evicts_nothing(store):
    profile = store.create_profile()
    setup = parse_setup("snake/walls")
    code = export_backup_json(store)["days"][0]["replay"]
    for date in range(BEST_RECORD_COUNT):
        record = Record(date, 1, 1000, "0123abcd", "")
        profile.records.add(setup, {record.name: record}, {record.name: code})
    expected = dict(store.items)
    store.quota = 0
    record = Record(99, 99_999, 1000, "0123abcd", "")
    profile.records.add(setup, {record.name: record}, {record.name: code})
    profile.daily_results.add(TETRIS, ULTRA_DAY, DailyResult(True, record, code))
    assert store.items == expected
