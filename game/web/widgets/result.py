"""The parts of the result dialog: outcome, medal, figures and pace chart."""

from __future__ import annotations

from game.core.splits import compute_pace
from game.core.view import format_race_progress, format_ranked_value, get_seat_name, get_seat_results
from game.profile.medals import MEDAL_NAMES, count_earned_medals, format_next_medal, get_medal_thresholds
from game.profile.result_text import format_series_standing
from game.web.widgets.chart import render_line_chart
from game.web.widgets.markup import create_element, render_note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.game import Game
    from game.core.session import Session
    from game.core.setup import Setup
    from game.core.view import Figure, View
    from game.profile.records import Records
    from game.web.widgets.markup import Content

VERDICT_LABELS = {"won": "You won", "lost": "You lost", "draw": "A draw"}


def render_description_list(class_name: str, entries: list[tuple[str, str]]) -> Content:
    """Return a `<dl>` of the (label, value) pairs in `entries`."""
    rows = [
        create_element("div", create_element("dt", label), create_element("dd", value))
        for label, value in entries
    ]
    return create_element("dl." + class_name, rows)


def render_game_result(setup: Setup, game: Game, is_replay: bool = False) -> Content:
    """Return the result of a finished game: both labelled scores in a match, and otherwise one figure."""
    if setup.mode.seats > 1:
        return render_description_list("versus", get_seat_results(setup, game, is_replay))
    return [
        create_element("p.result", format_ranked_value(setup, game)),
        render_note(format_race_progress(setup, game)),
    ]


def render_outcome(session: Session) -> Content:
    """Return the result, beside that of the reference run or with the series score if there is one."""
    setup = session.recorder.setup
    reference_run = session.reference_run
    content: Content
    if reference_run:
        labelled_games = [("You", session.game), (reference_run.label, reference_run.game)]
        results = [(label, format_ranked_value(setup, game)) for label, game in labelled_games]
        progress_texts = [(label, format_race_progress(setup, game)) for label, game in labelled_games]
        content = [
            render_description_list("versus", results),
            [create_element("p", f"{label}: {text}") for label, text in progress_texts if text],
            render_note(VERDICT_LABELS[session.verdict]),
        ]
    elif setup.mode.seats > 1:
        content = [render_game_result(setup, session.game), render_note(format_series_standing(session))]
    else:
        return render_game_result(setup, session.game)
    return create_element("div", content, id="verdict", data_verdict=session.verdict)


def render_medal(session: Session, records: Records) -> Content:
    """Return the player's best medal in this mode, marked if it is new, and the next threshold."""
    setup = session.requested_setup
    if not get_medal_thresholds(setup):
        return ()
    record_index = records.build_index()
    medal_count = count_earned_medals(setup, records, record_index)
    medal: Content = ()
    if medal_count:
        label = MEDAL_NAMES[medal_count - 1]
        if session.record_ranking:
            new_record_name = session.record_ranking.record_name
            if medal_count > count_earned_medals(setup, records, record_index, new_record_name):
                label += "!"
        medal = create_element(f"span.medal.medal-{medal_count}", label)
    return create_element("p", medal, " " + format_next_medal(setup, medal_count), id="medal")


def render_summary(session: Session, view: View) -> Content:
    """Return the summary figures and the pace chart. In a match, each is labelled with its seat."""
    setup = session.recorder.setup
    game = session.game
    figures = view.list_summary_figures()
    if setup.mode.seats > 1:
        figure_list = render_match_figures(setup, game, view, figures)
    else:
        values = [(figure.label, figure.read(game)) for figure in figures]
        entries = [(label, str(value)) for label, value in values if value is not None]
        figure_list = render_description_list("summary", entries)
    return [figure_list, render_pace_chart(setup, game, view)]


def render_pace_chart(setup: Setup, game: Game, view: View) -> Content:
    """Return a chart of the pace over time: that of the winner if each seat has its own board."""
    seat = game.winner or 0
    side = game.side(seat)
    caption = view.beat + " a second"
    if side is not game:
        caption = get_seat_name(setup, seat) + ": " + caption.lower()
    return render_line_chart(caption, compute_pace(side), lambda value: f"{value:.1f}")


def render_match_figures(setup: Setup, game: Game, view: View, figures: list[Figure]) -> Content:
    """Return a table with a row for each of `figures` and a column for each seat, the winner first."""
    seats = (1, 0) if game.winner == 1 else (0, 1)
    headers = [create_element("th", get_seat_name(setup, seat), scope="col") for seat in seats]
    rows = [create_element("tr", create_element("td"), headers)]
    for figure in figures:
        values = [view.read_seat_figure(figure, game, seat) for seat in seats]
        if values != [None, None]:
            cells = [create_element("td", "0" if value is None else str(value)) for value in values]
            rows.append(create_element("tr", create_element("th", figure.label, scope="row"), cells))
    return create_element("table.match-figures", rows)
