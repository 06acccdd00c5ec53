"""The decision. A fix is safe only if no rule finds a reason against anything that it removes.

Every rule gives the reason why the fix is unsafe, or "". The cheap ones come first.
"""

from collections.abc import Iterator, Sequence

from deburr.core.span import Span
from deburr.languages.spec import Part, Removal
from deburr.safety import definitions, imports, statements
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

    def _reasons(self, removals: Sequence[tuple[str, Removal]]) -> Iterator[str]:
        deleted: dict[str, list[Span]] = {}
        for path, removal in removals:
            deleted.setdefault(path, []).append(removal.span)
        mentions = MentionSearch(self._corpus, deleted)
        for path, removal in removals:
            file, module = self._corpus.file(path), self._corpus.modules[path]
            yield from _of_removal(
                RemovalSite(self._evidence, mentions, deleted, file, module), removal
            )
        yield from map(self._evidence.ownership.why_not_ours, deleted)


def _of_removal(site: RemovalSite, removal: Removal) -> Iterator[str]:
    facts, (part, span, _) = site.facts, removal
    if part is Part.IMPORT:
        yield from imports.of_import(site, facts.import_spans.index(span))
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
