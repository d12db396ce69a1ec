"""Limits the memory of the current process, by the means that each platform has."""

import os
import sys

OUT_OF_MEMORY_EXIT_CODE = 86

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
    JOB_OBJECT_LIMIT_JOB_MEMORY = 0x200
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000

    class BasicLimitInformation(ctypes.Structure):
        _fields_ = (
            ("PerProcessUserTimeLimit", ctypes.c_int64),
            ("PerJobUserTimeLimit", ctypes.c_int64),
            ("LimitFlags", wintypes.DWORD),
            ("MinimumWorkingSetSize", ctypes.c_size_t),
            ("MaximumWorkingSetSize", ctypes.c_size_t),
            ("ActiveProcessLimit", wintypes.DWORD),
            ("Affinity", ctypes.c_size_t),
            ("PriorityClass", wintypes.DWORD),
            ("SchedulingClass", wintypes.DWORD),
        )

    class ExtendedLimitInformation(ctypes.Structure):
        _fields_ = (
            ("BasicLimitInformation", BasicLimitInformation),
            ("IoInfo", ctypes.c_uint64 * 6),
            ("ProcessMemoryLimit", ctypes.c_size_t),
            ("JobMemoryLimit", ctypes.c_size_t),
            ("PeakProcessMemoryUsed", ctypes.c_size_t),
            ("PeakJobMemoryUsed", ctypes.c_size_t),
        )

    def limit_memory(byte_count: int) -> None:
        """Join a new job object, so that allocations past `byte_count` fail and descendants end with it."""
        kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel32.CreateJobObjectW.restype = wintypes.HANDLE
        kernel32.GetCurrentProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel32.CreateJobObjectW(None, None))
        limits = ExtendedLimitInformation(JobMemoryLimit=byte_count)
        limits.BasicLimitInformation.LimitFlags = (
            JOB_OBJECT_LIMIT_JOB_MEMORY | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        )
        if not (
            kernel32.SetInformationJobObject(
                job, JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
            and kernel32.AssignProcessToJobObject(job, wintypes.HANDLE(kernel32.GetCurrentProcess()))
        ):
            raise ctypes.WinError(ctypes.get_last_error())

elif sys.platform == "darwin":
    import resource
    import threading
    import time

    POLL_INTERVAL_SECONDS = 0.02

    def monitor_resident_size(byte_count: int) -> None:
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss <= byte_count:  # in bytes, on macOS
            time.sleep(POLL_INTERVAL_SECONDS)
        os._exit(OUT_OF_MEMORY_EXIT_CODE)

    def limit_memory(byte_count: int) -> None:
        """Exit once the resident size passes `byte_count`. macOS doesn't enforce RLIMIT_DATA for mmap."""
        threading.Thread(target=monitor_resident_size, args=(byte_count,), daemon=True).start()

else:
    import resource

    def limit_memory(byte_count: int) -> None:
        """Make allocations past `byte_count` fail. A lower limit that the process inherited stays."""
        inherited_limit, _ = resource.getrlimit(resource.RLIMIT_DATA)
        if inherited_limit == resource.RLIM_INFINITY or byte_count < inherited_limit:
            resource.setrlimit(resource.RLIMIT_DATA, (byte_count, byte_count))
        # OpenBLAS reserves a buffer for each core, which would count against the limit.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
