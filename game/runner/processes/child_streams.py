"""The child's end of the pipes from launcher.py."""

import os
import sys
from typing import BinaryIO, NamedTuple

STDIN_DESCRIPTOR = 0
STDOUT_DESCRIPTOR = 1
STDERR_DESCRIPTOR = 2


class ParentPipes(NamedTuple):
    reader: BinaryIO
    writer: BinaryIO


def detach_parent_pipes() -> ParentPipes:
    """Move the pipes to private descriptors. Afterwards stdin is empty, and stdout writes to stderr."""
    pipes = ParentPipes(os.fdopen(os.dup(STDIN_DESCRIPTOR), "rb"), os.fdopen(os.dup(STDOUT_DESCRIPTOR), "wb"))
    with open(os.devnull, "rb") as empty_file:
        os.dup2(empty_file.fileno(), STDIN_DESCRIPTOR)
    os.dup2(STDERR_DESCRIPTOR, STDOUT_DESCRIPTOR)
    sys.stdout = sys.stderr
    return pipes
