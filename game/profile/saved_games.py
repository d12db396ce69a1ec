"""Storage of unfinished games. A save's name is the route that started the game, a space and a save id.

A save id is `START_MS-RANDOM`. A branch, which is the same game continued differently on another device,
has `+CHECKSUM` after that.
"""

from __future__ import annotations

from game.core.encoding import decode_base64, is_decimal_integer, is_lowercase_hex, is_signed_integer
from game.core.errors import BadInput, format_excerpt
from game.core.query import get_query_value
from game.core.replay import CHECKSUM_LENGTH, FIELD_COUNT, compute_checksum
from game.profile.backup_section import get_field
from game.profile.versioned_store import FALLBACK_KEY_SUFFIX, is_valid_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.profile.backup_section import JsonFields
    from game.profile.versioned_store import VersionedStore

FINISHED_KEY_PREFIX = "finished:"
GAME_ID_LENGTH = 2 * CHECKSUM_LENGTH
BRANCH_SEPARATOR = "+"
MAX_KEY_INDEX = 999_999_999
SPARE_KEY_COUNT = 2  # read in case a latest value is damaged or has a tombstone


class SavedGame:
    """One save, written at the Unix time `date`. `text` is a replay code, then any state of the session.

    The code is split into its fields, but is not validated until the game is resumed.
    """

    def __init__(self, name: str, date: int, text: str) -> None:
        route, _, save_id = name.partition(" ")
        replay_code, _, session_state = text.partition(" ")
        fields = replay_code.split(".", FIELD_COUNT) + [""] * FIELD_COUNT
        version, encoded_setup, time, score, encoded_log, _ = fields[:FIELD_COUNT]
        if not is_signed_integer(time) or not is_decimal_integer(score):
            raise BadInput("The saved game is damaged.")
        self.name = name
        self.date = date
        self.text = text
        self.route = route
        self.save_id = save_id
        self.replay_code = replay_code
        self.session_state = session_state
        self.version = version
        self.encoded_setup = encoded_setup
        self.encoded_log = encoded_log
        self.time = time
        self.score = score

    @property
    def base_save_id(self) -> str:
        """The save id without a branch suffix."""
        return self.save_id.partition(BRANCH_SEPARATOR)[0]

    def get_game_id(self) -> str:
        """Return the id that all saves and branches of this game share.

        It covers the seed, because earlier releases used one name for consecutive games.
        """
        try:
            seed = get_query_value(decode_base64(self.encoded_setup) or "", "seed")
        except BadInput:  # a damaged save, which is reported when it is resumed
            seed = ""
        return compute_checksum(f"{self.route} {seed}") + compute_checksum(self.base_save_id)

    def is_continuation_of(self, earlier: SavedGame) -> bool:
        """Return whether this save contains everything in `earlier`."""
        return (
            self.version == earlier.version
            and self.encoded_setup == earlier.encoded_setup
            and int(self.time) >= int(earlier.time)
            and self.encoded_log.startswith(earlier.encoded_log)
            and earlier.session_state in ("", self.session_state)
        )


def create_save_parser(name: str) -> Callable[[str], SavedGame]:
    """Return a parser of the stored value `DATE TEXT` of the save `name`."""

    def parse_save(value: str) -> SavedGame:
        date, _, text = value.partition(" ")
        return SavedGame(name, int(date) if is_decimal_integer(date) else 0, text)

    return parse_save


class FinishedGames:
    """Tombstones that stop a stale tab or a backup from restoring a finished game.

    It is a `BackupSection` whose entries are game ids.
    """

    SECTION_NAME = "finished"
    ENTRY_LABEL = ""

    def __init__(self, store: VersionedStore) -> None:
        self.store = store

    def __contains__(self, saved_game: SavedGame) -> bool:
        return self.store.get(FINISHED_KEY_PREFIX + saved_game.get_game_id(), str) is not None

    def export_entries(self) -> list[JsonFields]:
        return [[("id", game_id)] for game_id in self.store.list_names(FINISHED_KEY_PREFIX)]

    def parse_entry(self, json_object: object) -> str:
        game_id = get_field(json_object, "id", str)
        if not is_lowercase_hex(game_id, GAME_ID_LENGTH):
            raise BadInput(
                f"A game id must be {GAME_ID_LENGTH} hexadecimal digits, got {format_excerpt(game_id)}."
            )
        return game_id

    def merge(self, game_id: str) -> bool:
        """Write the tombstone of `game_id`, and return whether it was persisted."""
        return self.store.put(FINISHED_KEY_PREFIX + game_id, "", str)


