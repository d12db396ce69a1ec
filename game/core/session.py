"""The session: the state machine, clock, seats and result of consecutive games with one setup.

Local players make inputs through `Session.apply_input`; every other seat has a controller.
A session uses no browser API. Screens call its commands, and it calls `on_change`.
"""

from __future__ import annotations

from game.core.cabinet import COUNTDOWN_MS
from game.core.errors import BadInput
from game.core.game import NEVER
from game.core.held_inputs import HeldInputBuffer
from game.core.options import FIRST_TO
from game.core.playback import Playback
from game.core.recorder import GameRecorder
from game.core.replay import format_replay, parse_replay
from game.core.scheduler import FOREVER
from game.core.seat import Seat
from game.core.series_score import find_series_winner, format_series_score, parse_series_score
from game.core.session_clock import SessionClock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from game.core.game import Event, Game
    from game.core.scheduler import Coroutine, Scheduler, Task
    from game.core.seat import Controller
    from game.core.session_store import Ranking, SessionStore
    from game.core.setup import Setup
    from game.core.splits import ReferenceRun

    class SupportsControllers(Protocol):
        """What a session needs of a `ControllerFactory`."""

        preload: Callable[[], bool]

        def create_controllers(self, session: Session, recorder: GameRecorder) -> list[Controller | None]: ...


READY = "ready"
COUNTDOWN = "countdown"
PLAYING = "playing"
PAUSED = "paused"
OVER = "over"

COUNTDOWN_STEP_MS = COUNTDOWN_MS // 3  # the duration of each of 3, 2 and 1
MAX_LAG_MS = 500  # a timer that is later than this pauses the game, which would otherwise race to catch up
FRAME_INTERVAL_MS = 16  # the minimum interval between redraws for controllers' inputs
AUTOSAVE_INTERVAL_MS = 5000  # limits the loss in a crash; a game is also saved whenever it pauses
WIN_COUNTS_PREFIX = " wins="  # in a saved match, separates the replay code from the series score
VERDICT_BY_WINNER = {0: "won", 1: "lost", None: "draw"}
# The player names after a take-over. The recorder's setup has them, so the replay credits the player too.
TAKE_OVER_NAMES_BY_SEAT_COUNT = {1: ["a bot, then a player"], 2: ["Player", "Bot"]}
BOT_LOADING_MESSAGE = "The bot is still loading. Check your connection, and try again."


def ignore_change() -> None:
    """The `on_change` callback of a session that has no view."""


