"""The dialogs of Practice that edit, import and share a position, and that make a puzzle of it."""

from __future__ import annotations

from game.core.session import READY
from game.core.setup import Setup, find_by_name
from game.tetris.modes import HOLD_OPTION, QUEUE_OPTION
from game.tetris.trainer.fumen import format_fumen
from game.tetris.trainer.fumen_drill import FOLLOW_WITHOUT_TARGETS
from game.tetris.trainer.puzzle_goals import GOAL_OPTION, MAX_PUZZLE_PIECE_COUNT, validate_puzzle_setup
from game.web.browser.ffi import get_element, show_notice
from game.web.browser.sharing import copy_to_clipboard, share_link
from game.web.widgets.game_layout import open_dialog
from game.web.widgets.markup import create_element, render_button, render_field, render_select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.tetris.trainer.practice_session import PracticeSession
    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Content, Handlers, Html

DEFAULT_PUZZLE_PIECE_COUNT = 6  # the active piece and the previews


def render_text_input(**attributes: str) -> Html:
    """Render an `<input>` without autocompletion or spell checking."""
    return create_element("input", autocomplete="off", spellcheck="false", **attributes)


def render_toggle_button(label: str, command: str, is_pressed: bool) -> Html:
    return render_button(label, command, aria_pressed="true" if is_pressed else "false")


def render_follow_buttons(session: PracticeSession) -> Content:
    """Render the Follow toggle if `session` has a fumen to follow, and the Hide toggle during a drill."""
    if not session.has_followable_fumen():
        return ()
    follow_mode = session.base_setup["follow"]
    buttons = [render_toggle_button("Follow", "follow", bool(follow_mode))]
    if follow_mode:
        buttons.append(render_toggle_button("Hide", "hide", follow_mode == FOLLOW_WITHOUT_TARGETS))
    return buttons


def render_piece_fields(queue_label: str, queue: str, hold: str) -> Html:
    return create_element(
        "div.piece-fields",
        render_field(queue_label, render_text_input(name="queue", value=queue)),
        render_field("Held piece", render_text_input(name="hold", value=hold, placeholder="None")),
    )


def render_form(fields: Content, submit_label: str, command: str) -> Html:
    return create_element(
        "form", fields, create_element("button.button.primary", submit_label), data_submit=command
    )


def get_field_value(form: Element, name: str) -> str:
    return str(form.querySelector(f"[name={name}]").value)


def parse_piece_fields(form: Element) -> tuple[str, str]:
    """Return the queue and the held piece that are typed in `form`. Raises BadInput."""
    queue = QUEUE_OPTION.parse_input(get_field_value(form, "queue"), typed=True)
    return queue, HOLD_OPTION.parse_input(get_field_value(form, "hold"), typed=True)


