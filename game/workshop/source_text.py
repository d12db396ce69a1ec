"""Validation of a bot's source code and name, as they arrive from a file, a link or the keyboard."""

from game.core.errors import BadInput
from game.core.player_names import MAX_PLAYER_NAME_LENGTH, normalize_player_name

MAX_CODE_LENGTH = 50_000  # characters
CODE_TOO_LONG_MESSAGE = f"A bot can have {MAX_CODE_LENGTH:,} characters at most."
BYTE_ORDER_MARK = "\ufeff"

DEFAULT_NAME = "My bot"
UNNAMED_LINK_NAME = "From a link"
MAX_NAME_LENGTH = MAX_PLAYER_NAME_LENGTH  # a replay names the bot as a player
RESERVED_NAME_CHARACTERS = '~/\\:*?"<>|'  # in storage keys or in file names


def normalize_code(text: str) -> str:
    """Return `text` with no byte-order mark and with LF line endings. Raise BadInput if it is too long."""
    if text.startswith(BYTE_ORDER_MARK):
        text = text[1:]
    code = text.replace("\r\n", "\n").replace("\r", "\n")
    if len(code) > MAX_CODE_LENGTH:
        raise BadInput(CODE_TOO_LONG_MESSAGE)
    return code


def sanitize_name(text: str) -> str:
    """Return `text` as a name that is valid both for a file and in a storage key."""
    for character in RESERVED_NAME_CHARACTERS:
        text = text.replace(character, " ")
    return normalize_player_name(text) or DEFAULT_NAME
