"""Puts a change that is already in the working tree through the gates and the checks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct
from pathspec import GitIgnoreSpec

from deburr.core.finding import Finding
from deburr.core.source import content_hash, words_in
from deburr.core.stop import Stop
from deburr.core.verdict import FunctionVerdict
from deburr.core.zone import Zone
from deburr.fix.checks.junit import CheckResults
from deburr.fix.checks.runner import Check, CheckBaseline, Checks
from deburr.fix.gates import GateResult, gate_results
from deburr.fix.gates.progress import fixed_findings
from deburr.fix.gates.scope import protected_globs
from deburr.fix.proposals import Proposal
from deburr.languages.common.parsed_file import MODULE
from deburr.languages.registry import language_of
from deburr.model.work import Task, keeps_behaviour
from deburr.rules.undefined_name import UNDEFINED_NAME
from deburr.system.records import DamagedError, Encrypted, RecordFile
from deburr.system.storage import user_folder
from deburr.tracking.scan import open_disk, scan
from deburr.workspace import baseline, trust
from deburr.workspace.discovery import is_manifest
from deburr.workspace.redaction import redacted
from deburr.workspace.snapshot import Snapshot

_TEST_DATA = re.compile(r"(?:^|/)(?:tests?|specs?|__tests__|__snapshots__|testdata|fixtures)/")
_CHECK_CONFIG = re.compile(
    r"(?:^|/)(?:deburr\.toml|(?:pytest|tox|mypy)\.ini|\.?ruff\.toml|Makefile|\.gitlab-ci\.yml"
    r"|Jenkinsfile|\.pre-commit-config\.yaml|\.[\w-]+rc(?:\.\w+)?|\.\w*ignore)$"
)
_NO_BASELINE = (
    "\nIf tests failed before your change, run `deburr verify` once on the unchanged code "
    "(`git stash`): from then on only new failures count."
)
# For each check: its status, how many cases of each test passed, and the cases that failed.
_StoredBaseline = list[tuple[Check, int, dict[str, int], list[str]]]


class VerifyRequest(Struct, frozen=True, kw_only=True):
    since: str = "HEAD"
    # Checks given as options. They replace the configured ones, and need no trust.
    checks: tuple[str, ...] = ()
    # The change is a feature or a bug fix, not a refactoring.
    new_behaviour: bool = False


class VerifyResult(Struct, kw_only=True):
    files: list[str]
    # The findings that the change fixes.
    mended: list[str] = []
    gates: dict[str, tuple[str, ...]] = {}
    behaviour: tuple[FunctionVerdict, ...] = ()
    checks: list[str] = []
    failure: str = ""
    flaky: tuple[str, ...] = ()
    # Why the checks may not run.
    blocked: str = ""

    @property
    def passed(self) -> bool:
        return not (any(self.gates.values()) or self.failure or self.blocked)


def verify(root: Path, request: VerifyRequest, stop: Stop) -> VerifyResult:
    """It writes no source file, and calls no model."""
    today = scan(open_disk(root)).snapshot
    earlier = baseline.read_baseline(root, request.since, today)
    before = earlier.applied_to(today)
    files = [path for path in earlier.differing if not path.startswith(".deburr/")]
    result = VerifyResult(files=files)
    if files:
        proposal = _proposal(before, today, files, request)
        result.mended = [redacted(f"{found.file}: {found.message}") for found in proposal.targets]
        result.behaviour = proposal.compared()
        proposal = replace(proposal, verdicts=_binding_verdicts(proposal, result.behaviour))
        result.gates = dict(_gates(proposal, files, same_config=earlier.settings == today.settings))
    if not request.checks:
        result.blocked = trust.why_untrusted(root, trust.configured(today.settings, "check"))
    if result.passed:
        checks = Checks.configured(root, today.settings, request.checks)
        _check(result, checks, (before, today), stop)
    return result


def _proposal(
    before: Snapshot, today: Snapshot, files: list[str], request: VerifyRequest
) -> Proposal:
    code = [path for path in files if language_of(path) and not is_manifest(path)]
    return Proposal(
        before,
        {path: today.sources[path] for path in code if path in today.sources},
        fixed_findings(before, today),
        only_deletes=False,
        deleted=tuple(p for p in code if p in before.sources and p not in today.sources),
        task=Task("") if request.new_behaviour else None,
        saved=today,
    )


def _binding_verdicts(
    proposal: Proposal, verdicts: tuple[FunctionVerdict, ...]
) -> tuple[FunctionVerdict, ...]:
    """Tests may change, and so may a function whose finding is fixed by a change of behaviour."""
    fixes = [
        one for one in proposal.targets if not keeps_behaviour([one]) and one.category != "unused"
    ]
    functions = {place for finding in fixes for place in _functions_at(proposal.before, finding)}
    # A new helper has the example of the function that calls it.
    excused = {one.example for one in verdicts if (one.file, one.symbol) in functions}
    tests = {path for path in proposal.texts if proposal.after.zone(path) is Zone.TEST}
    binding = (one for one in verdicts if one.file not in tests and one.example not in excused)
    return () if proposal.task else tuple(binding)


def _functions_at(snapshot: Snapshot, finding: Finding) -> Iterator[tuple[str, str]]:
    """A finding outside any function, such as a missing import, bears on those that use it."""
    facts, source = snapshot.facts[finding.file], snapshot.sources[finding.file]
    start, name = snapshot.code.start_of(finding), finding.symbol.rpartition(".")[2]
    around = [
        one for one in facts.functions if one.place.whole.start <= start < one.place.whole.end
    ]
    if not around or finding.detector == UNDEFINED_NAME.name:
        yield from ((finding.file, symbol) for symbol in (MODULE, finding.symbol))
        needed = words_in(name)
        around += (
            one
            for one in facts.functions
            if needed <= words_in(source.data[slice(*one.place.whole)].decode())
        )
    yield from ((finding.file, one.symbol) for one in around)


def _gates(proposal: Proposal, files: list[str], *, same_config: bool) -> Iterator[GateResult]:
    protected = protected_globs(proposal.before)
    others = [path for path in files if path not in proposal.touched]
    reasons = [*filter(None, (_of_other_file(proposal, path, protected) for path in others))]
    if not same_config:
        reasons.append("deburr's own config has changed")
    for name, found in gate_results(proposal, protected):
        found = tuple(map(redacted, found))
        if name == "scope":
            yield GateResult(name, (*reasons, *found))
        else:
            yield GateResult(name, found if proposal.touched else ())


def _of_other_file(proposal: Proposal, path: str, protected: GitIgnoreSpec) -> str:
    """Why a non-source file must not change, or "".

    Only files that affect the checks are refused.
    """
    places = {at for f in proposal.targets for at in (f.file, *(to.file for to in f.related))}
    if protected.match_file(path):
        return f"{path} is protected"
    if path in places:
        return ""
    if _CHECK_CONFIG.search(path) or (is_manifest(path) and not proposal.task):
        return f"{path} configures the project or its checks"
    return f"{path} is a part of the tests" if _TEST_DATA.search(path) and not proposal.task else ""


def _check(result: VerifyResult, checks: Checks, code: Sequence[Snapshot], stop: Stop) -> None:
    """Compares with a stored baseline.

    Running the old code would not work with an editable install.
    """
    earlier, now = (_baseline_file(checks, snapshot) for snapshot in code)
    result.checks = [str(check) for check in checks.selected(result.files or None)]
    if not result.checks:
        return
    if result.files:
        stored = _read_baseline(earlier)
        # The honesty gate has allowed a file to be deleted, and its tests go with it.
        removes_tests = any(
            path in code[0].sources.keys() - code[1].sources for path in result.files
        )
        verdict = checks.compare(
            stored or CheckBaseline(), result.files, stop, tests_may_go=removes_tests
        )
        result.failure = verdict.failure
        if verdict.failure and not stored:
            result.failure += _NO_BASELINE
        result.flaky, found = verdict.flaky, verdict.baseline
    else:
        found = checks.baseline(stop)
        result.failure = found.problem
    if not result.failure:
        kept = [
            (check, results.status or 0, dict(results.passed), list(results.failed))
            for check, results in found.results.items()
        ]
        now.write(kept)


def _baseline_file(checks: Checks, snapshot: Snapshot) -> RecordFile[_StoredBaseline]:
    """Where the results of these checks on exactly this code are stored."""
    code = sorted(
        (path, one.editor_digest) for path, one in snapshot.sources.items() if language_of(path)
    )
    name = content_hash(ascii([checks.root, checks.selected(), code]).encode())
    return RecordFile(user_folder("checks") / name, _StoredBaseline, Encrypted())


def _read_baseline(file: RecordFile[_StoredBaseline]) -> CheckBaseline | None:
    try:
        stored = file.read()
    except (OSError, DamagedError):
        return None
    if stored is None:
        return None
    results = {
        check: CheckResults(status, "", Counter(passed), dict.fromkeys(failed, ""))
        for check, status, passed, failed in stored
    }
    return CheckBaseline(results)
