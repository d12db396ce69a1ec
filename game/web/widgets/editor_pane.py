"""The workshop's code editor. It wraps static/workshop/editor.js."""

from __future__ import annotations

from game.core.errors import BadInput
from game.web.browser.bundle_loader import LOAD_ERROR_MESSAGE, load_script
from game.web.browser.event_loop import await_promise
from game.web.browser.ffi import JsError, create_callback, get_element, show_notice
from game.web.widgets.markup import create_element, render_icon_button
from game.workshop.api_reference import format_completion_data
from game.workshop.protocol import NO_LINE_NUMBER
from game.workshop.source_text import CODE_TOO_LONG_MESSAGE, MAX_CODE_LENGTH, normalize_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Content, Handlers
    from game.workshop.api_reference import ApiMember

MAX_FILE_SIZE_BYTES = 4 * MAX_CODE_LENGTH  # no encoding takes more than four bytes per character


class EditorPane:
    """Calls `on_edit(code)` after each change, and `on_run()` for Ctrl+Enter."""

    def __init__(self, on_edit: Callable[[str], object], on_run: Callable[[], object]) -> None:
        self.editor: Any = None  # a JavaScript object, once loaded
        self.event_handlers: dict[str, Callable[[], object]] = {
            "edit": lambda: on_edit(self.get_code()),
            "run": on_run,
            "overflow": lambda: show_notice(CODE_TOO_LONG_MESSAGE),
        }

    def load_script(self, api_members: Sequence[ApiMember]) -> Coroutine[None]:
        """Load the editor, which completes `api_members`. The sandbox's script must already be loaded."""
        create_editor = yield from load_script("workshop/editor")
        try:
            self.editor = yield from await_promise(
                create_editor(MAX_CODE_LENGTH, format_completion_data(api_members))
            )
        except JsError:
            raise BadInput(LOAD_ERROR_MESSAGE)

    def render(self) -> Content:
        """Return the editor's container, and buttons for the keys that on-screen keyboards lack."""
        buttons = [  # each `value` names a CodeMirror command
            render_icon_button("undo", "Undo", "editor_command", value="undo"),
            render_icon_button("redo", "Redo", "editor_command", value="redo"),
            render_icon_button("left", "Indent less", "editor_command", value="indentLess"),
            render_icon_button("right", "Indent more", "editor_command", value="indentMore"),
        ]
        return [
            create_element("div", id="editor", data_editor=True),
            create_element("div.row.edits", buttons),
        ]

    def attach(self) -> None:
        listener = create_callback(lambda event_name: self.event_handlers[event_name]())
        self.editor.mount(get_element("editor"), listener)

    def enable_linting(self) -> None:
        """Allow the linter to start. Call this once the bot's sandbox is ready, so as not to delay that."""
        self.editor.enableLinting()

    def close(self) -> None:
        self.editor.close()

    def get_code(self) -> str:
        code: str = self.editor.getText()
        return code

    def set_code(self, code: str) -> None:
        """Replace the code and clear the undo history, without calling `on_edit`."""
        self.editor.setText(code)

    def mark_error_line(self, line_number: int) -> None:
        self.editor.markErrorLine(line_number)

    def clear_error_line(self) -> None:
        self.mark_error_line(NO_LINE_NUMBER)

    def read_file(self, file: Element) -> Coroutine[str]:
        """Return the code in `file`, a JavaScript File. Raise BadInput if it is too long or isn't text."""
        if not 0 <= file.size <= MAX_FILE_SIZE_BYTES:  # a size above 2 GB can arrive as a negative integer
            raise BadInput(CODE_TOO_LONG_MESSAGE)
        try:
            text = yield from await_promise(self.editor.readTextFile(file))
        except JsError:
            raise BadInput("That file isn’t text in UTF-8. Save it as UTF-8, and open it again.")
        return normalize_code(text or "")

    def create_handlers(self) -> Handlers:
        return {"editor_command": self.handle_command_click}

    def handle_command_click(self, button: Element) -> None:
        self.editor.runCommand(button.value)
