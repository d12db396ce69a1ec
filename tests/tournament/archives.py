"""Builds zip archives in memory."""

import io
from zipfile import ZIP_DEFLATED, ZipFile


def create_zip(contents_by_path, compression=ZIP_DEFLATED):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", compression) as archive:
        for path, content in contents_by_path.items():
            archive.writestr(path, content)
    return buffer.getvalue()
