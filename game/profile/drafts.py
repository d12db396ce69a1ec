"""Storage of the workshop's drafts, keyed by game and an opaque id. Editing is in workshop/document.py."""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput, format_excerpt
from game.core.query import get_query_value
from game.profile.backup_section import get_field
from game.profile.lesson_progress import LessonProgress
from game.profile.versioned_store import is_valid_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from game.profile.backup_section import JsonFields
    from game.profile.versioned_store import VersionedStore

KEY_PREFIX = "draft:"
MAX_KEY_LENGTH = 99
MAX_TEXT_LENGTH = 200_000
HEADER_FIELD_COUNT = 5


def create_unique_name(name: str, used_names: Container[str]) -> str:
    """Return `name`, with the lowest suffix such as " (2)" that keeps it out of `used_names`."""
    candidate = name
    number = 1
    while candidate in used_names:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


class Draft:
    """A draft, parsed from `text`: a header line of `DATE PASSED ADDRESS ROLE NAME`, and then the code.

    Release 2.0.0 keyed a draft by its name, and wrote neither ROLE nor NAME. That key is now its id, so
    migration moves nothing and needs no free space. A damaged header never affects the code.
    """

    def __init__(self, game_name: str, draft_id: str, text: str = "") -> None:
        header, _, code = text.partition("\n")
        fields = header.split(" ", HEADER_FIELD_COUNT - 1) + [""] * HEADER_FIELD_COUNT
        date, passed_flag, address, role, name = fields[:HEADER_FIELD_COUNT]
        self.game_name = game_name
        self.id = draft_id
        self.name = name or draft_id
        self.code = code
        self.edit_time_ms = (
            int(date) if is_decimal_integer(date) else 0
        )  # of the last change to the code, in ms
        self.address = address
        self.is_copy = role == "copy"  # a lesson never opens a copy
        self.has_legacy_pass = passed_flag == "1"  # where release 2.0.0 stored lesson progress

    @property
    def key(self) -> str:
        return self.game_name + " " + self.id

    @property
    def lesson_id(self) -> str:
        """The `lesson` parameter of the address, or "" if it has none or is damaged."""
        try:
            return get_query_value(self.address, "lesson")
        except BadInput:
            return ""

    def format_text(self) -> str:
        """Return the stored form, which the constructor parses."""
        role = "copy" if self.is_copy else "main"
        passed_flag = "1" if self.has_legacy_pass else "0"
        return f"{self.edit_time_ms} {passed_flag} {self.address} {role} {self.name}\n" + self.code


class Drafts:
    """The stored drafts of all games. It is a `BackupSection`."""

    SECTION_NAME = "drafts"
    ENTRY_LABEL = "draft"

    def __init__(self, store: VersionedStore) -> None:
        self.store = store
        self.lesson_progress = LessonProgress(store)
        self.names_by_game: dict[str, set[str]] = {}  # a cache, so that one import lists the drafts once

    def load_text(self, key: str) -> str:
        return self.store.get(KEY_PREFIX + key, str) or ""

    def load_draft(self, game_name: str, draft_id: str) -> Draft | None:
        text = self.load_text(game_name + " " + draft_id)
        return Draft(game_name, draft_id, text) if text else None

    def list_drafts(self, game_name: str) -> list[Draft]:
        """Return the drafts of `game_name`, most recently edited first."""
        draft_ids = self.store.list_names(KEY_PREFIX + game_name + " ")
        drafts = [self.load_draft(game_name, draft_id) for draft_id in draft_ids]
        return sorted([draft for draft in drafts if draft], key=lambda draft: (-draft.edit_time_ms, draft.id))

    def save_draft(self, draft: Draft) -> bool:
        """Write `draft` in a single operation, and return whether it was persisted."""
        return self.store.put(KEY_PREFIX + draft.key, draft.format_text(), str)

    def delete_draft(self, draft: Draft) -> None:
        self.store.remove(KEY_PREFIX + draft.key, str)
        self.migrate_progress(draft)  # full storage may have had no space for it until now

    def migrate_progress(self, draft: Draft) -> None:
        """Copy a pass from the header of `draft` to the lesson progress. This is idempotent."""
        if draft.has_legacy_pass and is_decimal_integer(draft.lesson_id):
            self.lesson_progress.mark_passed(draft.game_name, draft.lesson_id)

    def export_entries(self) -> list[JsonFields]:
        return [[("name", key), ("text", self.load_text(key))] for key in self.store.list_names(KEY_PREFIX)]

    def parse_entry(self, json_object: object) -> Draft:
        key = get_field(json_object, "name", str)
        text = get_field(json_object, "text", str)
        if len(key) > MAX_KEY_LENGTH or not is_valid_key(key) or len(text) > MAX_TEXT_LENGTH:
            raise BadInput(f"A draft is damaged: {format_excerpt(key)} has an invalid name or is too long.")
        self.names_by_game = {}  # an import parses every draft before it merges any
        game_name, _, draft_id = key.partition(" ")
        return Draft(game_name, draft_id, text)

    def merge(self, draft: Draft) -> bool:
        """Import `draft` without overwriting: if its id has other code, it gets an id derived from that one.

        Return whether its code is persisted.
        """
        self.migrate_progress(draft)
        original_id = draft.id
        number = 1
        while stored_draft := self.load_draft(draft.game_name, draft.id):
            if stored_draft.code == draft.code:
                # Rewritten unchanged, since it may so far be only in memory.
                return self.store.put(KEY_PREFIX + draft.key, self.load_text(draft.key), str)
            number += 1
            draft.id = f"{original_id} ({number})"
        if draft.game_name not in self.names_by_game:
            self.names_by_game[draft.game_name] = {
                sibling.name for sibling in self.list_drafts(draft.game_name)
            }
        draft.name = create_unique_name(draft.name, self.names_by_game[draft.game_name])
        self.names_by_game[draft.game_name].add(draft.name)
        return self.save_draft(draft)
