"""The tournament's list of entrants, with the controls that add, rename and remove them."""

from __future__ import annotations

from game.core.errors import BadInput
from game.core.player_names import MAX_PLAYER_NAME_LENGTH
from game.profile.drafts import Drafts
from game.runner.entrants import MAX_BOT_FILE_SIZE, MAX_ENTRANT_COUNT
from game.tournament.limits import BYTES_PER_MEGABYTE, MAX_TOTAL_FILE_SIZE, MAX_ZIP_SIZE
from game.tournament.links import parse_links
from game.tournament.roster import Roster, create_builtin_roster, create_code_roster
from game.web.browser.ffi import get_element
from game.web.widgets.markup import create_element, render_button, set_children
from game.web.widgets.tournament_layout import update_container

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.tournament.client import TournamentClient
    from game.tournament.roster import RosterEntrant
    from game.tournament.storage import TournamentStorage
    from game.web.browser.ffi import Element
    from game.web.browser.tournament_transport import TournamentTransport
    from game.web.widgets.markup import Content, Handlers, Html

MAX_NOTE_COUNT = 30


def format_limits() -> str:
    file_limit, total_limit, zip_limit = [
        size // BYTES_PER_MEGABYTE for size in (MAX_BOT_FILE_SIZE, MAX_TOTAL_FILE_SIZE, MAX_ZIP_SIZE)
    ]
    sizes = f"{file_limit} MB a file, {total_limit} MB of files in all, {zip_limit} MB a zip"
    return f"Limits: {MAX_ENTRANT_COUNT} entrants, {sizes}."


def render_entrant(index: int, entrant: RosterEntrant) -> Html:
    name_input = create_element(
        "input",
        id=f"entrant-{index}",
        value=entrant.name,
        maxlength=str(MAX_PLAYER_NAME_LENGTH),
        autocomplete="off",
        aria_label=f"Name of entrant {index + 1}",
        data_change="rename_entrant",
        data_index=str(index),
    )
    remove_button = render_button(
        "×",
        "remove_entrant",
        "square.quiet",
        id=f"remove-{index}",
        aria_label="Remove " + entrant.name,
        data_index=str(index),
    )
    return create_element(
        "li", name_input, create_element("small", entrant.origin, title=entrant.origin), remove_button
    )


