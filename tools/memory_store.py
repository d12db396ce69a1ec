"""An in-memory key-value store with a quota, for profiles in tests and benchmarks."""

import json
import random

from game.catalogue import CABINETS
from game.core.scheduler import run_to_completion
from game.profile.backup import BackupImporter, serialize_backup
from game.profile.profile import Profile
from game.tournament.roster_merge import merge_roster_texts

INITIAL_TIMESTAMP = 1_800_000_000


class MemoryStore:
    """A `KeyValueStore` of at most `quota` characters, with a deterministic clock and random numbers."""

    def __init__(self, items=(), quota=None):
        self.items = dict(items)
        self.quota = quota
        self.unpersisted_items = {}  # writes that exceeded the quota, which a page keeps until it unloads
        self.timestamp = INITIAL_TIMESTAMP
        self.random = random.Random(1)

    def get_size(self):
        """Return the number of characters in the persisted keys and values."""
        return sum(len(key) + len(value) for key, value in self.items.items())

    def get(self, key):
        return self.unpersisted_items.get(key) or self.items.get(key)

    def put(self, key, value):
        replaced_size = len(key + self.items[key]) if key in self.items else 0
        if self.quota is not None and self.get_size() - replaced_size + len(key + value) > self.quota:
            self.unpersisted_items[key] = value
            return False
        self.items[key] = value
        self.unpersisted_items.pop(key, None)
        return True

    def remove(self, key):
        self.items.pop(key, None)
        self.unpersisted_items.pop(key, None)

    def keys(self, prefix):
        all_items = self.items | self.unpersisted_items
        return [key.removeprefix(prefix) for key in all_items if key.startswith(prefix)]

    def group_keys(self, prefix):
        groups = {}
        for suffix in sorted(self.keys(prefix)):
            group, _, name = suffix.partition(" ")
            groups.setdefault(group, []).append(name)
        return groups

    def list_newest_keys(self, prefix, start, stop):
        def get_sort_key(suffix):
            _, _, text = self.get(prefix + suffix).partition(" ")
            date, _, _ = text.partition(" ")
            return int(date) if date.isdecimal() else 0, suffix.split(" ", 1)[-1]

        return sorted(self.keys(prefix), key=get_sort_key, reverse=True)[start:stop]

    def get_timestamp(self):
        """Advance the clock by one second, and return it as Unix time."""
        self.timestamp += 1
        return self.timestamp

    def create_profile(self):
        return Profile(self, CABINETS, self.get_timestamp, self.random.randrange)

    def export_backup(self):
        """Return the text of a backup of this store."""
        return run_to_completion(serialize_backup(self.create_profile()))

    def import_backup(self, text):
        """Import the backup `text`, and return the report."""
        backup = json.loads(text)
        records = backup.get("records") if isinstance(backup, dict) else None
        if not isinstance(records, list):
            records = []
        importer = BackupImporter(
            self.create_profile(), records.__getitem__, len(records), merge_roster_texts
        )
        run_to_completion(importer.import_backup(backup))
        return importer.format_report()
