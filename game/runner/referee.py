"""Plays a tournament's games, with each entrant's code in a host of its own. It has no I/O and no clock.

A transport calls `advance`, acts on the events, and reports what each host does through `handle_response`,
`handle_timeout` or `handle_crash`. Many games advance in lockstep, so one request carries many calls.

A result never depends on which games share a host. If a host fails and another game could be the cause, its
games start again, one at a time, in a new host.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

from game.runner.bot_loader import create_random_state
from game.runner.protocol import (
    OUT_OF_MEMORY_RESPONSE,
    TIME_SLICE_SECONDS,
    encode_random_state,
    format_message,
    parse_response,
)
from game.runner.records import Entrant, FinishedGame, GameConfig, ScheduledGame
from game.runner.refereed_game import RefereedGame

DEFAULT_MAX_HOST_COUNT = 16
DEFAULT_MAX_GAMES_PER_HOST = 128
MAX_RUNNING_GAME_COUNT = 512
MAX_WAITING_GAME_COUNT = 1024  # how far to look past games whose entrants are busy
LOAD_CHECK_GAME_ID = 0


class StartHost(NamedTuple):
    entrant_index: int


class StopHost(NamedTuple):
    entrant_index: int


class SendRequest(NamedTuple):
    entrant_index: int
    text: str


Event = StartHost | StopHost | SendRequest | FinishedGame


class HostState:
    """The referee's record of a host that is alive."""

    def __init__(self, config: GameConfig, entrant: Entrant) -> None:
        self.entrant_settings: dict[str, Any] | None = {  # None once it has been sent
            "game_name": config.game_name,
            "path": entrant.path,
            "is_directory_shared": entrant.is_directory_shared,
        }
        self.calls: dict[int, Any] = {}  # the argument of each unanswered call, by game id
        self.requested_game_ids: list[int] = []  # of the request that awaits a response
        self.ended_game_ids: list[int] = []  # since the last request
        self.load_count = 0  # its games so far, and the load check

    def create_request(self) -> str:
        """Return a request for the unanswered calls. The oldest game is first, so a slow bot finishes it."""
        is_checking_load = LOAD_CHECK_GAME_ID in self.calls
        self.requested_game_ids = [LOAD_CHECK_GAME_ID] if is_checking_load else sorted(self.calls)
        calls = [(game_id, self.calls[game_id]) for game_id in self.requested_game_ids]
        text = format_message(
            {"entrant": self.entrant_settings, "ended": self.ended_game_ids, "calls": calls}
        )
        self.entrant_settings = None
        self.ended_game_ids = []
        return text


