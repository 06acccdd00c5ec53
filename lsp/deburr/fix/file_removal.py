"""Plans the removal of whole files: a dead feature with its own tests, an orphan or a script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from deburr.core.errors import DeburrError, RefusedError
from deburr.core.finding import Finding, Status
from deburr.core.source import words_in
from deburr.core.zone import Zone
from deburr.fix.gates import pass_gates
from deburr.fix.gates.scope import out_of_scope, protected_globs
from deburr.fix.proposals import Proposal
from deburr.languages.registry import language_of, source_language
from deburr.rules.registry import DETECTORS
from deburr.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class FileRemoval:
    proposal: Proposal
    # Files of the feature that can't be removed, each with the reason.
    staying: dict[str, str]

    @property
    def lines(self) -> dict[str, int]:
        facts = self.proposal.before.facts
        return {path: facts[path].code_lines for path in self.proposal.deleted}

    @property
    def tests(self) -> list[str]:
        return [p for p in self.proposal.deleted if self.proposal.before.zone(p) is Zone.TEST]

    @property
    def digests(self) -> dict[str, str]:
        return {path: self.proposal.before.sources[path].digest for path in self.proposal.deleted}


def is_removable(snapshot: Snapshot, finding: Finding) -> bool:
    analysis = snapshot.graph.file_analyses.get(finding.file)
    dead = analysis is not None and bool(analysis.membership or analysis.script)
    return dead and DETECTORS[finding.detector].whole_file and finding.status is not Status.WONTFIX


def plan_file_removal(
    snapshot: Snapshot,
    findings: Sequence[Finding],
    target: str,
    unsaved: Mapping[str, frozenset[str]],
) -> FileRemoval:
    """`findings` are all of the snapshot's, labelled; `target` is an id, a cluster or a file."""
    to_remove = _files_to_remove(snapshot, _chosen(snapshot, findings, target))
    removable = {f.file: f for f in findings if f.file in to_remove and is_removable(snapshot, f)}
    staying = _staying(snapshot, to_remove, set(removable))
    deleted = tuple(sorted(to_remove.difference(staying)))
    targets = tuple(removable[path] for path in deleted if path in removable)
    if not targets:
        raise RefusedError(next(iter(staying.values())))
    if reason := _unsaved_obstacle(snapshot, deleted, unsaved):
        raise RefusedError(reason)
    shown = tuple(finding for finding in targets if finding.shown)
    proposal = Proposal(snapshot, {}, shown, only_deletes=True, deleted=deleted)
    pass_gates(proposal, protected_globs(snapshot))
    return FileRemoval(proposal, staying)


def _unsaved_obstacle(
    snapshot: Snapshot, paths: Sequence[str], unsaved: Mapping[str, frozenset[str]]
) -> str:
    if edited := unsaved.keys() & paths:
        return f"{min(edited)} has unsaved changes"
    for path in paths:
        name = words_in(snapshot.graph.modules[path].module_name)
        for other, words in unsaved.items():
            related = language_of(other) and _family(other) == _family(path)
            if related and name <= words:
                return f"the unsaved changes in {other} may use {path}"
    return ""


def _family(path: str) -> str:
    return source_language(path).family


def _chosen(snapshot: Snapshot, findings: Sequence[Finding], target: str) -> list[Finding]:
    named = [f for f in findings if target in (f.id, f.file) or (f.cluster == target and f.shown)]
    if not named:
        raise DeburrError(f"no finding has the id, cluster or file {target}; see `deburr scan`")
    if chosen := [finding for finding in named if is_removable(snapshot, finding)]:
        return chosen
    about_files = [finding for finding in named if DETECTORS[finding.detector].whole_file]
    if not about_files:
        raise DeburrError(f"{target} is not a dead file or script; `deburr goal` fixes the rest")
    if about_files[0].status is Status.WONTFIX:
        raise RefusedError(f"the finding on {about_files[0].file} was declined")
    raise RefusedError(about_files[0].message)


def _files_to_remove(snapshot: Snapshot, chosen: Sequence[Finding]) -> set[str]:
    memberships = (snapshot.graph.file_analyses[finding.file].membership for finding in chosen)
    features = {membership.feature for membership in memberships if membership}
    members = (path for feature in features for path in (*feature.files, *feature.tests))
    return {*members, *(finding.file for finding in chosen)}


def _staying(snapshot: Snapshot, to_remove: set[str], removable: set[str]) -> dict[str, str]:
    needs = {path: snapshot.graph.family_of(path).results.run.needs for path in to_remove}
    protected = protected_globs(snapshot)
    staying: dict[str, str] = {}
    for path in sorted(to_remove):
        analysis = snapshot.graph.file_analyses.get(path)
        if reason := out_of_scope(snapshot, path, protected):
            staying[path] = reason
        elif analysis and analysis.membership and path not in removable:
            staying[path] = f"the finding on {path} was declined or is switched off"
        elif outsiders := set(needs[path].users({path})[path]) - to_remove:
            staying[path] = f"{min(outsiders)} still refers to {path}"
    tests = sorted(path for path in to_remove if snapshot.zone(path) is Zone.TEST)
    queue = list(staying)
    for path in queue:
        tied = {
            other: f"{path} refers to {other}" for other in sorted(needs[path].of(path) & to_remove)
        }
        tied |= {test: f"{test} tests {path}" for test in tests if path in needs[test].of(test)}
        for other in [other for other in tied if other not in staying]:
            staying[other] = tied[other]
            queue.append(other)
    return staying
