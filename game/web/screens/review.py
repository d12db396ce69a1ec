"""The screen at `#review/CODE`, which renders a `Review` and updates its findings as they arrive."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.formatting import format_count, format_duration
from game.core.playback import Playback
from game.core.query import get_query_value
from game.core.replay import parse_replay
from game.core.view import get_seat_name
from game.tetris.playfield import EMPTY_ROW, GARBAGE, HEIGHT
from game.tetris.trainer.key_sequences import format_keys
from game.tetris.trainer.review import ANALYZE_PLACEMENT, Review
from game.web.browser.bundle_loader import load_modules, load_stylesheet
from game.web.browser.ffi import get_element, get_time_ms
from game.web.browser.worker_client import call_in_worker, worker_client
from game.web.screens.screen import Screen
from game.web.widgets.chart import render_line_chart
from game.web.widgets.markup import create_element, render_cell_table, render_link, render_page, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.tetris.bots.placement import Placement
    from game.tetris.playfield import Row
    from game.tetris.trainer.review import ReviewedMove
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Html

DESCRIPTIONS_BY_GOAL = {
    "attack": "Judged by the attacking bot, for the rows that you could have sent.",
    "score": "Judged by the attacking bot, for the points that you could have scored.",
    "": "Judged by how low and clean the stack stays, since spins earn nothing here.",
}
SEATS_BY_QUERY_VALUE = {"": 0, "1": 0, "2": 1}
MAX_FAULT_GROUP_COUNT = 12
VERIFICATION_DELAY_MS = 2000  # so that verifying the replay doesn't delay the first findings
FAULT_DIAGRAM_ROW_COUNT = 4
MIN_FINDING_ROW_COUNT = 7
CONTEXT_ROW_COUNT = 3  # shown below the placements of a finding
MARKER_WIDTH = "1.5rem"


def render_diagram(rows: list[Row], placement: Placement, start_row: int, end_row: int) -> Html:
    """Render `rows[start_row:end_row]` in grey, with `placement` in its color."""
    shape, x, y, _ = placement
    cells = [[GARBAGE if cell else "" for cell in row] for row in rows[start_row:end_row]]
    for column, row in shape.get_cells(x, y):
        cells[row - start_row][column] = shape.piece_type
    return create_element("div.poster", render_cell_table(cells, ""), style=f"--rows:{end_row - start_row}")


def format_placement(placement: Placement) -> str:
    """Return a description such as "T in columns 3–5"."""
    shape, x, _, _ = placement
    left = x + shape.left + 1
    right = x + shape.right + 1
    columns = f"columns {left}–{right}" if right > left else f"column {left}"
    return f"{shape.piece_type.upper()} in {columns}"


def render_section(heading: str, content: Content) -> Html:
    return create_element("section.panel.review", create_element("h2", heading), content)


def render_timeline(review: Review) -> Content:
    if len(review.moves) < 2:
        return create_element("p", "The game is too short for a timeline.")
    timeline = review.compute_timeline()
    axis_labels = [
        create_element("small", f"Piece {move.after.piece_count:,}")
        for move in (review.moves[0], review.moves[-1])
    ]
    return create_element(
        "div.timeline",
        create_element("div", id="marks", aria_hidden="true"),
        render_line_chart("Height", timeline.heights, str),
        render_line_chart("Holes", timeline.hole_counts, str),
        render_line_chart("Pieces a second", timeline.pieces_per_second, lambda speed: f"{speed:.1f}"),
        create_element("div.row.turner", axis_labels),
    )


def render_timeline_markers(moves: list[ReviewedMove], findings: list[ReviewedMove]) -> Content:
    """Render the rank of each of `findings` above its move. CSS `max` and `min` keep markers apart."""
    markers = []
    min_offset = "0%"
    indexed_ranks = sorted([(moves.index(move), rank) for rank, move in enumerate(findings, 1)])
    for marker_number, (move_index, rank) in enumerate(indexed_ranks, 1):
        offset = f"max({min_offset}, {100 * move_index / (len(moves) - 1):.1f}%)"
        max_offset = f"100% - {len(findings) - marker_number} * {MARKER_WIDTH}"
        markers.append(create_element("span.rank", str(rank), style=f"left:min({offset}, {max_offset})"))
        min_offset = f"{offset} + {MARKER_WIDTH}"
    return markers


def render_finesse_faults(groups: list[list[ReviewedMove]]) -> Content:
    if not groups:
        return create_element("p", "No faults: every piece that was dropped straight took the fewest keys.")
    summary = format_count(sum([len(group) for group in groups]), "piece") + " took more keys than needed."
    if len(groups) > MAX_FAULT_GROUP_COUNT:
        summary += f" These are the {MAX_FAULT_GROUP_COUNT} commonest places."
    items = [render_fault_group(group) for group in groups[:MAX_FAULT_GROUP_COUNT]]
    return [create_element("p", summary), create_element("ul", items, id="faults")]


def render_fault_group(group: list[ReviewedMove]) -> Html:
    placement = group[0].played_placement
    end_row = placement.y + placement.shape.bottom + 1
    diagram = render_diagram(
        [EMPTY_ROW] * HEIGHT, placement, max(end_row - FAULT_DIAGRAM_ROW_COUNT, 0), end_row
    )
    description = create_element(
        "div",
        create_element("b", format_placement(placement)),
        ", " + format_count(len(group), "time"),
        create_element("p", format_keys(group[0].after.optimal_keys or ())),
    )
    return create_element("li", diagram, description)


def format_hold_difference(move: ReviewedMove) -> str:
    """Return a caption suffix if the best placement and the played one differ in their use of hold."""
    best_type = move.best_placement.shape.piece_type
    if best_type == move.played_placement.shape.piece_type:
        return ""
    return ", with no hold" if best_type == move.before.piece.shape.piece_type else ", after a hold"


def render_finding(rank: int, move: ReviewedMove, setup: Setup) -> Html:
    """Render the played and best placements of `move` side by side, with a link to Practice."""
    placements = (move.played_placement, move.best_placement)
    end_row = min(max([y + shape.bottom for shape, _, y, _ in placements]) + 1 + CONTEXT_ROW_COUNT, HEIGHT)
    top_row = min([y + shape.top for shape, _, y, _ in placements])
    start_row = max(min(top_row - 1, end_row - MIN_FINDING_ROW_COUNT), 0)

    def render_figure(label: str, placement: Placement, suffix: str) -> Html:
        return create_element(
            "figure",
            render_diagram(move.before.playfield.rows, placement, start_row, end_row),
            create_element("figcaption", create_element("b", label), format_placement(placement) + suffix),
        )

    title = f"Piece {move.after.piece_count:,}, at {format_duration(move.after.time, 0)}"
    practice_route = move.create_practice_setup(setup).replace_values(new=1).format_link()
    description = create_element(
        "div",
        create_element("h3", create_element("span.rank", str(rank)), title),
        create_element("p", move.reason),
        render_link("Try from here", practice_route, "primary", id=f"try{rank}"),
    )
    return create_element(
        "li",
        description,
        render_figure("Played", move.played_placement, ""),
        render_figure("Better", move.best_placement, format_hold_difference(move)),
        data_piece=str(move.after.piece_count),
    )


class ReviewScreen(Screen):
    """The `Review` is kept in the history entry, so Back from Practice doesn't repeat its searches."""

    title = "Review"

    def __init__(self, context: AppContext, review: Review) -> None:
        super().__init__(context)
        self.parent_route = "replay/" + review.replay.code
        self.review = review
        self.rendered_findings: list[tuple[ReviewedMove, Placement, str]] | None = None

    @classmethod
    def create(cls, context: AppContext, route: str) -> Coroutine[Screen]:
        replay = parse_replay(route.partition("?")[0], CABINETS)
        setup = replay.setup
        if not setup.cabinet.reviews:
            raise BadInput(f"A game of {setup.cabinet.title} can be watched, but not reviewed.")
        seat = SEATS_BY_QUERY_VALUE.get(get_query_value(route, "seat"))
        if seat is None or seat >= setup.mode.seats:
            raise BadInput(f"That game has no such seat: it has {format_count(setup.mode.seats, 'seat')}.")
        history_entry = context.history.current_entry
        cls.show_loading(cls.title)
        worker_client.preload(ANALYZE_PLACEMENT)
        yield from load_modules(setup.mode.start)
        yield from load_stylesheet("trainer.css")
        review = history_entry.review
        if not isinstance(review, Review):
            review = Review(replay, seat, call_in_worker)
            yield from review.load_moves()
            history_entry.review = review
        return cls(context, review)

    def open(self) -> Coroutine[None]:
        self.review.on_change = self.update_findings
        yield from super().open()
        self.start_task(self.review.analyze_moves())
        self.start_task(self.verify_replay())

    def verify_replay(self) -> Coroutine[None]:
        yield get_time_ms() + VERIFICATION_DELAY_MS
        try:
            yield from Playback(self.review.replay).verify()
        except BadInput as error:
            self.context.show_error("That replay doesn’t play", str(error))

    def render(self) -> None:
        review = self.review
        findings = [
            create_element("p", DESCRIPTIONS_BY_GOAL[review.goal]),
            create_element("p", id="status"),
            create_element("ol", id="findings"),
        ]
        sections = [
            render_section("Timeline", render_timeline(review)),
            render_section("Costliest placements", findings),
            render_section("Finesse", render_finesse_faults(review.group_finesse_faults())),
        ]
        self.set_content(render_page(self.title, self.render_summary(), sections))
        self.update_findings()

    def render_summary(self) -> Html:
        """Render the game's mode and length, with links to its replay and to the opponent's review."""
        review = self.review
        setup = review.replay.setup
        facts = [
            setup.format_title(),
            format_count(len(review.moves), "piece"),
            format_duration(review.replay.time, 0),
        ]
        links = [render_link("Replay", self.parent_route)]
        if setup.mode.seats > 1:
            opponent_seat = 1 - review.seat
            label = "Other side: " + get_seat_name(setup, opponent_seat, is_replay=True)
            links.insert(0, render_link(label, f"review/{review.replay.code}?seat={opponent_seat + 1}"))
            facts.append(get_seat_name(setup, review.seat, is_replay=True))
        return create_element(
            "div.row.turner", create_element("p", " · ".join(facts)), create_element("div.row", links)
        )

    def update_findings(self) -> None:
        """Update the status and, if the findings changed, render them again with the focus preserved."""
        review = self.review
        findings = review.get_findings()
        if review.is_done:
            status = "" if findings else "The bot would change nothing."
        else:
            status = f"Still looking: {review.estimate_progress_percent()}%"
        get_element("status").textContent = status
        list_element = get_element("findings")
        list_element.toggleAttribute("data-done", review.is_done)
        current_findings = [(move, move.best_placement, move.reason) for move in findings]
        if current_findings == self.rendered_findings:
            return
        self.rendered_findings = current_findings
        focused_element = list_element.querySelector(":focus")
        items = [render_finding(rank, move, review.replay.setup) for rank, move in enumerate(findings, 1)]
        set_children(list_element, items)
        if focused_element and get_element(focused_element.id):
            get_element(focused_element.id).focus()
        if get_element("marks"):
            set_children(get_element("marks"), render_timeline_markers(review.moves, findings))
