"""A proposal is new text for some files, tied to the snapshot that it was made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from deburr.detectors.detector import Removals
from deburr.detectors.registry import DETECTORS
from deburr.languages.registry import source_language
from deburr.model.client import Model
from deburr.model.fixer import code_in, prompt_for, system_for
from deburr.schema.errors import RefusedError
from deburr.schema.finding import Finding, Fix
from deburr.schema.span import Edit, Span, apply_edits
from deburr.schema.stop import Stop
from deburr.syntax.source import Source
from deburr.workspace.extraction import Content, facts_of
from deburr.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Proposal:
    before: Snapshot
    texts: dict[str, Source]
    targets: tuple[Finding, ...]
    only_deletes: bool
    # Whole files. Only a removal that a person has confirmed has any.
    deleted: tuple[str, ...] = ()

    @cached_property
    def after(self) -> Snapshot:
        edited = {path: Content(text, facts_of(path, text)) for path, text in self.texts.items()}
        return self.before.changed({**edited, **dict.fromkeys(self.deleted)})


def planned_removals(snapshot: Snapshot, findings: Iterable[Finding]) -> Removals:
    removals: Removals = []
    for name, group in groupby(sorted(findings, key=_detector), _detector):
        if plan_fix := DETECTORS[name].plan_fix:
            removals += plan_fix(list(group), snapshot.code)
    return removals


def _detector(finding: Finding) -> str:
    return finding.detector


def propose_mechanically(snapshot: Snapshot, findings: Sequence[Finding]) -> Proposal:
    texts = _without(snapshot, planned_removals(snapshot, findings))
    proposal = Proposal(snapshot, texts, tuple(findings), only_deletes=True)
    while leftovers := _leftovers(proposal):
        swept = proposal.texts | _without(proposal.after, leftovers)
        if swept == proposal.texts:
            break
        proposal = replace(proposal, texts=swept)
    return proposal


def _without(snapshot: Snapshot, removals: Removals) -> dict[str, Source]:
    texts = {}
    planned = sorted(set(removals), key=lambda r: (r[0], r[1].span, r[1].part.value))
    for path, group in groupby(planned, lambda removal: removal[0]):
        source = snapshot.sources[path]
        edits = source_language(path).remove(source, [removal for _, removal in group])
        texts[path] = _edited(source, edits)
    return texts


def _leftovers(proposal: Proposal) -> Removals:
    """What a deletion leaves unused can't wait for the next turn where the compiler refuses it."""
    strict = [p for p in proposal.texts if proposal.before.graph.units[p].role.rejects_unused]
    removals: Removals = []
    for path in strict:
        known = {finding.subject for finding in proposal.before.findings_in(path)}
        for finding in proposal.after.findings_in(path):
            fixable = finding.actionable and finding.unattended_fix is Fix.MECHANICAL
            if fixable and finding.subject not in known:
                planned = planned_removals(proposal.after, [finding])
                removals += planned if all(file == path for file, _ in planned) else ()
    return removals


def propose_by_model(
    snapshot: Snapshot, finding: Finding, model: Model, last_refusal: str, stop: Stop
) -> Proposal:
    source, language = snapshot.sources[finding.file], source_language(finding.file)
    name = Span(
        source.offset(finding.line, finding.column),
        source.offset(finding.end_line, finding.end_column),
    )
    brief = language.brief(source, name)
    limits = snapshot.rulebook.for_file(finding.file).thresholds
    prompt = prompt_for(finding, brief, limits, last_refusal)
    code = code_in(model.ask(system_for(language), prompt, stop), language)
    text = _edited(source, language.rewrite(source, name, code))
    return Proposal(snapshot, {finding.file: text}, (finding,), only_deletes=False)


def _edited(source: Source, edits: list[Edit]) -> Source:
    try:
        return replace(source, data=apply_edits(source.data, edits))
    except ValueError as error:
        raise RefusedError(f"syntax: {error}") from error
