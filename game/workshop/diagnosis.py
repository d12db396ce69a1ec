"""The explanation of a test game, and its encoding. Both the page and the sandbox import this module."""

from __future__ import annotations

from game.workshop.protocol import (
    INVALID_RESPONSE_MESSAGE,
    STATUS_OK,
    Response,
    SandboxError,
    format_flag,
    parse_flag,
    parse_integer,
)

NO_MOVE_NUMBER = 0
MAX_DESCRIPTION_LENGTH = 400
VALUE_COUNT = 2


class Diagnosis:
    """What happened at the bot's decision `move_number`, which counts from 1.

    `description` continues a prefix such as "step 14: ". With NO_MOVE_NUMBER, it is a sentence or is empty.
    `is_violation` is whether the game fails its lesson's move rule or syntax requirement.
    """

    def __init__(
        self, move_number: int = NO_MOVE_NUMBER, description: str = "", is_violation: bool = False
    ) -> None:
        self.move_number = move_number
        self.description = description
        self.is_violation = is_violation


def encode_diagnosis(diagnosis: Diagnosis) -> Response:
    values = [str(diagnosis.move_number), format_flag(diagnosis.is_violation)]
    return Response(STATUS_OK, values, payload=diagnosis.description)


def parse_diagnosis(response: Response) -> Diagnosis:
    """Validate an untrusted `response`, whose payload is the description."""
    if len(response.values) != VALUE_COUNT or len(response.payload) > MAX_DESCRIPTION_LENGTH:
        raise SandboxError(INVALID_RESPONSE_MESSAGE)
    move_number, violation_flag = response.values
    return Diagnosis(parse_integer(move_number), response.payload, parse_flag(violation_flag))
