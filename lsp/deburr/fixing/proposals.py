"""A proposal is new text for some files, tied to the snapshot that it was made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from deburr.detectors.detector import Removals
from deburr.detectors.registry import DETECTORS
from deburr.languages.registry import source_language
from deburr.model.client import Model
from deburr.model.fixer import SYSTEM, code_in, prompt_for
from deburr.schema.errors import RefusedError
from deburr.schema.finding import Finding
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

    @cached_property
    def after(self) -> Snapshot:
        return self.before.changed(
            {path: Content(text, facts_of(path, text)) for path, text in self.texts.items()}
        )


def planned_removals(snapshot: Snapshot, findings: Iterable[Finding]) -> Removals:
    removals: Removals = []
    for name, group in groupby(sorted(findings, key=_detector), _detector):
        if plan_fix := DETECTORS[name].plan_fix:
            removals += plan_fix(list(group), snapshot.code)
    return removals


def _detector(finding: Finding) -> str:
    return finding.detector


def propose_mechanically(snapshot: Snapshot, findings: Sequence[Finding]) -> Proposal:
    texts = {}
    planned = sorted(set(planned_removals(snapshot, findings)), key=lambda r: (r[0], r[1].span))
    for path, group in groupby(planned, lambda removal: removal[0]):
        source = snapshot.sources[path]
        edits = source_language(path).remove(source, [removal for _, removal in group])
        texts[path] = _edited(source, edits)
    return Proposal(snapshot, texts, tuple(findings), only_deletes=True)


def propose_by_model(
    snapshot: Snapshot, finding: Finding, model: Model, last_refusal: str, stop: Stop
) -> Proposal:
    source, language = snapshot.sources[finding.file], source_language(finding.file)
    name = Span(
        source.offset(finding.line, finding.column),
        source.offset(finding.end_line, finding.end_column),
    )
    brief = language.brief(source, name)
    prompt = prompt_for(finding, brief, snapshot.settings.thresholds, last_refusal)
    code = code_in(model.ask(SYSTEM, prompt, stop), language.name)
    text = _edited(source, language.rewrite(source, name, code))
    return Proposal(snapshot, {finding.file: text}, (finding,), only_deletes=False)


def _edited(source: Source, edits: list[Edit]) -> Source:
    try:
        return replace(source, data=apply_edits(source.data, edits))
    except ValueError as error:
        raise RefusedError(f"syntax: {error}") from error
