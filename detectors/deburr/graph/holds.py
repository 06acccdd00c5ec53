"""Why something that looks dead is shown, yet not deleted unattended."""

from deburr.graph.clues import Clue, loader_scope
from deburr.graph.links import Target
from deburr.graph.loading import Loading, imports_of
from deburr.graph.nodes import name_node
from deburr.graph.standing import SWITCHED_OFF, Caution, Standing
from deburr.graph.units import Unit
from deburr.graph.whole import Whole
from deburr.languages.hooks import ImportRisk, Origin
from deburr.syntax.facts import Definition, Hint, Import, Kind, Timing, Trait

_EXPORTED = Caution(Standing.HELD, "it is listed as an export")


def _if_confirmed(reason: str) -> Caution:
    return Caution(Standing.HELD, reason, by_hand=False)


def _is_for_its_effect(unit: Unit, found: Import, target: Target) -> bool:
    bare = target.is_module and not unit.language.explicit_exports
    has_code = unit.definitions or unit.outline.uses.paths
    gathers = not (has_code or unit.language.explicit_exports)
    return bare or gathers or found.local or unit.role.facade


class Holds:
    def __init__(self, whole: Whole, used: set[str], deployed_public: set[str]) -> None:
        self._clues = clues = whole.all_clues
        self._loading = Loading(whole.units, whole.links, used, clues[Clue.ASSUMED_LOADED])
        self._deployed_public, self._links = deployed_public, whole.links
        self._own_methods = {node.rpartition(".")[2] for node in clues[Clue.OWN_METHOD] & used}

    def _unreadable(self) -> Caution | None:
        path = min(self._clues[Clue.UNREADABLE], default="")
        return _if_confirmed(f"{path} can't be read, and might use it") if path else None

    def of_definition(self, unit: Unit, definition: Definition) -> Caution | None:
        if definition.symbol in (unit.outline.exports or ()):
            return _EXPORTED
        if definition.hold:
            return _if_confirmed(definition.hold)
        if unit.role.elides_imports and (effect := self._effect_lost_with(unit, definition)):
            return _if_confirmed(f"without it {effect} is not loaded, and that has effects")
        return self.of_export(unit, definition)

    def _effect_lost_with(self, unit: Unit, definition: Definition) -> str:
        effects = (
            self._loading.effect_lost_without(unit.path, found, target)
            for path in definition.uses.paths
            for found, target in imports_of(unit, self._links[unit.path], path.partition(".")[0])
            if not found.local
        )
        return next(filter(None, effects), "")

    def of_export(self, unit: Unit, definition: Definition) -> Caution | None:
        name, clues = definition.name, self._clues
        if name in clues[Clue.COMMENTED]:
            return SWITCHED_OFF
        if definition.owner and name in self._own_methods:
            return _if_confirmed("an unrelated class calls its own method of this name")
        if definition.kind is Kind.CLASS and Trait.UNPICKLES in clues[Clue.PRODUCTION_TRAIT]:
            return _if_confirmed("stored objects that the code loads may be of this class")
        if name_node(unit.path, definition.symbol) in self._deployed_public:
            return _if_confirmed("its project is published, so others may use it")
        return self._unreadable() or (
            None if definition.private else self._public(unit, definition)
        )

    def _public(self, unit: Unit, definition: Definition) -> Caution | None:
        clues, project = self._clues, unit.role.project
        if project not in clues[Clue.STARTED]:
            return _if_confirmed("only tests start its project, which may be a library")
        if not definition.owner:
            loads = loader_scope(unit) in clues[Clue.LOADS_ANY]
            return (
                _if_confirmed("the code loads modules by names that it computes") if loads else None
            )
        if unit.role.shipped:
            return _if_confirmed("its project is published, so others may use it")
        if not unit.language.duck_typed:
            return None
        if Trait.READS_ANY_MEMBER in clues[Clue.TRAIT]:
            return _if_confirmed("the code reads attributes by names that it computes")
        if project in clues[Clue.USES_THIRD_PARTY]:
            return _if_confirmed("a library that is given the object could call it")
        return None

    def of_import(self, unit: Unit, found: Import, target: Target) -> Caution | None:
        if effect := self._loading.effect_lost_without(unit.path, found, target):
            reason = f"loading {effect} has effects"
            meant = _is_for_its_effect(unit, found, target)
            return Caution(Standing.DOUBTED, reason) if meant else _if_confirmed(reason)
        if found.name in unit.outline.hinted(Hint.COMMENTED) and not unit.role.rejects_unused:
            return SWITCHED_OFF
        if not (found.local or found.public) and found.name in (unit.outline.exports or ()):
            return _EXPORTED
        return None if target.origin is Origin.STANDARD else self._not_standard(unit, found, target)

    def _not_standard(self, unit: Unit, found: Import, target: Target) -> Caution | None:
        if unit.role.facade and not found.local:
            return _if_confirmed("it may be meant as a re-export")
        risk = unit.language.import_risk(found, target.origin)
        if not target.loads and risk is ImportRisk.UNKNOWN and found.timing is not Timing.NEVER:
            return _if_confirmed("loading the package may have effects")
        return None if found.local else self._unreadable()
