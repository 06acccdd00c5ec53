"""Whether code could reach a name without spelling it out."""

import re
from collections.abc import Iterator
from functools import cache

from deburr.graph.units import Unit
from deburr.safety.corpus import Corpus, File, first, paths_read
from deburr.schema.span import Span
from deburr.schema.zone import Zone
from deburr.syntax.evidence import Context, Lookup, Reflection
from deburr.syntax.facts import Hint, Trait
from deburr.syntax.source import words_in

# How many calls may lie between a function and the code that reads its frame.
_FRAME_DEPTH = 3


class Reflections:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.of_module = cache(self._of_module)
        self.why_held = cache(self._why_held)
        self.why_loaded = cache(self._why_loaded)
        self._frame_readers = cache(self._frame_readers_of)
        self._hinted = cache(self._hinted_of)

    def _lookups(self, unit: Unit, kind: Reflection) -> Iterator[tuple[File, Lookup]]:
        for file in self._corpus.of_family(unit.language.family):
            yield from ((file, lookup) for lookup in file.lookups(kind))

    def of_member(self, unit: Unit, name: str) -> str:
        return first(
            f"{file.place(lookup.start)} looks up attributes by computed names"
            for file, lookup in self._lookups(unit, Reflection.MEMBERS)
            if lookup.may_reach(name)
        )

    def of_subclass(self, unit: Unit) -> str:
        return first(
            f"{file.place(lookup.start)} can find a class through its base"
            for file, lookup in self._lookups(unit, Reflection.SUBCLASSES)
        )

    def of_built_name(self, name: str) -> str:
        """For a module that is loaded by name, whose private names are reached on purpose only."""
        built = name.startswith(self._hinted(Hint.PREFIX)) or name.endswith(
            self._hinted(Hint.SUFFIX)
        )
        return "the code builds names that could be this one" if built else ""

    def _hinted_of(self, hint: Hint) -> tuple[str, ...]:
        units = self._corpus.units.values()
        return tuple({text for unit in units for text in unit.outline.hinted(hint)})

    def of_locals(self, file: File, function: Span) -> str:
        for lookup in file.lookups(Reflection.OWN_LOCALS):
            if function.start <= lookup.start < function.end:
                return f"{file.place(lookup.start)} reads the function's locals"
        words = words_in(file.source.data[slice(*function)].decode())
        readers = self._frame_readers(Reflection.CALLER_LOCALS) if file.unit else {}
        return first(
            f"`{name}` may read its caller's locals, at {readers[name]}"
            for name in sorted(words & readers.keys())
        )

    def _of_module(self, unit: Unit) -> str:
        """Why all the names of a file, private ones too, may be read from inside it."""
        readers = self._frame_readers(Reflection.CALLER_GLOBALS)
        for sharing in self._corpus.sharing_names_of(unit):
            file = self._corpus.file(sharing.path)
            for lookup in file.lookups(Reflection.OWN_GLOBALS):
                return f"{file.place(lookup.start)} looks up the module's names"
            for name in filter(file.source.has_word, sorted(readers)):
                return f"`{name}` may read its caller's names, at {readers[name]}"
        return ""

    def _frame_readers_of(self, kind: Reflection) -> dict[str, str]:
        """By name, the definitions that read a frame or lead to one that does, with that place."""
        corpus, readers = self._corpus, dict[str, str]()
        for file in corpus.source_files:
            facts = corpus.facts[file.path]
            for lookup in file.lookups(kind):
                for found, at in zip(
                    facts.outline.definitions, facts.definition_places, strict=True
                ):
                    if found.kind != "class" and at.whole.start <= lookup.start < at.whole.end:
                        name = found.owner if found.name.startswith("__") else found.name
                        readers.setdefault(name or found.name, file.place(lookup.start))
        for _ in range(_FRAME_DEPTH if readers else 0):
            readers = dict(self._callers(readers)) | readers
        return readers

    def _callers(self, readers: dict[str, str]) -> Iterator[tuple[str, str]]:
        for unit in self._corpus.units.values():
            for found in unit.outline.imports:
                if found.member in readers:
                    yield found.name, readers[found.member]
            for definition in unit.outline.definitions:
                uses = definition.uses
                called = {path.rpartition(".")[2] for path in uses.paths}
                for name in called.union(uses.members, uses.own_members) & readers.keys():
                    yield definition.name, readers[name]

    def _why_held(self, unit: Unit) -> str:
        """Whether code has the module itself as a value, and so could pass it anywhere."""
        for sharing in self._corpus.sharing_names_of(unit):
            holders = {importer.unit.path for importer in self._corpus.importers(sharing.path)}
            word = sharing.module_name
            holders.update(f.path for f in self._corpus.source_files if f.source.has_word(word))
            for path in sorted(holders):
                if self._holds(self._corpus.units[path], sharing):
                    return f"{path} uses its module as a value"
        return ""

    def _holds(self, holder: Unit, module: Unit) -> bool:
        if holder.language.family != module.language.family or not module.language.duck_typed:
            return False
        keys, roots = set(), set()
        for found, target in self._corpus.imports(holder):
            if target.is_module or not target.values:
                roots.add(found.key)
                if module.path in target.loads or found.member == module.module_name:
                    passed_on = found.public and not found.path and holder is not module
                    if passed_on and target.is_module:
                        return True
                    keys.add(found.key)
        for path in paths_read(holder.outline) if roots else ():
            path = path.removesuffix(".__dict__")
            below = path.endswith(f".{module.module_name}") and path.partition(".")[0] in roots
            if path in keys or below:
                return True
        return False

    def _why_loaded(self, unit: Unit) -> str:
        """Whether code may load the module by a name that is computed, or that a text gives."""
        for sharing in self._corpus.sharing_names_of(unit):
            if reason := self._by_computed_name(sharing) or self._by_given_name(sharing):
                return reason
        return ""

    def _by_computed_name(self, unit: Unit) -> str:
        for file in self._corpus.of_family(unit.language.family):
            if file.unit and not _may_load(file.unit, unit):
                continue
            if file.unit and file.unit.outline.has(Trait.LOADS_ANY_MODULE):
                return f"{file.path} loads modules by computed names"
            for lookup in file.lookups(Reflection.MODULES):
                package = lookup.prefix.rpartition(".")[0].rpartition(".")[2]
                if not package or package in unit.path.split("/"):
                    return f"{file.place(lookup.start)} loads modules by computed names"
        return ""

    def _by_given_name(self, unit: Unit) -> str:
        for file in self._corpus.with_word(unit.module_name):
            if file.path == unit.path or not file.language or file.language != unit.language:
                continue
            for mention in file.mentions(unit.module_name):
                if mention.context is Context.STRING and _names_module(mention.text, unit, file):
                    return f"{file.place(mention.start)} names its module in a string"
        return ""


def _may_load(loader: Unit, unit: Unit) -> bool:
    """Tests load modules to look at them, and other projects' loaders are for their own."""
    if loader.zone is not Zone.PRODUCTION:
        return False
    return not unit.language.explicit_exports or loader.role.project == unit.role.project


def _names_module(text: str, unit: Unit, origin: File) -> bool:
    if origin.unit is None or origin.unit.zone is Zone.TEST or not re.fullmatch(r"[\w./-]+", text):
        return False
    if unit.language.explicit_exports and text in {i.module for i in origin.unit.outline.imports}:
        return False
    return (unit.path, ()) in unit.layout.named_by(text, origin.path)
