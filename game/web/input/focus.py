"""Menu navigation by arrow keys or a gamepad's D-pad.

Arrows move the focus without changing any value. Enter or the A button engages a select, slider or number
input, and arrows then adjust its value until it is disengaged.
"""

from __future__ import annotations

from game.web.browser.ffi import add_listener, call_js, document, get_element, window
from game.web.browser.page import ENGAGED_ATTRIBUTE, is_engaged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.web.browser.ffi import Element, Event

FOCUSABLE_SELECTOR = "a[href],button:not([tabindex]):enabled,select,input:not([hidden]),summary"
ADJUSTABLE_SELECTOR = "select,[type=range],[type=number]"
ARROW_FOCUSED_ATTRIBUTE = "data-arrow-focused"  # on a control that an arrow, not Tab or a click, focused
FOCUS_RING_ATTRIBUTE = "data-focus-ring"  # on the root element


def set_focus_ring_visible(is_visible: bool) -> None:
    """Force the focus outline, as the `:focus-visible` heuristic doesn't detect gamepad input."""
    document.documentElement.toggleAttribute(FOCUS_RING_ATTRIBUTE, is_visible)


def move_focus(step: int) -> None:
    """Focus the next (`step` 1) or previous (-1) visible control, within the open dialog if there is one."""
    dialog = document.querySelector("dialog[open]") or document.querySelector("[role=dialog]")
    container = dialog or get_element("screen")
    controls = call_js(window.Array, "from", container.querySelectorAll(FOCUSABLE_SELECTOR))
    control_count = controls.length
    index = controls.indexOf(document.activeElement)
    if index < 0:  # the focus is outside the container, so start at its first or last control
        index = -1 if step > 0 else control_count
    for offset in range(1, control_count + 1):
        control = controls.at((index + step * offset) % control_count)
        control.focus()
        if control.matches(":focus"):
            control.toggleAttribute(ARROW_FOCUSED_ATTRIBUTE, True)
            set_focus_ring_visible(True)
            return


def adjust_value(control: Element, step: int, is_horizontal: bool) -> None:
    """Change the value of `control` as the arrow would, and fire its input and change events."""
    if control.tagName == "SELECT":
        control.selectedIndex = max(0, min(control.selectedIndex + step, control.length - 1))
    else:
        stride = int(control.getAttribute("data-stride") or "1")
        call_js(control, "stepUp", stride * (step if is_horizontal else -step))
    was_engaged = is_engaged(control)
    for event_type in ("input", "change"):
        control.dispatchEvent(call_js(window, "Event", event_type, {"bubbles": True}))
    # A change handler may return the focus to the game, where the next arrow would be a move.
    control.focus()
    control.toggleAttribute(ENGAGED_ATTRIBUTE, was_engaged)


def handle_arrow(step: int, is_horizontal: bool) -> None:
    """Move the focus or adjust the engaged control. `step` is -1 for left or up, and 1 for right or down.

    A horizontal arrow also adjusts a control that was focused by Tab or a click.
    """
    control = document.activeElement
    is_adjusting = control.matches(ADJUSTABLE_SELECTOR) and (
        is_engaged(control) or (is_horizontal and not control.hasAttribute(ARROW_FOCUSED_ATTRIBUTE))
    )
    if is_adjusting:
        adjust_value(control, step, is_horizontal)
    else:
        move_focus(step)


def disengage_control() -> bool:
    """Disengage the focused control, and return whether it was engaged."""
    control = document.activeElement
    was_engaged = is_engaged(control)
    control.removeAttribute(ENGAGED_ATTRIBUTE)
    return was_engaged


def toggle_engagement() -> bool:
    """Disengage the focused control, or engage it if it is adjustable. Return whether it changed."""
    if disengage_control():
        return True
    control = document.activeElement
    is_adjustable = bool(control.matches(ADJUSTABLE_SELECTOR))
    control.toggleAttribute(ENGAGED_ATTRIBUTE, is_adjustable)
    return is_adjustable


def handle_focus_out(event: Event) -> None:
    event.target.removeAttribute(ENGAGED_ATTRIBUTE)
    event.target.removeAttribute(ARROW_FOCUSED_ATTRIBUTE)


add_listener(document, "focusout", handle_focus_out)
