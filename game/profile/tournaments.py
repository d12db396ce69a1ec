"""Storage of tournaments, as texts by `GAME PART` or `GAME RUN_ID PART`. game/tournament/ parses them."""

from __future__ import annotations

from game.core.errors import BadInput, format_excerpt
from game.profile.backup_section import get_field
from game.profile.versioned_store import is_valid_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.backup_section import JsonFields
    from game.profile.versioned_store import VersionedStore

KEY_PREFIX = "tournament:"
MAX_KEY_LENGTH = 99


class TournamentEntry:
    """An entry of a backup's `tournaments` section."""

    def __init__(self, key: str, text: str) -> None:
        self.key = key
        self.text = text


class Tournaments:
    """The stored entrants and tournaments of all games. It is a `BackupSection`."""

    SECTION_NAME = "tournaments"
    ENTRY_LABEL = "tournament item"

    def __init__(self, store: VersionedStore) -> None:
        self.store = store

    def list_keys(self, prefix: str) -> list[str]:
        """Return the remainder of each key that starts with `prefix`, sorted."""
        return self.store.list_names(KEY_PREFIX + prefix)

    def load_text(self, key: str) -> str:
        return self.store.get(KEY_PREFIX + key, str) or ""

    def save_text(self, key: str, text: str) -> bool:
        """Write `text` under `key`, and return whether it was persisted."""
        return self.store.put(KEY_PREFIX + key, text, str)

    def delete_text(self, key: str) -> None:
        self.store.remove(KEY_PREFIX + key, str)

    def export_entries(self) -> list[JsonFields]:
        return [[("name", key), ("text", self.load_text(key))] for key in self.list_keys("")]

    def parse_entry(self, json_object: object) -> TournamentEntry:
        key = get_field(json_object, "name", str)
        if len(key) > MAX_KEY_LENGTH or not is_valid_key(key):
            raise BadInput(f"A tournament is damaged: {format_excerpt(key)} is not a valid name.")
        return TournamentEntry(key, get_field(json_object, "text", str))

    def merge(self, entry: TournamentEntry) -> bool:
        """Write `entry`, whose text must already include the stored one. See `merge_tournament_text`."""
        return self.save_text(entry.key, entry.text)
