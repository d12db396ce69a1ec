"""The Practice screen: a session view with an input handler, a hint panel, a toolbar and dialogs."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.session import OVER
from game.core.setup import parse_link
from game.tetris.modes import PAGE_OPTION
from game.tetris.playfield import GARBAGE
from game.tetris.tetromino import PIECE_TYPES
from game.tetris.trainer.fumen_drill import FOLLOW_OFF, FOLLOW_WITH_TARGETS, FOLLOW_WITHOUT_TARGETS
from game.tetris.trainer.practice_session import PracticeSession
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import get_element, show_notice
from game.web.browser.worker_client import call_in_worker
from game.web.screens.game_loader import GameLoader, GameRequest, create_bot_factory
from game.web.screens.practice_input import Brush, PracticeInputHandler
from game.web.screens.trainer import TrainerScreen
from game.web.widgets.dialogs import START_BUTTON
from game.web.widgets.game_layout import restore_game_focus
from game.web.widgets.markup import (
    create_element,
    render_button,
    render_cell_table,
    render_icon_button,
)
from game.web.widgets.position_dialog import PositionDialog, render_follow_buttons, render_text_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.profile.saved_games import SavedGame
    from game.profile.session_store import ProfileSessionStore
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Handlers, Html

BRUSH_COLORS = [GARBAGE] + list(PIECE_TYPES)


def render_swatch(color: str, is_selected: bool) -> Html:
    return render_button(
        render_cell_table([[color]], "swatch"),
        "brush",
        "square",
        value=color,
        aria_label="Paint in " + ("grey" if color == GARBAGE else color.upper()),
        aria_pressed="true" if is_selected else "false",
    )


def render_pager(session: PracticeSession) -> Content:
    """Render the page controls and the drill's toggles, if `session` has a fumen to follow."""
    if not session.has_followable_fumen():
        return ()
    page_count = len(session.pages)
    page_number = session.current_page.number
    page_controls = [
        render_icon_button("previous", "Previous page (Page Up)", "earlier", disabled=page_number == 1),
        render_text_input(value=str(page_number), inputmode="numeric", aria_label="Page", data_change="page"),
        render_icon_button("next", "Next page (Page Down)", "later", disabled=page_number == page_count),
    ]
    return create_element(
        "div.pager", page_controls if page_count > 1 else (), render_follow_buttons(session)
    )


class PracticeLoader(GameLoader):
    is_editable = True

    def __init__(self, context: AppContext, route: str) -> None:
        super().__init__(context, route)
        self.linked_setup = parse_link(route, CABINETS)

    def resolve_route(self) -> Coroutine[GameRequest]:
        yield from ()
        return GameRequest(self.linked_setup.replace_values(new=None))

    def find_saved_game(self, request: GameRequest) -> SavedGame | None:
        """A link with new=1 resumes only the saved game of its own history entry."""
        saved_game = super().find_saved_game(request)
        if saved_game and self.linked_setup["new"] and saved_game.name != self.history_entry.save_name:
            return None
        return saved_game

    def create_session(self, setup: Setup, store: ProfileSessionStore) -> PracticeSession:
        return PracticeSession(setup, scheduler, store, create_bot_factory(setup), call_in_worker)


