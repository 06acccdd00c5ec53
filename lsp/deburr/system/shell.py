"""Runs one of the project's own commands, and leaves none of its processes behind."""

import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from deburr.core.stop import Stop

LONGEST_OUTPUT = 1_000_000_000
_POLL_SECONDS = 0.05
_SHORTEST_KEY = 8
# Bytecode is matched to its source by size and second, and two attempts can share both.
_NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}


def _keys() -> list[str]:
    keys = (os.environ.get(name, "") for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
    return [key.strip() for key in keys if len(key.strip()) >= _SHORTEST_KEY]


def without_keys(text: str) -> str:
    """A command can find the model's key elsewhere than in its environment, and print it."""
    for key in _keys():
        text = text.replace(key, "[key]")
    return text


def environment_without_keys() -> dict[str, str]:
    keys = _keys()
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("ANTHROPIC_") and not any(key in value for key in keys)
    }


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
    deadline = time.monotonic() + minutes * 60
    with (
        _watched(command) as (script, lifeline),
        subprocess.Popen(
            script,
            shell=True,
            cwd=folder,
            env={**environment_without_keys(), **_NO_BYTECODE, **(variables or {})},
            stdin=given or subprocess.DEVNULL,
            stdout=outputs[0],
            stderr=outputs[1],
            start_new_session=True,
            pass_fds=lifeline,
        ) as process,
        ExitStack() as ends,
    ):
        ends.callback(_end_group, process)
        while time.monotonic() < deadline:
            if stop:
                stop.check()
            with suppress(subprocess.TimeoutExpired):
                return process.wait(_POLL_SECONDS)
            if any(os.fstat(file.fileno()).st_size > LONGEST_OUTPUT for file in outputs):
                break
        else:
            return None
    outputs[1].seek(0, os.SEEK_END)
    outputs[1].write(f"\nit was ended, for printing more than {LONGEST_OUTPUT:,} bytes".encode())
    return 1


@contextmanager
def _watched(command: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The command behind a watchdog, and the pipe whose closing makes that end the whole group.

    The watchdog starts first, so no moment is left at which killing deburr would orphan a check.
    """
    if sys.platform == "win32":
        yield command, ()
        return
    reading, writing = os.pipe()
    watchdog = f"( (read line </dev/fd/{reading}; kill -KILL 0) >/dev/null 2>&1 & )"
    try:
        yield f"{watchdog}; exec /bin/sh -c {shlex.quote(command)}", (reading,)
    finally:
        os.close(reading)
        os.close(writing)


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
