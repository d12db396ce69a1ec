"""Finds syntax errors and undefined names with pyflakes, without running the code.

It has a sandbox of its own (see static/workshop/linting.js), so no bot can delay or alter it.
"""

import ast
import json
import re
import warnings
from typing import NamedTuple

from pyflakes import messages
from pyflakes.checker import Checker

FILE_NAME = "bot.py"
MAX_DIAGNOSTIC_COUNT = 100
MAX_MESSAGE_LENGTH = 300
TOKEN_PATTERN = re.compile(r"\w+|.?")
ERROR_TYPES = (messages.UndefinedName, messages.UndefinedLocal)
# These are normal in unfinished code, and in a lesson's starter code.
IGNORED_TYPES = (
    messages.FStringMissingPlaceholders,
    messages.ImportStarUsage,
    messages.ImportStarUsed,
    messages.UnusedAnnotation,
    messages.UnusedImport,
    messages.UnusedVariable,
)


class Diagnostic(NamedTuple):
    """`start` and `end` are offsets in the line, in UTF-16 code units as in JavaScript."""

    line_number: int
    start: int
    end: int
    severity: str
    message: str


def count_code_units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def create_diagnostic(line_number: int, line: str, span: range, severity: str, message: str) -> Diagnostic:
    """Return a diagnostic for the characters of `line` in `span` or, if it is empty, the token there."""
    start = min(span.start, len(line))
    token = TOKEN_PATTERN.match(line, start)
    end = span.stop if span or not token else token.end()
    start = min(start, max(len(line) - 1, 0))  # past the end, underline the last character
    return Diagnostic(
        line_number,
        count_code_units(line[:start]),
        count_code_units(line[:end]),
        severity,
        message[:MAX_MESSAGE_LENGTH],
    )


def convert_syntax_error(error: SyntaxError, lines: list[str]) -> Diagnostic:
    line_number = min(max(error.lineno or 1, 1), len(lines))
    start = max((error.offset or 1) - 1, 0)
    end = (error.end_offset or 0) - 1 if error.end_lineno == error.lineno else start
    return create_diagnostic(line_number, lines[line_number - 1], range(start, end), "error", error.msg)


def convert_message(message: messages.Message, lines: list[str]) -> Diagnostic:
    line = lines[message.lineno - 1]
    start = len(line.encode()[: message.col].decode(errors="ignore"))  # `col` counts UTF-8 bytes
    severity = "error" if isinstance(message, ERROR_TYPES) else "warning"
    text = message.message % message.message_args
    return create_diagnostic(message.lineno, line, range(start, start), severity, text)


def find_diagnostics(code: str) -> list[Diagnostic]:
    """Return the first syntax error in `code` or else what pyflakes finds, in source order."""
    lines = code.split("\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code, FILE_NAME)
            compile(tree, FILE_NAME, "exec")  # finds the errors that the parser leaves to the compiler
        checker = Checker(tree, FILE_NAME)
    except SyntaxError as error:
        return [convert_syntax_error(error, lines)]
    except (RecursionError, MemoryError):  # the code is nested too deeply to check
        return []
    reported_messages = [message for message in checker.messages if not isinstance(message, IGNORED_TYPES)]
    reported_messages.sort(key=lambda message: (message.lineno, message.col))
    return [convert_message(message, lines) for message in reported_messages[:MAX_DIAGNOSTIC_COUNT]]


def handle_request(code: str) -> str:
    """Return the diagnostics of `code` as a JSON array of objects."""
    return json.dumps([diagnostic._asdict() for diagnostic in find_diagnostics(code)])
