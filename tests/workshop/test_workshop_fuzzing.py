"""Fuzzing of the workshop's route and of the sandbox's responses: what is accepted, and what is not."""

import random
import re

import pytest

from game.core.errors import BadInput
from game.workshop.course_catalog import COURSES
from game.workshop.debug_protocol import (
    MAX_CELL_COUNT,
    format_highlights,
    format_step,
    parse_highlights,
    parse_step,
)
from game.workshop.diagnosis import encode_diagnosis, parse_diagnosis
from game.workshop.protocol import (
    STATUS_OK,
    SandboxError,
    check_status,
    format_response,
    parse_game_result,
    parse_inputs,
    parse_response,
)
from game.workshop.url import format_code_route
from tests.workshop.document_helpers import open_document
from tests.workshop.test_debug_protocol import PAYLOADS
from tools.fuzzing import MUTATION_TOKENS, generate_accepted, generate_mutations, scale_count
from tools.memory_store import MemoryStore

CODE = "def bot(board):\n    return 'up'  # é\n"
ACTIONS = ["left", "-left", "drop"]


def open_route(route):
    return open_document(MemoryStore(), route)


def get_contents(document):
    return document.code, document.lesson, document.setup.values


def test_valid_route_gives_its_code_name_lesson_and_setup():
    rng = random.Random(0)
    for _ in range(scale_count(100)):
        lesson = rng.choice(rng.choice(COURSES).lessons)
        setup = lesson.create_setup().replace_values(seed=rng.randrange(100))
        code = "# " + "".join(rng.choices(MUTATION_TOKENS, k=rng.randrange(9)))
        name = "".join(rng.choices("aZ&=#%._é😀", k=rng.randint(1, 40)))
        document = open_route(format_code_route(setup, lesson, code, name) + rng.choice(["", ".", ")"]))
        assert (document.name, *get_contents(document)) == (name, code, lesson, setup.values)


def test_accepted_route_has_the_original_code_and_round_trips():
    lesson = COURSES[0].lessons[0]
    samples = [
        format_code_route(lesson.create_setup(), lesson, CODE, "Zoë%"),
        "tetris?mode=dig&draft=a&lesson=2",
    ]
    routes = [*generate_mutations(samples, scale_count(500)), "snake?code=YQo&name=a%E2%80%AEb%7F"]
    for route, document in generate_accepted(open_route, routes, BadInput):
        assert document.setup.is_bot_only()
        assert re.fullmatch(r'[^~/\\:*?"<>|]{1,40}', document.name) and document.name.isprintable()
        assert document.code == CODE or "?crc=" not in route
        assert get_contents(open_route(document.format_share_route())) == get_contents(document)


def remove_leading_zeros(text):
    return re.sub("[0-9]+", lambda match: str(int(match[0])), text)


@pytest.mark.parametrize(
    ("parse", "format_payload", "samples"),
    [
        (parse_step, format_step, PAYLOADS),
        (
            parse_highlights,
            format_highlights,
            ["highlight\tred\t1,2\nhighlight\t#abc\t30", "highlight\tgold\t100,200,300"],
        ),
    ],
)
def test_accepted_debug_payload_is_within_the_limits_and_round_trips(parse, format_payload, samples):
    for payload, result in generate_accepted(
        parse, generate_mutations(samples, scale_count(1000)), SandboxError
    ):
        assert remove_leading_zeros(format_payload(result)) == remove_leading_zeros(payload)
        for highlight in result.highlights if parse is parse_step else result:
            assert re.fullmatch("[a-z]+|#[0-9a-f]{3}|#[0-9a-f]{6}", highlight.color)
            assert all(0 <= index < MAX_CELL_COUNT for index in highlight.cell_indexes)


def reformat_inputs(response):
    inputs = parse_inputs(response.values, ACTIONS)
    delays = [delay_ms for delay_ms, _ in inputs]
    assert delays == sorted(delays) and 0 < delays[-1] <= 5000
    assert {action for _, action in inputs} <= {"", *ACTIONS}
    return [text for delay_ms, action in inputs for text in (str(delay_ms), action or ".")]


def reformat_game_result(response):
    result = parse_game_result(response.values, 0)
    return [str(int(value)) for value in (result.won, result.drawn, result.score, result.count, result.time)]


def reformat_diagnosis(response):
    return encode_diagnosis(parse_diagnosis(response)).values


@pytest.mark.parametrize(
    ("reformat_values", "values_text"),
    [
        (reformat_inputs, "0 left 16 -left 40 . 900 drop"),
        (reformat_game_result, "1 0 250 31 9000"),
        (reformat_diagnosis, "14 1"),
    ],
)
def test_accepted_response_round_trips(reformat_values, values_text):
    def reformat(text):
        response = parse_response(text)
        check_status(response, [STATUS_OK])
        response.values = reformat_values(response)
        return format_response(response)

    sample = f"ok\f{values_text}\f\fpayload\foutput"
    assert reformat(sample) == sample
    for text, result in generate_accepted(
        reformat, generate_mutations([sample], scale_count(600)), SandboxError
    ):
        assert remove_leading_zeros(result) == remove_leading_zeros(text)
