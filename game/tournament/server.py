"""The server in the referee's worker, on Pyodide. It runs no entrant's code. client.py is its caller.

`handle_request` answers the page. `advance` exchanges events and commands with tournament_frame.js, which
runs each host in a worker. A host's id is never reused, so a late event from a stopped host is ignored.
"""

import json
import re
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from game.core.errors import BadInput
from game.runner.protocol import Failure
from game.runner.records import Entrant, FinishedGame, ScheduledGame
from game.runner.referee import Referee, SendRequest, StartHost, StopHost
from game.runner.tournament import Tournament, create_tournament
from game.tournament.results import RunResults, get_winning_seat
from game.tournament.roster import DAMAGED_MESSAGE, Roster, parse_roster
from game.tournament.uploads import Upload, find_entrants

MAX_HOST_COUNT = 12  # each takes about 65 MB; with fewer, hosts are restarted more often
HOST_DIRECTORY = PurePosixPath("/entrant")
UPLOAD_DIRECTORY = Path("/uploads")
ROUND_ROBIN_JOB = "round_robin"
RECORDING_JOB = "recording"
TO_STANDARD_BASE64 = str.maketrans("-_", "+/")
BASE64_PATTERN = re.compile(r"[A-Za-z0-9_-]*")
NO_RUN_MESSAGE = "The referee has restarted. Try again."

Command = dict[str, object]


def parse_tournament(settings: dict[str, Any], is_recording_replays: bool = False) -> Tournament:
    seeds = range(settings["seed"], settings["seed"] + settings["games"])
    return create_tournament(
        settings["game"], settings["mode"], settings["options"], seeds, is_recording_replays
    )


def parse_playable_roster(text: str, seat_count: int) -> Roster:
    """Return the roster in `text`. Raise BadInput unless it fills `seat_count` seats, with valid files."""
    roster = parse_roster(text)
    has_valid_files = all(
        BASE64_PATTERN.fullmatch(content) and len(content) % 4 != 1 for content in roster.files.values()
    )
    if len(roster.entrants) < seat_count or not has_valid_files:
        raise BadInput(DAMAGED_MESSAGE)
    return roster


class RefereeJob:
    """A referee that plays `games`, with the ids of its hosts. It passes each result to `on_finish`."""

    def __init__(
        self,
        tournament: Tournament,
        roster: Roster,
        games: Iterable[ScheduledGame],
        on_finish: Callable[[FinishedGame], object],
        create_host_id: Callable[[], int],
        host_directory: PurePosixPath,
    ) -> None:
        self.roster = roster
        self.on_finish = on_finish
        self.create_host_id = create_host_id
        self.host_directory = host_directory
        self.host_ids: dict[int, int] = {}  # by entrant index
        self.entrant_indexes: dict[int, int] = {}  # by host id
        entrants = [
            Entrant(
                entrant.name,
                str(self.get_host_path(entrant.path)) if entrant.path else None,
                entrant.is_directory_shared,
            )
            for entrant in roster.entrants
        ]
        self.referee = Referee(tournament.config, entrants, MAX_HOST_COUNT)
        self.timeout_ms = round(self.referee.request_timeout_seconds * 1000)
        self.referee.add_games(games)

    def get_host_path(self, roster_path: str) -> PurePosixPath:
        """Return the path of a file in its host, which omits the roster's numbered directory."""
        return self.host_directory / roster_path.partition("/")[2]

    def handle_event(self, event: dict[str, Any]) -> None:
        entrant_index = self.entrant_indexes.get(event["host"])
        if entrant_index is None:
            return
        match event["type"]:
            case "response":
                self.referee.handle_response(entrant_index, event["text"])
            case "timeout":
                self.referee.handle_timeout(entrant_index)
            case "crash":
                self.referee.handle_crash(entrant_index, event["text"])

    def advance(self) -> list[Command]:
        commands: list[Command] = []
        for event in self.referee.advance():
            match event:
                case StartHost(entrant_index):
                    commands.append(self.start_host(entrant_index))
                case StopHost(entrant_index):
                    commands.append(self.stop_host(entrant_index))
                case SendRequest(entrant_index, text):
                    host_id = self.host_ids[entrant_index]
                    commands.append(
                        {"type": "send", "host": host_id, "text": text, "timeout_ms": self.timeout_ms}
                    )
                case FinishedGame():
                    self.on_finish(event)
        return commands + (self.stop_hosts() if self.referee.is_finished else [])

    def start_host(self, entrant_index: int) -> Command:
        """Return the command that starts a host with the entrant's own files, in standard base64."""
        host_id = self.create_host_id()
        self.host_ids[entrant_index] = host_id
        self.entrant_indexes[host_id] = entrant_index
        entrant = self.roster.entrants[entrant_index]
        files = {
            str(self.get_host_path(path)): self.roster.files[path].translate(TO_STANDARD_BASE64)
            for path in entrant.file_paths
        }
        directory = self.get_host_path(entrant.path).parent
        return {"type": "start", "host": host_id, "directory": str(directory), "files": files}

    def stop_host(self, entrant_index: int) -> Command:
        host_id = self.host_ids.pop(entrant_index)
        del self.entrant_indexes[host_id]
        return {"type": "stop", "host": host_id}

    def stop_hosts(self) -> list[Command]:
        return [self.stop_host(entrant_index) for entrant_index in list(self.host_ids)]


class OpenRun(NamedTuple):
    settings: dict[str, Any]
    roster: Roster
    results: RunResults


