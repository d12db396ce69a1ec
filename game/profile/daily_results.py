"""The results of daily games. Each day has its own best record and replay, apart from the record tables."""

from __future__ import annotations

from game.core.daily import format_iso_date, get_daily_setup, parse_date_number
from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput, format_excerpt
from game.core.replay import get_replay_checksum
from game.core.setup import find_by_name
from game.profile.backup_section import get_field
from game.profile.records import Record, rank_records
from game.profile.versioned_store import REPLAY_KEY_PREFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet
    from game.profile.backup_section import JsonFields
    from game.profile.records import Records

KEY_PREFIX = "day:"
REPLAY_KEY_SUFFIX = "d"  # distinguishes a day's replay from the copy that a record table may evict


class DailyResult:
    """The result of one day. `is_on_time` means that a game was started on that day.

    `best` is None for a race that was never finished. `replay_code` is that of `best`, and is set only
    on a result that is about to be added.
    """

    def __init__(self, is_on_time: bool, best: Record | None, replay_code: str = "") -> None:
        self.is_on_time = is_on_time
        self.best = best
        self.replay_code = replay_code

    @staticmethod
    def parse(text: str) -> DailyResult:
        """Invert `serialize`. Raise BadInput if `text` is invalid."""
        on_time_flag, _, record_text = text.partition(" ")
        if on_time_flag not in ("0", "1"):
            raise BadInput(f"A daily result must start with 0 or 1, got {format_excerpt(text)}.")
        return DailyResult(on_time_flag == "1", Record.parse(record_text) if record_text else None)

    def serialize(self) -> str:
        on_time_flag = "1" if self.is_on_time else "0"
        return on_time_flag + " " + (self.best.serialize() if self.best else "")


class DailyEntry:
    """An entry of a backup's `days` section."""

    def __init__(self, cabinet: Cabinet, epoch_day: int, result: DailyResult) -> None:
        self.cabinet = cabinet
        self.epoch_day = epoch_day
        self.result = result


def get_result_key(cabinet: Cabinet, epoch_day: int) -> str:
    return KEY_PREFIX + cabinet.name + " " + format_iso_date(epoch_day)


def get_replay_key(record: Record) -> str:
    return REPLAY_KEY_PREFIX + record.name + REPLAY_KEY_SUFFIX


class DailyResults:
    """The stored daily results of all games. It is a `BackupSection`."""

    SECTION_NAME = "days"
    ENTRY_LABEL = "daily result"

    def __init__(self, records: Records) -> None:
        self.store = records.store
        self.cabinets = records.cabinets
        self.parse_replay_code = records.parse_replay_code

    def get(self, cabinet: Cabinet, epoch_day: int) -> DailyResult | None:
        return self.store.get(get_result_key(cabinet, epoch_day), DailyResult.parse)

    def get_replay_code(self, best: Record | None) -> str:
        """Return the replay code of a day's `best` record, or "" if there is none."""
        if best is None:
            return ""
        return self.store.get(get_replay_key(best), self.parse_replay_code) or ""

    def add(self, cabinet: Cabinet, epoch_day: int, new_result: DailyResult) -> bool:
        """Merge `new_result` into that of `epoch_day`. Return whether it and its replay were persisted."""
        old_result = self.get(cabinet, epoch_day) or DailyResult(False, None)
        candidates = [record for record in (new_result.best, old_result.best) if record]
        ranking = rank_records(get_daily_setup(cabinet, epoch_day), candidates)
        best = ranking[0] if ranking else None
        merged_text = DailyResult(old_result.is_on_time or new_result.is_on_time, best).serialize()
        is_persisted = self.store.put(get_result_key(cabinet, epoch_day), merged_text, DailyResult.parse)
        if best is None:
            return is_persisted
        if new_result.best and new_result.best.name == best.name and new_result.replay_code:
            has_replay = self.store.put(get_replay_key(best), new_result.replay_code, self.parse_replay_code)
            is_persisted = is_persisted and has_replay
        if is_persisted and old_result.best and old_result.best.name != best.name:
            self.store.remove(get_replay_key(old_result.best), self.parse_replay_code)
        return is_persisted

    def is_on_time(self, cabinet: Cabinet, epoch_day: int) -> bool:
        result = self.get(cabinet, epoch_day)
        return result is not None and result.is_on_time

    def get_streak(self, cabinet: Cabinet, today: int) -> int:
        """Return the number of consecutive on-time days that end with `today` or, if unplayed, yesterday."""
        last_day = today if self.is_on_time(cabinet, today) else today - 1
        day_count = 0
        while self.is_on_time(cabinet, last_day - day_count):
            day_count += 1
        return day_count

    def export_entries(self) -> list[JsonFields]:
        entries: list[JsonFields] = []
        for name in self.store.list_names(KEY_PREFIX):
            result = self.store.get(KEY_PREFIX + name, DailyResult.parse)
            if result:
                replay_code = self.get_replay_code(result.best)
                entries.append([("name", name), ("result", result.serialize()), ("replay", replay_code)])
        return entries

    def parse_entry(self, json_object: object) -> DailyEntry:
        name = get_field(json_object, "name", str)
        result = DailyResult.parse(get_field(json_object, "result", str))
        replay_text = get_field(json_object, "replay", str)
        game_name, _, date_digits = name.replace("-", "").partition(" ")
        epoch_day = parse_date_number(int(date_digits)) if is_decimal_integer(date_digits) else None
        if epoch_day is None:
            raise BadInput(f"The backup is damaged: the daily game {format_excerpt(name)} has a wrong date.")
        if replay_text:
            result.replay_code = self.parse_replay_code(replay_text)
            if result.best is None or result.best.checksum != get_replay_checksum(result.replay_code):
                raise BadInput(
                    f"The backup is damaged: the daily game {format_excerpt(name)} has a wrong replay."
                )
        return DailyEntry(find_by_name("game", game_name, self.cabinets), epoch_day, result)

    def merge(self, entry: DailyEntry) -> bool:
        return self.add(entry.cabinet, entry.epoch_day, entry.result)
