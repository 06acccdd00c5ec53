"""Why a file, definition or import that no reference reaches may still be in use.

Each rule returns the reason, or "".
"""

from collections.abc import Mapping
from dataclasses import dataclass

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
from deburr.graph.dynamic_uses import DynamicUses, UseKind, loader_scope
from deburr.graph.incremental import Keys, Table
from deburr.graph.links import Target
from deburr.graph.merged_graph import MergedGraph
from deburr.graph.module import Module
from deburr.graph.nodes import member_key, name_node, split
from deburr.languages.module_system import ImportRisk
from deburr.languages.resolver import Origin

_NO_ENTRY_POINT = "no entry point was recognised in its project"
_MENTIONED = "code that is not analysed mentions it"
_IN_STRING = "a string names it"
_LOOKED_UP = "its module's names are looked up at run time"
_UNRESOLVED = "an import that was not resolved could mean it"
_RE_EXPORTED = "it may be re-exported"
# Such a use of one class bears on its whole hierarchy.
_USES_OF_CLASSES = (UseKind.INSPECTED, UseKind.PASSED_OUT, UseKind.SEES_SUBCLASSES)


def possible_uses(
    name: str, graph: MergedGraph, by_file: Table[DynamicUses], alive: Keys
) -> "PossibleUses":
    """Takes the steps that merge these files' dynamic uses."""
    used = graph.steps.for_each(
        f"{name} classes", by_file, lambda path: _used_hierarchies(graph, by_file.data[path])
    )
    hierarchies = graph.steps.union(f"{name} hierarchies", used)
    return PossibleUses(graph, graph.merge_uses(name, by_file), alive, hierarchies)


def _used_hierarchies(graph: MergedGraph, uses: DynamicUses) -> set[str]:
    found: set[str] = set()
    for kind in _USES_OF_CLASSES:
        nodes = set(uses.get(kind, ()))
        if kind is UseKind.PASSED_OUT:
            # A factory may return any class that it names.
            for factory in [node for node in nodes if node not in graph.methods]:
                nodes.update(graph.edges.get(factory, ()))
        found.update(_hierarchy_key(graph, kind, node) for node in nodes)
    return found


def _hierarchy_key(graph: MergedGraph, kind: UseKind, node: str) -> str:
    return f"{kind} {graph.hierarchy.get(node, node)}"


def _is_logger(definition: Definition) -> bool:
    is_named_so = definition.kind is Kind.VARIABLE and definition.name.lower().endswith("logger")
    return is_named_so and "__name__" in definition.uses.paths


