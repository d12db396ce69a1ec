"""The application root: creates the services, opens each route's screen and forwards DOM events to it."""

from __future__ import annotations

import json
import time

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.profile.profile import Profile
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import (
    add_listener,
    call_js,
    crash_handlers,
    document,
    get_element,
    show_notice,
    window,
)
from game.web.browser.history import History
from game.web.browser.page import apply_settings, set_page_state
from game.web.browser.storage import Storage
from game.web.input.dispatcher import InputDispatcher
from game.web.input.field_errors import run_validated
from game.web.input.gamepad import Gamepads
from game.web.input.keyboard import Keyboard
from game.web.input.labels import KeyLabels
from game.web.input.touch import Touch
from game.web.router import load_screen
from game.web.screens.screen import AppContext, Screen
from game.web.widgets.game_layout import restore_game_focus
from game.web.widgets.markup import blur_within, create_element, render_link, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Event
    from game.web.browser.history import HistoryEntry

APP_TITLE = "One-Night Arcade"
CLICK_ATTRIBUTE = "data-do"
# For each delegated event type, the attribute whose value is a key of `Screen.handlers`.
COMMAND_ATTRIBUTES = {
    "click": CLICK_ATTRIBUTE,
    "change": "data-change",
    "input": "data-input",
    "submit": "data-submit",
}
FOCUSED_TOOLBAR_SELECTOR = ".bar :focus,.tools :focus"


def get_random_int(limit: int) -> int:
    """Return a random integer from 0 to `limit` - 1."""
    return int(window.Math.random() * limit)


def restore_view_state(entry: HistoryEntry) -> None:
    """Restore the scroll offset of `entry` and, if the player returns to it, focus the link they followed."""
    if entry.exit_route:
        selector = f"a[href$={json.dumps('#' + entry.exit_route)}]"
        exit_link = call_js(get_element("screen"), "querySelector", selector)
        if exit_link:
            exit_link.focus()
    if entry.depth or entry.exit_route:
        window.scrollTo(0, entry.scroll_y)


class App:
    """Owns the profile, the input devices and the current screen."""

    def __init__(self) -> None:
        self.storage = Storage(self.handle_storage_change)
        self.profile = Profile(self.storage, CABINETS, time.time, get_random_int)
        self.dispatcher = InputDispatcher()
        self.history = History(self.handle_navigation)
        key_labels = KeyLabels(self.profile.settings)
        self.context = AppContext(
            self.profile,
            self.history,
            key_labels.get_label,
            self.dispatcher.held_inputs,
            self.show_error,
            self.update_input_target,
        )
        self.screen = Screen(self.context)  # the base class is the placeholder while no screen is open
        self.keyboard = Keyboard(self.dispatcher, key_labels)
        self.touch = Touch(self.dispatcher)
        self.gamepads = Gamepads(self.dispatcher)
        apply_settings(self.profile.settings)
        crash_handlers.append(self.handle_crash)
        add_listener(window, "blur", self.handle_suspend)
        add_listener(window, "resize", lambda _: self.screen.handle_viewport_change())
        add_listener(window, "pagehide", self.handle_suspend)
        add_listener(document, "visibilitychange", self.handle_visibility_change)
        for event_type, attribute in COMMAND_ATTRIBUTES.items():
            add_listener(document, event_type, self.create_command_listener(attribute))

    def handle_navigation(self) -> None:
        """Close the current screen and start to open that of the current route."""
        show_notice("")
        self.storage.warn_if_incomplete()
        self.close_screen()
        set_page_state("loading")
        self.screen.start_task(self.open_screen())
        scheduler.run_due_tasks()

    def open_screen(self) -> Coroutine[None]:
        """Load, create and render the screen of the current route. An invalid route shows an error page."""
        entry = self.history.current_entry
        try:
            screen = yield from load_screen(self.context, self.history.get_route())
            yield from screen.open()
        except BadInput as error:
            self.show_error("That link doesn’t work", str(error))
            return
        self.set_screen(screen)
        document.title = f"{screen.title} – {APP_TITLE}" if screen.title else APP_TITLE
        restore_view_state(entry)

    def set_screen(self, screen: Screen) -> None:
        self.screen = screen
        self.update_input_target()

    def update_input_target(self) -> None:
        self.dispatcher.target = self.screen.input_target

    def close_screen(self) -> None:
        """Suspend and close the current screen, and replace it with a placeholder."""
        blur_within(get_element("screen"))  # first, so that the screen receives a pending change event
        screen = self.screen
        self.set_screen(Screen(self.context))
        try:
            screen.handle_suspend()
        finally:
            screen.close()

    def handle_suspend(self, _: Event) -> None:
        self.dispatcher.held_inputs.clear()
        self.screen.handle_suspend()

    def handle_visibility_change(self, event: Event) -> None:
        if document.hidden:
            self.handle_suspend(event)

    def handle_storage_change(self) -> None:
        apply_settings(self.profile.settings)
        self.screen.handle_profile_change()

    def create_command_listener(self, attribute: str) -> Callable[[Event], None]:
        """Return a listener that runs the command in `attribute` of the event's target or an ancestor."""

        def handle_event(event: Event) -> None:
            element = event.target.closest(f"[{attribute}]")
            if element is None:
                return
            event.preventDefault()
            command = element.getAttribute(attribute)
            # A closed screen's elements stay in the DOM while the next screen loads.
            is_stale = type(self.screen) is Screen and command not in self.screen.handlers
            if not is_stale:
                run_validated(self.screen.handlers[command], element)
            is_pointer_click = attribute == CLICK_ATTRIBUTE and event.detail
            if is_pointer_click and element.matches(FOCUSED_TOOLBAR_SELECTOR):
                restore_game_focus()

        return handle_event

    def show_error(self, title: str, message: str) -> None:
        """Replace the current screen with an error page that links to the menu."""
        try:
            self.close_screen()
        finally:
            menu_link = render_link("Go to the menu", "", "primary", data_do="menu")
            error_page = create_element("div.splash", create_element("h1", title), menu_link)
            self.screen.set_content(error_page, "error")
            set_children(get_element("message"), message)

    def handle_crash(self, message: str) -> None:
        self.gamepads.poll_timer.set_period(None)
        self.show_error("Something went wrong", message)
