"""Challenges: playing the setup and seed of a replay against its result."""

from __future__ import annotations

from game.core.errors import BadInput
from game.core.options import HANDLING
from game.core.playback import Playback
from game.core.replay import get_challenge_route
from game.core.session import OVER
from game.core.splits import ReferenceRun
from game.profile.records import rank_records
from game.profile.resume import get_profile_store
from game.profile.session_store import ProfileSessionStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet
    from game.core.replay import Replay
    from game.core.scheduler import Coroutine
    from game.core.session import Session
    from game.core.setup import Setup
    from game.profile.profile import Profile
    from game.profile.records import Records

PERSONAL_BEST_LABEL = "Your record"
EARLIER_GAME_LABEL = "Your earlier game"


def find_best_challenge_route(profile: Profile, cabinet: Cabinet) -> str:
    """Return the route of a challenge to beat the latest personal best in `cabinet`, or "" if it has none."""
    route = ""
    latest_date = -1
    for setup, names in profile.records.list_tables():
        if setup.cabinet is cabinet and setup.mode.seats == 1:
            for record in rank_records(setup, profile.records.get_history(setup, names))[:1]:
                replay_code = profile.records.get_replay_code(record)
                if replay_code and record.score and record.date > latest_date:
                    route = get_challenge_route(replay_code)
                    latest_date = record.date
    return route


def get_challenge_setup(replay: Replay) -> Setup:
    """Return the setup of `replay` without its bot, names and handling. Raises `BadInput` if unranked."""
    mode = replay.setup.mode
    if not mode.rank or mode.seats > 1:
        raise BadInput(f"A game of {mode.title} can be watched, but not played against.")
    handling_defaults = {option.name: option.default for option in mode.options if option.kind == HANDLING}
    return replay.setup.replace_values(bot=0, **handling_defaults).with_player_names(())


def load_reference_run(replay: Replay, records: Records) -> Coroutine[ReferenceRun]:
    """Verify `replay` and return it as a reference run, labelled if it is among `records`."""
    game = yield from Playback(replay).verify_complete()
    matches = [replay.code.endswith(record.checksum) for record in records.get_ranking(replay.setup)]
    if matches and matches[0]:
        return ReferenceRun(game, replay.setup, PERSONAL_BEST_LABEL, is_personal_best=True)
    return ReferenceRun(game, replay.setup, EARLIER_GAME_LABEL if any(matches) else "")


def has_beaten_personal_best(session: Session) -> bool:
    """Return whether the game of `session` raced the personal best, and has ended as the new one."""
    is_racing_best = session.reference_run and session.reference_run.is_personal_best
    return bool(
        is_racing_best
        and session.state == OVER
        and session.record_ranking
        and session.record_ranking.rank == 1
    )


def race_finished_game(session: Session) -> None:
    """Make the finished game of `session` the reference run of its next games, and save those under it."""
    session.reference_run = ReferenceRun(
        session.game, session.recorder.setup, PERSONAL_BEST_LABEL, is_personal_best=True
    )
    session.store = ProfileSessionStore(
        get_profile_store(session).profile, get_challenge_route(session.replay_code), session.requested_setup
    )
