"""Serves on standard input and output."""

import os
import sys
from typing import NoReturn

from deburr.server.factory import create_server


def serve() -> NoReturn:
    # The protocol gets private copies, so that no stray print or child process can disturb it.
    requests, responses = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    server = create_server()
    server.start_io(requests, responses)
    server.end_session()
    sys.stderr.flush()
    # A scan that is still running would delay the exit, and all that it writes is atomic.
    os._exit(0)
