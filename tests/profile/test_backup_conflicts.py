"""Backup entries that diverge from the stored ones, or that storage can't represent."""

import json

import pytest

from game.core.encoding import decode_base64
from game.core.errors import BadInput
from game.profile.backup import FORMAT_NAME
from game.profile.tournaments import Tournaments
from game.runner.entrants import MAX_ENTRANT_COUNT
from game.tournament.roster import Roster, create_builtin_roster, create_code_roster, parse_roster
from tools.fuzzing import STORED_DIRECTORY
from tools.memory_store import MemoryStore

ROSTER_KEY = "snake entrants"
BRACKET_KEY = "snake 1-2 bracket"
IMPORTED_REPORT = "Kept 0 records. Imported 1 tournament item."
CONFLICT_REPORT = (
    "Kept 0 records. Did not import 1 tournament item: "
    "this browser keeps its own version, as the two can’t be merged."
)


def import_entry(store, section_name, **fields):
    backup = {"format": FORMAT_NAME, "version": 2, "settings": {}, "records": [], section_name: [fields]}
    return store.import_backup(json.dumps(backup))


def serialize_roster(*bots):
    roster = Roster([], {})
    roster.extend(
        [create_code_roster(name, "file", code) if code else create_builtin_roster() for name, code in bots]
    )
    return roster.serialize()


@pytest.mark.parametrize("name", ["Ann", "A" * 100])
def test_rosters_are_united_once(name):
    store = MemoryStore()
    tournaments = Tournaments(store.create_profile().store)
    tournaments.save_text(ROSTER_KEY, serialize_roster((name, "a"), ("Bo", "b")))
    text = serialize_roster(("Bo", "b"), (name, "c"), ("Cy", "b"), ("ours", ""))
    for _ in range(2):
        assert import_entry(store, "tournaments", name=ROSTER_KEY, text=text) == IMPORTED_REPORT
        roster = parse_roster(tournaments.load_text(ROSTER_KEY))
        names = roster.list_names()
        assert names == [names[0], "Bo", names[0] + " (2)", "Cy", "ours"]
        assert [decode_base64(roster.files[entrant.path]) for entrant in roster.entrants[:4]] == list("abcb")


@pytest.mark.parametrize(
    ("key", "stored_text", "imported_text", "expected_text", "expected_report"),
    [
        (BRACKET_KEY, "a", "ab", "ab", IMPORTED_REPORT),
        (BRACKET_KEY, "ab", "a", "ab", IMPORTED_REPORT),
        (BRACKET_KEY, "ab", "ac", "ab", CONFLICT_REPORT),
        (ROSTER_KEY, "damaged", serialize_roster(("Ann", "a")), "damaged", CONFLICT_REPORT),
    ],
)
def test_report_says_whether_an_item_was_imported(
    key, stored_text, imported_text, expected_text, expected_report
):
    store = MemoryStore()
    tournaments = Tournaments(store.create_profile().store)
    tournaments.save_text(key, stored_text)
    assert import_entry(store, "tournaments", name=key, text=imported_text) == expected_report
    assert tournaments.load_text(key) == expected_text


def test_union_past_the_entrant_limit_is_reported():
    store = MemoryStore()
    tournaments = Tournaments(store.create_profile().store)
    stored_text = serialize_roster(*[(f"Bot {index}", "a") for index in range(MAX_ENTRANT_COUNT)])
    tournaments.save_text(ROSTER_KEY, stored_text)
    text = serialize_roster(("Ann", "b"))
    assert import_entry(store, "tournaments", name=ROSTER_KEY, text=text) == CONFLICT_REPORT
    assert tournaments.load_text(ROSTER_KEY) == stored_text


def test_save_with_two_minus_signs_is_refused():
    with pytest.raises(BadInput, match="saved game is damaged"):
        import_entry(MemoryStore(), "unfinished", name="snake/walls 1-2", date=1, text="2.AA.--5.0.AA.0")


@pytest.mark.parametrize(
    "section_name", ["puzzles", "lessons", "drafts", "tournaments", "unfinished", "online"]
)
@pytest.mark.parametrize("suffix", ["\nb", "~"])
def test_unlistable_name_is_refused(section_name, suffix):
    code = (STORED_DIRECTORY / "snake-duel.txt").read_text().strip()
    fields = {"date": 1, "text": code, "replay": code, "verdict": "won"}
    store = MemoryStore()
    with pytest.raises(BadInput, match="name"):
        import_entry(store, section_name, name="snake 1799140100 a" + suffix, **fields)
    assert store.keys("") == []
    assert "Imported 1" in import_entry(store, section_name, name="snake 1799140100 a", **fields)
