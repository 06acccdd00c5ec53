"""Runs the project's checks and formatters in place, and compares the results with a baseline."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from deburr.core.checks import ProjectChecks
from deburr.core.errors import DeburrError, RefusedError
from deburr.core.paths import is_under
from deburr.core.settings import Settings
from deburr.core.stop import Stop
from deburr.core.wording import counted
from deburr.fix.checks.completeness import why_incomplete
from deburr.fix.checks.junit import CheckResults, run_tests, without_parameters
from deburr.fix.checks.shell import Shell
from deburr.system.shell_syntax import file_lists
from deburr.workspace import trust
from deburr.workspace.redaction import redacted

_KEPT_OUTPUT = 2000
_MAX_NAMED = 5


class Check(NamedTuple):
    # Relative to the root; "" is the root itself.
    folder: str
    command: str

    def covers(self, path: str) -> bool:
        return is_under(path, self.folder)

    def __str__(self) -> str:
        return f"`{redacted(self.command)}`" + (f" in {self.folder}" if self.folder else "")


@dataclass(frozen=True)
class CheckBaseline:
    """The checks' results before a fix. A check that is not listed must simply pass."""

    results: Mapping[Check, CheckResults] = field(default_factory=dict)
    # Why no fix can be verified: a check fails with no results to compare, or stops early.
    problem: str = ""

    @property
    def failing_tests(self) -> list[str]:
        return sorted(name for results in self.results.values() for name in results.failed)


class CheckComparison(NamedTuple):
    failure: str
    # The checks that failed, and passed when they were run again.
    flaky: tuple[str, ...]
    # The baseline to use if this change is kept: a test that it fixed must keep passing.
    baseline: CheckBaseline


