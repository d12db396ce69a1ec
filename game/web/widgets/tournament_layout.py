"""The tournament screen's layout, and the DOM operations that its panels share."""

from __future__ import annotations

from game.web.browser.ffi import document, get_element
from game.web.browser.page import is_engaged, transfer_focus
from game.web.widgets.markup import create_element, render_icon_button, render_link, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet
    from game.web.widgets.markup import Content, Html


def render_tournament_layout(cabinet: Cabinet) -> Html:
    """Return the page. The panels fill `tournament-body`, and full-screen views fill `projector`."""
    heading = create_element(
        "div.heading",
        render_icon_button("back", "Back"),
        create_element("h1", cabinet.title + " tournament"),
        render_link("Workshop", "workshop/" + cabinet.name, "quiet"),
    )
    loading_indicator = create_element(
        "p.row",
        "Starting Python…",
        create_element("progress", id="python-progress", aria_label="Starting Python"),
        id="python",
    )
    page = create_element(
        "div.page",
        heading,
        create_element("div", id="tournament-body"),
        loading_indicator,
        id="tournament-page",
    )
    return create_element(
        "div.tournament.for-" + cabinet.name,
        page,
        create_element("div", id="projector", tabindex="-1", hidden=True),
        id="tournament",
    )


def update_container(container_id: str, content: Content) -> None:
    """Replace the children of `container_id`, and move the focus to the new element with the same id."""
    container = get_element(container_id)
    focused_element = document.activeElement
    had_focus = container.contains(focused_element)
    was_engaged = is_engaged(focused_element)
    set_children(container, content)
    if had_focus:
        transfer_focus(get_element(focused_element.id) or container, was_engaged)


def show_projector(content: Content) -> None:
    """Cover the page with `content`. The view takes the focus itself, so that Space presses no button."""
    projector = get_element("projector")
    set_children(projector, content)
    projector.hidden = False
    get_element("tournament-page").hidden = True
    projector.focus()


def hide_projector() -> None:
    projector = get_element("projector")
    set_children(projector)
    projector.hidden = True
    get_element("tournament-page").hidden = False


def render_failures(failures: list[tuple[str, str]]) -> Content:
    """Return the message and any traceback of each (message, traceback) pair."""
    return [
        [
            create_element("p.failure", message),
            create_element("pre.traceback", traceback) if traceback else (),
        ]
        for message, traceback in failures
    ]
