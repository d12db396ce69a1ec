"""The Tetris view: changed cells, statistics and trays, as plain values for the page to render."""

from __future__ import annotations

from game.core.formatting import format_count, format_duration, format_ratio
from game.core.view import SCORE, Figure, View, format_game_time
from game.tetris.playfield import EMPTY_ROW, FIRST_VISIBLE_ROW, HEIGHT, WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import CellClassGrid
    from game.tetris.rules import TetrisGame
    from game.tetris.tetromino import Cell
    from game.tetris.versus import VersusGame, VersusSide

GHOST_CLASS = "ghost"
HINT_CLASS = "hint"
SOLO_SUMMARY = "score lasted lines pieces pps kpp faults spins tetris perfect-clear"
VERSUS_SUMMARY = "lasted lines pieces pps apm faults spins tetris"


def get_last_lock_time(game: TetrisGame) -> int:
    """Return the time of the last lock, or 0. Rates use it, so that they are constant between locks."""
    if not game.timeline:
        return 0
    time, _, _ = game.timeline
    return time


def format_pieces_per_second(game: TetrisGame) -> str:
    return format_ratio(game.piece_count * 1000, get_last_lock_time(game))


def format_attack_per_minute(game: VersusSide) -> str:
    """Format the rate with one decimal, by truncating the two of `format_ratio`."""
    return format_ratio(game.attack * 60_000, get_last_lock_time(game))[:-1]


def format_clock(game: TetrisGame) -> str:
    """Format the game time. A race shows tenths of a second while it runs, and milliseconds at the end."""
    if not game.is_race:
        return format_game_time(game)
    return format_game_time(game, 3 if game.outcome else 1)


def count_remaining_pieces(game: TetrisGame) -> int:
    """Count the queued, held and active pieces of a puzzle, whose queue is finite."""
    active_piece_count = 0 if game.outcome else 1
    return len(game.queue) + len(game.held_piece) + active_piece_count


class TetrisView(View):
    """Reports the cells that differ from the previous call of `changes`."""

    columns = WIDTH
    figures = (
        SCORE,
        Figure("lines", "Lines", lambda game: game.line_count),
        Figure("level", "Level", lambda game: game.level),
        Figure("pieces", "Pieces", lambda game: game.piece_count),
        Figure("stock", "To play", count_remaining_pieces),
        Figure("left", "To go", lambda game: max(game.goal_line_count - game.progress, 0)),
        Figure("time", "Time", format_clock),
        Figure("lasted", "Time", lambda game: format_duration(game.time, 1)),
        Figure("pps", "PPS", format_pieces_per_second),
        Figure("kpp", "Keys/pc", lambda game: format_ratio(game.key_press_count, game.piece_count)),
        Figure("faults", "Faults", lambda game: game.finesse_fault_count),
        Figure("spins", "T-spins", lambda game: game.t_spin_count),
        Figure("attack", "Attack", lambda game: game.attack),
        Figure("apm", "APM", format_attack_per_minute),
        Figure("tetris", "Tetrises", lambda game: game.tetris_count or None),  # None hides the figure
        Figure("perfect-clear", "Perfect", lambda game: game.perfect_clear_count or None),
    )
    beat = "Pieces"

    def __init__(self, game: TetrisGame) -> None:
        self.ruleset = game.ruleset
        # The playfield row at the top of the table.
        self.first_visible_row = FIRST_VISIBLE_ROW - game.ruleset.visible_buffer_row_count
        self.rows = HEIGHT - self.first_visible_row
        self.summary = VERSUS_SUMMARY if game.is_versus else SOLO_SUMMARY
        self.hinted_piece: object = None  # the active piece that `hint_cells` applies to
        self.hint_cells: list[Cell] = []
        self.reported_rows = [EMPTY_ROW] * HEIGHT
        self.reported_overlay: dict[int, str] = {}  # classes of the piece, ghost and hint by cell index
        self.reported_state: object = None  # no cell changes unless this does

    def changes(self, game: TetrisGame) -> dict[int, str]:
        """Return the class by cell index for replaced rows, and for the old and new overlay.

        This runs on every key press, so it is one function: a call costs 3 µs on MicroPython.
        """
        piece = game.piece
        state = (piece, piece.shape, piece.x, piece.y, game.outcome, self.hinted_piece, self.hint_cells)
        if state == self.reported_state:
            return {}
        self.reported_state = state
        rows = game.playfield.rows
        first_row = self.first_visible_row

        changes = self.reported_overlay  # reused, since a new dict would reallocate several times as it grew
        for index in changes:
            changes[index] = rows[first_row + index // WIDTH][index % WIDTH]
        if rows != self.reported_rows:
            for y in range(first_row, HEIGHT):
                row = rows[y]
                reported_row = self.reported_rows[y]
                if row is not reported_row:
                    start_index = (y - first_row) * WIDTH
                    for x in range(WIDTH):
                        if row[x] != reported_row[x]:
                            changes[start_index + x] = row[x]
            self.reported_rows = rows[:]

        overlay = {}
        if not game.outcome:
            shape = piece.shape
            for y, cell_class in ((piece.ghost_y, GHOST_CLASS), (piece.y, shape.piece_type)):
                pivot_index = (y - first_row) * WIDTH + piece.x
                for dx, dy in shape.offsets:
                    index = pivot_index + dy * WIDTH + dx
                    if index >= 0:
                        overlay[index] = cell_class
        hinted_piece, hint_cells = self.hinted_piece, self.hint_cells
        if hinted_piece is piece:
            self.add_hint(overlay, hint_cells)
        self.reported_overlay = overlay
        changes.update(overlay)
        return changes

    def add_hint(self, overlay: dict[int, str], cells: list[Cell]) -> None:
        """Add the hint class to `overlay` for each visible one of `cells` that the piece doesn't cover."""
        for x, y in cells:
            if y >= self.first_visible_row:
                index = (y - self.first_visible_row) * WIDTH + x
                if index not in overlay:
                    overlay[index] = HINT_CLASS
                elif overlay[index] == GHOST_CLASS:
                    overlay[index] = GHOST_CLASS + " " + HINT_CLASS

    def gauge(self, game: TetrisGame) -> int:
        return game.count_incoming_garbage()

    def set_hint(self, piece: object, cells: list[Cell]) -> None:
        """Mark `cells` for as long as `piece` is the active piece."""
        self.hinted_piece = piece
        self.hint_cells = cells

    def side_of(self, game: VersusGame, seat: int) -> tuple[str, object]:
        """Return no marking, and the attack of `seat` in a match or the score of a solo game."""
        side = game.side(seat)
        return "", format_count(side.attack, "row") if side.is_versus else side.score

    def format_progress(self, game: TetrisGame) -> str:
        return f"{game.progress} of {game.goal_line_count} lines"

    def trays(self, game: TetrisGame) -> list[tuple[str, str, str]]:
        next_tray = ("next", "", game.get_previews())
        if not game.ruleset.has_hold:
            return [next_tray]
        return [("hold", "" if game.can_hold else "used", game.held_piece), next_tray]

    def picture(self, letter: str) -> CellClassGrid:
        """Return the spawn shape of the piece type `letter`, cropped to its bounding box."""
        shape = self.ruleset.shapes[letter]
        return [
            [letter if (x, y) in shape.offsets else "" for x in range(shape.left, shape.right + 1)]
            for y in range(shape.top, shape.bottom + 1)
        ]