class Session:
    """Runs games of `requested_setup`, whose seed and handling options `store` resolves for each game.

    `controller_factory` fills the seats of each new game. `reference_run` is a finished game to compare
    the result with. `on_change` is called whenever there is something new to display.

    A subclass can override these hooks: `create_recorder`, `process_game_state`, `record_result`,
    `serialize`, `restore` and `save`. It changes position with `load_game` or `replace_game`.
    """

    def __init__(
        self,
        requested_setup: Setup,
        scheduler: Scheduler,
        store: SessionStore,
        controller_factory: SupportsControllers,
        reference_run: ReferenceRun | None = None,
        on_change: Callable[[], object] = ignore_change,
    ) -> None:
        self.requested_setup = requested_setup
        self.scheduler = scheduler
        self.store = store
        self.controller_factory = controller_factory
        self.reference_run = reference_run
        self.on_change = on_change

        self.state = READY
        self.win_counts = [0] * requested_setup.mode.seats
        self.first_to: int = requested_setup.values.get(FIRST_TO.name, FIRST_TO.default)
        self.bot_error = ""  # why the session paused, if a controller could not run
        self.is_superseded = False  # True once a restart is undone, which restores another session

        self.clock = SessionClock(scheduler.get_time_ms)
        self.clock_interval_ms = NEVER  # `on_change` is also called at each multiple of this game time
        self.countdown_end_time = 0
        self.held_inputs: HeldInputBuffer | None = None  # None outside a resume countdown
        self.tasks: list[Task] = []  # the clock's task, then the controllers'; empty unless running
        self.wake_timestamp = 0.0  # when the clock's task runs next
        self.save_timestamp = 0.0

        self.recorder = self.create_recorder()
        self.game = self.recorder.game
        self.seats: list[Seat] = []
        self.controlled_seats: list[Seat] = []
        self.is_spectating = False  # every seat has a controller, so the clock may wait for them
        self.was_paused = False
        self.replay_code = ""  # set when the game ends, like `verdict` and `record_ranking`
        self.verdict = ""  # "won", "lost" or "draw", for seat 0 of a match or against `reference_run`
        self.record_ranking: Ranking | None = None  # the return value of `store.record_result`
        self.load_game(self.recorder, controller_factory)

    @property
    def speed(self) -> float:
        """The ratio of game time to real time."""
        return self.clock.speed

    # Games and seats

    def create_recorder(self) -> GameRecorder:
        """Return a recorder with a new game. The constructor and `restart` call this hook."""
        return GameRecorder(self.store.resolve_setup(self.requested_setup))

    def load_game(self, recorder: GameRecorder, controller_factory: SupportsControllers) -> None:
        """Stop the clock and switch to the game in `recorder`, seated by `controller_factory`."""
        self.stop_tasks()
        self.recorder = recorder
        self.game = recorder.game
        self.game.events = []
        self.assign_controllers(controller_factory.create_controllers(self, recorder))
        self.was_paused = False
        self.replay_code = ""
        self.verdict = ""
        self.record_ranking = None
        self.clock.set_game_time(self.game.time)
        self.held_inputs = None
        self.countdown_end_time = 0

    def replace_game(self, game: Game) -> None:
        """Roll back to `game`, keeping the clock, seats and state. The caller updates the input log."""
        self.recorder.game = game
        self.game = game
        game.events = []
        self.wake_clock(game.time)

    def assign_controllers(self, controllers: list[Controller | None]) -> None:
        """Replace the seats, while the clock is stopped. None in `controllers` is a local player."""
        self.seats = [Seat(controller) for controller in controllers]
        self.controlled_seats = [seat for seat in self.seats if seat.controller]
        self.is_spectating = len(self.controlled_seats) == len(self.seats)

    def list_local_seats(self) -> list[int]:
        """Return the indexes of the seats of local players."""
        return [index for index, seat in enumerate(self.seats) if not seat.controller]

    def vacate_first_seat(self) -> None:
        """Remove the controller of seat 0. The other seats keep their pending inputs."""
        self.recorder.setup = self.recorder.setup.with_player_names(
            TAKE_OVER_NAMES_BY_SEAT_COUNT[len(self.seats)]
        )
        self.seats[0] = Seat(None)
        self.controlled_seats = [seat for seat in self.seats if seat.controller]
        self.is_spectating = False

    def get_series_winner(self) -> int | None:
        """Return the seat that has won the series, or None while that is undecided."""
        return find_series_winner(self.win_counts, self.first_to)

    def is_running(self) -> bool:
        """Return whether the game is being played or counted down to."""
        return self.state in (PLAYING, COUNTDOWN)

    # Commands

    def start(self, with_countdown: bool = False) -> None:
        """Start the clock. Game time never decreases, so a countdown is a clock that is set back."""
        self.stop_tasks()
        self.countdown_end_time = max(self.game.time, 0)
        start_time = self.countdown_end_time - COUNTDOWN_MS if with_countdown else self.game.time
        self.clock.set_game_time(start_time)
        self.state = COUNTDOWN if start_time < self.countdown_end_time else PLAYING
        self.held_inputs = HeldInputBuffer() if with_countdown and self.game.time >= 0 else None
        self.bot_error = ""
        self.save_timestamp = self.clock.origin_timestamp
        self.wake_timestamp = self.clock.origin_timestamp
        self.tasks = [self.scheduler.start(self.run_clock())]
        for seat in self.controlled_seats:
            seat.task = self.scheduler.start(self.run_controller(seat))
            self.tasks.append(seat.task)
        self.on_change()

    def resume(self) -> None:
        """Start the clock after a pause, with a countdown if a local player needs one."""
        needs_countdown = self.requested_setup.cabinet.resume_count_in or len(self.seats) > 1
        self.start(needs_countdown and not self.is_spectating)

    def pause(self) -> None:
        """Advance a running game to the current time and pause it, unless that ends it."""
        if self.tasks:
            self.apply_input(0, "", self.scheduler.get_time_ms())
        if self.tasks:
            self.force_pause()

    def force_pause(self) -> None:
        """Pause and save the game without advancing it to the clock's time."""
        self.stop_tasks()
        self.release_inputs()
        self.was_paused = self.was_paused or self.game.time > 0
        self.state = PAUSED
        self.save()
        self.on_change()

    def pause_with_error(self, message: str) -> None:
        """Pause because a controller cannot run. `message` is shown to the player."""
        self.bot_error = message
        self.force_pause()

    def restart(self) -> None:
        """Start a new game. An unfinished one is archived, so that the restart can be undone."""
        if self.state != OVER and not self.is_spectating:
            has_progress = self.game.time > 0 or self.recorder.log.has_inputs()
            self.store.archive_restarted_game(self.serialize_save() if has_progress else "")
        if self.get_series_winner() is not None:
            self.win_counts = [0] * len(self.seats)
        self.load_game(self.create_recorder(), self.controller_factory)
        self.start()

    def take_over(self) -> None:
        """Give seat 0 to a local player, and resume at normal speed."""
        self.vacate_first_seat()
        self.release_inputs()
        self.clock.speed = 1
        self.resume()

    def resign(self, seat: int) -> None:
        """End the game with the "finish" action of `seat`."""
        self.recorder.apply_input(max(self.game.time, 0), seat, "finish")
        self.process_game_state()

    def set_speed(self, speed: float) -> None:
        """Set the ratio of game time to real time."""
        self.clock.speed = speed
        self.clock.set_game_time(self.game.time)
        self.wake_clock(self.game.time)

    def create_checkpoint(self) -> Callable[[], None]:
        """Return a function that reverts later inputs, for a key that turns out to begin a shortcut."""
        recorder = self.recorder
        game = self.game.copy()
        log_length = len(recorder.log.encoded)
        last_entry_time = recorder.log.last_entry_time

        def restore_checkpoint() -> None:
            if self.recorder is recorder and self.tasks and not self.controlled_seats:
                recorder.log.encoded[log_length:] = b""
                recorder.log.last_entry_time = last_entry_time
                self.replace_game(game)
                self.release_inputs()

        return restore_checkpoint

    # Persistence

    def serialize(self) -> str:
        """Return the text from which `restore` rebuilds the game."""
        return format_replay(self.recorder)

    def serialize_save(self) -> str:
        """Return the result of `serialize`, followed by the series score if any game has been won."""
        series_score = format_series_score(self.win_counts)
        return self.serialize() + (WIN_COUNTS_PREFIX + series_score if series_score else "")

    def restore(self, text: str) -> Coroutine[None]:
        """Load `text`, a result of `serialize_save`, as a paused game. Raises `BadInput`."""
        replay_code, _, series_score = text.partition(WIN_COUNTS_PREFIX)
        playback = Playback(parse_replay(replay_code, [self.requested_setup.cabinet]))
        recorder = yield from playback.resume_recording()
        if recorder.game.outcome:
            raise BadInput("That game has ended.")
        self.win_counts = parse_series_score(series_score, len(self.win_counts))
        self.load_game(recorder, self.controller_factory)
        if self.is_spectating:  # such a game is saved only after a take-over
            self.vacate_first_seat()
        self.release_inputs()
        self.state = PAUSED
        self.was_paused = True

    def continue_series(self, series_score: str) -> None:
        """Adopt `series_score`, from a session that this one replaces, if it is later and undecided."""
        try:
            win_counts = parse_series_score(series_score, len(self.win_counts))
        except BadInput:
            return  # it belongs to a mode with another seat count
        if sum(win_counts) > sum(self.win_counts) and find_series_winner(win_counts, self.first_to) is None:
            self.win_counts = win_counts

    def save(self) -> None:
        """Persist the unfinished game, unless only controllers play it."""
        if not self.is_spectating:
            self.store.save(self.serialize_save())

    # Inputs

    def apply_input(self, seat: int, action: str, timestamp: float) -> None:
        """Advance the game to `timestamp`, and apply `action` unless it is "". The caller redraws."""
        if timestamp > self.wake_timestamp + MAX_LAG_MS and not self.is_spectating:
            self.force_pause()
            return
        time = self.clock.to_game_time(timestamp)
        if (
            self.controlled_seats
            and not self.is_spectating
            and not self.controller_factory.preload()
            and time >= self.countdown_end_time
        ):
            self.pause_with_error(BOT_LOADING_MESSAGE)
            return
        if self.held_inputs is not None:
            if time < self.countdown_end_time:
                self.held_inputs.add_input(self.recorder, time, seat, action)
                return
            self.held_inputs.flush(self.recorder, self.countdown_end_time)
            self.held_inputs = None
        if self.controlled_seats:
            time = self.apply_due_inputs(time)
        self.recorder.apply_input(time, seat, action)
        self.process_game_state()
        if action:
            # Events are rendered from the timer, so that they do not delay the key's response.
            self.wake_clock(time if self.game.events else self.game.due)

    def apply_due_inputs(self, time: int) -> int:
        """Apply controllers' inputs that are due by `time`, in order. Return the time to advance to."""
        while not self.is_spectating or all([seat.pending_input for seat in self.controlled_seats]):
            due_inputs = [
                (seat.pending_input[0], index)
                for index, seat in enumerate(self.seats)
                if seat.pending_input and seat.pending_input[0] <= time
            ]
            if not due_inputs:
                return time
            _, index = min(due_inputs)
            seat = self.seats[index]
            assert seat.pending_input and seat.task
            self.recorder.apply_input(*seat.pending_input)
            seat.pending_input = None
            seat.task.wake()
        self.clock.limit_lead(time - self.game.time, MAX_LAG_MS)  # a controller is still computing
        return self.game.time

    def release_inputs(self) -> None:
        """Release the inputs that local players hold. Controllers release their own."""
        if self.held_inputs is not None:
            self.held_inputs.clear()
        for seat in self.list_local_seats():
            self.recorder.release_inputs(seat)

    # Tasks

    def run_controller(self, seat: Seat) -> Coroutine[None]:
        """Iterate the controller of `seat`. A pause cancels this, but keeps the controller and its input."""
        assert seat.controller
        while True:
            while seat.pending_input:
                yield FOREVER
            yielded = next(seat.controller)
            if not isinstance(yielded, tuple):
                yield yielded
                continue
            seat.pending_input = yielded
            input_time, _, _ = yielded
            self.apply_input(0, "", self.scheduler.get_time_ms())
            self.wake_clock(input_time if seat.pending_input else self.game.time, FRAME_INTERVAL_MS)
            yield None

    def retry_after_resume(self, send_request: Callable[[], Coroutine[Any]]) -> Coroutine[Any]:
        """Return the result of `send_request()`. `BadInput` pauses the session, and resuming retries."""
        while True:
            tasks = self.tasks
            try:
                return (yield from send_request())
            except BadInput as error:
                if self.tasks is not tasks:  # the request predates the latest resume
                    continue
                self.pause_with_error(str(error))
            yield FOREVER

    def run_clock(self) -> Coroutine[None]:
        """Advance the game, and sleep until the next time at which anything can change."""
        while True:
            timestamp = self.scheduler.get_time_ms()
            self.apply_input(0, "", timestamp)
            if not self.tasks:
                return
            time = self.clock.to_game_time(timestamp)
            self.state = COUNTDOWN if time < self.countdown_end_time else PLAYING
            self.on_change()
            if timestamp > self.save_timestamp + AUTOSAVE_INTERVAL_MS:
                self.save_timestamp = timestamp
                self.save()
            min_delay_ms = FRAME_INTERVAL_MS if self.is_spectating else 0
            self.wake_timestamp = self.clock.to_timestamp(self.get_next_change_time(time), min_delay_ms)
            yield self.wake_timestamp

    def get_next_change_time(self, time: int) -> int:
        """Return the first game time after `time` at which the game or its display can change."""
        if time < self.countdown_end_time:
            return time + (self.countdown_end_time - time - 1) % COUNTDOWN_STEP_MS + 1
        next_tick_time = time + self.clock_interval_ms - time % self.clock_interval_ms
        input_times = [seat.pending_input[0] for seat in self.controlled_seats if seat.pending_input]
        return min([self.game.due, next_tick_time] + input_times)

    def get_countdown_number(self) -> int:
        """Return the number that the countdown shows: 3, 2, 1, or 0 outside a countdown."""
        if self.state != COUNTDOWN:
            return 0
        remaining_ms = self.countdown_end_time - self.clock.to_game_time(self.scheduler.get_time_ms())
        return max(0, (remaining_ms + COUNTDOWN_STEP_MS - 1) // COUNTDOWN_STEP_MS)

    def wake_clock(self, time: int, min_delay_ms: int = 0) -> None:
        """Run the clock task by game time `time`, but no sooner than `min_delay_ms` from now."""
        timestamp = self.clock.to_timestamp(time, min_delay_ms)
        if self.tasks and timestamp < self.wake_timestamp:
            self.wake_timestamp = max(timestamp, self.scheduler.get_time_ms())
            self.tasks[0].wake(self.wake_timestamp)

    def stop_tasks(self) -> None:
        """Cancel the tasks of the clock and the controllers. The state does not change."""
        tasks = self.tasks
        self.tasks = []
        for task in tasks:
            task.cancel()

    # Results

    def process_game_state(self) -> None:
        """End the session's game if it has an outcome. This hook runs after each input and clock tick."""
        game = self.game
        if not game.outcome or self.state == OVER:
            return
        self.stop_tasks()
        self.state = OVER
        self.replay_code = format_replay(self.recorder)
        if len(self.seats) > 1:
            self.verdict = VERDICT_BY_WINNER[game.winner]
            if game.winner is not None:
                self.win_counts[game.winner] += 1
        elif self.reference_run:
            self.verdict = self.reference_run.get_verdict(game)
        self.record_result()
        self.on_change()

    def record_result(self) -> None:
        """Store the finished game. This hook runs once, before `on_change` reports the end."""
        self.record_ranking = self.store.record_result(self.recorder, self.replay_code, self.was_paused)

    def drain_events(self) -> list[Event]:
        """Remove and return the game's events since the last call."""
        events = self.game.events or []
        drained_events = events[:]
        events.clear()  # in place, because the sides of a match share the list
        return drained_events
