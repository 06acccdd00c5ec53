"""Runs one of the user's commands and gives what it printed, with the secrets masked."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from deburr.core.stop import Stop
from deburr.system.shell import run_shell, without_keys
from deburr.workspace.redaction import known_secrets, redacted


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
    # How many bytes are kept of the output's end.
    kept: int = 200_000

    def run(self, command: str, stop: Stop, stdin: bytes = b"", *, apart: bool = False) -> Ran:
        """`apart` keeps standard error out of the output."""
        scratch = tempfile.TemporaryFile
        with scratch() as given, scratch() as output, scratch() as errors:
            given.write(stdin)
            given.seek(0)
            status = run_shell(
                command,
                self.folder,
                (output, errors if apart else output),
                self.seconds / 60,
                stop,
                given=given,
                variables=self.environment,
            )
            printed = [_end_of(file, self.kept) for file in (output, errors)]
        known = known_secrets(self.folder) if any(printed) else ()
        return Ran(status, *(redacted(text, known) for text in printed))


def _end_of(file: IO[bytes], kept: int) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - kept, 0))
    return without_keys(file.read().decode(errors="replace").strip())
