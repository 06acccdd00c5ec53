"""Signs that code may be in use although no reference reaches it.

A clue counts wherever it stands, in dead code too. That errs towards silence, and the next turn of
a goal sees what a deletion has cleared.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum, auto

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Kind, Outline
from deburr.graph.module import Module
from deburr.graph.names import Resolver
from deburr.graph.nodes import name_node, split
from deburr.languages.module_system import OutsideBase
from deburr.languages.registry import language_of
from deburr.languages.resolver import ModuleResolver


class Clue(StrEnum):
    # Names.
    STRING = auto()
    MEMBER = auto()
    PREFIX = auto()
    SUFFIX = auto()
    WORD = auto()
    GLOBAL = auto()
    COMMENTED = auto()
    DOCUMENTED = auto()
    CONFIGURED = auto()
    # "module.name" for each name that is imported from a module that was not found. The module
    # is EVERYTHING where it could be any.
    UNRESOLVED = auto()
    # Files that read members of a name which nothing binds, and assume an import's name.
    MISNAMED_IMPORT = auto()
    # Files and top-level names that a string names.
    NAMED = auto()
    # Files that a string names by their path: they are run, or loaded and asked for a name.
    NAMED_BY_PATH = auto()
    # Files and outside modules that code reads off their package without importing them.
    ASSUMED_LOADED = auto()
    # Files that are used as a value, so that their public names may be read.
    ESCAPED = auto()
    # Files and classes in which any name may be looked up.
    INSPECTED = auto()
    # Classes whose public methods outside code may call, and the factories of such classes.
    HANDED = auto()
    # Classes that see each subclass, or that an outside base sees.
    WATCHED = auto()
    # Project folders.
    STARTED = auto()
    TESTED = auto()
    DEPLOYED = auto()
    # A `FileFlag` of any file; of a production file.
    TRAIT = auto()
    PRODUCTION_TRAIT = auto()
    USES_THIRD_PARTY = auto()
    # The `loader_scope` of production files that load modules by names that they compute.
    LOADS_ANY = auto()


Clues = Mapping[Clue, set[str]]
Found = Iterator[tuple[Clue, str]]

_PASSED_ON = {
    DynamicUse.MEMBER: Clue.MEMBER,
    DynamicUse.PREFIX: Clue.PREFIX,
    DynamicUse.SUFFIX: Clue.SUFFIX,
    DynamicUse.WORD: Clue.WORD,
    DynamicUse.GLOBAL: Clue.GLOBAL,
    DynamicUse.COMMENTED: Clue.COMMENTED,
    DynamicUse.DOCUMENTED: Clue.DOCUMENTED,
    DynamicUse.CONFIGURED: Clue.CONFIGURED,
}
_BASE_KINDS = frozenset({Kind.CLASS, Kind.INTERFACE})
_READ_UNSEEN = frozenset({Clue.NAMED, Clue.NAMED_BY_PATH, Clue.ESCAPED, Clue.INSPECTED})
_TO_DOTS = str.maketrans("/:-", "...")


def loader_scope(unit: Module) -> str:
    """Where modules are marked as exported, a loader reaches other projects by their entries."""
    return unit.role.project if unit.language.module_system.explicit_exports else EVERYTHING


def merged(many: Iterable[Clues]) -> Clues:
    clues: dict[Clue, set[str]] = {clue: set() for clue in Clue}
    for some in many:
        for clue, values in some.items():
            clues[clue] |= values
    return clues


def collected(found: Iterable[tuple[Clue, str]], outline: Outline) -> Clues:
    """These, and the words of the outline."""
    clues: dict[Clue, set[str]] = defaultdict(set)
    for hint, values in outline.hints.items():
        if hint in _PASSED_ON:
            clues[_PASSED_ON[hint]].update(values)
    if strings := outline.hinted(DynamicUse.STRING):
        clues[Clue.STRING].update(".".join(strings).translate(_TO_DOTS).split("."), [""])
    for clue, value in found:
        clues[clue].add(value)
    return dict(clues)


def through_stars(
    found: Iterable[tuple[Clue, str]], modules: Mapping[str, Module], resolver: Resolver
) -> Found:
    """What may read a file's names unseen may also read those that its star imports bring in."""
    for clue, value in found:
        if (
            clue in _READ_UNSEEN
            and value in modules
            and not modules[value].language.module_system.explicit_exports
        ):
            yield from ((clue, unit.path) for unit in resolver.star_closure(value))
        else:
            yield clue, value


