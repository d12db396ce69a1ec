"""The workshop screen: write a bot, watch it, test it and share it.

The screen only connects its parts. Each part in widgets/ renders itself, and most have their own commands.
"""

from __future__ import annotations

from game.core.session import PAUSED, READY
from game.web.browser.bundle_loader import load_modules, load_stylesheet
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import get_element, show_notice
from game.web.browser.sandbox import SandboxTransport, load_sandbox_script
from game.web.screens.game_input import GameInputHandler
from game.web.screens.game_loader import CALL_IN_WORKER
from game.web.screens.screen import Screen
from game.web.widgets.bot_stage import BotStage
from game.web.widgets.console import Console
from game.web.widgets.controls import Controls
from game.web.widgets.debugger_panel import DebuggerPanel
from game.web.widgets.document_list import DocumentList
from game.web.widgets.editor_pane import EditorPane
from game.web.widgets.evaluation_panel import EvaluationPanel
from game.web.widgets.game_layout import restore_game_focus
from game.web.widgets.lesson_panel import LessonPanel
from game.web.widgets.reference_panel import render_reference
from game.web.widgets.sandbox_indicator import SandboxIndicator
from game.web.widgets.setup_menu import SetupMenu
from game.web.widgets.workshop_layout import (
    close_menus,
    get_selected_speed,
    render_workshop_layout,
    scroll_into_view,
)
from game.workshop.bot_session import create_bot_session
from game.workshop.debug_controller import DebugControllerFactory
from game.workshop.document import Document
from game.workshop.protocol import SandboxError
from game.workshop.sandbox_client import SandboxClient
from game.workshop.setups import create_duel_setup, create_match_setup, name_opponent
from game.workshop.url import WorkshopRoute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Handlers
    from game.workshop.evaluation import Evaluation

DUEL_COMMANDS = ("pause", "restart", "mute")  # the commands that have keys in a duel
LOW_NOTICE_CLASS = "low"  # moves notices to the bottom of the window, where they cover no control


def format_title(document: Document) -> str:
    return document.course.title + " workshop"


