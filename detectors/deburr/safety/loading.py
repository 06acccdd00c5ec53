"""Whether the program may rely on an import for what loading it does."""

from collections.abc import Callable, Iterator, Set
from functools import cache, cached_property

from deburr.graph.clues import Clue
from deburr.graph.links import Target
from deburr.graph.units import Unit
from deburr.languages.hooks import ImportRisk, Origin
from deburr.safety.corpus import Corpus, first, paths_read
from deburr.syntax.facts import EVERYTHING, Import, Timing, Trait

_ON_IMPORT = (Timing.ALWAYS, Timing.CONDITIONAL)


class Loading:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._read = cache(lambda unit: {p.partition(".")[0] for p in paths_read(unit.outline)})

    def why_needed(self, unit: Unit, index: int, going: Set[int]) -> str:
        """`going` are the file's imports that go in the same edit."""
        imports = list(self._corpus.imports(unit))
        found, target = imports[index]
        written = self._corpus.facts[unit.path].outline.imports[index]
        if (written if unit.role.may_keep_imports else found).timing is Timing.NEVER or found.path:
            return ""
        staying = [
            (at, other, other_target)
            for at, (other, other_target) in enumerate(imports)
            if at not in going and self._is_sure_to_load(unit, other)
        ]
        # A later import would load the same, but only after those in between.
        following = [at for at, *_ in staying if at > index][:1]
        before = [
            imports[at]
            for at, other, _ in staying
            if at < index or (at in following and other.module == found.module)
        ]
        loaded = {unit.path, *unit.layout.loaded_before(unit.path)}
        loaded = self._closure(
            {p for _, t in before for p in t.meant}, loaded, self._is_sure_to_load
        )
        packages = {other.module for _, other, _ in staying} | self._packages_of(unit, loaded)
        if not target.loads:
            return _why_package_matters(unit, found, target, packages)
        known = loaded | set(unit.layout.loaded_before(unit.path))
        lost = self._closure(set(target.loads), known, _may_load)
        if unit.path in lost:
            return "it is part of an import cycle, whose order may matter"
        return first(self._why_file_matters(path, packages) for path in sorted(lost))

    @cached_property
    def _read_off_packages(self) -> set[str]:
        every = self._corpus.links.values()
        return {path for links in every for path in links.clues.get(Clue.ASSUMED_LOADED, ())}

    def _is_sure_to_load(self, unit: Unit, found: Import) -> bool:
        wanted = found.purpose or found.public or found.member == EVERYTHING
        return found.timing is Timing.ALWAYS and bool(wanted or found.key in self._read(unit))

    def _packages_of(self, unit: Unit, loaded: Set[str]) -> set[str]:
        units = (self._corpus.units[p] for p in {*loaded, *unit.layout.siblings(unit.path)})
        others = (other for other in units if other is not unit)
        return {i.module for u in others for i in u.outline.imports if self._is_sure_to_load(u, i)}

    def _closure(
        self, starts: set[str], known: Set[str], counts: Callable[[Unit, Import], bool]
    ) -> set[str]:
        seen = starts - known
        waiting = list(seen)
        while waiting:
            fresh = set(self._loaded_by(self._corpus.units[waiting.pop()], counts)) - seen - known
            seen |= fresh
            waiting += fresh
        return seen

    def _loaded_by(self, unit: Unit, counts: Callable[[Unit, Import], bool]) -> Iterator[str]:
        yield from unit.layout.loaded_before(unit.path)
        for found, target in self._corpus.imports(unit):
            if counts(unit, found):
                yield from target.loads

    def _why_file_matters(self, path: str, packages: Set[str]) -> str:
        unit = self._corpus.units[path]
        if unit.outline.has(Trait.HAS_EFFECTS) or unit.outline.words is not None:
            return f"loading {path} may have effects"
        if path in self._read_off_packages:
            return f"other code reads {path} off its package without importing it"
        return first(
            _why_package_matters(unit, found, target, packages)
            for found, target in self._corpus.imports(unit)
            if _may_load(unit, found) and not target.loads and not found.path
        )


def _may_load(unit: Unit, found: Import) -> bool:
    return found.timing in _ON_IMPORT


def _why_package_matters(unit: Unit, found: Import, target: Target, loaded: Set[str]) -> str:
    language = unit.language
    if language.import_risk(found, target.origin) is not ImportRisk.KNOWN_EFFECT:
        inert = language.packages.is_inert(found.module, target.origin is Origin.STANDARD)
        # `from package import name` may load a submodule of that name.
        may_be_submodule = not language.explicit_exports and found.member.islower()
        if inert or (found.module in loaded and not may_be_submodule):
            return ""
    return f"loading `{found.module}` may have effects"
