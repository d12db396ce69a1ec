"""The replay code, `VERSION.SETUP.TIME.SCORE.LOG.CHECKSUM`. docs/formats.md specifies it."""

from __future__ import annotations

from binascii import crc32

from game.core.encoding import (
    PUNCTUATION,
    decode_base64,
    encode_base64,
    is_decimal_integer,
    is_signed_integer,
    percent_decode,
    remove_whitespace,
    strip_trailing_punctuation,
)
from game.core.errors import BadInput, format_excerpt
from game.core.game import ABANDONED, MAX_GAME_DURATION_MS
from game.core.input_log import decode_entries, parse_log_header
from game.core.player_names import normalize_player_name
from game.core.setup import parse_link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from game.core.cabinet import Cabinet
    from game.core.game import TimedInput
    from game.core.recorder import GameRecorder
    from game.core.setup import Setup

REPLAY_VERSION = 2
MAX_REPLAY_LENGTH = 2_000_000  # characters; an input takes two
FIELD_COUNT = 6
CHECKSUM_LENGTH = 8
MAX_VERSION_DIGITS = 4
MAX_LEADING_PUNCTUATION_LENGTH = 20
PREFIX_LENGTH = 30  # covers the version and the start of the setup
BASE64_BLOCK_LENGTH = 4
MS_PER_HOUR = 3_600_000
ABANDONED_SUFFIX = "a"  # ends the time field of a match that was abandoned at that time
NAME_SEPARATOR = "\n"  # in the setup field, precedes each player's name


class Replay:
    """A parsed replay code. `time` and `score` are unverified claims until `Playback.verify` has run."""

    def __init__(
        self, code: str, setup: Setup, time: int, score: int, log: bytes, is_abandoned: bool = False
    ) -> None:
        self.code = code
        self.setup = setup
        self.time = time
        self.score = score
        self.log = log
        self.is_abandoned = is_abandoned
        version = int(code.partition(".")[0])
        codes, first_entry_offset = parse_log_header(log, setup, version)
        self.codes = codes
        self.first_entry_offset = first_entry_offset

    def iterate_inputs(self, log_offset: int = 0, last_entry_time: int = 0) -> Iterator[TimedInput]:
        """Yield the players' inputs, and then an empty action at the end time.

        A nonzero `log_offset` starts at that entry, which follows one at `last_entry_time`.
        """
        mode = self.setup.mode
        if not log_offset:
            log_offset, last_entry_time = self.first_entry_offset, mode.start_time
        for time, seat, action, _ in decode_entries(self.log, self.codes, log_offset, last_entry_time):
            if action and seat < mode.seats:
                yield time, seat, action
        yield self.time, 0, ""


def compute_checksum(text: str) -> str:
    """Return the CRC-32 of `text` as `CHECKSUM_LENGTH` lowercase hexadecimal digits."""
    return f"{crc32(text.encode()):08x}"


def get_challenge_route(replay_code: str) -> str:
    return "challenge/" + replay_code


def get_replay_checksum(code: str) -> str:
    """Return the checksum field of the replay code `code`, in lowercase."""
    return code[-CHECKSUM_LENGTH:].lower()


def encode_setup_field(link: str, player_names: Sequence[str]) -> str:
    """Return the setup field of a replay code. It lists `player_names` only if a seat has one."""
    return encode_base64(NAME_SEPARATOR.join([link] + list(player_names)) if any(player_names) else link)


def format_replay(recorder: GameRecorder) -> str:
    """Return the replay code of `recorder`."""
    setup = recorder.setup
    game = recorder.game
    encoded_setup = encode_setup_field(setup.format_replay_link(), setup.player_names)
    time_field = str(game.time) + (ABANDONED_SUFFIX if game.outcome == ABANDONED else "")
    body = f"{REPLAY_VERSION}.{encoded_setup}.{time_field}.{game.score}." + recorder.log.encoded.decode()
    return body + "." + compute_checksum(body)


