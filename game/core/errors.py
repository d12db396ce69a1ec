"""The exception for invalid external input, and quoting of that input in messages."""

from __future__ import annotations

MAX_EXCERPT_LENGTH = 40
REPLACEMENT_CHARACTER = "\ufffd"


class BadInput(ValueError):
    """An invalid link, replay, option or file. The message is shown to the player."""


def format_excerpt(text: str) -> str:
    """Quote the first `MAX_EXCERPT_LENGTH` characters of `text`, or return a placeholder for binary data."""
    excerpt = text[:MAX_EXCERPT_LENGTH]
    for character in excerpt:
        is_control_character = character < " " and not character.isspace()
        if is_control_character or character == REPLACEMENT_CHARACTER:
            return "(unreadable data)"
    if len(text) > MAX_EXCERPT_LENGTH:
        excerpt += "…"
    return "“" + excerpt + "”"
