"""Why a file, definition or import that no reference reaches may be in use all the same.

Each rule gives a reason, or "".
"""

from functools import cached_property

from deburr.core.facts import (
    EVERYTHING,
    Definition,
    DynamicUse,
    FileFlag,
    Import,
    Kind,
    Timing,
    label,
)
from deburr.core.zone import Zone
from deburr.graph.clues import Clue, Clues, loader_scope
from deburr.graph.links import Target
from deburr.graph.merged_graph import MergedGraph, union
from deburr.graph.module import Module
from deburr.graph.nodes import member_key, name_node, split
from deburr.languages.module_system import ImportRisk
from deburr.languages.resolver import Origin

_NO_ENTRY = "no entry point was recognised in its project"
_MENTIONED = "code that is not analysed mentions it"
_IN_STRING = "a string names it"


class Doubts:
    def __init__(self, whole: MergedGraph, clues: Clues, alive: set[str]) -> None:
        self._whole, self._clues, self._alive = whole, clues, alive
        self._units, self._family = whole.modules, whole.family
        self._prefixes, self._suffixes = tuple(clues[Clue.PREFIX]), tuple(clues[Clue.SUFFIX])

    @cached_property
    def _families(self) -> dict[Clue, set[str]]:
        nodes = {clue: self._clues[clue] for clue in (Clue.INSPECTED, Clue.HANDED, Clue.WATCHED)}
        # What a factory returns is among the classes that it names.
        factories = nodes[Clue.HANDED] - self._whole.methods.keys()
        nodes[Clue.HANDED] = union(
            [nodes[Clue.HANDED], *(self._whole.edges.get(f, set()) for f in factories)]
        )
        return {clue: {self._family.get(n, n) for n in found} for clue, found in nodes.items()}

    def _in_family(self, clue: Clue, node: str) -> bool:
        return self._family.get(node, node) in self._families[clue]

    def _has_no_entry(self, unit: Module) -> bool:
        project = unit.role.project
        return project not in self._clues[Clue.STARTED] and project not in self._clues[Clue.TESTED]

    def _unresolved(self, unit: Module, name: str) -> bool:
        ways = (f"{unit.module_name}.{name}", f"{EVERYTHING}.{name}")
        return not self._clues[Clue.UNRESOLVED].isdisjoint(ways)

    def _may_be_built(self, name: str) -> bool:
        return name.startswith(self._prefixes) or name.endswith(self._suffixes)

    def _loaded_unseen(self, unit: Module) -> str:
        clues = self._clues
        if any(unit.path in clues[clue] for clue in (Clue.NAMED, Clue.ESCAPED, Clue.INSPECTED)):
            return _IN_STRING
        if unit.role.main and not unit.language.module_system.explicit_exports:
            return "a host may load it as the main file of a program"
        if unit.module_name in clues[Clue.WORD]:
            return _MENTIONED
        if loader_scope(unit) in clues[Clue.LOADS_ANY]:
            return "the code loads modules by names that it computes"
        return ""

    def of_file(self, unit: Module) -> str:
        if unit.outline.has(FileFlag.RUNS):
            return "it may be run as a script"
        if self._has_no_entry(unit) and not unit.role.private:
            return _NO_ENTRY
        exports = (found.key for found in unit.outline.imports if found.public)
        if any(self._unresolved(unit, label(key)) for key in (*unit.definitions, *exports)):
            return "an import that was not resolved could mean it"
        return self._loaded_unseen(unit)

    def of_definition(self, unit: Module, definition: Definition) -> str:
        if definition.doubt:
            return definition.doubt
        if definition.name in self._clues[Clue.WORD]:
            return _MENTIONED
        if not definition.private and self._has_no_entry(unit):
            return _NO_ENTRY
        if not unit.language.module_system.duck_typed and self._in_generated_code(definition.name):
            return "a template or a macro may spell its name"
        if definition.owner:
            return self._of_method(unit, definition)
        return self._of_class(unit, definition) or self._of_name(unit, definition)

    def weak_doubt(self, unit: Module, definition: Definition) -> str:
        """It lowers the confidence and makes the fix unsafe, and the finding is shown."""
        if not definition.private and unit.role.project not in self._clues[Clue.STARTED]:
            return "only tests start its project, which may be a library"
        if definition.owner and definition.name in self._clues[Clue.CONFIGURED]:
            return "a config file has a word like its name"
        return definition.hold

    def _in_generated_code(self, name: str) -> bool:
        if FileFlag.LOOKS_UP_MEMBERS not in self._clues[Clue.TRAIT]:
            return False
        return name in self._clues[Clue.MEMBER] or self._may_be_built(name)

    def _of_method(self, unit: Module, method: Definition) -> str:
        owner, clues = self._whole.owners(name_node(unit.path, method.symbol))[0], self._clues
        if not unit.language.module_system.duck_typed:
            return ""
        if self._in_family(Clue.INSPECTED, owner):
            return "a base class or a run-time lookup may call it"
        if method.name in clues[Clue.MEMBER]:
            return "a template, a config file or a protocol names it"
        # It takes a lookup, here or in a library, to turn a string into a call.
        looks_up = FileFlag.LOOKS_UP_MEMBERS in clues[Clue.TRAIT] or clues[Clue.USES_THIRD_PARTY]
        if looks_up and (method.name in clues[Clue.STRING] or self._may_be_built(method.name)):
            return _IN_STRING
        if method.private:
            return ""
        if self._in_family(Clue.HANDED, owner):
            return "its class is handed to code outside the workspace"
        if FileFlag.CALLS_ANY_MEMBER in clues[Clue.TRAIT]:
            return "the code calls methods by names that it computes"
        return ""

    def _of_class(self, unit: Module, definition: Definition) -> str:
        if not definition.bases:
            return ""
        node = name_node(unit.path, definition.symbol)
        listed = FileFlag.LISTS_SUBCLASSES in self._clues[Clue.TRAIT] and node in self._family
        return (
            "a base class may register it" if listed or self._in_family(Clue.WATCHED, node) else ""
        )

    def _of_name(self, unit: Module, definition: Definition) -> str:
        name, clues = definition.name, self._clues
        if definition.private and unit.language.module_system.explicit_exports:
            return self._of_unexported(unit, definition) or self._evaluated(unit)
        if name_node(unit.path, definition.symbol) in clues[Clue.NAMED]:
            return _IN_STRING
        if self._unresolved(unit, name):
            return "an import that was not resolved could mean it"
        if self._looked_up(unit, name, private=definition.private):
            return "its module's names are looked up at run time"
        is_value = definition.kind is Kind.VARIABLE or unit.language.module_system.explicit_exports
        if is_value and not definition.private and unit.path in clues[Clue.NAMED_BY_PATH]:
            return "its file may be loaded as config"
        if unit.path not in self._alive and not definition.private:
            return self._loaded_unseen(unit)
        return ""

    def _of_unexported(self, unit: Module, definition: Definition) -> str:
        name, clues = definition.name, self._clues
        shares = unit.outline.has(FileFlag.SHARES_NAMES)
        if shares and (name in clues[Clue.GLOBAL] or (definition.hold and self._is_spelled(name))):
            return "another script may use it"
        # Tests load a file's text, or rewire it, to get at what it does not export.
        opened = unit.language.module_system.duck_typed and unit.path in clues[Clue.NAMED]
        return _IN_STRING if opened and name in clues[Clue.STRING] else ""

    def _evaluated(self, unit: Module) -> str:
        inspected = unit.path in self._clues[Clue.INSPECTED]
        return "its module's names are looked up at run time" if inspected else ""

    def _looked_up(self, unit: Module, name: str, *, private: bool) -> bool:
        clues = self._clues
        escaped = unit.path in clues[Clue.ESCAPED]
        if unit.path in clues[Clue.INSPECTED] or (escaped and not private):
            return True
        loadable = (
            unit.path in clues[Clue.NAMED_BY_PATH] or FileFlag.LOADS_ANY_MODULE in clues[Clue.TRAIT]
        )
        return (escaped or loadable) and self._is_spelled(name)

    def _is_spelled(self, name: str) -> bool:
        quoted = name in self._clues[Clue.STRING] or name in self._clues[Clue.MEMBER]
        return quoted or member_key(name) in self._whole.referenced or self._may_be_built(name)

    def of_import(self, unit: Module, found: Import, target: Target) -> str:
        if unit.language.module_system.explicit_exports:
            return self._of_explicit_import(unit, found, target)
        if reason := self._loads_for_others(unit, found, target) or self._is_named(
            unit, found, target
        ):
            return reason
        if found.local:
            return "the test may check that the import works" if unit.zone is Zone.TEST else ""
        role = unit.role
        if target.origin is Origin.STANDARD:
            bare = not unit.definitions and found.member
            return "it may be re-exported" if role.public and (bare or role.compat) else ""
        if role.facade and (role.public or role.keeps_names):
            return "it may be re-exported"
        return self._of_own_import(unit, found, target)

    def _of_explicit_import(self, unit: Module, found: Import, target: Target) -> str:
        kinds = [self._units[path].kinds(name) for path, name in map(split, target.values)]
        kind_doubt = unit.language.module_system.import_doubt(
            found, frozenset().union(*kinds), target.outside
        )
        if reason := kind_doubt or self._loads_for_others(unit, found, target):
            return reason
        if found.name_assumed and unit.path in self._clues[Clue.MISNAMED_IMPORT]:
            return "the package may go by another name"
        # A macro's body names things wherever the macro is used.
        if found.name in self._clues[Clue.WORD] and not unit.language.module_system.duck_typed:
            return _MENTIONED
        return self._evaluated(unit)

    def _loads_for_others(self, unit: Module, found: Import, target: Target) -> str:
        if unit.language.module_system.import_risk(found, target.origin) is ImportRisk.KNOWN_EFFECT:
            return "importing it has an effect"
        bound = (
            []
            if target.loads
            else unit.language.module_system.submodules_bound(found, target.origin)
        )
        needed = self._clues[Clue.ASSUMED_LOADED].intersection(bound)
        return f"other code reads `{min(needed)}` without importing it" if needed else ""

    def _is_named(self, unit: Module, found: Import, target: Target) -> str:
        name, clues = found.name, self._clues
        patched = unit.path in clues[Clue.ESCAPED] and self._is_spelled(name)
        if patched or name_node(unit.path, found.key) in clues[Clue.NAMED]:
            return _IN_STRING
        if name in unit.outline.hinted(DynamicUse.WORD):
            return "a doctest mentions it"
        if unit.path in clues[Clue.INSPECTED] and not found.local:
            return "its module's names are looked up at run time"
        # A quoted type, or a fixture that a test asks for by name.
        quotable = found.member and (name[0].isupper() or target.origin is not Origin.STANDARD)
        quotable = quotable or found.timing is Timing.NEVER
        return _IN_STRING if quotable and name in unit.outline.hinted(DynamicUse.STRING) else ""

    def _of_own_import(self, unit: Module, found: Import, target: Target) -> str:
        name, clues = found.name, self._clues
        if {name, unit.module_name} <= clues[Clue.WORD] or self._unresolved(unit, name):
            return _MENTIONED
        if unit.role.public and not unit.definitions:
            return "it may be re-exported"
        if not target.loads:
            return ""
        escaped = unit.path in clues[Clue.ESCAPED]
        if (unit.role.keeps_names or escaped) and not name.startswith("_"):
            return "its module's names are looked up at run time"
        if unit.zone is Zone.TEST and any(map(self._is_collected, target.values)):
            return "the test runner may collect it here"
        return ""

    def _is_collected(self, node: str) -> bool:
        path, name = split(node)
        unit = self._units[path]
        fixture = any(definition.implicit for definition in unit.definitions.get(name, ()))
        return fixture or (unit.zone is Zone.TEST and unit.is_class(name))
