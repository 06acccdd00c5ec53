"""A proposal is new text for some files, tied to the snapshot that it was made from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import groupby

from msgspec import structs

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding, Fix
from deburr.core.source import Source
from deburr.core.span import Edit, apply_edits
from deburr.core.verdict import FunctionVerdict
from deburr.fix.diff import diff
from deburr.fix.merge import Mode, merge
from deburr.languages.common.editing import edits_for
from deburr.languages.javascript.lockfile import NpmLock
from deburr.languages.manifest_edits import lockfiles_of, with_companions, without_dependencies
from deburr.languages.registry import language_of, source_language
from deburr.languages.spec import Part
from deburr.ledger.rules import rule_of
from deburr.model.secrets import Secrets
from deburr.model.work import Task, keeps_behaviour
from deburr.rules.detector import Removals
from deburr.workspace.extraction import Content, facts_of
from deburr.workspace.snapshot import Snapshot

_NOTHING = Source(b"")


class OutdatedError(RefusedError):
    """The code changed after the fix was made. This does not count as a failed attempt."""


@dataclass(frozen=True)
class Proposal:
    before: Snapshot
    texts: dict[str, Source]
    targets: tuple[Finding, ...]
    only_deletes: bool
    deleted: tuple[str, ...] = ()
    # The lockfiles that change with a manifest, each with its bytes before and after.
    lockfiles: Mapping[str, tuple[bytes, bytes]] = field(default_factory=dict)
    # For a task, behaviour may change and the debt need not fall.
    task: Task | None = None
    # For a change that is already on disk: its snapshot.
    saved: Snapshot | None = None
    # The verdicts on its functions, if they are known already.
    verdicts: tuple[FunctionVerdict, ...] | None = None
    # The proposals that it combines, each of which is compared by itself.
    parts: tuple["Proposal", ...] = ()

    @cached_property
    def after(self) -> Snapshot:
        if self.saved:
            return self.saved
        edited = {path: Content(text, facts_of(path, text)) for path, text in self.texts.items()}
        after = self.before.changed({**edited, **dict.fromkeys(self.deleted)})
        return after.edited_from(self.before, self.touched)

    @cached_property
    def behaviour(self) -> tuple[FunctionVerdict, ...] | None:
        """None unless it is a refactoring. A mechanical fix has the safety rules instead."""
        if self.parts:
            return tuple(verdict for part in self.parts for verdict in part.behaviour or ())
        if self.verdicts is not None:
            return self.verdicts
        is_refactoring = not (self.only_deletes or self.task) and keeps_behaviour(self.targets)
        return self.compared() if is_refactoring else None

    def compared(self) -> tuple[FunctionVerdict, ...]:
        # It is slow to import, and a scan does not need it.
        from deburr.behaviour.compare import compare

        secrets = Secrets(self.before, self.after)
        return tuple(
            structs.replace(one, example=secrets.hidden(one.example)) if one.example else one
            for one in compare(self.before.code, self.after.code, self.touched)
        )

    @property
    def touched(self) -> list[str]:
        return sorted({*self.texts, *self.deleted})

    def old(self, path: str) -> Source:
        return self.before.sources.get(path, _NOTHING)

    def new(self, path: str) -> Source:
        return self.texts.get(path, _NOTHING)

    def diff(self) -> str:
        return "".join(
            diff(path, self.old(path).data, self.new(path).data) for path in self.touched
        )


def combined(proposals: Sequence[Proposal]) -> Proposal:
    """One proposal of several, each of which was made from the `after` of the one before it."""
    if len(proposals) == 1:
        return proposals[0]
    return replace(
        proposals[0],
        texts={path: text for one in proposals for path, text in one.texts.items()},
        targets=tuple(finding for one in proposals for finding in one.targets),
        only_deletes=all(one.only_deletes for one in proposals),
        parts=tuple(proposals),
    )


def rebased(proposal: Proposal, snapshot: Snapshot) -> Proposal:
    """The same change applied to a newer snapshot. It must pass the gates again."""
    if snapshot is proposal.before:
        return proposal
    texts = {}
    for path, text in proposal.texts.items():
        base = proposal.old(path)
        now = snapshot.sources.get(path, _NOTHING)
        merged = merge(base.data, text.data, now.data, Mode.REBASE)
        was_created_or_deleted = bool(base.data) != bool(now.data)
        if merged.has_conflict or was_created_or_deleted:
            raise OutdatedError(f"{path} has changed where the fix was made")
        texts[path] = replace(text, data=merged.text)
    targets = tuple(
        structs.replace(new, id=old.id) if new else old
        for old, new in pair_up(proposal.targets, snapshot.findings)
    )
    # A merged text is compared again: both sides may have added a helper of the same name.
    verdicts = proposal.behaviour if texts == proposal.texts else None
    return replace(proposal, before=snapshot, texts=texts, targets=targets, verdicts=verdicts)


def pair_up(
    findings: Sequence[Finding], candidates: Iterable[Finding]
) -> Iterator[tuple[Finding, Finding | None]]:
    """Pairs each finding with the candidate that is the same finding in newer code, if any.

    Identical findings in one file share a key, so each candidate is used once, the closest first.
    """
    by_key: dict[object, list[Finding]] = {finding.key: [] for finding in findings}
    for candidate in candidates:
        if candidate.key in by_key:
            by_key[candidate.key].append(candidate)
    for finding in findings:
        free = by_key[finding.key]
        closest = min(free, key=partial(_distance, finding), default=None)
        if closest:
            free.remove(closest)
        yield finding, closest


def _distance(old: Finding, new: Finding) -> tuple[bool, bool, int, int]:
    return (
        old.marks.scope != new.marks.scope,
        old.marks.context != new.marks.context,
        abs(old.line - new.line),
        abs(old.column - new.column),
    )


def without_new_unused_imports(proposal: Proposal) -> Proposal:
    """Removes the imports that a rewrite has left unused, which saves a request to the model."""
    planned: Removals = []
    for path in proposal.texts:
        known = {finding.subject for finding in proposal.before.findings_in(path)}
        for finding in _fixable(proposal.after, path):
            removals = planned_removals(proposal.after, [finding])
            imports = all(file == path and one.part is Part.IMPORT for file, one in removals)
            planned += removals if imports and finding.subject not in known else ()
    if not planned:
        return proposal
    return replace(proposal, texts=proposal.texts | _without(proposal.after, planned))


def _fixable(snapshot: Snapshot, path: str) -> list[Finding]:
    findings = snapshot.assessed(found for found in snapshot.findings_in(path) if found.actionable)
    safe = (found for found in findings if found.unattended_fix is Fix.MECHANICAL)
    return [found for found in safe if not rule_of(found.detector).fixed_on_disk]


def planned_removals(snapshot: Snapshot, findings: Iterable[Finding]) -> Removals:
    return snapshot.assessor.removals(findings)


def propose_mechanically(snapshot: Snapshot, findings: Sequence[Finding]) -> Proposal:
    removals = planned_removals(snapshot, findings)
    deleted = sorted({path for path, removal in removals if removal.part is Part.FILE})
    code = [(path, one) for path, one in removals if path not in deleted and language_of(path)]
    texts, lockfiles = _without(snapshot, code), dict[str, tuple[bytes, bytes]]()
    for manifest, names in _dependencies_in(snapshot, removals).items():
        old = snapshot.sources[manifest]
        new = without_dependencies(manifest, old.data.decode(), names)
        texts[manifest] = replace(old, data=new.encode())
        _update_lockfiles(snapshot, manifest, with_companions(manifest, names), lockfiles)
    proposal = Proposal(snapshot, texts, tuple(findings), True, tuple(deleted), lockfiles)
    while leftovers := _leftovers(proposal):
        texts = proposal.texts | _without(proposal.after, leftovers)
        if texts == proposal.texts:
            break
        proposal = replace(proposal, texts=texts)
    return proposal


def _dependencies_in(snapshot: Snapshot, removals: Removals) -> dict[str, list[str]]:
    by_manifest: dict[str, list[str]] = {}
    for path, (part, span, _) in removals:
        if part is Part.DEPENDENCY:
            name = snapshot.sources[path].data[slice(*span)].decode()
            by_manifest.setdefault(path, []).append(name)
    return by_manifest


def _update_lockfiles(
    snapshot: Snapshot, manifest: str, names: list[str], edits: dict[str, tuple[bytes, bytes]]
) -> None:
    stored = snapshot.repository.lockfiles
    for path in lockfiles_of(manifest, stored):
        first, current = edits.get(path) or (stored[path], stored[path])
        if (lock := NpmLock.read(path, current)) and (
            new := lock.without(manifest, names)
        ) != first:
            edits[path] = first, new


def _without(snapshot: Snapshot, removals: Removals) -> dict[str, Source]:
    texts = {}
    planned = sorted(set(removals), key=lambda r: (r[0], r[1].span, r[1].part.value))
    for path, group in groupby(planned, lambda removal: removal[0]):
        source = snapshot.sources[path]
        edits = edits_for(source_language(path), source, [removal for _, removal in group])
        texts[path] = _edited(source, edits)
    return texts


def _leftovers(proposal: Proposal) -> Removals:
    """Newly unused code that must go in the same fix, since a compiler like Go's rejects it."""
    modules = proposal.before.graph.modules
    strict = [p for p in proposal.texts if p in modules and modules[p].role.rejects_unused]
    removals: Removals = []
    for path in strict:
        known = {finding.subject for finding in proposal.before.findings_in(path)}
        for finding in _fixable(proposal.after, path):
            if finding.subject not in known:
                planned = planned_removals(proposal.after, [finding])
                removals += planned if all(file == path for file, _ in planned) else ()
    return removals


def _edited(source: Source, edits: list[Edit]) -> Source:
    try:
        return replace(source, data=apply_edits(source.data, edits))
    except ValueError as error:
        raise RefusedError(f"syntax: {error}") from error
