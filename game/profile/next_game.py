"""What to offer a player next: the best result to race, a stronger bot, and the last setup played."""

from __future__ import annotations

from game.core.daily import get_daily_epoch_day
from game.profile.settings import get_option_setting_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.session import Session
    from game.core.setup import Setup
    from game.profile.profile import Profile
    from game.profile.records import Record
    from game.profile.settings import Settings


class PersonalBest:
    """The player's best result with `setup` when this was constructed: in a daily game, that of its day."""

    def __init__(self, profile: Profile, setup: Setup) -> None:
        record: Record | None
        day = get_daily_epoch_day(setup)
        if day:
            daily_result = profile.daily_results.get(setup.cabinet, day)
            record = daily_result.best if daily_result else None
            replay_code = profile.daily_results.get_replay_code(record)
        else:
            records = profile.records.get_ranking(setup)
            record = records[0] if records else None
            replay_code = profile.records.get_replay_code(record) if record else ""
        self.daily_record = record if day else None
        self.formatted_result = record.format_result(setup) if record else "–"
        self.replay_code = replay_code if record and record.score else ""  # "" if there is nothing to race


def can_race_best(session: Session, best_replay_code: str) -> bool:
    """Return whether to offer a race against `best_replay_code`: in a solo game that is not yet a race."""
    setup = session.requested_setup
    return bool(best_replay_code) and setup.mode.seats == 1 and not (session.reference_run or setup["bot"])


def get_next_bot_level(session: Session) -> int | None:
    """Return the next level of the opposing bot if the player has just beaten it and there is one."""
    setup = session.requested_setup
    option = setup.mode.bot_level_option
    if not option or session.verdict != "won" or setup["bot"] != 1 or setup.mode.seats == 1:
        return None
    if session.first_to and session.get_series_winner() is None:
        return None
    higher_levels = [level for level, _ in option.choices if level > setup[option.name]]
    return higher_levels[0] if higher_levels else None


def remember_last_setup(settings: Settings, session: Session) -> None:
    """Store the setup of `session` for the menu, unless it is spectated, a challenge or a daily game."""
    setup = session.requested_setup
    if session.is_spectating or session.reference_run or get_daily_epoch_day(setup):
        return
    level_option = setup.mode.bot_level_option
    if level_option and setup["bot"]:  # the tile follows the player up the levels
        settings[get_option_setting_name(setup.cabinet, setup.mode, level_option)] = setup[level_option.name]
    changed_options = [
        option for option in setup.list_difficulty_options() if option in setup.list_non_default_options()
    ]
    settings["last." + setup.cabinet.name] = setup.format_link(changed_options)
