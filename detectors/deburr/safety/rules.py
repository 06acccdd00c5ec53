"""The decision. A fix is safe only if each rule for each thing that it removes finds no reason.

Every rule gives the reason why the fix is unsafe, or "". The cheap ones come first.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from deburr.graph.nodes import split
from deburr.graph.units import Unit
from deburr.languages.hooks import Origin, Part, Removal
from deburr.safety.corpus import Corpus, File, first
from deburr.safety.loading import Loading
from deburr.safety.mentions import Mentions, Name, Reach
from deburr.safety.outsiders import Outsiders
from deburr.safety.ownership import Ownership
from deburr.safety.reflection import Reflections
from deburr.schema.patterns import regex
from deburr.schema.span import Span
from deburr.schema.zone import Zone
from deburr.syntax.evidence import Context, Reflection
from deburr.syntax.facts import Definition, Import, Kind, Trait, UnreadLocal
from deburr.syntax.sightings import Mend
from deburr.syntax.source import words_in

_READ_BY_TEST_RUNNERS = regex(r"(?i)_*(?:test|setup|teardown|pytest|load_tests)|.*tests?(?:case)?$")
_STARTS_WITH_BARE_RETURN = regex(
    rb"(?s)(?:(?![:{]\s*\n).)*[:{]\s*\n\s*return;?\s*(?:(?:#|//)[^\n]*\s*)?"
)
# These libraries take the names of their caller's variables from a text, wherever that is kept.
_RUNS_QUERIES = frozenset({"query", "eval", "evaluate", "sql", "from_formula", "read_sql"})


class Safety:
    """For one snapshot. It remembers what it has worked out about each file."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.ownership, self.outsiders = Ownership(corpus), Outsiders(corpus)
        self.reflections, self.loading = Reflections(corpus), Loading(corpus)

    def why_unsafe(self, removals: Sequence[tuple[str, Removal]]) -> str:
        """For removals that are made together."""
        if not removals:
            return "deburr has no edit for it"
        return first(_Fix(self, removals).reasons())

    @cached_property
    def unpickler(self) -> str:
        units = self.corpus.units.values()
        loud = (unit for unit in units if unit.zone is Zone.PRODUCTION)
        return first(unit.path for unit in loud if unit.outline.has(Trait.UNPICKLES))


