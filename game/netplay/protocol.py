"""The wire format: a message type and its fields, as ASCII separated by single spaces.

It is not JSON, because MicroPython's `json.loads` accepts malformed text.
"""

from __future__ import annotations

from game.core.encoding import is_decimal_integer
from game.core.options import MAX_FIRST_TO
from game.core.player_names import MAX_PLAYER_NAME_LENGTH, normalize_player_name
from game.netplay.status import PROTOCOL_ERROR, REMOTE_FAILURES, RULES_MISMATCH

PROTOCOL_VERSION = 1
MAX_MESSAGE_LENGTH = 2048
MAX_INPUTS_PER_MESSAGE = 64
MIN_TOKEN_LENGTH = 16
MAX_TOKEN_LENGTH = 64
MAX_INTEGER_DIGITS = 9  # below 2**30, so that MicroPython allocates nothing
MAX_MESSAGES_PER_SECOND = 100
MAX_MESSAGE_BURST = 2000  # a suspended tab receives its whole backlog at once
ABSENT = -1

PRINTABLE_ASCII = "".join([chr(code) for code in range(32, 127)])
MAX_CODE_POINT = 0x10FFFF


class ProtocolError(ValueError):
    """A message that ends the match. `failure` is a code from `status`."""

    def __init__(self, detail: str, failure: str = PROTOCOL_ERROR) -> None:
        self.detail = detail
        self.failure = failure


def require_range(name: str, value: int, minimum: int, maximum: int = 10**MAX_INTEGER_DIGITS - 1) -> int:
    if not minimum <= value <= maximum:
        raise ProtocolError(f"{name} must be from {minimum} to {maximum}, got {value}.")
    return value


def parse_integers(text: str) -> list[int]:
    """Parse comma-separated decimal integers. Empty `text` is an empty list."""
    fields = text.split(",") if text else []
    for field in fields:
        if not is_decimal_integer(field[1:] if field.startswith("-") else field, MAX_INTEGER_DIGITS):
            raise ProtocolError(f"Expected a decimal integer of at most {MAX_INTEGER_DIGITS} digits.")
    return [int(field) for field in fields]


def format_integers(values: list[int]) -> str:
    return ",".join([str(value) for value in values])


def is_valid_token(token: str) -> bool:
    return MIN_TOKEN_LENGTH <= len(token) <= MAX_TOKEN_LENGTH and not token.strip("0123456789abcdef-")


class Identity:
    """What a peer declares about itself. `link` holds its handling and, from the host, the rules."""

    def __init__(self, token: str, name: str, link: str, fingerprint: int, first_to: int) -> None:
        self.token = token
        self.name = name
        self.link = link
        self.fingerprint = fingerprint
        self.first_to = first_to


class Hello:
    """The first message on a connection: the sender, and how much it has received of its current round."""

    def __init__(self, identity: Identity, round_number: int, input_count: int, frontier: int) -> None:
        self.identity = identity
        self.round_number = round_number
        self.input_count = input_count
        self.frontier = frontier

    def encode(self) -> str:
        identity = self.identity
        name = format_integers([ord(character) for character in identity.name])
        header = format_integers(
            [identity.fingerprint, identity.first_to, self.round_number, self.input_count, self.frontier]
        )
        return f"hello {PROTOCOL_VERSION} {identity.token} {name} {identity.link} {header}"


