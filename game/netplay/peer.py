"""One end of an online match: the handshake, the status and received messages. See docs/netplay.md."""

from __future__ import annotations

from game.core.game import NEVER
from game.core.options import MAX_FIRST_TO
from game.core.player_names import normalize_player_name
from game.netplay import status
from game.netplay.checksum import compute_rules_fingerprint, get_online_actions
from game.netplay.clock import GameClock
from game.netplay.connections import Connections
from game.netplay.match import GUEST_SEAT, HOST_SEAT, Match
from game.netplay.protocol import (
    ABSENT,
    Bye,
    Hello,
    Identity,
    ProtocolError,
    RateLimiter,
    Sync,
    is_valid_token,
    parse_message,
    require_range,
)
from game.netplay.rollback import MAX_PREDICTION_MS, RollbackEngine
from game.netplay.sender import SAVE_INTERVAL_MS, Sender
from game.netplay.timeouts import Timeouts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from game.core.game import Event, Game
    from game.core.setup import Setup
    from game.netplay.connections import Channel
    from game.netplay.match import RoundReplay


RESUME_COUNTDOWN_MS = 1500
MAX_PAUSE_SEQUENCE_STEP = 1000


class Peer:
    """The protocol state of one player. No method blocks, and no received text raises.

    `setup` holds a seed and the local player's handling, in the first seat's options. The host's seed and
    rules apply. `token` is a random hexadecimal secret that identifies this player on a reconnect. `clock`
    returns monotonic milliseconds. `save(state)` must persist `state` before it returns.
    """

    def __init__(
        self,
        setup: Setup,
        is_host: bool,
        name: str,
        token: str,
        clock: Callable[[], float],
        channel: Channel,
        save: Callable[[str], None],
        first_to: int = 1,
    ) -> None:
        if setup.mode.seats != 2 or setup["seed"] is None:
            raise ValueError("setup must have two seats and a seed.")
        if not is_valid_token(token) or not 1 <= first_to <= MAX_FIRST_TO:
            raise ValueError(f"token must be 16 to 64 hexadecimal digits, and first_to 1 to {MAX_FIRST_TO}.")
        self.is_host = is_host
        self.local_seat = HOST_SEAT if is_host else GUEST_SEAT
        self.remote_seat = 1 - self.local_seat
        self.failure = ""
        self.failure_detail = ""
        fingerprint = compute_rules_fingerprint(setup)
        identity = Identity(
            token, normalize_player_name(name), setup.format_link(setup.mode.options), fingerprint, first_to
        )
        self.match = Match(setup, self.local_seat, identity)
        self._actions = get_online_actions(setup)
        self._clock = clock
        self._clock_origin = clock()
        self._game_clock = GameClock()
        self._rate_limiter = RateLimiter()
        self._connections = Connections(channel)
        self._timeouts = Timeouts(self.match, is_host)
        self._sender = Sender(self.match, self._actions, self._connections, self._game_clock, save)
        self._is_running = False
        self._resume_time: int | None = None
        self._max_frontier_recovery_ms = 0
        self._replay_round_number = 0
        self._new_replays: list[RoundReplay] = []
        self._is_catching_up = False  # after `restore`, until play resumes

    def restore(self, state: str) -> Iterator[None]:
        """Load the last saved `state`. Exhaust this coroutine before any other call. Raises `BadInput`."""
        yield from self.match.restore(state)
        # The state is saved before any input is sent, but its frontier can be this much out of date.
        self._max_frontier_recovery_ms = SAVE_INTERVAL_MS
        self._is_catching_up = True
        if not self.match.is_round_active():
            self._record_replay()  # the saved inputs can finish a round that was not yet confirmed

    # Transport events

    def handle_signaling_open(self) -> None:
        self._timeouts.is_signaling_open = True

    def handle_signaling_close(self) -> None:
        """Start the timeout within which the transport must reach the signaling server again."""
        if self._timeouts.is_signaling_open:
            self._timeouts.is_signaling_open = False
            self._timeouts.signaling_loss_time = self._get_time()

    def handle_transport_failure(self, failure: str) -> None:
        """Close with `failure` before the first handshake. Later, the reconnect timeout applies instead."""
        if self.match.remote is None:
            self._close(failure)

    def handle_open(self, connection_id: int) -> None:
        if self.failure or self._connections.drop_if_outdated(connection_id):
            return
        self._timeouts.is_signaling_open = True
        if self.is_host:
            self._connections.add_pending(connection_id)
        else:  # a guest dials, so it has one connection at a time and sends the first hello
            self._connections.disconnect_all()
            self._connections.add_pending(connection_id)
            self._sender.send_hello(connection_id)

    def handle_close(self, connection_id: int) -> None:
        self._connections.remove(connection_id)

    def handle_message(self, connection_id: int, text: object) -> None:
        if self.failure:
            return
        now = self._advance_clock()
        if connection_id in self._connections.pending_ids:
            self._connections.pending_ids.remove(connection_id)
            if not self._connections.drop_if_outdated(connection_id):
                self._handle_first_message(now, connection_id, text)
        elif connection_id == self._connections.active_id:
            try:
                self._rate_limiter.count_message(now)
                message = parse_message(text)
                if isinstance(message, Hello):
                    raise ProtocolError("Received a second hello on one connection.")
                if isinstance(message, Bye):
                    self._handle_bye(message)
                else:
                    self._handle_sync(now, message)
            except ProtocolError as error:
                self._close(error.failure, error.detail)

    # The local player

    def apply_local_input(self, action: str, timestamp: float | None = None) -> None:
        """Apply `action` to the predicted game at once. It is sent by the next `update`.

        `timestamp` is the clock's value when the input occurred; by default, its current value.
        """
        self._advance_clock(timestamp)
        engine = self.match.engine
        if engine is None or action not in self._actions:
            return
        if self._is_running or (self._resume_time is not None and engine.predicted.has_input_queue):
            engine.add_local_input(action)
            self._sender.mark_changed()

    def set_ready(self) -> None:
        """Agree to the first round, the next round or a rematch."""
        if self.match.remote and not self.match.is_round_active() and not self.failure:
            self.match.ready_rounds[self.local_seat] = self.match.round_number + 1
            self._sender.mark_changed()
            self._start_round_if_ready(self._advance_clock() + self._game_clock.get_one_way_ms())

    def set_paused(self, is_paused: bool) -> None:
        """Pause or resume both peers. This saves and sends at once, because the page may be closing."""
        now = self._advance_clock()
        if self.match.is_round_active() and is_paused != self._is_paused() and not self.failure:
            self.match.pause_sequence += 1
            self._sender.mark_changed()
            self._sender.send_sync(now)

    def leave(self) -> None:
        """Abandon the match. An unfinished round is nobody's win."""
        self._close(status.LEFT)

    def update(self) -> None:
        """Advance time, roll back if necessary, send, and check timeouts."""
        if self.failure:
            return
        now = self._advance_clock()
        if now >= self._timeouts.get_deadline():
            self._close(self._timeouts.get_failure())
            return
        engine = self.match.engine
        if engine and self.match.is_round_active():
            if engine.frontiers[self.remote_seat] >= engine.get_local_time():
                self._confirm_inputs(engine)
            engine.update_prediction()
        if now >= self._sender.get_next_send_time(self._is_running):
            self._sender.send_sync(now)
        if self._sender.needs_offline_save():
            self._sender.save_state()

    # Queries

    @property
    def is_signaling_open(self) -> bool:
        return self._timeouts.is_signaling_open

    def get_status(self) -> str:
        match = self.match
        if self.failure:
            return status.CLOSED
        if match.remote is None:
            return status.CONNECTING
        if not self._is_connected(self._get_time()):
            return status.RECONNECTING
        if match.engine is None:
            return status.LOBBY
        if not match.is_round_active():
            return status.MATCH_OVER if match.is_decided() else status.ROUND_OVER
        if self._is_paused():
            return status.PAUSED
        return status.PLAYING if self._is_running else status.RESUMING

    def get_game(self) -> Game | None:
        """Return the game to draw: a new object after each rollback. Its outcome is not a result."""
        engine = self.match.engine
        if engine is None:
            return None
        return engine.predicted

    def get_result(self) -> Game | None:
        """Return the current round's final state, once it is confirmed."""
        engine = self.match.engine
        if engine is None or self.match.is_round_active() or self.failure == status.DESYNC:
            return None
        return engine.confirmed.game

    def get_names(self) -> list[str]:
        """Return the names by seat, as unescaped text."""
        names = ["", ""]
        names[self.local_seat] = self.match.local.name
        names[self.remote_seat] = self.match.remote.name if self.match.remote else ""
        return names

    def is_accepting_input(self) -> bool:
        """Return whether the game clock is running, which it is during the opening countdown too."""
        return self._is_running

    def is_ready(self, seat: int) -> bool:
        return self.match.ready_rounds[seat] > self.match.round_number

    def get_round_trip_ms(self) -> int | None:
        return self._game_clock.round_trip_ms

    def get_countdown_ms(self) -> int:
        """Return the time until play resumes or, in any other status, until the next timeout."""
        if self.get_status() == status.RESUMING:
            now = self._get_time()
            return RESUME_COUNTDOWN_MS if self._resume_time is None else max(0, self._resume_time - now)
        return max(0, self._timeouts.get_deadline() - self._get_time())

    def get_wake_delay_ms(self) -> int | None:
        """Return the time until `update` is next due, or None once closed. Any other call can change it."""
        if self.failure:
            return None
        now = self._get_time()
        wake_time = min(self._timeouts.get_deadline(), self._sender.get_next_send_time(self._is_running))
        engine = self.match.engine
        if self._sender.needs_offline_save():
            return 0
        if engine and self.match.is_round_active():
            if engine.needs_rollback:
                return 0
            due = engine.predicted.due
            if self._is_running and due <= engine.frontiers[self.remote_seat] + MAX_PREDICTION_MS:
                wake_time = min(wake_time, self._game_clock.last_step_time + due - engine.get_local_time())
            elif not self._is_running and self._resume_time is not None:
                wake_time = min(wake_time, self._resume_time)
        return max(0, wake_time - now)

    def take_events(self) -> list[Event]:
        """Return the game events that no earlier call returned."""
        engine = self.match.engine
        if engine is None:
            return []
        events = engine.new_events[:]
        engine.new_events.clear()
        return [] if self._is_catching_up else events

    def take_replays(self) -> list[RoundReplay]:
        """Return the replays of the rounds finished or abandoned since the previous call.

        After `restore`, the current round's replay can be returned again: store it by its round number.
        """
        replays = self._new_replays
        self._new_replays = []
        return replays

    # Time

    def _get_time(self) -> int:
        return int(self._clock() - self._clock_origin)

    def _is_connected(self, now: int) -> bool:
        return self._connections.active_id is not None and not self._timeouts.is_remote_silent(now)

    def _is_paused(self) -> bool:
        return self.match.pause_sequence % 2 == 1

    def _advance_clock(self, timestamp: float | None = None) -> int:
        """Advance the local frontier to `timestamp` if the round is running, and return the real time."""
        if timestamp is None:
            timestamp = self._clock()
        now = max(int(timestamp - self._clock_origin), self._game_clock.last_step_time)
        step_ms = self._game_clock.take_step_ms(now)
        engine = self.match.engine
        if (
            engine is None
            or self.failure
            or engine.confirmed.game.outcome
            or self._is_paused()
            or not self._is_connected(now)
        ):
            self._is_running = False
            self._resume_time = None
        elif self._is_running:
            if engine.advance_local_time(step_ms):
                self._timeouts.last_progress_time = now
        elif self._resume_time is None:
            self._resume_time = now + RESUME_COUNTDOWN_MS
        elif now >= self._resume_time:
            self._is_running = True
            self._is_catching_up = False
            self._game_clock.skew_ms = 0
            for action in engine.predicted.releases(self.local_seat):  # their key-up events were ignored
                engine.add_local_input(action)
                self._sender.mark_changed()
        return now

    # Receiving

    def _handle_first_message(self, now: int, connection_id: int, text: object) -> None:
        try:
            message = parse_message(text)
            if isinstance(message, Bye) and not self.is_host:
                self._handle_bye(message)
            elif isinstance(message, Hello):
                self._handle_hello(now, connection_id, message)
            else:
                raise ProtocolError("The first message must be hello.")
        except ProtocolError as error:
            self._connections.close_with_bye(connection_id, error.failure)
            # A third party's connection must not end the host's match.
            if not self.is_host or (self.match.remote is None and error.failure == status.RULES_MISMATCH):
                self._close(error.failure, error.detail)

    def _handle_hello(self, now: int, connection_id: int, hello: Hello) -> None:
        match = self.match
        if match.remote is None:
            require_range("round_number", hello.round_number, 0, 0)
            match.accept_remote(hello.identity)
            self._timeouts.last_progress_time = now
        elif hello.identity.token != match.remote.token:
            raise ProtocolError("Unknown token.", status.MATCH_FULL if self.is_host else status.HOST_LEFT)
        match.check_fingerprint(hello.identity)
        self._rate_limiter.count_message(now)
        engine = match.engine
        if engine:
            input_count = len(engine.inputs[self.local_seat])
            if hello.round_number == match.round_number:
                time = engine.get_local_time()
                require_range("input_count", hello.input_count, 0, input_count)
                require_range("frontier", hello.frontier, -NEVER, time + self._max_frontier_recovery_ms)
                engine.frontiers[self.local_seat] = max(time, hello.frontier)
                self._sender.sent_input_count = hello.input_count
            else:
                self._sender.sent_input_count = 0 if hello.round_number < match.round_number else input_count
        if self._connections.active_id is not None:
            self._connections.close_with_bye(self._connections.active_id, status.REPLACED)
        self._connections.active_id = connection_id
        self._max_frontier_recovery_ms = 0
        self._timeouts.last_receive_time = now
        self._game_clock.remote_clock_offset = None
        self._sender.has_unsent_changes = True
        self._sender.save_state()
        if self.is_host:
            self._sender.send_hello(connection_id)

    def _handle_bye(self, bye: Bye) -> None:
        self._connections.active_id = None
        left_failure = status.GUEST_LEFT if self.is_host else status.HOST_LEFT
        self._close(left_failure if bye.failure == status.LEFT else bye.failure)

    def _handle_sync(self, now: int, sync: Sync) -> None:
        match = self.match
        require_range("ready_round", sync.ready_round, 0, match.round_number + 1)
        require_range(
            "pause_sequence", sync.pause_sequence, 0, match.pause_sequence + MAX_PAUSE_SEQUENCE_STEP
        )
        self._timeouts.last_receive_time = now
        self._game_clock.record_timestamps(now, sync.timestamp, sync.echo)
        match.pause_sequence = max(match.pause_sequence, sync.pause_sequence)
        match.ready_rounds[self.remote_seat] = sync.ready_round
        self._start_round_if_ready(now)
        require_range("round_number", sync.round_number, 0, match.round_number)
        engine = match.engine
        if engine is None or sync.round_number < match.round_number:
            return
        if match.is_round_active():
            input_count = len(engine.inputs[self.remote_seat])
            require_range("first_input_index", sync.first_input_index, input_count, input_count)
            inputs = [
                (time, self._actions[require_range("action index", index, 0, len(self._actions) - 1)])
                for time, index in sync.inputs
            ]
            engine.add_remote_inputs(inputs, sync.frontier)
            if self._is_running:
                self._game_clock.record_game_times(engine.get_local_time(), sync.frontier)
            self._confirm_inputs(engine)
        # The sender cannot have confirmed more than this peer has now, so a missing checksum is a mismatch.
        index = require_range("checksum_index", sync.checksum_index, ABSENT)
        if index != ABSENT and engine.checksums[index : index + 1] != [sync.checksum]:
            raise ProtocolError(f"State checksum {index} differs.", status.DESYNC)

    # Rounds

    def _start_round_if_ready(self, start_time: int) -> None:
        if self.is_ready(HOST_SEAT) and self.is_ready(GUEST_SEAT) and not self.match.is_round_active():
            self.match.start_round()
            self._sender.sent_input_count = 0
            self._is_running = False
            self._resume_time = start_time
            self._sender.mark_changed()

    def _confirm_inputs(self, engine: RollbackEngine) -> None:
        engine.confirm_inputs()
        if engine.confirmed.game.outcome:
            self._record_replay()
            self._sender.mark_changed()

    def _record_replay(self) -> None:
        if self.match.engine and self._replay_round_number < self.match.round_number:
            self._replay_round_number = self.match.round_number
            self._new_replays.append(self.match.create_replay())

    def _close(self, failure: str, detail: str = "") -> None:
        if self.failure:
            return
        if self._connections.active_id is not None:
            if failure == status.LEFT:
                self._sender.send_sync(self._get_time())  # lets the remote peer confirm a finished round
            if failure in status.REMOTE_FAILURES:
                self._connections.close_with_bye(self._connections.active_id, failure)
        self.failure = failure
        self.failure_detail = detail
        self._connections.active_id = None
        self._is_running = False
        if failure != status.REPLACED:  # the other tab continues the round
            self._record_replay()
