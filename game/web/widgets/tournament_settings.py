"""The markup of a tournament's settings, and of the list of stored runs."""

from __future__ import annotations

from game.core.daily import format_long_date
from game.core.options import RULE
from game.profile.profile import SECONDS_PER_DAY
from game.tournament.settings import FIRST_SEED_OPTION, SEED_COUNT_OPTION, list_modes
from game.web.widgets.markup import create_element, render_button, render_field, render_select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.options import Option
    from game.tournament.settings import TournamentSettings
    from game.tournament.storage import StoredRun
    from game.web.widgets.markup import Content, Html


def render_number_field(option: Option, value: int) -> Html:
    field = create_element(
        "input",
        value=str(value),
        name=option.name,
        id="option-" + option.name,
        inputmode="numeric",
        data_change="setting",
    )
    return render_field(option.label, field)


def render_settings_fields(settings: TournamentSettings) -> Content:
    """Return a field for each parameter of the route. The trainer's modes are offered only by link."""
    setup = settings.setup
    mode_choices = [(mode.name, mode.title) for mode in list_modes(setup.cabinet) if mode.screen == "play"]
    fields = [
        render_field("Mode", render_select(mode_choices, setup.mode.name, "setting", id="mode", name="mode"))
    ]
    for option in setup.mode.options:
        if option.kind == RULE and option.choices:
            select = render_select(
                option.choices, setup[option.name], "setting", id="option-" + option.name, name=option.name
            )
            fields.append(
                render_field("Our bot’s " + option.name if option.is_bot_level else option.label, select)
            )
    return [
        fields,
        render_number_field(SEED_COUNT_OPTION, settings.seed_count),
        render_number_field(FIRST_SEED_OPTION, settings.first_seed),
    ]


def format_schedule(settings: TournamentSettings, entrant_count: int) -> str:
    if settings.setup.mode.seats > 1:
        description = "Every pair meets twice on each seed, once from each seat"
    else:
        description = "Every entrant plays each seed alone"
    game_count = settings.count_games(entrant_count)
    return f"{description}: {game_count:,} games." if game_count > 1 else description + "."


def render_settings_panel() -> Html:
    return create_element(
        "section.panel",
        create_element("h2", "Round robin"),
        render_button("Start", "start_tournament", "primary.big", id="start-tournament"),
        create_element("p", id="schedule"),
        create_element("div", id="tournament-settings"),
    )


def render_run(run: StoredRun) -> Html:
    date = format_long_date(run.start_time // SECONDS_PER_DAY)
    title = run.settings.format_title()
    label = create_element("span", title, create_element("small", f"{date} · entrants: {run.entrant_count}"))
    return create_element(
        "li",
        render_button(label, "open_run", value=run.id),
        render_button(
            "×", "delete_run", "square.quiet", value=run.id, aria_label=f"Delete {title} of {date}"
        ),
    )


def render_run_list(runs: list[StoredRun]) -> Content:
    if not runs:
        return ()
    return create_element(
        "section.panel",
        create_element("h2", "Earlier tournaments"),
        create_element("ul", [render_run(run) for run in runs]),
    )
