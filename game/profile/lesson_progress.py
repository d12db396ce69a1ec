"""The workshop lessons that the player has passed. Each has its own key, which is never removed."""

from __future__ import annotations

from game.core.errors import BadInput, format_excerpt
from game.profile.backup_section import get_field
from game.profile.versioned_store import is_valid_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.backup_section import JsonFields
    from game.profile.versioned_store import VersionedStore

KEY_PREFIX = "lesson:"
MAX_NAME_LENGTH = 60


class PassedLesson:
    """An entry of a backup's `lessons` section."""

    def __init__(self, game_name: str, lesson_id: str) -> None:
        self.game_name = game_name
        self.lesson_id = lesson_id


class LessonProgress:
    """The set of passed lessons. It is a `BackupSection`."""

    SECTION_NAME = "lessons"
    ENTRY_LABEL = "passed lesson"

    def __init__(self, store: VersionedStore) -> None:
        self.store = store

    def list_passed_ids(self, game_name: str) -> list[str]:
        return self.store.list_names(KEY_PREFIX + game_name + " ")

    def mark_passed(self, game_name: str, lesson_id: str) -> bool:
        """Record a pass, and return whether it was persisted."""
        return self.store.put(KEY_PREFIX + game_name + " " + lesson_id, "passed", str)

    def export_entries(self) -> list[JsonFields]:
        return [[("name", name)] for name in self.store.list_names(KEY_PREFIX)]

    def parse_entry(self, json_object: object) -> PassedLesson:
        name = get_field(json_object, "name", str)
        game_name, _, lesson_id = name.partition(" ")
        if not (game_name and lesson_id and len(name) <= MAX_NAME_LENGTH and is_valid_key(name)):
            raise BadInput(
                f"The backup is damaged: a lesson’s name must be GAME ID, got {format_excerpt(name)}."
            )
        return PassedLesson(game_name, lesson_id)

    def merge(self, lesson: PassedLesson) -> bool:
        return self.mark_passed(lesson.game_name, lesson.lesson_id)
