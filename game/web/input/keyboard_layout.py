"""Labels for key codes, and a guess at the layout where the browser doesn't report it. No browser is used."""

from __future__ import annotations

GAMEPAD_BUTTON_LABELS = "A B X Y LB RB LT RT Back Start LS RS ↑ ↓ ← → Home".split()
SYMBOL_LABELS = {
    "ArrowLeft": "←",
    "ArrowUp": "↑",
    "ArrowRight": "→",
    "ArrowDown": "↓",
    "Escape": "Esc",
    "Backspace": "⌫",
    "Comma": ",",
    "Period": ".",
    "Slash": "/",
}
# A layout lists the labels that differ from QWERTY's.
QWERTY: dict[str, str] = {}
QWERTZ = {"KeyZ": "Y", "KeyY": "Z"}
AZERTY = {"KeyQ": "A", "KeyA": "Q", "KeyW": "Z", "KeyZ": "W", "KeyM": ",", "Semicolon": "M"}
LAYOUTS_BY_LANGUAGE = {"fr-ca": QWERTY, "fr-ch": QWERTZ, "nl-be": AZERTY, "fr": AZERTY}
LAYOUTS_BY_LANGUAGE.update({language: QWERTZ for language in ("de", "cs", "sk", "hu", "hr", "sl")})
DISTINGUISHING_CODES = ("KeyQ", "KeyA", "KeyW", "KeyZ", "KeyY", "KeyM")


def guess_layout(language: str, observed_labels: dict[str, str]) -> dict[str, str]:
    """Return a layout that agrees with `observed_labels`, preferring that of the BCP 47 tag `language`."""
    language = language.lower()
    preferred_layout = LAYOUTS_BY_LANGUAGE.get(language, LAYOUTS_BY_LANGUAGE.get(language[:2], QWERTY))
    codes = [code for code in DISTINGUISHING_CODES if code in observed_labels]
    for layout in (preferred_layout, QWERTY, QWERTZ, AZERTY):
        if all([layout.get(code, format_key_code(code)) == observed_labels[code] for code in codes]):
            return layout
    return QWERTY


def format_key_code(code: str) -> str:
    """Return the QWERTY label of a `KeyboardEvent.code`, or the label of a gamepad code such as "Pad0"."""
    if code in SYMBOL_LABELS:
        return SYMBOL_LABELS[code]
    if code.startswith("Pad"):
        digits = code[len("Pad") :]
        if digits.isdigit() and int(digits) < len(GAMEPAD_BUTTON_LABELS):
            return "Pad " + GAMEPAD_BUTTON_LABELS[int(digits)]
    for side in ("Left", "Right"):
        if code.endswith(side) and not code.startswith("Bracket"):
            return side[0] + " " + code[: -len(side)].replace("Control", "Ctrl")
    return code.replace("Key", "").replace("Digit", "").replace("Numpad", "Num ")
