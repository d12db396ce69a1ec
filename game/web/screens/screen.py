"""The base class of screens. One screen is open at a time.

An element with `data-do="x"` calls `handlers["x"](element)` when it is clicked. `data-change`, `data-input`
and `data-submit` do the same for those events.
"""

from __future__ import annotations

from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import get_element
from game.web.browser.page import announce_to_screen_reader, apply_settings, set_page_state
from game.web.input.dispatcher import Binding, InputTarget
from game.web.widgets.markup import create_element, render_button, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from game.core.scheduler import Coroutine, Task
    from game.profile.profile import Profile
    from game.web.browser.ffi import Element
    from game.web.browser.history import History
    from game.web.input.dispatcher import KeyBindings
    from game.web.widgets.markup import Content, Handlers


class AppContext:
    """The application's services, which every screen receives."""

    def __init__(
        self,
        profile: Profile,
        history: History,
        get_key_label: Callable[[str], str],
        held_inputs: KeyBindings,
        show_error: Callable[[str, str], None],
        on_input_target_change: Callable[[], None],
    ) -> None:
        self.profile = profile
        self.history = history
        self.get_key_label = get_key_label
        self.held_inputs = held_inputs
        self.show_error = show_error  # replaces the screen with a title and a message
        self.on_input_target_change = on_input_target_change


class Screen(InputTarget):
    """The content of the page for one route. The app calls `create`, `open` and finally `close`."""

    title = ""
    parent_route = ""  # where Back leads if the previous history entry belongs to another site

    def __init__(self, context: AppContext, route: str = "") -> None:
        """`route` is the part of the URL fragment that `resolve_route` passes to this screen."""
        super().__init__()
        self.context = context
        self.route = route
        self.profile = context.profile
        self.settings = context.profile.settings
        self.key_bindings = {code: Binding(0, "mute") for code in self.settings["keys.mute"]}
        self.tasks: list[Task] = []
        self.handlers = self.create_handlers()
        self.input_target: InputTarget = self

    @classmethod
    def create(cls, context: AppContext, route: str) -> Coroutine[Screen]:
        """Return the screen for `route`, or raise BadInput. An override loads what its constructor needs."""
        yield from ()
        return cls(context, route)

    def set_input_target(self, input_target: InputTarget) -> None:
        """Send keys, gamepad buttons and gestures to `input_target`, which is the screen by default."""
        self.input_target = input_target
        self.context.on_input_target_change()

    def open(self) -> Coroutine[None]:
        """Put the screen in the page. An override can first load what rendering needs."""
        self.render()
        yield from ()

    def render(self) -> None:
        """Build the screen's markup and pass it to `set_content`."""
        raise NotImplementedError

    def handle_profile_change(self) -> None:
        """Update the screen after another tab or a backup import has changed the profile."""

    def handle_viewport_change(self) -> None:
        """Update the screen after the window has been resized, or the device has been rotated."""

    def close(self) -> None:
        """Cancel the screen's tasks."""
        for task in self.tasks:
            task.cancel()

    def start_task(self, coroutine: Coroutine[Any]) -> None:
        """Schedule `coroutine`, to be cancelled when the screen closes."""
        self.tasks = [task for task in self.tasks if task in scheduler.tasks]
        self.tasks.append(scheduler.start(coroutine))

    @staticmethod
    def set_content(content: Content, state: str = "menu") -> None:
        """Show `content` and set the page's `state`. Focus its heading, except on page load."""
        is_first_screen = get_element("loading") is not None
        set_children(get_element("screen"), content)
        if not is_first_screen:
            heading = get_element("screen").querySelector("h1")
            heading.tabIndex = -1
            heading.focus()
        set_page_state(state)

    @staticmethod
    def show_loading(title: str) -> None:
        """Show `title` with a progress bar and a Cancel button."""
        progress_bar = create_element("progress", aria_label="Loading")
        Screen.set_content(
            create_element(
                "div.splash.waiting",
                create_element("h1", title),
                progress_bar,
                render_button("Cancel", "back"),
            ),
            "loading",
        )

    def handle_press(self, seat: int, action: str, time_ms: float) -> bool:
        if action == "mute":
            self.handle_mute_click(None)
        return action == "mute"

    def handle_escape(self) -> None:
        self.handle_back_click(None)

    def create_handlers(self) -> Handlers:
        """Return the handler of each command that a `data-do` or similar attribute can name."""
        return {
            "back": self.handle_back_click,
            "menu": self.handle_menu_click,
            "mute": self.handle_mute_click,
            "continue": self.handle_continue_click,
        }

    def handle_back_click(self, _: Element) -> None:
        self.context.history.go_back(self.parent_route)

    def handle_menu_click(self, _: Element) -> None:
        self.context.history.navigate("")

    def handle_mute_click(self, _: Element) -> None:
        self.settings["sound"] = not self.settings["sound"]
        apply_settings(self.settings)
        announce_to_screen_reader("Sound on" if self.settings["sound"] else "Sound off")
        self.handle_profile_change()

    def handle_continue_click(self, element: Element) -> None:
        save_name = element.getAttribute("data-save")
        route, _, _ = save_name.partition(" ")
        self.context.history.navigate(route, save_name)
