"""Starts and stops a child interpreter that runs one of this package's modules."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).resolve().parents[3]
# Imports the package `game` from this project, and then lets no file beside it shadow a library.
BOOTSTRAP_CODE = """\
import sys
sys.path.insert(0, sys.argv.pop(1))
import game
sys.path.append(sys.path.pop(0))
from {module_name} import main
main()
"""


def start_module(module_name: str, working_directory: str | None = None) -> subprocess.Popen[bytes]:
    """Run `main()` of `module_name`, with pipes for stdin and stdout. Ctrl+C doesn't reach the process."""
    if sys.platform == "win32":
        creation_flags = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        creation_flags = 0
    return subprocess.Popen(
        # -P keeps the working directory off the import path.
        [sys.executable, "-P", "-c", BOOTSTRAP_CODE.format(module_name=module_name), str(PROJECT_DIRECTORY)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=working_directory,
        env={"PYTHONHASHSEED": "0", **os.environ},  # so that sets iterate in the same order in every process
        start_new_session=True,
        creationflags=creation_flags,
    )


def kill_process_tree(process: subprocess.Popen[bytes]) -> None:
    """Kill `process` and its process group. On Windows, a host's job object ends its descendants."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
