"""The records screen: the best results and the history of each setup, backups and replay files."""

from __future__ import annotations

import json
import time

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.formatting import format_count, format_duration
from game.core.replay import MAX_REPLAY_LENGTH, get_challenge_route, parse_replay
from game.core.setup import parse_link, parse_table_link
from game.core.sorting import heap_sort
from game.profile.backup import MAX_BACKUP_BYTES, BackupImporter, serialize_backup
from game.profile.backup_advice import has_valuable_data
from game.profile.records import FLAG_LABELS, rank_records
from game.profile.versioned_store import REPLAY_KEY_PREFIX
from game.tournament.roster_merge import merge_roster_texts
from game.web.browser import storage
from game.web.browser.bundle_loader import load_modules
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import JsError, call_js, get_element, show_notice, window
from game.web.browser.page import get_viewport, is_engaged, transfer_focus
from game.web.browser.sharing import download_file, read_file
from game.web.screens.screen import Screen
from game.web.widgets.chart import render_line_chart
from game.web.widgets.markup import (
    create_element,
    render_button,
    render_field,
    render_link,
    render_page,
    render_select,
    set_children,
)
from game.web.widgets.unfinished_games import UnfinishedGames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.scheduler import Coroutine
    from game.core.setup import Setup
    from game.profile.profile import Profile
    from game.profile.records import Record
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Handlers, Html

EVICTION_WARNING = (
    "This browser may delete your records, as Safari does after seven days without a visit. Keep a backup."
)
SAVED_GAMES_PER_PAGE = 30
RECORDS_PER_PROGRESS_UPDATE = 64


def format_local_date(timestamp: float) -> str:
    """Format `timestamp`, in seconds since the epoch, as a date in the player's locale."""
    date = call_js(window, "Date", timestamp * 1000 + 0.5)  # an integer would be truncated to 32 bits
    return str(call_js(date, "toLocaleDateString", [], {"dateStyle": "medium"}))


def import_backup(profile: Profile, file_input: Element) -> Coroutine[None]:
    """Merge the backup in `file_input` into `profile`. Its records stay in JavaScript until each is read."""
    text = yield from read_file(file_input, MAX_BACKUP_BYTES)
    try:
        js_backup = call_js(window.JSON, "parse", text)  # MicroPython's `json.loads` accepts invalid JSON
    except JsError:
        raise BadInput("This file is not a backup, or is cut short: it isn’t valid JSON.")
    del text  # it can be megabytes long, and this frame lives until the import ends
    js_records = call_js(window.Object(js_backup), "records")
    js_records = js_records.splice(0) if window.Array.isArray(js_records) else window.Array()
    progress_bar = get_element("progress")
    stringify = window.JSON.stringify

    def read_record(index: int) -> Any:
        if index % RECORDS_PER_PROGRESS_UPDATE == 0:
            progress_bar.value = importer.read_count / importer.record_count / 2  # each record is read twice
        return json.loads(stringify(js_records.at(index)))

    importer: BackupImporter = BackupImporter(profile, read_record, js_records.length, merge_roster_texts)
    try:
        progress_bar.hidden = False
        progress_bar.value = 0
        window.onbeforeunload = window.Boolean  # returns true for any event, so leaving needs confirmation
        yield from load_modules(*[mode.start for cabinet in CABINETS for mode in cabinet.modes])
        yield from importer.import_backup(json.loads(call_js(window.JSON, "stringify", js_backup)))
    finally:
        progress_bar.hidden = True
        window.onbeforeunload = None
    window.dispatchEvent(call_js(window, "Event", "storage"))  # updates whichever screen is open
    show_notice(importer.format_report())


def export_backup(profile: Profile) -> Coroutine[None]:
    filename = time.strftime("arcade-backup-%Y-%m-%d.json", time.gmtime(int(time.time())))
    download_file(filename, (yield from serialize_backup(profile)))


