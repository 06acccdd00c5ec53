"""Why each entry point is one. Worked out on request, never for a scan."""

from enum import StrEnum
from typing import NamedTuple

from deburr.core.facts import FileFlag
from deburr.core.zone import Zone
from deburr.graph.language_graph import DECLARATIONS, LanguageGraph
from deburr.graph.module import Module


class Start(StrEnum):
    """The kinds of entry point, the most telling first."""

    DECLARED = "declared"
    LAUNCHED = "launched"
    PROGRAM = "program"
    CONVENTION = "convention"
    PUBLIC = "public"
    SCRIPT = "script"
    EXAMPLE = "example"
    TEST = "test"


class Cause(NamedTuple):
    kind: Start
    reason: str

    @property
    def rank(self) -> int:
        return list(Start).index(self.kind)


_PUBLIC = Cause(Start.PUBLIC, "its project is a library, and publishes it")


def root_causes(realm: LanguageGraph) -> dict[str, Cause]:
    """For each node from which life spreads."""
    causes = dict.fromkeys(realm.judgment.liveness.roots, _PUBLIC)
    given = [(_cause(realm, path), links) for path, links in realm.links.items() if links.roots]
    for cause, links in sorted(given, key=lambda pair: (pair[0].rank, pair[0]), reverse=True):
        causes.update(dict.fromkeys(links.roots, cause))
    return causes


def _cause(realm: LanguageGraph, path: str) -> Cause:
    if path == DECLARATIONS:
        return Cause(Start.DECLARED, "a manifest or the config declares it")
    if path not in realm.modules:
        return Cause(Start.LAUNCHED, f"{path} starts or loads it")
    return _own_cause(realm.modules[path])


def _own_cause(unit: Module) -> Cause:
    outline, role = unit.outline, unit.role
    if unit.zone is Zone.TEST:
        return Cause(Start.TEST, "it is test code")
    if unit.zone is Zone.EXAMPLE:
        return Cause(Start.EXAMPLE, "it is an example")
    if outline.has(FileFlag.SCRIPT):
        return Cause(Start.PROGRAM if role.main else Start.SCRIPT, "it has a main guard")
    if outline.has(FileFlag.STARTS):
        return Cause(Start.PROGRAM, "it has a main function, a shebang or an application object")
    if role.main and outline.has(FileFlag.RUNS) and not role.loaded:
        return Cause(Start.PROGRAM, "it is named like a main file, and runs code as it loads")
    return Cause(Start.CONVENTION, "a tool or a framework finds it by its path or name")
