"""The input log, encoded directly in the URL-safe base64 digits of a replay code.

The first digit is the game's action count, which assigns an input code to each (seat, action) pair.
An input entry is a two-digit number, `delay_ms * len(codes) + code`, with the delay counted from the
previous entry. A wait entry is one digit from `FIRST_WAIT_DIGIT` up, and stands for 1 to
`MAX_SPANS_PER_WAIT` wait spans. The log is not compressed, so saving needs no encoding pass and a short
log can't expand into a long computation.
"""

from __future__ import annotations

from game.core.encoding import BASE64_ALPHABET, BASE64_VALUES
from game.core.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from game.core.setup import Setup

    InputCodes = Sequence[tuple[int, str]]  # (seat, action) by code; an unassigned code has the action ""

RADIX = 64
FIRST_WAIT_DIGIT = 56
MAX_SPANS_PER_WAIT = RADIX - FIRST_WAIT_DIGIT
HEADER_LENGTH = 1
VERSION_1_CODE_COUNT = 12
DAMAGED_LOG_MESSAGE = "The replay’s list of actions is damaged."


def build_input_codes(setup: Setup, action_count: int) -> InputCodes:
    """Return the input codes of a log that was written when the game had `action_count` actions."""
    actions = (list(setup.cabinet.actions) + [""] * action_count)[:action_count]
    return [(seat, action) for seat in range(setup.mode.seats) for action in actions]


def parse_log_header(encoded: bytes, setup: Setup, version: int) -> tuple[InputCodes, int]:
    """Return the input codes of the log `encoded` and the offset of its first entry."""
    if version == 1:  # which has no header
        return setup.cabinet.version_1_codes or build_input_codes(setup, VERSION_1_CODE_COUNT), 0
    action_count = BASE64_VALUES.get(encoded[0]) if encoded else None
    if not action_count:
        raise BadInput(DAMAGED_LOG_MESSAGE)
    return build_input_codes(setup, action_count), HEADER_LENGTH


def get_wait_span_ms(codes: InputCodes) -> int:
    """Return the length of a wait span. Every shorter delay fits in an input entry."""
    return FIRST_WAIT_DIGIT * RADIX // len(codes)


class InputLog:
    """An append-only log of timed inputs, in the current format."""

    def __init__(self, setup: Setup) -> None:
        action_count = len(setup.cabinet.actions)
        self.codes = build_input_codes(setup, action_count)
        self.codes_by_input = {seat_and_action: code for code, seat_and_action in enumerate(self.codes)}
        self.wait_span_ms = get_wait_span_ms(self.codes)
        self.last_entry_time = setup.mode.start_time
        self.encoded = bytearray([BASE64_ALPHABET[action_count]])

    def append(self, time: int, seat: int, action: str) -> None:
        """Append an input at `time`, which is not before `last_entry_time`. An unknown one is a KeyError."""
        span_count, delay_ms = divmod(time - self.last_entry_time, self.wait_span_ms)
        value = delay_ms * len(self.codes) + self.codes_by_input[seat, action]
        while span_count > 0:
            self.encoded.append(BASE64_ALPHABET[FIRST_WAIT_DIGIT + min(span_count, MAX_SPANS_PER_WAIT) - 1])
            span_count -= MAX_SPANS_PER_WAIT
        self.encoded.append(BASE64_ALPHABET[value // RADIX])
        self.encoded.append(BASE64_ALPHABET[value % RADIX])
        self.last_entry_time = time

    def has_inputs(self) -> bool:
        return len(self.encoded) > HEADER_LENGTH


def decode_entries(
    encoded: bytes, codes: InputCodes, offset: int, time: int
) -> Iterator[tuple[int, int, str, int]]:
    """Yield (time, seat, action, next offset) for each entry from `offset` on. A wait has the action "".

    `time` is that of the entry before `offset`.
    """
    wait_span_ms = get_wait_span_ms(codes)
    code_count = len(codes)
    while offset < len(encoded):
        first_digit = BASE64_VALUES.get(encoded[offset], -1)
        if first_digit >= FIRST_WAIT_DIGIT:
            offset += 1
            time += (first_digit - FIRST_WAIT_DIGIT + 1) * wait_span_ms
            yield time, 0, "", offset
            continue
        if first_digit < 0 or offset + 1 == len(encoded) or encoded[offset + 1] not in BASE64_VALUES:
            raise BadInput(DAMAGED_LOG_MESSAGE)
        value = first_digit * RADIX + BASE64_VALUES[encoded[offset + 1]]
        offset += 2
        time += value // code_count
        seat, action = codes[value % code_count]
        if not action:
            raise BadInput("The replay is damaged: it has an action that this game doesn’t.")
        yield time, seat, action, offset
