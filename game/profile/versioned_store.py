"""A wrapper of a key-value store that versions its values, and never overwrites one that it can't parse."""

from __future__ import annotations

from game.core.errors import BadInput
from game.core.sorting import heap_sort

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol, TypeVar

    T = TypeVar("T")

    class KeyValueStore(Protocol):
        """A synchronous store of strings."""

        def get(self, key: str) -> str | None:
            """Return the value under `key`, or None."""

        def put(self, key: str, value: str) -> bool:
            """Write `value`, and return whether it was persisted. If not, it is readable until unload."""

        def remove(self, key: str) -> None:
            """Delete `key` if it exists."""

        def keys(self, prefix: str) -> list[str]:
            """Return the remainder of each key that starts with `prefix`."""

        def group_keys(self, prefix: str) -> dict[str, list[str]]:
            """Split each of `keys(prefix)` at its first space. Return sorted second parts by first part."""

        def list_newest_keys(self, prefix: str, start: int, stop: int) -> list[str]:
            """Return `keys(prefix)[start:stop]`, by descending date of the values, `VERSION DATE TEXT`.

            Equal dates are in descending order of what follows the key's first space.
            """


VERSION_PREFIX = "1 "  # of every stored value
FALLBACK_KEY_SUFFIX = "~"
REPLAY_KEY_PREFIX = "replay:"


def is_valid_key(key: str) -> bool:
    """Return whether a listing returns `key` intact: it has one key a line, without fallback suffixes."""
    return "\n" not in key and not key.endswith(FALLBACK_KEY_SUFFIX)


def remove_fallback_suffixes(keys: list[str]) -> list[str]:
    """Return the names that `keys` are stored under, sorted and without duplicates."""
    names = heap_sort([key.rstrip(FALLBACK_KEY_SUFFIX) for key in keys])
    # Adjacent names are compared because a large set is slow on MicroPython.
    return [name for index, name in enumerate(names) if index == 0 or name != names[index - 1]]


class VersionedStore:
    """A damaged value, or one from a newer version, is kept; its key is extended by `FALLBACK_KEY_SUFFIX`.

    Each `parse` argument converts the stored text to a value, and raises BadInput if the text is invalid.
    """

    def __init__(self, backend: KeyValueStore) -> None:
        self.backend = backend

    def resolve_key(self, key: str, parse: Callable[[str], T]) -> tuple[str, T | None]:
        """Return the first of `key` and its fallback keys that is unused or parses, and its value or None."""
        while (text := self.backend.get(key)) is not None:
            try:
                if text.startswith(VERSION_PREFIX):
                    return key, parse(text[len(VERSION_PREFIX) :])
            except BadInput:
                pass
            key += FALLBACK_KEY_SUFFIX
        return key, None

    def get(self, key: str, parse: Callable[[str], T]) -> T | None:
        """Return the parsed value under `key`, or None."""
        _, value = self.resolve_key(key, parse)
        return value

    def put(self, key: str, text: str, parse: Callable[[str], object]) -> bool:
        """Write `text` under `key`, and return whether it was persisted. If not, it stays in memory."""
        resolved_key, _ = self.resolve_key(key, parse)
        return self.backend.put(resolved_key, VERSION_PREFIX + text)

    def remove(self, key: str, parse: Callable[[str], object]) -> None:
        """Delete the value that `get` would return."""
        resolved_key, _ = self.resolve_key(key, parse)
        self.backend.remove(resolved_key)

    def list_names(self, prefix: str) -> list[str]:
        """Return the remainder of each key that starts with `prefix`, sorted and without duplicates."""
        return remove_fallback_suffixes(self.backend.keys(prefix))

    def group_names(self, prefix: str) -> dict[str, list[str]]:
        """Split each of `list_names(prefix)` at its first space. Return the second parts by first part."""
        return {
            group: remove_fallback_suffixes(keys) if FALLBACK_KEY_SUFFIX in "".join(keys) else keys
            for group, keys in self.backend.group_keys(prefix).items()
        }
