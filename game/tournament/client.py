"""The page's client of tournament/server.py, with one coroutine for each operation."""

from __future__ import annotations

import json
from collections import namedtuple

from game.core.errors import BadInput
from game.tournament.roster import parse_roster
from game.tournament.storage import ENTRANTS, RESULTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.tournament.roster import Roster
    from game.tournament.settings import TournamentSettings
    from game.tournament.storage import StoredRun

STATUS_INTERVAL_MS = 500
REPLAY_POLL_INTERVAL_MS = 50

# tournament/results.py describes the fields of these.
StandingRow = namedtuple("StandingRow", ("entrant_index", "cells", "failure_count"))
GameRow = namedtuple("GameRow", ("seed", "entrant_indexes", "outcome", "failures"))
PlayedGame = namedtuple("PlayedGame", ("replay_code", "winning_seat", "failures", "is_as_recorded"))


class RefereeRestarted(BadInput):
    """The referee has crashed or failed to load. The next request starts a new one, with no open run."""


class TournamentClient:
    """`send_request(text, uploads)` returns the response, or raises RefereeRestarted.

    `uploads` is None, or the contents of the files that the request lists, in the transport's own type.
    """

    def __init__(
        self, send_request: Callable[[str, Any], Coroutine[str]], get_time_ms: Callable[[], float]
    ) -> None:
        self.send_request = send_request
        self.get_time_ms = get_time_ms
        self.open_session: RunSession | None = None  # the one whose run the server has open

    def call_method(
        self, method: str, arguments: list[object], uploads: object = None, session: RunSession | None = None
    ) -> Coroutine[Any]:
        """Return the result of the server's `method`, or raise BadInput.

        The same request opens the run of `session`, so no other request can come between the two.
        """
        request: dict[str, object] = {"method": method, "arguments": arguments}
        if session and session is not self.open_session:
            self.open_session = session
            request["run"] = session.serialize_run()
        try:
            response = json.loads((yield from self.send_request(json.dumps(request), uploads)))
        except RefereeRestarted:
            self.open_session = None
            raise
        if "error" in response:
            if "run" in request:
                self.open_session = None
            raise BadInput(response["error"])
        return response["result"]

    def find_entrants(self, paths: list[str], uploads: object) -> Coroutine[tuple[Roster, list[str]]]:
        """Return the entrants in `uploads`, whose files have `paths`, and notes on what was left out."""
        result = yield from self.call_method("find_entrants", [paths], uploads)
        return parse_roster(result["roster"]), result["notes"]


def serialize_settings(settings: TournamentSettings) -> dict[str, object]:
    return {
        "game": settings.setup.cabinet.name,
        "mode": settings.setup.mode.name,
        "options": settings.get_options(),
        "seed": settings.first_seed,
        "games": settings.seed_count,
    }


class RunSession:
    """Plays and queries `run`, and stores its results as they arrive. Raises BadInput if it is damaged."""

    def __init__(self, client: TournamentClient, run: StoredRun) -> None:
        self.client = client
        self.run = run
        self.names = parse_roster(run.load_part(ENTRANTS)).list_names()
        self.game_count = run.settings.count_games(len(self.names))
        self.results_text = run.load_part(RESULTS)  # opaque; the server only appends to it
        self.finished_count = 0
        self.header: list[str] = []
        self.rows: list[StandingRow] = []  # best first; empty until the server has answered
        self.is_running = False

    def is_complete(self) -> bool:
        return self.finished_count == self.game_count

    def call_method(self, method: str, *arguments: object) -> Coroutine[Any]:
        """Return the result of `method` for this run."""
        return (yield from self.client.call_method(method, list(arguments), session=self))

    def serialize_run(self) -> list[object]:
        return [serialize_settings(self.run.settings), self.run.load_part(ENTRANTS), self.results_text]

    def update_status(self) -> Coroutine[None]:
        """Let the server play only while `is_running`. Fetch the standings, and store any new results."""
        known_length = len(self.results_text)
        status = yield from self.call_method("update_run", self.is_running, known_length)
        self.finished_count = status["finished_count"]
        self.header = status["header"]
        self.rows = [StandingRow(*row) for row in status["rows"]]
        if status["new_results"]:
            self.results_text = self.results_text[:known_length] + status["new_results"]
            # If another tab is playing the same run, its results stay until these are complete.
            if self.is_complete() or self.results_text.startswith(self.run.load_part(RESULTS)):
                self.run.save_part(RESULTS, self.results_text)

    def play_games(self, on_change: Callable[[], object]) -> Coroutine[None]:
        """Report each update to `on_change`, until all games are played or `is_running` is cleared."""
        try:
            while True:
                was_running = self.is_running
                yield from self.update_status()
                if self.is_complete() or not (was_running or self.is_running):
                    break
                on_change()
                yield self.client.get_time_ms() + STATUS_INTERVAL_MS
        except BadInput:
            self.is_running = False
            on_change()
            raise
        self.is_running = False
        on_change()

    def list_games(
        self, entrant_index: int, opponent_index: int | None, has_failures_only: bool, page_index: int
    ) -> Coroutine[tuple[list[GameRow], int]]:
        """Return one page of the matching games, and the page count."""
        result = yield from self.call_method(
            "list_games", entrant_index, opponent_index, has_failures_only, page_index
        )
        return [GameRow(*row) for row in result["rows"]], result["page_count"]

    def record_game(
        self, settings: TournamentSettings, seed: int, entrant_indexes: list[int]
    ) -> Coroutine[PlayedGame]:
        """Play one game of `settings` with a replay. `entrant_indexes` are by seat."""
        yield from self.call_method("start_recording", serialize_settings(settings), seed, entrant_indexes)
        while (result := (yield from self.call_method("get_recording"))) is None:
            yield self.client.get_time_ms() + REPLAY_POLL_INTERVAL_MS
        return PlayedGame(*result)
