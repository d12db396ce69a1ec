"""Calendar arithmetic and the daily setups."""

import datetime

import pytest

from game.catalogue import CABINETS
from game.core.daily import (
    format_iso_date,
    get_calendar_date,
    get_daily_epoch_day,
    get_daily_setup,
    get_weekday,
    parse_date_number,
)

TODAY = 20_826  # Friday 8 January 2027, a Sprint


def test_date_functions_match_datetime():
    for epoch_day in range(10_957, 47_482, 13):
        date = datetime.date(1970, 1, 1) + datetime.timedelta(epoch_day)
        assert (format_iso_date(epoch_day), get_weekday(epoch_day), get_calendar_date(epoch_day)) == (
            str(date),
            date.weekday(),
            date.timetuple()[:3],
        )
        assert parse_date_number(int(f"{date:%Y%m%d}")) == epoch_day
    assert [parse_date_number(number) for number in (20270229, 20271301, 20270100, 7)] == [None] * 4


@pytest.mark.parametrize("cabinet", CABINETS, ids=lambda cabinet: cabinet.name)
def test_each_weekday_has_a_distinct_daily_setup(cabinet):
    week = [get_daily_setup(cabinet, TODAY + offset) for offset in range(7)]
    assert len({setup.format_table_link() for setup in week}) == 7
    assert [get_daily_epoch_day(setup) for setup in week] == list(range(TODAY, TODAY + 7))
    assert get_daily_epoch_day(week[0].replace_values(seed=week[1]["seed"])) is None
