"""The board widget: one seat's table of cells, with its figures and piece trays.

The table is built from joined strings once. After that, only the class of a cell changes.
"""

from __future__ import annotations

from game.core.view import get_seat_name
from game.web.browser.ffi import get_element, get_native_accessor
from game.web.widgets.markup import Html, create_element, render_cell_table, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.game import Game
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.core.view import Figure, View
    from game.web.browser.ffi import Element

PRIMARY_FIGURE_COUNT = 3  # always shown; the secondary figures are optional, and updated from the timer
MAX_PRECACHED_CELL_COUNT = 400
TIME_DEPENDENT_FIGURES = ("time", "lead", "bonus")  # these change without an event or a change of score
set_class_name = get_native_accessor("Element", "className", "set")


def filter_available_figures(figures: list[Figure | None], game: Game) -> list[Figure]:
    """Return those of `figures` that exist and have a value in `game`."""
    return [figure for figure in figures if figure and figure.read(game) is not None]


class BoardWidget:
    """Renders the side of `game` that belongs to `seat`.

    `best_figure` fills the mode's "best" figure, which depends on the profile and not on the game.
    """

    def __init__(
        self,
        setup: Setup,
        game: Game,
        seat: int = 0,
        best_figure: Figure | None = None,
        is_replay: bool = False,
    ) -> None:
        side = game.side(seat)
        self.seat = seat
        self.id_suffix = str(seat + 1) if seat else ""  # the ids are "board", "board2" and so on
        self.player_names = setup.player_names
        self.game_title = setup.cabinet.title
        self.caption = "" if side is game else get_seat_name(setup, seat, is_replay)
        self.view: View = setup.cabinet.view(side)

        figures_by_name = {figure.name: figure for figure in self.view.figures}
        figures = [best_figure if name == "best" else figures_by_name[name] for name in setup.mode.figures]
        self.primary_figures = filter_available_figures(figures[:PRIMARY_FIGURE_COUNT], side)
        self.secondary_figures = filter_available_figures(figures[PRIMARY_FIGURE_COUNT:], side)
        self.all_figures = self.primary_figures + self.secondary_figures
        self.time_dependent_figures = [
            figure for figure in self.all_figures if figure.name in TIME_DEPENDENT_FIGURES
        ]
        self.tray_sizes = [(name, len(pieces)) for name, _, pieces in self.view.trays(side)]

        # What the document currently shows, so that only differences are written.
        self.cell_classes = [""] * (self.view.columns * self.view.rows)
        self.figure_values: dict[str, object] = {}
        self.tray_contents: dict[str, tuple[str, str]] = {}  # tray name -> (CSS class, pieces)
        self.garbage_row_count = 0
        self.rendered_side: Game | None = None
        self.rendered_score = 0
        self.has_stale_figures = True

        # Caches, filled on first use.
        self.cell_elements: list[Element] = [None] * len(self.cell_classes)
        self.cell_node_list: Element = None
        self.part_elements: dict[str, Element] = {}
        self.piece_previews: dict[str, Html] = {}

    def render(self) -> Html:
        """Return the markup of an empty board. `update_cells` fills it."""
        trays = [
            create_element(
                "div.tray." + name,
                create_element("span", name),
                create_element("div", id=name + self.id_suffix),
                style=f"--slots:{slot_count or 1}",
            )
            for name, slot_count in self.tray_sizes
        ]
        arena = create_element(
            "div.arena." + ("trayed" if trays else "plain"),
            self.render_figure_list("figures", self.primary_figures),
            self.render_figure_list("details", self.secondary_figures),
            self.render_frame(),
            trays,
        )
        return create_element(
            "div.fit", arena, style=f"--columns:{self.view.columns};--rows:{self.view.rows}"
        )

    def render_figure_label(self, figure: Figure) -> Html:
        """Return the label of `figure`, or the name of the player whose score it is."""
        if figure.seat is not None and self.player_names[figure.seat]:
            return create_element("dt.player", self.player_names[figure.seat])
        return create_element("dt", figure.label)

    def render_figure_list(self, class_name: str, figures: list[Figure]) -> Html:
        entries = [
            create_element(
                "div",
                self.render_figure_label(figure),
                create_element("dd", id=figure.name + self.id_suffix),
            )
            for figure in figures
        ]
        return create_element("dl." + class_name, entries)

    def render_frame(self) -> Html:
        """Return the table of cells with its caption, garbage gauge and effect layers."""
        suffix = self.id_suffix
        row = "<tr>" + "".join(["<td></td>"] * self.view.columns) + "</tr>"
        table = create_element(
            "table.cells.board", Html("".join([row] * self.view.rows)), id="board" + suffix
        )
        label = f"{self.game_title} board {suffix}".strip()
        return create_element(
            "div.frame." + self.view.edge,
            create_element("div.table", table, role="img", aria_label=label),
            create_element("p.name", self.caption) if self.caption else (),
            create_element("div.gauge", id="garbage" + suffix),
            create_element("div.effects", id="effects" + suffix),
            create_element("div.callout", id="callout" + suffix, aria_hidden="true"),
        )

    def set_caption(self, caption: str) -> None:
        """Replace the caption, if this board has one."""
        if self.caption:
            self.caption = caption
            self.get_part("board").closest(".frame").querySelector(".name").textContent = caption

    def get_part(self, name: str) -> Element:
        """Return this board's element whose id starts with `name`, such as "board" or "score"."""
        element = self.part_elements.get(name)
        if element is None:
            element = get_element(name + self.id_suffix)
            self.part_elements[name] = element
        return element

    def cache_cell(self, index: int) -> Element:
        """Look up, cache and return the cell at row-major `index`."""
        if self.cell_node_list is None:
            self.cell_node_list = self.get_part("board").querySelectorAll("td")
        cell = self.cell_node_list[index]
        self.cell_elements[index] = cell
        return cell

    def cache_cells(self) -> Coroutine[None]:
        """Cache the cells before a key press needs them. On a large board most would stay unused."""
        if len(self.cell_elements) <= MAX_PRECACHED_CELL_COUNT:
            for index in range(len(self.cell_elements)):
                self.cache_cell(index)
                yield None

    def update_cells(self, game: Game) -> None:
        """Update the cells and, after an event or a change of score, the primary figures and the trays."""
        side = game.side(self.seat)
        cell_classes = self.cell_classes
        cell_elements = self.cell_elements
        for index, class_name in self.view.changes(side).items():
            if cell_classes[index] != class_name:
                cell_classes[index] = class_name
                set_class_name(cell_elements[index] or self.cache_cell(index), class_name)
        if game.events or side.score != self.rendered_score or side is not self.rendered_side:
            self.rendered_side = side
            self.rendered_score = side.score
            self.has_stale_figures = True
            self.update_figures(self.primary_figures, side)
            for name, class_name, pieces in self.view.trays(side):
                self.update_tray(name, class_name, pieces)

    def update_secondary_figures(self, game: Game) -> None:
        """Update the figures and the garbage gauge, which a key press should not wait for."""
        side = game.side(self.seat)
        should_update_all = self.has_stale_figures or game.outcome
        self.has_stale_figures = False
        self.update_figures(self.all_figures if should_update_all else self.time_dependent_figures, side)
        garbage_row_count = self.view.gauge(side)
        if garbage_row_count != self.garbage_row_count:
            self.garbage_row_count = garbage_row_count
            self.get_part("garbage").setAttribute("style", f"--waiting:{garbage_row_count}")

    def update_figures(self, figures: list[Figure], side: Game) -> None:
        for figure in figures:
            value = figure.read(side)
            if self.figure_values.get(figure.name) != value:
                self.figure_values[figure.name] = value
                self.get_part(figure.name).textContent = str(value)

    def update_tray(self, name: str, class_name: str, pieces: str) -> None:
        """Show `pieces`, one letter each, in the tray `name`.

        A queue that has shifted by one keeps its other previews, because new elements are slow to style.
        """
        previous_class_name, previous_pieces = self.tray_contents.get(name, (None, ""))
        if class_name == previous_class_name and pieces == previous_pieces:
            return
        self.tray_contents[name] = class_name, pieces
        tray = self.get_part(name)
        tray.className = class_name
        if len(pieces) > 1 and class_name == previous_class_name and previous_pieces[1:] == pieces[:-1]:
            tray.firstElementChild.remove()
            tray.insertAdjacentHTML("beforeend", self.render_piece_preview(pieces[-1]).text)
        else:
            set_children(tray, [self.render_piece_preview(piece) for piece in pieces])

    def render_piece_preview(self, piece: str) -> Html:
        if piece not in self.piece_previews:
            table = render_cell_table(self.view.picture(piece), "mini")
            self.piece_previews[piece] = create_element("div", table, role="img", aria_label=piece.upper())
        return self.piece_previews[piece]

    def to_cell_coordinates(self, x: float, y: float) -> tuple[float, float]:
        """Convert viewport pixels to a fractional (column, row), from the table's top left corner."""
        bounds = self.get_part("board").getBoundingClientRect()
        column = (x - bounds.left) * self.view.columns / bounds.width
        row = (y - bounds.top) * self.view.rows / bounds.height
        return column, row
