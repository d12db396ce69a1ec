"""Medals, which are computed from the records and never stored.

A medal value is a score, the time of a race in ms or, in a match, the level of the bot that was beaten.
"""

from __future__ import annotations

from game.core.formatting import format_duration
from game.core.metrics import get_rank_key
from game.core.setup import Setup
from game.profile.records import rank_records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.records import RecordIndex, Records

MEDAL_NAMES = ("Bronze", "Silver", "Gold")


def get_medal_setup(setup: Setup) -> Setup:
    """Return the setup that earns the medals of the mode and board size of `setup`."""
    values = {"bot": 1 if setup.mode.seats > 1 else 0}
    if setup.get_board_size() is not None:
        values[setup.cabinet.board_sizing.option_name] = setup.get_board_size()
    return Setup(setup.cabinet, setup.mode, (), **values)


def get_medal_thresholds(setup: Setup) -> tuple[int, ...]:
    """Return the value that earns each medal on the board of `setup`.

    Only a bot opponent, or a solo game whose rules other than the size are the defaults, has any.
    """
    mode = setup.mode
    if mode.seats > 1:
        return mode.medals if setup["bot"] == 1 else ()
    if setup["bot"] or get_medal_setup(setup).format_table_link() != setup.format_table_link():
        return ()
    return setup.cabinet.board_sizing.scale_medals(mode.medals, setup.get_board_size(), mode.timed)


def get_best_value(setup: Setup, records: Records, index: RecordIndex, excluded_name: str = "") -> int | None:
    """Return the best medal value, or None: in a match on any board, and else in the table of `setup`.

    The record `excluded_name` is ignored.
    """
    if setup.mode.seats == 1:
        history = records.get_history(setup, index.get(setup.format_table_link(), []))
        best_records = rank_records(setup, [record for record in history if record.name != excluded_name])
        return best_records[0].get_ranked_value(setup) if best_records else None
    level_option = setup.mode.bot_level_option
    if level_option is None:
        return None
    beaten_levels: list[int] = [
        table_setup[level_option.name]
        for table_setup, names in records.list_mode_tables(setup, index)
        if table_setup["bot"] == 1 and names != [excluded_name]
    ]
    return max(beaten_levels) if beaten_levels else None


def count_medals(setup: Setup, value: int | None) -> int:
    """Return the number of medals that `value` earns. None earns none."""
    is_race = setup.mode.is_race
    rank_key = get_rank_key(value, is_race)
    thresholds = get_medal_thresholds(setup)
    return len([threshold for threshold in thresholds if rank_key <= get_rank_key(threshold, is_race)])


def count_earned_medals(setup: Setup, records: Records, index: RecordIndex, excluded_name: str = "") -> int:
    """Return the player's medal count in the mode of `setup`, on the boards that share its ranking.

    Each record is compared with the thresholds of its own board. The record `excluded_name` is ignored.
    """
    medal_setup = get_medal_setup(setup)
    if setup.mode.seats > 1:
        table_setups = [medal_setup]
    else:
        table_setups = [table_setup for table_setup, _ in records.list_ranking_tables(medal_setup, index)]
    return count_highest_medals(table_setups, records, index, excluded_name)


def count_highest_medals(
    table_setups: list[Setup], records: Records, index: RecordIndex, excluded_name: str = ""
) -> int:
    """Return the highest medal count in any of the tables of `table_setups`."""
    highest_count = 0
    for table_setup in table_setups:
        if len(get_medal_thresholds(table_setup)) > highest_count:  # otherwise its records can't matter
            best_value = get_best_value(table_setup, records, index, excluded_name)
            highest_count = max(highest_count, count_medals(table_setup, best_value))
    return highest_count


def format_next_medal(setup: Setup, medal_count: int) -> str:
    """Return the medal after the first `medal_count`, such as "Silver at 1:45", or "" if there is none."""
    thresholds = get_medal_thresholds(setup)
    if medal_count >= len(thresholds):
        return ""
    threshold = thresholds[medal_count]
    level_option = setup.mode.bot_level_option
    if level_option:
        threshold_text = f"{level_option.name} {threshold}"
    elif setup.mode.is_race:
        threshold_text = format_duration(threshold, 0)
    else:
        threshold_text = str(threshold)
    return f"{MEDAL_NAMES[medal_count]} at {threshold_text}"