@dataclass(frozen=True)
class PossibleUses:
    _graph: MergedGraph
    uses: Mapping[UseKind, Keys]
    _alive: Keys
    _hierarchies: Keys

    def joined(self, other: "PossibleUses") -> "PossibleUses":
        """Takes the steps that add the dynamic uses of other files."""
        either = self._graph.steps.either
        uses = {kind: either(f"any {kind}", self.uses[kind], other.uses[kind]) for kind in UseKind}
        hierarchies = either("any hierarchies", self._hierarchies, other._hierarchies)
        return PossibleUses(self._graph, uses, self._alive, hierarchies)

    # Files.

    def of_file(self, module: Module) -> str:
        # Code that does not parse can look like a call.
        is_misread = module.outline.has(FileFlag.INVALID) and module.system.enforces_privacy
        is_component = module.has_exports and module.outline.hinted(DynamicUse.TAG)
        if module.outline.has(FileFlag.RUNS) and not (is_misread or is_component):
            return "it may be run as a script"
        if self._has_no_entry_point(module) and not module.role.private:
            return _NO_ENTRY_POINT
        exports = (found.key for found in module.outline.imports if found.public)
        keys = (*module.definitions, *exports)
        if any(self._may_be_unresolved_import(module, label(key)) for key in keys):
            return _UNRESOLVED
        return self._loaded_dynamically(module)

    def _loaded_dynamically(self, module: Module) -> str:
        uses = self.uses
        kinds = (UseKind.NAMED, UseKind.ESCAPED, UseKind.INSPECTED)
        if any(module.path in uses[kind] for kind in kinds):
            return _IN_STRING
        if module.role.main and module.system.hosts_import_main_file:
            return "a host may load it as the main file of a program"
        if module.module_name in uses[UseKind.WORD]:
            return _MENTIONED
        if loader_scope(module) in uses[UseKind.LOADS_ANY]:
            return "the code loads modules by names that it computes"
        return ""

    # Definitions.

    def of_definition(self, module: Module, definition: Definition) -> str:
        if definition.doubt:
            return definition.doubt
        if module.role.from_kit:
            return "a generated component is kept whole, so that its generator can update it"
        if _is_logger(definition):
            return "by convention a module has a logger, whether or not it logs"
        if definition.name in self.uses[UseKind.WORD]:
            return _MENTIONED
        if not definition.private and self._has_no_entry_point(module):
            return _NO_ENTRY_POINT
        if module.system.has_macros and self._may_be_in_macro(definition.name):
            return "a template or a macro may spell its name"
        if definition.owner:
            return self._of_method(module, definition)
        return self._of_subclass(module, definition) or self._of_top_level(module, definition)

    def why_unconfirmed(self, module: Module, definition: Definition) -> str:
        """A weaker reason: the finding is shown, with a lower confidence and an unsafe fix."""
        is_started = module.role.project in self.uses[UseKind.HAS_ENTRY_POINT]
        if not definition.private and not is_started:
            return "only tests start its project, which may be a library"
        if definition.owner and definition.name in self.uses[UseKind.CONFIGURED]:
            return "a config file has a word like its name"
        return definition.hold

    def _may_be_in_macro(self, name: str) -> bool:
        if FileFlag.LOOKS_UP_MEMBERS not in self.uses[UseKind.FLAG]:
            return False
        return name in self.uses[UseKind.MEMBER] or self._may_be_built(name)

    def _of_method(self, module: Module, method: Definition) -> str:
        if not module.system.has_reflection:
            return ""
        owner, uses = self._graph.owners(name_node(module.path, method.symbol))[0], self.uses
        if self._hierarchy_has(UseKind.INSPECTED, owner):
            return "a base class or a run-time lookup may call it"
        if method.name in uses[UseKind.MEMBER]:
            return "a template, a config file or a protocol names it"
        # A string becomes a call only through a lookup, in the workspace or in a library.
        looks_up = (
            FileFlag.LOOKS_UP_MEMBERS in self.uses[UseKind.FLAG] or uses[UseKind.USES_THIRD_PARTY]
        )
        if looks_up and (method.name in uses[UseKind.STRING] or self._may_be_built(method.name)):
            return _IN_STRING
        if method.private:
            return ""
        if self._hierarchy_has(UseKind.PASSED_OUT, owner):
            return "its class is handed to code outside the workspace"
        if FileFlag.CALLS_ANY_MEMBER in self.uses[UseKind.FLAG]:
            return "the code calls methods by names that it computes"
        return ""

    def _of_subclass(self, module: Module, definition: Definition) -> str:
        if not definition.bases:
            return ""
        node = name_node(module.path, definition.symbol)
        listed = (
            FileFlag.LISTS_SUBCLASSES in self.uses[UseKind.FLAG] and node in self._graph.hierarchy
        )
        if listed or self._hierarchy_has(UseKind.SEES_SUBCLASSES, node):
            return "a base class may register it"
        return ""

    def _of_top_level(self, module: Module, definition: Definition) -> str:
        name, uses = definition.name, self.uses
        if definition.private and module.system.enforces_privacy:
            return self._of_unexported(module, definition) or self._of_inspected_module(module)
        if name_node(module.path, definition.symbol) in uses[UseKind.NAMED]:
            return _IN_STRING
        if self._may_be_unresolved_import(module, name):
            return _UNRESOLVED
        if self._may_be_looked_up(module, name, private=definition.private):
            return _LOOKED_UP
        if definition.private:
            return ""
        is_setting = definition.kind is Kind.VARIABLE or not module.system.config_is_variables
        if is_setting and module.path in uses[UseKind.NAMED_BY_PATH]:
            return "its file may be loaded as config"
        return "" if module.path in self._alive else self._loaded_dynamically(module)

    def _of_unexported(self, module: Module, definition: Definition) -> str:
        name, uses = definition.name, self.uses
        if module.outline.has(FileFlag.SHARES_NAMES):
            is_read = name in uses[UseKind.GLOBAL] or (definition.hold and self._is_spelled(name))
            if is_read:
                return "another script may use it"
        # A test can load a file's text, or rewire it, to get at what it does not export.
        may_be_opened = module.system.has_reflection and module.path in uses[UseKind.NAMED]
        return _IN_STRING if may_be_opened and name in uses[UseKind.STRING] else ""

    def _of_inspected_module(self, module: Module) -> str:
        return _LOOKED_UP if module.path in self.uses[UseKind.INSPECTED] else ""

    def _may_be_looked_up(self, module: Module, name: str, *, private: bool) -> bool:
        uses, path = self.uses, module.path
        escaped = path in uses[UseKind.ESCAPED]
        if path in uses[UseKind.INSPECTED] or (escaped and not private):
            return True
        loadable = (
            path in uses[UseKind.NAMED_BY_PATH]
            or FileFlag.LOADS_ANY_MODULE in self.uses[UseKind.FLAG]
        )
        return (escaped or loadable) and self._is_spelled(name)

    # Imports.

    def of_import(self, module: Module, found: Import, target: Target) -> str:
        if module.system.imports_are_members:
            return self._of_member_import(module, found, target)
        return self._of_private_import(module, found, target)

    def _of_private_import(self, module: Module, found: Import, target: Target) -> str:
        """For an import that only its own file can use."""
        modules = self._graph.modules
        kinds = frozenset().union(
            *(modules[p].kinds(name) for p, name in map(split, target.values))
        )
        if reason := module.system.implicit_use(found, kinds, target.outside):
            return reason
        if reason := self._loads_for_others(module, found, target):
            return reason
        if found.name_assumed and module.path in self.uses[UseKind.MISNAMED_IMPORT]:
            return "the package may go by another name"
        # The names in a macro's body are resolved wherever the macro is used.
        if module.system.has_macros and found.name in self.uses[UseKind.WORD]:
            return _MENTIONED
        return self._of_inspected_module(module)

    def _of_member_import(self, module: Module, found: Import, target: Target) -> str:
        """For an import that becomes a member of its module, which other code can use."""
        if reason := self._loads_for_others(module, found, target):
            return reason
        if reason := self._named_indirectly(module, found, target):
            return reason
        if found.local:
            return "the test may check that the import works" if module.zone is Zone.TEST else ""
        role = module.role
        if target.origin is Origin.STANDARD:
            only_imports = not module.definitions and found.member
            return _RE_EXPORTED if role.public and (only_imports or role.compat) else ""
        if role.facade and (role.public or role.keeps_names):
            return _RE_EXPORTED
        return self._read_from_outside(module, found, target)

    def _loads_for_others(self, module: Module, found: Import, target: Target) -> str:
        if module.system.import_risk(found, target.origin) is ImportRisk.KNOWN_EFFECT:
            return "importing it has an effect"
        if target.loads:
            return ""
        bound = module.system.submodules_bound(found, target.origin)
        needed = [name for name in bound if name in self.uses[UseKind.ASSUMED_LOADED]]
        return f"other code reads `{min(needed)}` without importing it" if needed else ""

    def _named_indirectly(self, module: Module, found: Import, target: Target) -> str:
        name, uses, outline = found.name, self.uses, module.outline
        patched = module.path in uses[UseKind.ESCAPED] and self._is_spelled(name)
        if patched or name_node(module.path, found.key) in uses[UseKind.NAMED]:
            return _IN_STRING
        if name in outline.hinted(DynamicUse.WORD):
            return "a doctest mentions it"
        if module.path in uses[UseKind.INSPECTED] and not found.local:
            return _LOOKED_UP
        # A quoted type, or a fixture that a test asks for by name.
        quotable = found.member and (name[0].isupper() or target.origin is not Origin.STANDARD)
        quotable = quotable or found.timing is Timing.NEVER
        return _IN_STRING if quotable and name in outline.hinted(DynamicUse.STRING) else ""

    def _read_from_outside(self, module: Module, found: Import, target: Target) -> str:
        name, uses = found.name, self.uses
        mentioned = name in uses[UseKind.WORD] and module.module_name in uses[UseKind.WORD]
        if mentioned or self._may_be_unresolved_import(module, name):
            return _MENTIONED
        if module.role.public and not module.definitions:
            return _RE_EXPORTED
        if not target.loads:
            return ""
        escaped = module.path in uses[UseKind.ESCAPED]
        if (module.role.keeps_names or escaped) and not name.startswith("_"):
            return _LOOKED_UP
        if module.zone is Zone.TEST and any(map(self._is_collected_by_tests, target.values)):
            return "the test runner may collect it here"
        return ""

    def _is_collected_by_tests(self, node: str) -> bool:
        path, name = split(node)
        module = self._graph.modules[path]
        is_fixture = any(definition.implicit for definition in module.definitions.get(name, ()))
        return is_fixture or (module.zone is Zone.TEST and module.is_class(name))

    # Shared tests.

    def _has_no_entry_point(self, module: Module) -> bool:
        kinds = (UseKind.HAS_ENTRY_POINT, UseKind.HAS_TESTS)
        return not any(module.role.project in self.uses[kind] for kind in kinds)

    def _may_be_unresolved_import(self, module: Module, name: str) -> bool:
        spellings = (f"{module.module_name}.{name}", f"{EVERYTHING}.{name}")
        return self.uses[UseKind.UNRESOLVED].has_any(spellings)

    def _may_be_built(self, name: str) -> bool:
        """Whether code that builds names at run time could build this one."""
        prefixes, suffixes = tuple(self.uses[UseKind.PREFIX]), tuple(self.uses[UseKind.SUFFIX])
        return name.startswith(prefixes) or name.endswith(suffixes)

    def _is_spelled(self, name: str) -> bool:
        """Whether a string, a template or an attribute access has this name."""
        quoted = name in self.uses[UseKind.STRING] or name in self.uses[UseKind.MEMBER]
        return quoted or member_key(name) in self._graph.referenced or self._may_be_built(name)

    def _hierarchy_has(self, kind: UseKind, node: str) -> bool:
        """Whether any class in the hierarchy of this one has a use of this kind."""
        return _hierarchy_key(self._graph, kind, node) in self._hierarchies
