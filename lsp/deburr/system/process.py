"""The one place where deburr starts another program.

`run_program` is for short, known programs such as git. `run_shell` is for the project's own
commands, which may hang, fork or print without end. `stream_lines` is for deburr's own workers,
the only children that inherit the API key.
"""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from deburr.core.stop import Stop

if TYPE_CHECKING:
    import asyncio

LONGEST_OUTPUT = 1_000_000_000
_POLL_SECONDS = 0.05
_SHORTEST_KEY = 8
# A worker's line may hold the diff of a whole workspace.
_LONGEST_LINE = 2**30
# Python validates bytecode by size and mtime in seconds, which two fix attempts can share.
_NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}
# On Windows, Python would fail to print an emoji to a file, though it can to the user's console.
_DEFAULTS = {"PYTHONIOENCODING": "utf-8"} if sys.platform == "win32" else {}

_Start = Callable[..., subprocess.Popen[Any]]


class ProcessResult(NamedTuple):
    # None if the process timed out.
    status: int | None
    stdout: bytes
    stderr: bytes


def _keys() -> list[str]:
    keys = (os.environ.get(name, "") for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
    return [key.strip() for key in keys if len(key.strip()) >= _SHORTEST_KEY]


def without_keys(text: str) -> str:
    """Masks the API key, which a command may have found outside its environment."""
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


def programs_on_path(name: str) -> Iterator[str]:
    """Unlike `shutil.which` on Windows, it never looks in the current folder."""
    file = f"{name}.exe" if sys.platform == "win32" else name
    folders = filter(os.path.isabs, os.get_exec_path())
    return filter(None, (shutil.which(os.path.join(folder, file)) for folder in folders))


def run_program(
    arguments: Sequence[str],
    folder: Path,
    *,
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> ProcessResult:
    """Raises `OSError` if the program can't be started."""
    try:
        done = subprocess.run(
            arguments,
            cwd=folder,
            input=stdin,
            capture_output=True,
            env=environment_without_keys() if environment is None else environment,
            timeout=seconds,
            start_new_session=True,
            creationflags=_NO_CTRL_C,
        )
    except subprocess.TimeoutExpired:
        return ProcessResult(None, b"", b"")
    return ProcessResult(done.returncode, done.stdout, done.stderr)


def run_shell(
    command: str,
    folder: Path,
    seconds: float,
    stop: Stop | None,
    *,
    max_bytes: int,
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    separate_stderr: bool = False,
) -> ProcessResult:
    """Keeps the last `max_bytes` of the output, and leaves no child process running."""
    # Files, not pipes: a background child would keep a pipe open after the command has exited.
    with TemporaryFile() as input_file, TemporaryFile() as stdout, TemporaryFile() as stderr:
        input_file.write(stdin)
        input_file.seek(0)
        errors = stderr if separate_stderr else stdout
        start = partial(
            subprocess.Popen,
            shell=True,
            cwd=folder,
            env={**_DEFAULTS, **environment_without_keys(), **_NO_BYTECODE, **(variables or {})},
            stdin=input_file,
            stdout=stdout,
            stderr=errors,
        )
        with _process_tree(start, command) as process:
            status = _wait(process, seconds, stop, (stdout, errors))
        if status is None and _printed_too_much((stdout, errors)):
            errors.seek(0, os.SEEK_END)
            errors.write(f"\nkilled for printing more than {LONGEST_OUTPUT:,} bytes".encode())
            status = 1
        return ProcessResult(status, _tail(stdout, max_bytes), _tail(stderr, max_bytes))


def _wait(
    process: subprocess.Popen[bytes],
    seconds: float,
    stop: Stop | None,
    outputs: Sequence[IO[bytes]],
) -> int | None:
    """The exit status, or None if the process exceeded its time or output limit."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not _printed_too_much(outputs):
        if stop:
            stop.check()
        with suppress(subprocess.TimeoutExpired):
            return process.wait(_POLL_SECONDS)
    return None


def _printed_too_much(outputs: Sequence[IO[bytes]]) -> bool:
    return any(os.fstat(file.fileno()).st_size > LONGEST_OUTPUT for file in outputs)


def _tail(file: IO[bytes], max_bytes: int) -> bytes:
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - max_bytes, 0))
    return file.read()


if sys.platform == "win32":
    # Ctrl-C must reach only deburr, which lets a commit finish before it stops.
    _NO_CTRL_C = subprocess.CREATE_NEW_PROCESS_GROUP

    @contextmanager
    def _process_tree(start: _Start, command: str) -> Iterator[subprocess.Popen[bytes]]:
        """The shell starts suspended, so that none of its children can miss the job."""
        from win32con import CREATE_SUSPENDED

        from deburr.system.windows_job import running_in_job

        with start(command, creationflags=_NO_CTRL_C | CREATE_SUSPENDED) as process:
            try:
                with running_in_job(process.pid):
                    yield process
            finally:
                process.kill()

else:
    # `start_new_session` does that here.
    _NO_CTRL_C = 0

    @contextmanager
    def _process_tree(start: _Start, command: str) -> Iterator[subprocess.Popen[bytes]]:
        """If deburr dies, a pipe closes and a watchdog kills the command's process group.

        The watchdog starts first, so the command can never be orphaned.
        """
        reading, writing = os.pipe()
        watchdog = f"( (read line </dev/fd/{reading}; kill -KILL 0) >/dev/null 2>&1 & )"
        script = f"{watchdog}; exec /bin/sh -c {shlex.quote(command)}"
        with (
            open(reading, "rb"),
            open(writing, "wb"),
            start(script, start_new_session=True, pass_fds=[reading]) as process,
        ):
            try:
                yield process
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)


async def stream_lines(
    arguments: Sequence[str],
    stdin: bytes,
    cancelled: "asyncio.Event",
    on_line: Callable[[bytes], None],
) -> None:
    """Runs a worker to its end. To cancel it, its stdin is closed, so that it can clean up."""
    # Imported here, since a scan does not need it.
    import asyncio

    worker = await asyncio.create_subprocess_exec(
        *arguments,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=_LONGEST_LINE,
        start_new_session=True,
        creationflags=_NO_CTRL_C,
    )
    assert worker.stdin is not None and worker.stdout is not None
    worker.stdin.write(stdin)
    close_stdin = worker.stdin.close
    waiting_for_cancel = asyncio.create_task(cancelled.wait())
    waiting_for_cancel.add_done_callback(lambda _: close_stdin())
    try:
        async for line in worker.stdout:
            on_line(line)
        await worker.wait()
    finally:
        close_stdin()
        waiting_for_cancel.cancel()
