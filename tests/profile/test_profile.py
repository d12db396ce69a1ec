"""Records, stored profiles, damaged values and the merging of backups."""

import json

import pytest

from game.core.errors import BadInput
from game.core.replay import compute_checksum, format_replay
from game.profile.records import BEST_RECORD_COUNT, HISTORY_LENGTH, Record, is_recordable
from game.profile.saved_games import SavedGame
from tools.fuzzing import STORED_DIRECTORY
from tools.memory_store import MemoryStore
from tools.simulation import finish_game, parse_setup, run_bot_until, start_game, verify_replay

STORED_PROFILE = json.loads((STORED_DIRECTORY / "profile.json").read_text())
STORED_BACKUP = (STORED_DIRECTORY / "backup.json").read_text()
REPLAY_CODE = (STORED_DIRECTORY / "snake-walls.txt").read_text().strip()
WALLS_SETUP = parse_setup("snake/walls")


def add_record(profile, date, score, setup=WALLS_SETUP, time=1000):
    """Add a record with a replay, and return the best records of its table."""
    record = Record(date, score, time, "0123abcd", "")
    return profile.records.add(setup, {record.name: record}, {record.name: REPLAY_CODE}).best_records


@pytest.mark.parametrize("source", ["profile", "backup"])
def test_stored_profile_and_backup_load_completely(source):
    store = MemoryStore(STORED_PROFILE if source == "profile" else {})
    profile = store.create_profile()
    if source == "backup":
        assert store.import_backup(STORED_BACKUP) == "Kept 3 records. Imported 6 settings, 3 replays."
    else:
        assert (
            verify_replay(
                profile.saved_games.list_newest_first("tetris/marathon")[0].text, is_finished=False
            ).game.score
            == 944
        )
    settings = [profile.settings[name] for name in ("theme", "das", "keys.tetris.cw", "tetris.sprint.lines")]
    assert settings == ["lcd", 100, ["KeyK", "ControlLeft"], 20]
    best = {
        setup.format_table_link(): profile.records.get_best(setup)[0]
        for setup, _ in profile.records.list_tables()
    }
    assert {table: (record.date, record.score, record.flags) for table, record in best.items()} == {
        "snake/walls?size=6x6": (1799140007, 33, "s"),
        "tetris/sprint?lines=20": (1799140002, 4280, "ps"),
        "tetris/classic?level=4": (1799140000, 10700, ""),
    }
    assert all(
        verify_replay(profile.records.get_replay_code(record)).game.time == record.time
        for record in best.values()
    )


def test_table_retains_best_ten_with_replays_and_latest_hundred():
    store = MemoryStore()
    profile = store.create_profile()
    for date in range(130):
        best = add_record(profile, date, 50 if date < 12 else date % 7)
    assert [record.date for record in best] == list(range(BEST_RECORD_COUNT))  # ties go to the earlier
    assert len(profile.records.get_history(WALLS_SETUP)) == BEST_RECORD_COUNT + HISTORY_LENGTH
    add_record(profile, 200, 51)
    assert len(store.keys("replay:")) == BEST_RECORD_COUNT
    assert all(
        profile.records.get_replay_code(record) == REPLAY_CODE
        for record in profile.records.get_best(WALLS_SETUP)
    )


def test_race_records_are_ranked_by_time():
    profile = MemoryStore().create_profile()
    setup = parse_setup("tetris/sprint")
    add_record(profile, 1, 900, setup, time=5000)
    best_records = add_record(profile, 2, 100, setup, time=4999)
    assert [record.format_result(setup) for record in best_records] == ["0:04.999", "0:05.000"]


def test_is_recordable_excludes_unfinished_races_practice_and_bots():
    assert is_recordable(finish_game(start_game("tetris/ultra")))
    assert is_recordable(run_bot_until(start_game("tetris/dig?lines=10"), lambda game: False))
    assert not any(
        is_recordable(finish_game(start_game(link)))
        for link in ("tetris/sprint", "tetris/practice", "snake/walls?bot=1")
    )


