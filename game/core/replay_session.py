"""A session that plays a replay back, with seeking and single steps."""

from __future__ import annotations

from game.core.controller import LOCAL_PLAYERS
from game.core.playback import Playback
from game.core.recorder import GameRecorder
from game.core.scheduler import FOREVER
from game.core.session import OVER, PAUSED, Session
from game.core.session_store import SessionStore
from game.core.splits import bisect_milestones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.controller import Controller
    from game.core.replay import Replay
    from game.core.scheduler import Coroutine, Scheduler, Task


def create_replay_controller(playback: Playback) -> Controller:
    """Yield the remaining inputs of `playback`, for all seats."""
    yield from playback.iterate_inputs()
    while True:  # only an invalid replay gets here, and its verification reports that
        yield FOREVER


class ReplaySession(Session):
    """Plays `replay` after the first `seek`.

    Playback need not wait for `playback.verify_complete()`, which also builds the index for fast seeks.
    """

    def __init__(self, replay: Replay, scheduler: Scheduler) -> None:
        self.replay = replay
        self.playback = Playback(replay)
        self.seek_task: Task | None = None
        self.seek_time = 0  # the target of the latest seek
        self.should_play_after_seek = False
        self.next_input_time = 0  # of the first input after `seek_time`
        super().__init__(replay.setup, scheduler, SessionStore(), LOCAL_PLAYERS)

    def get_position_ms(self) -> int:
        """Return the game time, or the target of the seek in progress."""
        return self.seek_time if self.seek_task else self.game.time

    def seek(self, time: int, should_play: bool) -> None:
        """Start moving to game time `time`, clamped to the replay. Play from there if `should_play`."""
        self.stop_tasks()
        self.seek_time = max(0, min(time, self.replay.time))
        self.should_play_after_seek = should_play
        self.seek_task = self.scheduler.start(self.run_seek())

    def run_seek(self) -> Coroutine[None]:
        playback = yield from self.playback.seek(self.seek_time)
        self.load_game(GameRecorder(self.replay.setup, playback.game), LOCAL_PLAYERS)
        self.assign_controllers([create_replay_controller(playback)])
        self.next_input_time, _, _ = next(playback.iterate_inputs())
        self.state = OVER if playback.game.outcome else PAUSED
        if self.should_play_after_seek and self.state != OVER:
            self.start()
        self.on_change()

    def stop_tasks(self) -> None:
        super().stop_tasks()
        if self.seek_task:
            self.seek_task.cancel()
            self.seek_task = None

    def is_playing(self) -> bool:
        """Return whether the replay is playing, or will be when the seek in progress ends."""
        return self.should_play_after_seek if self.seek_task else bool(self.tasks)

    def pause(self) -> None:
        if self.is_playing():
            self.seek(self.get_position_ms(), False)

    def toggle_playback(self) -> None:
        """Pause or play. At the end of the replay, play from the start."""
        has_ended = self.get_position_ms() >= self.replay.time
        self.seek(0 if has_ended else self.get_position_ms(), not self.is_playing())

    def step_forward(self) -> None:
        """Seek to the next input or game deadline."""
        self.seek(max(min(self.next_input_time, self.game.due), self.get_position_ms() + 1), False)

    def step_backward(self) -> None:
        """Seek to the previous milestone, such as a locked piece or eaten food."""
        milestones = self.game.list_milestones()
        earlier_count = bisect_milestones(milestones, 0, self.get_position_ms())
        self.seek(milestones[earlier_count - 1][0] if earlier_count else 0, False)
