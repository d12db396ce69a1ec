"""Parser for queue patterns in solution-finder's syntax, such as `T,[SZ]p2,*p4`.

A term is a set of pieces and how many are drawn from it, in any order. The set is one piece, `*` for all
seven, `[SZ]` for those, or `[^SZ]` for the others. After it, `p2` draws two and `!` all; nothing draws one.
Commas between terms are optional, and a semicolon or a line break starts another pattern.
`#` starts a comment that ends with its line, but a fumen quiz such as `#Q=[S](Z)I*O` is a pattern.
"""

from __future__ import annotations

from game.core.encoding import is_decimal_integer, remove_whitespace
from game.core.errors import BadInput, format_excerpt
from game.tetris.tetromino import PIECE_TYPES

MAX_TEXT_LENGTH = 100_000
MAX_PATTERN_PIECE_COUNT = 22
MAX_QUEUE_COUNT = 1_000_000
QUOTES = "'\""
SYNTAX_HELP = "Write such terms as T, *, *p4, [SZ]p2 or [^T]!, with commas between them."


def parse_term(text: str) -> tuple[str, int, str]:
    """Parse the first term of `text`, and return (piece types, draw count, remaining text)."""
    piece_types = PIECE_TYPES if text[0] == "*" else text[0]
    remainder = text[1:]
    if text[0] == "[" and "]" in remainder:
        piece_types, _, remainder = remainder.partition("]")
        if piece_types.startswith("^") and not piece_types[1:].strip(PIECE_TYPES):
            piece_types = "".join([piece_type for piece_type in PIECE_TYPES if piece_type not in piece_types])
    draw_count = 1
    if remainder.startswith("!"):
        draw_count = len(piece_types)
        remainder = remainder[1:]
    elif remainder.startswith("p") and is_decimal_integer(remainder[1:2]):
        draw_count = int(remainder[1])
        remainder = remainder[2:]
    is_valid_set = not piece_types.strip(PIECE_TYPES) and len(set(piece_types)) == len(piece_types)
    if not is_valid_set or not 0 < draw_count <= len(piece_types):
        raise BadInput(f"The pattern makes no sense from {format_excerpt(text)} on. {SYNTAX_HELP}")
    return piece_types, draw_count, remainder.lstrip(",")


def list_permutations(piece_types: str, length: int) -> list[str]:
    """Return every ordered selection of `length` distinct pieces from `piece_types`."""
    if not length:
        return [""]
    return [
        piece_type + suffix
        for piece_type in piece_types
        for suffix in list_permutations(piece_types.replace(piece_type, ""), length - 1)
    ]


def convert_quiz_to_pattern(text: str) -> str:
    """Convert `text`, a lowercase quiz without its `#q=` prefix, to a pattern: hold, current, then next."""
    hold, _, remainder = text[1:].partition("](")
    current, closing_parenthesis, upcoming = remainder.partition(")")
    pattern = hold + current + upcoming
    has_brackets = text.startswith("[") and closing_parenthesis
    if not has_brackets or len(hold) > 1 or len(current) > 1 or pattern.strip(PIECE_TYPES + "*"):
        raise BadInput(f"The quiz {format_excerpt('#Q=' + text.upper())} must have the form #Q=[S](Z)ILJ.")
    return pattern


def split_patterns(line: str) -> list[str]:
    """Return the non-empty patterns in `line`, in lowercase, without quotes, whitespace or comments."""
    patterns = []
    for segment in line.lower().split(";"):
        source, comment_marker, comment = segment.partition("#")
        pattern = remove_whitespace(source).strip(QUOTES).lstrip(",")
        if not pattern and comment.startswith("q="):
            source, comment_marker, _ = comment[2:].partition("#")
            pattern = convert_quiz_to_pattern(remove_whitespace(source).rstrip(QUOTES))
        if pattern:
            patterns.append(pattern)
        if comment_marker:
            break
    return patterns


def expand_pattern(pattern: str, max_queue_count: int) -> list[str]:
    """Return the queues that `pattern` matches. Raise BadInput if they would exceed `max_queue_count`."""
    queues = [""]
    while pattern:
        piece_types, draw_count, pattern = parse_term(pattern)
        suffixes = list_permutations(piece_types, draw_count)
        if len(queues) * len(suffixes) > max_queue_count:
            raise BadInput(f"The patterns can match {MAX_QUEUE_COUNT:,} queues at most.")
        if len(queues[0]) + draw_count > MAX_PATTERN_PIECE_COUNT:
            raise BadInput(f"A pattern’s queues can have {MAX_PATTERN_PIECE_COUNT} pieces at most.")
        queues = [queue + suffix for queue in queues for suffix in suffixes]
    return queues


def parse_queue_patterns(text: str) -> list[str]:
    """Return the distinct queues that the patterns in `text` match, sorted."""
    if len(text) > MAX_TEXT_LENGTH:
        raise BadInput(f"The patterns can have {MAX_TEXT_LENGTH:,} characters at most, got {len(text):,}.")
    queues: list[str] = []
    lines = text.splitlines()
    for line_number, line in enumerate(lines, 1):
        try:
            for pattern in split_patterns(line):
                queues += expand_pattern(pattern, MAX_QUEUE_COUNT - len(queues))
        except BadInput as error:
            raise BadInput(f"Line {line_number}: {error}" if len(lines) > 1 else str(error))
    if not queues:
        raise BadInput("The pattern is empty. " + SYNTAX_HELP)
    return sorted(set(queues))