class Recording(NamedTuple):
    """A game that was played with a replay. The client's `PlayedGame` has the same fields."""

    replay_code: str
    winning_seat: int | None
    failures: list[Failure]
    is_as_recorded: bool  # whether its results equal the stored ones


class TournamentServer:
    """Holds one open run. Its round robin and one recorded game can be played at the same time."""

    def __init__(
        self, upload_directory: Path = UPLOAD_DIRECTORY, host_directory: PurePosixPath = HOST_DIRECTORY
    ) -> None:
        self.upload_directory = upload_directory
        self.host_directory = host_directory
        self.open_run: OpenRun | None = None
        self.jobs: dict[str, RefereeJob] = {}  # by job name
        self.commands: list[Command] = []  # for the next call of `advance`
        self.host_ids = count(1)
        self.recording: Recording | None = None  # once it has finished
        self.handlers: dict[str, Callable[..., object]] = {
            "ping": lambda: None,
            "find_entrants": self.handle_find_entrants,
            "update_run": self.handle_update_run,
            "compute_grid": lambda: self.get_run().results.compute_grid(),
            "list_games": lambda *arguments: self.get_run().results.list_games(*arguments),
            "format_csv": lambda: self.get_run().results.report.format_csv(),
            "format_json": lambda: self.get_run().results.report.format_json(),
            "start_recording": self.handle_start_recording,
            "get_recording": self.handle_get_recording,
        }

    def handle_request(self, request_text: str) -> str:
        """Return a JSON object with the method's `result`, or with an `error` for the user."""
        request = json.loads(request_text)
        try:
            if "run" in request:
                self.load_run(*request["run"])
            response = {"result": self.handlers[request["method"]](*request["arguments"])}
        except BadInput as error:
            response = {"error": str(error)}
        # MicroPython can neither join an escaped surrogate pair nor receive a lone surrogate.
        return json.dumps(response, ensure_ascii=False).encode(errors="replace").decode()

    def advance(self, events_text: str) -> str:
        """Apply the hosts' events. Return JSON with their `commands`, and `has_work` to be called again."""
        events = json.loads(events_text)
        commands = self.commands
        self.commands = []
        for name, job in list(self.jobs.items()):
            for event in events:
                job.handle_event(event)
            commands += job.advance()
            if job.referee.is_finished:
                del self.jobs[name]
        has_work = any(job.referee.has_work for job in self.jobs.values())
        return json.dumps({"commands": commands, "has_work": has_work})

    def get_run(self) -> OpenRun:
        if self.open_run is None:
            raise BadInput(NO_RUN_MESSAGE)
        return self.open_run

    def start_job(
        self,
        name: str,
        tournament: Tournament,
        games: Iterable[ScheduledGame],
        on_finish: Callable[[FinishedGame], object],
    ) -> None:
        self.stop_job(name)
        self.jobs[name] = RefereeJob(
            tournament, self.get_run().roster, games, on_finish, self.host_ids.__next__, self.host_directory
        )

    def stop_job(self, name: str) -> None:
        if job := self.jobs.pop(name, None):
            self.commands += job.stop_hosts()

    def handle_find_entrants(self, paths: list[str]) -> dict[str, object]:
        """The content of each of `paths` is in the upload directory, named by its index."""
        uploads = [
            Upload(path, (self.upload_directory / str(index)).read_bytes())
            for index, path in enumerate(paths)
        ]
        roster, notes = find_entrants(uploads)
        return {"roster": roster.serialize(ensure_ascii=False), "notes": notes}

    def load_run(self, settings: dict[str, Any], roster_text: str, results_text: str) -> None:
        for name in list(self.jobs):
            self.stop_job(name)
        self.open_run = None
        tournament = parse_tournament(settings)
        roster = parse_playable_roster(roster_text, tournament.seat_count)
        results = RunResults(tournament, roster.list_names(), results_text)
        self.open_run = OpenRun(settings, roster, results)

    def handle_update_run(self, should_play: bool, known_length: int) -> dict[str, object]:
        """Start or stop the round robin. Return the standings, and the results text after `known_length`."""
        _, roster, results = self.get_run()
        if not should_play:
            self.stop_job(ROUND_ROBIN_JOB)
        elif ROUND_ROBIN_JOB not in self.jobs:
            games = results.tournament.generate_games(len(roster.entrants), MAX_HOST_COUNT)
            remaining_games = (game for game in games if game not in results.games)
            self.start_job(ROUND_ROBIN_JOB, results.tournament, remaining_games, results.add_game)
        progress = {"finished_count": len(results.games), "new_results": results.encode()[known_length:]}
        return progress | results.format_standings()

    def handle_start_recording(self, settings: dict[str, Any], seed: int, entrant_indexes: list[int]) -> None:
        """Play one game with a replay. A run stores no replays, so one of its games is played again."""
        run = self.get_run()
        scheduled_game = ScheduledGame(seed, tuple(entrant_indexes))
        original_game = run.results.games.get(scheduled_game) if settings == run.settings else None

        def handle_finish(game: FinishedGame) -> None:
            self.recording = Recording(
                game.replay_code,
                get_winning_seat(game),
                run.results.list_failures(game),
                is_as_recorded=original_game is None or original_game.results == game.results,
            )

        self.recording = None
        self.start_job(
            RECORDING_JOB,
            parse_tournament(settings, is_recording_replays=True),
            [scheduled_game],
            handle_finish,
        )

    def handle_get_recording(self) -> Recording | None:
        if self.recording is None and RECORDING_JOB not in self.jobs:
            raise BadInput(NO_RUN_MESSAGE)
        return self.recording
