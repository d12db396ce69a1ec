"""The replays of online rounds, finished or abandoned."""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput, format_excerpt
from game.core.game import ABANDONED
from game.core.replay import split_replay_code
from game.profile.backup_section import get_field
from game.profile.versioned_store import is_valid_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.backup_section import JsonFields
    from game.profile.versioned_store import VersionedStore

KEY_PREFIX = "online:"
VERDICTS = ("won", "lost", "draw", ABANDONED)
MAX_ID_LENGTH = 80
TIMESTAMP_DIGIT_COUNT = 10


class OnlineReplay:
    """One round. `name` is "GAME TIMESTAMP ID", so names sort by game and then by time.

    TIMESTAMP is the Unix time in seconds at which the match started. `verdict` is this player's.
    """

    def __init__(self, name: str, verdict: str, code: str) -> None:
        fields = name.split(" ")
        has_timestamp = len(fields) == 3 and is_decimal_integer(fields[1], TIMESTAMP_DIGIT_COUNT)
        if not has_timestamp or len(name) > MAX_ID_LENGTH or fields != name.split() or not is_valid_key(name):
            raise BadInput(f"An online round’s name must be GAME TIMESTAMP ID, got {format_excerpt(name)}.")
        if verdict not in VERDICTS:
            valid_verdicts = ", ".join(VERDICTS)
            raise BadInput(f"An online round’s verdict must be one of {valid_verdicts}.")
        split_replay_code(code)
        self.name = name
        self.timestamp = int(fields[1])
        self.verdict = verdict
        self.code = code


class OnlineReplays:
    """A `BackupSection` whose entries are `OnlineReplay`s."""

    SECTION_NAME = "online"
    ENTRY_LABEL = "online round"

    def __init__(self, store: VersionedStore) -> None:
        self.store = store

    def get(self, name: str) -> OnlineReplay | None:
        return self.store.get(KEY_PREFIX + name, lambda text: parse_stored_replay(name, text))

    def put(self, replay: OnlineReplay) -> bool:
        """Store `replay` in place of an earlier state of its round, and return whether it was persisted."""
        return self.store.put(
            KEY_PREFIX + replay.name,
            replay.verdict + " " + replay.code,
            lambda text: parse_stored_replay(replay.name, text),
        )

    def list_newest(self, game_name: str, count: int) -> list[OnlineReplay]:
        """Return the latest `count` rounds of `game_name`, newest first."""
        prefix = game_name + " "
        suffixes = self.store.list_names(KEY_PREFIX + prefix)[-count:]
        replays = [self.get(prefix + suffix) for suffix in reversed(suffixes)]
        return [replay for replay in replays if replay]

    def export_entries(self) -> list[JsonFields]:
        replays = [self.get(name) for name in self.store.list_names(KEY_PREFIX)]
        return [
            [("name", replay.name), ("verdict", replay.verdict), ("replay", replay.code)]
            for replay in replays
            if replay
        ]

    def parse_entry(self, json_object: object) -> OnlineReplay:
        return OnlineReplay(*[get_field(json_object, name, str) for name in ("name", "verdict", "replay")])

    def merge(self, replay: OnlineReplay) -> bool:
        """Add `replay`, unless its round is already stored as finished or with a longer log."""
        stored = self.get(replay.name)
        if stored:
            is_later = replay.verdict != ABANDONED or len(replay.code) > len(stored.code)
            if stored.verdict != ABANDONED or not is_later:
                return True
        return self.put(replay)


def parse_stored_replay(name: str, text: str) -> OnlineReplay:
    verdict, _, code = text.partition(" ")
    return OnlineReplay(name, verdict, code)