class _Fix:
    def __init__(self, safety: Safety, removals: Sequence[tuple[str, Removal]]) -> None:
        self._safety, self._corpus, self._removals = safety, safety.corpus, removals
        self._outsiders, self._reflections = safety.outsiders, safety.reflections
        self._deleted: dict[str, list[Span]] = {}
        for path, removal in removals:
            self._deleted.setdefault(path, []).append(removal.span)
        self._mentions = Mentions(self._corpus, self._deleted)

    def reasons(self) -> Iterator[str]:
        for path, removal in self._removals:
            file = self._corpus.file(path)
            if file.unit and file.language:
                yield from self._of_removal(file, file.unit, removal)
        yield from map(self._safety.ownership.why_not_ours, self._deleted)

    def _of_removal(self, file: File, unit: Unit, removal: Removal) -> Iterator[str]:
        facts, (part, span, _) = self._corpus.facts[file.path], removal
        if part is Part.IMPORT:
            yield from self._of_import(file, unit, facts.import_spans.index(span))
            return
        if part in (Part.STATEMENTS, Part.TEXT):
            yield self._of_statements(file, unit, span)
            return
        places = self._corpus.definitions(file.path)
        definitions = [found for found, at in places if span in (at.whole, at.name)]
        for definition in definitions:
            if part is Part.EXPORT:
                yield from self._of_name(
                    Name(unit, definition.name, Reach.OTHER_FILES), public=True
                )
            else:
                yield from self._of_definition(file, unit, definition, span)
        for local in facts.unread_locals if not definitions else ():
            for place in (place for place in local.places if span in (place.whole, place.name)):
                yield from self._of_local(file, unit, local, place.name, place.whole)

    def _of_definition(
        self, file: File, unit: Unit, found: Definition, whole: Span
    ) -> Iterator[str]:
        if found.owner and self._is_deleted(found.owner):
            return
        yield found.doubt or found.hold or file.inspector.why_impure(whole)
        yield self._why_import_is_lost(file, unit, whole)
        if found.owner:
            yield from self._of_method(unit, found)
            return
        if found.kind is Kind.CLASS:
            yield from self._of_class(unit, found)
        if (
            found.private
            and unit.language.private_to_file
            and not unit.outline.has(Trait.SHARES_NAMES)
        ):
            # If it is exported, that is a removal of its own.
            yield self._reflections.of_module(unit)
            yield self._mentions.of(Name(unit, found.name, Reach.MODULE))
        else:
            name = Name(unit, found.name, Reach.REPOSITORY)
            yield from self._of_name(name, public=not found.private)

    def _is_deleted(self, owner: str) -> bool:
        """Whether a method's type goes in the same fix."""
        for path, spans in self._deleted.items():
            for found, at in self._corpus.definitions(path):
                if found.symbol == owner and at.whole in spans:
                    return True
        return False

    def _of_class(self, unit: Unit, found: Definition) -> Iterator[str]:
        if self._safety.unpickler and not unit.language.explicit_exports:
            yield f"objects that {self._safety.unpickler} loads may be of this class"
        if any(unit.binds(base.partition(".")[0]) for base in found.bases):
            yield self._reflections.of_subclass(unit)
            yield self._reflections.why_loaded(unit)

    def _of_method(self, unit: Unit, method: Definition) -> Iterator[str]:
        sealed = method.name.startswith("#")
        if not method.private and (unit.role.shipped or unit.role.may_ship):
            yield "its project is published, so others may call it"
        if unit.language.duck_typed and not method.private:
            yield self._outsiders.why_methods_are_called(unit)
        if not sealed and not (method.private and unit.language.exports_by_spelling):
            yield self._reflections.of_member(unit, method.name)
        for word in filter(None, (method.name.lstrip("#"), method.alias)):
            yield self._mentions.of(Name(unit, word, Reach.METHOD))
        yield "" if sealed else self._outsiders.why_unread

    def _of_name(self, name: Name, *, public: bool) -> Iterator[str]:
        """For a top-level name that other files can see."""
        unit, reflections = name.unit, self._reflections
        yield reflections.of_module(unit) or self._outsiders.why_unread
        if public:
            for sharing in self._corpus.sharing_names_of(unit):
                if not name.is_import and (sharing.role.public or sharing.role.may_ship):
                    yield "its project is published, so others may use it"
                yield self._outsiders.why_names_are_read(sharing)
                yield reflections.of_callers_names(sharing)
            yield self._outsiders.why_module_is_missing(unit.language.family)
        yield self._mentions.of(name)
        if public or not unit.language.explicit_exports:
            yield reflections.of_held_module(unit, name.word, public=public)
            if public or reflections.may_be_built(name.word):
                yield reflections.why_loaded(unit)

    def _of_import(self, file: File, unit: Unit, index: int) -> Iterator[str]:
        found, target = list(self._corpus.imports(unit))[index]
        spans = self._corpus.facts[file.path].import_spans
        if index in unit.repeated_imports:
            return
        going = {at for at, span in enumerate(spans) if span in self._deleted[file.path]}
        yield self._outsiders.why_settings_are_unknown(unit)
        if found.public or unit.role.may_keep_imports or not unit.role.elides_imports:
            yield self._safety.loading.why_needed(unit, index, going)
        if found.local:
            yield self._of_local_import(file, found, spans[index])
        elif found.public:
            yield from self._of_export(unit, found)
        elif unit.language.explicit_exports or target.origin is Origin.STANDARD:
            yield self._reflections.of_module(unit)
            yield self._mentions.of(Name(unit, found.name, Reach.MODULE, is_import=True))
        elif unit.role.facade:
            yield "it may be meant as a re-export"
        else:
            yield self._why_runner_reads(unit, found, target.values) if found.member else ""
            name = Name(unit, found.name, Reach.MODULE, is_import=True)
            is_offered = bool(target.loads) or found in self._outsiders.unknown_imports(unit)
            yield from self._of_name(name, public=is_offered and unit.zone is not Zone.TEST)

    def _of_export(self, unit: Unit, found: Import) -> Iterator[str]:
        if unit.role.facade:
            yield "it may be meant as a re-export"
        yield from self._of_name(Name(unit, found.name, Reach.OTHER_FILES), public=True)

    def _why_runner_reads(self, unit: Unit, found: Import, values: Iterable[str]) -> str:
        """A runner collects tests, fixtures and hooks from a module, wherever they are defined."""
        if unit.zone is not Zone.TEST:
            return ""
        homes = [(self._corpus.units[path], name) for path, name in map(split, values)]
        plain = all(
            home.zone is Zone.PRODUCTION
            and not any(d.doubt or d.implicit for d in home.definitions.get(name, ()))
            for home, name in homes
        )
        known = found not in self._outsiders.unknown_imports(unit)
        if plain and known and not _READ_BY_TEST_RUNNERS.match(found.name):
            return ""
        return "the test runner may find it here by its name"

    def _why_import_is_lost(self, file: File, unit: Unit, whole: Span) -> str:
        """Where unused imports are dropped or refused, an import goes with its last user."""
        if not (unit.role.elides_imports or unit.role.rejects_unused):
            return ""
        imports, deleted = unit.outline.imports, self._deleted[file.path]
        words = words_in(file.source.data[slice(*whole)].decode())
        going = {
            index
            for index, found in enumerate(imports)
            if found.name in words and not (found.public or found.local)
            if all(
                mention.context in (Context.IMPORT, Context.PROSE, Context.STRING)
                or any(span.start <= mention.start < span.end for span in deleted)
                for mention in file.mentions(found.name)
            )
        }
        return first(
            f"`{imports[index].name}` would go with it, and {reason}"
            for index in sorted(going)
            if (reason := self._safety.loading.why_needed(unit, index, going))
        )

    def _function_around(self, file: File, inner: Span) -> Span:
        """The outermost, since an inner function shares its names."""
        functions = (function.place.whole for function in self._corpus.facts[file.path].functions)
        around = [whole for whole in functions if whole.contains(inner) and whole != inner]
        return min(around, default=Span(0, len(file.source.data)))

    def _of_local_import(self, file: File, found: Import, span: Span) -> str:
        function = self._function_around(file, span)
        return self._reflections.of_locals(file, function) or self._mentions.of_local(
            file, found.name, span, function
        )

    def _of_local(
        self, file: File, unit: Unit, local: UnreadLocal, name: Span, whole: Span
    ) -> Iterator[str]:
        function = self._function_around(file, whole)
        if local.kind is Kind.VARIABLE:
            risk, callee = file.inspector.binding(name)
            yield risk or (self._why_result_matters(unit, callee) if callee else "")
        else:
            yield file.inspector.why_impure(whole)
        yield local.doubt or self._mentions.of_local(file, local.name, name, function)
        yield self._why_import_is_lost(file, unit, whole)
        yield self._reflections.of_locals(file, function)
        if Reflection.CALLER_LOCALS in unit.language.reflection_words:
            words = words_in(file.source.data[slice(*function)].decode())
            for found in self._outsiders.unknown_imports(unit):
                if found.name in words:
                    yield f"its function uses `{found.module}`, which may read its caller's locals"
            if not _RUNS_QUERIES.isdisjoint(words):
                yield self._mentions.in_text(local.name)

    def _why_result_matters(self, unit: Unit, callee: str) -> str:
        """A result can be freed sooner if every function of that name returns plain data."""
        functions: dict[str, list[Span]] = {}
        for file in self._corpus.source_files:
            if file.language is unit.language and file.source.has_word(callee):
                for found, at in self._corpus.definitions(file.path):
                    if found.name == callee:
                        functions.setdefault(file.path, []).append(at.whole)
        plain = (self._corpus.file(p).inspector.returns_plain_data(f) for p, f in functions.items())
        is_outside = any(i.name == callee and not t.loads for i, t in self._corpus.imports(unit))
        if functions and all(plain) and not is_outside:
            return ""
        return f"the name may be what keeps the result of `{callee}` alive"

    def _of_statements(self, file: File, unit: Unit, span: Span) -> str:
        facts = self._corpus.facts[file.path]
        for block in facts.unreachable:
            if block.span == span:
                return self._of_unreachable(file, unit, span)
        for sighting in facts.sightings.found:
            if sighting.mend and sighting.mend.span.shifted(sighting.span.start) == span:
                return self._of_rewrite(file, sighting.mend)
        return "deburr has no evidence for this edit"

    def _of_unreachable(self, file: File, unit: Unit, span: Span) -> str:
        function = self._function_around(file, span)
        if _STARTS_WITH_BARE_RETURN.fullmatch(file.source.parsable, function.start, span.start):
            return "a bare `return` may have switched the function off for now"
        return self._why_import_is_lost(file, unit, span)

    def _of_rewrite(self, file: File, mend: Mend) -> str:
        return mend.risk or first(
            f"the fix relies on `{name}`, which may mean something else here"
            for name in mend.relies_on
            if self._may_be_rebound(file, name)
        )

    def _may_be_rebound(self, file: File, name: str) -> bool:
        unit = file.unit
        if unit is None or (unit.stars and not unit.language.explicit_exports):
            return True
        standard = any(
            i.name == name and t.origin is Origin.STANDARD for i, t in self._corpus.imports(unit)
        )
        declared = any(one.context is Context.DECLARATION for one in file.mentions(name))
        return declared or (unit.binds(name) and not standard)
