"""Records of finished games, in one table per difficulty. Each has its own key, so tabs never conflict.

A ranking is what the player sees: one table, or the tables of all full-screen board sizes together.
"""

from __future__ import annotations

from game.core.encoding import is_decimal_integer, is_lowercase_hex
from game.core.errors import BadInput, format_excerpt
from game.core.formatting import format_duration
from game.core.metrics import get_rank_key
from game.core.replay import CHECKSUM_LENGTH, get_replay_checksum, parse_replay
from game.core.setup import parse_table_link
from game.core.sorting import heap_sort
from game.profile.versioned_store import REPLAY_KEY_PREFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from game.core.cabinet import Cabinet
    from game.core.game import Game
    from game.core.recorder import GameRecorder
    from game.core.setup import Setup
    from game.profile.versioned_store import VersionedStore

    RecordIndex = dict[str, list[str]]  # the record names of each table link, oldest first
    StoredTable = tuple[Setup, list[str]]  # a table's setup and record names

KEY_PREFIX = "record:"
BEST_RECORD_COUNT = 10  # per table, retained with their replays
HISTORY_LENGTH = 100  # the latest records per table, retained without their replays
PAUSED_FLAG = "p"
CHOSEN_SEED_FLAG = "s"
FLAG_LABELS = {CHOSEN_SEED_FLAG: "chosen seed", PAUSED_FLAG: "paused"}
MAX_TIMESTAMP = 4_102_444_800  # 2100-01-01
FIELD_COUNT = 5


class Record:
    """One finished game. `date` is Unix time in seconds, `time` is in ms, and `checksum` is its replay's."""

    def __init__(self, date: int, score: int, time: int, checksum: str, flags: str) -> None:
        if not 0 <= date <= MAX_TIMESTAMP:
            raise BadInput(
                f"A record’s date must be from 0 to {MAX_TIMESTAMP}, got {format_excerpt(str(date))}."
            )
        if not is_lowercase_hex(checksum, CHECKSUM_LENGTH):
            requirement = f"must be {CHECKSUM_LENGTH} hexadecimal digits"
            raise BadInput(f"A record’s checksum {requirement}, got {format_excerpt(checksum)}.")
        for value in (str(score), str(time)):
            if not is_decimal_integer(value):
                requirement = "must be whole numbers of up to 15 digits"
                raise BadInput(f"A record’s score and time {requirement}, got {format_excerpt(value)}.")
        self.date = date
        self.score = score
        self.time = time
        self.checksum = checksum
        self.flags = "".join([flag for flag in (PAUSED_FLAG, CHOSEN_SEED_FLAG) if flag in flags])
        self.name = f"{date:010d}-{checksum}"  # unique, and sorts by date

    @staticmethod
    def from_game(game: Game, replay_code: str, date: int, flags: str) -> Record:
        return Record(date, game.score, game.time, get_replay_checksum(replay_code), flags)

    @staticmethod
    def parse(text: str) -> Record:
        """Invert `serialize`. Raise BadInput if `text` is invalid."""
        fields = text.split(" ")
        if len(fields) == FIELD_COUNT:
            date, score, time, checksum, flags = fields
            if is_decimal_integer(date) and is_decimal_integer(score) and is_decimal_integer(time):
                return Record(int(date), int(score), int(time), checksum, flags)
        raise BadInput(f"{format_excerpt(text)} is not a record.")

    def serialize(self) -> str:
        return f"{self.date} {self.score} {self.time} {self.checksum} {self.flags}"

    def get_ranked_value(self, setup: Setup) -> int:
        """Return the time or the score, whichever the mode of `setup` is ranked by."""
        return self.time if setup.mode.is_ranked_by_time else self.score

    def format_result(self, setup: Setup) -> str:
        return format_duration(self.time) if setup.mode.is_ranked_by_time else str(self.score)


class TableUpdate:
    """The result of `Records.add`: the table's best records, and how many new ones were written."""

    def __init__(self, best_records: list[Record], persisted_count: int, unpersisted_count: int) -> None:
        self.best_records = best_records
        self.persisted_count = persisted_count
        self.unpersisted_count = unpersisted_count


def is_recordable(recorder: GameRecorder) -> bool:
    """Return whether a finished game gets a record: a person played it and, in a race or match, won."""
    setup = recorder.setup
    game = recorder.game
    if not setup.mode.rank or setup.is_bot_only():
        return False
    if setup.mode.seats > 1:
        human_seat_count = setup.mode.seats - setup["bot"]
        return game.winner is not None and game.winner < human_seat_count
    return not setup.mode.is_ranked_by_time or game.outcome == "won"


def rank_records(setup: Setup, records: Iterable[Record]) -> list[Record]:
    """Return the best `BEST_RECORD_COUNT` of `records`, best first. A tie goes to the earlier record."""
    is_race = setup.mode.is_ranked_by_time
    records_by_name = {record.name: record for record in records}
    ranking = heap_sort(
        [
            (get_rank_key(record.get_ranked_value(setup), is_race), name)
            for name, record in records_by_name.items()
        ]
    )
    return [records_by_name[name] for _, name in ranking[:BEST_RECORD_COUNT]]


