"""The interface between a backup and the parts of a profile, and validation of a backup's JSON fields."""

from __future__ import annotations

from game.core.errors import BadInput, format_excerpt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol, TypeVar

    T = TypeVar("T")
    Entry = TypeVar("Entry")
    JsonFields = list[tuple[str, object]]  # (name, value) pairs, because MicroPython's dicts are unordered

    class BackupSection(Protocol[Entry]):
        """A part of a profile that a backup holds as a list of JSON objects, one per `Entry`."""

        SECTION_NAME: str  # the key of the list in the backup
        ENTRY_LABEL: str  # the singular noun in an import's report, or "" to omit the section from it

        def export_entries(self) -> list[JsonFields]:
            """Return the fields of every stored entry."""

        def parse_entry(self, json_object: object) -> Entry:
            """Validate `json_object` and return its entry, without writing. Raise BadInput if invalid."""

        def merge(self, entry: Entry) -> bool:
            """Add `entry` without losing stored data, and return whether it was persisted."""


def has_surrogate(text: str) -> bool:
    """Return whether `text` has a surrogate code point, which JSON can escape but UTF-8 can't encode."""
    try:
        encoded = text.encode()
    except UnicodeError:
        return True
    # MicroPython does encode one, as 0xED followed by a byte from 0xA0 up.
    return any([part[:1] >= b"\xa0" for part in encoded.split(b"\xed")[1:]])


def get_field(json_object: object, name: str, field_type: type[T]) -> T:
    """Return the field `name` of `json_object`. Raise BadInput unless its type is exactly `field_type`."""
    value = json_object.get(name) if isinstance(json_object, dict) else None
    if type(value) is not field_type:
        raise BadInput(f"The backup is damaged: {format_excerpt(name)} is missing or of the wrong kind.")
    if isinstance(value, str) and has_surrogate(value):
        raise BadInput(f"The backup is damaged: {format_excerpt(name)} has text that is not valid UTF-8.")
    return value