class PositionDialog:
    """The Position and Make a puzzle dialogs of `session`. `navigate` opens a route."""

    def __init__(self, session: PracticeSession, navigate: Callable[[str], object]) -> None:
        self.session = session
        self.navigate = navigate
        # The values last typed into the Position dialog, which are a new puzzle's defaults.
        self.typed_queue = ""
        self.typed_hold = ""

    def create_handlers(self) -> Handlers:
        return {
            "position": lambda _: self.open(),
            "position_typed": self.handle_position_submit,
            "clear": self.handle_clear_click,
            "link": self.handle_share_click,
            "export": self.handle_copy_fumen_click,
            "session": self.handle_export_session_click,
            "puzzle": self.handle_make_puzzle_click,
            "goal": lambda _: None,  # the goal is read when the puzzle is tried or shared
            "try_puzzle": self.handle_puzzle_submit,
            "share_puzzle": self.handle_share_puzzle_click,
        }

    def open(self) -> None:
        """Pause the session, and show its position in the Position dialog."""
        session = self.session
        if session.state == READY:
            session.start()  # only a running session can pause
        session.pause()
        show_notice("")
        position = session.create_position_setup()
        fields = [
            render_piece_fields("Queue, from the piece in play", position["queue"], position["hold"]),
            render_field("Fumen code or address", render_text_input(name="fumen", placeholder="v115@…")),
        ]
        buttons = create_element(
            "div.row",
            render_button("Share", "link"),
            render_button("Copy fumen", "export"),
            render_button("Export session", "session"),
            render_follow_buttons(session),
            render_button("Make a puzzle", "puzzle"),
            render_button("Clear board", "clear"),
            render_button("Resume", "pause"),
        )
        open_dialog("Position", render_form(fields, "Open", "position_typed"), buttons)

    def apply_fields(self) -> bool:
        """Apply the Position dialog's fields, if it is open, and return whether any had been changed."""
        form = get_element("screen").querySelector("[data-submit=position_typed]")
        if form is None:
            return False
        position = self.session.create_position_setup()
        fumen = get_field_value(form, "fumen").strip()
        queue, hold = parse_piece_fields(form)
        is_queue_changed = queue != position["queue"]
        is_hold_changed = hold != position["hold"]
        if fumen:
            self.session.import_fumen(fumen, queue, hold if is_hold_changed else "")
        elif is_queue_changed or is_hold_changed:
            self.session.edit_position(queue=queue, hold=hold)
        else:
            return False
        if is_queue_changed:
            self.typed_queue = queue
        if is_hold_changed:
            self.typed_hold = hold
        return True

    def apply_fields_and_reopen(self) -> None:
        """An edit resumes the session and closes the dialog, which an export must leave open."""
        if self.apply_fields():
            self.open()

    def handle_position_submit(self, _: Element) -> None:
        if not self.apply_fields():
            self.session.resume()

    def handle_clear_click(self, _: Element) -> None:
        self.apply_fields()
        self.session.edit_position(fumen="")

    def handle_share_click(self, _: Element) -> None:
        self.apply_fields_and_reopen()
        share_link(self.session.get_shareable_setup().format_link())

    def handle_copy_fumen_click(self, _: Element) -> None:
        self.apply_fields_and_reopen()
        copy_to_clipboard(format_fumen(self.session.game.playfield.get_stack()), "fumen")

    def handle_export_session_click(self, _: Element) -> None:
        self.apply_fields_and_reopen()
        copy_to_clipboard(self.session.export_fumen(), "session as a fumen")

    # Making a puzzle

    def handle_make_puzzle_click(self, _: Element) -> None:
        self.apply_fields_and_reopen()
        position = self.session.create_position_setup()
        is_queue_typed = self.typed_queue and position["queue"].startswith(self.typed_queue)
        queue = self.typed_queue if is_queue_typed else position["queue"][:DEFAULT_PUZZLE_PIECE_COUNT]
        hold = self.typed_hold if self.typed_hold == position["hold"] else ""
        fields = [
            render_field(
                "Goal", render_select(GOAL_OPTION.choices, GOAL_OPTION.default, "goal", name="goal")
            ),
            render_piece_fields(f"Its pieces, {MAX_PUZZLE_PIECE_COUNT} at most", queue, hold),
        ]
        footer = [
            create_element("p", "The puzzle has this board, and no other pieces than these."),
            create_element(
                "div.row", render_button("Share", "share_puzzle"), render_button("Back", "position")
            ),
        ]
        open_dialog("Make a puzzle", render_form(fields, "Try it", "try_puzzle"), footer)

    def build_puzzle_route(self) -> str:
        """Return the route of the puzzle that the open dialog describes. Raises BadInput."""
        form = get_element("dialog")
        position = self.session.create_position_setup()
        queue, hold = parse_piece_fields(form)
        mode = find_by_name("mode", "puzzle", position.cabinet.modes)
        goal = get_field_value(form, "goal")
        setup = Setup(position.cabinet, mode, fumen=position["fumen"], hold=hold, queue=queue, goal=goal)
        return validate_puzzle_setup(setup).format_link()

    def handle_puzzle_submit(self, _: Element) -> None:
        self.navigate(self.build_puzzle_route())

    def handle_share_puzzle_click(self, _: Element) -> None:
        share_link(self.build_puzzle_route())
