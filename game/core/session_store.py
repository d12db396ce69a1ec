"""The interface through which a session reads settings and persists games."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from game.core.recorder import GameRecorder
    from game.core.setup import Setup

    class RankedRecord(Protocol):
        def format_result(self, setup: Setup) -> str:
            """Return the score or the time, whichever `setup` ranks by."""

    class Ranking(Protocol):
        """The position of a finished game among the stored records."""

        rank: int  # from 1, or 0 outside the best records
        is_stored: bool
        record_name: str

        @property
        def best(self) -> RankedRecord:
            """The record with rank 1."""


class SessionStore:
    """A store that persists nothing. `ProfileSessionStore` implements the same methods on the profile."""

    def resolve_setup(self, requested_setup: Setup) -> Setup:
        """Return the setup of a new game: `requested_setup` with a seed and the player's handling options."""
        return requested_setup

    def save(self, text: str) -> None:
        """Persist `text` as the unfinished game, or delete that game if `text` is empty."""

    def archive_restarted_game(self, text: str) -> None:
        """Archive `text`, a game that a restart has ended, and start a new save for the next game."""

    def record_result(self, recorder: GameRecorder, replay_code: str, was_paused: bool) -> Ranking | None:
        """Delete the unfinished game, record the finished one, and return its ranking or None."""
        return None
