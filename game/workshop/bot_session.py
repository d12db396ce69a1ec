"""Creates the sessions in which a user's bot plays. They leave no saved game and no record."""

from __future__ import annotations

from game.core.session import Session
from game.core.session_store import SessionStore
from game.profile.session_store import ProfileSessionStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.controller import ControllerFactory
    from game.core.scheduler import Scheduler
    from game.core.setup import Setup
    from game.profile.profile import Profile


class ReadOnlySessionStore(SessionStore):
    """Resolves each game's seed and handling options through `profile_store`, and persists nothing."""

    def __init__(self, profile_store: SessionStore) -> None:
        self.profile_store = profile_store

    def resolve_setup(self, requested_setup: Setup) -> Setup:
        return self.profile_store.resolve_setup(requested_setup)


def create_bot_session(
    profile: Profile, setup: Setup, scheduler: Scheduler, controller_factory: ControllerFactory
) -> Session:
    """Return a session for `setup`. A game of bots alone is reproducible, so it ignores `profile`."""
    if setup.is_bot_only():
        return Session(
            setup.replace_values(seed=setup["seed"] or 0), scheduler, SessionStore(), controller_factory
        )
    store = ReadOnlySessionStore(ProfileSessionStore(profile, "", setup))
    return Session(setup, scheduler, store, controller_factory)
