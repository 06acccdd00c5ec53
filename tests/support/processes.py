"""The processes that a test has caused, known by the home folder that it gave them."""

import os
from contextlib import suppress
from pathlib import Path


def processes():
    """Their command lines, by id."""
    mark, found = f"HOME={os.environ['HOME']}".encode(), {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (folder / "environ").read_bytes().split(b"\0"):
                found[int(folder.name)] = (folder / "cmdline").read_text().split("\0")[:-1]
    return found


def serving():
    return [number for number, words in processes().items() if "server" in words]
