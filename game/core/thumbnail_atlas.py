"""A text table of thumbnails, with one column for each mode: its name, then its rows."""

from __future__ import annotations


def read_atlas_rows(atlas: str, mode_name: str) -> list[str]:
    """Return the rows of the thumbnail of `mode_name`, or an empty list if `atlas` has none."""
    mode_names, *rows = [line.split() for line in atlas.strip().split("\n")]
    if mode_name not in mode_names:
        return []
    column_index = mode_names.index(mode_name)
    return [row[column_index] for row in rows]
