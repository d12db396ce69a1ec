"""The persistent state of an online match: the two players, the score and the current round."""

from __future__ import annotations

from collections import namedtuple

from game.core.errors import BadInput
from game.core.game import ABANDONED
from game.core.options import HANDLING, SEED_COUNT
from game.core.recorder import GameRecorder
from game.core.replay import compute_checksum, format_replay
from game.core.series_score import find_series_winner
from game.core.setup import parse_link
from game.netplay.protocol import (
    Hello,
    ProtocolError,
    format_integers,
    parse_integers,
    parse_message,
    require_range,
)
from game.netplay.rollback import RollbackEngine
from game.netplay.status import RULES_MISMATCH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.core.setup import Setup
    from game.netplay.protocol import Identity

HOST_SEAT = 0
GUEST_SEAT = 1
GUEST_OPTION_SUFFIX = "2"

# The serialized state has a header and, once a round has started, its frontiers and each seat's input log.
HEADER_LINE_COUNT = 3
HEADER_NUMBER_COUNT = 7
VALID_LINE_COUNTS = (HEADER_LINE_COUNT, HEADER_LINE_COUNT + 3)

# `verdict` is "won", "lost" or "draw" for the local player, or "abandoned".
RoundReplay = namedtuple("RoundReplay", ("round_number", "verdict", "code"))


class Match:
    """What the peers agree on, seen from `local_seat`. It is all that a reload restores."""

    def __init__(self, local_setup: Setup, local_seat: int, local: Identity) -> None:
        self.setup = local_setup  # replaced at the handshake by the agreed setup
        self.local_seat = local_seat
        self.local = local
        self.remote: Identity | None = None
        self.first_to = local.first_to
        self.round_number = 0  # from 1; a rematch continues the count
        self.ready_rounds = [0, 0]
        self.pause_sequence = 0
        self.previous_wins = [0, 0]  # before the current round
        self.engine: RollbackEngine | None = None

    def check_fingerprint(self, remote: Identity) -> None:
        if remote.fingerprint != self.local.fingerprint:
            raise ProtocolError("The rules fingerprints differ.", RULES_MISMATCH)

    def accept_remote(self, remote: Identity) -> None:
        """Combine the host's rules with each player's handling, or raise `ProtocolError`."""
        self.check_fingerprint(remote)
        host, guest = (self.local, remote) if self.local_seat == HOST_SEAT else (remote, self.local)
        try:
            host_setup = parse_link(host.link, [self.setup.cabinet], is_stored=True)
            guest_setup = parse_link(guest.link, [self.setup.cabinet], is_stored=True)
        except BadInput as error:
            raise ProtocolError(str(error), RULES_MISMATCH)
        mode = self.setup.mode
        if host_setup.mode is not mode or guest_setup.mode is not mode or host_setup["seed"] is None:
            raise ProtocolError(f"Expected mode {mode.name} and a seed from the host.", RULES_MISMATCH)
        changes = {"bot": 0}
        for option in mode.options:
            if option.kind == HANDLING and option.name + GUEST_OPTION_SUFFIX in host_setup.values:
                changes[option.name + GUEST_OPTION_SUFFIX] = guest_setup[option.name]
        self.setup = host_setup.replace_values(**changes).with_player_names([host.name, guest.name])
        self.first_to = host.first_to
        self.remote = remote

    def is_round_active(self) -> bool:
        return self.engine is not None and not self.engine.confirmed.game.outcome

    def get_wins(self) -> list[int]:
        wins = self.previous_wins[:]
        game = self.engine.confirmed.game if self.engine else None
        if game and game.outcome and game.winner is not None:
            wins[game.winner] += 1
        return wins

    def is_decided(self) -> bool:
        return find_series_winner(self.get_wins(), self.first_to) is not None

    def create_engine(self) -> RollbackEngine:
        seed = (self.setup["seed"] + self.round_number - 1) % SEED_COUNT
        return RollbackEngine(self.setup.replace_values(seed=seed), self.local_seat)

    def start_round(self) -> None:
        self.previous_wins = [0, 0] if self.is_decided() else self.get_wins()
        self.round_number += 1
        self.engine = self.create_engine()

    def create_replay(self) -> RoundReplay:
        """Return the replay of the current round. If that is unfinished, it is abandoned where confirmed."""
        assert self.engine
        recorder = self.engine.confirmed
        game = recorder.game.copy()
        if not game.outcome:
            game.abandon_at(game.time)
            verdict = ABANDONED
        elif game.winner is None:
            verdict = "draw"
        else:
            verdict = "won" if game.winner == self.local_seat else "lost"
        code = format_replay(GameRecorder(recorder.setup, game, recorder.log))
        return RoundReplay(self.round_number, verdict, code)

    def serialize(self) -> str:
        """Return the state as lines of ASCII, followed by their checksum."""
        numbers = [self.local_seat, self.round_number, self.pause_sequence]
        numbers += self.ready_rounds + self.previous_wins
        lines = [
            format_integers(numbers),
            Hello(self.local, 0, 0, 0).encode(),
            Hello(self.remote, 0, 0, 0).encode() if self.remote else "",
        ]
        if self.engine:
            lines.append(format_integers(self.engine.frontiers))
            lines += [self.engine.encode_inputs(seat) for seat in (HOST_SEAT, GUEST_SEAT)]
        body = "\n".join(lines)
        return body + "\n" + compute_checksum(body)

    def restore(self, state: str) -> Iterator[None]:
        """Load the output of `serialize`, yielding between slices of work. Raise `BadInput` if invalid."""
        body, _, checksum = state.rpartition("\n")
        lines = body.split("\n")
        if checksum != compute_checksum(body) or len(lines) not in VALID_LINE_COUNTS:
            raise BadInput("The saved match is damaged: its checksum doesn’t match.")
        try:
            self.restore_header(*lines[:HEADER_LINE_COUNT])
            has_round = len(lines) > HEADER_LINE_COUNT
            if has_round != (self.round_number > 0) or (has_round and self.remote is None):
                raise ProtocolError("The round number contradicts the other lines.")
            if has_round:
                frontiers_line, host_log, guest_log = lines[HEADER_LINE_COUNT:]
                engine = self.create_engine()
                yield from engine.restore(parse_integers(frontiers_line), [host_log, guest_log])
                self.engine = engine
        except ProtocolError as error:
            raise BadInput("The saved match can’t be resumed. " + error.detail)

    def restore_header(self, numbers_line: str, local_line: str, remote_line: str) -> None:
        numbers = [require_range("saved number", number, 0) for number in parse_integers(numbers_line)]
        require_range("saved number count", len(numbers), HEADER_NUMBER_COUNT, HEADER_NUMBER_COUNT)
        local = parse_identity(local_line)
        if numbers[0] != self.local_seat or local.fingerprint != self.local.fingerprint:
            raise BadInput("The saved match has another seat or other rules.")
        self.local = local
        self.first_to = local.first_to
        if remote_line:
            self.accept_remote(parse_identity(remote_line))
        self.round_number, self.pause_sequence = numbers[1:3]
        self.ready_rounds = numbers[3:5]
        self.previous_wins = numbers[5:7]


def parse_identity(text: str) -> Identity:
    message = parse_message(text)
    if not isinstance(message, Hello):
        raise ProtocolError("Expected a hello message.")
    return message.identity
