"""Finds the imports that are needed for the side effects of the files that they load."""

from collections.abc import Callable, Iterable, Mapping

from deburr.core.facts import EVERYTHING, FileFlag, Import, Timing
from deburr.graph.links import Links, Target
from deburr.graph.module import Module
from deburr.graph.nodes import name_node
from deburr.languages.module_system import ImportRisk

# An import with one of these timings may run while its file loads.
AT_LOAD_TIME = (Timing.ALWAYS, Timing.CONDITIONAL)
# A smaller set of files is cheap to walk again.
_MIN_CACHED_FILES = 20

_ImportFilter = Callable[[str, Import, Target], bool]


class ImportEffects:
    def __init__(
        self,
        modules: Mapping[str, Module],
        links: Mapping[str, Links],
        used: set[str],
        assumed_loaded: set[str],
    ) -> None:
        """`used` holds nodes. `assumed_loaded` holds files that code uses without an import."""
        self._modules, self._links = modules, links
        self._used, self._assumed_loaded = used, assumed_loaded
        # By file: what it loads through the imports that are in use.
        self._loaded_anyway: dict[str, set[str]] = {}
        # Files that load nothing with effects, so that a long chain is walked only once.
        self._inert: set[str] = set()
        self._effects: dict[str, bool] = {}

    def lost_without(self, path: str, found: Import, target: Target) -> str:
        """A file with effects that may not be loaded without this import, or ""."""
        if found.timing is Timing.NEVER or self._inert.issuperset(target.loads):
            return ""
        if path not in self._loaded_anyway:
            self._loaded_anyway[path] = self._closure([path], set(), self._always_runs)
        lost = self._closure(target.loads, self._loaded_anyway[path], _may_run)
        effect = min(filter(self._has_effects, lost), default="")
        if not effect and len(lost) > _MIN_CACHED_FILES:
            loaded = self._closure(target.loads, self._inert, _may_run)
            if not any(map(self._has_effects, loaded)):
                self._inert |= loaded
        return effect

    def _always_runs(self, path: str, found: Import, target: Target) -> bool:
        used = name_node(path, found.key) in self._used
        stays = found.member == EVERYTHING or used or bool(found.purpose)
        return stays and found.timing is Timing.ALWAYS and bool(target.meant)

    def _closure(self, starts: Iterable[str], known: set[str], follow: _ImportFilter) -> set[str]:
        seen = set(starts) - known
        stack = list(seen)
        while stack:
            module = self._modules[stack.pop()]
            loaded = set(module.resolver.loaded_before(module.path))
            for found, target in self._links[module.path].imports(module):
                if target.loads and follow(module.path, found, target):
                    loaded.update(target.loads)
            new = loaded - seen - known
            seen |= new
            stack += new
        return seen

    def _has_effects(self, path: str) -> bool:
        if path not in self._effects:
            module = self._modules[path]
            self._effects[path] = (
                module.outline.has(FileFlag.HAS_EFFECTS)
                or path in self._assumed_loaded
                or module.outline.words is not None
                or self._loads_package_with_effects(module)
            )
        return self._effects[path]

    def _loads_package_with_effects(self, module: Module) -> bool:
        return any(
            module.system.import_risk(found, target.origin) is ImportRisk.KNOWN_EFFECT
            for found, target in self._links[module.path].imports(module)
            if not target.loads and found.timing in AT_LOAD_TIME
        )


def _may_run(path: str, found: Import, target: Target) -> bool:
    return found.timing in AT_LOAD_TIME
