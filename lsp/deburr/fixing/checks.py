"""Runs the project's own commands, in place."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deburr.schema.stop import Stop

_KEPT_OUTPUT = 2000
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Checks:
    root: Path
    commands: Sequence[str]
    minutes: float

    def failure(self, stop: Stop) -> str:
        """How the first failing command failed, or "" if all pass."""
        return next(filter(None, (self._run(command, stop) for command in self.commands)), "")

    def _run(self, command: str, stop: Stop) -> str:
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                command,
                shell=True,
                cwd=self.root,
                env=_environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            try:
                status = _wait(process, time.monotonic() + self.minutes * 60, stop)
            finally:
                _end_group(process)
            if status == 0:
                return ""
            output.seek(max(output.seek(0, os.SEEK_END) - _KEPT_OUTPUT, 0))
            tail = output.read().decode(errors="replace").strip()
        how = f"ran past {self.minutes:g} minutes" if status is None else f"exited with {status}"
        return f"`{command}` {how}\n{tail}".strip()


def _environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
    # Bytecode is matched to its source by size and second, and two attempts can share both.
    return {**kept, "PYTHONDONTWRITEBYTECODE": "1"}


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
