"""The workshop's debugger: its controls, its variables, and its marks in the editor and on the board."""

from __future__ import annotations

from game.core.cabinet import capitalize
from game.web.browser.bundle_loader import load_stylesheet
from game.web.browser.ffi import call_js, create_callback, document, get_element
from game.web.browser.page import announce_to_screen_reader
from game.web.widgets.board_overlay import BoardOverlay
from game.web.widgets.markup import create_element, render_button, render_icon
from game.web.widgets.workshop_layout import replace_content
from game.workshop.debug_protocol import KIND_ERROR, KIND_LINE, KIND_RETURN
from game.workshop.debug_state import ShownVariables
from game.workshop.protocol import NO_LINE_NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Element
    from game.web.widgets.bot_stage import BotStage
    from game.web.widgets.editor_pane import EditorPane
    from game.web.widgets.markup import Content, Handlers, Html
    from game.workshop.debug_controller import Command
    from game.workshop.debug_protocol import Scope, TraceStep, Variable
    from game.workshop.protocol import SandboxError

STEP_DESCRIPTIONS = {
    KIND_LINE: "is next",
    KIND_RETURN: "returns",
    KIND_ERROR: "failed",
}
MAX_COLLAPSED_TEXT_LENGTH = 52  # a longer value can be expanded
MAX_ANNOUNCED_TEXT_LENGTH = 60


def render_step_button(
    icon_name: str, direction: str, unit_label: str, command: str, element_id: str
) -> Html:
    label = f"{direction} {unit_label.lower()}"
    content = [render_icon(icon_name), create_element("span", unit_label)]
    return render_button(content, command, id=element_id, aria_label=label, title=label)


