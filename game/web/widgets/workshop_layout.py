"""The workshop's page layout, and the DOM operations that its panels share."""

from __future__ import annotations

from game.web.browser.ffi import call_js, document, get_element
from game.web.browser.page import is_engaged, transfer_focus
from game.web.widgets.markup import (
    create_element,
    render_button,
    render_icon,
    render_icon_button,
    render_link,
    render_select,
    set_children,
)
from game.workshop.course_catalog import COURSES
from game.workshop.url import ROUTE_PREFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.web.widgets.markup import Content, Html
    from game.workshop.course import Course

SPEED_CHOICES = ((0.25, "¼×"), (1, "1×"), (4, "4×"), (16, "16×"), (1024, "Fastest"))
DEFAULT_SPEED = 1


def render_workshop_layout(
    course: Course,
    guide_panels: Content,
    code_panels: Content,
    sandbox_indicator: Content,
    console: Content,
    setup_menu: Content,
    debugger: Content,
) -> Html:
    """Return the page. A `BotStage` fills the elements `bench` and `status`."""
    match_buttons = [
        render_button("Duel it", "duel", title="Play against your bot"),
        render_button("Against ours", "play_builtin_bot"),
        render_link("Tournament", "tournament/" + course.name, title="Rank a class’s bots"),
    ]
    return create_element(
        "div.workshop.for-" + course.name,
        render_header(course),
        create_element("div.guide", guide_panels, tabindex="0", role="region", aria_label="Guide"),
        create_element("div.code", code_panels),
        render_run_controls(),
        create_element("div", id="bench"),
        sandbox_indicator,
        create_element("div.row", id="status"),
        debugger,
        console,
        create_element("div.row", setup_menu, match_buttons, id="game"),
        id="workshop",
    )


def render_header(open_course: Course) -> Html:
    course_links = [
        render_link(course.title, ROUTE_PREFIX + course.name, "quiet")
        for course in COURSES
        if course is not open_course
    ]
    mute_icons = [render_icon("sound"), render_icon("muted")]
    return create_element(
        "div.heading",
        render_icon_button("back", "Back"),
        create_element("h1", open_course.title + " workshop"),
        course_links,
        render_button(mute_icons, "mute", "square.quiet.mute", aria_label="Sound on or off"),
    )


def render_run_controls() -> Html:
    return create_element(
        "div.row.controls",
        render_button([render_icon("play"), "Run"], "run", "primary", id="run", title="Ctrl+Enter"),
        render_button("Step", "step", id="step"),
        render_button("Step line", "step_line", id="step-line", title="F10"),
        render_button("Stop", "stop", id="stop"),
        render_select(SPEED_CHOICES, DEFAULT_SPEED, "speed", aria_label="Speed", id="speed"),
        render_button("Test", "test", id="test"),
        id="controls",
    )


def get_selected_speed() -> float:
    return float(get_element("speed").value)


def replace_content(container_id: str, content: Content) -> None:
    """Replace the children of `container_id`, and preserve its open menu and the focus."""
    container = get_element(container_id)
    focused_element = document.activeElement
    had_focus = container.contains(focused_element)
    had_open_menu = container.querySelector("details[open]") is not None
    was_engaged = is_engaged(focused_element)
    set_children(container, content)
    if had_open_menu:
        container.querySelector("details").open = True
    if had_focus:
        transfer_focus(get_element(focused_element.id) or get_element("run"), was_engaged)


def close_menus() -> bool:
    """Close the workshop's drop-down menus, and return whether any was open."""
    had_open_menu = False
    while menu := get_element("workshop").querySelector("details[open]"):
        menu.open = False
        had_open_menu = True
    return had_open_menu


def scroll_into_view(element_id: str) -> None:
    call_js(get_element(element_id), "scrollIntoView", {"block": "nearest"})
