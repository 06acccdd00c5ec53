"""Runs one linter's command, as often as its files need."""

from collections.abc import Sequence
from pathlib import Path

from deburr.core.linters import FILES, Linter
from deburr.core.stop import Stop
from deburr.linters.sarif import SarifLog, read_sarif
from deburr.system.process import run_shell
from deburr.system.shell_syntax import file_lists
from deburr.workspace.redaction import redacted

_LARGEST_OUTPUT = 200_000_000
_KEPT_ERROR = 400
# More is searched for secrets than is shown, since half a secret would escape masking.
_SEARCHED_ERROR = 10_000


def lint_files(root: Path, linter: Linter, paths: Sequence[str], stop: Stop | None) -> SarifLog:
    """Raises `ValueError`, with what went wrong."""
    # The `./` keeps a file name from being read as an option.
    lists = file_lists(f"./{path}" for path in paths) if FILES in linter.command else [""]
    logs = [_log_of(linter.command.replace(FILES, files), root, linter, stop) for files in lists]
    results = [result for log in logs for result in log.results]
    return SarifLog(results, {path for log in logs for path in log.unread})


def _log_of(command: str, root: Path, linter: Linter, stop: Stop | None) -> SarifLog:
    status, stdout, stderr = run_shell(
        command,
        root,
        linter.minutes * 60,
        stop,
        max_bytes=_LARGEST_OUTPUT + 1,
        separate_stderr=True,
    )
    if status is None:
        raise ValueError(f"timed out after {linter.minutes:g} minutes")
    if len(stdout) > _LARGEST_OUTPUT:
        raise ValueError(f"printed more than {_LARGEST_OUTPUT // 1_000_000} MB")
    errors = redacted(stderr[:_SEARCHED_ERROR].decode(errors="replace"))
    errors = " ".join(errors[:_KEPT_ERROR].split())
    failure = f"exited with {status}: {errors}" if errors else f"exited with {status}"
    try:
        log = read_sarif(stdout.decode("utf-8-sig", "replace"), root)
    except ValueError as error:
        raise ValueError(f"{error}, and {failure}" if status else str(error)) from error
    # A linter that finds something exits with 1, or with some code of its own.
    if status not in (0, 1) and not (log.results or log.unread):
        raise ValueError(failure)
    return log
