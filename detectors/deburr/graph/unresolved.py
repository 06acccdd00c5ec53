"""Imports that nothing provides, and launchers that start what is not there."""

import re
from collections.abc import Iterator, Mapping

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Import, Outline, Timing
from deburr.core.zone import Zone
from deburr.graph.confidence import Broken
from deburr.graph.links import Target
from deburr.graph.merged_graph import MergedGraph
from deburr.graph.module import Module
from deburr.graph.names import Resolver
from deburr.graph.undefined import has_unknown_names
from deburr.languages.dependencies import Dependencies
from deburr.languages.registry import language_of
from deburr.languages.resolver import ModuleResolver, Origin

# With one of these, a module offers whatever it is asked for, or has modules in other places.
_OPEN_NAMES = ("__getattr__", "__path__")
_APPLICATION = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_]\w*")


class Unresolved:
    def __init__(self, whole: MergedGraph, supply: Dependencies) -> None:
        self._whole, self._units, self._supply = whole, whole.modules, supply

    def imports(self, unit: Module) -> Iterator[tuple[int, Broken]]:
        links = self._whole.links[unit.path]
        for index, target in enumerate(links.targets):
            if target.origin is Origin.STANDARD or target.values:
                continue
            found = unit.outline.imports[index]
            if found.optional or found.path:
                continue
            if not _finds_module(unit, found):
                yield from ((index, broken) for broken in self._module(unit, found))
            elif f"{found.module}:{found.member}" in links.dangling and self._lacks(
                unit, found, target
            ):
                yield index, Broken(member=True)

    def _module(self, unit: Module, found: Import) -> Iterator[Broken]:
        above = (
            []
            if unit.language.module_system.explicit_exports
            else self._packages_above(unit, found.module)
        )
        if not any(map(self._is_open, above)):
            lack = self._supply.lacking(unit.path, found, parent=bool(above))
            # A library may import what only some of its users install.
            only_typed = (
                found.timing is Timing.NEVER and not unit.language.module_system.explicit_exports
            )
            optional = unit.role.shipped or only_typed
            if lack:
                yield Broken(False, lack.package, lack.certain and not (lack.package and optional))

    def _packages_above(self, unit: Module, module: str) -> list[str]:
        while module := module.rpartition(".")[0]:
            modules, origin = unit.layout.resolve(unit.path, module)
            if modules and (origin is Origin.WORKSPACE or module[0] != "."):
                return [file for m in modules for file in unit.layout.files(m) or [""]]
        return []

    def _is_open(self, path: str) -> bool:
        unit = self._units.get(path)
        if unit is None:
            return False
        extends = any(used.startswith("__path__") for used in unit.outline.uses.paths)
        return extends or self._offers_unseen(unit)

    def _lacks(self, unit: Module, found: Import, target: Target) -> bool:
        resolver, layout = Resolver(self._units), unit.layout
        key = layout.member_key(found.member)
        sure = target.origin is Origin.WORKSPACE or "." in found.module
        if not (sure and target.loads) or self._supply.may_be_made(unit.path, found):
            return False
        if any(
            resolver.providers(path, key) or has_unknown_names(path, self._units)
            for path in target.loads
        ):
            return False
        givers = [giver for path in target.loads for giver in resolver.star_closure(path)]
        return not any(map(self._offers_unseen, givers)) and not any(
            layout.child_of_file(giver.path, found.member) for giver in givers
        )

    def _offers_unseen(self, unit: Module) -> bool:
        if unit.language.module_system.explicit_exports:
            exports = any(found.public for found in unit.outline.imports) or any(
                not definition.private for definition in unit.outline.definitions
            )
            declared = not unit.path.endswith(("js", "ts", "sx")) or unit.path.endswith(".d.ts")
            return declared or not exports or unit.outline.has(FileFlag.SHARES_NAMES)
        return any(map(unit.binds, _OPEN_NAMES)) or unit.outline.has(FileFlag.LOADS_ANY_MODULE)

    def programs(self, path: str, outline: Outline, layout: ModuleResolver) -> tuple[str, ...]:
        """What a launcher seems to start, of this realm's language, that no file answers to."""
        unit = next(iter(self._units.values()))
        # A release of a library leaves out the tools that its manifest still names.
        if any(other.role.shipped for other in self._units.values()) and not outline.has(
            FileFlag.DEPLOYS
        ):
            return ()
        return tuple(
            text
            for text in sorted(outline.hinted(DynamicUse.LAUNCHED))
            if _family_of(text) == unit.language.family
            and not any(layout.named_by(text, path))
            and not self._supply.may_have_program(path, text)
        )


def _finds_module(unit: Module, found: Import) -> bool:
    modules, origin = unit.layout.resolve(unit.path, found.module)
    # A guess at what a relative path meant keeps code alive, and does not make the import work.
    return bool(modules) and (origin is Origin.WORKSPACE or not found.module.startswith("."))


def _family_of(text: str) -> str:
    language = language_of(text)
    return language.family if language else "python" * bool(_APPLICATION.fullmatch(text))


def first_of_each(broken: Mapping[str, dict[int, Broken]], modules: Mapping[str, Module]) -> None:
    """Leaves one import of each undeclared package in a project, and one of each missing module."""
    seen: set[tuple[str, str]] = set()
    for path in sorted(broken, key=lambda path: (modules[path].zone is not Zone.PRODUCTION, path)):
        unit = modules[path]
        for index, found in list(broken[path].items()):
            imported = unit.outline.imports[index]
            member = imported.member if found.member else EVERYTHING
            key = (
                (unit.role.project, found.package)
                if found.package
                else (path, f"{imported.module}:{member}")
            )
            if key in seen:
                del broken[path][index]
            seen.add(key)