def text_clues(path: str, outline: Outline, layout: ModuleResolver, resolver: Resolver) -> Found:
    """What the strings of any file name, source code or not."""
    for text in outline.hinted(DynamicUse.STRING):
        for file, names in layout.named_by(text, path):
            if names or file != path:
                yield from _named(text, file, names, resolver)


def _named(text: str, file: str, names: tuple[str, ...], resolver: Resolver) -> Found:
    nodes = resolver.providers(file, names[0]) if names else []
    if nodes or not names:
        yield Clue.NAMED, file
    if not names and not text.isidentifier():
        yield Clue.NAMED_BY_PATH if language_of(text) else Clue.ESCAPED, file
    for node in nodes:
        yield Clue.NAMED, node
        yield Clue.HANDED, node
        yield from ((Clue.MEMBER, name) for name in names[1:])


def lookup_clues(unit: Module, modules: Mapping[str, Module], resolver: Resolver) -> Found:
    """What the file's run-time lookups could reach, and what it gives to outside code."""
    for path in unit.outline.hinted(DynamicUse.INSPECTED):
        meaning = resolver.path(unit, path)
        classes = [node for node in meaning.values if _is_class(modules, node)]
        own = [unit.path] if path == EVERYTHING else []
        found = own or [*resolver.loads(unit, meaning.modules), *classes]
        yield from ((Clue.INSPECTED, node) for node in found)
        if not found and (meaning.values or not meaning.reached):
            yield Clue.TRAIT, FileFlag.READS_ANY_MEMBER
    for pair in unit.outline.hinted(DynamicUse.HANDED):
        callee, path = pair.split(" ")
        values = resolver.path(unit, path).values
        if values and (callee == "?" or not resolver.path(unit, callee).values):
            yield from ((Clue.HANDED, node) for node in values)


def loader_clues(unit: Module) -> Found:
    outline, layout = unit.outline, unit.layout
    for name in outline.hinted(DynamicUse.LOADED):
        yield from ((Clue.ESCAPED, file) for file, _ in layout.named_by(name, unit.path))
    for name in outline.hinted(DynamicUse.LOADED_BELOW):
        modules = layout.resolve(unit.path, name).modules
        yield from ((Clue.ESCAPED, file) for m in modules for file in layout.files_below(m))


def class_clues(unit: Module, modules: Mapping[str, Module], resolver: Resolver) -> Found:
    for definition in unit.outline.definitions:
        if definition.kind is Kind.CLASS:
            node = name_node(unit.path, definition.symbol)
            bases = [
                b for base in definition.bases for b in _unknowns(unit, base, modules, resolver)
            ]
            if definition.watches_subclasses or any(base.registers for base in bases):
                yield Clue.WATCHED, node
            if definition.exposed or any(base.calls_methods for base in bases):
                yield Clue.INSPECTED, node


def _unknowns(
    unit: Module, base: str, modules: Mapping[str, Module], resolver: Resolver
) -> list[OutsideBase]:
    """What the base may do, as far as it is not a class of the workspace."""
    meaning = resolver.path(unit, base)
    kinds = (modules[path].kinds(name) for path, name in map(split, meaning.values))
    known = (meaning.values or meaning.outside) and all(found & _BASE_KINDS for found in kinds)
    if base == "?" or not known:
        return [OutsideBase(registers=True, calls_methods=True)]
    return [unit.language.module_system.outside_base(path) for path in meaning.outside]


def _is_class(modules: Mapping[str, Module], node: str) -> bool:
    path, name = split(node)
    return modules[path].is_class(name)
