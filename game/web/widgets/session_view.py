"""The widget that renders a session: boards, countdown, effects and sound."""

from __future__ import annotations

from game.core.cabinet import Later
from game.core.errors import BadInput
from game.core.game import NEVER
from game.core.session import PAUSED, PLAYING, ignore_change
from game.web.browser.bundle_loader import load_cabinet_stylesheet, load_modules, load_stylesheet
from game.web.browser.ffi import get_element, show_notice
from game.web.browser.page import announce_to_screen_reader, set_page_state
from game.web.widgets.board import PRIMARY_FIGURE_COUNT, BoardWidget
from game.web.widgets.game_layout import render_game_layout
from game.web.widgets.markup import render_button, render_icon, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.game import Game
    from game.core.recorder import GameRecorder
    from game.core.scheduler import Coroutine, Task
    from game.core.session import Session
    from game.core.view import Figure
    from game.profile.settings import Settings
    from game.web.browser.ffi import Element
    from game.web.widgets.effects_renderer import EffectsRenderer
    from game.web.widgets.markup import Content, Html

EFFECTS_RENDERER = Later("game.web.widgets.effects_renderer", "EffectsRenderer")
RACE_CLOCK_INTERVAL_MS = 100
CLOCK_INTERVAL_MS = 1000
FIRST_ANNOUNCED_SCORE = 10


def get_next_announced_score(score: int) -> int:
    """Return the least number above `score` that has one significant digit, such as 300 for 250."""
    digits = str(score)
    return int(str(int(digits[0]) + 1) + "0" * (len(digits) - 1))