def select_retained_records(setup: Setup, records_by_name: dict[str, Record]) -> dict[str, Record]:
    """Return the best `BEST_RECORD_COUNT` and the latest `HISTORY_LENGTH` records, by name."""
    best_names = [record.name for record in rank_records(setup, records_by_name.values())]
    latest_names = heap_sort(records_by_name)[-HISTORY_LENGTH:]
    return {name: records_by_name[name] for name in best_names + latest_names}


def get_table_key_prefix(setup: Setup) -> str:
    return KEY_PREFIX + setup.format_table_link() + " "


class Records:
    """The stored record tables and their replays.

    Passing `names`, a table's entry in `build_index()`, saves a method a scan of all keys.
    """

    def __init__(self, store: VersionedStore, cabinets: Sequence[Cabinet]) -> None:
        self.store = store
        self.cabinets = cabinets

    def build_index(self) -> RecordIndex:
        """Return the record names of each table, oldest first."""
        return self.store.group_names(KEY_PREFIX)

    def list_tables(self, index: RecordIndex | None = None) -> list[StoredTable]:
        """Return the setup and record names of each table, most recently played first."""
        if index is None:
            index = self.build_index()
        tables = []
        for _, table_link in heap_sort([(names[-1], table_link) for table_link, names in index.items()]):
            try:
                tables.append((parse_table_link(table_link, self.cabinets), index[table_link]))
            except BadInput:
                continue  # written by a version that has more modes
        tables.reverse()
        return tables

    def get_history(self, setup: Setup, names: list[str] | None = None) -> list[Record]:
        """Return the records in the table of `setup`, oldest first."""
        key_prefix = get_table_key_prefix(setup)
        if names is None:
            names = self.store.list_names(key_prefix)
        records = [self.store.get(key_prefix + name, Record.parse) for name in names]
        return [record for record in records if record]

    def get_best(self, setup: Setup, names: list[str] | None = None) -> list[Record]:
        """Return the best records in the table of `setup`, best first."""
        return rank_records(setup, self.get_history(setup, names))

    def list_ranking_tables(self, setup: Setup, index: RecordIndex | None = None) -> list[StoredTable]:
        """Return the setup and record names of each table that shares the ranking of `setup`."""
        if index is None:
            index = self.build_index()
        if setup.get_board_size() is None:
            return [(setup, index.get(setup.format_table_link(), []))]
        ranking_link = setup.format_ranking_link()
        return [
            (table_setup, names)
            for table_setup, names in self.list_mode_tables(setup, index)
            if table_setup.format_ranking_link() == ranking_link
        ]

    def list_mode_tables(self, setup: Setup, index: RecordIndex) -> list[StoredTable]:
        """Return the setup and record names of each table in `index` of the mode of `setup`."""
        mode_link = setup.format_link([])
        mode_index = {link: names for link, names in index.items() if link.partition("?")[0] == mode_link}
        return self.list_tables(mode_index)

    def get_ranking_history(self, setup: Setup, index: RecordIndex | None = None) -> list[Record]:
        """Return the records in the ranking of `setup`, oldest first."""
        records_by_name = {
            record.name: record
            for table_setup, names in self.list_ranking_tables(setup, index)
            for record in self.get_history(table_setup, names)
        }
        return [records_by_name[name] for name in heap_sort(records_by_name)]

    def get_ranking(self, setup: Setup, index: RecordIndex | None = None) -> list[Record]:
        """Return the best records in the ranking of `setup`, best first."""
        return rank_records(setup, self.get_ranking_history(setup, index))

    def parse_replay_code(self, text: str) -> str:
        """Return the replay code in `text`. Raise BadInput if it is malformed."""
        return parse_replay(text, self.cabinets).code

    def get_replay_code(self, record: Record) -> str:
        """Return the replay code of `record`, or "" if it was not retained."""
        return self.store.get(REPLAY_KEY_PREFIX + record.name, self.parse_replay_code) or ""

    def store_replay(self, record: Record, replay_code: str) -> bool:
        """Store `replay_code` as the replay of `record`, and return whether it was persisted."""
        return self.store.put(REPLAY_KEY_PREFIX + record.name, replay_code, self.parse_replay_code)

    def remove_replay(self, record: Record) -> None:
        self.store.remove(REPLAY_KEY_PREFIX + record.name, self.parse_replay_code)

    def add(
        self,
        setup: Setup,
        new_records: dict[str, Record],
        replay_codes: dict[str, str],
        names: list[str] | None = None,
    ) -> TableUpdate:
        """Merge `new_records` and their `replay_codes`, both by record name, into the table of `setup`."""
        key_prefix = get_table_key_prefix(setup)
        old_records = {record.name: record for record in self.get_history(setup, names)}
        retained_records = select_retained_records(setup, new_records | old_records)
        best_records = rank_records(setup, retained_records.values())
        write_results = [
            self.store.put(key_prefix + name, retained_records[name].serialize(), Record.parse)
            for name in new_records
            if name in retained_records
        ]
        for record in best_records:
            if record.name in replay_codes:
                self.store_replay(record, replay_codes[record.name])
        if all(write_results):  # a record that is only in memory must not evict a persisted one
            for record in rank_records(setup, old_records.values()):
                if record not in best_records:
                    self.remove_replay(record)
            for name, record in old_records.items():
                if name not in retained_records:
                    self.store.remove(key_prefix + name, Record.parse)
                    self.remove_replay(record)
        return TableUpdate(best_records, write_results.count(True), write_results.count(False))
