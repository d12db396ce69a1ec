"""Number formatting in integer arithmetic, because CPython and MicroPython print floats differently."""

from __future__ import annotations


def format_duration(duration_ms: int, decimal_count: int = 3) -> str:
    """Format `duration_ms` as in "1:07.250", truncated to `decimal_count` decimals. Negative counts as 0."""
    total_seconds, milliseconds = divmod(max(duration_ms, 0), 1000)
    fraction = f".{milliseconds:03d}"[: decimal_count + 1] if decimal_count else ""
    return f"{total_seconds // 60}:{total_seconds % 60:02d}{fraction}"


def format_ratio(numerator: int, denominator: int) -> str:
    """Format the quotient, rounded half up to two decimals. It is "0.00" unless `denominator` is positive."""
    hundredths = (numerator * 200 + denominator) // (2 * denominator) if denominator > 0 else 0
    return f"{hundredths // 100}.{hundredths % 100:02d}"


def format_count(count: int, noun: str) -> str:
    """Format `count` with the singular `noun` or its regular plural, as in "1 row" and "2 rows"."""
    return f"{count} {noun}" if count == 1 else f"{count:,} {noun}s"
