"""The processes that a test has caused, known by the home folder that it gave them."""

import os
from contextlib import suppress

import psutil

from support.platforms import WINDOWS


def processes():
    """Their command lines, by id."""
    found = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and process.environ().get("HOME") == os.environ["HOME"]:
                found[process.pid] = process.cmdline()
    return found


def serving():
    return [number for number, words in processes().items() if "server" in words]


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill(launched):
    """On Windows, `deburr.exe` only launches the interpreter, which would briefly outlive it."""
    children = psutil.Process(launched.pid).children() if WINDOWS else []
    for child in children:
        child.kill()
        child.wait()
    launched.kill()