class SessionView:
    """Keeps the page up to date with `session`, from `mount` or `attach` until `close`.

    Its element ids are fixed, so a page shows one view at a time. To show another session, close
    the view and mount a new one in the same element.

    `on_state_change(state)` is called when the session changes state or loads a game, but not on a
    rollback. `before_update` and `after_update` are called round each redraw. `best_figure` fills the
    mode's "best" figure.
    """

    def __init__(
        self,
        session: Session,
        settings: Settings,
        on_state_change: Callable[[str], object],
        before_update: Callable[[], object] | None = None,
        after_update: Callable[[], object] | None = None,
        best_figure: Figure | None = None,
        is_replay: bool = False,
    ) -> None:
        self.session = session
        self.settings = settings
        self.on_state_change = on_state_change
        self.before_update = before_update
        self.after_update = after_update
        setup = session.recorder.setup
        board_count = 1 if session.game.side(0) is session.game else setup.mode.seats
        self.boards = [
            BoardWidget(setup, session.game, seat, best_figure, is_replay) for seat in range(board_count)
        ]
        self.effects_renderers: list[EffectsRenderer] = []  # one for each board, once loaded
        self.has_continuous_animation = False
        self.load_task: Task | None = None
        self.rendered_state = ""
        self.rendered_recorder: GameRecorder | None = None
        self.rendered_game: Game | None = None
        self.rendered_speed = session.speed
        self.rendered_countdown_number = 0
        self.is_bot_error_shown = False
        self.next_announced_score = FIRST_ANNOUNCED_SCORE

    # Life cycle

    def render(self, heading: Content, buttons: Content = (), touch_buttons: Content = ()) -> Html:
        """Return the view's markup. Call `attach` once it is in the document."""
        mute_button = render_button(
            [render_icon("sound"), render_icon("muted")], "mute", "square.mute", aria_label="Sound on or off"
        )
        setup = self.session.recorder.setup
        return render_game_layout(setup, heading, self.boards, [mute_button, buttons], touch_buttons)

    def attach(self) -> None:
        """Subscribe to the session, draw it, and start loading the effects."""
        self.update_clock_interval()
        self.session.on_change = self.update
        self.update()
        self.load_task = self.session.scheduler.start(self.load_effects())

    def mount(
        self, container: Element, heading: Content, buttons: Content = (), touch_buttons: Content = ()
    ) -> None:
        """Replace the children of `container` with the view, and attach it."""
        set_children(container, self.render(heading, buttons, touch_buttons))
        self.attach()

    def close(self) -> None:
        """Stop the session's tasks and the music, and unsubscribe. The markup stays in the document."""
        if self.load_task:
            self.load_task.cancel()
        self.session.stop_tasks()
        self.session.on_change = ignore_change
        if self.effects_renderers:
            self.effects_renderers[0].update_music(None)

    def load_effects(self) -> Coroutine[None]:
        """Download the effects and sounds. If that fails, the game is playable without them."""
        cabinet = self.session.requested_setup.cabinet
        try:
            yield from load_cabinet_stylesheet(cabinet)
            yield from load_modules(EFFECTS_RENDERER, cabinet.effects)
            yield from load_stylesheet("effects.css")
        except BadInput:
            return
        self.effects_renderers = [EFFECTS_RENDERER(board, cabinet, self.settings) for board in self.boards]
        self.has_continuous_animation = self.effects_renderers[0].effects.restless
        self.render_events()
        yield from self.boards[0].cache_cells()

    # Settings

    def has_expert_figures(self) -> bool:
        """Return whether the settings show the secondary figures in this mode."""
        setting = self.settings["figures"]
        return bool(setting == "on" or (setting == "races" and self.session.requested_setup.mode.is_race))

    def update_clock_interval(self) -> None:
        """Make the session report a change as often as the displayed time changes."""
        mode = self.session.requested_setup.mode
        visible_figures = mode.figures if self.has_expert_figures() else mode.figures[:PRIMARY_FIGURE_COUNT]
        if mode.timed:
            self.session.clock_interval_ms = RACE_CLOCK_INTERVAL_MS
        else:
            self.session.clock_interval_ms = CLOCK_INTERVAL_MS if "time" in visible_figures else NEVER

    def apply_settings(self) -> None:
        """Apply changed settings for figures, effects and sound."""
        self.update_clock_interval()
        for renderer in self.effects_renderers:
            renderer.read_settings()
        self.render_events()

    def equalize_board_sizes(self) -> None:
        """Show a bot's board as large as the player's, for a match that is only being watched."""
        get_element("stage").classList.replace("bots-1", "bots-2")

    # Drawing

    def update(self) -> None:
        """Redraw whatever has changed in the session."""
        if self.before_update:
            self.before_update()
        session = self.session
        game = session.game
        for board in self.boards:
            board.update_cells(game)
            board.update_secondary_figures(game)
        is_new_state = session.state != self.rendered_state or session.recorder is not self.rendered_recorder
        speed = session.clock.speed
        if game.events or is_new_state or game is not self.rendered_game or speed != self.rendered_speed:
            self.render_events()
        elif self.has_continuous_animation:
            for seat, renderer in enumerate(self.effects_renderers):
                renderer.update_animations(game.side(seat), [], speed if session.state == PLAYING else 0)
        countdown_number = session.get_countdown_number()
        if countdown_number != self.rendered_countdown_number:
            self.render_countdown(countdown_number)
        if is_new_state:
            self.report_state_change()
        if self.after_update:
            self.after_update()

    def render_countdown(self, number: int) -> None:
        self.rendered_countdown_number = number
        get_element("count").textContent = str(number) if number else ""
        if self.session.is_running():
            self.play_tune("count" if number else "go")

    def report_state_change(self) -> None:
        session = self.session
        self.rendered_state = session.state
        self.rendered_recorder = session.recorder
        set_page_state(session.state)
        self.on_state_change(session.state)
        if session.bot_error or self.is_bot_error_shown:
            self.is_bot_error_shown = bool(session.bot_error)
            show_notice(session.bot_error)

    def render_events(self) -> None:
        """Drain the game's events, and render their effects, sounds and announcements."""
        session = self.session
        events = session.drain_events()
        game = session.game
        speed = session.clock.speed
        is_playing = session.state == PLAYING
        self.rendered_game = game
        self.rendered_speed = speed
        for seat, renderer in enumerate(self.effects_renderers):
            board_events = [event for event in events if event[1] % len(self.boards) == seat]
            renderer.render_events(game.side(seat), board_events, speed if is_playing else 0)
            if seat == 0:
                renderer.update_music(game.side(0) if is_playing and speed == 1 else None)
            if board_events and speed == 1 and session.state != PAUSED and self.is_audible(seat):
                renderer.play_event_sounds(board_events)
        if game.score >= self.next_announced_score:
            self.next_announced_score = get_next_announced_score(game.score)
            announce_to_screen_reader(f"Score {game.score}")

    def is_audible(self, seat: int) -> bool:
        """Return whether `seat` makes sounds: a local player's does, or seat 0 for a spectator."""
        return seat == 0 if self.session.is_spectating else not self.session.seats[seat].controller

    def play_tune(self, name: str) -> None:
        """Play the tune `name` from `TUNES`, if the sounds have loaded."""
        if self.effects_renderers:
            self.effects_renderers[0].play_tune(name)
