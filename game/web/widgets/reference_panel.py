"""The workshop's Reference, which lists the members of a bot API."""

from __future__ import annotations

from game.web.widgets.lesson_panel import render_spans
from game.web.widgets.markup import create_element

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.web.widgets.markup import Html
    from game.workshop.api_reference import ApiMember


def render_member(member: ApiMember) -> Html:
    term = create_element("dt", create_element("code", member.format_usage()))
    return create_element("div", term, create_element("dd", render_spans(member.description)))


def render_reference(members: Sequence[ApiMember]) -> Html:
    entries = create_element("dl", [render_member(member) for member in members])
    return create_element("div.reference", create_element("h2", "Reference"), entries)
