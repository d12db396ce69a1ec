"""The session of an online match, in which the remote peer is the controller of one seat."""

from __future__ import annotations

from game.core.cabinet import COUNTDOWN_MS
from game.core.controller import LOCAL_PLAYERS
from game.core.scheduler import FOREVER
from game.core.session import COUNTDOWN, COUNTDOWN_STEP_MS, OVER, PAUSED, PLAYING, READY, Session
from game.core.session_store import SessionStore
from game.netplay import status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from game.core.game import Event, Game
    from game.core.scheduler import Coroutine, Scheduler, Task
    from game.netplay.match import RoundReplay
    from game.netplay.peer import Peer

    class Transport(Protocol):
        """The signaling client. Its connections are those of the `Channel` of the `Peer`."""

        def dial_host(self) -> None:
            """Start a connection attempt. It waits for the signaling server if necessary."""

        def close(self) -> None: ...


REDIAL_INTERVAL_MS = 4000
TICK_INTERVAL_MS = 1000
STATES_BY_STATUS = {
    status.CONNECTING: READY,
    status.LOBBY: READY,
    status.PLAYING: PLAYING,
    status.RESUMING: COUNTDOWN,
    status.PAUSED: PAUSED,
    status.RECONNECTING: PAUSED,
    status.ROUND_OVER: OVER,
    status.MATCH_OVER: OVER,
    status.CLOSED: OVER,
}


