"""The layout of a game, `#stage`: title bar, boards, toolbar, touch buttons, prompt and dialog."""

from __future__ import annotations

from game.core.daily import format_iso_date, format_long_date, get_daily_epoch_day
from game.core.setup import TITLE_SEPARATOR, join_title
from game.web.browser.ffi import get_element
from game.web.widgets.markup import create_element, render_icon_button, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.setup import Setup
    from game.web.widgets.board import BoardWidget
    from game.web.widgets.markup import Content, Html


def render_heading(main_title: str, subtitle: str, setup: Setup) -> Content:
    """Return `main_title`, with `subtitle` in small print. A daily game shows its date."""
    day = get_daily_epoch_day(setup)
    if day:
        date = create_element("time", format_long_date(day), id="day", datetime=format_iso_date(day))
        return [
            "Daily game",
            create_element("small", date, TITLE_SEPARATOR + join_title(main_title, subtitle)),
        ]
    return [main_title, create_element("small", subtitle)]


def render_game_layout(
    setup: Setup, heading: Content, boards: list[BoardWidget], buttons: Content, touch_buttons: Content
) -> Html:
    """Return the layout, with `buttons` in the title bar. The style sheet selects on its classes."""
    class_names = [
        "stage",
        f"boards-{len(boards)}",
        f"bots-{setup['bot']}",
        "game-" + setup.cabinet.name,
        "on-" + setup.mode.screen,
        "by-" + setup.mode.rank,
    ]
    if setup.mode.seats > 1 and not setup["bot"]:
        class_names.append("two-seats")
    title_bar = create_element(
        "div.bar",
        render_icon_button("back", "Back"),
        create_element("h1", heading),
        create_element("div.row", buttons),
    )
    overlays = [create_element("div", id="prompt"), create_element("div", id="count", aria_hidden="true")]
    return create_element(
        "div." + ".".join(class_names),
        title_bar,
        create_element("div", id="aside"),
        create_element("div.boards", [board.render() for board in boards], overlays),
        create_element("div", id="dialog", hidden=True),
        create_element("div.tools", id="tools"),
        create_element("div.pad", touch_buttons),
        id="stage",
        tabindex="-1",
    )


def set_prompt(content: Content) -> None:
    """Show `content` over the boards, or hide the prompt if it is empty."""
    prompt = get_element("prompt")
    set_children(prompt, create_element("div", content) if content else ())
    prompt.parentNode.classList.toggle("prompting", bool(content))


def open_dialog(title: Content, main_content: Content, details: Content = ()) -> None:
    """Cover the boards with a dialog. It takes the focus itself, so that a late Space presses no button."""
    sections = [
        create_element("div.main", create_element("h2", title, id="dialog-title"), main_content),
        create_element("div.more", details),
    ]
    container = get_element("dialog")
    set_children(
        container,
        create_element("div.card", sections, role="dialog", aria_labelledby="dialog-title", tabindex="-1"),
    )
    container.hidden = False
    restore_game_focus()


def close_dialog() -> None:
    """Close the dialog, if it is open, and focus the game."""
    container = get_element("dialog")
    if not container.hidden:
        container.hidden = True
        set_children(container)
        restore_game_focus()


def restore_game_focus() -> None:
    """Focus the open dialog, or else the game, so that no control receives the keys."""
    (get_element("dialog").firstElementChild or get_element("stage")).focus()
