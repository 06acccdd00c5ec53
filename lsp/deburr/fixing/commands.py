"""Runs one of the user's commands in a shell, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from deburr.model.settings import ModelSettings
from deburr.schema.stop import Stop

_KEPT_OUTPUT = 200_000
_SHORTEST_KEY = 8
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Ran:
    # None if it ran out of time.
    status: int | None
    # The end of all that it printed; of its standard output alone, if the errors were kept apart.
    output: str
    errors: str = ""


@dataclass(frozen=True)
class Shell:
    folder: Path
    seconds: float
    environment: Mapping[str, str] = field(default_factory=dict)

    def run(self, command: str, stop: Stop, stdin: bytes = b"", *, apart: bool = False) -> Ran:
        """`apart` keeps standard error out of the output."""
        scratch = tempfile.TemporaryFile
        with scratch() as given, scratch() as output, scratch() as errors:
            given.write(stdin)
            given.seek(0)
            process = subprocess.Popen(
                command,
                shell=True,
                cwd=self.folder,
                env={**_environment(), **self.environment},
                stdin=given,
                stdout=output,
                stderr=errors if apart else subprocess.STDOUT,
                start_new_session=True,
            )
            try:
                status = _wait(process, time.monotonic() + self.seconds, stop)
            finally:
                _end_group(process)
            return Ran(status, _end_of(output), _end_of(errors))


def _keys() -> list[str]:
    settings = ModelSettings().over_environment()
    return [key for key in (settings.api_key, settings.auth_token) if len(key) >= _SHORTEST_KEY]


def without_keys(text: str) -> str:
    """A command can find the key elsewhere than in its environment, and print it."""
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


def _end_of(file: IO[bytes]) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - _KEPT_OUTPUT, 0))
    return without_keys(file.read().decode(errors="replace").strip())


def _wait(process: subprocess.Popen[bytes], deadline: float, stop: Stop) -> int | None:
    while time.monotonic() < deadline:
        stop.check()
        with suppress(subprocess.TimeoutExpired):
            return process.wait(_POLL_SECONDS)
    return None


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
