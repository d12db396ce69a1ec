"""The stored entrants and runs of one game. A run is one tournament. docs/formats.md lists the keys."""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput
from game.profile.tournaments import Tournaments
from game.tournament.limits import check_game_count
from game.tournament.roster import Roster, parse_roster
from game.tournament.settings import TournamentRoute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.profile import Profile
    from game.tournament.settings import TournamentSettings

# The parts of a run.
SETTINGS = "settings"
ENTRANTS = "entrants"
RESULTS = "results"
BRACKET = "bracket"
RUN_ID_SUFFIX_COUNT = 1_000_000  # a random suffix distinguishes runs that two tabs start at once
MISSING_RUN_MESSAGE = "That tournament is not stored in this browser."


class StoredRun:
    """One tournament. Its settings and entrants never change. Raises BadInput if it is missing or damaged."""

    def __init__(self, tournaments: Tournaments, game_name: str, run_id: str) -> None:
        self.tournaments = tournaments
        self.id = run_id
        self.key_prefix = f"{game_name} {run_id} "
        entrant_count, _, route = self.load_part(SETTINGS).partition(" ")
        start_time = run_id.partition("-")[0]
        if not is_decimal_integer(entrant_count) or not is_decimal_integer(start_time):
            raise BadInput(MISSING_RUN_MESSAGE)
        self.entrant_count = int(entrant_count)
        self.start_time = int(start_time)  # Unix time in seconds
        self.settings = TournamentRoute(route).settings
        if self.settings.setup.cabinet.name != game_name:
            raise BadInput(MISSING_RUN_MESSAGE)

    def load_part(self, part: str) -> str:
        return self.tournaments.load_text(self.key_prefix + part)

    def save_part(self, part: str, text: str) -> None:
        """Write `text`, unless another tab has deleted the run."""
        if self.load_part(SETTINGS):
            self.tournaments.save_text(self.key_prefix + part, text)

    def delete(self) -> None:
        for part in (SETTINGS, ENTRANTS, RESULTS, BRACKET):
            self.tournaments.delete_text(self.key_prefix + part)


class TournamentStorage:
    """The entrants of the next run, which all tabs share, and the runs of `game_name`."""

    def __init__(self, profile: Profile, game_name: str) -> None:
        self.profile = profile
        self.tournaments = Tournaments(profile.store)
        self.game_name = game_name
        self.roster_key = game_name + " " + ENTRANTS

    def load_roster(self) -> Roster:
        """Return the entrants of the next run. Damaged text gives an empty roster."""
        try:
            return parse_roster(self.tournaments.load_text(self.roster_key))
        except BadInput:
            return Roster([], {})

    def save_roster(self, roster: Roster) -> None:
        if roster.entrants:
            self.tournaments.save_text(self.roster_key, roster.serialize())
        else:
            self.tournaments.delete_text(self.roster_key)

    def create_run(self, settings: TournamentSettings, roster: Roster) -> StoredRun:
        """Store a run without results. Raise BadInput if `roster` is too small, or the run too large."""
        seat_count = settings.setup.mode.seats
        if len(roster.entrants) < seat_count:
            raise BadInput("Add an entrant first." if seat_count == 1 else "This mode needs two entrants.")
        check_game_count(settings.count_games(len(roster.entrants)))
        run_id = f"{int(self.profile.get_timestamp())}-{self.profile.random_below(RUN_ID_SUFFIX_COUNT)}"
        key_prefix = f"{self.game_name} {run_id} "
        self.tournaments.save_text(key_prefix + ENTRANTS, roster.serialize())
        settings_text = f"{len(roster.entrants)} {settings.format_route(includes_defaults=True)}"
        self.tournaments.save_text(key_prefix + SETTINGS, settings_text)
        return self.load_run(run_id)

    def load_run(self, run_id: str) -> StoredRun:
        return StoredRun(self.tournaments, self.game_name, run_id)

    def list_runs(self) -> list[StoredRun]:
        """Return the runs that can be opened, newest first."""
        runs = []
        for key in self.tournaments.list_keys(self.game_name + " "):
            run_id, _, part = key.partition(" ")
            if part == SETTINGS:
                try:
                    runs.append(self.load_run(run_id))
                except BadInput:
                    continue
        runs.reverse()
        return runs
