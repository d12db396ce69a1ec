"""The play screen: a saved session with its view, input handler and dialogs."""

from __future__ import annotations

from game.core.daily import format_iso_date, get_daily_epoch_day
from game.core.replay import get_challenge_route, get_replay_checksum
from game.core.series_score import format_series_score
from game.core.session import OVER, PAUSED, READY
from game.core.view import Figure, format_result, get_seat_name
from game.profile import resume
from game.profile.menu_choices import refit_setup
from game.profile.next_game import PersonalBest, remember_last_setup
from game.profile.result_text import format_record_ranking, format_session_headline, get_result_tune
from game.web.browser.ffi import get_element
from game.web.browser.page import announce_to_screen_reader, apply_settings, get_viewport
from game.web.browser.sharing import download_file, share_link
from game.web.screens.game_input import GameInputHandler
from game.web.screens.game_loader import MATCH_PANEL, GameLoader
from game.web.screens.screen import Screen
from game.web.widgets import dialogs
from game.web.widgets.controls import Controls
from game.web.widgets.game_layout import close_dialog, render_heading, restore_game_focus, set_prompt
from game.web.widgets.markup import render_button, render_icon_button, render_select, set_children
from game.web.widgets.session_view import SessionView

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.game import Game
    from game.core.scheduler import Coroutine
    from game.core.session import Session
    from game.web.browser.ffi import Element
    from game.web.screens.game_loader import GameRequest
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Handlers
    from game.web.widgets.match_panel import MatchPanel

BOT_SPEEDS = ((1, "1×"), (2, "2×"), (4, "4×"), (1024, "Fastest"))


