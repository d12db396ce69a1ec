"""Export and import of a whole profile as one JSON file. docs/formats.md specifies the format.

A backup has the settings, the records, and one list for each `BackupSection` of the profile.
"""

from __future__ import annotations

import json
from array import array

from game.core.daily import get_daily_setup
from game.core.errors import BadInput, format_excerpt
from game.core.options import format_value
from game.core.playback import Playback
from game.core.replay import get_replay_checksum, parse_replay
from game.core.setup import parse_link
from game.core.sorting import heap_sort
from game.profile.backup_section import get_field
from game.profile.daily_results import DailyEntry
from game.profile.drafts import Drafts
from game.profile.finished_save_detector import FinishedSaveDetector
from game.profile.import_report import CONFLICTING, REFUSED, SKIPPED, ImportReport
from game.profile.lesson_progress import LessonProgress
from game.profile.online_replays import OnlineReplays
from game.profile.puzzle_progress import PuzzleProgress
from game.profile.records import HISTORY_LENGTH, Record, select_retained_records
from game.profile.saved_games import SavedGame
from game.profile.tournaments import TournamentEntry, Tournaments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from game.core.cabinet import Cabinet
    from game.core.replay import Replay
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.profile.backup_section import BackupSection, JsonFields
    from game.profile.profile import Profile

    RosterMerger = Callable[[str, str], str]  # as in tournament/roster_merge.py, which is a higher layer

FORMAT_NAME = "one-night-arcade backup"
BACKUP_VERSION = 2
MAX_BACKUP_BYTES = 20_000_000
MAX_BUFFERED_RECORD_COUNT = 4 * HISTORY_LENGTH


def format_json_fields(fields: JsonFields) -> str:
    """Return `fields` in order as the members of a JSON object, without its braces."""
    return ", ".join([json.dumps(name) + ": " + json.dumps(value) for name, value in fields])


def format_json_object(fields: JsonFields) -> str:
    return "{" + format_json_fields(fields) + "}"


def format_json_list(name: str, serialized_items: list[str]) -> str:
    """Return the object member `name`: a list with each of `serialized_items` on its own line."""
    return f'"{name}": [' + ",".join(["\n" + item for item in serialized_items]) + "\n]"


def serialize_record(table_link: str, record: Record, replay_code: str) -> str:
    return format_json_object(
        [
            ("table", table_link),
            ("date", record.date),
            ("score", record.score),
            ("time_ms", record.time),
            ("checksum", record.checksum),
            ("marks", record.flags),
            ("replay", replay_code),
        ]
    )


def list_backup_sections(profile: Profile) -> list[BackupSection[Any]]:
    """Return the sections in the order of import, in which finished games must precede saved games."""
    return [
        profile.saved_games.finished,
        profile.saved_games,
        profile.daily_results,
        Drafts(profile.store),
        PuzzleProgress(profile.store),
        LessonProgress(profile.store),
        Tournaments(profile.store),
        OnlineReplays(profile.store),
    ]


def serialize_backup(profile: Profile) -> Coroutine[str]:
    """Return the text of a backup of `profile`."""
    table_texts = []  # one string for each table leaves the garbage collector fewer objects to scan
    records = profile.records
    for setup, names in [(setup, " ".join(names)) for setup, names in records.list_tables()]:
        table_link = setup.format_table_link()
        record_lines = []
        for record in records.get_history(setup, names.split()):
            record_lines.append(serialize_record(table_link, record, records.get_replay_code(record)))
            yield None
        if record_lines:
            table_texts.append(",\n".join(record_lines))
    settings: JsonFields = []
    for name in heap_sort(profile.settings.options):
        value = profile.settings.get_stored_value(name)
        if value is not None:
            settings.append((name, format_value(value)))
    members = [
        format_json_fields([("format", FORMAT_NAME), ("version", BACKUP_VERSION)]),
        '"settings": ' + format_json_object(settings),
    ]
    for section in list_backup_sections(profile):
        entry_lines = [format_json_object(fields) for fields in section.export_entries()]
        members.append(format_json_list(section.SECTION_NAME, entry_lines))
    members.append(format_json_list("records", table_texts))
    return "{" + ",\n".join(members) + "}\n"


def merge_tournament_text(stored_text: str, entry: TournamentEntry, merge_roster_texts: RosterMerger) -> str:
    """Return a text that includes both `stored_text` and that of `entry`. Raise BadInput if none does."""
    if entry.text.startswith(stored_text):
        return entry.text
    if stored_text.startswith(entry.text):
        return stored_text
    if entry.key.partition(" ")[2] == "entrants":  # of the next run; those of a started run are immutable
        return merge_roster_texts(stored_text, entry.text)
    raise BadInput(f"The tournament item {format_excerpt(entry.key)} diverges from the stored one.")