class OnlineSession(Session):
    """Presents `peer` as a session. The peer owns the clock and the input log, because it rolls them back.

    `store_replay` receives each finished or abandoned round. `on_status_change` is called when the status,
    the round or the local player's readiness changes. `on_tick` is called every `TICK_INTERVAL_MS`, and when
    the remote player's readiness changes. The transport must call `wake` after each event for `peer`.
    """

    def __init__(
        self,
        peer: Peer,
        transport: Transport,
        scheduler: Scheduler,
        store_replay: Callable[[RoundReplay], object],
        on_status_change: Callable[[], object],
        on_tick: Callable[[], object],
    ) -> None:
        super().__init__(peer.match.setup, scheduler, SessionStore(), LOCAL_PLAYERS)
        self.peer = peer
        self.transport = transport
        self.store_replay = store_replay
        self.on_status_change = on_status_change
        self.on_tick = on_tick
        self.status = status.CONNECTING
        self.reported_status: list[object] = []  # all that `on_status_change` reports
        self.reported_result = peer.get_result()  # one from before a reload is not new
        self.was_remote_ready = False
        self.next_dial_timestamp = 0.0
        self.next_tick_timestamp = 0.0
        self.peer_task: Task | None = None
        self.remote_controller = self.run_peer()
        self.assign_controllers(
            [self.remote_controller if seat == peer.remote_seat else None for seat in (0, 1)]
        )

    # Commands

    def start(self, with_countdown: bool = False) -> None:
        """Start the remote peer's controller, which connects and then runs until the match is closed."""
        self.peer_task = self.scheduler.start(self.remote_controller)

    def wake(self) -> None:
        if self.peer_task:
            self.peer_task.wake()

    def set_ready(self) -> None:
        self.peer.set_ready()
        self.wake()

    def resume(self) -> None:
        if self.status == status.PAUSED:
            self.peer.set_paused(False)
            self.wake()

    def pause(self) -> None:
        """Pause both peers. The page may be closing, so store the round as abandoned until it goes on."""
        if self.peer.match.is_round_active() and not self.peer.failure:
            self.peer.set_paused(True)
            self.store_replay(self.peer.match.create_replay())
            self.wake()

    def leave(self) -> None:
        """Abandon the match, and stop without calling any callback but `store_replay`."""
        self.peer.leave()
        self.store_new_replays()
        self.transport.close()
        if self.peer_task:
            self.peer_task.cancel()

    def apply_input(self, seat: int, action: str, timestamp: float) -> None:
        """Apply `action` to the local seat. The next update sends it, so a key rarely has to set a timer."""
        self.peer.apply_local_input(action, timestamp)
        game = self.game
        if self.peer_task:
            if game.events or game.has_input_queue:
                self.peer_task.wake()
            elif timestamp + game.due - game.time < self.wake_timestamp:
                self.wake_timestamp = timestamp + game.due - game.time
                self.peer_task.wake(self.wake_timestamp)

    # Queries

    def has_unconfirmed_outcome(self) -> bool:
        """Return whether `game` has ended only in the prediction. Such a state must not be drawn."""
        return bool(self.game.outcome) and self.peer.match.is_round_active()

    def take_new_result(self) -> Game | None:
        """Return the confirmed result of the current round, unless an earlier call has returned it."""
        result = self.peer.get_result()
        if result is self.reported_result:
            return None
        self.reported_result = result
        return result

    def get_countdown_number(self) -> int:
        if self.state != COUNTDOWN:
            return 0
        remaining_ms = -self.game.time if self.game.time < 0 else self.peer.get_countdown_ms()
        return (min(remaining_ms, COUNTDOWN_MS) + COUNTDOWN_STEP_MS - 1) // COUNTDOWN_STEP_MS

    def drain_events(self) -> list[Event]:
        return self.peer.take_events()

    # The remote peer's controller

    def run_peer(self) -> Coroutine[None]:
        """Exchange inputs and update the display, then sleep until either can change."""
        while True:
            self.peer.update()
            self.synchronize_state()
            self.store_new_replays()
            timestamp = self.scheduler.get_time_ms()
            self.dial_if_due(timestamp)
            self.report_changes(timestamp)
            if self.status == status.CLOSED:
                self.transport.close()
                return
            self.wake_timestamp = min(self.next_tick_timestamp, timestamp + self.get_wake_delay_ms())
            yield self.wake_timestamp

    def get_wake_delay_ms(self) -> float:
        delay_ms = self.peer.get_wake_delay_ms()
        if delay_ms is None:
            return FOREVER
        if self.status == status.RESUMING:
            return min(delay_ms, self.peer.get_countdown_ms() % COUNTDOWN_STEP_MS + 1)
        return delay_ms

    def synchronize_state(self) -> None:
        """Copy the peer's status and current game to the attributes that a session view reads."""
        self.status = self.peer.get_status()
        self.state = STATES_BY_STATUS[self.status]
        engine = self.peer.match.engine
        if engine:
            self.recorder = engine.confirmed
            self.game = engine.predicted
            if self.state == PLAYING and self.game.time < 0:
                self.state = COUNTDOWN

    def store_new_replays(self) -> None:
        for replay in self.peer.take_replays():
            self.store_replay(replay)

    def dial_if_due(self, timestamp: float) -> None:
        """As the guest, dial once to join, and then every `REDIAL_INTERVAL_MS` while reconnecting."""
        is_first_attempt = self.status == status.CONNECTING and not self.next_dial_timestamp
        is_redial_due = self.status == status.RECONNECTING and timestamp >= self.next_dial_timestamp
        if not self.peer.is_host and (is_first_attempt or is_redial_due):
            self.next_dial_timestamp = timestamp + REDIAL_INTERVAL_MS
            self.transport.dial_host()

    def report_changes(self, timestamp: float) -> None:
        peer = self.peer
        if self.status == status.CLOSED or not self.has_unconfirmed_outcome():
            self.on_change()
        is_waiting_for_server = self.status == status.CONNECTING and not peer.is_signaling_open
        round_number = peer.match.round_number
        current_status = [self.status, is_waiting_for_server, round_number, peer.is_ready(peer.local_seat)]
        if current_status != self.reported_status:
            self.reported_status = current_status
            self.on_status_change()
        is_remote_ready = peer.is_ready(peer.remote_seat)
        if timestamp >= self.next_tick_timestamp or is_remote_ready != self.was_remote_ready:
            self.was_remote_ready = is_remote_ready
            self.next_tick_timestamp = timestamp + TICK_INTERVAL_MS
            self.on_tick()
