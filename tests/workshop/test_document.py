"""Which code a document opens, and that opening it overwrites no draft."""

import pytest

from game.core.encoding import encode_base64
from game.core.errors import BadInput
from game.core.scheduler import run_to_completion
from game.profile.backup import serialize_backup
from tests.workshop.document_helpers import (
    edit_code,
    get_code_by_name,
    open_document,
    open_in_new_tab,
    reset_first_lesson,
)
from tools.memory_store import MemoryStore


def test_empty_route_opens_the_first_lesson_and_later_the_latest_draft():
    store = MemoryStore()
    assert (open_document(store).lesson.id, store.items) == ("basics-1", {})
    edit_code(open_document(store, "snake?lesson=2&seed=7"), "mine")
    document = open_document(store)
    assert (document.code, document.lesson.id, document.setup["seed"]) == ("mine", "2", 7)
    assert open_document(store, "tetris").draft is None


def test_links_lessons_and_other_tabs_never_overwrite_a_draft():
    store = MemoryStore()
    first_tab = edit_code(open_document(store, "snake?lesson=1"), "first")
    second_tab = open_in_new_tab(store, first_tab)
    edit_code(first_tab, "second")
    edit_code(second_tab, "other tab")
    reset_first_lesson(first_tab)
    edit_code(first_tab, "again")
    for code in ("a", "b"):
        edit_code(open_document(store, "snake?draft=Lesson%201&code=" + encode_base64("shared")), code)
    assert get_code_by_name(store) == {
        "Lesson 1": "second",
        "Lesson 1 (2)": "other tab",
        "Lesson 1 (3)": "again",
        "From a link": "a",
        "From a link (2)": "b",
    }
    first_tab.rename_draft(" Lesson\n1~")
    assert get_code_by_name(store)["Lesson 1"] == "second"
    assert len(get_code_by_name(store)) == 5
    first_tab.delete_draft()
    assert "again" not in get_code_by_name(store).values()
    assert open_in_new_tab(store, first_tab).code == "again"


def test_backup_import_adds_drafts_beside_those_that_differ():
    source_store = MemoryStore()
    target_store = MemoryStore()
    edit_code(open_document(source_store, "snake?lesson=1"), 'print("é🐍")\n')
    edit_code(open_document(target_store, "snake?lesson=1"), "school")
    backup = run_to_completion(serialize_backup(source_store.create_profile()))
    for _ in range(2):
        target_store.import_backup(backup)
    assert get_code_by_name(target_store) == {"Lesson 1": "school", "Lesson 1 (2)": 'print("é🐍")\n'}
    with pytest.raises(BadInput, match="draft is damaged"):
        target_store.import_backup(backup.replace('"name": "snake ', '"name": "snake\\n'))


def test_draft_with_a_damaged_header_keeps_its_code():
    document = open_document(MemoryStore({"draft:snake x": "1 soon maybe snake?mode=chess&lesson=99\ncode"}))
    assert (document.code, document.lesson, document.setup.mode.name) == ("code", None, "classic")


def test_open_file_stores_a_draft_named_after_the_file():
    store = MemoryStore()
    document = open_document(store, "snake?mode=maze")
    document.open_file("my: bot.v2.py", "code")
    assert get_code_by_name(store) == {"my bot.v2": "code"}
    assert (document.lesson, document.setup.mode.name) == (None, "maze")
    assert document.format_file_name() == "my_bot.v2.py"


def test_set_setup_creates_no_draft():
    store = MemoryStore()
    document = open_document(store)
    document.set_setup(document.setup.replace_values(seed=5))
    assert store.items == {}
    assert open_in_new_tab(store, document).setup["seed"] == 5
