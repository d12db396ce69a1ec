"""The messages between the referee and a bot's host. Each is one line of JSON.

A request is `{"entrant": ..., "ended": [GAME_ID, ...], "calls": [[GAME_ID, ARGUMENT], ...]}`. "entrant" is
null except in a host's first request. A game's first call loads the bot, and its argument is the state of
`random`. The argument of each later call is an observation.

A response is `{"answers": [...], "is_exclusive": BOOL}`, or OUT_OF_MEMORY_RESPONSE. It answers the calls in
order, and stops after TIME_SLICE_SECONDS. An answer is a str or an int, null for a successful load, or
`{"message": STR, "traceback": STR}` for a failure. "is_exclusive" means that the bot has state which the
host can't keep for each game, so it must play one game at a time.
"""

import json
from array import array
from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any, NamedTuple

TIME_SLICE_SECONDS = 0.05
MAX_RESPONSE_LENGTH = 4_000_000  # characters
MAX_MESSAGE_LENGTH = 2000
MAX_TRACEBACK_LENGTH = 10_000
OUT_OF_MEMORY_RESPONSE = '"out of memory"'
RANDOM_STATE_VERSION = 3
RANDOM_STATE_TYPE_CODE = "I"  # 32 bits


class Failure(NamedTuple):
    """Why a bot's call has no answer."""

    message: str
    traceback: str = ""


class Response(NamedTuple):
    answers: list[object]  # each is an encoded answer, None or a Failure
    is_exclusive: bool


def format_message(message: dict[str, Any]) -> str:
    return json.dumps(message, separators=(",", ":"), check_circular=False)


def encode_random_state(state: tuple[Any, ...]) -> str:
    _, words, _ = state
    return b64encode(array(RANDOM_STATE_TYPE_CODE, words)).decode()


def decode_random_state(text: str) -> tuple[Any, ...]:
    return RANDOM_STATE_VERSION, tuple(array(RANDOM_STATE_TYPE_CODE, b64decode(text))), None


def parse_answer(value: object) -> object:
    """Return a `Failure` for its JSON object, and any other answer unchanged. Raise ValueError if invalid."""
    match value:
        case {"message": str(message), "traceback": str(traceback)} if message:
            return Failure(message[:MAX_MESSAGE_LENGTH], traceback[-MAX_TRACEBACK_LENGTH:])
        case str() | int() | None if not isinstance(value, bool):
            return value
    raise ValueError("An answer must be a string, an integer, null or a failure.")


def parse_response(text: str, call_count: int) -> Response | None:
    """Return the response in the untrusted `text`, or None if it is invalid for `call_count` calls."""
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"answers": list(answers)} as data if 1 <= len(answers) <= call_count:
                return Response(list(map(parse_answer, answers)), data.get("is_exclusive") is True)
    return None
