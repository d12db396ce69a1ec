"""Draws a bot's highlights, and the cells of the debugger's variables, over a board."""

from __future__ import annotations

from game.web.widgets.markup import create_element, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.web.browser.ffi import Element
    from game.web.widgets.board import BoardWidget
    from game.workshop.debug_protocol import Highlight

CELL_SIZE = 20  # in the units of the SVG
HIGHLIGHT_INSET = 2
OUTLINE_INSETS = (1, 3, 5, 7)  # by slot, so that every variable is visible in a cell that they share


class BoardOverlay:
    """One SVG with a path for each color. It is added to `board` when there is first something to draw."""

    def __init__(self, board: BoardWidget) -> None:
        self.board = board
        self.element: Element = None

    def format_path(self, cell_indexes: Sequence[int], inset: int) -> str:
        column_count = self.board.view.columns
        size = CELL_SIZE - 2 * inset
        square = f"h{size}v{size}h-{size}z"
        squares = []
        for index in cell_indexes:
            row, column = divmod(index, column_count)
            squares.append(f"M{column * CELL_SIZE + inset} {row * CELL_SIZE + inset}{square}")
        return "".join(squares)

    def draw_cells(self, highlights: Sequence[Highlight], cells_by_slot: dict[int, Sequence[int]]) -> None:
        """Replace the drawing. `cells_by_slot` has the cell indexes of each variable that is shown."""
        if self.element is None:
            if not (highlights or cells_by_slot):
                return
            view = self.board.view
            view_box = f"0 0 {view.columns * CELL_SIZE} {view.rows * CELL_SIZE}"
            markup = create_element("svg", id="overlay", viewBox=view_box, aria_hidden="true")
            self.board.get_part("effects").insertAdjacentHTML("afterend", markup.text)
            self.element = self.board.get_part("overlay")
        fills = [
            create_element(
                "path.highlight",
                d=self.format_path(item.cell_indexes, HIGHLIGHT_INSET),
                style="color:" + item.color,
            )
            for item in highlights
        ]
        outlines = [
            create_element(f"path.shown.slot-{slot}", d=self.format_path(cell_indexes, OUTLINE_INSETS[slot]))
            for slot, cell_indexes in cells_by_slot.items()
        ]
        set_children(self.element, fills, outlines)
