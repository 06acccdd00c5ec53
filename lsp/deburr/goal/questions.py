"""Groups the unsafe fixes by what a person must know to allow them."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import msgspec

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix, Status
from deburr.core.source import Source, content_hash
from deburr.core.wording import counted
from deburr.fix.gates.residue import residue
from deburr.fix.gates.scope import protected_globs
from deburr.fix.obstacles import Obstacles
from deburr.fix.proposals import Proposal, propose_mechanically
from deburr.goal.edits import Changes, changes_of, lines_changed, shown_diff
from deburr.goal.goal import Goal
from deburr.languages.javascript.lockfile import NpmLock
from deburr.languages.manifest_edits import lockfiles_of
from deburr.languages.registry import language_of
from deburr.rules.leftover_version import LEFTOVER_VERSION
from deburr.rules.repo_clutter import REPO_CLUTTER, ClutterKind
from deburr.safety.reasons import Topic, topic_of
from deburr.workspace.redaction import redacted
from deburr.workspace.report import Report
from deburr.workspace.snapshot import Snapshot

# By id: what it would remove, and what a yes assumes. Scripts name a question by its id.
QUESTIONS = {
    "dead-files": ("dead file", "nothing starts or loads them"),
    "named-files": ("dead file", "the texts that name them or their exports do not need them"),
    "served-files": ("dead file", "no page loads them from the web server"),
    "uncommitted-files": ("dead file", "they are not new work, although git has no copy"),
    "scripts": ("unreferenced script", "nobody runs them, by hand or from elsewhere"),
    "tested-features": ("test-only file", "they are not about to be wired in"),
    "twins": ("unused twin", "the version that production uses is the one to keep"),
    "dead-code": (
        "unused definition",
        "no framework or computed name calls them, and nothing relies on what their imports load",
    ),
    "named-code": ("unused name", "their mentions in other text are not real uses"),
    "published-code": ("unused name", "no other project uses them"),
    "foreign-code": ("unused item", "their files are yours to edit, and not copies or data"),
    "imports": ("unused import", "nothing relies on what they load"),
    "statements": ("unused statement", "they are not forgotten steps, and have no needed effect"),
    "commented-out-code": ("commented-out block", "they are not examples or disabled settings"),
    "dependencies": ("unused dependency", "no tool or other package needs them"),
    "reports": ("status report", "nobody reads them"),
    "backups": ("backup copy", "they hold nothing that you need"),
    "logs": ("saved log", "they hold nothing that you need"),
}
_BY_DETECTOR = {
    "orphan-file": "dead-files",
    "unreferenced-script": "scripts",
    "test-only-file": "tested-features",
    "dead-code": "dead-code",
    "unused-export": "dead-code",
    "unused-member": "dead-code",
    "unused-import": "imports",
    "unused-variable": "statements",
    "unreachable-code": "statements",
    "commented-out-code": "commented-out-code",
    "unused-dependency": "dependencies",
}
_CLUTTER = {
    ClutterKind.REPORTS.value: "reports",
    ClutterKind.BACKUPS.value: "backups",
    ClutterKind.LOGS.value: "logs",
}
# A fix may have several reasons. The one that comes first here decides its question.
_FOR_FILES = {
    Topic.UNCOMMITTED: "uncommitted-files",
    Topic.SERVED: "served-files",
    Topic.MENTIONED: "named-files",
}
_FOR_CODE = {
    Topic.MENTIONED: "named-code",
    Topic.NOT_OURS: "foreign-code",
    Topic.PUBLISHED: "published-code",
}
_BY_TOPIC = {
    "dead-files": _FOR_FILES,
    "scripts": {Topic.UNCOMMITTED: "uncommitted-files"},
    **dict.fromkeys(("dead-code", "imports", "statements"), _FOR_CODE),
}


@dataclass
class Question:
    id: str
    snapshot: Snapshot
    # Each with why its fix is unsafe.
    evidence: list[tuple[Finding, str]]

    @property
    def findings(self) -> list[Finding]:
        return [finding for finding, _ in self.evidence]

    @cached_property
    def _proposal(self) -> Proposal:
        return propose_mechanically(self.snapshot, self.findings)

    @cached_property
    def changes(self) -> Changes:
        changes = changes_of(self._proposal)
        changes |= {path: (self._text_of(path).encoded(), None) for path in self.removed_files}
        return {path: changes[path] for path in self._proposal.touched}

    def _text_of(self, path: str) -> Source:
        """A scan keeps no text of a document or a backup."""
        source = self.snapshot.sources[path]
        return source if source.data else self.snapshot.repository.texts.get(path, source)

    @property
    def warnings(self) -> dict[str, str]:
        """By removed file that is not code: why it may be missed."""
        notes = {path: self._warning(path) for path in self.removed_files if not language_of(path)}
        return {path: note for path, note in notes.items() if note}

    def _warning(self, path: str) -> str:
        snapshot, name = self.snapshot, posixpath.basename(path).encode()
        if not snapshot.repository.is_committed(path, self._text_of(path)):
            return "git does not hold it as it is"
        texts = {**snapshot.sources, **snapshot.repository.texts}
        users = (one for one in sorted(texts) if one not in self.removed_files)
        return next((f"{one} names it" for one in users if name in texts[one].data), "")

    @property
    def version(self) -> str:
        """It changes if a yes would do anything else."""
        return content_hash(msgspec.msgpack.encode(self.changes))[:8]

    @cached_property
    def lines(self) -> int:
        return lines_changed(self.changes)[0]

    @property
    def files(self) -> list[str]:
        return self._proposal.touched

    @property
    def removed_files(self) -> list[str]:
        return list(self._proposal.deleted)

    @property
    def text(self) -> str:
        noun, assumption = QUESTIONS[self.id]
        removes_only_files = self.removed_files and not self._proposal.texts
        count = len(self.removed_files) if removes_only_files else len(self.evidence)
        return f"Remove {counted(count, noun)}? Yes means that {assumption}."

    @property
    def preview(self) -> str:
        return shown_diff(self.changes)

    @property
    def stale_lockfiles(self) -> list[str]:
        """Those that the user must update after a yes."""
        stored = self.snapshot.repository.lockfiles
        affected = {one for path in self._proposal.texts for one in lockfiles_of(path, stored)}
        return sorted(path for path in affected if NpmLock.read(path, stored[path]) is None)


def can_be_asked(finding: Finding) -> bool:
    is_unsafe = finding.fix is Fix.MECHANICAL and finding.unattended_fix is Fix.MANUAL
    return is_unsafe and finding.detector in (*_BY_DETECTOR, REPO_CLUTTER.name)


def questions_for(report: Report, goal: Goal) -> list[Question]:
    """About the goal's findings, with the most lines first."""
    snapshot, twins = report.snapshot, _twins(report)
    groups: dict[str, list[tuple[Finding, str]]] = {}
    for finding in _open(report, goal):
        key, reason = _question_of(snapshot, finding)
        twin = twins.get((finding.file, finding.symbol))
        if twin and key not in ("uncommitted-files", "named-code"):
            key, reason = "twins", f"{twin}; {reason}"
        groups.setdefault(key, []).append((finding, redacted(reason)))
    questions = [
        Question(key, snapshot, sorted(evidence, key=lambda one: (one[0].file, one[0].line)))
        for key, evidence in groups.items()
    ]
    return sorted(filter(_can_be_made, questions), key=lambda one: (-one.lines, one.id))


