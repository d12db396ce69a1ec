"""The puzzle screen: a session view with an input handler, a hint panel and a toolbar."""

from __future__ import annotations

from game.profile.puzzle_progress import PuzzleProgress
from game.tetris.trainer.puzzle import is_catalog_puzzle
from game.tetris.trainer.puzzle_catalog import format_solved_count, get_puzzle, list_unsolved_numbers
from game.tetris.trainer.puzzle_session import PuzzleSession
from game.web.browser.event_loop import scheduler
from game.web.browser.page import announce_to_screen_reader
from game.web.browser.sharing import share_link
from game.web.browser.worker_client import call_in_worker
from game.web.screens.game_input import GameInputHandler
from game.web.screens.game_loader import GameLoader, GameRequest
from game.web.screens.trainer import TrainerScreen
from game.web.widgets.dialogs import ENTER_KEY_CAP, START_BUTTON, render_replay_link
from game.web.widgets.game_layout import open_dialog
from game.web.widgets.markup import (
    create_element,
    render_button,
    render_icon,
    render_icon_button,
    render_link,
    render_note,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.profile.session_store import ProfileSessionStore
    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Content, Handlers, Html


def render_list_link() -> Html:
    return render_link("All puzzles", "puzzles")


def format_result_title(session: PuzzleSession) -> str:
    if session.is_spectating:
        return "That’s how"
    return "Solved!" if session.is_solved_by_player() else "Not this time"


def render_result_buttons(session: PuzzleSession) -> Content:
    """Render the result dialog's main buttons. Enter activates the first."""
    if session.is_spectating:
        return render_button(["Try it yourself", ENTER_KEY_CAP], "restart", "primary.big")
    restart_label = "Play again" if session.is_solved_by_player() else "Try again"
    if session.get_next_puzzle_number():
        return [
            render_button(["Next puzzle", ENTER_KEY_CAP], "next", "primary.big"),
            render_button(restart_label, "restart"),
        ]
    return [
        render_button([restart_label, ENTER_KEY_CAP], "restart", "primary.big"),
        render_button("Undo", "undo"),
    ]


class PuzzleInputHandler(GameInputHandler):
    session: PuzzleSession

    def handle_press(self, seat: int, action: str, time_ms: float) -> bool:
        """A game key stops the solution and resets the puzzle, but doesn't move the first piece."""
        if self.session.is_spectating and self.session.is_running() and action in self.game_actions:
            self.run_command("take_over")
            return True
        return super().handle_press(seat, action, time_ms)

    def handle_confirm(self) -> None:
        if self.session.get_next_puzzle_number():
            self.run_command("next")
        else:
            super().handle_confirm()


class PuzzleLoader(GameLoader):
    is_editable = True

    def resolve_route(self) -> Coroutine[GameRequest]:
        """A route without a puzzle opens the first unsolved one, or puzzle 1 if all are solved."""
        request = yield from super().resolve_route()
        setup = request.setup.replace_values(bot=0)
        if not is_catalog_puzzle(setup):
            return GameRequest(setup, main_title="Shared puzzle")
        unsolved_numbers = list_unsolved_numbers(PuzzleProgress(self.profile.store).list_solved())
        puzzle_number = setup["number"] or (unsolved_numbers[0] if unsolved_numbers else 1)
        setup = setup.replace_values(number=puzzle_number)
        self.history.replace_state(self.history_entry.save_name, setup.format_link())
        return GameRequest(
            setup, main_title=f"Puzzle {puzzle_number}", subtitle=get_puzzle(puzzle_number).name
        )

    def create_session(self, setup: Setup, store: ProfileSessionStore) -> PuzzleSession:
        return PuzzleSession(
            setup, scheduler, store, PuzzleProgress(self.profile.store).merge, call_in_worker
        )


class PuzzleScreen(TrainerScreen):
    """Opens `#tetris/puzzle`, with a catalog puzzle's `number` or a custom puzzle's options."""

    loader_class = PuzzleLoader
    session: PuzzleSession

    def create_input_handler(self) -> PuzzleInputHandler:
        handler = PuzzleInputHandler(
            self.session_view, self.controls, self.handlers, self.context.held_inputs
        )
        handler.has_undo_shortcut = True
        return handler

    # Rendering

    def render_prompt(self) -> Content:
        puzzle = self.session.puzzle
        return [
            render_note(self.session.format_goal()),
            create_element("p", puzzle.description) if puzzle else self.controls.render_touch_help(),
            create_element("div.row", START_BUTTON, render_list_link()),
        ]

    def render_tools(self) -> Content:
        if self.session.is_spectating:
            return render_button("Try it yourself", "restart")
        return [
            render_icon_button("undo", "Undo (Ctrl+Z)"),
            render_icon_button("hint", "Hint"),
            render_icon_button("share", "Share this puzzle", "link"),
            render_button("Stop" if self.hint_panel.is_searching else "Answer", "answer"),
            render_link(
                render_icon("position"), "puzzles", "square", aria_label="All puzzles", title="All puzzles"
            ),
        ]

    def render_pause_buttons(self) -> Content:
        return [render_button("Hint", "hint"), render_button("Answer", "answer"), render_list_link()]

    def show_result(self) -> None:
        session = self.session
        title = format_result_title(session)
        solved_names = PuzzleProgress(self.profile.store).list_solved()
        body = [
            create_element("p", session.format_goal()),
            render_note(format_solved_count(solved_names) if session.puzzle else ""),
            create_element("div.row", render_result_buttons(session)),
        ]
        footer = create_element(
            "div.row",
            render_button("Answer", "answer"),
            render_button("Share", "link"),
            render_list_link(),
            render_replay_link(session),
            render_link("Review", "review/" + session.replay_code),
        )
        open_dialog(title, body, footer)
        announce_to_screen_reader(title)
        self.session_view.play_tune("won" if session.game.outcome == "won" else "over")

    # Commands

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {
            "undo": lambda _: self.session.undo(),
            "redo": lambda _: self.session.redo(),
            "hint": lambda _: self.session.request_hint(),
            "answer": lambda _: self.session.toggle_solution_playback(),
            "link": lambda _: share_link(self.session.requested_setup.format_link()),
            "next": self.handle_next_click,
        }

    def handle_next_click(self, _: Element) -> None:
        """Replace the history entry, so that Back leaves the puzzles instead of visiting each."""
        history = self.context.history
        next_setup = self.session.requested_setup.replace_values(number=self.session.get_next_puzzle_number())
        history.replace_state("", next_setup.format_link())
        history.open_current_route()
