"""The calls, strings, errors and assertions in changed code, before and after a proposal."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from deburr.core.finding import Fix
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.fix.gates.public_api import is_dead, is_dead_file, removed_definitions
from deburr.fix.gates.versions import FileVersion
from deburr.fix.proposals import Proposal, planned_removals
from deburr.languages.common.elements import Element, ElementKind
from deburr.languages.registry import language_of, source_language
from deburr.languages.spec import Part
from deburr.model.excerpts import definitions, offsets_of
from deburr.model.work import allowed_losses
from deburr.rules.detector import Loss

# How many calls deep to look for the code that has replaced the old.
_REACH = 3


def texts(items: Iterable[Element], sort: ElementKind) -> set[str]:
    return {item.text for item in items if item.kind is sort}


def _outside(items: Iterable[Element], spans: list[Span]) -> list[Element]:
    return [item for item in items if not any(span.contains(item.span) for span in spans)]


class CodeChange:
    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self.may_lose = allowed_losses(proposal.targets)
        self.files = [
            (FileVersion(proposal.before, path), FileVersion(proposal.after, path))
            for path in proposal.touched
            if language_of(path) and not is_dead_file(proposal, path)
        ]
        self._after = {new.path: new for _, new in self.files}

    @cached_property
    def gone_names(self) -> set[str]:
        """The names of the definitions removed from a file, even if they moved to another."""
        return {
            d.name
            for path in self.proposal.touched
            for d in removed_definitions(self.proposal, path)
        }

    @cached_property
    def before(self) -> list[Element]:
        """The items in the changed code before the fix, without dead code."""
        items = []
        for old, new in self.files:
            items += _outside(old.unlike(new), list(self.dead_before(old)))
        return items

    @cached_property
    def written(self) -> list[Element]:
        """The items in the new code, without code that can never run."""
        items = []
        for old, new in self.files:
            items += _outside(new.unlike(old), list(self._never_run(old, new)))
        return items

    @cached_property
    def after(self) -> list[Element]:
        """`written`, plus the items in the definitions that the new code has started to use."""
        items = fresh = list(self.written)
        seen = texts(self.before, ElementKind.NAME) - self._displaced
        wanted = self._displaced
        for _ in range(_REACH):
            wanted = (wanted | texts(fresh, ElementKind.NAME)) - seen
            seen |= wanted
            fresh = list(self._defined_as(wanted))
            items = items + fresh
        return items

    @cached_property
    def _displaced(self) -> set[str]:
        """The names of the definitions for which a file now relies on another file."""
        return {
            name
            for old, new in self.files
            for name in dict(definitions(old.facts)).keys() - dict(definitions(new.facts)).keys()
        }

    def _defined_as(self, names: set[str]) -> Iterator[Element]:
        if not names:
            return
        after = self.proposal.after
        families = {source_language(path).family for path in self._after}
        near = set(self._after).union(
            *(after.graph.links[path].files for path in self._after if path in after.graph.links)
        )
        for path, module in after.graph.modules.items():
            if module.language.family not in families or (
                module.language.has_graph and path not in near
            ):
                continue
            facts = after.facts[path]
            spans = [place.whole for name, place in definitions(facts) if name in names]
            spans += (
                f.place.whole for f in facts.functions if f.symbol.rpartition(".")[2] in names
            )
            if spans:
                yield from (self._after.get(path) or FileVersion(after, path)).within(spans)

    def dead_before(self, old: FileVersion) -> Iterator[Span]:
        """The unused code that the change removes, and whatever a mechanical fix would remove."""
        before, path = self.proposal.before, old.path
        removed = {d.symbol for d in removed_definitions(self.proposal, path)}
        places = zip(old.facts.outline.definitions, old.facts.definition_places, strict=True)
        yield from (
            at.whole
            for d, at in places
            if d.symbol in removed and is_dead(self.proposal, path, d.symbol)
        )
        yield from (found.span for found in old.facts.unreachable)
        yield from (at.whole for local in old.facts.unread_locals for at in local.places)
        fixable = [f for f in before.findings_in(path) if f.shown and f.fix is Fix.MECHANICAL]
        for file, removal in planned_removals(before, fixable):
            if file == path and removal.part in (Part.STATEMENTS, Part.TEXT):
                yield removal.span

    def _never_run(self, old: FileVersion, new: FileVersion) -> Iterator[Span]:
        yield from (found.span for found in new.facts.unreachable)
        # Renamed or moved code may have no caller, as with a test or a framework's callback.
        if Loss.NAMES in self.may_lose and removed_definitions(self.proposal, old.path):
            return
        known = {name for old, _ in self.files for name, _ in definitions(old.facts)}
        known.update(function.symbol.rpartition(".")[2] for function in old.facts.functions)
        named = [*definitions(new.facts), *((f.symbol, f.place) for f in new.facts.functions)]
        for symbol, place in named:
            name = symbol.rpartition(".")[2]
            spelled = new.text(place.name).decode(errors="replace") == name
            if spelled and name not in known and not self._is_used(name, new, place.whole):
                yield place.whole

    def _is_used(self, name: str, home: FileVersion, own: Span) -> bool:
        return any(
            version is not home or not own.start <= offset < own.end
            for version in self._after.values()
            for offset in offsets_of(Source(version.bare), name)
        )