class EntrantPanel:
    """Edits the stored roster, and then calls `on_change`. Additions may finish while it is not shown."""

    def __init__(
        self,
        storage: TournamentStorage,
        transport: TournamentTransport,
        client: TournamentClient,
        start_task: Callable[[Coroutine[None]], object],
        on_change: Callable[[], object],
    ) -> None:
        self.storage = storage
        self.drafts = Drafts(storage.profile.store)
        self.transport = transport
        self.client = client
        self.start_task = start_task
        self.on_change = on_change
        self.roster = storage.load_roster()
        self.pending_addition_count = 0
        self.notes: list[str] = []  # on the latest addition

    def render(self) -> Html:
        file_inputs = [
            create_element(
                "input", type="file", id="entrants", multiple=True, hidden=True, data_change="add_files"
            ),
            create_element(
                "input",
                type="file",
                id="entrant-directory",
                webkitdirectory=True,
                hidden=True,
                data_change="add_files",
            ),
        ]
        source_buttons = [
            render_button("Files or a zip", "choose_files", "primary", value="entrants"),
            render_button("A directory", "choose_files", value="entrant-directory"),
            render_button("Our bot", "add_builtin_bot", id="add-ours"),
            create_element("span", id="draft-picker"),
        ]
        links_form = create_element(
            "form.row",
            create_element(
                "textarea",
                id="links",
                rows="1",
                placeholder="Paste links",
                aria_label="Workshop links",
            ),
            create_element("button.button", "Add links", id="add-links"),
            data_submit="add_links",
        )
        drop_zone = create_element(
            "div.drop-zone",
            create_element("p", create_element("b", "Drop bots here"), ", or add:"),
            create_element("div.row", source_buttons),
            links_form,
            create_element("small", format_limits()),
            file_inputs,
        )
        return create_element(
            "section.panel.entrants",
            create_element("div.row.turner", id="entrant-heading"),
            drop_zone,
            create_element("div", id="entrant-notes", role="status"),
            create_element("ol", id="entrant-list"),
        )

    def render_draft_picker(self) -> Content:
        drafts = self.drafts.list_drafts(self.storage.game_name)
        if not drafts:
            return ()
        options = [create_element("option", draft.name, value=draft.id) for draft in drafts]
        placeholder = create_element("option", "A draft…", value="")
        return create_element(
            "select", placeholder, options, id="add-draft", data_change="add_draft", aria_label="Add a draft"
        )

    def handle_profile_change(self) -> None:
        """Show another tab's changes. If it changed something else, a name that is being typed stays."""
        if self.storage.load_roster().serialize() != self.roster.serialize():
            self.update()

    def update(self) -> None:
        """Show the stored roster."""
        self.roster = self.storage.load_roster()
        if get_element("entrant-list") is None:
            return
        entrants = self.roster.entrants
        heading = create_element("h2", f"Entrants: {len(entrants)}" if entrants else "Entrants")
        update_container(
            "entrant-heading",
            [heading, render_button("Remove all", "clear_entrants", "quiet") if entrants else ()],
        )
        update_container("draft-picker", self.render_draft_picker())
        update_container(
            "entrant-list", [render_entrant(index, entrant) for index, entrant in enumerate(entrants)]
        )
        self.update_notes()
        self.on_change()

    def update_notes(self) -> None:
        container = get_element("entrant-notes")
        if container is None:
            return
        notes = self.notes[:MAX_NOTE_COUNT]
        if len(self.notes) > MAX_NOTE_COUNT:
            notes.append(f"And {len(self.notes) - MAX_NOTE_COUNT} more.")
        busy_note: Content = create_element("p", "Reading…") if self.pending_addition_count else ()
        set_children(container, busy_note, [create_element("p.failure", note) for note in notes])

    def add_rosters(self, additions: list[Roster]) -> None:
        roster = self.storage.load_roster()
        roster.extend(additions)
        self.storage.save_roster(roster)
        self.update()

    def start_addition(self, addition: Coroutine[None]) -> None:
        """Run `addition`. Its error stays in the panel, since a notice would fade."""

        def run_addition() -> Coroutine[None]:
            try:
                yield from addition
            except BadInput as error:
                self.notes.append(str(error))
            self.pending_addition_count -= 1
            self.update_notes()

        if not self.pending_addition_count:
            self.notes = []
        self.pending_addition_count += 1
        self.update_notes()
        self.start_task(run_addition())

    def add_uploads(self, promise: Any) -> Coroutine[None]:
        paths, contents = yield from self.transport.read_uploads(promise)
        roster, notes = yield from self.client.find_entrants(paths, contents)
        self.notes += notes
        self.add_rosters([roster])

    def add_links(self, text_area: Element) -> Coroutine[None]:
        self.add_rosters((yield from parse_links(text_area.value, self.storage.game_name)))
        text_area.value = ""

    def create_handlers(self) -> Handlers:
        return {
            "choose_files": lambda button: get_element(button.value).click(),
            "add_files": self.handle_files_change,
            "add_links": lambda _: self.start_addition(self.add_links(get_element("links"))),
            "add_builtin_bot": lambda _: self.add_rosters([create_builtin_roster()]),
            "add_draft": self.handle_draft_change,
            "rename_entrant": self.handle_name_change,
            "remove_entrant": self.handle_remove_click,
            "clear_entrants": self.handle_clear_click,
        }

    def handle_drop(self, promise: Any) -> None:
        self.start_addition(self.add_uploads(promise))

    def handle_files_change(self, file_input: Element) -> None:
        if file_input.files.length:
            self.handle_drop(self.transport.list_input_files(file_input))

    def handle_draft_change(self, select: Element) -> None:
        draft = self.drafts.load_draft(self.storage.game_name, select.value)
        if draft:
            self.add_rosters([create_code_roster(draft.name, "draft", draft.code)])

    def handle_name_change(self, name_input: Element) -> None:
        """Rename without rendering the list again, which would swallow the click that blurred the field."""
        index = int(name_input.getAttribute("data-index"))
        self.roster.rename_entrant(index, name_input.value)
        self.storage.save_roster(self.roster)
        name_input.value = self.roster.entrants[index].name
        get_element(f"remove-{index}").setAttribute("aria-label", "Remove " + name_input.value)

    def handle_remove_click(self, button: Element) -> None:
        self.roster.remove_entrant(int(button.getAttribute("data-index")))
        self.storage.save_roster(self.roster)
        self.update()

    def handle_clear_click(self, _: Element) -> None:
        self.storage.save_roster(Roster([], {}))
        self.notes = []
        self.update()
