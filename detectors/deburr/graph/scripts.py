"""Modules that are alive only through their own main guard, and that nothing names."""

from collections import Counter

from deburr.graph.clues import Clue
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.needs import Needs
from deburr.graph.nodes import files_of
from deburr.graph.units import Unit
from deburr.graph.whole import Whole
from deburr.schema.zone import Zone
from deburr.syntax.facts import Trait


def guarded_files(whole: Whole) -> set[str]:
    """Those with a main guard, which neither their name nor their place makes a program."""
    return {
        path
        for path, unit in whole.units.items()
        if unit.outline.has(Trait.SCRIPT)
        and unit.zone is Zone.PRODUCTION
        and not is_opaque(unit)
        and whole.links[path].roots == {path}
        and not (unit.role.main or unit.role.loaded or unit.role.public)
    }


def unreferenced_scripts(liveness: Liveness, needs: Needs, guarded: set[str]) -> list[str]:
    whole = liveness.whole
    if not guarded or Trait.LOADS_ANY_MODULE in whole.all_clues[Clue.PRODUCTION_TRAIT]:
        return []
    launched: set[str] = set()
    entries: set[str] = set()
    for path, links in whole.links.items():
        files = files_of(links.roots)
        launched |= files - {path}
        entries |= files
    programs = Counter(
        unit.role.project
        for unit in map(whole.units.__getitem__, entries)
        if unit.zone is Zone.PRODUCTION and (unit.role.main or not unit.role.keeps_names)
    )
    unnamed = {
        path
        for path in guarded - launched
        if programs[whole.units[path].role.project] > 1 and not _is_named(whole.units[path], whole)
    }
    return [path for path, users in needs.users(unnamed).items() if not users]


def _is_named(unit: Unit, whole: Whole) -> bool:
    clues = whole.all_clues
    by_path = any(unit.path in clues[clue] for clue in (Clue.NAMED, Clue.ESCAPED))
    return by_path or any(unit.module_name in clues[clue] for clue in (Clue.WORD, Clue.DOCUMENTED))
