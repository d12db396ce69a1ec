"""Detection of saves whose game was finished without a tombstone, as it was in releases up to 2.0.0.

The evidence is a record or daily result whose replay continues the save's input log.
"""

from __future__ import annotations

from game.core.daily import get_daily_epoch_day
from game.core.errors import BadInput
from game.core.replay import parse_replay
from game.profile.records import CHOSEN_SEED_FLAG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.replay import Replay
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.profile.profile import Profile
    from game.profile.records import Record
    from game.profile.saved_games import SavedGame


def format_full_link(setup: Setup) -> str:
    """Return a link that is equal for equal setups, whichever release wrote their replays."""
    return setup.format_link(setup.mode.options)


def is_continuation(replay: Replay, prefix: Replay) -> Coroutine[bool]:
    """Return whether `replay` passes through the final state of `prefix`, which has the same setup.

    Decoded inputs are compared, because the two logs may have different format versions.
    """
    try:
        for prefix_input, replay_input in zip(prefix.iterate_inputs(), replay.iterate_inputs()):
            _, _, prefix_action = prefix_input
            if not prefix_action:
                next_input_time, _, _ = replay_input
                return next_input_time >= prefix.time
            if prefix_input != replay_input:
                break
            yield None
    except BadInput:  # a damaged log is no evidence
        pass
    return False


class Candidate:
    """A save that may be of a finished game. `record` is that game's record, once it has been found."""

    def __init__(self, saved_game: SavedGame, replay: Replay) -> None:
        self.saved_game = saved_game
        self.replay = replay
        self.record: Record | None = None


class FinishedSaveDetector:
    """Compares the saves given to `add_save` with the replays of finished games."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.candidates_by_link: dict[str, list[Candidate]] = {}
        self.finished_texts_by_name: dict[str, list[str]] = {}

    def add_save(self, saved_game: SavedGame) -> None:
        """Make `saved_game` a candidate, unless it is damaged or its mode has no records."""
        try:
            replay = parse_replay(saved_game.replay_code, self.profile.cabinets)
        except BadInput:
            return
        if replay.setup.mode.rank:
            link = format_full_link(replay.setup)
            self.candidates_by_link.setdefault(link, []).append(Candidate(saved_game, replay))

    def list_candidates(self, replay: Replay) -> list[Candidate]:
        """Return the candidates that have the setup of `replay`, including its seed."""
        return (
            self.candidates_by_link.get(format_full_link(replay.setup), []) if self.candidates_by_link else []
        )

    def compare_record(self, record: Record, replay: Replay) -> Coroutine[None]:
        """Mark as finished each candidate that `replay`, the verified replay of `record`, continues."""
        for candidate in self.list_candidates(replay):
            saved_game = candidate.saved_game
            # With a chosen seed, a later attempt can begin with the same inputs.
            is_later_attempt = CHOSEN_SEED_FLAG in record.flags and saved_game.date > record.date
            if not is_later_attempt and (yield from is_continuation(replay, candidate.replay)):
                candidate.record = record
                self.finished_texts_by_name.setdefault(saved_game.name, []).append(saved_game.text)

    def compare_stored_replay(self, record: Record, replay_code: str) -> Coroutine[None]:
        if replay_code:
            yield from self.compare_record(record, parse_replay(replay_code, self.profile.cabinets))
        yield None

    def compare_stored_records(self) -> Coroutine[None]:
        """Compare the candidates with the profile's records and daily results, reading each table once."""
        records = self.profile.records
        daily_results = self.profile.daily_results
        unread_tables = records.build_index() if self.candidates_by_link else {}
        for candidates in self.candidates_by_link.values():
            setup = candidates[0].replay.setup
            for record in records.get_best(setup, unread_tables.pop(setup.format_table_link(), [])):
                yield from self.compare_stored_replay(record, records.get_replay_code(record))
            epoch_day = get_daily_epoch_day(setup)
            result = daily_results.get(setup.cabinet, epoch_day) if epoch_day else None
            if result and result.best:
                yield from self.compare_stored_replay(result.best, daily_results.get_replay_code(result.best))
            yield None

    def is_finished(self, saved_game: SavedGame) -> bool:
        """Return whether a compared replay continues `saved_game`."""
        return saved_game.text in self.finished_texts_by_name.get(saved_game.name, [])

    def remove_finished_saves(self) -> Coroutine[None]:
        """Delete the stored saves that were found to be finished, and write their missing tombstones.

        A game with a chosen seed gets no tombstone: those releases could give a later attempt the same id.
        """
        saved_games = self.profile.saved_games
        for candidates in self.candidates_by_link.values():
            for candidate in candidates:
                if candidate.record is None:
                    continue
                stored_game = saved_games.get(candidate.saved_game.name)
                if stored_game and self.is_finished(stored_game):
                    saved_games.remove(stored_game.name)
                if CHOSEN_SEED_FLAG not in candidate.record.flags:
                    saved_games.finished.merge(candidate.saved_game.get_game_id())
                yield None