class Sync:
    """The sender's state and new inputs. It has no seat field: the connection determines the seat."""

    def __init__(
        self,
        timestamp: int = 0,
        echo: int = ABSENT,
        ready_round: int = 0,
        pause_sequence: int = 0,
        round_number: int = 0,
        frontier: int = 0,
        first_input_index: int = 0,
        checksum_index: int = ABSENT,
        checksum: int = 0,
    ) -> None:
        self.timestamp = timestamp
        self.echo = echo  # the last timestamp received, plus the time since its receipt
        self.ready_round = ready_round
        self.pause_sequence = pause_sequence  # odd while paused; the higher value wins
        self.round_number = round_number
        self.frontier = frontier  # the sender has sent all its inputs before this game time
        self.first_input_index = first_input_index
        self.checksum_index = checksum_index
        self.checksum = checksum
        self.inputs: list[tuple[int, int]] = []  # (game time, action index)

    def encode(self) -> str:
        header = [self.timestamp, self.echo, self.ready_round, self.pause_sequence, self.round_number]
        header += [self.frontier, self.first_input_index, self.checksum_index, self.checksum]
        inputs = [value for timed_input in self.inputs for value in timed_input]
        return f"sync {format_integers(header)} {format_integers(inputs)}"


class Bye:
    """The last message on a connection."""

    def __init__(self, failure: str) -> None:
        self.failure = failure

    def encode(self) -> str:
        return "bye " + self.failure


def parse_hello(fields: list[str]) -> Hello:
    if fields[0] != str(PROTOCOL_VERSION):
        raise ProtocolError(f"Protocol version must be {PROTOCOL_VERSION}.", RULES_MISMATCH)
    require_range("hello field count", len(fields), 5, 5)
    _, token, name_field, link, header_field = fields
    code_points = parse_integers(name_field)
    require_range("name length", len(code_points), 0, MAX_PLAYER_NAME_LENGTH)
    name = "".join([chr(require_range("code point", code, 0, MAX_CODE_POINT)) for code in code_points])
    if not is_valid_token(token) or name != normalize_player_name(name):
        raise ProtocolError("hello has an invalid token or name.")
    header = parse_integers(header_field)
    require_range("hello header length", len(header), 5, 5)
    fingerprint, first_to, round_number, input_count, frontier = header
    require_range("first_to", first_to, 1, MAX_FIRST_TO)
    require_range("round_number", round_number, 0)
    return Hello(Identity(token, name, link, fingerprint, first_to), round_number, input_count, frontier)


def parse_sync(fields: list[str]) -> Sync:
    require_range("sync field count", len(fields), 2, 2)
    header = parse_integers(fields[0])
    values = parse_integers(fields[1])
    require_range("sync header length", len(header), 9, 9)
    if len(values) % 2 or len(values) > 2 * MAX_INPUTS_PER_MESSAGE:
        raise ProtocolError(f"sync must have at most {MAX_INPUTS_PER_MESSAGE} pairs of time and action.")
    message = Sync(*header)
    require_range("timestamp", message.timestamp, 0)
    message.inputs = [(values[index], values[index + 1]) for index in range(0, len(values), 2)]
    return message


def parse_message(text: object) -> Hello | Sync | Bye:
    """Parse untrusted `text`, or raise `ProtocolError`."""
    if not isinstance(text, str) or len(text) > MAX_MESSAGE_LENGTH or text.strip(PRINTABLE_ASCII):
        raise ProtocolError(f"A message must be at most {MAX_MESSAGE_LENGTH} printable ASCII characters.")
    message_type, _, body = text.partition(" ")
    if message_type == "sync":
        return parse_sync(body.split(" "))
    if message_type == "hello":
        return parse_hello(body.split(" "))
    if message_type == "bye" and body in REMOTE_FAILURES:
        return Bye(body)
    raise ProtocolError("Unknown message type or failure code.")


class RateLimiter:
    """A token bucket, counted in thousandths of a message."""

    def __init__(self) -> None:
        self.level = 0
        self.last_time = 0

    def count_message(self, now: int) -> None:
        """Raise `ProtocolError` if a message at `now` exceeds the rate limit."""
        self.level = max(0, self.level - (now - self.last_time) * MAX_MESSAGES_PER_SECOND) + 1000
        self.last_time = now
        if self.level > MAX_MESSAGE_BURST * 1000:
            raise ProtocolError(f"Message rate exceeds {MAX_MESSAGES_PER_SECOND} a second.")
