"""The decision. A fix is safe only if no rule finds a reason against anything that it removes.

Every rule gives the reason why the fix is unsafe, or "". The cheap ones come first.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from deburr.core.span import Span
from deburr.languages.spec import Part, Removal
from deburr.safety import definitions, dependencies, files, imports, statements
from deburr.safety.corpus import Corpus, first
from deburr.safety.evidence import Evidence, RemovalSite
from deburr.safety.mentions import MentionSearch

_NO_EVIDENCE = "deburr has no evidence for this edit"


class Safety:
    """For one snapshot. It remembers what it has worked out about each file."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._evidence = corpus, Evidence.about(corpus)

    def why_unsafe(self, removals: Sequence[tuple[str, Removal]]) -> str:
        """For removals that are made together."""
        return first(self._reasons(removals)) if removals else _NO_EVIDENCE

    def all_reasons(self, removals: Sequence[tuple[str, Removal]]) -> list[str]:
        return list(filter(None, self._reasons(removals)))

    def reasons_of_file(self, path: str, together: Set[str]) -> list[str]:
        return list(filter(None, files.of_file(self._site(path, self._whole({path, *together})))))

    def _whole(self, paths: Iterable[str]) -> dict[str, list[Span]]:
        return {path: [Span(0, len(self._corpus.sources[path].data))] for path in paths}

    def why_files_stay(self, paths: Set[str]) -> dict[str, str]:
        """Of these dead files, those that are unsafe to remove even together with the others."""
        reasons: dict[str, str] = {}
        while True:
            going = sorted(paths - reasons.keys())
            deleted = self._whole(going)
            found = {path: first(files.of_file(self._site(path, deleted))) for path in going}
            if not any(found.values()):
                return reasons
            reasons |= {path: reason for path, reason in found.items() if reason}

    def _site(self, path: str, deleted: Mapping[str, Sequence[Span]]) -> RemovalSite:
        corpus = self._corpus
        mentions = MentionSearch(corpus, deleted)
        return RemovalSite(
            self._evidence, mentions, deleted, corpus.file(path), corpus.modules[path]
        )

    def _reasons(self, removals: Sequence[tuple[str, Removal]]) -> Iterator[str]:
        deleted: dict[str, list[Span]] = {}
        for path, removal in removals:
            deleted.setdefault(path, []).append(removal.span)
        whole = {path for path, removal in removals if removal.part is Part.FILE}
        for path, (part, span, _) in removals:
            if part is Part.DEPENDENCY:
                name = self._corpus.sources[path].data[slice(*span)].decode()
                yield from dependencies.of_dependency(self._corpus, path, name)
            elif path not in self._corpus.modules:
                yield "it is not code, so only a person can tell whether it is needed"
            elif part is Part.FILE:
                yield from files.of_file(self._site(path, deleted))
            else:
                yield from _of_removal(self._site(path, deleted), part, span)
        edited = (path for path in deleted if path in self._corpus.modules and path not in whole)
        yield from map(self._evidence.ownership.why_not_ours, edited)


def _of_removal(site: RemovalSite, part: Part, span: Span) -> Iterator[str]:
    if part is Part.IMPORT:
        yield from imports.of_import(site, site.facts.import_spans.index(span))
    elif part in (Part.STATEMENTS, Part.TEXT):
        yield from _of_statements(site, span)
    else:
        yield from _of_declaration(site, part, span)


def _of_declaration(site: RemovalSite, part: Part, span: Span) -> Iterator[str]:
    places = site.evidence.corpus.definitions(site.file.path)
    found = [definition for definition, at in places if span in (at.whole, at.name)]
    for definition in found:
        if part is Part.EXPORT:
            yield from definitions.of_export(site, definition.name)
        else:
            yield from definitions.of_definition(site, definition, span)
    unread = [
        (local, place)
        for local in site.facts.unread_locals
        for place in local.places
        if span in (place.whole, place.name)
    ]
    for local, place in unread:
        yield from statements.of_local(site, local, place)
    if not (found or unread):
        yield _NO_EVIDENCE


def _of_statements(site: RemovalSite, span: Span) -> Iterator[str]:
    fixes = [
        match.fix
        for match in site.facts.matches
        if match.fix and match.fix.span.shifted(match.span.start) == span
    ]
    if any(block.span == span for block in site.facts.unreachable):
        yield statements.of_unreachable(site, span)
    elif fixes:
        yield statements.of_rewrite(site, fixes[0])
    else:
        yield _NO_EVIDENCE
