"""Calendar arithmetic and the daily game, whose seed is the UTC date. MicroPython has no `datetime`.

An epoch day is the number of days since 1970-01-01. A date number is a date as the integer YYYYMMDD.
"""

from __future__ import annotations

from game.core.setup import parse_link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet
    from game.core.setup import Setup

MONTH_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
EPOCH_YEAR = 1970
EPOCH_WEEKDAY = 3  # Thursday
EPOCH_ORDINAL = 719_469  # of 1970-01-01, where 1 March of the year 0 has the ordinal 1
MIN_YEAR = 2000
MAX_YEAR = 2099
MAX_DAYS_PER_MONTH = 31


def get_epoch_day(year: int, month: int, day_of_month: int) -> int:
    """Return the epoch day of a Gregorian date. A `month` outside 1 to 12 carries into the year."""
    # Years are counted from March, which puts the leap day last.
    march_year, months_since_march = divmod(year * 12 + month - 3, 12)
    leap_day_count = march_year // 4 - march_year // 100 + march_year // 400
    days_before_month = (153 * months_since_march + 2) // 5  # every five months have 153 days
    return march_year * 365 + leap_day_count + days_before_month + day_of_month - EPOCH_ORDINAL


def get_calendar_date(epoch_day: int) -> tuple[int, int, int]:
    """Return the year, month and day of the month of `epoch_day`."""
    month_count = EPOCH_YEAR * 12 + epoch_day // MAX_DAYS_PER_MONTH  # since the year 0; a lower bound
    while get_epoch_day(0, month_count + 2, 1) <= epoch_day:
        month_count += 1
    year, month_index = divmod(month_count, 12)
    month = month_index + 1
    return year, month, epoch_day - get_epoch_day(year, month, 1) + 1


def format_iso_date(epoch_day: int) -> str:
    """Format `epoch_day` as in "2027-01-05"."""
    year, month, day_of_month = get_calendar_date(epoch_day)
    return f"{year}-{month:02d}-{day_of_month:02d}"


def format_day_and_month(epoch_day: int) -> str:
    """Format `epoch_day` as in "5 Jan"."""
    _, month, day_of_month = get_calendar_date(epoch_day)
    return f"{day_of_month} {MONTH_NAMES[month - 1]}"


def format_long_date(epoch_day: int) -> str:
    """Format `epoch_day` as in "5 Jan 2027"."""
    year, _, _ = get_calendar_date(epoch_day)
    return f"{format_day_and_month(epoch_day)} {year}"


def get_weekday(epoch_day: int) -> int:
    """Return the weekday of `epoch_day`, from 0 for Monday."""
    return (epoch_day + EPOCH_WEEKDAY) % 7


def parse_date_number(date_number: int) -> int | None:
    """Return the epoch day of `date_number`, or None unless it is a date from `MIN_YEAR` to `MAX_YEAR`."""
    year = date_number // 10_000
    month = date_number // 100 % 100
    day_of_month = date_number % 100
    if not MIN_YEAR <= year <= MAX_YEAR:
        return None
    epoch_day = get_epoch_day(year, month, day_of_month)
    return epoch_day if get_calendar_date(epoch_day) == (year, month, day_of_month) else None


def get_daily_setup(cabinet: Cabinet, epoch_day: int) -> Setup:
    """Return the setup of the daily game of `cabinet` on `epoch_day`."""
    mode_link = cabinet.daily[get_weekday(epoch_day) % len(cabinet.daily)]
    date_number = int(format_iso_date(epoch_day).replace("-", ""))
    return parse_link(cabinet.name + "/" + mode_link, [cabinet]).replace_values(seed=date_number)


def get_daily_epoch_day(setup: Setup) -> int | None:
    """Return the epoch day whose daily game has the seed and difficulty of `setup`, or None."""
    epoch_day = parse_date_number(setup["seed"] or 0)
    if (
        epoch_day
        and get_daily_setup(setup.cabinet, epoch_day).format_table_link() == setup.format_table_link()
    ):
        return epoch_day
    return None
