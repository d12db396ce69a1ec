"""Choosing, restoring and reopening the saved game of a play screen, and undoing a restart."""

from __future__ import annotations

from game.core.daily import parse_date_number
from game.core.encoding import is_decimal_integer
from game.core.errors import BadInput
from game.core.session import OVER, PAUSED, READY
from game.profile.session_store import ProfileSessionStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.cabinet import Cabinet
    from game.core.scheduler import Coroutine
    from game.core.session import Session
    from game.core.setup import Setup
    from game.profile.profile import Profile
    from game.profile.saved_games import SavedGame

UNDO_RESTART_WINDOW_MS = 10_000  # the undo key reverts a restart until the new game is this old


def get_profile_store(session: Session) -> ProfileSessionStore:
    """Return the store of `session`, which must persist to the profile."""
    assert isinstance(session.store, ProfileSessionStore)
    return session.store


def find_saved_game(
    profile: Profile, route: str, setup: Setup, save_name: str, is_editable: bool = False
) -> SavedGame | None:
    """Return the game named `save_name` by the history entry, or else the latest one saved under `route`.

    With `is_editable`, edits change the address, so the named game may belong to another route.
    """
    saved_game = profile.saved_games.get(save_name) if save_name else None
    if saved_game and (saved_game.route == route or is_editable):
        return saved_game
    candidates = [] if setup.is_bot_only() else profile.saved_games.list_latest(1, route)
    return candidates[0] if candidates else None


def restore_saved_game(session: Session, saved_game: SavedGame) -> Coroutine[None]:
    """Load `saved_game` into `session`, paused, and make the session save under its name."""
    yield from session.restore(saved_game.text)
    store = get_profile_store(session)
    store.save_name = saved_game.name
    store.saved_text = saved_game.text


def load_session(
    profile: Profile,
    route: str,
    setup: Setup,
    saved_game: SavedGame | None,
    create_session: Callable[[Setup, ProfileSessionStore], Session],
    on_error: Callable[[str], object],
) -> Coroutine[Session]:
    """Return a session that continues `saved_game`, or else starts a new game saved under `route`.

    If `saved_game` is invalid, it stays in storage and `on_error` receives a message for the player.
    """
    store = ProfileSessionStore(profile, saved_game.route if saved_game else route, setup)
    session = create_session(setup, store)
    if saved_game:
        try:
            yield from restore_saved_game(session, saved_game)
        except BadInput as error:
            on_error(f"Your unfinished game is kept, but can’t be resumed. {error}")
    return session


def is_current(session: Session) -> bool:
    """Return whether `session` matches storage, so that returning to its history entry can reuse it."""
    if session.is_superseded:
        return False
    if session.state in (READY, OVER) or session.is_spectating:  # nothing is saved
        return True
    store = get_profile_store(session)
    return store.read_saved_text() == store.saved_text


def should_reopen(session: Session) -> bool:
    """Return whether the screen must reopen, because another tab has continued or finished its game."""
    store = get_profile_store(session)
    if session.state == PAUSED and store.is_superseded():
        return True
    return session.state not in (READY, OVER) and store.is_read_only()


def find_undoable_restart(session: Session, is_key_press: bool = False) -> SavedGame | None:
    """Return the game that undoing a restart would restore.

    A key press may be accidental, so during play it counts only within `UNDO_RESTART_WINDOW_MS`.
    """
    if is_key_press and session.is_running() and session.game.time >= UNDO_RESTART_WINDOW_MS:
        return None
    return get_profile_store(session).find_restarted_game()


def undo_restart(session: Session, restarted_game: SavedGame) -> str:
    """Make `restarted_game` an unfinished game again, and return the save name to reopen.

    The game in `session` stays saved if it has any input.
    """
    store = get_profile_store(session)
    session.pause()
    store.save(store.saved_text if session.recorder.log.has_inputs() else "")
    save_name, is_persisted = store.profile.saved_games.add(restarted_game)
    if is_persisted:
        store.profile.restarted_games.remove(restarted_game.name)
    session.is_superseded = True
    return save_name


def choose_day(profile: Profile, cabinet: Cabinet, default_day: int, save_name: str) -> int:
    """Return the day of `save_name` if it is an unfinished daily game of `cabinet`, or else `default_day`.

    An address without a day then stays on that game after midnight.
    """
    route, _, _ = save_name.partition(" ")
    _, _, iso_date = route.partition(f"daily/{cabinet.name}?day=")
    digits = iso_date.replace("-", "")
    if is_decimal_integer(digits) and profile.saved_games.get(save_name):
        return parse_date_number(int(digits)) or default_day
    return default_day
