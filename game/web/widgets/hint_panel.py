"""The widget that shows a trainer session's hints: a target on the board, and messages beside it."""

from __future__ import annotations

from game.tetris.view import TetrisView
from game.web.browser.ffi import get_element
from game.web.browser.page import announce_to_screen_reader
from game.web.widgets.markup import create_element, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.tetris.bots.placement import Placement
    from game.tetris.rules import TetrisGame
    from game.tetris.trainer.hints import HintProvider
    from game.web.widgets.board import BoardWidget


class HintPanel:
    """Renders into `#coach`. `on_search_toggle` is called when a search of `hints` starts or stops."""

    def __init__(self, hints: HintProvider, on_search_toggle: Callable[[], object]) -> None:
        self.hints = hints
        self.on_search_toggle = on_search_toggle
        self.is_searching = False
        self.rendered_messages: list[str] | None = None
        self.target_piece_type = ""  # whose color the board's `--target` property has

    def mount(self) -> None:
        """Insert the panel's element. Call this whenever the children of `#aside` have been replaced."""
        element = create_element("div", id="coach", tabindex="0")
        get_element("aside").insertAdjacentHTML("afterbegin", element.text)
        self.rendered_messages = None

    def close(self) -> None:
        self.hints.cancel_search()

    def mark_target(self, board: BoardWidget, game: TetrisGame, target: Placement | None) -> None:
        """Make the next redraw of `board` outline `target`, for as long as the piece of `game` is active."""
        view = board.view
        assert isinstance(view, TetrisView)
        if not target:
            view.set_hint(None, [])
            return
        shape, x, y, _ = target
        view.set_hint(game.piece, shape.get_cells(x, y))
        if shape.piece_type != self.target_piece_type:
            self.target_piece_type = shape.piece_type
            board.get_part("board").setAttribute("style", f"--target:var(--{shape.piece_type})")

    def show_messages(self, messages: list[str]) -> None:
        """Render `messages` if they changed, and announce them unless they are a search's progress."""
        if self.is_searching != self.hints.is_reporting_progress():
            self.is_searching = not self.is_searching
            self.on_search_toggle()
        if messages == self.rendered_messages:
            return
        self.rendered_messages = messages
        element = get_element("coach")
        set_children(element, [create_element("p", message) for message in messages])
        element.hidden = not messages
        if messages and not self.is_searching:
            announce_to_screen_reader(" ".join(messages))
