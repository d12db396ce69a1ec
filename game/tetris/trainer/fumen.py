"""Decoder and encoder for fumen, the text format for sharing Tetris boards. Reads v110 and v115; writes v115.

A fumen is a list of pages. Integers are base 64, least significant digit first. Each page encodes, in order:

1. its field, run-length encoded as color differences from the field that the previous page produced;
2. a piece, packed into one integer with the page's flags;
3. a comment, if the `COMMENT_FLAG` is set.

The last row of a field is the garbage row. It lies below the floor until a page sets `RISE_FLAG`.
A quiz is a comment that specifies the held piece and the queue, such as `#Q=[I](T)SZ`.
"""

from __future__ import annotations

from game.core.encoding import (
    HEX_DIGITS,
    is_decimal_integer,
    percent_decode,
    remove_whitespace,
    strip_trailing_punctuation,
)
from game.core.errors import BadInput
from game.tetris.bots.placement import Placement
from game.tetris.modes import MAX_PAGE_COUNT
from game.tetris.playfield import EMPTY_ROW, GARBAGE, HEIGHT, WIDTH, Playfield
from game.tetris.rotation import SRS
from game.tetris.tetromino import PIECE_TYPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from game.tetris.playfield import Row
    from game.tetris.tetromino import Shape

MAX_FUMEN_LENGTH = 50_000
PREFIX = "v115@"
FIELD_ROW_COUNT = 23  # excluding the garbage row
ROW_COUNT_BY_VERSION = {"115": FIELD_ROW_COUNT, "110": 21}

BASE64_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
VALUE_BY_DIGIT = {digit: value for value, digit in enumerate(BASE64_DIGITS)}
BITS_PER_DIGIT = 6
MAX_DIGIT_VALUE = 63

# The length of each encoded integer, in base-64 digits.
RUN_DIGIT_COUNT = 2
REPEAT_DIGIT_COUNT = 1
PIECE_DIGIT_COUNT = 3
COMMENT_LENGTH_DIGIT_COUNT = 2
COMMENT_CHUNK_DIGIT_COUNT = 5

# A comment chunk packs four printable ASCII characters in base 96.
CHARACTERS_PER_CHUNK = 4
CHARACTER_RADIX = 96
FIRST_PRINTABLE_CODE = 32

HIGH_SURROGATE_START = 0xD800
LOW_SURROGATE_START = 0xDC00
SURROGATE_END = 0xE000
SUPPLEMENTARY_PLANE_START = 0x10000
REPLACEMENT_CHARACTER_CODE = 0xFFFD

COLORS = ("", "i", "l", "o", "z", "t", "j", "s", GARBAGE)  # cell values, by fumen color index
PIECE_COLOR_RADIX = 8  # a piece is never garbage
ROTATION_COUNT = 4
ZERO_DELTA = 8  # color differences are stored with this bias
COLOR_MAP_BY_DELTA = [
    dict(zip(COLORS[max(-delta, 0) :], COLORS[max(delta, 0) :]))
    for delta in range(-ZERO_DELTA, ZERO_DELTA + 1)
]

RISE_FLAG = 1
MIRROR_FLAG = 2
GUIDELINE_COLORS_FLAG = 4
COMMENT_FLAG = 8
NO_LOCK_FLAG = 16  # the page's piece doesn't lock, and its field passes unchanged to the next page

# SRS rotation states by fumen rotation index. In a fumen, rotations with equal cells share one center.
ROTATIONS_BY_PIECE_TYPE = {"i": (0, 3, 0, 3), "o": (0, 0, 0, 0), "s": (2, 3, 2, 3), "z": (2, 1, 2, 1)}
DEFAULT_ROTATIONS = (2, 1, 0, 3)
CENTER_ROW_OFFSETS = {"o": 1}  # our center's row minus the fumen center's row, where they differ

QUIZ_PREFIX = "#Q=["


class FumenPage:
    """One page. `rows` is the field without `piece`, top row first. `number` is 1-based."""

    def __init__(self, rows: list[Row], piece: Placement | None = None, number: int = 1) -> None:
        self.rows = rows
        self.piece = piece
        self.number = number
        self.comment = ""
        self.flags = 0

    def get_locked_piece_type(self) -> str:
        """Return the type of the piece that this page locks into the field, or "" if it locks none."""
        if not self.piece or self.flags & NO_LOCK_FLAG:
            return ""
        return self.piece.shape.piece_type

    def get_next_field(self, garbage_row: Row = EMPTY_ROW) -> list[Row]:
        """Return the field that the next page is relative to. Its last row is the next `garbage_row`."""
        if self.flags & NO_LOCK_FLAG:
            return self.rows + [garbage_row]
        playfield = Playfield(self.rows)
        if self.piece:
            shape, x, y, _ = self.piece
            playfield.fill_cells(shape.get_cells(x, y), shape.piece_type)
        playfield.clear_lines()
        rows = playfield.rows
        if self.flags & RISE_FLAG:
            rows = rows + [garbage_row]
            garbage_row = EMPTY_ROW
        rows = rows[-len(self.rows) :]
        if self.flags & MIRROR_FLAG:
            rows = [row[::-1] for row in rows]
        return rows + [garbage_row]


