"""Serves on standard input and output."""

import asyncio
import logging
import os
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
# How long a request may wait each time that a scan's thread has the interpreter.
_SWITCH_SECONDS = 0.001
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
    loop, server = asyncio.get_running_loop(), DeburrServer()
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
        # A scan that is still running would delay the exit, and all that it writes is atomic.
        os._exit(0 if server.protocol.shut_down else 1)


def serve() -> NoReturn:
    # The protocol gets private copies, so that no stray print or child process can disturb it.
    requests, responses = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # It warns of every cancel that crosses its answer.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    sys.setswitchinterval(_SWITCH_SECONDS)
    asyncio.run(_serve(requests, responses))
