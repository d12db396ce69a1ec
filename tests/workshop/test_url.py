"""Workshop routes: round trips of code, and rejection of invalid input."""

import base64

import pytest

from game.core.encoding import encode_base64
from game.core.errors import BadInput
from game.workshop.source_text import MAX_CODE_LENGTH
from tests.workshop.document_helpers import edit_code, open_document
from tools.memory_store import MemoryStore


@pytest.mark.parametrize("code", ["# ok?", "# why?", "# what?", "é🐍 ¿", "", "\ufeffa\r\nb\r\n"])
@pytest.mark.parametrize("suffix", ["", ".", ")", "_"])
def test_shared_code_survives_trailing_punctuation(code, suffix):
    expected_code = code.lstrip("\ufeff").replace("\r", "")
    original = edit_code(open_document(MemoryStore(), "snake?mode=maze&maze=mill"), code)
    copy = open_document(MemoryStore(), original.format_share_route() + suffix)
    assert (copy.code, copy.setup.format_link()) == (expected_code, original.setup.format_link())
    if suffix != "_":  # without a checksum, it is indistinguishable from a base64 digit
        padded_digits = base64.urlsafe_b64encode(code.encode()).decode()
        for digits in (padded_digits, padded_digits.rstrip("="), padded_digits.replace("=", "%3D")):
            assert (
                open_document(MemoryStore(), f"snake?mode=walls&code={digits}{suffix}").code == expected_code
            )


@pytest.mark.parametrize(
    ("route", "expected_message"),
    [
        ("pong", "no workshop for “pong”"),
        ("snake?mode=sprint", "no Snake mode"),
        ("snake?size=2x2", "size=2x2"),
        ("tetris?lesson=4", "from 1 to 3"),
        ("snake?code=abcde", "damaged"),
        ("snake?code=_-_-", "damaged"),
        pytest.param(
            "snake?code=" + encode_base64("x" * (MAX_CODE_LENGTH + 1)), "50,000 characters", id="long"
        ),
        pytest.param("snake?code=" + "A" * 2_000_000, "50,000 characters", id="huge"),
    ],
)
def test_invalid_route_raises_bad_input(route, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        open_document(MemoryStore(), route)


def test_truncated_link_is_rejected():
    document = open_document(MemoryStore(), "snake?mode=maze&maze=mill&seed=3")
    route = edit_code(document, "def bot(board):\n    return 'up'\n").format_share_route()
    for length in range(len("workshop/snake?crc="), len(route)):
        with pytest.raises(BadInput, match="cut short"):
            open_document(MemoryStore(), route[:length])


def test_truncated_link_without_a_checksum_opens_with_a_warning():
    digits = encode_base64("def bot(board):\n    return 'up'\n")
    assert open_document(MemoryStore(), "snake?code=" + digits).link_warning == ""
    assert "cut short" in open_document(MemoryStore(), "snake?code=" + digits[:20]).link_warning


def test_lesson_id_may_be_percent_encoded():
    assert open_document(MemoryStore(), "snake?lesson=basics%2D2%20&mode=walls").lesson.id == "basics-2"


def test_parameter_with_two_values_is_refused():
    with pytest.raises(BadInput, match="two different values"):
        open_document(MemoryStore(), "snake?code=YQo&code=Ygo")
