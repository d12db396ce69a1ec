"""Validation errors: each is shown as a notice until its field or form is used again."""

from __future__ import annotations

from game.core.errors import BadInput
from game.web.browser.ffi import add_listener, document, get_element, show_notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.web.browser.ffi import Element

ERROR_ATTRIBUTE = "data-error"  # holds the message, on the field or form that caused it


def run_validated(handler: Callable[[Element], object], element: Element) -> None:
    """Call `handler(element)`. If it raises BadInput, associate the error with the field or its form."""
    clear_field_error(element)
    try:
        handler(element)
    except BadInput as error:
        scope = element.closest("[role=dialog]") or element.closest("form") or element
        scope.setAttribute(ERROR_ATTRIBUTE, str(error))
        raise


def clear_field_error(element: Element) -> None:
    """Remove the notice if it still shows an error caused by `element` or its form."""
    scope = element.closest(f"[{ERROR_ATTRIBUTE}]")
    if scope:
        clear_notice(scope.getAttribute(ERROR_ATTRIBUTE))
        scope.removeAttribute(ERROR_ATTRIBUTE)


def clear_notice(text: str) -> None:
    """Remove the notice if it shows `text`."""
    if get_element("message").textContent == text:
        show_notice("")


add_listener(document, "input", lambda event: clear_field_error(event.target))
