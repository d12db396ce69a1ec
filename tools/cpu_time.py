"""CPU time of child processes, for the benchmarks that measure a command."""

import resource


def get_child_cpu_seconds() -> float:
    """Return the user and system time of all descendants that have exited and been waited for."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
