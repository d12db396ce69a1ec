"""The base of the Practice and puzzle screens: a play screen with a hint panel."""

from __future__ import annotations

from game.web.browser.bundle_loader import load_stylesheet
from game.web.screens.play import PlayScreen
from game.web.widgets.hint_panel import HintPanel
from game.web.widgets.session_view import SessionView

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.tetris.trainer.practice_session import PracticeSession
    from game.tetris.trainer.puzzle_session import PuzzleSession
    from game.web.screens.game_loader import GameLoader, GameRequest
    from game.web.screens.screen import AppContext


class TrainerScreen(PlayScreen):
    commands = PlayScreen.commands + ("redo", "hint")
    session: PracticeSession | PuzzleSession

    def __init__(
        self,
        context: AppContext,
        loader: GameLoader,
        request: GameRequest,
        session: PracticeSession | PuzzleSession,
    ) -> None:
        super().__init__(context, loader, request, session)
        self.hint_panel = HintPanel(session.hints, self.update_tools)

    def create_session_view(self) -> SessionView:
        return SessionView(
            self.session,
            self.settings,
            self.handle_state_change,
            before_update=self.update_target,
            after_update=self.update_widgets,
            best_figure=self.create_best_figure(),
        )

    def open(self) -> Coroutine[None]:
        yield from load_stylesheet("trainer.css")
        yield from super().open()

    def close(self) -> None:
        super().close()
        self.hint_panel.close()

    def show_state(self, state: str) -> None:
        super().show_state(state)
        self.hint_panel.mount()

    def update_target(self) -> None:
        self.hint_panel.mark_target(self.session_view.boards[0], self.session.game, self.session.get_target())

    def update_widgets(self) -> None:
        """Update what is displayed beside the board, after a redraw."""
        self.hint_panel.show_messages(self.session.get_messages())
