"""The input handler of Practice, which adds undo shortcuts, page keys and painting to the game's inputs."""

from __future__ import annotations

from game.tetris.playfield import GARBAGE, WIDTH
from game.tetris.view import TetrisView
from game.web.input.dispatcher import Binding, Gesture
from game.web.screens.game_input import GameInputHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.tetromino import Cell
    from game.tetris.trainer.practice_session import PracticeSession
    from game.web.input.dispatcher import KeyBindings
    from game.web.widgets.board import BoardWidget
    from game.web.widgets.controls import Controls
    from game.web.widgets.markup import Handlers
    from game.web.widgets.session_view import SessionView

DEFAULT_COMMANDS_BY_CODE = {  # the player's own bindings take priority
    "KeyF": "solve",
    "PageUp": "earlier",
    "PageDown": "later",
    "BracketLeft": "earlier",
    "BracketRight": "later",
    "Pad10": "earlier",
    "Pad11": "later",
}
SAMPLES_PER_CELL = 2  # along a pointer's path, so that a fast drag skips no cell


class PaintGesture(Gesture):
    """Paints the cells that a pointer crosses, as one undo step. It erases if it starts on `brush_color`."""

    def __init__(
        self, session: PracticeSession, board: BoardWidget, brush_color: str, x: float, y: float
    ) -> None:
        self.session = session
        self.board = board
        self.brush_color = brush_color
        self.color: str | None = None  # decided by the first cell
        self.has_painted = False
        self.last_point = board.to_cell_coordinates(x, y)
        self.handle_move(x, y, 0)

    def list_crossed_cells(self, start: tuple[float, float], end: tuple[float, float]) -> list[Cell]:
        """Return the playfield cells on the line from `start` to `end`, which are in board coordinates."""
        view = self.board.view
        assert isinstance(view, TetrisView)
        start_x, start_y = start
        end_x, end_y = end
        segment_count = int(SAMPLES_PER_CELL * max(abs(end_x - start_x), abs(end_y - start_y))) + 1
        cells = []
        for index in range(segment_count + 1):
            x = start_x + (end_x - start_x) * index / segment_count
            y = start_y + (end_y - start_y) * index / segment_count
            if 0 <= x < WIDTH and 0 <= y < view.rows:
                cells.append((int(x), int(y) + view.first_visible_row))
        return cells

    def handle_move(self, x: float, y: float, time_ms: float) -> None:
        if not self.session.is_running():
            return
        point = self.board.to_cell_coordinates(x, y)
        cells = self.list_crossed_cells(self.last_point, point)
        self.last_point = point
        if not cells:
            return
        rows = self.session.game.playfield.rows
        if self.color is None:
            column, row = cells[0]
            self.color = "" if rows[row][column] == self.brush_color else self.brush_color
        changed_cells = [(column, row) for column, row in cells if rows[row][column] != self.color]
        if changed_cells and self.session.paint_cells(changed_cells, self.color, amend=self.has_painted):
            self.has_painted = True


class Brush:
    """The paint tool's state. A mouse always paints; a finger paints only while `is_active`."""

    def __init__(self) -> None:
        self.color = GARBAGE
        self.is_active = False


class PracticeInputHandler(GameInputHandler):
    session: PracticeSession

    def __init__(
        self,
        view: SessionView,
        controls: Controls,
        handlers: Handlers,
        held_inputs: KeyBindings,
        brush: Brush,
    ) -> None:
        super().__init__(view, controls, handlers, held_inputs)
        self.brush = brush
        self.has_undo_shortcut = True
        default_bindings: KeyBindings = {
            code: Binding(0, command) for code, command in DEFAULT_COMMANDS_BY_CODE.items()
        }
        self.key_bindings = default_bindings | self.key_bindings

    def begin_gesture(self, x: float, y: float, time_ms: float, is_mouse: bool) -> Gesture | None:
        if self.session.is_running() and (self.brush.is_active or is_mouse):
            return PaintGesture(self.session, self.boards[0], self.brush.color, x, y)
        return super().begin_gesture(x, y, time_ms, is_mouse)
