"""Finding the browser for the tests and benchmarks."""

import os
import shutil

CHROMIUM_VARIABLE = "ARCADE_CHROMIUM"
EXECUTABLE_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


def find_chromium() -> str | None:
    """Return the Chromium that ARCADE_CHROMIUM names, else one on PATH, else None for Playwright's own."""
    if configured := os.environ.get(CHROMIUM_VARIABLE):
        if path := shutil.which(configured):
            return path
        raise SystemExit(
            f"{CHROMIUM_VARIABLE} is {configured}, which is not a program. Correct it, or unset it."
        )
    return next(filter(None, map(shutil.which, EXECUTABLE_NAMES)), None)
