"""Markdown tables for the output of benchmarks."""

from collections.abc import Sequence


def format_markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """Format `rows` as a Markdown table, with the first as its header."""
    widths = [max(len(cell) for cell in column) for column in zip(*rows)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
