"""Proves that a worktree's checks test the worktree, by breaking its files and running them."""

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from deburr.core.stop import Stop
from deburr.core.zone import Zone
from deburr.fix.checks.junit import CheckResults, run_tests
from deburr.fix.checks.runner import Check
from deburr.fix.checks.shell import Shell
from deburr.goal.until import failures_of
from deburr.languages.registry import language_of
from deburr.workspace.snapshot import Snapshot

_PYTHON_TESTS = re.compile(r"\b(pytest|unittest|manage\.py test)\b")
_LINTER = re.compile(
    r"(?:^|(?<=&&))[^&;|()]*\b(ruff|flake8|black|pylint|mypy|pyright)\b[^&;|()]*&&"
)
_NOT_CODE = b"\n) broken on purpose (]\n"
_ADVICE = "an editable install or a fixed path may lead to your own tree; run without --worktree"


def why_worktree_is_untested(
    shell: Shell, snapshot: Snapshot, ran: Mapping[Check, CheckResults], stop: Stop
) -> str:
    """Why the commands don't test the worktree, or "".

    `ran` has their results on the intact files.
    """
    to_break = _files_to_break(snapshot)
    unaffected = []
    for check, before in ran.items():
        files = [shell.folder / path for path in to_break if check.covers(path)]
        own = replace(shell, folder=shell.folder / check.folder)
        modules = [file for file in files if file.suffix == ".py"]
        if modules and _PYTHON_TESTS.search(check.command):
            if not _imports_any(own, check.command, modules, stop):
                return f"{check} does not notice a broken file in the worktree: {_ADVICE}"
        elif files:
            with _broken(files, _NOT_CODE):
                tolerant = before.status == 0 and bool(before.failed)
                now = run_tests(own, check.command, stop, tolerant=tolerant)
            same = _outcome(now) == _outcome(before)
            if same and (now.status == 0 or now.output == before.output):
                unaffected.append(check)
    if unaffected and len(unaffected) == len(ran):
        return f"{unaffected[0]} does not notice a broken file in the worktree: {_ADVICE}"
    return ""


def _outcome(results: CheckResults) -> object:
    return results.status, failures_of(results), set(results.failed)


def _files_to_break(snapshot: Snapshot) -> list[str]:
    """Prefers package files: a broken script fails even if the package comes from elsewhere."""
    code = (path for path in snapshot.sources if language_of(path))
    paths = [path for path in code if snapshot.zone(path) is Zone.PRODUCTION]
    modules = [path for path in paths if path.endswith(".py")]
    loose = {
        path
        for path in modules
        if f"{path.rpartition('/')[0]}/__init__.py" not in snapshot.sources
        and "src" not in path.split("/")
    }
    return paths if len(loose) * 2 > len(modules) else [p for p in paths if p not in loose]


def _imports_any(shell: Shell, command: str, modules: Sequence[Path], stop: Stop) -> bool:
    """Whether the tests import any of the modules, each of which is made to write a marker file."""
    with tempfile.TemporaryDirectory() as folder:
        marker = Path(folder, "loaded")
        ending = f"\nopen({str(marker)!a}, 'w').close()\nraise RuntimeError('broken on purpose')\n"
        with _broken(modules, ending.encode()):
            shell.run(_LINTER.sub("", command), stop)
        return marker.exists()


@contextmanager
def _broken(files: Sequence[Path], ending: bytes) -> Iterator[None]:
    """No journal is needed: a worktree that a crash leaves behind is never used again."""
    whole = {file: file.read_bytes() for file in files if not file.is_symlink()}
    try:
        for file, data in whole.items():
            file.write_bytes(data + ending)
        yield
    finally:
        for file, data in whole.items():
            file.write_bytes(data)