def open_replay_file(file_input: Element) -> Coroutine[None]:
    text = yield from read_file(file_input, MAX_REPLAY_LENGTH)
    window.location.hash = "replay/" + parse_replay(text, CABINETS).code


def get_ranking_setup(setup: Setup) -> Setup:
    """Return the one setup that stands for all those that share a ranking with `setup`."""
    return parse_table_link(setup.format_ranking_link(), CABINETS)


def fit_to_viewport(setup: Setup) -> Setup:
    """Return `setup` with the board that fills this viewport, if that board is in the same ranking."""
    board_sizing = setup.cabinet.board_sizing
    if setup.get_board_size() is None:
        return setup
    fitted_setup = setup.replace_values(**{board_sizing.option_name: board_sizing.fit_size(get_viewport())})
    return fitted_setup if fitted_setup.format_ranking_link() == setup.format_ranking_link() else setup


def render_file_button(label: str, command: str) -> Content:
    """Return a button that opens a hidden file input, which runs `command` when a file is selected."""
    return [
        render_button(label, "select_file", value=command),
        create_element("input", type="file", id=command, hidden=True, data_change=command),
    ]


def render_files_panel() -> Html:
    return create_element(
        "section.panel",
        create_element("h2", "Files"),
        create_element("p", "A backup holds all that is kept for you. Importing one adds to what is here."),
        create_element("p.clash", EVICTION_WARNING, id="fragile", hidden=True),
        create_element(
            "div.row",
            render_button("Export backup", "export"),
            render_file_button("Import backup", "import"),
            render_file_button("Open replay", "replay"),
        ),
    )


