"""Runs one of the project's own commands, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from deburr.schema.stop import Stop

_POLL_SECONDS = 0.05
_SHORTEST_KEY = 8


def _keys() -> list[str]:
    keys = (os.environ.get(name, "") for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
    return [key.strip() for key in keys if len(key.strip()) >= _SHORTEST_KEY]


def without_keys(text: str) -> str:
    """A command can find the model's key elsewhere than in its environment, and print it."""
    for key in _keys():
        text = text.replace(key, "[key]")
    return text


def _environment() -> dict[str, str]:
    keys = _keys()
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("ANTHROPIC_") and not any(key in value for key in keys)
    }
    # Bytecode is matched to its source by size and second, and two attempts can share both.
    return {**kept, "PYTHONDONTWRITEBYTECODE": "1"}


def run_shell(
    command: str,
    folder: Path,
    outputs: tuple[IO[bytes], IO[bytes]],
    minutes: float,
    stop: Stop | None,
    *,
    given: IO[bytes] | None = None,
    variables: Mapping[str, str] | None = None,
) -> int | None:
    """Its exit status, or None if time ran out. `outputs` are files for stdout and stderr."""
    process = subprocess.Popen(
        command,
        shell=True,
        cwd=folder,
        env={**_environment(), **(variables or {})},
        stdin=given or subprocess.DEVNULL,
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
