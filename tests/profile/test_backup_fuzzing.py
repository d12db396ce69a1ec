"""Fuzzing of a backup's lessons, drafts, online rounds and tournaments: what is accepted is kept whole."""

import json

import pytest

from game.core.errors import BadInput
from tools.fuzzing import STORED_DIRECTORY, generate_accepted, generate_json_mutations, scale_count
from tools.memory_store import MemoryStore

ENTRIES = {
    "lessons": {"name": "snake basics-2"},
    "drafts": json.loads((STORED_DIRECTORY / "backup-v2.json").read_text("utf-8"))["drafts"][0],
    "online": {
        "name": "snake 1799140100 3f9c01ab-host-0001",
        "verdict": "won",
        "replay": (STORED_DIRECTORY / "snake-duel.txt").read_text().strip(),
    },
    "tournaments": {"name": "snake 1799140100-52817 settings", "text": "30 snake?mode=duel&games=2&seed=0"},
}
EMPTY_BACKUP = json.loads(MemoryStore().export_backup())


def import_and_export(section_name, entries):
    """Return `entries` as an empty profile exports them after their import. A refusal writes nothing."""
    store = MemoryStore()
    try:
        store.import_backup(json.dumps(EMPTY_BACKUP | {section_name: entries}))
    except BadInput:
        assert not store.items
        raise
    return json.loads(store.export_backup())[section_name]


@pytest.mark.parametrize("section_name", ENTRIES)
def test_accepted_entry_is_exported_again(section_name):
    def parse(entry):
        return import_and_export(section_name, [entry])

    sample = ENTRIES[section_name]
    entries = [sample, *generate_json_mutations([sample], scale_count(100))]
    for entry, exported_entries in generate_accepted(parse, entries, BadInput):
        (exported_entry,) = exported_entries
        if section_name == "drafts":  # the import normalizes the header line
            assert exported_entry["name"].rstrip(" ") == entry["name"].rstrip(" ")
            assert exported_entry["text"].partition("\n")[2] == entry["text"].partition("\n")[2]
            assert parse(exported_entry) == exported_entries
        else:
            assert exported_entry.items() <= entry.items()
