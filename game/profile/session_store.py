"""Persistence of one session's games in the profile. It never overwrites what another tab has saved."""

from __future__ import annotations

from game.core.daily import get_daily_epoch_day
from game.core.encoding import is_decimal_integer
from game.core.options import HANDLING, SEED_COUNT
from game.core.session_store import SessionStore
from game.profile.daily_results import DailyResult
from game.profile.records import CHOSEN_SEED_FLAG, PAUSED_FLAG, Record, is_recordable, rank_records
from game.profile.saved_games import SavedGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.recorder import GameRecorder
    from game.core.setup import Setup
    from game.profile.profile import Profile

LATEST_RESTARTED_GAME_COUNT = 4  # these are retained, and so is the longest of the older ones
MIN_UNDO_RESTART_SECONDS = 600
UNDO_RESTART_GAME_LENGTHS = 200  # a restart can be undone for this many times the game's length
MS_PER_DAY = 86_400_000


class RecordRanking:
    """The position of a new record in its ranking. `rank` counts from 1, and is 0 outside `best_records`."""

    def __init__(self, record: Record, best_records: list[Record], is_stored: bool) -> None:
        best_names = [best_record.name for best_record in best_records]
        self.rank = best_names.index(record.name) + 1 if record.name in best_names else 0
        self.best = best_records[0]
        self.is_stored = is_stored
        self.record_name = record.name


