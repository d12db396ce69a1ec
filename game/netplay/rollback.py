"""Rollback for one round of any two-seat game.

A seat's *frontier* is the game time before which all its inputs are known. The *confirmed* game stands at
the lower frontier. The *predicted* game stands at the local frontier, and assumes no further remote input.
Inputs apply in order of time, then seat, then index.
"""

from __future__ import annotations

from game.core.input_log import InputLog, decode_entries
from game.core.recorder import GameRecorder
from game.netplay.checksum import compute_state_checksum
from game.netplay.protocol import require_range

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.core.game import Event, Game, TimedInput
    from game.core.setup import Setup

# Below Tetris's garbage delay of 500 ms, so that a late attack cannot change the local playfield.
MAX_PREDICTION_MS = 480
MAX_UNCONFIRMED_INPUT_COUNT = 256
CHECKSUM_INTERVAL_MS = 1000


class RollbackEngine:
    def __init__(self, setup: Setup, local_seat: int) -> None:
        self.local_seat = local_seat
        self.remote_seat = 1 - local_seat
        self.confirmed = GameRecorder(setup)
        self.confirmed.game.events = []
        # The events to render. This is also `predicted.events`, except during a simulation.
        self.new_events: list[Event] = []
        self.predicted = self.create_prediction()
        self.frontiers = [self.predicted.time, self.predicted.time]
        self.inputs: list[list[TimedInput]] = [[], []]
        self.input_logs = [InputLog(setup), InputLog(setup)]  # `inputs`, encoded on demand for saving
        self.encoded_counts = [0, 0]
        self.confirmed_counts = [0, 0]
        self.predicted_counts = [0, 0]
        self.needs_rollback = False
        self.checksums: list[int] = []  # one for each interval, and one for the final state
        self.next_checksum_time = self.predicted.time + CHECKSUM_INTERVAL_MS
        # Counts of the local seat's events, by name. The nth event of a name is reported once.
        self.confirmed_event_counts: dict[str, int] = {}
        self.predicted_event_counts: dict[str, int] = {}
        self.reported_event_counts: dict[str, int] = {}
        self.simulated_events: list[Event] = []

    def create_prediction(self) -> Game:
        game = self.confirmed.game.copy()
        if not game.outcome:
            game.start_prediction(self.local_seat)
        game.events = self.new_events
        return game

    def get_local_time(self) -> int:
        return self.frontiers[self.local_seat]

    def encode_inputs(self, seat: int) -> str:
        """Return all the inputs of `seat` as an input log."""
        log = self.input_logs[seat]
        for timed_input in self.inputs[seat][self.encoded_counts[seat] :]:
            log.append(*timed_input)
        self.encoded_counts[seat] = len(self.inputs[seat])
        return log.encoded.decode()

    def restore(self, frontiers: list[int], logs: list[str]) -> Iterator[None]:
        """Load `frontiers` and the `encode_inputs` of each seat. Raise `ProtocolError` or `BadInput`."""
        require_range("frontier count", len(frontiers), len(logs), len(logs))
        start_time = self.predicted.time
        self.frontiers = [require_range("frontier", frontier, start_time) for frontier in frontiers]
        for log_seat, log in enumerate(logs):
            for time, seat, action, _ in decode_entries(
                log.encode(), self.confirmed.log.codes, 1, start_time
            ):
                if action:
                    require_range("input seat", seat, log_seat, log_seat)
                    require_range("input time", time, start_time, frontiers[seat])
                    self.inputs[seat].append((time, seat, action))
                    yield None
        while self.confirm_interval():
            yield None
        self.needs_rollback = True
        self.update_prediction()
        self.new_events.clear()  # reported before the reload

    def advance_local_time(self, step_ms: int) -> bool:
        """Add `step_ms` to the local frontier, within the rollback window. Return whether it advanced."""
        frontiers = self.frontiers
        time = min(frontiers[self.local_seat] + step_ms, frontiers[self.remote_seat] + MAX_PREDICTION_MS)
        if time <= frontiers[self.local_seat]:
            return False
        frontiers[self.local_seat] = time
        return True

    def add_local_input(self, action: str) -> None:
        """Apply `action` to the predicted game, with no copy or re-simulation."""
        seat = self.local_seat
        inputs = self.inputs[seat]
        if len(inputs) - self.confirmed_counts[seat] < MAX_UNCONFIRMED_INPUT_COUNT:
            inputs.append((self.frontiers[seat], seat, action))
            self.advance_prediction()

    def add_remote_inputs(self, inputs: list[tuple[int, str]], frontier: int) -> None:
        """Accept `inputs` and the new remote `frontier`, or raise `ProtocolError` and change nothing."""
        seat = self.remote_seat
        local_time = self.get_local_time()
        minimum_time = self.frontiers[seat]
        require_range("frontier", frontier, minimum_time, local_time + MAX_PREDICTION_MS)
        for time, _ in inputs:
            minimum_time = require_range("input time", time, minimum_time, frontier)
        if inputs:
            # Only inputs at or after this time stay unconfirmed, here and at the sender.
            horizon = min(frontier, local_time)
            pending = [time for time, _, _ in self.inputs[seat][self.confirmed_counts[seat] :]]
            pending += [time for time, _ in inputs]
            pending_count = len([time for time in pending if time >= horizon])
            require_range("unconfirmed input count", pending_count, 0, MAX_UNCONFIRMED_INPUT_COUNT)
            first_time, _ = inputs[0]
            if first_time <= local_time:
                self.needs_rollback = True
        for time, action in inputs:
            self.inputs[seat].append((time, seat, action))
        self.frontiers[seat] = frontier

    def take_next_input(self, counts: list[int], end_time: int, end_seat: int) -> TimedInput | None:
        """Return the input after `counts` and count it, if it precedes (`end_time`, `end_seat`)."""
        earliest = None
        for seat in (1, 0):
            if counts[seat] < len(self.inputs[seat]):
                timed_input = self.inputs[seat][counts[seat]]
                time, _, _ = timed_input
                if time < end_time or (time == end_time and seat < end_seat):
                    earliest = timed_input
                    end_time = time
                    end_seat = seat
        if earliest:
            counts[end_seat] += 1
        return earliest

    def advance_prediction(self) -> None:
        game = self.predicted
        game.events = self.simulated_events
        local_time = self.frontiers[self.local_seat]
        while timed_input := self.take_next_input(self.predicted_counts, local_time, self.local_seat + 1):
            time, seat, action = timed_input
            game.advance(time)
            game.act(seat, action)
        if game.time < local_time:
            game.advance(local_time)
        if game.events:
            self.collect_events(game, self.predicted_event_counts)
        game.events = self.new_events

    def update_prediction(self) -> None:
        """Advance the predicted game, from a copy of the confirmed game if a remote input came late."""
        if self.needs_rollback:
            self.needs_rollback = False
            self.predicted = self.create_prediction()
            self.predicted_counts = self.confirmed_counts[:]
            self.predicted_event_counts = self.confirmed_event_counts.copy()
        self.advance_prediction()

    def finish_prediction(self) -> None:
        """Replace the predicted game with the confirmed result, except for the local player's own side.

        That side has moved on since the rival's top-out, and undoing its pieces would rewrite it.
        """
        game = self.create_prediction()
        if self.predicted.time >= game.time:
            game.adopt_side(self.local_seat, self.predicted)
        self.predicted = game
        self.needs_rollback = False

    def confirm_interval(self) -> bool:
        """Advance the confirmed game by at most one checksum interval. Return whether more remains."""
        game = self.confirmed.game
        if game.outcome:
            return False
        end_time = min(self.frontiers[0], self.frontiers[1], self.next_checksum_time)
        while timed_input := self.take_next_input(self.confirmed_counts, end_time, 0):
            self.confirmed.apply_input(*timed_input)
        game.advance(end_time)
        if game.events:
            self.collect_events(game, self.confirmed_event_counts)
        if not game.outcome and end_time < self.next_checksum_time:
            return False
        self.checksums.append(compute_state_checksum(game, self.confirmed.log.encoded))
        self.next_checksum_time += CHECKSUM_INTERVAL_MS
        if game.outcome:
            self.finish_prediction()
        return True

    def confirm_inputs(self) -> None:
        while self.confirm_interval():
            pass

    def collect_events(self, game: Game, counts: dict[str, int]) -> None:
        """Report a local event when it is first simulated, and a remote event when it is confirmed."""
        events = game.events or []
        for event in events:
            name, seat, _ = event
            if seat == self.local_seat:
                counts[name] = counts.get(name, 0) + 1
                if counts[name] > self.reported_event_counts.get(name, 0):
                    self.reported_event_counts[name] = counts[name]
                    self.new_events.append(event)
            elif game is self.confirmed.game:
                self.new_events.append(event)
        events.clear()
