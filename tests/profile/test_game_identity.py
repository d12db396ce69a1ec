"""A game has one identity across tabs, restarts, backups and midnight."""

import pytest

from game.catalogue import CABINETS
from game.core.daily import get_daily_setup
from tests.core.session_harness import TOP_OUT_SCRIPT, SessionHarness
from tools.memory_store import MemoryStore

TETRIS = CABINETS[0]
ULTRA_DAY = 20_823
MIDNIGHT = (ULTRA_DAY + 1) * 86_400
LINK = "tetris/marathon"


def get_saved_texts(store):
    return sorted(saved_game.text for saved_game in store.create_profile().saved_games.list_newest_first())


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_daily_game_started_before_midnight_extends_the_streak(is_reloaded):
    store = MemoryStore()
    link = get_daily_setup(TETRIS, ULTRA_DAY).format_link()
    store.timestamp = MIDNIGHT - 120
    tab = SessionHarness(link, store).run_script("start 2000 drop pause")
    store.timestamp = MIDNIGHT + 180
    if is_reloaded:
        tab = SessionHarness(link, store, should_resume=True)
    tab.run_script("resume 2000" + TOP_OUT_SCRIPT)
    assert store.create_profile().daily_results.get_streak(TETRIS, ULTRA_DAY + 1) == 1


@pytest.mark.parametrize(
    ("script_before", "script_after"),
    [
        ("", "start 2000"),
        ("", "start 2000 pause resume 2000"),
        ("start 2000 pause", "restart 2000 pause resume 2000"),
    ],
)
def test_daily_game_started_after_midnight_does_not_extend_the_streak(script_before, script_after):
    store = MemoryStore()
    store.timestamp = MIDNIGHT - 120
    tab = SessionHarness(get_daily_setup(TETRIS, ULTRA_DAY).format_link(), store).run_script(script_before)
    store.timestamp = MIDNIGHT + 180
    tab.run_script(script_after + TOP_OUT_SCRIPT)
    assert not store.create_profile().daily_results.get(TETRIS, ULTRA_DAY).is_on_time


@pytest.mark.parametrize("script", ["resume", "resume left 6000 pause resume"])
def test_game_finished_in_one_tab_is_not_recorded_by_another(script):
    first = SessionHarness(LINK).run_script("start drop pause")
    second = SessionHarness(LINK, first.store, should_resume=True)
    first.run_script("resume" + TOP_OUT_SCRIPT)
    second.run_script(script + TOP_OUT_SCRIPT)
    assert len(first.store.keys("record:")) == 1
    assert get_saved_texts(first.store) == []
    second.run_script("restart 2000" + TOP_OUT_SCRIPT)
    assert len(first.store.keys("record:")) == 2


def test_game_continued_in_two_tabs_is_recorded_once():
    stale = SessionHarness(LINK).run_script("start drop pause")
    current = SessionHarness(LINK, stale.store, should_resume=True).run_script("resume drop pause")
    stale.run_script("resume left pause resume" + TOP_OUT_SCRIPT)
    current.run_script("resume" + TOP_OUT_SCRIPT)
    assert [record.checksum for record in stale.profile.records.get_best(stale.session.requested_setup)] == [
        current.session.replay_code[-8:]
    ]


def test_older_backup_does_not_restore_a_finished_game():
    tab = SessionHarness(LINK).run_script("start drop pause")
    older_backup = tab.store.export_backup()
    tab.run_script("resume" + TOP_OUT_SCRIPT)
    assert "Skipped 1 unfinished game" in tab.store.import_backup(older_backup)
    assert get_saved_texts(tab.store) == []
    for backups in ((older_backup, tab.store.export_backup()), (tab.store.export_backup(), older_backup)):
        target_store = MemoryStore()
        for backup in backups:
            target_store.import_backup(backup)
        assert get_saved_texts(target_store) == []


def test_import_keeps_the_longer_save_whatever_its_date():
    tab = SessionHarness(LINK).run_script("start drop pause")
    older_backup = tab.store.export_backup()
    tab.store.timestamp -= 3600
    tab.run_script("resume 100 drop pause")
    tab.store.import_backup(older_backup)
    assert get_saved_texts(tab.store) == [tab.session.serialize()]


def test_import_keeps_both_branches_of_a_game_until_one_is_finished():
    local = SessionHarness(LINK).run_script("start drop pause")
    remote = SessionHarness(LINK, MemoryStore(local.store.items), should_resume=True)
    local.run_script("resume left drop pause")
    remote.store.timestamp += 3600
    remote.run_script("resume right drop pause")
    for _ in range(2):
        local.store.import_backup(remote.store.export_backup())
        assert get_saved_texts(local.store) == sorted([local.session.serialize(), remote.session.serialize()])
    local.run_script("resume" + TOP_OUT_SCRIPT)
    assert get_saved_texts(local.store) == []
