"""Players' names: display text that a replay carries, and that no rule or record key depends on."""

from __future__ import annotations

MAX_PLAYER_NAME_LENGTH = 40
MAX_RAW_NAME_LENGTH = 200  # the rest of a longer name is not examined
# These would reverse the text that follows a name, or take up no space in it.
FORMAT_CHARACTERS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u200b\u200e\u200f\u061c\ufeff"


def is_printable(character: str) -> bool:
    """Return False for a control character, a line separator, a surrogate and `FORMAT_CHARACTERS`."""
    code_point = ord(character)
    is_control = code_point < 0x20 or 0x7F <= code_point <= 0xA0 or code_point in (0x2028, 0x2029)
    return not (is_control or 0xD800 <= code_point <= 0xDFFF or character in FORMAT_CHARACTERS)


def normalize_player_name(text: str) -> str:
    """Return `text` as one line of at most `MAX_PLAYER_NAME_LENGTH` printable characters. It may be empty."""
    characters = [character if is_printable(character) else " " for character in text[:MAX_RAW_NAME_LENGTH]]
    # Without an argument, `split` and `strip` take Unicode's other spaces on CPython but not on MicroPython.
    words = [word for word in "".join(characters).split(" ") if word]
    return " ".join(words)[:MAX_PLAYER_NAME_LENGTH].rstrip(" ")
