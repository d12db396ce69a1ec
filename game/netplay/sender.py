"""Sends one peer's state and inputs, and saves them first."""

from __future__ import annotations

from game.core.game import NEVER
from game.netplay.protocol import MAX_INPUTS_PER_MESSAGE, Hello, Sync

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.netplay.clock import GameClock
    from game.netplay.connections import Connections
    from game.netplay.match import Match
    from game.netplay.rollback import RollbackEngine

MIN_SEND_INTERVAL_MS = 16
PLAYING_SEND_INTERVAL_MS = 50
IDLE_SEND_INTERVAL_MS = 500
SAVE_INTERVAL_MS = 1000  # of game time


class Sender:
    """An input is sent as its index in `actions`. `save(state)` must persist `state` before it returns."""

    def __init__(
        self,
        match: Match,
        actions: list[str],
        connections: Connections,
        game_clock: GameClock,
        save: Callable[[str], None],
    ) -> None:
        self.match = match
        self.actions = actions
        self.connections = connections
        self.game_clock = game_clock
        self.save = save
        self.last_send_time = -IDLE_SEND_INTERVAL_MS
        self.sent_input_count = 0  # of the current round
        self.has_unsent_changes = False
        self.has_unsaved_changes = True
        self.saved_game_time = 0

    def needs_offline_save(self) -> bool:
        """Return whether there are unsaved changes, and no connection on which a send would save them."""
        return self.has_unsaved_changes and self.connections.active_id is None

    def mark_changed(self) -> None:
        self.has_unsent_changes = True
        self.has_unsaved_changes = True

    def save_state(self) -> None:
        self.has_unsaved_changes = False
        self.saved_game_time = self.match.engine.get_local_time() if self.match.engine else 0
        self.save(self.match.serialize())

    def get_next_send_time(self, is_running: bool) -> int:
        if self.connections.active_id is None:
            return NEVER
        if self.has_unsent_changes:
            return self.last_send_time + MIN_SEND_INTERVAL_MS
        return self.last_send_time + (PLAYING_SEND_INTERVAL_MS if is_running else IDLE_SEND_INTERVAL_MS)

    def send_hello(self, connection_id: int) -> None:
        self.connections.latest_id = connection_id
        hello = Hello(self.match.local, self.match.round_number, 0, 0)
        if engine := self.match.engine:
            hello.input_count = len(engine.inputs[engine.remote_seat])
            hello.frontier = engine.frontiers[engine.remote_seat]
        self.save_state()
        self.connections.channel.send(connection_id, hello.encode())

    def send_sync(self, now: int) -> None:
        """Save, then send the state and all unsent inputs, so that a reload cannot lose a sent input."""
        match = self.match
        engine = match.engine
        if self.has_unsaved_changes or (
            engine and engine.get_local_time() - self.saved_game_time >= SAVE_INTERVAL_MS
        ):
            self.save_state()
        self.has_unsent_changes = False
        self.last_send_time = now
        is_complete = False
        while not is_complete and self.connections.active_id is not None:
            ready_round = match.ready_rounds[match.local_seat]
            sync = Sync(
                now, self.game_clock.get_echo(now), ready_round, match.pause_sequence, match.round_number
            )
            is_complete = engine is None or self.add_round_fields(sync, engine)
            self.connections.channel.send(self.connections.active_id, sync.encode())

    def add_round_fields(self, sync: Sync, engine: RollbackEngine) -> bool:
        """Add the next batch of inputs to `sync`, and return whether it is the last."""
        inputs = engine.inputs[engine.local_seat]
        batch = inputs[self.sent_input_count : self.sent_input_count + MAX_INPUTS_PER_MESSAGE]
        sync.first_input_index = self.sent_input_count
        sync.inputs = [(time, self.actions.index(action)) for time, _, action in batch]
        self.sent_input_count += len(batch)
        if self.sent_input_count < len(inputs):
            sync.frontier, _, _ = batch[-1]
            return False
        sync.frontier = engine.get_local_time()
        if engine.checksums:
            sync.checksum_index = len(engine.checksums) - 1
            sync.checksum = engine.checksums[-1]
        return True
