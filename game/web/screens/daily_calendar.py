"""The calendar of a game's daily results, one month at a time."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.daily import (
    MONTH_NAMES,
    format_long_date,
    get_calendar_date,
    get_daily_setup,
    get_epoch_day,
    get_weekday,
)
from game.core.daily_route import format_daily_route, parse_daily_route
from game.core.formatting import format_count
from game.web.browser.ffi import get_element
from game.web.screens.screen import Screen
from game.web.widgets.markup import create_element, render_icon_button, render_link, render_page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Handlers, Html

WEEKDAY_NAMES = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MIN_YEAR_WITH_PREVIOUS_MONTH = 2001


class CalendarScreen(Screen):
    """Opens `#calendar/GAME`. An optional `?day=YYYY-MM-DD` selects the month. Days are epoch days."""

    def __init__(self, context: AppContext, route: str) -> None:
        super().__init__(context, route)
        cabinet, day = parse_daily_route(route, CABINETS, self.profile.get_epoch_day())
        self.cabinet = cabinet
        self.selected_day = day
        self.title = f"Daily {cabinet.title}"

    def render(self) -> None:
        year, month, day_of_month = get_calendar_date(self.selected_day)
        days = range(self.selected_day - day_of_month + 1, get_epoch_day(year, month + 1, 1))
        grid_cells: Content = [
            [create_element("small", name) for name in WEEKDAY_NAMES],
            [create_element("span")] * get_weekday(days[0]),
            [self.render_day(day) for day in days],
        ]
        calendar_panel = create_element(
            "section.panel.game-" + self.cabinet.name,
            self.render_streak(),
            self.render_month_navigation(year, month, days),
            create_element("div.calendar", grid_cells),
        )
        self.set_content(render_page(self.title, calendar_panel, self.render_results(days)))

    def render_streak(self) -> Html:
        day_count = self.profile.daily_results.get_streak(self.cabinet, self.profile.get_epoch_day())
        return create_element("p.note", "Streak: " + format_count(day_count, "day"), id="streak")

    def render_month_navigation(self, year: int, month: int, days: range) -> Html:
        """Return the month's name between two buttons, whose values are days of the adjacent months."""
        previous_button = render_icon_button(
            "back",
            "Earlier month",
            "month",
            value=str(days[0] - 1),
            id="earlier",
            disabled=year < MIN_YEAR_WITH_PREVIOUS_MONTH,
        )
        next_button = render_icon_button(
            "on",
            "Later month",
            "month",
            value=str(days[-1] + 1),
            id="later",
            disabled=days[-1] >= self.profile.get_epoch_day(),
        )
        heading = create_element("h2", f"{MONTH_NAMES[month - 1]} {year}")
        return create_element("div.row.turner", previous_button, heading, next_button)

    def render_day(self, day: int) -> Html:
        """Return a link to the game of `day`, or only its number if it is in the future."""
        _, _, day_of_month = get_calendar_date(day)
        today = self.profile.get_epoch_day()
        if day > today:
            return create_element("small", str(day_of_month))
        is_played = self.profile.daily_results.get(self.cabinet, day) is not None
        return render_link(
            str(day_of_month),
            "daily/" + format_daily_route(self.cabinet, day),
            "primary" if is_played else "",
            aria_label=format_long_date(day) + (", played" if is_played else ""),
            aria_current="date" if day == today else False,
        )

    def render_results(self, days: range) -> Content:
        """Return a table of the results of `days`, newest first, or nothing if there are none."""
        rows = []
        for day in reversed(days):
            daily_result = self.profile.daily_results.get(self.cabinet, day)
            if not daily_result:
                continue
            setup = get_daily_setup(self.cabinet, day)
            best_record = daily_result.best
            replay_code = self.profile.daily_results.get_replay_code(best_record)
            cells: list[Content] = [
                [format_long_date(day), create_element("small", setup.mode.title)],
                create_element("b", best_record.format_result(setup) if best_record else "Not finished"),
                render_link("Watch", "replay/" + replay_code) if replay_code else (),
            ]
            rows.append(create_element("tr", [create_element("td", cell) for cell in cells]))
        return create_element("section.panel", create_element("table.scores", rows)) if rows else ()

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {"month": self.handle_month_click}

    def handle_month_click(self, element: Element) -> None:
        self.selected_day = int(element.value)
        self.context.history.replace_state(
            "", "calendar/" + format_daily_route(self.cabinet, self.selected_day)
        )
        self.render()
        get_element(element.id).focus()
