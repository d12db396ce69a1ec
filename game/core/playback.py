"""Playback, verification and seeking of replays. Long operations are coroutines for the scheduler."""

from __future__ import annotations

from game.core.errors import BadInput
from game.core.formatting import format_duration
from game.core.input_log import InputLog, decode_entries
from game.core.recorder import GameRecorder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.core.game import Game, TimedInput
    from game.core.replay import Replay
    from game.core.scheduler import Coroutine

KEYFRAME_INTERVAL_COUNT = 64  # bounds the memory of a long replay
MAX_GAME_MS_PER_YIELD = 2000


class Keyframe:
    """A snapshot of a playback, from which a seek can start."""

    def __init__(self, game: Game, log_offset: int, last_entry_time: int) -> None:
        self.game = game
        self.log_offset = log_offset
        self.last_entry_time = last_entry_time


class Playback:
    """A game that is driven by the input log of `replay`."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.game: Game = replay.setup.mode.start(replay.setup)
        if replay.is_abandoned:
            self.game.abandon_at(replay.time)
        self.log_offset = replay.first_entry_offset  # of the next entry
        self.last_entry_time = self.game.time  # of the entry before `log_offset`
        self.keyframes = [self.create_keyframe()]

    def create_keyframe(self) -> Keyframe:
        return Keyframe(self.game.copy(), self.log_offset, self.last_entry_time)

    def decode_remaining_entries(self) -> Iterator[tuple[int, int, str, int]]:
        return decode_entries(self.replay.log, self.replay.codes, self.log_offset, self.last_entry_time)

    def advance_to(self, end_time: int, stop_offset: int = -1) -> Coroutine[None]:
        """Play to `end_time`. Entries from the log offset `stop_offset` on are not applied."""
        game = self.game
        for time, seat, action, next_offset in self.decode_remaining_entries():
            if time > end_time or game.outcome or self.log_offset == stop_offset:
                break
            self.log_offset = next_offset
            self.last_entry_time = time
            game.apply_input(time, seat, action)
            yield None
        while game.time < end_time and not game.outcome:
            game.advance(min(end_time, game.time + MAX_GAME_MS_PER_YIELD))
            yield None

    def verify(self) -> Coroutine[None]:
        """Play to the end, storing keyframes. Raise BadInput unless that gives the claimed time and score."""
        replay = self.replay
        game = self.game
        interval_ms = max(MAX_GAME_MS_PER_YIELD, replay.time // KEYFRAME_INTERVAL_COUNT)
        for time in list(range(game.time + interval_ms, replay.time, interval_ms)) + [replay.time]:
            yield from self.advance_to(time)
            self.keyframes.append(self.create_keyframe())
        if game.score != replay.score or game.time != replay.time:
            claimed = f"{replay.score} in {format_duration(replay.time)}"
            actual = f"{game.score} in {format_duration(game.time)}"
            raise BadInput(f"The replay claims a score of {claimed}, but its actions give {actual}.")
        if self.log_offset < len(replay.log):
            raise BadInput("The replay is damaged: its actions go on after its end.")

    def verify_complete(self) -> Coroutine[Game]:
        """Verify the replay and return the final state. Raise BadInput if the game has not ended."""
        yield from self.verify()
        if not self.game.outcome:
            raise BadInput("The replay stops before its game ends.")
        return self.game

    def seek(self, time: int) -> Coroutine[Playback]:
        """Return a new playback at `time`, played from the latest keyframe that is not after it."""
        playback = Playback(self.replay)
        start = self.keyframes[0]
        for keyframe in self.keyframes:
            if keyframe.game.time <= time:
                start = keyframe
        playback.game = start.game.copy()
        playback.log_offset = start.log_offset
        playback.last_entry_time = start.last_entry_time
        yield from playback.advance_to(time)
        return playback

    def iterate_inputs(self) -> Iterator[TimedInput]:
        """Yield the remaining inputs without applying them, and then an empty action at the end time."""
        yield from self.replay.iterate_inputs(self.log_offset, self.last_entry_time)

    def resume_recording(self) -> Coroutine[GameRecorder]:
        """Verify an unfinished replay, and return a recorder that continues it in the current log format."""
        replay = self.replay
        log = InputLog(replay.setup)
        is_current_format = replay.first_entry_offset > 0 and replay.codes == log.codes
        if is_current_format:
            yield from self.verify()
            log.encoded = bytearray(replay.log)
            log.last_entry_time = self.last_entry_time
        else:
            for time, seat, action in self.iterate_inputs():
                if action:
                    log.append(time, seat, action)
                yield None
            yield from self.verify()
        return GameRecorder(replay.setup, self.game, log)
