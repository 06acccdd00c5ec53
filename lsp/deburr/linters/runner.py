"""Runs the trusted linters, and stores their results for the commands that don't run them."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from deburr.core.finding import Finding
from deburr.core.linters import is_linted
from deburr.core.settings import Settings
from deburr.core.source import content_hash
from deburr.core.stop import Stop
from deburr.linters.records import Lint, LinterRun
from deburr.system.progress import watched
from deburr.system.records import DamagedError, Encrypted, RecordFile
from deburr.system.storage import user_folder
from deburr.workspace import trust
from deburr.workspace.excerpts import Excerpts
from deburr.workspace.snapshot import Snapshot

_UNTRUSTED = "is not trusted; run `deburr trust`"
_log = logging.getLogger(__name__)


def trusted_linters(root: Path, settings: Settings) -> list[str]:
    configured = trust.configured(settings, "linter")
    return [found.place for found in configured if not trust.untrusted(root, [found])]


def run_linters(
    root: Path, snapshot: Snapshot, stop: Stop | None = None, *, changed_only: bool = False
) -> Lint:
    """`snapshot` must be of the saved files.

    `changed_only` skips files unchanged since the last run.
    """
    lint = _lint(root, snapshot, snapshot.settings.linters, stop, changed_only=changed_only)
    if lint.runs:
        try:
            _store(root).write(lint)
        except OSError as error:
            _log.warning("the linters' results could not be stored: %s", error)
    return lint


def stored_lint(root: Path, snapshot: Snapshot) -> Lint:
    """The stored results of the linters that are still configured and trusted. It runs nothing."""
    if not (linters := snapshot.settings.linters):
        return Lint()
    try:
        runs = (_store(root).read() or Lint()).runs
    except (OSError, DamagedError):
        runs = {}
    trusted = trusted_linters(root, snapshot.settings)
    refused = {name: LinterRun(problem=_UNTRUSTED) for name in linters if name not in trusted}
    return Lint({name: runs[name] for name in trusted if name in runs} | refused)


def lint_failure(
    root: Path, before: Snapshot, after: Snapshot, targets: Sequence[Finding], stop: Stop
) -> str:
    """Reruns the targets' linters after a fix is written. Returns why they refuse it, or ""."""
    targets = list(filter(is_linted, targets))
    names = {target.detector.partition(":")[0] for target in targets}
    if not names:
        return ""
    lint = _lint(root, after, names, stop, changed_only=True)
    for name in sorted(names & lint.problems.keys()):
        return f"lint: {name} {lint.problems[name]}"
    now = [found for found in after.with_lint(lint).findings if is_linted(found)]
    allowed = _count_by_rule_and_file(filter(is_linted, before.findings)) - _count_by_rule_and_file(
        targets
    )
    excess = _count_by_rule_and_file(now) - allowed
    for found in now:
        if (found.detector, found.file) in excess:
            message = Excerpts(after.with_lint(lint)).mask(found.file, found.message)
            return f"lint: {found.detector} at {found.file}:{found.line}: {message}"
    for target in targets:
        if lint.is_unverified(target, after.sources):
            return f"lint: {target.detector} in {target.file} was silenced, and not fixed"
    return ""


def _count_by_rule_and_file(findings: Iterable[Finding]) -> Counter[tuple[str, str]]:
    return Counter((found.detector, found.file) for found in findings)


def _lint(
    root: Path, snapshot: Snapshot, names: Collection[str], stop: Stop | None, *, changed_only: bool
) -> Lint:
    runs = dict(stored_lint(root, snapshot).runs)
    due = [name for name in trusted_linters(root, snapshot.settings) if name in names]
    if due:
        # Only a workspace with linters pays for this import.
        from deburr.linters.rerun import Rerun

        for name in watched("Linting", due, len(due)):
            rerun = Rerun(
                root, snapshot, snapshot.settings.linters[name], runs.get(name, LinterRun())
            )
            runs[name] = rerun.run(stop, changed_only=changed_only)
    return Lint(runs)


def _store(root: Path) -> RecordFile[Lint]:
    """Kept outside the repository, so that a repository can't forge findings."""
    return RecordFile(user_folder("lint") / content_hash(bytes(root)), Lint, Encrypted(binary=True))
