"""Runs one of the user's commands, and returns its output with secrets masked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from deburr.core.stop import Stop
from deburr.system.process import run_shell, without_keys
from deburr.workspace.redaction import known_secrets, redacted


@dataclass(frozen=True)
class CommandResult:
    # None if it ran out of time.
    status: int | None
    # The end of stdout, which includes stderr unless `separate_stderr` was set.
    output: str
    errors: str = ""


@dataclass(frozen=True)
class Shell:
    folder: Path
    seconds: float
    environment: Mapping[str, str] = field(default_factory=dict)
    # How many bytes are kept of the output's end.
    max_bytes: int = 200_000

    def run(
        self, command: str, stop: Stop, stdin: bytes = b"", *, separate_stderr: bool = False
    ) -> CommandResult:
        result = run_shell(
            command,
            self.folder,
            self.seconds,
            stop,
            max_bytes=self.max_bytes,
            stdin=stdin,
            variables=self.environment,
            separate_stderr=separate_stderr,
        )
        output, errors = _text(result.stdout), _text(result.stderr)
        secrets = known_secrets(self.folder) if output or errors else ()
        return CommandResult(result.status, redacted(output, secrets), redacted(errors, secrets))


def _text(printed: bytes) -> str:
    return without_keys(printed.decode(errors="replace").replace("\r\n", "\n").strip())