class SavedGames:
    """The saves whose keys start with `key_prefix`. It is a `BackupSection`."""

    SECTION_NAME = "unfinished"
    ENTRY_LABEL = "unfinished game"

    def __init__(self, store: VersionedStore, key_prefix: str) -> None:
        self.store = store
        self.key_prefix = key_prefix
        self.finished = FinishedGames(store)

    def get(self, name: str) -> SavedGame | None:
        """Return the save `name`, or None if it doesn't exist or its game has a tombstone."""
        saved_game = self.store.get(self.key_prefix + name, create_save_parser(name))
        return None if saved_game is None or saved_game in self.finished else saved_game

    def put(self, saved_game: SavedGame) -> bool:
        """Write `saved_game`, replacing any save of that name, and return whether it was persisted."""
        value = f"{saved_game.date} {saved_game.text}"
        return self.store.put(self.key_prefix + saved_game.name, value, create_save_parser(saved_game.name))

    def remove(self, name: str) -> None:
        self.store.remove(self.key_prefix + name, create_save_parser(name))

    def count_keys(self) -> int:
        """Return the number of stored values, which includes any that are damaged or have a tombstone."""
        return len(self.store.backend.keys(self.key_prefix))

    def list_page(self, start: int, stop: int, route: str | None = None) -> list[SavedGame]:
        """Return the valid saves among the stored values `start` to `stop`, most recently written first.

        No other value is parsed, so the cost does not depend on how many there are.
        """
        prefix = route or ""
        saved_games = []
        for suffix in self.store.backend.list_newest_keys(self.key_prefix + prefix, start, stop):
            key = self.key_prefix + prefix + suffix
            name = (prefix + suffix).rstrip(FALLBACK_KEY_SUFFIX)
            if route is None or route == name.partition(" ")[0]:
                resolved_key, saved_game = self.store.resolve_key(
                    self.key_prefix + name, create_save_parser(name)
                )
                if saved_game and resolved_key == key and saved_game not in self.finished:
                    saved_games.append(saved_game)
        return saved_games

    def list_newest_first(self, route: str | None = None) -> list[SavedGame]:
        """Return the saves of `route`, or all saves if it is None, most recently written first."""
        return self.list_page(0, MAX_KEY_INDEX, route)

    def list_latest(self, count: int, route: str | None = None) -> list[SavedGame]:
        """Return the first `count` results of `list_newest_first`, usually without parsing the others."""
        saved_games = self.list_page(0, count + SPARE_KEY_COUNT, route)
        return (saved_games if len(saved_games) >= count else self.list_newest_first(route))[:count]

    def add(self, saved_game: SavedGame) -> tuple[str, bool]:
        """Store `saved_game`, as a branch if it diverges from the save of the same name.

        Return the name that holds its progress, and whether that save is persisted.
        """
        name = saved_game.name
        while stored_game := self.get(name):
            if stored_game.is_continuation_of(saved_game):
                return name, self.put(stored_game)
            if saved_game.is_continuation_of(stored_game):
                break
            branch_suffix = BRANCH_SEPARATOR + compute_checksum(name + saved_game.text)
            name = saved_game.route + " " + saved_game.base_save_id + branch_suffix
        return name, self.put(SavedGame(name, saved_game.date, saved_game.text))

    def export_entries(self) -> list[JsonFields]:
        return [
            [("name", saved_game.name), ("date", saved_game.date), ("text", saved_game.text)]
            for saved_game in self.list_newest_first()
        ]

    def parse_entry(self, json_object: object) -> SavedGame:
        name = get_field(json_object, "name", str)
        date = get_field(json_object, "date", int)
        text = get_field(json_object, "text", str)
        if not name or not is_valid_key(name) or not is_decimal_integer(str(date)):
            raise BadInput(
                f"The backup is damaged: saved game {format_excerpt(name)} has an invalid name or date."
            )
        return SavedGame(name, date, text)

    def merge(self, saved_game: SavedGame) -> bool:
        _, is_persisted = self.add(saved_game)
        return is_persisted