def _open(report: Report, goal: Goal) -> Iterable[Finding]:
    snapshot, blocked = report.snapshot, report.ledger.plan.blocked
    staying = [one for one in report.findings if one.status is Status.WONTFIX or one.id in blocked]
    protected = protected_globs(snapshot, goal.protect)
    obstacles = Obstacles(snapshot, protected, staying, goal.covers_file)
    for finding in filter(goal.covers, report.findings):
        is_free = can_be_asked(finding) and finding.id not in blocked and not obstacles.of(finding)
        if is_free and not _leaves_residue(snapshot, finding):
            yield finding


def _leaves_residue(snapshot: Snapshot, finding: Finding) -> bool:
    """The gate would refuse it. Only a variable's fix is likely to, and checking takes time."""
    is_variable = finding.detector == "unused-variable"
    return is_variable and any(residue(propose_mechanically(snapshot, [finding])))


def _can_be_made(question: Question) -> bool:
    try:
        return bool(question.files)
    except RefusedError:
        return False


def _question_of(snapshot: Snapshot, finding: Finding) -> tuple[str, str]:
    key = _BY_DETECTOR.get(finding.detector) or _CLUTTER[finding.symbol]
    if special := _BY_TOPIC.get(key):
        reasons = {topic_of(one): one for one in reversed(snapshot.assessor.all_reasons(finding))}
        for topic, other in special.items():
            if topic in reasons:
                return other, reasons[topic]
    return key, finding.applicability_reason


def _twins(report: Report) -> dict[tuple[str, str], str]:
    """By file and symbol: what is known of each side of a pair of which production uses one."""
    sides = {}
    for finding in report.actionable:
        if finding.detector == LEFTOVER_VERSION.name and "production uses `" in finding.message:
            other = finding.related[0]
            sides[finding.file, finding.symbol] = finding.message
            sides[other.file, other.message.strip("`")] = finding.message
    return sides
