"""Errors that the commands report as one line on stderr."""


class CommandError(Exception):
    """A command failed. The message gives the cause and the remedy."""


def sanitize_for_terminal(text: str) -> str:
    """Return `text` with each non-printable character, such as a newline or ESC, replaced by a space."""
    return "".join(character if character.isprintable() else " " for character in text)


def format_error(error: Exception) -> str:
    """Return the message of `error` as one printable line."""
    if isinstance(error, OSError) and error.filename:
        return sanitize_for_terminal(f"{error.filename}: {error.strerror}.")
    return sanitize_for_terminal(str(error))
