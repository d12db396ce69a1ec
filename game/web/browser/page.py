"""Page-level state that persists across screens."""

from __future__ import annotations

from game.core.board_sizing import Viewport
from game.core.options import format_value
from game.web.browser.ffi import body, call_js, document, get_element, window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.settings import Settings
    from game.web.browser.ffi import Element

# The style sheets read each of these settings from the attribute `data-NAME` of the root element.
STYLE_SETTING_NAMES = ("theme", "effects", "patterns", "ghost", "figures", "buttons", "sound")
ENGAGED_ATTRIBUTE = "data-engaged"


def set_page_state(state: str) -> None:
    """Set the body's `data-state`, such as "loading", "menu", "playing" or "error"."""
    body.setAttribute("data-state", state)


def announce_to_screen_reader(text: str) -> None:
    """Put `text` in the ARIA live region."""
    get_element("live").textContent = text


def get_viewport() -> Viewport:
    """Return the size of the layout viewport, which a pinch zoom doesn't change."""
    root = document.documentElement
    font_size = window.getComputedStyle(root).fontSize
    return Viewport(root.clientWidth, root.clientHeight, float(font_size[: -len("px")]))


def apply_settings(settings: Settings) -> None:
    """Expose the STYLE_SETTING_NAMES and the appearance choices of `settings` to the style sheets."""
    for name in list(STYLE_SETTING_NAMES) + settings.appearance_names:
        document.documentElement.setAttribute("data-" + name, format_value(settings[name]))


def is_engaged(control: Element) -> bool:
    """Return whether arrows adjust the value of `control`, and don't move the focus."""
    return bool(control.hasAttribute(ENGAGED_ATTRIBUTE))


def transfer_focus(target: Element, was_engaged: bool) -> None:
    """Focus `target`, the replacement of a removed control, with its engagement and without scrolling."""
    if not target.matches("a, button, input, select, summary, textarea, [tabindex]"):
        target.tabIndex = -1
    target.toggleAttribute(ENGAGED_ATTRIBUTE, was_engaged)
    call_js(target, "focus", {"preventScroll": True})
