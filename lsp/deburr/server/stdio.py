"""Serves on standard input and output."""

import asyncio
import ctypes
import logging
import os
import platform
import re
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import BinaryIO, NoReturn

from pygls.io_ import StdoutWriter

from deburr.server.factory import DeburrServer

# Not anchored: after a body that was longer than its header said, the next header is still found.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,9})\s*$", re.IGNORECASE)
# The GIL's switch interval, kept short so that a scanning thread does not delay requests.
_SWITCH_SECONDS = 0.001
# From <malloc.h>.
_M_ARENA_MAX = -8
_THREADS = 32


def _bodies(stream: BinaryIO) -> Iterator[bytes]:
    length = None
    for line in stream:
        if header := _LENGTH.search(line):
            length = int(header[1])
        elif length is not None and not line.strip():
            yield stream.read(length)
            length = None


async def _serve(requests: BinaryIO, responses: BinaryIO) -> NoReturn:
    loop = asyncio.get_running_loop()
    server = DeburrServer()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    server.protocol.set_writer(StdoutWriter(responses))

    def read() -> None:
        with suppress(OSError):
            for body in _bodies(requests):
                loop.call_soon_threadsafe(server.protocol.receive, body)
        loop.call_soon_threadsafe(server.exited.set)

    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(server.exited.set))
    threading.Thread(target=read, daemon=True).start()
    try:
        await server.exited.wait()
    finally:
        server.end()
        sys.stderr.flush()
        # Exit at once. A running scan would delay it, and all its writes are atomic.
        os._exit(0 if server.protocol.shut_down else 1)


def serve() -> NoReturn:
    # The protocol gets private copies, so that no stray print or child process can disturb it.
    requests = os.fdopen(os.dup(0), "rb")
    responses = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # pygls warns whenever a cancel arrives after its request was answered.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    sys.setswitchinterval(_SWITCH_SECONDS)
    _share_one_heap()
    asyncio.run(_serve(requests, responses))


def _share_one_heap() -> None:
    """By default glibc gives each thread a heap, and what one frees the others can't use."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
