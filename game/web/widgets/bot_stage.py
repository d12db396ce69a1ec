"""The workshop's view of one session of a user's bot, with its status line and its duel dialogs."""

from __future__ import annotations

from game.core.session import OVER, PAUSED, READY
from game.core.view import format_headline, format_ranked_value
from game.web.browser.ffi import get_element
from game.web.browser.page import announce_to_screen_reader
from game.web.widgets import dialogs, result
from game.web.widgets.game_layout import close_dialog, open_dialog, set_prompt
from game.web.widgets.markup import create_element, render_button, render_icon_button, set_children
from game.web.widgets.session_view import SessionView

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.session import Session
    from game.profile.settings import Settings
    from game.web.widgets.controls import Controls
    from game.web.widgets.markup import Content
    from game.workshop.debug_controller import DebugControllerFactory

VERDICT_MESSAGES = {"won": "Your bot wins!", "lost": "Our bot wins.", "draw": "A draw."}


class BotStage:
    """Shows `session`, whose controllers come from `user_bot`. Each new session gets a new stage.

    A game of bots is docked beside the editor. A duel with the user fills the screen until `dock`.
    `decision_unit` names one decision of the bot, such as "step".
    """

    def __init__(
        self,
        session: Session,
        user_bot: DebugControllerFactory,
        controls: Controls,
        settings: Settings,
        decision_unit: str,
        on_state_change: Callable[[str], object],
    ) -> None:
        self.session = session
        self.user_bot = user_bot
        self.controls = controls
        self.decision_unit = decision_unit
        self.view = SessionView(session, settings, on_state_change)
        self.is_docked = session.is_spectating

    def mount(self) -> None:
        get_element("workshop").classList.toggle("docked", self.is_docked)
        buttons: Content = ()
        touch_buttons: Content = ()
        if not self.is_docked:
            buttons = [
                render_icon_button("restart", "Restart"),
                render_icon_button("pause", "Pause or resume"),
            ]
            touch_buttons = self.controls.render_touch_buttons()
        self.view.mount(get_element("bench"), "You against your bot", buttons, touch_buttons)

    def close(self) -> None:
        self.user_bot.close()
        self.view.close()

    def dock(self) -> None:
        """End the full-screen duel, and show its boards beside the editor in their current state."""
        self.is_docked = True
        self.session.pause()
        close_dialog()
        set_prompt(())
        get_element("workshop").classList.add("docked")
        self.view.equalize_board_sizes()
        self.update()
        get_element("run").focus()

    def update(self) -> None:
        """Show the status line or, in a duel, the prompt and dialog of the session's state."""
        if self.is_docked:
            self.update_status()
            return
        state = self.session.state
        set_prompt(dialogs.render_start_prompt(self.session, self.controls, ()) if state == READY else ())
        set_children(get_element("aside"), self.controls.render_legend() if state == READY else ())
        back_button = render_button("Back to the code", "back")
        if state == PAUSED:
            resume_button = render_button("Resume", "pause", "primary.big")
            open_dialog("Paused", [resume_button, back_button], self.controls.render_legend())
        elif state == OVER:
            self.open_result_dialog(back_button)
        else:
            close_dialog()

    def open_result_dialog(self, back_button: Content) -> None:
        session = self.session
        main_content = [
            result.render_outcome(session),
            render_button("Rematch", "restart", "primary.big"),
            create_element("div.row", dialogs.render_replay_link(session), back_button),
        ]
        summary = result.render_summary(session, self.view.boards[0].view)
        open_dialog(format_headline(session.requested_setup, session.game), main_content, summary)

    def update_status(self) -> None:
        set_children(get_element("status"), self.render_status())
        if self.session.is_spectating and self.session.state == OVER:
            announce_to_screen_reader(self.format_outcome())

    def format_status(self) -> str:
        """Return how or where the game has stopped, or "" if it has not."""
        session = self.session
        user_bot = self.user_bot
        if user_bot.error and session.state != OVER:
            return f"An error stopped it at {self.decision_unit} {user_bot.decision_count + 1}."
        if session.state == OVER:
            return self.format_outcome()
        if session.state == PAUSED:
            decision_number = user_bot.decision_count + 1 if user_bot.step else user_bot.decision_count
            return f"Stopped at {self.decision_unit} {decision_number}."
        return ""

    def render_status(self) -> Content:
        session = self.session
        back_button: Content = ()
        if session.is_spectating and self.user_bot.requested_count:
            back_button = render_icon_button(
                "previous", "Debug the last " + self.decision_unit, "step_move_back"
            )
        if self.user_bot.error and session.state != OVER:
            return [back_button, create_element("p.failed", self.format_status())]
        if not session.is_spectating:
            return ()
        if session.state == OVER:
            return [
                back_button,
                create_element("p", self.format_status()),
                dialogs.render_replay_link(session),
            ]
        if session.state == PAUSED:
            return [
                back_button,
                create_element("p", self.format_status()),
                render_button("Go on", "continue_game"),
            ]
        if len(session.seats) == 1:
            return ()
        seat_name, _ = self.view.boards[0].view.side_of(session.game, 0)
        seat_name = seat_name or "Bot 1"
        return create_element("p", f"Your bot is {seat_name}, and ours is the other.")

    def format_outcome(self) -> str:
        session = self.session
        if session.verdict:
            return VERDICT_MESSAGES[session.verdict]
        setup = session.requested_setup
        label = "" if setup.mode.is_ranked_by_time else "Score "
        return f"{format_headline(setup, session.game)} · {label}{format_ranked_value(setup, session.game)}"
