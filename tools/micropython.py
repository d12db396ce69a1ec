"""Running Python source on the page's MicroPython build, under Node."""

import subprocess
from pathlib import Path

SCRIPT_PATH = Path(__file__).with_name("micropython.mjs")


def run_micropython(source: str) -> str:
    """Return what `source` prints. A form feed in it separates calls, between which garbage is collected."""
    process = subprocess.run(["node", SCRIPT_PATH], input=source, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stderr[-2000:]
    return process.stdout
