"""Draft identity, lesson progress, and the migration of what release 2.0.0 stored."""

import json
from pathlib import Path

import pytest

from game.core.encoding import encode_base64
from game.core.errors import BadInput
from game.core.scheduler import run_to_completion
from game.profile.backup import serialize_backup
from game.profile.lesson_progress import LessonProgress
from tests.workshop.document_helpers import (
    edit_code,
    get_code_by_name,
    open_document,
    open_in_new_tab,
    reset_first_lesson,
)
from tools.memory_store import MemoryStore

RELEASE_2 = json.loads((Path(__file__).parent / "release_2_drafts.json").read_text("utf-8"))
RELEASE_2_DRAFTS = {"Lesson 1": "# one é🐍\n", "Greedy & fast": "# two\n", "From a link": "# maze\n"}


def get_lesson_code(store, lesson_id="1"):
    return open_document(store, "snake?lesson=" + lesson_id).code


def export_backup(store):
    return run_to_completion(serialize_backup(store.create_profile()))


def get_passed_ids(store, game="snake"):
    """Read only what was persisted, as after a reload."""
    return open_document(MemoryStore(store.items), game).list_passed_ids()


@pytest.mark.parametrize("is_lesson", [False, True])
def test_editing_pasted_code_leaves_the_original_draft(is_lesson):
    store = MemoryStore()
    document = open_document(store)
    for code in ("original", "original"):
        if is_lesson:
            reset_first_lesson(document)
        else:
            document.open_new_bot()
        edit_code(document, code)
    edit_code(document, "edited")
    assert sorted(get_code_by_name(store).values()) == ["edited", "original"]


def test_duplicate_is_independent_and_does_not_replace_the_lesson_draft():
    store = MemoryStore()
    document = edit_code(open_document(store, "snake?lesson=1"), "original")
    document.duplicate_draft()
    assert get_code_by_name(store) == {"Lesson 1": "original", "Lesson 1 (2)": "original"}
    edit_code(document, "edited")
    assert get_code_by_name(store) == {"Lesson 1": "original", "Lesson 1 (2)": "edited"}
    assert (get_lesson_code(store), open_in_new_tab(store, document).lesson.id) == ("original", "1")


def test_saving_unchanged_code_in_a_stale_tab_writes_nothing():
    store = MemoryStore()
    current_tab = edit_code(open_document(store, "snake?lesson=1"), "old")
    stale_tab = open_in_new_tab(store, current_tab)
    edit_code(current_tab, "new")
    expected = dict(store.items)
    stale_tab.set_setup(stale_tab.setup.replace_values(seed=5))
    assert (store.items, get_lesson_code(store)) == (expected, "new")


def test_editing_in_a_stale_tab_forks_the_draft():
    store = MemoryStore()
    current_tab = edit_code(open_document(store, "snake?lesson=1"), "old")
    stale_tab = open_in_new_tab(store, current_tab)
    edit_code(current_tab, "new")
    edit_code(stale_tab, "fork")
    edit_code(stale_tab, "fork, edited")
    assert get_code_by_name(store) == {"Lesson 1": "new", "Lesson 1 (2)": "fork, edited"}
    assert get_lesson_code(store) == "new"


def test_typing_over_starting_code_in_a_stale_tab_does_not_change_the_lesson_draft():
    store = MemoryStore()
    stale_tab = open_document(store)
    edit_code(open_document(store, "snake?lesson=1"), "solution")
    edit_code(stale_tab, "one key")
    assert (get_lesson_code(store), len(get_code_by_name(store))) == ("solution", 2)


def test_another_tabs_rename_or_seed_is_not_a_conflict():
    store = MemoryStore()
    first = edit_code(open_document(store, "snake?lesson=1"), "old")
    second = open_in_new_tab(store, first)
    first.setup = first.setup.replace_values(seed=5)
    first.rename_draft("Renamed")
    edit_code(second, "new")
    assert (get_code_by_name(store), second.name) == ({"Renamed": "new"}, "Renamed")


def test_testing_an_earlier_attempt_does_not_change_the_lesson_draft():
    store = MemoryStore()
    earlier = edit_code(open_document(store, "snake?lesson=1"), "earlier")
    later = open_document(store)
    reset_first_lesson(later)
    edit_code(later, "later")
    earlier.set_setup(earlier.setup.replace_values(seed=5))
    assert (get_lesson_code(store), open_in_new_tab(store, earlier).setup["seed"]) == ("later", 5)


def test_last_edit_wins_after_the_clock_goes_back():
    store = MemoryStore()
    document = edit_code(open_document(store, "snake?lesson=1"), "earlier")
    store.timestamp -= 3600
    reset_first_lesson(document)
    edit_code(document, "later")
    assert get_lesson_code(store) == "later"


def test_editing_a_shared_link_does_not_change_the_lesson_draft():
    store = MemoryStore()
    edit_code(open_document(store, "snake?lesson=1"), "mine")
    edit_code(open_document(store, "snake?lesson=1&code=" + encode_base64("theirs")), "theirs!")
    assert (get_lesson_code(store), len(get_code_by_name(store))) == ("mine", 2)


