"""A Windows job object, which ends a process together with everything that it has started."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

assert sys.platform == "win32"

import win32api  # noqa: E402
import win32con  # noqa: E402
import win32job  # noqa: E402


@contextmanager
def running_in_job(suspended_pid: int) -> Iterator[None]:
    """Resumes the process. Its tree is killed when the block ends, or when deburr dies."""
    job = win32job.CreateJobObject(None, "")
    try:
        limits = win32job.QueryInformationJobObject(job, win32job.JobObjectExtendedLimitInformation)
        limits["BasicLimitInformation"]["LimitFlags"] |= win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        win32job.SetInformationJobObject(job, win32job.JobObjectExtendedLimitInformation, limits)
        process = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, suspended_pid)
        win32job.AssignProcessToJobObject(job, process)
        # `subprocess` has closed the thread's handle, which `ResumeThread` would need.
        ctypes.windll.ntdll.NtResumeProcess(ctypes.c_void_p(int(process)))
        yield
    finally:
        job.Close()
