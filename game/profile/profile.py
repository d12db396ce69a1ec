"""The profile: all of a player's persistent data."""

from __future__ import annotations

from game.profile.daily_results import DailyResults
from game.profile.records import Records
from game.profile.saved_games import SavedGames
from game.profile.settings import Settings
from game.profile.versioned_store import VersionedStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.core.cabinet import Cabinet
    from game.profile.versioned_store import KeyValueStore

SECONDS_PER_DAY = 86_400


class Profile:
    """Holds what every game needs. The parts for one screen, such as `Drafts`, wrap `store` and load with it.

    `get_timestamp()` returns Unix time in seconds, and `random_below(n)` an integer from 0 to n - 1.
    """

    def __init__(
        self,
        backend: KeyValueStore,
        cabinets: Sequence[Cabinet],
        get_timestamp: Callable[[], float],
        random_below: Callable[[int], int],
    ) -> None:
        store = VersionedStore(backend)
        self.store = store
        self.cabinets = cabinets
        self.get_timestamp = get_timestamp
        self.random_below = random_below
        self.settings = Settings(store, cabinets)
        self.records = Records(store, cabinets)
        self.saved_games = SavedGames(store, "save:")
        self.restarted_games = SavedGames(store, "ended:")
        self.daily_results = DailyResults(self.records)

    def get_epoch_day(self) -> int:
        """Return the current UTC date as days since 1970-01-01."""
        return int(self.get_timestamp()) // SECONDS_PER_DAY
