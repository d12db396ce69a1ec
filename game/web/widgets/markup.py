"""Builds HTML. Only this module escapes: a plain `str` is always text, and `Html` is always markup."""

from __future__ import annotations

from game.core.options import format_value
from game.web.browser.ffi import document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Union

    from game.core.cabinet import CellClassGrid
    from game.core.options import Choices
    from game.web.browser.ffi import Element

    Handlers = dict[str, Callable[[Element], None]]  # by command name
    Content = Union[str, "Html", Sequence["Content"]]

# SVG path data, in a 24 × 24 view box.
ICON_PATHS = {
    "back": "M15 5l-7 7 7 7",
    "on": "M9 5l7 7-7 7",
    "pause": "M8 5v14M16 5v14",
    "play": "M7 4.5v15l12-7.5z",
    "restart": "M4 11V9a3 3 0 0 1 3-3h12m-3-3l3 3-3 3M20 13v2a3 3 0 0 1-3 3H5m3-3l-3 3 3 3",
    "ccw": "M5 12a7 7 0 1 0 2.2-5.1L4 9.5M4 4.5v5h5",
    "sound": "M4 9.5v5h3.5l4.5 4v-13l-4.5 4zM16 9a4.5 4.5 0 0 1 0 6M18.5 6a8.5 8.5 0 0 1 0 12",
    "muted": "M4 9.5v5h3.5l4.5 4v-13l-4.5 4zM16 9.5l5 5m0-5l-5 5",
    "left": "M19 12H5m6-6l-6 6 6 6",
    "right": "M5 12h14m-6-6l6 6-6 6",
    "down": "M12 5v14m-6-6l6 6 6-6",
    "drop": "M7 4l5 5 5-5M7 10l5 5 5-5M5 20h14",
    "cw": "M19 12a7 7 0 1 1-2.2-5.1L20 9.5M20 4.5v5h-5",
    "half": "M6 19v-9a5 5 0 0 1 10 0v9m-4-4l4 4 4-4",
    "hold": "M4 8h15m-4-4l4 4-4 4M20 16H5m4-4l-4 4 4 4",
    "undo": "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
    "redo": "M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3",
    "hint": "M9.5 20h5M9 16.5c0-3-3-3.5-3-7a6 6 0 0 1 12 0c0 3.5-3 4-3 7z",
    "paint": "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
    "position": "M4 7h16M4 12h16M4 17h10",
    "previous": "M6 5v14M18 6l-7 6 7 6",
    "next": "M18 5v14M6 6l7 6-7 6",
    "stretch": "M8 5H4v14h4M16 5h4v14h-4",
    "discard": "M5 7h14M10 4h4M7 7l1 13h8l1-13M10.5 11v5M13.5 11v5",
    "share": "M12 15V4M8 8l4-4 4 4M5 13v7h14v-7",
}
# The single quote needs no entity, because attribute values are always in double quotes.
ENTITIES = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;"))


class Html:
    """Markup that needs no further escaping."""

    def __init__(self, text: str) -> None:
        self.text = text


def escape_html(text: str) -> str:
    """Escape `text`. MicroPython's `html.escape` loops in Python, and takes 70 ms for a long replay code."""
    for character, entity in ENTITIES:
        text = text.replace(character, entity)
    return text


def serialize_content(content: Content) -> str:
    """Return `content` as HTML, escaping strings and concatenating sequences."""
    if isinstance(content, Html):
        return content.text
    if isinstance(content, str):
        return escape_html(content)
    return "".join([serialize_content(part) for part in content])


def create_element(selector: str, *children: Content, **attributes: str | bool) -> Html:
    """Return an element, as in `create_element("a.big", "Play", data_do="start")`.

    `selector` is a tag name with optional classes. Underscores in `attributes` become hyphens; True gives
    an empty value, and False omits the attribute.
    """
    tag_name, _, classes = selector.partition(".")
    opening_parts = [tag_name]
    if classes:
        attributes["class"] = classes.replace(".", " ")
    for name, value in attributes.items():
        if value is not False:
            escaped_value = "" if value is True else escape_html(value)
            opening_parts.append(name.replace("_", "-") + '="' + escaped_value + '"')
    closing_tag = "" if tag_name == "input" else "</" + tag_name + ">"
    return Html("<" + " ".join(opening_parts) + ">" + serialize_content(children) + closing_tag)


def blur_within(element: Element) -> None:
    """Blur any descendant of `element`, so that an edited field fires `change` before its removal."""
    focused_element = document.activeElement
    if element.contains(focused_element):
        focused_element.blur()


def set_children(element: Element, *content: Content) -> None:
    """Replace the children of `element` with `content`."""
    blur_within(element)
    element.innerHTML = serialize_content(content)


def render_icon(name: str) -> Html:
    return create_element(
        "svg.icon", create_element("path", d=ICON_PATHS[name]), viewBox="0 0 24 24", aria_hidden="true"
    )


def render_button(label: Content, command: str, classes: str = "", **attributes: str | bool) -> Html:
    """Return a button that runs the screen's handler for `command`. `classes` are separated by dots."""
    return create_element("button.button." + classes, label, type="button", data_do=command, **attributes)


def render_icon_button(name: str, label: str, command: str = "", **attributes: str | bool) -> Html:
    """Return a button with the icon `name` and the tooltip `label`. `command` defaults to `name`."""
    return render_button(
        render_icon(name), command or name, "square", aria_label=label, title=label, **attributes
    )


def render_link(label: Content, route: str, classes: str = "", **attributes: str | bool) -> Html:
    return create_element("a.button." + classes, label, href="#" + route, **attributes)


def render_select(choices: Choices, value: object, command: str, **attributes: str | bool) -> Html:
    """Return a select of `choices`, plus `value` if it is not one, that runs `command` when it changes."""
    if value not in dict(choices):
        choices = list(choices) + [(value, format_value(value))]
    options = [
        create_element("option", text, value=format_value(choice), selected=choice == value)
        for choice, text in choices
    ]
    return create_element("select", options, data_change=command, **attributes)


def render_note(text: str) -> Content:
    return create_element("p.note", text) if text else ()


def render_field(label: str, control: Html) -> Html:
    return create_element("label.field", create_element("span", label), control)


def render_page(title: str, *content: Content) -> Html:
    """Return the layout of a submenu: a Back button, `title` and `content`."""
    return create_element(
        "div.page",
        create_element("div.heading", render_icon_button("back", "Back"), create_element("h1", title)),
        content,
    )


def render_cell_table(cell_classes: CellClassGrid, classes: str) -> Html:
    """Return a decorative table whose cells have the CSS classes in `cell_classes`."""
    rows = ["".join(['<td class="' + escape_html(cell) + '"></td>' for cell in row]) for row in cell_classes]
    return create_element(
        "table.cells." + classes, Html("<tr>" + "</tr><tr>".join(rows) + "</tr>"), aria_hidden="true"
    )
