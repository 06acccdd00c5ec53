"""The `deburr` command."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from deburr.cli.arguments import parse
from deburr.cli.exit_status import ExitStatus
from deburr.cli.terminal import printable, printable_lines
from deburr.core.errors import DeburrError


class _PlainLog(logging.Formatter):
    """Escapes control characters, since a message may contain a file name."""

    def format(self, record: logging.LogRecord) -> str:
        return printable_lines(super().format(record))


def main(argv: Sequence[str] | None = None) -> int:
    # A scan allocates millions of acyclic objects, so frequent collection would be wasted.
    gc.set_threshold(100_000, 50, 100)
    # For the same reason, the collection at exit is skipped.
    atexit.register(gc.freeze)
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainLog("deburr: %(message)s"))
    logging.basicConfig(handlers=[handler])
    # On Windows, Python would write a pipe in a legacy code page.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace", line_buffering=True)
    try:
        arguments = parse(argv)
        status: int = arguments.function(arguments)
        return status
    except BrokenPipeError:
        # The reader has closed the pipe, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitStatus.OK
    except (DeburrError, OSError) as error:
        print(f"deburr: {printable(' '.join(str(error).splitlines()))}", file=sys.stderr)
        return ExitStatus.USAGE_ERROR
    except KeyboardInterrupt:
        return ExitStatus.INTERRUPTED