class ProfileSessionStore(SessionStore):
    """The store of a session that was opened at `route` with `requested_setup`."""

    def __init__(self, profile: Profile, route: str, requested_setup: Setup) -> None:
        self.profile = profile
        self.route = route
        self.requested_setup = requested_setup
        self.save_name = self.create_save_name()
        self.saved_text = ""  # as this session last wrote or read it
        self.on_rename: Callable[[str], object] = lambda name: None

    def get_timestamp_ms(self) -> int:
        return int(self.profile.get_timestamp() * 1000)

    def create_save_name(self, elapsed_ms: int = 0) -> str:
        """Return a unique name for a game that started `elapsed_ms` ago."""
        start_time_ms = self.get_timestamp_ms() - elapsed_ms
        return f"{self.route} {start_time_ms}-{self.profile.random_below(SEED_COUNT)}"

    def create_saved_game(self, text: str) -> SavedGame:
        """Return a save of `text` with the current name and date."""
        return SavedGame(self.save_name, int(self.profile.get_timestamp()), text)

    def rename_game(self, name: str) -> None:
        self.save_name = name
        self.on_rename(name)

    def detach_game(self) -> None:
        """Leave the current game unchanged in storage, and create a name for the next."""
        self.saved_text = ""
        self.rename_game(self.create_save_name())

    def get_elapsed_ms(self, game_time_ms: int) -> int:
        """Return the length of a game at `game_time_ms`, including its countdown."""
        return game_time_ms - self.requested_setup.mode.start_time

    def get_start_day(self, game_time_ms: int) -> int:
        """Return the UTC epoch day on which the game started. Once it is saved, its name has that day."""
        _, _, save_id = self.save_name.partition(" ")
        start_time_ms, _, _ = save_id.partition("-")
        if self.saved_text and is_decimal_integer(start_time_ms):
            return int(start_time_ms) // MS_PER_DAY
        return (self.get_timestamp_ms() - self.get_elapsed_ms(game_time_ms)) // MS_PER_DAY

    def resolve_setup(self, requested_setup: Setup) -> Setup:
        values = {}
        for option in requested_setup.mode.options:
            if option.kind == HANDLING and requested_setup[option.name] == option.default:
                values[option.name] = self.profile.settings[option.name]
        if requested_setup["seed"] is None:
            values["seed"] = self.profile.random_below(SEED_COUNT)
        return requested_setup.replace_values(**values)

    def read_saved_text(self) -> str:
        """Return the text that storage holds under the current name, or ""."""
        saved_game = self.profile.saved_games.get(self.save_name)
        return saved_game.text if saved_game else ""

    def is_superseded(self) -> bool:
        """Return whether another tab has saved this game since this session last read or wrote it."""
        return self.read_saved_text() not in ("", self.saved_text)

    def is_read_only(self) -> bool:
        """Return whether this session may neither save nor record its game.

        That is so once the game is finished elsewhere, or continued elsewhere in a mode with records.
        In other modes, `save` makes a copy.
        """
        finished_games = self.profile.saved_games.finished
        if self.saved_text and SavedGame(self.save_name, 0, self.saved_text) in finished_games:
            return True
        return bool(self.requested_setup.mode.rank) and self.is_superseded()

    def save(self, text: str) -> None:
        if text == self.saved_text or self.is_read_only():
            return
        if self.is_superseded():
            self.rename_game(self.create_save_name())
        if text:
            self.write_game(text)
        else:
            self.saved_text = ""
            self.profile.saved_games.remove(self.save_name)

    def write_game(self, text: str) -> None:
        """Store `text`, first renaming the game if its name is from before the day on which it started."""
        game_time_ms = int(SavedGame(self.save_name, 0, text).time)
        start_day = self.get_start_day(game_time_ms)
        self.saved_text = text
        if self.get_start_day(game_time_ms) != start_day:
            self.rename_game(self.create_save_name(self.get_elapsed_ms(game_time_ms)))
        self.profile.saved_games.put(self.create_saved_game(text))

    def archive_restarted_game(self, text: str) -> None:
        if not self.is_read_only():
            self.save(text)  # finalizes the name, which the game keeps if the restart is undone
            self.save("")
            if text:
                self.write_restarted_game(text)
        self.detach_game()

    def write_restarted_game(self, text: str) -> None:
        """Store `text` as a restarted game and, if that is persisted, evict older ones."""
        restarted_games = self.profile.restarted_games
        previous_games = [game for game in restarted_games.list_newest_first() if game.name != self.save_name]
        older_games = previous_games[LATEST_RESTARTED_GAME_COUNT - 1 :]
        if restarted_games.put(self.create_saved_game(text)):
            older_games.sort(key=lambda game: int(game.time))
            for game in older_games[:-1]:
                restarted_games.remove(game.name)

    def find_restarted_game(self) -> SavedGame | None:
        """Return the latest game of this route whose restart can still be undone, or None."""
        timestamp = self.profile.get_timestamp()
        for game in self.profile.restarted_games.list_newest_first(self.route):
            undo_seconds = max(MIN_UNDO_RESTART_SECONDS, int(game.time) * UNDO_RESTART_GAME_LENGTHS // 1000)
            if game.name != self.save_name and timestamp - game.date < undo_seconds:
                return game
        return None

    def mark_game_finished(self) -> None:
        """Replace the save of the current game with a tombstone, unless another tab has continued it."""
        if self.saved_text and not self.is_superseded():
            game_id = SavedGame(self.save_name, 0, self.saved_text).get_game_id()
            self.profile.saved_games.remove(self.save_name)
            self.profile.restarted_games.remove(self.save_name)
            self.profile.saved_games.finished.merge(game_id)

    def create_record(self, recorder: GameRecorder, replay_code: str, was_paused: bool) -> Record | None:
        """Return the record of the finished game, or None if it doesn't qualify for one."""
        if not is_recordable(recorder):
            return None
        flags = ""
        if was_paused and self.requested_setup.mode.timed:
            flags += PAUSED_FLAG
        if self.requested_setup["seed"] is not None:
            flags += CHOSEN_SEED_FLAG
        return Record.from_game(recorder.game, replay_code, int(self.profile.get_timestamp()), flags)

    def record_result(
        self, recorder: GameRecorder, replay_code: str, was_paused: bool
    ) -> RecordRanking | None:
        if self.is_read_only():
            self.detach_game()
            return None
        profile = self.profile
        setup = self.requested_setup
        start_day = self.get_start_day(recorder.game.time)
        self.mark_game_finished()
        self.detach_game()
        record = self.create_record(recorder, replay_code, was_paused)
        epoch_day = get_daily_epoch_day(setup)
        if epoch_day and epoch_day <= profile.get_epoch_day() and not recorder.setup["bot"]:
            daily_result = DailyResult(start_day <= epoch_day, record, replay_code)
            profile.daily_results.add(setup.cabinet, epoch_day, daily_result)
        if record is None:
            return None
        update = profile.records.add(setup, {record.name: record}, {record.name: replay_code})
        ranking = rank_records(setup, update.best_records + profile.records.get_ranking(setup))
        return RecordRanking(record, ranking, is_stored=update.unpersisted_count == 0)
