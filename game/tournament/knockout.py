"""The knockout of a run: its bracket, the settings and seed of each game, and its stored form."""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.options import SEED_COUNT
from game.tournament.bracket import BEST_OF_CHOICES, BRACKET_SIZES, OUTCOMES, Bracket
from game.tournament.settings import TournamentSettings
from game.tournament.storage import BRACKET
from game.workshop.setups import create_match_setup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.tournament.client import PlayedGame, RunSession

DEFAULT_SIZE = 8
DEFAULT_BEST_OF = 3


class Knockout:
    """The stored knockout of the run of `session`, or else a new one that is seeded from its standings.

    A run of a solo mode has its knockout in the game's match mode.
    """

    def __init__(self, session: RunSession) -> None:
        self.session = session
        settings = session.run.settings
        setup = settings.setup if settings.setup.mode.seats > 1 else create_match_setup(settings.setup)
        self.settings = TournamentSettings(setup, settings.first_seed, settings.seed_count)
        self.entrant_indexes: list[int] = []  # by bracket seed
        self.bracket = Bracket(2, DEFAULT_BEST_OF)
        if not self.restore(session.run.load_part(BRACKET)):
            self.configure(DEFAULT_SIZE, DEFAULT_BEST_OF)

    def restore(self, text: str) -> bool:
        """Load `text`, `BEST_OF INDEX,INDEX,... OUTCOMES`, and return whether it was valid."""
        best_of, _, remainder = text.partition(" ")
        indexes_text, _, outcomes = remainder.partition(" ")
        index_texts = indexes_text.split(",")
        if not all([is_decimal_integer(number) for number in [best_of] + index_texts]):
            return False
        indexes = [int(index) for index in index_texts]
        is_valid_size = 2 <= len(set(indexes)) == len(indexes) <= BRACKET_SIZES[-1]
        is_valid_series = int(best_of) in BEST_OF_CHOICES and not outcomes.strip(OUTCOMES)
        if not (is_valid_size and is_valid_series and max(indexes) < len(self.session.names)):
            return False
        self.entrant_indexes = indexes
        self.bracket = Bracket(len(indexes), int(best_of), outcomes)
        return True

    def configure(self, size: int, best_of: int) -> None:
        """Start again with the best `size` entrants. The stored knockout stays until a game is played."""
        self.entrant_indexes = [row.entrant_index for row in self.session.rows[:size]]
        self.bracket = Bracket(len(self.entrant_indexes), best_of)

    def list_sizes(self) -> list[int]:
        """Return the possible numbers of entrants."""
        return sorted({min(size, len(self.session.names)) for size in BRACKET_SIZES})

    def get_name(self, seed: int) -> str:
        return self.session.names[self.entrant_indexes[seed]]

    def list_seeds_by_seat(self) -> list[int]:
        """Return the bracket seed in each seat of the next game."""
        match = self.bracket.find_current_match()
        assert match
        return [match.list_seeds()[side] for side in match.get_sides_by_seat()]

    def record_next_game(self) -> Coroutine[PlayedGame]:
        """Play the next game on a seed that the round robin didn't use. `add_game` makes it count."""
        settings = self.settings
        game_seed = (settings.first_seed + settings.seed_count + len(self.bracket.outcomes)) % SEED_COUNT
        entrant_indexes = [self.entrant_indexes[seed] for seed in self.list_seeds_by_seat()]
        return (yield from self.session.record_game(settings, game_seed, entrant_indexes))

    def add_game(self, game: PlayedGame) -> None:
        self.bracket = self.bracket.with_game_result(game.winning_seat)
        indexes_text = ",".join([str(index) for index in self.entrant_indexes])
        self.session.run.save_part(BRACKET, f"{self.bracket.best_of} {indexes_text} {self.bracket.outcomes}")