def get_fumen_shapes(piece_type: str) -> list[Shape]:
    """Return the shapes of `piece_type`, by fumen rotation index."""
    spawn_shape = SRS[piece_type]
    rotations = ROTATIONS_BY_PIECE_TYPE.get(piece_type, DEFAULT_ROTATIONS)
    return [spawn_shape.transitions[rotation][0] if rotation else spawn_shape for rotation in rotations]


# Comments


def parse_quiz(comment: str) -> tuple[str, str, str]:
    """Split `comment` into (held piece, queue from the active piece, remaining text).

    The held piece and the queue are empty unless `comment` is a valid quiz.
    """
    held_piece, _, remainder = comment[len(QUIZ_PREFIX) :].partition("](")
    active_piece, closing_parenthesis, remainder = remainder.partition(")")
    has_brackets = comment.startswith(QUIZ_PREFIX) and closing_parenthesis
    if not has_brackets or len(held_piece) > 1 or len(active_piece) > 1:
        return "", "", comment
    text = remainder.lstrip(PIECE_TYPES + PIECE_TYPES.upper())
    held_piece = held_piece.lower()
    queue = (active_piece + remainder[: len(remainder) - len(text)]).lower()
    if (held_piece + queue).strip(PIECE_TYPES):
        return "", "", comment
    if not active_piece:
        return "", held_piece + queue, text.lstrip(";")
    return held_piece, queue, text.lstrip(";")


def get_inherited_comment(page: FumenPage) -> str:
    """Return the comment that the page after `page` inherits. A quiz loses the piece that `page` locks."""
    held_piece, queue, text = parse_quiz(page.comment)
    piece_type = page.get_locked_piece_type()
    if piece_type and piece_type == queue[:1]:
        queue = queue[1:]
    elif piece_type and piece_type in (held_piece + queue)[:2]:  # played by swapping with the hold
        next_queue = (held_piece + queue[1:])[1:]
        held_piece = queue[0]
        queue = next_queue
    if not queue:
        queue = held_piece
        held_piece = ""
    if not queue:
        return text
    quiz = f"#Q=[{held_piece}]({queue[:1]}){queue[1:]}".upper()
    return quiz + ";" + text if text else quiz


def unescape_comment(text: str) -> str:
    """Invert JavaScript's `escape`, which writes UTF-16 code units as %E9 and %u30C6.

    Lone surrogates become U+FFFD, control characters become spaces, and malformed escapes are kept.
    """
    prefix, *segments = text.split("%")
    decoded = [prefix]
    high_surrogate = 0
    for segment in segments:
        start, end = (1, 5) if segment.startswith("u") else (0, 2)
        if len(segment) < end or segment[start:end].encode().strip(HEX_DIGITS):
            decoded.append("%" + segment)
            continue
        code = int(segment[start:end], 16)
        if high_surrogate and LOW_SURROGATE_START <= code < SURROGATE_END:
            decoded.pop()
            high_bits = (high_surrogate - HIGH_SURROGATE_START) << 10
            code = SUPPLEMENTARY_PLANE_START + high_bits + code - LOW_SURROGATE_START
        can_start_pair = HIGH_SURROGATE_START <= code < LOW_SURROGATE_START and len(segment) == end
        high_surrogate = code if can_start_pair else 0
        if HIGH_SURROGATE_START <= code < SURROGATE_END:
            code = REPLACEMENT_CHARACTER_CODE
        decoded.append(chr(max(code, FIRST_PRINTABLE_CODE)) + segment[end:])
    return "".join(decoded)


# Decoding


def extract_fumen_code(text: str) -> str:
    """Return the bare code in `text`, which may be a viewer's URL or may contain line breaks."""
    if len(text) > MAX_FUMEN_LENGTH:
        raise BadInput(f"A fumen can have {MAX_FUMEN_LENGTH:,} characters at most, got {len(text):,}.")
    segments = remove_whitespace(percent_decode(text)).split("@")
    for prefix, suffix in zip(segments, segments[1:]):
        version = prefix[-3:]
        if is_decimal_integer(version) and prefix[-4:-3].lower() in ("v", "m", "d"):
            if version not in ROW_COUNT_BY_VERSION:
                raise BadInput(f"This fumen is version {version}. Save it as v115 in a fumen editor first.")
            data = suffix.partition("&")[0].partition("#")[0].replace("?", "")
            return f"v{version}@" + strip_trailing_punctuation(data)
    raise BadInput("A fumen starts with v115@, and this has no such start. It may be an older version.")


