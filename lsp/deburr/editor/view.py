"""The findings as the editor shows them, with unsaved buffers overlaid on the saved files."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import structs

from deburr.core.facts import FileFacts
from deburr.core.finding import Finding, Status
from deburr.core.settings import Settings
from deburr.ledger.ledger import Ledger
from deburr.ledger.rules import rule_of
from deburr.safety.corpus import Repository
from deburr.workspace.detection import Detection
from deburr.workspace.snapshot import Snapshot

# Not shown for a new definition until it is saved: every new one is briefly unused and empty.
_HIDDEN_UNTIL_SAVED = frozenset({"dead-code", "placeholder"})
# These can be detected from one file. Other files only decide whether the fix is safe.
_SINGLE_FILE_DETECTORS = frozenset({"unused-import"})


class ImportIdentity(NamedTuple):
    """Identifies an import while the code around it is edited."""

    name: str
    module: str
    member: str
    local: bool
    # The functions around it.
    scope: tuple[str, ...]
    # Identical imports can't be told apart, so adding one makes all of them new.
    copies: int = 1


def import_identities(facts: FileFacts) -> list[ImportIdentity]:
    """One for each of the file's imports, in their order."""
    identities = []
    for found, span in zip(facts.outline.imports, facts.import_spans, strict=True):
        functions = facts.functions if found.local else ()
        scope = tuple(f.symbol for f in functions if f.place.whole.contains(span))
        identities.append(
            ImportIdentity(found.name, found.module, found.member, found.local, scope)
        )
    copies = Counter(identities)
    return [identity._replace(copies=copies[identity]) for identity in identities]


class _Labels(NamedTuple):
    detection: Detection | None
    ledger: Ledger
    findings: list[Finding]


@dataclass(frozen=True)
class View:
    """Immutable, so that requests can read it while the next one is being made."""

    snapshot: Snapshot
    ledger: Ledger
    # The workspace has not been scanned, so the view has only the open files.
    partial: bool = False
    # By file, the definitions that were created since its last save.
    fresh: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # By open file, the imports that it had when it was opened, or that have been in use since.
    established: Mapping[str, frozenset[ImportIdentity]] = field(default_factory=dict)
    # A cache shared with later views, so that a keystroke relabels only the affected files.
    _labels: dict[str, _Labels] = field(default_factory=dict, compare=False, repr=False)

    @staticmethod
    def of_nothing(settings: Settings, ledger: Ledger) -> "View":
        unread = Repository(unread={"the rest of the workspace": "it was not scanned"})
        return View(Snapshot.empty("", settings).with_repository(unread), ledger, partial=True)

    @property
    def paths(self) -> list[str]:
        """The files that have findings."""
        detections, reviewed = self.snapshot.detections, self.ledger.notes_by_file
        return sorted(
            path for path, found in detections.items() if found.findings or path in reviewed
        )

    def labelled(self, path: str) -> list[Finding]:
        detection = self.snapshot.detections.get(path)
        known = self._labels.get(path)
        if known is None or known.detection is not detection or known.ledger is not self.ledger:
            findings = self.ledger.label_file(path, self.snapshot.findings_in(path))
            if content := self.snapshot.contents.get(path):
                findings += self.ledger.reviewed(path, content.source, content.facts)
            known = self._labels[path] = _Labels(detection, self.ledger, findings)
        return known.findings

    def shown(self, path: str) -> list[Finding]:
        fresh = self.fresh.get(path, ())
        # A new function is not yet dead code, in which findings are hidden.
        findings = (
            structs.replace(one, status=Status.OPEN)
            if one.status is Status.STALE and one.marks.scope in fresh
            else one
            for one in self.labelled(path)
        )
        return [
            finding
            for finding in findings
            if finding.actionable
            and not (finding.detector in _HIDDEN_UNTIL_SAVED and finding.symbol in fresh)
            and not (self.partial and _needs_the_workspace(finding))
        ]

    def assessed(self, path: str) -> list[Finding]:
        """What `shown` gives, with the applicability of each fix."""
        return self.snapshot.assessed(self.shown(path))

    def everything(self) -> list[Finding]:
        return [finding for path in self.paths for finding in self.labelled(path)]

    def queue(self) -> list[Finding]:
        return self.ledger.plan.ordered(f for path in self.paths for f in self.assessed(path))

    def finding(self, finding_id: str) -> list[Finding]:
        """The open finding with this id, if there still is one."""
        shown = (found for path in self.paths for found in self.shown(path))
        return self.snapshot.assessed(found for found in shown if found.id == finding_id)

    def cluster(self, name: str) -> list[Finding]:
        paths = {finding.file for finding in self.everything() if finding.cluster == name}
        shown = (finding for path in sorted(paths) for finding in self.shown(path))
        return self.snapshot.assessed(finding for finding in shown if finding.cluster == name)

    def redetected_since(self, old: "View") -> list[str]:
        """The files whose findings may differ, if both views have one ledger."""
        before, now = old.snapshot.detections, self.snapshot.detections
        changed = [path for path, found in now.items() if found is not before.get(path)]
        return [*changed, *(before.keys() - now.keys())]


def _needs_the_workspace(finding: Finding) -> bool:
    return rule_of(finding.detector).needs_graph and finding.detector not in _SINGLE_FILE_DETECTORS
