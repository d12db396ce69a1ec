"""The debugger's payloads are untrusted input."""

import pytest

from game.workshop.debug_protocol import format_step, parse_step
from game.workshop.protocol import SandboxError

STEP = "step\tline\t3\t9\t12"
SCOPE = STEP + "\nscope\tVariables in bot()"
PAYLOADS = [
    STEP,
    SCOPE + "\nvariable\ttodo\t1\t1\t3,14\t[(3, 0), (4, 1)]\nscope\tGlobal variables\nhighlight\tred\t1,20",
    SCOPE + "\nvariable\té\t0\t0\t\t'<b>'\nhighlight\t#ff8800\t5\nhighlight\tgold\t6,7",
]


@pytest.mark.parametrize("payload", PAYLOADS)
def test_valid_step_round_trips(payload):
    assert format_step(parse_step(payload)) == payload


@pytest.mark.parametrize(
    "payload",
    [
        "",
        "step\tline\t9\t9\t1",
        "step\tcall\t0\t9\t1",
        "step\tline\t0\t999999999\t1",
        STEP + "\n" + STEP,
        STEP + "\nvariable\ta\t0\t0\t\t1",
        SCOPE + "\nvariable\ta\t2\t0\t\t1",
        SCOPE + "\nvariable\ta\t0\t0\t\t" + "x" * 1001,
        SCOPE + "\nvariable\ta\t0\t0\t\t1" * 61,
        SCOPE + "\nvariable\ta\t0\t1\t1\t1" * 5,
        SCOPE + "\nscope\ta" * 8,
        STEP + "\nhighlight\tred;background:url(a)\t1",
        STEP + "\nhighlight\tred\t-1",
        STEP + "\nhighlight\tred\t4096",
        STEP + "\nhighlight\tred\t1\nscope\ta",
        STEP + ("\nhighlight\tred\t" + "1," * 3000 + "1") * 2,
        STEP + "\nhighlight\tred\t1" * 256,
    ],
    ids=lambda payload: repr(payload[-30:]),
)
def test_invalid_step_is_rejected(payload):
    with pytest.raises(SandboxError):
        parse_step(payload)
