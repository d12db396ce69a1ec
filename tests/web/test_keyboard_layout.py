"""Key labels and layout guessing, under CPython."""

import pytest

from game.web.input.keyboard_layout import AZERTY, QWERTY, QWERTZ, format_key_code, guess_layout


@pytest.mark.parametrize(
    ("language", "observed_labels", "expected"),
    [
        ("fr-FR", {}, AZERTY),
        ("fr-CA", {}, QWERTY),
        ("de-AT", {}, QWERTZ),
        ("en-US", {"KeyA": "Q"}, AZERTY),
        ("fr-FR", {"KeyA": "A"}, QWERTY),
        ("de-DE", {"KeyZ": "Я"}, QWERTY),
    ],
)
def test_guess_layout_prefers_observed_labels_to_the_language(language, observed_labels, expected):
    assert guess_layout(language, observed_labels) is expected


def test_format_key_code_abbreviates_keys_and_names_gamepad_buttons():
    expected = {
        "KeyZ": "Z",
        "Numpad4": "Num 4",
        "ControlLeft": "L Ctrl",
        "ArrowLeft": "←",
        "BracketLeft": "BracketLeft",
        "Pad9": "Pad Start",
        "Pad99": "Pad99",
    }
    assert {code: format_key_code(code) for code in expected} == expected