class PracticeScreen(TrainerScreen):
    """Opens `#tetris/practice`, and keeps the URL equal to the session's base setup."""

    loader_class = PracticeLoader
    commands = TrainerScreen.commands + ("solve", "earlier", "later")
    session: PracticeSession

    def __init__(
        self, context: AppContext, loader: GameLoader, request: GameRequest, session: PracticeSession
    ) -> None:
        self.brush = Brush()  # before the base class creates the input handler
        super().__init__(context, loader, request, session)
        self.position_dialog = PositionDialog(session, context.history.navigate)
        self.handlers.update(self.position_dialog.create_handlers())
        self.rendered_advice = ""
        self.rendered_page_number = 0
        self.linked_setup: Setup | None = None  # the base setup that the URL shows

    def create_input_handler(self) -> PracticeInputHandler:
        return PracticeInputHandler(
            self.session_view, self.controls, self.handlers, self.context.held_inputs, self.brush
        )

    # Rendering

    def update_widgets(self) -> None:
        """Update the hint panel, the finesse notice, the URL and the pager after a redraw."""
        session = self.session
        # Finesse advice is a notice, which is displayed over the hint panel.
        self.hint_panel.show_messages([] if session.finesse_advice else session.get_messages())
        if session.finesse_advice != self.rendered_advice:
            self.rendered_advice = session.finesse_advice
            show_notice(session.finesse_advice)
        if self.linked_setup and session.base_setup is not self.linked_setup:
            history = self.context.history
            history.replace_state(history.current_entry.save_name, session.base_setup.format_link())
        self.linked_setup = session.base_setup
        is_pager_visible = not (self.brush.is_active or session.is_spectating)
        if is_pager_visible and session.current_page.number != self.rendered_page_number:
            self.update_tools()

    def render_tools(self) -> Content:
        brush = self.brush
        get_element("tools").classList.toggle("painting", brush.is_active)
        if self.session.is_spectating:
            return super().render_tools()
        if brush.is_active:
            swatches = [render_swatch(color, color == brush.color) for color in BRUSH_COLORS]
            return [swatches, render_icon_button("paint", "Done painting")]
        self.rendered_page_number = self.session.current_page.number
        is_searching = self.hint_panel.is_searching
        search_label = "Stop the search" if is_searching else "Find a perfect clear (PC)"
        return [
            render_icon_button("undo", "Undo (Ctrl+Z)"),
            render_icon_button("redo", "Redo (Ctrl+Y)"),
            render_icon_button("hint", "Hint"),
            render_button(
                "Stop" if is_searching else "PC", "solve", aria_label=search_label, title=search_label + ": F"
            ),
            render_icon_button("paint", "Paint cells"),
            render_icon_button("position", "Queue, fumen and link"),
            render_pager(self.session),
        ]

    def render_prompt(self) -> Content:
        session = self.session
        if session.base_setup["follow"] or session.is_spectating or not session.has_followable_fumen():
            return super().render_prompt()
        return [
            create_element("p", "Play on from here, or follow the setup as a drill."),
            create_element("div.row", START_BUTTON, render_button("Follow", "follow")),
        ]

    def render_undo_button(self) -> Content:
        return render_button("Undo", "undo") if self.session.state == OVER else ()

    def render_pause_buttons(self) -> Content:
        return [
            render_button("Hint", "hint"),
            render_button("Perfect clear", "solve"),
            render_button("Position", "position"),
        ]

    # Commands

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {
            "undo": lambda _: self.session.undo(),
            "redo": lambda _: self.session.redo(),
            "hint": lambda _: self.session.request_hint(),
            "solve": lambda _: self.session.toggle_perfect_clear_search(),
            "earlier": lambda _: self.session.turn_page(-1),
            "later": lambda _: self.session.turn_page(1),
            "page": self.handle_page_change,
            "follow": self.handle_follow_click,
            "hide": self.handle_hide_click,
            "paint": self.handle_paint_click,
            "brush": self.handle_swatch_click,
        }

    def handle_page_change(self, element: Element) -> None:
        self.start_task(self.open_page_deferred(PAGE_OPTION.parse_input(element.value, typed=True)))

    def open_page_deferred(self, page_number: int) -> Coroutine[None]:
        """Open `page_number` later: `change` fires during `blur`, when the input can't be removed."""
        yield None
        self.session.open_page(page_number)
        restore_game_focus()

    def handle_follow_click(self, _: Element) -> None:
        self.set_follow_mode(FOLLOW_OFF if self.session.base_setup["follow"] else FOLLOW_WITH_TARGETS)

    def handle_hide_click(self, _: Element) -> None:
        is_hidden = self.session.base_setup["follow"] == FOLLOW_WITHOUT_TARGETS
        self.set_follow_mode(FOLLOW_WITH_TARGETS if is_hidden else FOLLOW_WITHOUT_TARGETS)

    def set_follow_mode(self, follow_mode: int) -> None:
        was_edited = self.position_dialog.apply_fields()
        if follow_mode != FOLLOW_OFF or not was_edited:  # an edit has already ended the drill
            self.session.set_follow_mode(follow_mode)

    def handle_paint_click(self, _: Element) -> None:
        self.brush.is_active = not self.brush.is_active
        self.handle_brush_change()

    def handle_swatch_click(self, element: Element) -> None:
        self.brush.color = element.value
        self.handle_brush_change()

    def handle_brush_change(self) -> None:
        self.handle_start_click(None)
        self.update_tools()
        restore_game_focus()