def apply_color_delta(row: Row, start: int, end: int, delta: int) -> Row:
    """Return a copy of `row` with the biased color difference `delta` added to `row[start:end]`."""
    try:
        color_map = COLOR_MAP_BY_DELTA[delta]
        return row[:start] + [color_map[cell] for cell in row[start:end]] + row[end:]
    except LookupError:
        raise BadInput("The fumen is damaged: its field has an unknown colour.")


class FumenDecoder:
    """Reads the pages of the fumen in `text` sequentially. Raises BadInput on malformed data."""

    def __init__(self, text: str) -> None:
        header, _, data = extract_fumen_code(text).partition("@")
        self.data = data.encode()
        self.offset = 0
        self.row_count = ROW_COUNT_BY_VERSION[header[1:]]
        self.cell_count = (self.row_count + 1) * WIDTH
        self.repeat_count = 0  # upcoming pages whose field is unchanged, and therefore not encoded
        if self.data.strip(BASE64_DIGITS):
            raise BadInput("The fumen has a character that no fumen has.")

    def read_integer(self, digit_count: int) -> int:
        start = self.offset
        self.offset += digit_count
        if self.offset > len(self.data):
            raise BadInput("The fumen is cut short.")
        return sum(
            [
                VALUE_BY_DIGIT[self.data[start + index]] << BITS_PER_DIGIT * index
                for index in range(digit_count)
            ]
        )

    def read_field(self, previous_field: list[Row]) -> list[Row]:
        """Read a field that is encoded relative to `previous_field`. Both include the garbage row."""
        if self.repeat_count:
            self.repeat_count -= 1
            return previous_field
        field = previous_field[:]
        end = 0
        while end < self.cell_count:
            delta, extra_cell_count = divmod(self.read_integer(RUN_DIGIT_COUNT), self.cell_count)
            start = end
            end += extra_cell_count + 1
            if end > self.cell_count:
                raise BadInput("The fumen is damaged: its field doesn’t add up.")
            if delta != ZERO_DELTA:
                for y in range(start // WIDTH, (end - 1) // WIDTH + 1):
                    field[y] = apply_color_delta(field[y], max(start - y * WIDTH, 0), end - y * WIDTH, delta)
        if field == previous_field:
            self.repeat_count = self.read_integer(REPEAT_DIGIT_COUNT)
        return field

    def read_piece_and_flags(self) -> tuple[Placement | None, int]:
        """Read a page's piece and flags. The piece is None if it is absent or out of bounds."""
        value, color_index = divmod(self.read_integer(PIECE_DIGIT_COUNT), PIECE_COLOR_RADIX)
        value, rotation_index = divmod(value, ROTATION_COUNT)
        flags, cell_index = divmod(value, self.cell_count)
        if not color_index:
            return None, flags
        shape = get_fumen_shapes(COLORS[color_index])[rotation_index]
        row, x = divmod(cell_index, WIDTH)
        y = HEIGHT - self.row_count + row + CENTER_ROW_OFFSETS.get(shape.piece_type, 0)
        if not Playfield().can_place(shape, x, y):
            return None, flags
        return Placement(shape, x, y, ""), flags

    def read_comment(self) -> str:
        length = self.read_integer(COMMENT_LENGTH_DIGIT_COUNT)
        characters: list[str] = []
        while len(characters) < length:
            chunk = self.read_integer(COMMENT_CHUNK_DIGIT_COUNT)
            for _ in range(CHARACTERS_PER_CHUNK):
                chunk, character_index = divmod(chunk, CHARACTER_RADIX)
                characters.append(chr(FIRST_PRINTABLE_CODE + character_index))
        return unescape_comment("".join(characters[:length]))

    def iterate_pages(self) -> Iterator[FumenPage]:
        field = [EMPTY_ROW] * (self.row_count + 1)
        inherited_comment = ""
        for page_number in range(1, MAX_PAGE_COUNT + 1):
            field = self.read_field(field)
            page = FumenPage(field[:-1], None, page_number)
            page.piece, page.flags = self.read_piece_and_flags()
            page.comment = self.read_comment() if page.flags & COMMENT_FLAG else inherited_comment
            yield page
            if self.offset == len(self.data) and not self.repeat_count:
                return
            field = page.get_next_field(field[-1])
            inherited_comment = get_inherited_comment(page)
        raise BadInput(f"A fumen can have {MAX_PAGE_COUNT:,} pages at most.")


def parse_fumen(text: str) -> list[FumenPage]:
    """Return every page of the fumen in `text`."""
    return list(FumenDecoder(text).iterate_pages())


def get_page(pages: list[FumenPage], page_number: int) -> FumenPage:
    """Return the page with the 1-based `page_number`. Raise BadInput if it is past the last page."""
    if page_number > len(pages):
        raise BadInput(f"There is no page {page_number}: the fumen ends at page {len(pages)}.")
    return pages[page_number - 1]


def parse_first_field(text: str) -> list[Row]:
    """Return the rows of the first page of `text`. The game rules read nothing else from a fumen."""
    return next(FumenDecoder(text).iterate_pages()).rows


# Encoding


def encode_integer(value: int, digit_count: int) -> str:
    digits = [(value >> BITS_PER_DIGIT * index) & MAX_DIGIT_VALUE for index in range(digit_count)]
    return "".join([chr(BASE64_DIGITS[digit]) for digit in digits])


def encode_field(previous_field: list[Row], field: list[Row]) -> str:
    """Run-length encode the color differences from `previous_field` to `field`."""
    deltas = [
        COLORS.index(cell) - COLORS.index(previous_cell) + ZERO_DELTA
        for previous_row, row in zip(previous_field, field)
        for previous_cell, cell in zip(previous_row, row)
    ]
    cell_count = len(deltas)
    run_ends = [index for index in range(1, cell_count) if deltas[index] != deltas[index - 1]] + [cell_count]
    runs = [deltas[start] * cell_count + end - start - 1 for start, end in zip([0] + run_ends, run_ends)]
    return "".join([encode_integer(value, RUN_DIGIT_COUNT) for value in runs])


def encode_piece(piece: Placement | None, flags: int) -> str:
    """Encode a page's `piece` and `flags` as one integer."""
    color_index = 0
    rotation_index = 0
    cell_index = 0
    if piece:
        shape, x, y, _ = piece
        fumen_shapes = get_fumen_shapes(shape.piece_type)
        rotation_index = [fumen_shape.silhouette for fumen_shape in fumen_shapes].index(shape.silhouette)
        x += shape.left - fumen_shapes[rotation_index].left
        y += shape.top - fumen_shapes[rotation_index].top - CENTER_ROW_OFFSETS.get(shape.piece_type, 0)
        color_index = COLORS.index(shape.piece_type)
        cell_index = (y - HEIGHT + FIELD_ROW_COUNT) * WIDTH + x
    value = flags * (FIELD_ROW_COUNT + 1) * WIDTH + cell_index
    value = value * ROTATION_COUNT + rotation_index
    return encode_integer(value * PIECE_COLOR_RADIX + color_index, PIECE_DIGIT_COUNT)


def crop_page(page: FumenPage) -> FumenPage:
    """Return `page` with exactly FIELD_ROW_COUNT rows, and without a piece that extends above them."""
    rows = ([EMPTY_ROW] * FIELD_ROW_COUNT + page.rows)[-FIELD_ROW_COUNT:]
    if page.piece and page.piece.y + page.piece.shape.top < HEIGHT - FIELD_ROW_COUNT:
        return FumenPage(rows)
    return FumenPage(rows, page.piece)


def format_pages(pages: list[FumenPage]) -> str:
    """Return the v115 code of the rows and pieces of `pages`, cropped to the height of a fumen field."""
    segments = [PREFIX]
    previous_field = [EMPTY_ROW] * (FIELD_ROW_COUNT + 1)
    repeat_index = 0  # of the segment that counts consecutive unchanged fields; 0 if there is none
    repeat_count = 0
    flags = GUIDELINE_COLORS_FLAG  # set on the first page only
    for uncropped_page in pages:
        page = crop_page(uncropped_page)
        field = page.rows + [EMPTY_ROW]
        if field != previous_field:
            repeat_index = 0
            segments.append(encode_field(previous_field, field))
        elif repeat_index and repeat_count < MAX_DIGIT_VALUE:
            repeat_count += 1
            segments[repeat_index] = encode_integer(repeat_count, REPEAT_DIGIT_COUNT)
        else:
            repeat_count = 0
            segments += [encode_field(previous_field, field), encode_integer(0, REPEAT_DIGIT_COUNT)]
            repeat_index = len(segments) - 1
        segments.append(encode_piece(page.piece, flags))
        flags = 0
        previous_field = page.get_next_field()
    return "".join(segments)


def format_fumen(stack: list[Row]) -> str:
    """Return the code of a single-page fumen whose bottom rows are `stack`."""
    return format_pages([FumenPage(stack)])