class RecordEntry:
    """An entry of a backup's `records` list. `replay` is None if the record has none."""

    def __init__(self, table_link: str, record: Record, replay: Replay | None) -> None:
        self.table_link = table_link
        self.record = record
        self.replay = replay


class BackupImporter:
    """Validates all of a backup, and only then merges it into `profile`.

    `get_record_json(index)` returns one of the backup's `record_count` records. Only one table's records are
    in memory at a time: MicroPython slows down as its heap fills, which would make the import quadratic.
    """

    def __init__(
        self,
        profile: Profile,
        get_record_json: Callable[[int], object],
        record_count: int,
        merge_roster_texts: RosterMerger,
    ) -> None:
        self.profile = profile
        self.merge_roster_texts = merge_roster_texts
        self.get_record_json = get_record_json
        self.record_count = record_count
        self.read_count = 0  # records read so far; each is read twice, to validate it and to merge it
        self.report = ImportReport(record_count)
        self.detector = FinishedSaveDetector(profile)

    def import_backup(self, backup: object) -> Coroutine[None]:
        """Import the parsed JSON `backup`. If it is invalid, raise BadInput before anything is written."""
        if not isinstance(backup, dict) or backup.get("format") != FORMAT_NAME:
            raise BadInput("This file is not a backup of the arcade.")
        if get_field(backup, "version", int) > BACKUP_VERSION:
            raise BadInput("This backup needs a newer version of the arcade.")
        get_field(backup, "records", list)
        settings = self.parse_settings(backup)
        section_entries = [
            (section, section.parse_entry(json_object))
            for section in list_backup_sections(self.profile)
            if section.SECTION_NAME in backup
            for json_object in get_field(backup, section.SECTION_NAME, list)
        ]
        yield from self.detect_finished_saves([entry for _, entry in section_entries])
        indexes_by_table = yield from self.validate_records()

        for name, text in settings.items():
            self.report.count_write(self.profile.settings.store_value(name, text), "setting")
        for section, entry in section_entries:
            yield from self.merge_entry(section, entry)
            yield None
        yield from self.merge_records(indexes_by_table)
        if not self.report.has_unpersisted_write():  # otherwise a save may be all that is left of its game
            yield from self.detector.remove_finished_saves()

    def format_report(self) -> str:
        """Return the summary of the import for the player."""
        return self.report.format_text()

    def parse_settings(self, backup: object) -> dict[str, str]:
        """Return the text of each setting in `backup`. Raise BadInput for an unknown or invalid one."""
        options = self.profile.settings.options
        settings = get_field(backup, "settings", dict)
        for name in settings:
            if name not in options:
                raise BadInput(f"The backup has a setting that this version doesn’t: {format_excerpt(name)}.")
            options[name].parse_input(get_field(settings, name, str), typed=True)
        return settings

    def parse_record(self, index: int) -> RecordEntry:
        json_object = self.get_record_json(index)
        record = Record(
            get_field(json_object, "date", int),
            get_field(json_object, "score", int),
            get_field(json_object, "time_ms", int),
            get_field(json_object, "checksum", str),
            get_field(json_object, "marks", str),
        )
        replay_code = get_field(json_object, "replay", str)
        replay = parse_replay(replay_code, self.profile.cabinets) if replay_code else None
        return RecordEntry(get_field(json_object, "table", str), record, replay)

    def detect_finished_saves(self, entries: list[object]) -> Coroutine[None]:
        """Compare stored saves and those in `entries` with stored replays and the days in `entries`."""
        cabinets = self.profile.cabinets
        imported_games = [entry for entry in entries if isinstance(entry, SavedGame)]
        for saved_game in self.profile.saved_games.list_newest_first() + imported_games:
            self.detector.add_save(saved_game)
            yield None
        yield from self.detector.compare_stored_records()
        for entry in entries:
            if isinstance(entry, DailyEntry) and entry.result.best and entry.result.replay_code:
                replay = parse_replay(entry.result.replay_code, cabinets)
                if self.detector.list_candidates(replay) and (yield from verify_daily_entry(entry, cabinets)):
                    yield from self.detector.compare_record(entry.result.best, replay)
                yield None

    def validate_records(self) -> Coroutine[dict[str, array[int]]]:
        """Parse every record and compare it with the saves. Return the record indexes of each table link."""
        indexes_by_table: dict[str, array[int]] = {}
        for index in range(self.record_count):
            entry = self.parse_record(index)
            if entry.table_link not in indexes_by_table:
                parse_link(entry.table_link, self.profile.cabinets)
                indexes_by_table[entry.table_link] = array("I")
            indexes_by_table[entry.table_link].append(index)
            if entry.replay and self.detector.list_candidates(entry.replay):
                setup = parse_link(entry.table_link, self.profile.cabinets, is_stored=True)
                if (yield from verify_record(setup, entry.record, entry.replay)):
                    yield from self.detector.compare_record(entry.record, entry.replay)
            self.read_count += 1
            yield None
        return indexes_by_table

    def is_finished(self, saved_game: SavedGame) -> bool:
        return saved_game in self.profile.saved_games.finished or self.detector.is_finished(saved_game)

    def merge_entry(self, section: BackupSection[Any], entry: object) -> Coroutine[None]:
        """Merge `entry` into `section`, unless it is a finished game or a day that its replay contradicts."""
        cabinets = self.profile.cabinets
        if isinstance(entry, SavedGame) and self.is_finished(entry):
            self.report.count_entry(SKIPPED, section.ENTRY_LABEL)
        elif isinstance(entry, DailyEntry) and not (yield from verify_daily_entry(entry, cabinets)):
            self.report.count_entry(REFUSED, section.ENTRY_LABEL)
        elif isinstance(entry, TournamentEntry):
            try:
                entry.text = merge_tournament_text(
                    Tournaments(self.profile.store).load_text(entry.key), entry, self.merge_roster_texts
                )
            except BadInput:
                self.report.count_entry(CONFLICTING, section.ENTRY_LABEL)
            else:
                self.report.count_write(section.merge(entry), section.ENTRY_LABEL)
        else:
            self.report.count_write(section.merge(entry), section.ENTRY_LABEL)

    def merge_records(self, indexes_by_table: dict[str, array[int]]) -> Coroutine[None]:
        records = self.profile.records
        # One string per table leaves the garbage collector fewer objects to scan than lists of names.
        stored_names = {table_link: " ".join(names) for table_link, names in records.build_index().items()}
        for table_link in heap_sort(indexes_by_table):
            setup = parse_link(table_link, self.profile.cabinets, is_stored=True)
            new_records, replay_codes = yield from self.load_table(setup, indexes_by_table[table_link])
            update = records.add(
                setup, new_records, {}, stored_names.get(setup.format_table_link(), "").split()
            )
            for record in update.best_records:
                if record.name in replay_codes:
                    self.report.count_write(records.store_replay(record, replay_codes[record.name]), "replay")
            self.report.persisted_record_count += update.persisted_count
            self.report.unpersisted_record_count += update.unpersisted_count

    def load_table(
        self, setup: Setup, indexes: Iterable[int]
    ) -> Coroutine[tuple[dict[str, Record], dict[str, str]]]:
        """Return the valid records at `indexes` that may be retained, and their replay codes, by name."""
        records: dict[str, Record] = {}
        replay_codes = {}
        for index in indexes:
            entry = self.parse_record(index)
            self.read_count += 1
            if entry.replay:
                if not (yield from verify_record(setup, entry.record, entry.replay)):
                    self.report.refused_record_count += 1
                    continue
                replay_codes[entry.record.name] = entry.replay.code
            records[entry.record.name] = entry.record
            if len(records) > MAX_BUFFERED_RECORD_COUNT:
                records = select_retained_records(setup, records)
            yield None
        return records, replay_codes


def verify_daily_entry(entry: DailyEntry, cabinets: Sequence[Cabinet]) -> Coroutine[bool]:
    """Return whether the replay of `entry`, if any, is of that day's game and reaches its best result."""
    result = entry.result
    if not (result.replay_code and result.best):
        return True
    setup = get_daily_setup(entry.cabinet, entry.epoch_day)
    replay = parse_replay(result.replay_code, cabinets)
    return replay.setup["seed"] == setup["seed"] and (yield from verify_record(setup, result.best, replay))


def verify_record(setup: Setup, record: Record, replay: Replay) -> Coroutine[bool]:
    """Return whether `replay` belongs to `record` in the table of `setup`, and plays to its result."""
    has_matching_claims = (
        replay.score == record.score
        and replay.time == record.time
        and get_replay_checksum(replay.code) == record.checksum
        and replay.setup.format_table_link() == setup.format_table_link()
    )
    if not has_matching_claims or replay.setup.is_bot_only():
        return False
    try:
        game = yield from Playback(replay).verify_complete()
    except BadInput:
        return False
    return not setup.mode.is_ranked_by_time or game.outcome == "won"
