"""`python supervisor.py COMMAND...` runs a program, and kills all its processes when standard input closes.

A killed parent cannot clean up its children, but its pipes do close. So this process sits between parent and
program: it forwards standard input, and when that ends or the program exits, it kills every descendant.
"""

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

GRACE_PERIOD_SECONDS = 0.3  # for the program to exit after its input has ended
READ_SIZE_BYTES = 1 << 16
# The exit codes that shells use.
CANNOT_EXECUTE_EXIT_CODE = 126
SIGNAL_EXIT_CODE_BASE = 128
PR_SET_CHILD_SUBREAPER = 36  # the Linux prctl option that reparents orphaned descendants to this process


def kill_process_group(process: subprocess.Popen[bytes]) -> None:
    """Kill the process group of `process` or, on Windows, its process tree."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)


def find_child_pids() -> list[int]:
    """Return the IDs of this process's children. Linux only."""
    child_pids = []
    for status_path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{os.getpid()}\n".encode() in status_path.read_bytes():
                child_pids.append(int(status_path.parent.name))
    return child_pids


def kill_orphans() -> None:
    """Kill the descendants that left the process group. Each kill reparents more of them to this process."""
    while orphan_pids := find_child_pids():
        for pid in orphan_pids:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def read_input(process: subprocess.Popen[bytes], input_queue: SimpleQueue[bytes]) -> None:
    """Put standard input on `input_queue`, and stop `process` at its end.

    The queue is unbounded, so the end of input is detected even if `process` does not read.
    """
    while chunk := os.read(sys.stdin.fileno(), READ_SIZE_BYTES):
        input_queue.put(chunk)
    with suppress(subprocess.TimeoutExpired):
        process.wait(GRACE_PERIOD_SECONDS)
    kill_process_group(process)


def forward_input(process: subprocess.Popen[bytes], input_queue: SimpleQueue[bytes]) -> None:
    """Write the chunks of `input_queue` to `process` until its pipe breaks."""
    with suppress(OSError):
        while process.stdin:
            process.stdin.write(input_queue.get())
            process.stdin.flush()


def run_supervised(command: list[str]) -> int:
    """Run `command` until it exits, kill its descendants, and return its exit code as a shell would."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}.", file=sys.stderr, flush=True)
        return CANNOT_EXECUTE_EXIT_CODE
    signal.signal(signal.SIGTERM, lambda *_: kill_process_group(process))
    input_queue: SimpleQueue[bytes] = SimpleQueue()
    for thread_target in (read_input, forward_input):
        Thread(target=thread_target, args=(process, input_queue), daemon=True).start()
    return_code = process.wait()  # the negated signal number, if a signal ended it
    kill_process_group(process)
    if sys.platform == "linux":
        kill_orphans()
    return return_code if return_code >= 0 else SIGNAL_EXIT_CODE_BASE - return_code


if __name__ == "__main__":
    os._exit(run_supervised(sys.argv[1:]))  # does not wait for threads that are blocked on a pipe
