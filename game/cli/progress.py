"""Reports on stderr how many games have finished."""

import sys
import time

TERMINAL_INTERVAL_SECONDS = 0.1
LOG_INTERVAL_SECONDS = 5
MAX_LINE_LENGTH = 40


class ProgressReporter:
    """Overwrites one line on a terminal. Elsewhere, it prints a new line every few seconds."""

    def __init__(self, total_count: int) -> None:
        self.total_count = total_count
        self.is_terminal = sys.stderr.isatty()
        self.interval_seconds = TERMINAL_INTERVAL_SECONDS if self.is_terminal else LOG_INTERVAL_SECONDS
        self.next_report_time = 0.0
        if self.is_terminal:
            self.report_progress(0)

    def report_progress(self, finished_count: int) -> None:
        if time.monotonic() >= self.next_report_time or finished_count == self.total_count:
            self.next_report_time = time.monotonic() + self.interval_seconds
            line = f"{finished_count:,} of {self.total_count:,} games"
            print(line, end="\r" if self.is_terminal else "\n", file=sys.stderr, flush=True)

    def clear_line(self) -> None:
        if self.is_terminal:
            print(" " * MAX_LINE_LENGTH, end="\r", file=sys.stderr, flush=True)