def test_delete_reports_whether_the_draft_is_gone():
    store = MemoryStore()
    current_tab = edit_code(open_document(store, "snake?lesson=1"), "old")
    other_tab = open_in_new_tab(store, current_tab)
    current_tab.rename_draft("Renamed")
    assert other_tab.delete_draft() and get_code_by_name(store) == {}

    current_tab = edit_code(open_document(store, "snake?lesson=1"), "old")
    stale_tab = open_in_new_tab(store, current_tab)
    edit_code(current_tab, "new")
    assert not stale_tab.delete_draft()
    assert (get_code_by_name(store), stale_tab.code) == ({"Lesson 1": "new"}, "new")
    assert stale_tab.delete_draft() and get_code_by_name(store) == {}


def test_rename_in_a_stale_tab_keeps_the_newer_code():
    store = MemoryStore()
    current_tab = edit_code(open_document(store, "snake?lesson=1"), "old")
    stale_tab = open_in_new_tab(store, current_tab)
    edit_code(current_tab, "new")
    stale_tab.rename_draft("Renamed")
    assert get_code_by_name(store) == {"Renamed": "new"}


def test_rename_on_full_storage_keeps_the_persisted_draft():
    store = MemoryStore()
    document = edit_code(open_document(store, "snake?lesson=1"), "code")
    store.quota = store.get_size()
    document.rename_draft("A much longer name than before")
    assert get_code_by_name(store) == {"A much longer name than before": "code"}
    assert get_code_by_name(MemoryStore(store.items)) == {"Lesson 1": "code"}


def test_progress_survives_files_stale_tabs_older_backups_and_delete():
    store = MemoryStore()
    document = edit_code(open_document(store, "snake?lesson=1"), "code")
    stale_tab = open_in_new_tab(store, document)
    backup = export_backup(store)
    LessonProgress(document.profile.store).mark_passed("snake", "1")
    stale_tab.save_draft()
    edit_code(stale_tab, "edited")
    store.import_backup(backup)
    document.open_file("Lesson 1.py", "edited")
    stale_tab.delete_draft()
    assert get_passed_ids(store) == ["1"] and get_passed_ids(store, "tetris") == []
    assert (
        open_document(store, "snake?lesson=1").is_lesson_passed()
        and not open_document(store, "snake?lesson=2").is_lesson_passed()
    )


def test_backup_carries_progress_by_string_id():
    source = MemoryStore()
    target = MemoryStore()
    LessonProgress(source.create_profile().store).mark_passed("snake", "basics-1")
    LessonProgress(target.create_profile().store).mark_passed("snake", "2")
    backup = export_backup(source)
    target.import_backup(backup)
    assert get_passed_ids(target) == ["2", "basics-1"]
    with pytest.raises(BadInput, match="lesson"):
        target.import_backup(backup.replace("snake basics-1", "snake\\n~"))


def test_older_backup_is_imported_once_beside_the_current_draft():
    store = MemoryStore()
    document = edit_code(open_document(store, "snake?lesson=1"), "old")
    backup = export_backup(store)
    edit_code(document, "new")
    for _ in range(2):
        store.import_backup(backup)
    assert (get_code_by_name(store), get_lesson_code(store)) == (
        {"Lesson 1": "new", "Lesson 1 (2)": "old"},
        "new",
    )


def test_older_backup_does_not_undo_a_rename():
    store = MemoryStore()
    document = edit_code(open_document(store, "snake?lesson=1"), "code")
    backup = export_backup(store)
    document.rename_draft("Renamed")
    store.import_backup(backup)
    assert get_code_by_name(store) == {"Renamed": "code"}


@pytest.mark.parametrize("source", ["storage", "full storage", "backup"])
def test_release_2_drafts_and_progress_open_intact(source):
    store = MemoryStore(() if source == "backup" else RELEASE_2["storage"])
    if source == "backup":
        store.import_backup(json.dumps(RELEASE_2["backup"]))
    elif source == "full storage":
        store.quota = store.get_size()
    assert get_code_by_name(store) == RELEASE_2_DRAFTS
    assert (get_passed_ids(store), get_passed_ids(store, "tetris")) == (["1"], ["2"])
    first = open_document(store, "snake?lesson=1")
    assert (first.code, first.setup["seed"], first.is_lesson_passed()) == ("# one é🐍\n", 7, True)
    assert open_document(store, "snake?draft=Greedy%20%26%20fast").lesson.id == "2"
    assert open_document(store).setup["maze"] == "mill"
    assert open_document(store, "tetris?lesson=2").code == "# dig\n"
    store.import_backup(json.dumps(RELEASE_2["backup"]))
    assert get_code_by_name(store) == RELEASE_2_DRAFTS


@pytest.mark.parametrize("is_full", [False, True])
@pytest.mark.parametrize("action", ["edit", "delete"])
def test_release_2_progress_outlasts_its_draft(action, is_full):
    store = MemoryStore(RELEASE_2["storage"])
    store.quota = store.get_size() if is_full else None
    document = open_document(store, "snake?lesson=1")
    if action == "edit":
        edit_code(document, "")
    else:
        document.delete_draft()
    assert get_passed_ids(store) == ["1"]


def test_release_2_link_opens():
    document = open_document(MemoryStore(), RELEASE_2["link"])
    assert (document.code, document.setup["maze"], document.link_warning) == ("# maze\n", "mill", "")


def test_draft_link_finds_the_draft_by_name_or_after_a_rename():
    store = MemoryStore()
    document = edit_code(open_document(store, "snake?lesson=1"), "first")
    route = document.format_local_route()
    document.rename_draft("Renamed")
    edit_code(open_document(store, "snake?lesson=2"), "second")
    assert open_document(store, route).code == open_document(store, "snake?draft=Renamed").code == "first"