class WorkshopScreen(Screen):
    """Opens `#workshop/GAME`."""

    def __init__(self, context: AppContext, document: Document) -> None:
        super().__init__(context)
        self.document = document
        self.title = format_title(document)
        self.parent_route = self.document.course.name
        self.input_handler: GameInputHandler | None = None  # only during a duel

        self.transport = SandboxTransport()
        self.sandbox_indicator = SandboxIndicator(self.transport)
        self.client = SandboxClient(self.sandbox_indicator.send_request)

        self.console = Console(self.start_task)
        self.editor_pane = EditorPane(self.handle_edit, lambda: self.handle_run_click(None))
        self.document_list = DocumentList(
            self.document,
            self.render,
            self.update_document_panels,
            self.editor_pane.read_file,
            self.start_task,
        )
        self.lesson_panel = LessonPanel(self.document, self.render)
        self.evaluation_panel = EvaluationPanel(
            self.document,
            context.history.current_entry,
            self.client,
            self.handle_evaluation_finish,
            self.console.show_error,
        )
        self.setup_menu = SetupMenu(self.document, self.handle_setup_change)
        self.stage = self.create_stage(document.setup)
        self.debugger_panel = DebuggerPanel(
            self.editor_pane, self.stage, lambda: self.handle_step_line_click(None), self.show_bot_error
        )
        self.handlers.update(self.debugger_panel.create_handlers())
        self.handlers.update(self.editor_pane.create_handlers())
        self.handlers.update(self.document_list.create_handlers())
        self.handlers.update(self.lesson_panel.create_handlers())
        self.handlers.update(self.setup_menu.create_handlers())

    # Life cycle

    @classmethod
    def create(cls, context: AppContext, route: str) -> Coroutine[Screen]:
        document = Document(context.profile, WorkshopRoute(route, context.history.get_route()))
        cabinet = document.setup.cabinet
        cls.show_loading(format_title(document))
        yield from load_sandbox_script()
        yield from load_modules(
            cabinet.view, cabinet.pilot, CALL_IN_WORKER, *[mode.start for mode in cabinet.modes]
        )
        return cls(context, document)

    def open(self) -> Coroutine[None]:
        course = self.document.course
        yield from load_stylesheet("workshop/workshop.css")
        yield from self.debugger_panel.load_stylesheet()
        yield from self.editor_pane.load_script(course.api_members)
        layout = render_workshop_layout(
            course,
            guide_panels=[
                self.lesson_panel.render(),
                self.evaluation_panel.render(),
                render_reference(course.api_members),
            ],
            code_panels=[self.document_list.render(), self.editor_pane.render()],
            sandbox_indicator=self.sandbox_indicator.render(),
            console=self.console.render(),
            setup_menu=self.setup_menu.render(),
            debugger=self.debugger_panel.render(course.decision_unit),
        )
        self.set_content(layout)
        get_element("message").classList.add(LOW_NOTICE_CLASS)
        self.editor_pane.attach()
        self.debugger_panel.attach()
        self.sandbox_indicator.attach()
        self.start_task(self.start_sandbox())  # ahead of the first Run, since it takes seconds
        self.render()
        self.evaluation_panel.restore_evaluation()
        if self.document.link_warning:
            show_notice(self.document.link_warning)

    def start_sandbox(self) -> Coroutine[bool]:
        """Wait for the sandbox to start, and return whether it did."""
        try:
            yield from self.client.wait_until_ready()
        except SandboxError as error:
            self.console.show_error(error.message)
            return False
        finally:
            self.editor_pane.enable_linting()
        return True

    def handle_profile_change(self) -> None:
        """Apply the settings, and show the drafts and lesson progress that another tab has stored."""
        self.stage.view.apply_settings()
        self.document_list.update_list()
        self.lesson_panel.update()

    def handle_suspend(self) -> None:
        self.stage.session.pause()

    def close(self) -> None:
        super().close()
        get_element("message").classList.remove(LOW_NOTICE_CLASS)
        self.evaluation_panel.cancel_evaluation()
        self.stage.close()
        self.transport.close()
        self.debugger_panel.close()
        self.editor_pane.close()

    # The document

    def render(self) -> None:
        """Show the document that has just been opened, without running its code."""
        self.editor_pane.set_code(self.document.code)
        self.evaluation_panel.clear()
        self.show_setup()

    def show_setup(self) -> None:
        self.setup_menu.update()
        self.load_game(self.document.setup)
        self.update_document_panels()

    def update_document_panels(self) -> None:
        self.document_list.update_list()
        self.document_list.update_name()
        self.lesson_panel.update()
        self.context.history.replace_state("", self.document.format_local_route())

    def handle_edit(self, code: str) -> None:
        self.document_list.save_code(code)
        self.debugger_panel.handle_edit()

    def handle_setup_change(self) -> None:
        self.evaluation_panel.cancel_evaluation()
        self.show_setup()

    def handle_evaluation_finish(self, evaluation: Evaluation) -> None:
        """Open the move at which a failed test went wrong, or else play the worst game."""
        self.document.record_evaluation(evaluation)
        self.show_setup()
        if move_number := evaluation.get_failed_move_number():
            self.open_decision(self.document.setup, move_number)
        else:
            self.stage.session.start()
        if evaluation.error:
            self.show_bot_error(evaluation.error, evaluation.code)

    def show_bot_error(self, error: SandboxError, failed_code: str) -> None:
        """Show `error`, and mark its line unless the editor no longer has `failed_code`."""
        self.console.show_error(error.message, error.explanation)
        if failed_code == self.editor_pane.get_code():
            self.editor_pane.mark_error_line(error.line_number)

    # The stage

    def create_stage(self, setup: Setup) -> BotStage:
        user_bot = DebugControllerFactory(
            self.client, self.document.code, self.console.write_output, CALL_IN_WORKER, self.console.clear
        )
        session = create_bot_session(
            self.profile, name_opponent(setup, self.document.name), scheduler, user_bot
        )
        controls = Controls(self.settings, setup, DUEL_COMMANDS, self.context.get_key_label)
        decision_unit = self.document.course.decision_unit
        return BotStage(session, user_bot, controls, self.settings, decision_unit, self.handle_state_change)

    def load_game(self, setup: Setup) -> None:
        """Replace the stage with a game of `setup` for the document's code. The game doesn't start."""
        self.stage.close()
        self.console.clear()
        self.editor_pane.clear_error_line()
        self.stage = self.create_stage(setup)
        self.handle_speed_change(None)
        self.debugger_panel.set_stage(self.stage)
        self.update_input_handler()
        self.stage.mount()

    def update_input_handler(self) -> None:
        """Send input to the game during a duel. A docked stage takes none."""
        stage = self.stage
        self.input_handler = None
        if not stage.is_docked:
            self.input_handler = GameInputHandler(
                stage.view, stage.controls, self.handlers, self.context.held_inputs
            )
        self.set_input_target(self.input_handler or self)

    def end_duel(self) -> None:
        self.stage.dock()
        self.update_input_handler()

    def handle_state_change(self, state: str) -> None:
        user_bot = self.stage.user_bot
        self.console.update()
        if user_bot.error:
            if not self.stage.is_docked:
                self.end_duel()
            self.show_bot_error(user_bot.error, user_bot.code)
        self.stage.update()
        self.debugger_panel.update()
        if self.input_handler:
            self.input_handler.handle_state_change(state)

    def run_game(self, setup: Setup) -> None:
        self.evaluation_panel.cancel_evaluation()
        self.load_game(setup)
        self.stage.session.start()
        self.scroll_to_stage()

    def open_decision(self, setup: Setup, decision_number: int) -> None:
        """Play a game of `setup` up to `decision_number`, from 1, and stop at the end of that decision."""
        self.load_game(setup)
        self.stage.user_bot.open_decision(self.stage.session, decision_number - 1)

    def scroll_to_stage(self) -> None:
        """On a narrow screen the stage is below the editor, between the run controls and the console."""
        close_menus()
        scroll_into_view("console")
        scroll_into_view("controls")

    def open_duel(self) -> Coroutine[None]:
        """Wait for the sandbox first, since a game with a local player never waits for a bot."""
        if (yield from self.start_sandbox()):
            self.load_game(create_duel_setup(self.document.setup))
            restore_game_focus()

    # Commands

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {
            "run": self.handle_run_click,
            "step": self.handle_step_click,
            "step_line": self.handle_step_line_click,
            "stop": self.handle_stop_click,
            "continue_game": self.handle_continue_game_click,
            "speed": self.handle_speed_change,
            "test": self.handle_test_click,
            "play_builtin_bot": self.handle_play_builtin_bot_click,
            "duel": self.handle_duel_click,
            "start": self.handle_start_click,
            "pause": self.handle_pause_click,
            "restart": self.handle_restart_click,
        }

    def handle_run_click(self, _: Element) -> None:
        self.run_game(self.document.setup)

    def handle_step_click(self, _: Element) -> None:
        if not self.stage.user_bot.can_step(self.stage.session, self.document.code):
            self.load_game(self.document.setup)
        self.stage.user_bot.step_session(self.stage.session)
        self.scroll_to_stage()

    def handle_step_line_click(self, _: Element) -> None:
        if not self.stage.user_bot.can_step(self.stage.session, self.document.code):
            self.load_game(self.document.setup)
        close_menus()
        self.debugger_panel.enqueue_command(self.stage.user_bot.step_line)

    def handle_stop_click(self, _: Element) -> None:
        self.stage.user_bot.cancel_commands()
        self.evaluation_panel.cancel_evaluation()
        self.stage.session.pause()

    def handle_continue_game_click(self, _: Element) -> None:
        get_element("stop").focus()  # the clicked button is about to be removed
        self.stage.user_bot.continue_session(self.stage.session)

    def handle_speed_change(self, _: Element) -> None:
        if self.stage.session.is_spectating:
            self.stage.session.set_speed(get_selected_speed())

    def handle_test_click(self, _: Element) -> None:
        close_menus()
        self.load_game(self.document.setup)
        self.evaluation_panel.start_evaluation()

    def handle_play_builtin_bot_click(self, _: Element) -> None:
        self.run_game(create_match_setup(self.document.setup))

    def handle_duel_click(self, _: Element) -> None:
        self.handle_stop_click(None)
        self.start_task(self.open_duel())

    def handle_start_click(self, _: Element) -> None:
        if self.stage.session.state == READY:
            self.stage.session.start()

    def handle_pause_click(self, _: Element) -> None:
        if self.stage.session.state == PAUSED:
            self.stage.session.resume()
        else:
            self.stage.session.pause()

    def handle_restart_click(self, _: Element) -> None:
        self.console.clear()
        self.stage.session.restart()

    def handle_back_click(self, element: Element) -> None:
        if self.stage.is_docked:
            super().handle_back_click(element)
        else:
            self.end_duel()

    def handle_escape(self) -> None:
        """Close a menu, or else stop the game and close the debugger. Only Back leaves the workshop."""
        if not close_menus():
            self.debugger_panel.handle_close_click(None)
