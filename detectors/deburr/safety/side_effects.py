"""Whether the program may rely on the side effects of an import."""

from collections.abc import Callable, Mapping, Set
from functools import cache, cached_property
from typing import NamedTuple

from deburr.core.caching import cache_method
from deburr.core.facts import AT_LOAD_TIME, EVERYTHING, FileFlag, Import, Timing
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.links import Target
from deburr.graph.module import Module
from deburr.languages.module_system import ImportRisk
from deburr.languages.resolver import Origin
from deburr.safety.corpus import Corpus, first, paths_read


class _RemainingImports(NamedTuple):
    """What the program loads without the import."""

    packages: Set[str]
    # Some code may catch the import's failure, and take another path.
    catches_failure: bool


class SideEffects:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._read = cache(lambda module: {p.partition(".")[0] for p in paths_read(module.outline)})
        self._loaded_by = cache_method(self._files_loaded_by)
        self._sure_packages = cache_method(self._packages_sure_to_load)

    def why_needed(self, module: Module, index: int, removed: Set[int]) -> str:
        """`removed` holds the indexes of all the file's imports that the edit removes."""
        imports = list(self._corpus.imports(module))
        found, target = imports[index]
        written = self._corpus.facts[module.path].outline.imports[index]
        if (
            written if module.role.may_keep_imports else found
        ).timing is Timing.NEVER or found.path:
            return ""
        staying = {
            at: one
            for at, one in enumerate(imports)
            if at not in removed and self._is_sure_to_load(module, one[0])
        }
        before = _loaded_by_then(staying, index, found.module)
        # The file itself and the packages above it are loading already.
        loading = {module.path, *module.loaded_before}
        loaded = self._closure(before, loading, self._is_sure_to_load)
        packages = {other.module for other, _ in staying.values()} | self._packages_of(
            module, loaded
        )
        remaining = _RemainingImports(
            packages, found.local or module.path in self._optionally_loaded
        )
        if not target.loads:
            return _why_package_matters(module, found, target, remaining)
        lost = self._closure(set(target.loads), (loaded | loading) - {module.path}, _may_load)
        if module.path in lost:
            return "it is part of an import cycle, whose order may matter"
        return first(self._why_file_matters(path, remaining) for path in sorted(lost))

    @cached_property
    def _optionally_loaded(self) -> set[str]:
        """The files whose failure to load is caught."""
        imports = (
            one for module in self._corpus.modules.values() for one in self._corpus.imports(module)
        )
        tried = {path for found, target in imports if found.optional for path in target.loads}
        return self._closure(tried, set(), _may_load)

    @cached_property
    def _assumed_loaded(self) -> set[str]:
        every = self._corpus.links.values()
        return {
            path for links in every for path in links.dynamic_uses.get(UseKind.ASSUMED_LOADED, ())
        }

    def _is_sure_to_load(self, module: Module, found: Import) -> bool:
        wanted = found.purpose or found.public or found.member == EVERYTHING
        return found.timing is Timing.ALWAYS and bool(wanted or found.key in self._read(module))

    def _packages_of(self, module: Module, loaded: Set[str]) -> set[str]:
        modules = (self._corpus.modules[p] for p in {*loaded, *self._corpus.siblings(module.path)})
        others = (other for other in modules if other is not module)
        return set().union(*map(self._sure_packages, others))

    def _packages_sure_to_load(self, module: Module) -> set[str]:
        imports = module.outline.imports
        return {found.module for found in imports if self._is_sure_to_load(module, found)}

    def _closure(
        self, starts: set[str], known: Set[str], counts: Callable[[Module, Import], bool]
    ) -> set[str]:
        seen = starts - known
        waiting = list(seen)
        while waiting:
            fresh = self._loaded_by(self._corpus.modules[waiting.pop()], counts) - seen - known
            seen |= fresh
            waiting += fresh
        return seen

    def _files_loaded_by(
        self, module: Module, counts: Callable[[Module, Import], bool]
    ) -> set[str]:
        loaded = set(module.loaded_before)
        for found, target in self._corpus.imports(module):
            if counts(module, found):
                loaded.update(target.loads)
        return loaded

    def _why_file_matters(self, path: str, remaining: _RemainingImports) -> str:
        module = self._corpus.modules[path]
        if module.outline.has(FileFlag.HAS_EFFECTS) or module.outline.words is not None:
            return f"loading {path} may have effects"
        if path in self._assumed_loaded:
            return f"other code reads {path} off its package without importing it"
        return first(
            _why_package_matters(module, found, target, remaining)
            for found, target in self._corpus.imports(module)
            if _may_load(module, found) and not target.loads and not found.path
        )


def _loaded_by_then(
    staying: Mapping[int, tuple[Import, Target]], index: int, imported: str
) -> set[str]:
    """What the earlier imports load. A later one counts only if it is the next, and the same."""
    following = min((at for at in staying if at > index), default=None)
    return {
        path
        for at, (other, target) in staying.items()
        if at < index or (at == following and other.module == imported)
        for path in target.meant
    }


def _may_load(module: Module, found: Import) -> bool:
    return found.timing in AT_LOAD_TIME


def _why_package_matters(
    module: Module, found: Import, target: Target, remaining: _RemainingImports
) -> str:
    standard = target.origin is Origin.STANDARD
    is_loaded = found.module in remaining.packages
    may_fail = not is_loaded and module.system.packages.may_be_missing(found.module, standard)
    if may_fail and remaining.catches_failure:
        return f"importing `{found.module}` may be a test of whether it is there"
    if module.system.import_risk(found, target.origin) is not ImportRisk.KNOWN_EFFECT:
        # `from package import name` may load a submodule of that name.
        may_be_submodule = module.system.nested_packages and found.member.islower()
        if module.system.packages.is_inert(found.module, standard) or (
            is_loaded and not may_be_submodule
        ):
            return ""
    return f"loading `{found.module}` may have effects"
