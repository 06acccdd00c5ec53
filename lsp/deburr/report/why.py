"""Explains why a piece of code is alive, possibly used, or dead."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from deburr.core.finding import Finding, Status
from deburr.graph.confidence import CERTAINLY_DEAD, Confidence, Rating
from deburr.graph.explain import Chains, EntryKind, dynamic_use_sites, entry_reasons
from deburr.graph.language_graph import LanguageGraph
from deburr.graph.nodes import GROUP_NODES, split
from deburr.report.subjects import Subject, subject_of
from deburr.workspace.report import Report

_STATES = {
    Confidence.DEAD: "dead",
    Confidence.LIKELY_DEAD: "held",
    Confidence.MENTIONED: "doubted",
    Confidence.POSSIBLY_USED: "doubted",
}


class Step(Struct, frozen=True):
    file: str
    line: int
    # Empty for a file.
    symbol: str
    kind: str
    # The previous step uses a member with this name, on a value of unknown type.
    by_name: bool = False


class Searched(Struct, frozen=True):
    entry_points: int
    source_files: int
    # Manifests, launchers, config, templates, documents and other languages' files.
    other_files: int
    # Of all those, the files that could only be searched by word, or not at all.
    unparsed: list[str]


class Answer(Struct, frozen=True, kw_only=True):
    subject: Step
    state: str
    # Why the chain's first step is an entry point, is possibly used, or is not removed.
    reason: str
    chain: list[Step]
    # By file: the dynamic use that may reach it.
    signs: dict[str, str]
    # For unused code: the dead code that refers to it, and where deburr searched.
    users: list[Step]
    searched: Searched | None
    findings: list[Finding]


def explain(report: Report, subjects: Sequence[Subject]) -> list[Answer]:
    explainers: dict[str, _Explainer] = {}
    answers = []
    for subject in subjects:
        family = report.snapshot.graph.modules[subject.file].language.family
        if family not in explainers:
            explainers[family] = _Explainer(report, report.snapshot.graph.families[family])
        answers.append(explainers[family].answer(subject))
    return answers


def _is_about(finding: Finding, step: Step) -> bool:
    """One line may import several names."""
    is_import = step.kind == "import" and finding.detector == "unused-import"
    if is_import and finding.symbol != step.symbol:
        return False
    return (finding.file, finding.line) == (step.file, step.line)


class _Explainer:
    def __init__(self, report: Report, family: LanguageGraph) -> None:
        self._report, self._snapshot, self._family = report, report.snapshot, family
        self._liveness, self._entry_reasons = family.results.liveness, entry_reasons(family)
        self._chains = Chains(self._liveness, self._entry_reasons)

    def answer(self, subject: Subject) -> Answer:
        nodes, rating = self._chain_and_rating(subject)
        state = _STATES[rating.level] if rating else "alive"
        unused = state in ("dead", "held")
        has_dynamic_use = state == "doubted" or (state == "held" and rating and rating.reason)
        step = self._step(subject)
        return Answer(
            subject=step,
            state=state,
            reason=self._reason(nodes[0], rating),
            chain=self._steps(nodes, subject) if state != "dead" else [],
            signs=dynamic_use_sites(self._family, nodes[0]) if has_dynamic_use else {},
            users=self._users(subject) if unused else [],
            searched=self._searched if unused else None,
            findings=[
                finding
                for finding in self._report.findings
                if _is_about(finding, step) and finding.status is not Status.RESOLVED
            ],
        )

    def _chain_and_rating(self, subject: Subject) -> tuple[list[str], Rating | None]:
        liveness, node = self._liveness, subject.node
        if subject.import_index is not None:
            analysis = self._snapshot.graph.file_analyses.get(subject.file)
            if analysis and subject.import_index in analysis.imports:
                return [node], analysis.imports[subject.import_index]
            if node not in liveness.alive and node not in liveness.graph.referenced:
                # It is kept for its side effects or for other modules, so its file's state applies.
                node = subject.file
        nodes = self._chains.to(node)
        if node in liveness.alive:
            return nodes, None
        return nodes, liveness.ratings.get(nodes[0], CERTAINLY_DEAD)

    def _reason(self, node: str, rating: Rating | None) -> str:
        path = split(node)[0]
        if rating is None:
            return self._entry_reasons[node].reason
        if rating.reason:
            return rating.reason
        if rating.level is Confidence.DEAD:
            return "no entry point reaches it, and no dynamic use was found"
        if rating.level is Confidence.LIKELY_DEAD:
            return "no entry point loads it, but a tool may"
        why = self._snapshot.facts[path].problem or f"it is {self._snapshot.zone(path)}"
        return f"all of its file counts as in use ({why})"

    def _steps(self, nodes: list[str], subject: Subject) -> list[Step]:
        """Imports on the way are left out: the next step's file says where they lead."""
        steps: list[Step] = []
        for before, node in zip(["", *nodes], nodes, strict=False):
            if split(node)[0]:
                found = subject if node == subject.node else subject_of(self._snapshot, node)
                step = self._step(found, by_name=bool(before) and not split(before)[0])
                is_intermediate = found.import_index is not None and node not in (
                    nodes[0],
                    subject.node,
                )
                if not is_intermediate and step not in steps[-1:]:
                    steps.append(step)
        return steps

    def _step(self, subject: Subject, *, by_name: bool = False) -> Step:
        symbol, index = subject.symbol, subject.import_index
        if index is not None:
            symbol = self._family.modules[subject.file].outline.imports[index].name
        return Step(subject.file, subject.line, symbol, subject.kind, by_name)

    def _users(self, subject: Subject) -> list[Step]:
        users = [
            node
            for node, targets in self._liveness.graph.edges.items()
            if subject.node in targets
            and split(node)[1] not in GROUP_NODES
            # Every definition refers to its own file, and every method to its class.
            and subject.node not in (node, *self._liveness.graph.owners(node))
        ]
        return [self._step(subject_of(self._snapshot, node)) for node in sorted(users)]

    @cached_property
    def _searched(self) -> Searched:
        family, facts = self._family, self._snapshot.facts
        entry_files = {
            split(n)[0]
            for n, entry in self._entry_reasons.items()
            if entry.kind is not EntryKind.TEST
        }
        return Searched(
            len(entry_files),
            len(family.modules),
            len(facts) - len(family.modules),
            sorted(path for path in facts if family.entries[path].outline.words is not None),
        )
