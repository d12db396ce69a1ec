"""The replay screen: a replay session with its view and playback controls."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.cabinet import Later
from game.core.errors import BadInput
from game.core.formatting import format_duration
from game.core.replay import get_challenge_route, parse_replay
from game.core.replay_session import ReplaySession
from game.core.session import OVER
from game.core.view import format_headline
from game.web.browser.bundle_loader import load_cabinet_stylesheet, load_modules
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import get_element, show_notice
from game.web.browser.page import is_engaged
from game.web.browser.sharing import copy_to_clipboard, share_link
from game.web.input.dispatcher import Binding
from game.web.screens.screen import Screen
from game.web.widgets.game_layout import render_heading, restore_game_focus, set_prompt
from game.web.widgets.markup import (
    create_element,
    render_icon,
    render_icon_button,
    render_link,
    render_select,
    set_children,
)
from game.web.widgets.result import render_game_result
from game.web.widgets.session_view import SessionView

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.replay import Replay
    from game.core.scheduler import Coroutine
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Handlers

EXPORT_FUMEN_RANGE = Later("game.tetris.trainer.snapshots", "export_fumen_range")
PLAYBACK_SPEEDS = ((0.25, "¼×"), (0.5, "½×"), (1, "1×"), (2, "2×"), (4, "4×"), (8, "8×"))
SEEK_STEP_MS = 5000  # for an arrow key or gamepad button on the slider
COMMANDS_BY_KEY = {
    "Space": "toggle",
    "KeyP": "toggle",
    "Pad9": "toggle",
    "KeyR": "rewind",
    "ArrowLeft": "previous",
    "Pad4": "previous",
    "ArrowRight": "next",
    "Pad5": "next",
}


class ReplayScreen(Screen):
    """Opens `#replay/REPLAY_CODE`."""

    def __init__(self, context: AppContext, replay: Replay) -> None:
        super().__init__(context)
        self.replay = replay
        self.title = "Replay of " + self.replay.setup.format_title()
        self.parent_route = self.replay.setup.cabinet.name
        self.key_bindings.update({code: Binding(0, command) for code, command in COMMANDS_BY_KEY.items()})
        self.displayed_second = -1
        self.export_start_time: int | None = None  # set by the first click on the export button
        self.session = ReplaySession(replay, scheduler)
        self.session_view = SessionView(
            self.session,
            self.settings,
            self.handle_state_change,
            after_update=self.update_position,
            is_replay=True,
        )

    @classmethod
    def create(cls, context: AppContext, route: str) -> Coroutine[Screen]:
        replay = parse_replay(route, CABINETS)
        setup = replay.setup
        yield from load_cabinet_stylesheet(setup.cabinet)
        yield from load_modules(setup.cabinet.view, setup.mode.start)
        return cls(context, replay)

    def render(self) -> None:
        setup = self.replay.setup
        export_button = render_icon_button("stretch", "Copy a stretch as a fumen", aria_pressed="false")
        buttons: Content = [
            export_button if setup.cabinet.reviews else (),
            render_icon_button("share", "Share"),
        ]
        heading = render_heading("Replay of " + setup.format_mode_title(), setup.format_options(), setup)
        self.set_content(self.session_view.render(heading, buttons), "loading")
        get_element("stage").classList.add("viewing")
        set_children(get_element("tools"), self.render_tools())
        self.session_view.equalize_board_sizes()
        self.session_view.attach()
        self.session.seek(0, True)
        self.start_task(self.verify_replay())

    def verify_replay(self) -> Coroutine[None]:
        try:
            yield from self.session.playback.verify_complete()
        except BadInput as error:
            self.context.show_error("That replay doesn’t play", str(error))

    def handle_profile_change(self) -> None:
        self.session_view.apply_settings()

    def handle_suspend(self) -> None:
        self.session.pause()

    def close(self) -> None:
        super().close()
        self.session_view.close()

    # Rendering

    def render_tools(self) -> Content:
        """Return the slider, the playback buttons, and the links to a review and a challenge."""
        replay = self.replay
        mode = replay.setup.mode
        slider = create_element(
            "input",
            id="seek",
            type="range",
            max=str(replay.time),
            data_input="seek",
            data_change="seek_end",
            aria_label="Position",
            data_stride=str(SEEK_STEP_MS),
        )
        can_challenge = mode.rank and mode.seats == 1
        return [
            create_element("div.row.seek", slider, create_element("span", id="position")),
            render_icon_button("previous", "Step back"),
            render_icon_button("pause", "Play or pause", "toggle", id="toggle"),
            render_icon_button("next", "Step forward"),
            render_select(PLAYBACK_SPEEDS, 1, "speed", aria_label="Speed"),
            render_link("Review", "review/" + replay.code) if replay.setup.cabinet.reviews else (),
            render_link("Try to beat this", get_challenge_route(replay.code), "primary")
            if can_challenge
            else (),
        ]

    def update_position(self) -> None:
        """Move the slider and its label: once a second of game time while playing, and otherwise at once."""
        time = self.session.game.time
        if time // 1000 != self.displayed_second or not self.session.tasks:
            self.displayed_second = time // 1000
            get_element("seek").value = time
            position = format_duration(time, 0) + " / " + format_duration(self.replay.time, 0)
            get_element("position").textContent = position

    def handle_state_change(self, state: str) -> None:
        setup = self.replay.setup
        game = self.session.game
        if state == OVER:
            headline = create_element("h2", format_headline(setup, game, is_replay=True))
            set_prompt([headline, render_game_result(setup, game, is_replay=True)])
        else:
            set_prompt(())
        set_children(get_element("toggle"), render_icon("pause" if self.session.tasks else "play"))

    # Input

    def handle_press(self, seat: int, action: str, time_ms: float) -> bool:
        if action not in COMMANDS_BY_KEY.values():
            return super().handle_press(seat, action, time_ms)
        if action == "toggle" and get_element("screen").querySelector("button:focus"):
            return False  # Space presses the focused button
        self.handlers[action](None)
        return True

    def handle_confirm(self) -> None:
        self.session.toggle_playback()

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {
            "toggle": lambda _: self.session.toggle_playback(),
            "rewind": lambda _: self.session.seek(0, True),
            "next": lambda _: self.session.step_forward(),
            "previous": lambda _: self.session.step_backward(),
            "seek": self.handle_seek_input,
            "seek_end": self.release_focus,
            "speed": self.handle_speed_change,
            "stretch": self.handle_export_click,
            "share": lambda _: share_link("replay/" + self.replay.code),
        }

    def handle_seek_input(self, element: Element) -> None:
        self.session.seek(int(element.value), self.session.is_playing())

    def handle_speed_change(self, element: Element) -> None:
        self.session.set_speed(float(element.value))
        self.release_focus(element)

    def release_focus(self, element: Element) -> None:
        """Return the focus to the game, unless the keyboard or a gamepad is still adjusting `element`."""
        if not is_engaged(element):
            restore_game_focus()

    def handle_export_click(self, element: Element) -> None:
        """Mark the start of a range to export as a fumen or, on the second click, its end."""
        start_time = self.export_start_time
        time = self.session.get_position_ms()
        element.setAttribute("aria-pressed", "true" if start_time is None else "false")
        if start_time is None:
            self.export_start_time = time
            show_notice(f"The fumen starts at {format_duration(time, 0)}. Go on to its end, and press again.")
        else:
            self.export_start_time = None
            self.start_task(self.export_fumen(min(start_time, time), max(start_time, time)))

    def export_fumen(self, start_time: int, end_time: int) -> Coroutine[None]:
        yield from load_modules(EXPORT_FUMEN_RANGE)
        fumen = yield from EXPORT_FUMEN_RANGE(self.replay, start_time, end_time)
        description = f"fumen of {format_duration(start_time, 0)} to {format_duration(end_time, 0)}"
        copy_to_clipboard(fumen, description)
