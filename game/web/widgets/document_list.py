"""The workshop's list of lessons and drafts, with its File menu and Share button."""

from __future__ import annotations

from game.web.browser.ffi import get_element, show_notice
from game.web.browser.sharing import download_file, share_link
from game.web.widgets.markup import create_element, render_button, render_field
from game.web.widgets.workshop_layout import close_menus, replace_content
from game.workshop.source_text import MAX_NAME_LENGTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Handlers, Html
    from game.workshop.document import Document


class DocumentList:
    """Runs the file commands on `document`. An option's value is "lesson ID", "draft ID" or "new".

    It calls `on_open` after other code is opened, and `on_change` after only the name or draft changes.
    `read_file` returns the code in a JavaScript File.
    """

    def __init__(
        self,
        document: Document,
        on_open: Callable[[], object],
        on_change: Callable[[], object],
        read_file: Callable[[Element], Coroutine[str]],
        start_task: Callable[[Coroutine[None]], object],
    ) -> None:
        self.document = document
        self.on_open = on_open
        self.on_change = on_change
        self.read_file = read_file
        self.start_task = start_task

    def render(self) -> Html:
        name_input = create_element(
            "input", id="name", data_change="rename_draft", maxlength=str(MAX_NAME_LENGTH), autocomplete="off"
        )
        menu_items = [
            render_field("Name", name_input),
            render_button("Open a .py file", "choose_file"),
            render_button("Duplicate", "duplicate_draft"),
            render_button("Download", "download_code"),
            render_button("Delete this draft", "delete_draft"),
            create_element(
                "input", type="file", id="chooser", accept=".py,.txt", hidden=True, data_change="open_file"
            ),
        ]
        file_menu = create_element(
            "details",
            create_element("summary.button", "File"),
            create_element("div.panel", menu_items),
            id="file",
        )
        return create_element(
            "div.row.files",
            create_element("div", id="picker"),
            file_menu,
            render_button("Share", "share_code"),
        )

    def render_select(self) -> Html:
        document = self.document
        drafts = document.list_drafts()
        passed_ids = document.list_passed_ids()
        selected_value = ""
        if document.draft and document.draft.id in [draft.id for draft in drafts]:
            selected_value = "draft " + document.draft.id
        elif document.lesson and document.has_starter_code():
            selected_value = "lesson " + document.lesson.id

        def render_option(value: str, label: str) -> Html:
            return create_element("option", label, value=value, selected=value == selected_value)

        lesson_options = []
        for lesson in document.course.lessons:
            label = lesson.format_title() + (" ✓" if lesson.id in passed_ids else "")
            lesson_options.append(render_option("lesson " + lesson.id, label))
        draft_options = [render_option("draft " + draft.id, draft.name) for draft in drafts]
        return create_element(
            "select",
            () if selected_value else render_option("", document.name + " (not kept)"),
            create_element("optgroup", lesson_options, label="Lessons"),
            create_element("optgroup", draft_options, render_option("new", "New bot…"), label="Your drafts"),
            data_change="select_document",
            aria_label="Lesson or draft",
            id="pick",
        )

    def update_list(self) -> None:
        replace_content("picker", self.render_select())

    def update_name(self) -> None:
        get_element("name").value = self.document.name

    def save_code(self, code: str) -> None:
        """Store an edit, and tell the user if it forked the draft."""
        document = self.document
        previous_id = document.get_draft_id()
        previous_name = document.name
        document.set_code(code)
        is_new_draft = document.get_draft_id() != previous_id
        if previous_id and is_new_draft:
            show_notice(f"Another tab changed or deleted that draft, so this is saved as “{document.name}”.")
        if is_new_draft or document.name != previous_name:
            self.on_change()

    def create_handlers(self) -> Handlers:
        return {
            "select_document": self.handle_selection_change,
            "rename_draft": self.handle_name_change,
            "duplicate_draft": self.handle_duplicate_click,
            "delete_draft": self.handle_delete_click,
            "download_code": self.handle_download_click,
            "share_code": self.handle_share_click,
            "choose_file": self.handle_choose_file_click,
            "open_file": self.handle_file_change,
        }

    def handle_selection_change(self, select: Element) -> None:
        document = self.document
        item_type, _, item_id = select.value.partition(" ")
        if item_type == "new":
            document.open_new_bot()
        elif item_type == "lesson" and (lesson := document.course.find_lesson(item_id)):
            document.open_lesson(lesson)
        elif item_type == "draft" and (draft := document.load_draft(item_id)):
            document.open_draft(draft)
        self.on_open()

    def handle_name_change(self, name_input: Element) -> None:
        self.document.rename_draft(name_input.value)
        self.on_change()

    def handle_duplicate_click(self, _: Element) -> None:
        close_menus()
        self.document.duplicate_draft()
        show_notice(f"You are now editing the copy, “{self.document.name}”.")
        self.on_change()

    def handle_delete_click(self, _: Element) -> None:
        close_menus()
        if not self.document.draft:
            show_notice("This isn’t a draft yet.")
        elif self.document.delete_draft():
            show_notice("Deleted. To keep it after all, make any change.")
            self.on_change()
        else:
            show_notice("Not deleted: another tab has changed this draft. This is its latest code.")
            self.on_open()

    def handle_download_click(self, _: Element) -> None:
        close_menus()
        download_file(self.document.format_file_name(), self.document.code)

    def handle_share_click(self, _: Element) -> None:
        share_link(self.document.format_share_route())

    def handle_choose_file_click(self, _: Element) -> None:
        close_menus()
        get_element("chooser").click()

    def handle_file_change(self, file_input: Element) -> None:
        if file_input.files.length:
            self.start_task(self.open_file(file_input.files.item(0)))
            file_input.value = ""  # so that choosing the same file again fires a change event

    def open_file(self, file: Element) -> Coroutine[None]:
        code = yield from self.read_file(file)
        self.document.open_file(file.name, code)
        self.on_open()
