"""Validation and normalization of external text, and the percent, UTF-8 and base64 codecs."""

from __future__ import annotations

from game.core.errors import BadInput, format_excerpt

BASE64_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
BASE64_VALUES = {digit: value for value, digit in enumerate(BASE64_ALPHABET)}
UNRESERVED_BYTES = BASE64_ALPHABET + b".~"
# The UTF-8 lead bytes that restrict the byte after them, with its inclusive range.
UTF8_SECOND_BYTE_RANGES = {0xE0: (0xA0, 0xBF), 0xED: (0x80, 0x9F), 0xF0: (0x90, 0xBF), 0xF4: (0x80, 0x8F)}
HEX_DIGITS = b"0123456789abcdefABCDEF"
# Editors and chat programs insert these into long words: special spaces, joiners and direction marks.
INVISIBLE_CHARACTERS = "\ufeff\u200b\u200c\u200d\u2060\xad\xa0\u202f\u200e\u200f\u061c"
INVISIBLE_CHARACTERS += "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
PUNCTUATION = " \t\r\n.,;:!?…\"'`“”‘’„«»‹›()[]{}<>*_~|/—–。，！？、）」"
MAX_TRAILING_PUNCTUATION_LENGTH = 200
DOUBLE_ESCAPE_LENGTH = len("%2529")


def is_decimal_integer(text: str, max_digit_count: int = 15) -> bool:
    """Return whether `text` consists of ASCII digits. `int` alone would accept "0x10", "1_0" and "٣"."""
    return 0 < len(text) <= max_digit_count and not text.strip("0123456789")


def is_signed_integer(text: str) -> bool:
    """Return whether `text` is a decimal integer with at most one leading minus sign."""
    return is_decimal_integer(text[1:] if text.startswith("-") else text)


def is_lowercase_hex(text: str, digit_count: int) -> bool:
    """Return whether `text` is exactly `digit_count` lowercase hexadecimal digits."""
    return len(text) == digit_count and not text.strip("0123456789abcdef")


def remove_whitespace(text: str) -> str:
    """Return `text` without whitespace and `INVISIBLE_CHARACTERS`. Raise BadInput for a lone surrogate."""
    try:
        text.encode()
    except UnicodeError:  # JSON and command lines can contain a lone surrogate
        raise BadInput("The text holds a broken character.")
    for character in INVISIBLE_CHARACTERS:
        text = text.replace(character, "")
    return "".join(text.split())


def strip_trailing_punctuation(link: str) -> str:
    """Return `link` without trailing punctuation, which may be percent-encoded once or twice."""
    tail = link[-MAX_TRAILING_PUNCTUATION_LENGTH:]
    characters = PUNCTUATION + INVISIBLE_CHARACTERS
    if not tail or (tail[-1] not in characters and "%" not in tail[-DOUBLE_ESCAPE_LENGTH:]):
        return link
    escapes = [percent_encode(character) for character in characters]
    suffixes = list(characters) + escapes + [percent_encode(escape) for escape in escapes]
    head = link[: len(link) - len(tail)]
    while matches := [
        suffix for suffix in suffixes if tail.upper().endswith(suffix) or tail.endswith(suffix)
    ]:
        tail = tail[: -len(matches[0])]
    return head + tail


def percent_encode(text: str) -> str:
    """Percent-encode every UTF-8 byte of `text` that is not an unreserved URL character."""
    return "".join(
        [chr(byte) if bytes([byte]) in UNRESERVED_BYTES else f"%{byte:02X}" for byte in text.encode()]
    )


def percent_decode(text: str) -> str:
    """Decode the percent escapes in `text`, keeping any other "%". Raise BadInput for invalid UTF-8."""
    if "%" not in text:
        return text
    try:
        parts = text.encode().split(b"%")
        for index in range(1, len(parts)):
            part = parts[index]
            is_escape = len(part) >= 2 and not part[:2].strip(HEX_DIGITS)
            parts[index] = bytes([int(part[:2].decode(), 16)]) + part[2:] if is_escape else b"%" + part
        return decode_utf8(b"".join(parts))
    except UnicodeError:
        raise BadInput(f"The percent-encoding in {format_excerpt(text)} is broken.")


def parse_dimensions(text: str) -> tuple[int, int]:
    """Return the width and height in `text`, such as "12x10", or (0, 0) if it is malformed."""
    width, _, height = remove_whitespace(text).lower().replace("×", "x").partition("x")
    return (int(width), int(height)) if is_decimal_integer(width) and is_decimal_integer(height) else (0, 0)


def decode_utf8(data: bytes | bytearray) -> str:
    """Decode `data` or raise UnicodeError. MicroPython alone accepts surrogates and overlong sequences."""
    text = data.decode()
    if len(text) < len(data):  # not ASCII
        for index in range(len(data) - 1):
            lead = data[index]
            if lead >= 0xC0:
                minimum, maximum = UTF8_SECOND_BYTE_RANGES.get(lead, (0x80, 0xBF))
                if not (0xC2 <= lead <= 0xF4 and minimum <= data[index + 1] <= maximum):
                    raise UnicodeError(f"Invalid UTF-8 sequence at byte {index}.")
    return text


def encode_base64(text: str) -> str:
    """Encode `text` as UTF-8 in the URL-safe alphabet, without padding.

    The page's `binascii` is written in Python, and its encoder allocates quadratic memory.
    """
    data = text.encode()
    digits = bytearray((len(data) * 4 + 2) // 3)
    bits = 0
    bit_count = 0
    index = 0
    for byte in data:
        bits = (bits & 0xF) << 8 | byte
        bit_count += 8
        while bit_count >= 6:
            bit_count -= 6
            digits[index] = BASE64_ALPHABET[bits >> bit_count & 0x3F]
            index += 1
    if bit_count:
        digits[index] = BASE64_ALPHABET[bits << (6 - bit_count) & 0x3F]
    return digits.decode()


def decode_base64(text: str) -> str | None:
    """Invert `encode_base64`. Return None if `text` is not unpadded URL-safe base64 of valid UTF-8."""
    if len(text) % 4 == 1:
        return None
    try:
        digits = text.encode()
        data = bytearray(len(digits) * 3 // 4)
        bits = 0
        bit_count = 0
        index = 0
        for digit in digits:
            bits = (bits & 0x3F) << 6 | BASE64_VALUES[digit]
            bit_count += 6
            if bit_count >= 8:
                bit_count -= 8
                data[index] = bits >> bit_count & 0xFF
                index += 1
        return decode_utf8(data)
    except (KeyError, UnicodeError):
        return None