class RecordsScreen(Screen):
    """Its route is the link of the setup whose records it shows, or empty for the first that has any."""

    title = "Records"

    def __init__(self, context: AppContext, route: str) -> None:
        self.unfinished_games = UnfinishedGames(context.profile.saved_games)  # for `create_handlers`
        super().__init__(context, route)
        self.records = self.profile.records
        # As last rendered, to detect changes by other tabs.
        self.record_index: dict[str, list[str]] = {}
        self.replay_names: list[str] = []

    def render(self) -> None:
        requested_setup = parse_link(self.route, CABINETS) if self.route else None
        self.record_index = self.records.build_index()
        self.replay_names = self.records.store.list_names(REPLAY_KEY_PREFIX)
        recorded_setups = [setup for setup, _ in self.records.list_tables(self.record_index)]
        content: Content = [
            create_element("p", "Finish a game, and it will be here with its replay."),
            render_link("Choose a game", "", "primary"),
        ]
        if requested_setup or recorded_setups:
            selected_setup = requested_setup or recorded_setups[0]
            ranking_setups = [get_ranking_setup(setup) for setup in recorded_setups + [selected_setup]]
            titles = {setup.format_link(): setup.format_title() for setup in ranking_setups}
            select = render_select(
                heap_sort(titles.items()), ranking_setups[-1].format_link(), "table", id="tables"
            )
            content = [render_field("Game", select), self.render_records(selected_setup)]
        self.set_content(
            render_page(
                self.title,
                create_element("section.panel", content),
                self.render_unfinished_panel(),
                render_files_panel(),
            )
        )
        warning = get_element("fragile")

        def handle_persistence_result(is_persisted: bool) -> None:
            warning.hidden = is_persisted or not has_valuable_data(self.profile, self.record_index)

        storage.call_storage_manager("persisted", handle_persistence_result)

    def render_unfinished_panel(self) -> Content:
        """Return the first page of unfinished games, with a select of the pages if there are more."""
        key_count = self.profile.saved_games.count_keys()
        entries = self.render_unfinished_page(0)
        page_choices = [
            (start, f"{start + 1}–{min(start + SAVED_GAMES_PER_PAGE, key_count)} of {key_count}")
            for start in range(0, key_count, SAVED_GAMES_PER_PAGE)
        ]
        page_field: Content = ()
        if len(page_choices) > 1:
            page_field = render_field("Newest first", render_select(page_choices, 0, "page", id="saved-page"))
        if not entries and not page_field:
            return ()
        entry_grid = create_element("div.saved-games", entries, id="saved-games")
        return create_element(
            "section.panel", create_element("h2", "Unfinished games"), page_field, entry_grid
        )

    def render_unfinished_page(self, start: int) -> list[Html]:
        saved_games = self.profile.saved_games.list_page(start, start + SAVED_GAMES_PER_PAGE)
        return self.unfinished_games.render(saved_games)

    def handle_page_change(self, select: Element) -> None:
        set_children(get_element("saved-games"), self.render_unfinished_page(int(select.value)))

    def handle_profile_change(self) -> None:
        # Another tab's replay can arrive after its record.
        if (
            self.records.build_index() != self.record_index
            or self.records.store.list_names(REPLAY_KEY_PREFIX) != self.replay_names
        ):
            self.render()

    def render_records(self, setup: Setup) -> Content:
        """Return the ranking of `setup`, a chart of its history and a Play link."""
        history = self.records.get_ranking_history(setup, self.record_index)
        is_race = setup.mode.is_ranked_by_time
        ranking = rank_records(setup, history)
        rows = [self.render_record_row(setup, rank, record) for rank, record in enumerate(ranking, 1)]
        if rows:
            headings = ("#", "Time" if is_race else "Score", "Date", "Replay")
            header_row = create_element("tr", [create_element("th", heading) for heading in headings])
            table = create_element("table.scores", header_row, rows)
        else:
            table = create_element("p", "No game of this kind has been finished yet.")
        values = [record.time if is_race else record.score for record in history]
        chart = render_line_chart(
            "Your last " + format_count(len(values), "game"),
            values,
            lambda value: format_duration(int(value), 1) if is_race else str(value),
        )
        return [table, chart, render_link("Play", fit_to_viewport(setup).format_link(), "primary")]

    def render_record_row(self, setup: Setup, rank: int, record: Record) -> Html:
        replay_code = self.records.get_replay_code(record)
        replay_links: Content = "Not kept"
        if replay_code:
            replay_links = render_link("Watch", "replay/" + replay_code, aria_label=f"Watch number {rank}")
            if setup.mode.seats == 1:
                race_link = render_link(
                    "Race", get_challenge_route(replay_code), aria_label=f"Race number {rank}"
                )
                replay_links = create_element("div.row", replay_links, race_link)
        flags = create_element("small", ", ".join([FLAG_LABELS[flag] for flag in record.flags]))
        cells: list[Content] = [
            str(rank),
            create_element("b", record.format_result(setup)),
            [format_local_date(record.date), flags],
            replay_links,
        ]
        return create_element("tr", [create_element("td", cell) for cell in cells])

    def create_handlers(self) -> Handlers:
        handlers = super().create_handlers() | self.unfinished_games.create_handlers()
        return handlers | {
            "page": self.handle_page_change,
            "table": self.handle_table_change,
            "select_file": self.handle_select_file_click,
            "export": self.handle_export_click,
            "import": self.handle_backup_file_change,
            "replay": self.handle_replay_file_change,
        }

    def handle_table_change(self, select: Element) -> None:
        self.route = select.value
        self.context.history.replace_state("", "records/" + self.route)
        was_engaged = is_engaged(select)
        self.render()
        transfer_focus(get_element("tables"), was_engaged)

    def handle_select_file_click(self, button: Element) -> None:
        get_element(button.value).click()

    def handle_export_click(self, _: Element) -> None:
        scheduler.start(export_backup(self.profile))

    def handle_backup_file_change(self, file_input: Element) -> None:
        show_notice("")
        if file_input.files.length:
            scheduler.start(import_backup(self.profile, file_input))  # continues after the screen closes

    def handle_replay_file_change(self, file_input: Element) -> None:
        if file_input.files.length:
            self.start_task(open_replay_file(file_input))