@dataclass(frozen=True)
class Checks:
    root: Path
    commands: Sequence[str]
    minutes: float
    formatter: str = ""
    projects: Sequence[ProjectChecks] = ()
    environment: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def configured(root: Path, settings: Settings, given: Sequence[str] = ()) -> "Checks":
        """Given commands replace every configured check. An untrusted formatter is left out."""
        projects = [
            ProjectChecks(_folder(root, one.folder), () if given else one.checks, one.formatter)
            for one in settings.project_checks
        ]
        checks = Checks(root, given or settings.checks, settings.check_minutes)
        if trust.untrusted(root, trust.configured(settings, "formatter")):
            return replace(checks, projects=[ProjectChecks(p.folder, p.checks) for p in projects])
        return replace(checks, formatter=settings.formatter, projects=projects)

    def selected(self, touched: Collection[str] | None = None) -> list[Check]:
        """The root's checks, and those of each project that holds one of these files."""
        nested = [Check(one.folder, command) for one in self.projects for command in one.checks]
        return [
            *(check for check in nested if touched is None or any(map(check.covers, touched))),
            *(Check("", command) for command in self.commands),
        ]

    def covers(self, touched: Collection[str]) -> bool:
        """Whether some check would run for each of these files."""
        return all(self.selected([path]) for path in touched)

    def baseline(self, stop: Stop) -> CheckBaseline:
        found: dict[Check, CheckResults] = {}
        for check in self.selected():
            results = self._run(check, None, stop)
            if results.status is not None and self._problem(check, results):
                results = self._run(check, None, stop)
            if problem := self._problem(check, results):
                return CheckBaseline(found, problem)
            found[check] = results
        return CheckBaseline(found)

    def compare(
        self,
        baseline: CheckBaseline,
        touched: Collection[str] | None,
        stop: Stop,
        *,
        tests_may_go: bool = False,
    ) -> CheckComparison:
        """Runs the checks that cover `touched`, or all for None. A failing check is run twice."""
        found = dict(baseline.results)
        flaky = []
        for check in self.selected(touched):
            before = found.get(check, CheckResults(0, ""))
            results = self._run(check, before, stop)
            regressions = _regressions(before, results, tests_may_go)
            if regressions and results.status is not None:
                results = self._run(check, before, stop)
                again = _regressions(before, results, tests_may_go)
                # If different tests fail in the two runs, each of them has passed once.
                steady = (
                    "" in regressions or "" in again or not regressions.keys().isdisjoint(again)
                )
                regressions = again if steady else {}
                if not regressions:
                    flaky.append(str(check))
            else:
                found[check] = results
            if regressions:
                return CheckComparison(
                    self._failure(check, results, regressions), tuple(flaky), baseline
                )
            if problem := self._problem(check, results):
                return CheckComparison(problem, tuple(flaky), baseline)
        return CheckComparison("", tuple(flaky), CheckBaseline(found))

    def format(self, touched: Collection[str], stop: Stop) -> None:
        """Each file goes to the formatter of the innermost project that has one."""
        formatters = [Check(one.folder, one.formatter) for one in self.projects if one.formatter]
        formatters.sort(key=lambda formatter: -len(formatter.folder))
        if self.formatter:
            formatters.append(Check("", self.formatter))
        left = sorted(touched)
        for formatter in formatters:
            names = [_argument(path, formatter.folder) for path in left if formatter.covers(path)]
            left = [path for path in left if not formatter.covers(path)]
            for files in file_lists(names):
                ran = self._shell(formatter).run(f"{formatter.command} {files}", stop)
                if ran.status != 0:
                    ending = self._ending(formatter, CheckResults(ran.status, ran.output))
                    raise RefusedError(f"formatter: {ending}")

    def _shell(self, check: Check) -> Shell:
        return Shell(self.root / check.folder, self.minutes * 60, self.environment)

    def _run(self, check: Check, before: CheckResults | None, stop: Stop) -> CheckResults:
        """If the baseline has no failures, the command may stop at the first one."""
        tolerant = before is None or bool(before.failed)
        results = run_tests(self._shell(check), check.command, stop, tolerant=tolerant)
        return results.after(before) if before else results

    def _problem(self, check: Check, results: CheckResults) -> str:
        """Why these results verify nothing, or ""."""
        if results.status is None or (results.status and not results.failed):
            return self._ending(check, results)
        if why := why_incomplete(check.command, self.root / check.folder, results):
            return _with_output(f"{check} can't verify a fix: {why}", results)
        if results.failed and not results.passed:
            return _with_output(f"{check} has no test that passes", results)
        return ""

    def _ending(self, check: Check, results: CheckResults) -> str:
        status = results.status
        how = (
            f"timed out after {self.minutes:g} minutes"
            if status is None
            else f"exited with {status}"
        )
        return _with_output(f"{check} {how}", results)

    def _failure(self, check: Check, results: CheckResults, regressions: Mapping[str, str]) -> str:
        if "" in regressions:
            return self._ending(check, results)
        names = list(regressions)[:_MAX_NAMED]
        message = "\n".join(f"{name}: {regressions[name]}" for name in names)[: _KEPT_OUTPUT * 2]
        broken = f"{counted(len(regressions), 'test')} that passed"
        return f"{check} no longer passes {broken}: {', '.join(names)}\n{message}"


def _folder(root: Path, written: str) -> str:
    folder = posixpath.normpath(written)
    if not (root / folder).is_dir() or not (root / folder).resolve().is_relative_to(root):
        raise DeburrError(
            f"`project-checks` names {written}, which is not a folder in the workspace"
        )
    return "" if folder == "." else folder


def _argument(path: str, folder: str) -> str:
    name = posixpath.relpath(f"/{path}", f"/{folder}")
    return f"./{name}" if name.startswith("-") else name


def _with_output(summary: str, results: CheckResults) -> str:
    return f"{summary}\n{results.output[-_KEPT_OUTPUT:]}".strip()


def _regressions(before: CheckResults, now: CheckResults, tests_may_go: bool) -> dict[str, str]:
    """The message of each test that got worse. The key "" means that the whole command did."""
    regressions = {
        name: message for name, message in now.failed.items() if name not in before.failed
    }
    if not tests_may_go:
        broken = set(map(without_parameters, regressions))
        lost = [name for name in before.passed - now.passed if name not in broken]
        regressions |= dict.fromkeys(lost, "it was skipped, or did not run")
    explained = now.status == 0 or (now.failed and (regressions or now.status == before.status))
    return regressions if explained and now.status is not None else {"": ""}