class DebuggerPanel:
    """Shows the state of the stage's `user_bot`, and sends it commands.

    `on_step_line()` is called for F10 in the editor, and `on_error(error, code)` at the step that fails.
    """

    def __init__(
        self,
        editor_pane: EditorPane,
        stage: BotStage,
        on_step_line: Callable[[], object],
        on_error: Callable[[SandboxError, str], object],
    ) -> None:
        self.editor_pane = editor_pane
        self.stage = stage
        self.overlay = BoardOverlay(stage.view.boards[0])
        self.on_error = on_error
        self.editor_handlers: dict[str, Callable[[], object]] = {
            "breakpoints": self.update_breakpoints,
            "step_line": on_step_line,
        }
        self.shown_variables = ShownVariables()  # kept from game to game
        self.expanded_name = ""
        self.rendered_step: TraceStep | None = None
        self.is_visible = False

    def load_stylesheet(self) -> Coroutine[None]:
        yield from load_stylesheet("workshop/debugger.css")

    def render(self, decision_unit: str) -> Html:
        unit_label = capitalize(decision_unit)
        toolbar = create_element(
            "div.row",
            render_step_button("previous", "Previous", unit_label, "step_move_back", "back-move"),
            render_step_button("back", "Previous", "Line", "step_line_back", "back-line"),
            render_step_button("on", "Next", "Line", "step_line_forward", "next-line"),
            render_step_button("next", "Next", unit_label, "step_move", "next-move"),
            render_button("Go on", "run_to_breakpoint", id="resume", title="Run to the next breakpoint"),
            render_button(
                "×", "close_debugger", "square.quiet", aria_label="Close the debugger", title="Close"
            ),
        )
        timeline = create_element(
            "input",
            type="range",
            id="timeline",
            min="0",
            max="0",
            data_input="seek_step",
            aria_label="Lines run",
        )
        return create_element(
            "section",
            toolbar,
            create_element("div.position", create_element("p", id="position"), timeline),
            create_element("div", id="variables", role="group", aria_label="Variables", tabindex="0"),
            id="debugger",
            aria_label="Debugger",
        )

    def attach(self) -> None:
        listener = create_callback(lambda event_name: self.editor_handlers[event_name]())
        self.editor_pane.editor.debugger.setListener(listener)

    def close(self) -> None:
        """Break the reference cycle through JavaScript, which no garbage collector sees."""
        if self.editor_pane.editor:
            self.editor_pane.editor.debugger.setListener(None)

    def set_stage(self, stage: BotStage) -> None:
        """Debug the game of `stage`, which has not started."""
        self.stage = stage
        self.overlay = BoardOverlay(stage.view.boards[0])
        stage.user_bot.shown_variables = self.shown_variables
        stage.user_bot.on_change = self.update
        self.update_breakpoints()

    def update_breakpoints(self) -> None:
        """Pass the editor's breakpoints to the bot, unless their line numbers refer to other code."""
        user_bot = self.stage.user_bot
        line_numbers = self.editor_pane.editor.debugger.getBreakpoints().split()
        is_same_code = user_bot.code == self.editor_pane.get_code()
        user_bot.breakpoints = [int(text) for text in line_numbers] if is_same_code else []

    def handle_edit(self) -> None:
        """Close the debugger, whose lines no longer match those in the editor."""
        self.update_breakpoints()
        if self.is_visible or self.stage.user_bot.target_kind:
            self.handle_close_click(None)

    # Drawing

    def update(self) -> None:
        stage = self.stage
        user_bot = stage.user_bot
        step = user_bot.step
        if stage.session.is_spectating:
            self.overlay.draw_cells(user_bot.highlights, self.get_shown_cells(step))
        if user_bot.is_open != self.is_visible:
            self.set_visible(user_bot.is_open)
        if step is not self.rendered_step:
            self.rendered_step = step
            self.editor_pane.editor.debugger.markCurrentLine(step.line_number if step else NO_LINE_NUMBER)
            if step:
                self.show_step(step)
            stage.update()
        if self.is_visible:
            is_stale = step is None and not (user_bot.target_kind and stage.session.is_running())
            get_element("debugger").classList.toggle("stale", is_stale)
            if is_stale:
                get_element("position").textContent = stage.format_status() or "Running…"

    def set_visible(self, is_visible: bool) -> None:
        self.is_visible = is_visible
        if get_element("debugger").contains(document.activeElement):
            get_element("step-line").focus()
        # The status line is about to be hidden, and its button may have been removed already.
        has_lost_focus = document.activeElement.matches("body, #status *")
        get_element("workshop").classList.toggle("debugging", is_visible)
        if is_visible and has_lost_focus:
            call_js(get_element("back-move"), "focus", {"preventScroll": True})

    def get_shown_cells(self, step: TraceStep | None) -> dict[int, Sequence[int]]:
        slots = self.shown_variables.slots
        return {
            slots[variable.name]: variable.cell_indexes
            for scope in (step.scopes if step else ())
            for variable in scope.variables
            if variable.cell_indexes and variable.name in slots
        }

    def show_step(self, step: TraceStep) -> None:
        user_bot = self.stage.user_bot
        unit_label = capitalize(self.stage.decision_unit)
        description = f"line {step.line_number} {STEP_DESCRIPTIONS[step.kind]}"
        position = f"{unit_label} {user_bot.decision_count + 1}: {description}"
        get_element("position").textContent = position
        timeline = get_element("timeline")
        timeline.max = step.step_count - 1
        if not user_bot.commands:  # otherwise the user is still dragging it
            timeline.value = step.index
        self.update_variables(step)
        changes = [
            f"{variable.name} is {variable.text[:MAX_ANNOUNCED_TEXT_LENGTH]}"
            for scope in step.scopes
            for variable in scope.variables
            if variable.is_changed
        ]
        announce_to_screen_reader(". ".join([position] + changes))
        self.editor_pane.clear_error_line()
        if user_bot.step_error:
            self.on_error(user_bot.step_error, user_bot.code)

    def update_variables(self, step: TraceStep) -> None:
        """Render the variables, and scroll the panel to the first that has changed."""
        scopes = [self.render_scope(scope, index) for index, scope in enumerate(step.scopes)]
        replace_content("variables", scopes)
        container = get_element("variables")
        row = container.querySelector(".changed")
        if row and not container.contains(document.activeElement):
            min_scroll_top = row.offsetTop + row.offsetHeight - container.clientHeight
            container.scrollTop = min(row.offsetTop, max(container.scrollTop, min_scroll_top))

    def render_scope(self, scope: Scope, scope_index: int) -> Content:
        if not scope.variables and scope_index > 0:
            return ()
        rows = [
            self.render_variable(variable, f"{scope_index}-{index}")
            for index, variable in enumerate(scope.variables)
        ]
        return create_element("table", create_element("caption", scope.title), rows)

    def render_variable(self, variable: Variable, id_suffix: str) -> Html:
        name = variable.name
        value: Content = create_element("code", variable.text)
        if len(variable.text) > MAX_COLLAPSED_TEXT_LENGTH:
            is_expanded = name == self.expanded_name
            value = create_element(
                "button.value",
                value
                if is_expanded
                else create_element("code", variable.text[:MAX_COLLAPSED_TEXT_LENGTH], "…"),
                type="button",
                id="expand-" + id_suffix,
                value=name,
                data_do="expand_variable",
                aria_expanded="true" if is_expanded else "false",
            )
        slot = self.shown_variables.slots.get(name)
        toggle: Content = ()
        if variable.has_cells or slot is not None:
            toggle = create_element(
                "button.show" if slot is None else f"button.show.slot-{slot}",
                "Show",
                type="button",
                id="show-" + id_suffix,
                value=name,
                data_do="toggle_variable",
                aria_pressed="false" if slot is None else "true",
                aria_label=f"Show {name} on the board",
            )
        return create_element(
            "tr.changed" if variable.is_changed else "tr",
            create_element("th", name, scope="row"),
            create_element("td", value),
            create_element("td", toggle),
        )

    # Commands

    def create_handlers(self) -> Handlers:
        return {
            "step_line_forward": lambda _: self.enqueue_command(self.stage.user_bot.step_line),
            "step_line_back": lambda _: self.enqueue_command(self.stage.user_bot.step_line_back),
            "step_move": lambda _: self.enqueue_command(self.stage.user_bot.step_move),
            "step_move_back": lambda _: self.enqueue_command(self.stage.user_bot.step_move_back),
            "run_to_breakpoint": lambda _: self.enqueue_command(self.stage.user_bot.run_to_breakpoint),
            "close_debugger": self.handle_close_click,
            "seek_step": self.handle_timeline_input,
            "toggle_variable": self.handle_show_click,
            "expand_variable": self.handle_expand_click,
        }

    def enqueue_command(self, command: Command) -> None:
        self.stage.user_bot.enqueue_command(self.stage.session, command)

    def handle_close_click(self, _: Element) -> None:
        self.stage.user_bot.cancel_commands()
        self.stage.session.pause()
        self.enqueue_command(self.stage.user_bot.close_debugger)

    def handle_timeline_input(self, timeline: Element) -> None:
        self.stage.user_bot.request_step(self.stage.session, int(timeline.value))

    def handle_show_click(self, button: Element) -> None:
        self.stage.user_bot.toggle_variable(self.stage.session, button.value)

    def handle_expand_click(self, button: Element) -> None:
        self.expanded_name = "" if button.value == self.expanded_name else button.value
        if self.rendered_step:
            self.update_variables(self.rendered_step)