def test_full_storage_deletes_nothing():
    store = MemoryStore(STORED_PROFILE)
    store.quota = store.get_size()
    profile = store.create_profile()
    add_record(profile, 1, 1)
    profile.settings["sdf"] = 0
    assert store.items == STORED_PROFILE
    assert {key.partition(":")[0] for key in store.unpersisted_items} == {"record", "replay", "setting"}


@pytest.mark.parametrize(
    "corrupt", [lambda value: "2" + value[1:], lambda value: "1 " + "x " * 13, lambda value: ""]
)
def test_unparsable_value_is_preserved_and_a_fallback_key_is_used(corrupt):
    damaged = {key: corrupt(value) for key, value in STORED_PROFILE.items()} | {
        "record:pong/classic 1": "1 x"
    }
    store = MemoryStore(damaged)
    profile = store.create_profile()
    assert (profile.settings["theme"], profile.saved_games.list_newest_first()) == ("system", [])
    store.import_backup(STORED_BACKUP)
    profile.saved_games.put(SavedGame("tetris/marathon", 5, format_replay(start_game("tetris/marathon"))))
    assert profile.saved_games.get("tetris/marathon").date == 5
    profile.saved_games.remove("tetris/marathon")
    assert json.loads(store.export_backup()).items() >= (json.loads(STORED_BACKUP) | {"version": 2}).items()
    assert damaged.items() <= store.items.items()


def test_import_merges_and_is_idempotent():
    store = MemoryStore()
    add_record(store.create_profile(), 7, 99, parse_setup("snake/walls?size=6x6"))
    store.import_backup(STORED_BACKUP)
    expected_items = dict(store.items)
    store.import_backup(STORED_BACKUP)
    assert store.items == expected_items
    assert [
        record.score
        for record in store.create_profile().records.get_best(parse_setup("snake/walls?size=6x6"))
    ] == [99, 33]


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_message"),
    [
        ('"version": 1', '"version": 3', "newer version"),
        ("one-night", "two-night", "not a backup"),
        ('"lcd"', '"pink"', "Theme: “pink”"),
        ('"score": 10700', '"score": "10700"', "score"),
        ("tetris/classic", "tetris/<b>", "<b>"),
        (".10700.", ".10701.", "checksum"),
    ],
)
def test_invalid_backup_error_names_the_cause_and_nothing_is_written(old_text, new_text, expected_message):
    store = MemoryStore()
    with pytest.raises(BadInput, match=expected_message):
        store.import_backup(STORED_BACKUP.replace(old_text, new_text))
    assert store.items == {}


def test_backup_round_trips_an_unfinished_game():
    store = MemoryStore()
    store.import_backup(MemoryStore(STORED_PROFILE).export_backup())
    assert store.items == STORED_PROFILE


@pytest.mark.parametrize("forgery", ["record", "table", "replay"])
def test_import_refuses_a_record_that_its_replay_contradicts(forgery):
    backup = json.loads(STORED_BACKUP)
    store = MemoryStore()
    entry = backup["records"][2]
    entry |= {"table": "tetris/classic"} if forgery == "table" else {"score": 99_999}
    if forgery == "replay":  # its claims and checksum match the record, but its inputs don't
        body = entry["replay"][:-9].replace(".10700.", ".99999.")
        entry |= {"replay": f"{body}.{compute_checksum(body)}", "checksum": compute_checksum(body)}
    assert store.import_backup(json.dumps(backup)).startswith("Kept 2 records. 1 refused")
    assert len(store.keys("record:")) == 2


def test_import_report_counts_retained_and_unpersisted_records():
    entry = json.loads(STORED_BACKUP)["records"][0] | {"replay": ""}
    large_backup = json.dumps(
        json.loads(STORED_BACKUP) | {"records": [entry | {"date": date} for date in range(700)]}
    )
    assert MemoryStore().import_backup(large_backup).startswith("Kept 110 records. 590 left out")
    full_store = MemoryStore(quota=0)
    for _ in range(2):
        assert full_store.import_backup(STORED_BACKUP).startswith("Kept 0 records. 3 could not be saved")
    assert len(json.loads(full_store.export_backup())["records"]) == 3