def set_player_names(code: str, names: Sequence[str]) -> str:
    """Return the valid replay code `code` with `names`, by seat, in place of any that it has."""
    version, encoded_setup, remainder = code[: -CHECKSUM_LENGTH - 1].split(".", 2)
    link, _, _ = (decode_base64(encoded_setup) or "").partition(NAME_SEPARATOR)
    encoded_setup = encode_setup_field(link, [normalize_player_name(name) for name in names])
    body = f"{version}.{encoded_setup}.{remainder}"
    return body + "." + compute_checksum(body)


def extract_replay_code(text: str) -> str:
    """Return the code in `text`, a link or file, undoing the wrapping and encoding of chat and mail."""
    if len(text) > MAX_REPLAY_LENGTH:
        raise BadInput(f"A replay can have {MAX_REPLAY_LENGTH:,} characters at most.")
    link = strip_trailing_punctuation(remove_whitespace(percent_decode(percent_decode(text))))
    code = link.replace(">", "").rpartition("/")[2]  # ">" starts each line of quoted mail
    start_index = 0
    while start_index < min(len(code), MAX_LEADING_PUNCTUATION_LENGTH) and code[start_index] in PUNCTUATION:
        start_index += 1
    return code[start_index:]


def has_replay_prefix(code: str) -> bool:
    """Return whether `code` starts with a version and an encoded game name, unlike a file name."""
    version, _, encoded_setup = code[:PREFIX_LENGTH].partition(".")
    name_prefix = decode_base64(encoded_setup[:BASE64_BLOCK_LENGTH]) or ""
    return is_decimal_integer(version, MAX_VERSION_DIGITS) and name_prefix.isalpha() and name_prefix.islower()


def split_replay_code(code: str) -> list[str]:
    """Return the `FIELD_COUNT` fields of `code`. Raise BadInput for a wrong version, length or checksum."""
    if not code:
        raise BadInput("The replay is empty.")
    fields = code.split(".", FIELD_COUNT)
    version = fields[0]
    resembles_replay = len(fields) >= FIELD_COUNT - 1 or has_replay_prefix(code)
    if not is_decimal_integer(version, MAX_VERSION_DIGITS) or not resembles_replay:
        raise BadInput(f"That is not a replay: it reads {format_excerpt(code)}.")
    if int(version) > REPLAY_VERSION:
        raise BadInput(f"This replay needs a newer version of the arcade: its format is version {version}.")
    checksum = fields[FIELD_COUNT - 1] if len(fields) >= FIELD_COUNT else ""
    if len(checksum) < CHECKSUM_LENGTH:
        raise BadInput("The replay is cut short. Copy the whole link, or use the replay’s file.")
    if len(fields) > FIELD_COUNT or len(checksum) > CHECKSUM_LENGTH:
        raise BadInput("The replay is followed by other text. Copy the link alone.")
    if checksum.lower() != compute_checksum(code[: -CHECKSUM_LENGTH - 1]):
        raise BadInput("The replay is damaged: its checksum doesn’t match.")
    return fields


def parse_replay(text: str, cabinets: Sequence[Cabinet]) -> Replay:
    """Parse the replay in `text`, a code, link or file, without playing it. Raise BadInput if malformed."""
    code = extract_replay_code(text)
    _, encoded_setup, time, score, log, _ = split_replay_code(code)
    link, _, names_text = (decode_base64(encoded_setup) or "").partition(NAME_SEPARATOR)
    if not link:
        raise BadInput("The replay is damaged: its game can’t be read.")
    setup = parse_link(link, cabinets, is_stored=True)
    if names_text:
        names = names_text.split(NAME_SEPARATOR, setup.mode.seats)
        if len(names) != setup.mode.seats:
            raise BadInput("The replay is damaged: it doesn’t have one name for each player.")
        setup = setup.with_player_names(names)
    is_abandoned = setup.mode.seats > 1 and time.endswith(ABANDONED_SUFFIX)
    if is_abandoned:
        time = time[:-1]
    if not is_signed_integer(time) or not is_decimal_integer(score) or setup["seed"] is None:
        raise BadInput("The replay is damaged: its time, score or seed is missing.")
    if not setup.mode.start_time <= int(time) <= MAX_GAME_DURATION_MS:
        raise BadInput(f"A replay can last from 0 to {MAX_GAME_DURATION_MS // MS_PER_HOUR} hours.")
    return Replay(code, setup, int(time), int(score), log.encode(), is_abandoned)