class PlayScreen(Screen):
    """Plays the session that its `loader_class` loads.

    A screen for another kind of game overrides that, the `create_*` and `render_*` hooks, and `show_result`.
    """

    loader_class = GameLoader
    commands: tuple[str, ...] = ("pause", "restart", "mute", "undo")  # the commands that have keys

    def __init__(
        self, context: AppContext, loader: GameLoader, request: GameRequest, session: Session
    ) -> None:
        super().__init__(context, loader.route)
        setup = request.setup
        self.title = request.title
        self.main_title = request.main_title
        self.subtitle = request.subtitle
        self.parent_route = setup.cabinet.name
        self.history_entry = loader.history_entry  # no longer current while the screen closes
        self.opening_viewport = loader.viewport
        self.opening_setup = setup
        self.session = session
        self.controls = Controls(self.settings, setup, self.commands, context.get_key_label)
        self.personal_best = PersonalBest(self.profile, setup)
        self.session_view = self.create_session_view()
        self.match_panel: MatchPanel | None = None
        if setup.mode.seats > 1:
            self.match_panel = MATCH_PANEL(session, self.session_view.boards[0].view, self.controls)
        self.input_handler = self.create_input_handler()
        self.input_target = self.input_handler

    # Life cycle

    @classmethod
    def create(cls, context: AppContext, route: str) -> Coroutine[Screen]:
        loader = cls.loader_class(context, route)
        request = yield from loader.resolve_route()
        session = yield from loader.load_session(request)
        return cls(context, loader, request, session)

    def render(self) -> None:
        buttons = [render_icon_button("restart", "Restart"), render_icon_button("pause", "Pause or resume")]
        heading = render_heading(self.main_title, self.subtitle, self.opening_setup)
        self.set_content(
            self.session_view.render(heading, buttons, self.controls.render_touch_buttons()), "loading"
        )
        self.session_view.attach()

    def create_session_view(self) -> SessionView:
        return SessionView(
            self.session, self.settings, self.handle_state_change, best_figure=self.create_best_figure()
        )

    def create_input_handler(self) -> GameInputHandler:
        return GameInputHandler(self.session_view, self.controls, self.handlers, self.context.held_inputs)

    def create_best_figure(self) -> Figure | None:
        """Return the figure for the result to beat: the lead over a reference run, or the personal best."""
        if self.session.reference_run:
            return Figure("lead", "Pace", self.format_lead)
        if self.session.requested_setup.is_bot_only():
            return None
        return Figure("best", "Best", lambda _: self.personal_best.formatted_result)

    def format_lead(self, game: Game) -> str | None:
        reference_run = self.session.reference_run  # read on each call, since a new record replaces it
        return reference_run.format_lead(game) if reference_run else None

    def handle_profile_change(self) -> None:
        """Apply the settings, and reopen if another tab has continued this game."""
        self.session_view.apply_settings()
        if resume.should_reopen(self.session):
            self.context.history.on_navigate()

    def handle_viewport_change(self) -> None:
        if self.session.state == READY:
            self.try_refit_board()

    def try_refit_board(self) -> bool:
        """Reopen with a board that fits, if the device has rotated since this one did. Return whether so."""
        setup = refit_setup(
            self.settings, self.session.requested_setup, self.opening_viewport, get_viewport()
        )
        if setup:
            self.history_entry.session = None
            self.context.history.replace_state("", setup.format_link())
            self.context.history.on_navigate()
        return setup is not None

    def handle_suspend(self) -> None:
        self.session.pause()

    def close(self) -> None:
        super().close()
        self.session_view.close()

    # Rendering

    def handle_state_change(self, state: str) -> None:
        self.show_state(state)
        if self.session.is_running():
            remember_last_setup(self.settings, self.session)
        if self.match_panel:
            # A finished match has no saved game, so the history entry carries the score over a reload.
            self.context.history.set_series_score(
                self.history_entry, format_series_score(self.session.win_counts)
            )
        self.input_handler.handle_state_change(state)

    def show_state(self, state: str) -> None:
        """Show the prompt, key legend, tools and dialog of `state`."""
        set_prompt(self.render_prompt() if state == READY else ())
        has_legend = state == READY and not self.render_seat_cards()
        set_children(
            get_element("aside"),
            self.match_panel.render_series_score() if self.match_panel else (),
            self.controls.render_legend() if has_legend else (),
        )
        if self.session.requested_setup.is_bot_only():
            self.update_player_names()
        self.update_tools()
        if state == PAUSED:
            has_expert_figures = self.session_view.has_expert_figures()
            dialogs.open_pause_dialog(
                self.controls,
                has_expert_figures,
                self.render_pause_buttons(),
                self.session.bot_error,
                self.render_seat_cards(),
            )
        elif state == OVER:
            self.show_result()
        else:
            close_dialog()

    def update_player_names(self) -> None:
        """Update the heading and the boards' captions, which change when a player takes over from a bot."""
        setup = self.session.recorder.setup
        heading = get_element("stage").querySelector("h1")
        set_children(heading, render_heading(setup.format_mode_title(), setup.format_options(), setup))
        if self.match_panel:
            for board in self.session_view.boards:
                board.set_caption(get_seat_name(setup, board.seat))

    def render_seat_cards(self) -> Content:
        return self.match_panel.render_seat_cards() if self.match_panel else ()

    def render_prompt(self) -> Content:
        return dialogs.render_start_prompt(
            self.session, self.controls, self.render_next_buttons(), self.render_seat_cards()
        )

    def update_tools(self) -> None:
        set_children(get_element("tools"), self.render_tools())

    def render_tools(self) -> Content:
        """Return the toolbar below the boards."""
        if not self.session.is_spectating:
            return ()
        speed_select = render_select(BOT_SPEEDS, self.session.speed, "speed", aria_label="The bot’s speed")
        return [speed_select, render_button("Take over", "take_over")]

    def render_undo_button(self) -> Content:
        if not resume.find_undoable_restart(self.session):
            return ()
        return render_button("Take back", "undo", aria_label="Take back restart")

    def render_next_buttons(self) -> Content:
        """Return the buttons beside Start and Play again."""
        return [
            self.render_undo_button(),
            dialogs.render_next_game_link(self.session, self.personal_best.replay_code),
        ]

    def render_pause_buttons(self) -> Content:
        """Return the pause dialog's buttons that depend on the game."""
        return [dialogs.render_finish_buttons(self.session), self.render_tools(), self.render_undo_button()]

    def show_result(self) -> None:
        """Open the result dialog, announce the result and play its tune."""
        session = self.session
        setup = session.recorder.setup
        self.personal_best = PersonalBest(self.profile, session.requested_setup)
        dialogs.open_result_dialog(
            session,
            self.session_view.boards[0].view,
            self.profile.records,
            self.render_next_buttons(),
            self.personal_best.daily_record,
        )
        headline = format_session_headline(session)
        ranking_text = format_record_ranking(session)
        announce_to_screen_reader(f"{headline} {format_result(setup, session.game)}. {ranking_text}")
        self.session_view.play_tune(get_result_tune(session))

    # Commands

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {
            "start": self.handle_start_click,
            "pause": self.handle_pause_click,
            "restart": self.handle_restart_click,
            "undo": self.handle_undo_click,
            "finish": self.handle_finish_click,
            "figures": self.handle_figures_click,
            "speed": self.handle_speed_change,
            "take_over": self.handle_take_over_click,
            "share": self.handle_share_click,
            "save": self.handle_save_click,
        }

    def handle_start_click(self, _: Element) -> None:
        if self.session.state == READY:
            self.session.start()

    def handle_pause_click(self, _: Element) -> None:
        if resume.should_reopen(self.session):  # a page that is frozen or still loading misses storage events
            self.context.history.on_navigate()
        elif self.session.state == PAUSED:
            self.session.resume()
        else:
            self.session.pause()

    def handle_restart_click(self, _: Element) -> None:
        if self.session.state == OVER and self.try_refit_board():
            return
        self.session.restart()
        if resume.find_undoable_restart(self.session) and not self.session.is_spectating:
            announce_to_screen_reader("Restarted. The pause can take that back.")

    def handle_undo_click(self, element: Element) -> None:
        """Undo a restart. `element` is None for a key press."""
        restarted_game = resume.find_undoable_restart(self.session, is_key_press=element is None)
        if restarted_game:
            self.context.history.replace_state(resume.undo_restart(self.session, restarted_game))
            self.context.history.on_navigate()

    def handle_finish_click(self, element: Element) -> None:
        self.session.resign(int(element.value))

    def handle_figures_click(self, element: Element) -> None:
        should_show = not self.session_view.has_expert_figures()
        self.settings["figures"] = "on" if should_show else "off"
        apply_settings(self.settings)
        self.session_view.update_clock_interval()
        element.setAttribute("aria-pressed", "true" if should_show else "false")

    def handle_speed_change(self, element: Element) -> None:
        self.session.set_speed(int(element.value))
        if self.session.is_running():
            restore_game_focus()

    def handle_take_over_click(self, _: Element) -> None:
        self.session.take_over()
        self.show_state(self.session.state)  # the tools change even if the state does not
        remember_last_setup(self.settings, self.session)

    def handle_share_click(self, _: Element) -> None:
        """Share the replay, or a challenge to beat it if it is a daily game."""
        session = self.session
        setup = session.requested_setup
        day = get_daily_epoch_day(setup)
        if day:
            result_text = format_result(setup, session.game)
            message = f"Daily {setup.cabinet.title}, {format_iso_date(day)}: {result_text}. Can you beat it?"
            share_link(get_challenge_route(session.replay_code), message)
        else:
            share_link("replay/" + session.replay_code)

    def handle_save_click(self, _: Element) -> None:
        setup = self.session.requested_setup
        replay_code = self.session.replay_code
        file_name = f"{setup.cabinet.name}-{setup.mode.name}-{get_replay_checksum(replay_code)}.txt"
        download_file(file_name, replay_code + "\n")
