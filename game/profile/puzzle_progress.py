"""The puzzles that the player has solved, by name."""

from __future__ import annotations

from game.core.encoding import remove_whitespace
from game.core.errors import BadInput, format_excerpt
from game.profile.backup_section import get_field
from game.profile.versioned_store import is_valid_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.backup_section import JsonFields
    from game.profile.versioned_store import VersionedStore

KEY_PREFIX = "puzzle:"
MAX_NAME_LENGTH = 60


class PuzzleProgress:
    """The set of solved puzzles. It is a `BackupSection` whose entries are puzzle names."""

    SECTION_NAME = "puzzles"
    ENTRY_LABEL = "solved puzzle"

    def __init__(self, store: VersionedStore) -> None:
        self.store = store

    def list_solved(self) -> list[str]:
        return self.store.list_names(KEY_PREFIX)

    def export_entries(self) -> list[JsonFields]:
        return [[("name", name)] for name in self.list_solved()]

    def parse_entry(self, json_object: object) -> str:
        name = get_field(json_object, "name", str)
        if not remove_whitespace(name) or len(name) > MAX_NAME_LENGTH:
            requirement = f"a puzzle’s name must have 1 to {MAX_NAME_LENGTH} characters"
            raise BadInput(f"The backup is damaged: {requirement}, got {format_excerpt(name)}.")
        if not is_valid_key(name):
            raise BadInput(f"The backup is damaged: {format_excerpt(name)} is not a valid puzzle name.")
        return name

    def merge(self, name: str) -> bool:
        """Mark the puzzle `name` as solved, and return whether that was persisted."""
        return self.store.put(KEY_PREFIX + name, "solved", str)
