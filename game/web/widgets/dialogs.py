"""The overlays of a game that is not running: the start prompt, the pause dialog and the result dialog."""

from __future__ import annotations

from game.core.daily import get_daily_epoch_day
from game.core.replay import get_challenge_route
from game.core.view import format_result
from game.profile.next_game import can_race_best, get_next_bot_level
from game.profile.result_text import (
    format_daily_standing,
    format_record_ranking,
    format_session_headline,
    get_restart_label,
)
from game.web.browser.sharing import get_route_url
from game.web.widgets.game_layout import open_dialog
from game.web.widgets.markup import create_element, render_button, render_link, render_note
from game.web.widgets.result import render_medal, render_outcome, render_summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.session import Session
    from game.core.view import View
    from game.profile.records import Record, Records
    from game.web.widgets.controls import Controls
    from game.web.widgets.markup import Content

ENTER_KEY_CAP = create_element("kbd.on-keys", "Enter")
START_BUTTON = render_button(["Start", ENTER_KEY_CAP], "start", "primary")
SPECTATOR_HELP = "The bot plays. Press a game key to take over."


def render_replay_link(session: Session) -> Content:
    """Return a link to the replay of the finished game. Its URL is absolute, so that it can be copied."""
    url = get_route_url("replay/" + session.replay_code)
    return create_element("a.button", "Replay", id="replay-link", href=url)


def render_next_game_link(session: Session, best_replay_code: str) -> Content:
    """Return a link to the calendar, the next bot level or a race against `best_replay_code`, if any."""
    setup = session.requested_setup
    if get_daily_epoch_day(setup):
        return render_link("Calendar", "calendar/" + setup.cabinet.name)
    option = setup.mode.bot_level_option
    next_level = get_next_bot_level(session)
    if option and next_level is not None:
        return render_link(
            f"Skill {next_level}", setup.replace_values(**{option.name: next_level}).format_link()
        )
    if can_race_best(session, best_replay_code):
        return render_link("Race best", get_challenge_route(best_replay_code), aria_label="Race your best")
    return ()


def render_start_prompt(
    session: Session, controls: Controls, buttons: Content, seat_cards: Content = ()
) -> Content:
    """Return the prompt: the mode's description, the result to beat, `seat_cards`, Start and `buttons`."""
    setup = session.requested_setup
    reference_run = session.reference_run
    return [
        create_element("p", SPECTATOR_HELP if session.is_spectating else setup.mode.about),
        render_note(f"To beat: {format_result(setup, reference_run.game)}" if reference_run else ""),
        seat_cards,
        controls.render_touch_help(),
        create_element("div.row", START_BUTTON, buttons),
    ]


def render_finish_buttons(session: Session) -> Content:
    """Return the Finish button. In a match it resigns, so each local player has one and bots have none."""
    if "finish" not in session.requested_setup.cabinet.actions:
        return ()
    if len(session.seats) == 1 or len(session.controlled_seats) == 1:
        return render_button("Finish", "finish", value="0")
    return [
        render_button(f"Finish: player {seat + 1} loses", "finish", value=str(seat))
        for seat in session.list_local_seats()
    ]


def open_pause_dialog(
    controls: Controls,
    has_expert_figures: bool,
    buttons: Content,
    bot_error: str = "",
    seat_cards: Content = (),
) -> None:
    """Open the pause dialog, with `buttons` in its last row and `bot_error` as the reason for the pause.

    `seat_cards` replace the legend.
    """
    navigation_buttons = [
        render_button("Restart", "restart"),
        render_link("Settings", "settings"),
        render_link("Menu", ""),
    ]
    figures_toggle = render_button(
        "Expert figures", "figures", aria_pressed="true" if has_expert_figures else "false"
    )
    main_content = [
        render_note(bot_error),
        render_button("Try again" if bot_error else "Resume", "pause", "primary.big"),
        create_element("div.row", navigation_buttons),
        create_element("div.row", buttons, figures_toggle),
    ]
    open_dialog(
        "Paused", main_content, [seat_cards or controls.render_legend(), controls.render_touch_help()]
    )


def open_result_dialog(
    session: Session, view: View, records: Records, buttons: Content, daily_best: Record | None
) -> None:
    """Open the result dialog, with `buttons` beside the one that starts the next game."""
    setup = session.recorder.setup
    restart_button = render_button([get_restart_label(session), ENTER_KEY_CAP], "restart", "primary.big")
    secondary_buttons: list[Content] = [
        render_replay_link(session),
        render_link("Review", "review/" + session.replay_code) if setup.cabinet.reviews else (),
        render_button("Share", "share"),
        render_button("Save", "save"),
        render_link("Menu", ""),
    ]
    main_content = [
        render_outcome(session),
        render_note(format_daily_standing(session, daily_best)),
        render_note(format_record_ranking(session)),
        render_medal(session, records),
        create_element("div.row", restart_button, buttons),
        create_element("div.row", secondary_buttons),
    ]
    open_dialog(format_session_headline(session), main_content, render_summary(session, view))
