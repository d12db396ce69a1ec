"""Base64 and workshop links at the size limit, on the page's MicroPython."""

import base64
import random

import pytest

from game.core.encoding import decode_base64, encode_base64
from tools.micropython import run_micropython

# Garbage is collected only between calls from JavaScript, so `mem_alloc` counts every allocation of a call.
ROUND_TRIP_SOURCE = """
import gc
from game.core.encoding import decode_base64, encode_base64
code = CHARACTER * COUNT
\fbefore = gc.mem_alloc()
digits = encode_base64(code)
print(gc.mem_alloc() - before)
\fbefore = gc.mem_alloc()
assert decode_base64(digits) == code
print(gc.mem_alloc() - before)
"""


@pytest.mark.parametrize(("character", "count"), [("x", 2_000), ("x", 50_000), ("🐍", 50_000)])
def test_base64_allocates_linear_memory_on_micropython(character, count):
    source = ROUND_TRIP_SOURCE.replace("CHARACTER", f"'{character}'").replace("COUNT", str(count))
    encode_bytes, decode_bytes = map(int, run_micropython(source).split())
    input_bytes = len(character.encode()) * count
    assert 0 < encode_bytes < 10 * input_bytes
    assert 0 < decode_bytes < 10 * input_bytes


def test_both_interpreters_accept_the_same_utf8():
    sequences = [
        bytes([lead, second]) for lead in range(0xC0, 0x100) for second in (0x80, 0x8F, 0x90, 0x9F, 0xA0)
    ]
    sequences = [sequence + b"\x80" * count for sequence in sequences for count in range(3)]
    encoded = [base64.urlsafe_b64encode(sequence).decode().rstrip("=") for sequence in sequences]
    source = f"from game.core.encoding import *\nfor d in {encoded}: print(decode_base64(d) != None)"
    expected = [str(sequence.decode(errors="ignore").encode() == sequence) for sequence in sequences]
    assert run_micropython(source).split() == expected
    assert [str(decode_base64(digits) is not None) for digits in encoded] == expected


def test_base64_matches_the_standard_library():
    generator = random.Random(1)
    for length in range(200):
        text = "".join(generator.choices("a?>~\n\0é¿€🐍", k=length))
        expected = base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")
        assert encode_base64(text) == expected
        assert decode_base64(expected) == text


@pytest.mark.parametrize(
    "digits", ["A", "YWJjZ", "YQ==", "Y+Jj", "YW j", "YWé", "_-_-", "YW\ud800j"], ids=ascii
)
def test_decode_base64_rejects_invalid_input(digits):
    assert decode_base64(digits) is None
