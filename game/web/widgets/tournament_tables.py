"""The markup of a run's results: the standings, the head-to-head grid and a list of games."""

from __future__ import annotations

from game.web.widgets.markup import Html, create_element, render_button
from game.web.widgets.tournament_layout import render_failures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tournament.client import GameRow, RunSession, StandingRow
    from game.web.widgets.markup import Content

NAME_COLUMN_INDEX = 1  # as in runner/report.py, whose last column is the failure count


def render_standing(row: StandingRow) -> Html:
    index = row.entrant_index
    cells: list[Content] = list(row.cells)
    cells[NAME_COLUMN_INDEX] = create_element(
        "button.text",
        row.cells[NAME_COLUMN_INDEX],
        id=f"games-{index}",
        data_do="show_games",
        value=str(index),
    )
    if row.failure_count:
        cells[-1] = create_element(
            "button.text.failure",
            row.cells[-1],
            id=f"failures-{index}",
            data_do="show_failures",
            value=str(index),
            title="Show the tracebacks",
        )
    return create_element("tr", [create_element("td", cell) for cell in cells])


def render_standings(session: RunSession) -> Html:
    header = create_element("tr", [create_element("th", label, scope="col") for label in session.header])
    return create_element(
        "table.scores",
        create_element("thead", header),
        create_element("tbody", [render_standing(row) for row in session.rows]),
        id="standings",
        data_complete=session.is_complete(),
    )


def render_grid_cell(index: int, opponent_index: int, record: list[int] | None) -> Html:
    """Return the cell for a (wins, draws, losses) `record`. It has no text to escape."""
    if not record or not sum(record):
        return Html("<td></td>")
    win_count, draw_count, loss_count = record
    class_name = "level" if win_count == loss_count else "ahead" if win_count > loss_count else "behind"
    attributes = f'id="pair-{index}-{opponent_index}" value="{index} {opponent_index}" data-do="show_pair"'
    title = f"Won {win_count}, drawn {draw_count}, lost {loss_count}"
    button = f'<button {attributes} title="{title}">{win_count}–{loss_count}</button>'
    return Html(f'<td class="{class_name}">{button}</td>')


def render_grid(
    session: RunSession, entrant_indexes: list[int], records: list[list[list[int] | None]]
) -> Content:
    """Return each entrant's wins and losses against each other. Columns are numbered like the rows."""
    names = session.names
    column_headers = [
        create_element("th", str(number), scope="col", title=names[index])
        for number, index in enumerate(entrant_indexes, 1)
    ]
    rows = []
    for number, (index, row_records) in enumerate(zip(entrant_indexes, records), 1):
        cells = [
            render_grid_cell(index, opponent, record)
            for opponent, record in zip(entrant_indexes, row_records)
        ]
        rows.append(
            create_element("tr", create_element("th", f"{number}. {names[index]}", scope="row"), cells)
        )
    is_match = session.run.settings.setup.mode.seats > 1
    caption = (
        "Each row’s wins and losses against each column."
        if is_match
        else "The seeds on which each row did better and worse than each column."
    )
    if len(entrant_indexes) < len(names):
        caption += f" These are the best {len(entrant_indexes)}."
    table = create_element(
        "table", create_element("tr", create_element("td"), column_headers), rows, id="head-to-head"
    )
    return [
        create_element("p", caption + " Choose a cell to see its games."),
        create_element("div.scroller", table),
    ]


def render_game(session: RunSession, game: GameRow) -> Html:
    lineup = " against ".join([session.names[index] for index in game.entrant_indexes])
    value = " ".join([str(number) for number in [game.seed] + game.entrant_indexes])
    replay_button = render_button("Replay", "watch_game", value=value, id="watch-" + value.replace(" ", "-"))
    description = create_element(
        "span", create_element("b", game.outcome), create_element("small", f"Seed {game.seed} · {lineup}")
    )
    return create_element(
        "li",
        create_element(
            "div.row.turner", description, replay_button if session.run.settings.has_replays else ()
        ),
        render_failures(game.failures),
    )


def render_games(session: RunSession, games: list[GameRow], page_index: int, page_count: int) -> Content:
    if not games:
        return create_element("p", "No such game has been played.")
    pager = create_element(
        "div.row.turner",
        render_button(
            "Previous", "turn_page", id="previous-page", value=str(page_index - 1), disabled=page_index == 0
        ),
        create_element("p", f"Page {page_index + 1} of {page_count}"),
        render_button(
            "Next",
            "turn_page",
            id="next-page",
            value=str(page_index + 1),
            disabled=page_index + 1 == page_count,
        ),
    )
    return [
        create_element("ul", [render_game(session, game) for game in games], id="games"),
        pager if page_count > 1 else (),
    ]