class Referee:
    """`max_host_count` limits the hosts that are alive at once, and must be at least the seat count."""

    def __init__(
        self,
        config: GameConfig,
        entrants: Sequence[Entrant],
        max_host_count: int = DEFAULT_MAX_HOST_COUNT,
        max_games_per_host: int = DEFAULT_MAX_GAMES_PER_HOST,
    ) -> None:
        self.config = config
        self.entrants = entrants
        self.max_host_count = max_host_count
        self.max_game_counts = [1 if entrant.start_program else max_games_per_host for entrant in entrants]
        self.game_ids_by_entrant: list[set[int]] = [set() for _ in entrants]  # of the running games
        self.checked_indices: set[int] = set()  # the entrants whose files are known to finish loading
        self.load_failures: dict[int, str] = {}  # for each entrant whose file hung or crashed its host
        self.hosts: dict[int, HostState] = {}
        self.upcoming_games: deque[Iterator[ScheduledGame]] = deque()
        self.waiting_games: deque[ScheduledGame] = deque()
        self.running_games: dict[int, RefereedGame] = {}
        self.game_ids = count(LOAD_CHECK_GAME_ID + 1)
        self.events: list[Event] = []
        self.can_start_games = False

    @property
    def request_timeout_seconds(self) -> float:
        """The time within which a host must respond. Its last call may start at the end of a time slice."""
        return self.config.timeout_seconds + TIME_SLICE_SECONDS

    @property
    def has_work(self) -> bool:
        """Whether `advance` must be called without waiting for a host."""
        return self.can_start_games or bool(self.events)

    @property
    def is_finished(self) -> bool:
        has_calls = any(host.calls for host in self.hosts.values())
        return not (self.has_work or has_calls or self.running_games or self.waiting_games)

    def add_games(self, games: Iterable[ScheduledGame]) -> None:
        self.upcoming_games.append(iter(games))
        self.can_start_games = True

    def check_entrant(self, entrant_index: int) -> None:
        """Load an entrant's file, while no game is running. A hang or a crash adds to `load_failures`."""
        self.ensure_hosts([entrant_index])

    def advance(self) -> list[Event]:
        """Start the games that can start, and return the events since the last call."""
        if self.can_start_games:
            self.start_games()
        for entrant_index, host in self.hosts.items():
            if host.calls and not host.requested_game_ids:
                self.events.append(SendRequest(entrant_index, host.create_request()))
        events, self.events = self.events, []
        return events

    def handle_response(self, entrant_index: int, text: str) -> None:
        host = self.hosts[entrant_index]
        response = parse_response(text, len(host.requested_game_ids))
        if response is None:
            is_out_of_memory = text == OUT_OF_MEMORY_RESPONSE
            description = "ran out of memory" if is_out_of_memory else "sent an invalid response"
            self.handle_crash(entrant_index, description)
            return
        if host.requested_game_ids == [LOAD_CHECK_GAME_ID]:
            self.checked_indices.add(entrant_index)
            host.ended_game_ids.append(LOAD_CHECK_GAME_ID)
            self.can_start_games = True
        if response.is_exclusive and self.max_game_counts[entrant_index] > 1:
            self.restart_games_alone(entrant_index)
            return
        game_ids, host.requested_game_ids = host.requested_game_ids, []
        for game_id, answer in zip(game_ids, response.answers):
            host.calls.pop(game_id, None)
            if game := self.running_games.get(game_id):  # unless the rival's host has restarted it
                game.apply_answer(answer)
                self.dispatch_game(game_id, game)

    def handle_timeout(self, entrant_index: int, advice: str = "") -> None:
        """Report that a host didn't respond in time. `advice` is appended to the failure's message."""
        game_ids = self.hosts[entrant_index].requested_game_ids
        game = self.running_games.get(game_ids[0])
        symptom = "never returned" if game and game.pending_seat.is_loaded else "never finished loading"
        description = f" {symptom}: it timed out after {self.config.timeout_seconds} s.{advice}"
        is_alone = len(game_ids) == 1 and self.game_ids_by_entrant[entrant_index] == set(game_ids)
        self.handle_host_failure(entrant_index, description, is_alone)

    def handle_crash(self, entrant_index: int, description: str) -> None:
        """Report that a host died. `description` continues "the bot's process"."""
        is_alone = self.hosts[entrant_index].load_count == 1  # an earlier game may have left memory in use
        self.handle_host_failure(entrant_index, f"'s process {description}.", is_alone)

    def handle_host_failure(self, entrant_index: int, description: str, is_alone: bool) -> None:
        """Stop the host. If `is_alone`, the one game in its request is the cause, and is forfeited."""
        host = self.hosts[entrant_index]
        if host.requested_game_ids == [LOAD_CHECK_GAME_ID]:
            self.load_failures[entrant_index] = description
            forfeited_game_ids = sorted(host.calls)
        elif is_alone:
            self.max_game_counts[entrant_index] = 1
            forfeited_game_ids = host.requested_game_ids
        else:
            self.restart_games_alone(entrant_index)
            return
        self.stop_host(entrant_index)
        for game_id in forfeited_game_ids:
            if game := self.running_games.get(game_id):
                game.forfeit(description)
                self.dispatch_game(game_id, game)

    def restart_games_alone(self, entrant_index: int) -> None:
        """Stop an entrant's host, and queue its games to start again, one at a time."""
        self.max_game_counts[entrant_index] = 1
        self.stop_host(entrant_index)
        for game_id in sorted(self.game_ids_by_entrant[entrant_index], reverse=True):
            scheduled_game = self.remove_game(game_id).scheduled_game
            self.waiting_games.appendleft(scheduled_game)
            # A rival that also plays alone needs a new host too, or the two could restart each other forever.
            for index in scheduled_game.entrant_indices:
                host = self.hosts.get(index)
                if host and self.max_game_counts[index] == 1 and not host.requested_game_ids:
                    self.stop_host(index)

    def fill_waiting_games(self) -> None:
        while self.upcoming_games and len(self.waiting_games) < MAX_WAITING_GAME_COUNT:
            if game := next(self.upcoming_games[0], None):
                self.waiting_games.append(game)
            else:
                self.upcoming_games.popleft()

    def start_games(self) -> None:
        """Start waiting games in order, except those whose entrants are busy, until a host can't start."""
        self.can_start_games = False
        self.fill_waiting_games()
        postponed_games = []
        while self.waiting_games and len(self.running_games) < MAX_RUNNING_GAME_COUNT:
            indices = self.waiting_games[0].entrant_indices
            if any(len(self.game_ids_by_entrant[index]) >= self.max_game_counts[index] for index in indices):
                postponed_games.append(self.waiting_games.popleft())
                continue
            if not self.ensure_hosts(indices):
                break
            self.start_game(self.waiting_games.popleft())
            if self.can_start_games:  # it has ended without a host; return, so that it is reported
                break
        self.waiting_games.extendleft(reversed(postponed_games))

    def start_game(self, scheduled_game: ScheduledGame) -> None:
        game_id = next(self.game_ids)
        game = RefereedGame(self.config, scheduled_game, self.entrants)
        self.running_games[game_id] = game
        for index in scheduled_game.entrant_indices:
            self.game_ids_by_entrant[index].add(game_id)
            if index in self.hosts:
                self.hosts[index].load_count += 1
        game.resume()
        self.dispatch_game(game_id, game)

    def dispatch_game(self, game_id: int, game: RefereedGame) -> None:
        """Queue the next call of `game`, or report that it has finished."""
        while game.finished_game is None:
            entrant_index = game.pending_seat.entrant_index
            if entrant_index not in self.load_failures:
                self.hosts[entrant_index].calls[game_id] = game.encode_argument()
                return
            game.forfeit(self.load_failures[entrant_index])
        self.remove_game(game_id)
        self.events.append(game.finished_game)

    def remove_game(self, game_id: int) -> RefereedGame:
        game = self.running_games.pop(game_id)
        game.close()
        for index in game.scheduled_game.entrant_indices:
            self.game_ids_by_entrant[index].remove(game_id)
            if host := self.hosts.get(index):
                host.calls.pop(game_id, None)
                host.ended_game_ids.append(game_id)
        self.can_start_games = True
        return game

    def needs_host(self, entrant_index: int) -> bool:
        return self.entrants[entrant_index].path is not None and entrant_index not in self.load_failures

    def ensure_hosts(self, entrant_indices: Sequence[int]) -> bool:
        """Start the missing hosts of `entrant_indices`. Return False if there is no capacity for one."""
        for index in entrant_indices:
            if index not in self.hosts and self.needs_host(index):
                if len(self.hosts) >= self.max_host_count and not self.evict_host():
                    return False
                self.start_host(index)
        return True

    def evict_host(self) -> bool:
        """Stop an idle host that the next games don't need, and return whether there was one."""
        needed_indices: set[int] = set()
        for index in chain.from_iterable(game.entrant_indices for game in self.waiting_games):
            if len(needed_indices) == self.max_host_count:
                break
            if self.needs_host(index):
                needed_indices.add(index)
        for index, host in self.hosts.items():
            if not (index in needed_indices or self.game_ids_by_entrant[index] or host.requested_game_ids):
                self.stop_host(index)
                return True
        return False

    def start_host(self, entrant_index: int) -> None:
        host = HostState(self.config, self.entrants[entrant_index])
        if entrant_index not in self.checked_indices:
            host.calls[LOAD_CHECK_GAME_ID] = encode_random_state(create_random_state(seed=0))
            host.load_count += 1
        self.hosts[entrant_index] = host
        self.events.append(StartHost(entrant_index))

    def stop_host(self, entrant_index: int) -> None:
        del self.hosts[entrant_index]
        self.events.append(StopHost(entrant_index))
        self.can_start_games = True
