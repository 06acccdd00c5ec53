"""Runs one of the project's own commands, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from deburr.schema.stop import Stop

_POLL_SECONDS = 0.05


def run_shell(
    command: str,
    folder: Path,
    outputs: tuple[IO[bytes], IO[bytes]],
    minutes: float,
    stop: Stop | None,
) -> int | None:
    """Its exit status, or None if time ran out. `outputs` are files for stdout and stderr."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
    process = subprocess.Popen(
        command,
        shell=True,
        cwd=folder,
        # Bytecode is matched to its source by size and second, and two attempts can share both.
        env={**kept, "PYTHONDONTWRITEBYTECODE": "1"},
        stdin=subprocess.DEVNULL,
        stdout=outputs[0],
        stderr=outputs[1],
        start_new_session=True,
    )
    deadline = time.monotonic() + minutes * 60
    try:
        while time.monotonic() < deadline:
            if stop:
                stop.check()
            with suppress(subprocess.TimeoutExpired):
                return process.wait(_POLL_SECONDS)
        return None
    finally:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
