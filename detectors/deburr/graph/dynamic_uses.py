"""Evidence that code may be in use although no reference reaches it.

A dynamic use counts even if it is in dead code. That errs towards fewer findings, and the next
turn of a goal sees what a deletion has cleared.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum, auto

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Kind, Outline
from deburr.core.zone import Zone
from deburr.graph.module import Module
from deburr.graph.names import NameResolver
from deburr.graph.nodes import name_node, split
from deburr.languages.module_system import OutsideBase
from deburr.languages.registry import language_of


class UseKind(StrEnum):
    """The kinds of dynamic use, after linking. Each comment says what the values are."""

    # Names, as for the `DynamicUse` of the same name.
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
    # is EVERYTHING if it could be any.
    UNRESOLVED = auto()
    # Files that guess an import's name, and read members of a name that nothing binds.
    MISNAMED_IMPORT = auto()
    # Files and top-level names that a string names.
    NAMED = auto()
    # Files whose path is in a string: they are run, or loaded and asked for a name.
    NAMED_BY_PATH = auto()
    # Files and outside modules that code reaches through their package, without importing them.
    ASSUMED_LOADED = auto()
    # Files whose module is used as a value, so that any public name may be read.
    ESCAPED = auto()
    # Files and classes in which any name may be looked up.
    INSPECTED = auto()
    # Classes that are passed to outside code, and the factories of such classes.
    PASSED_OUT = auto()
    # Classes that are told of each subclass, or whose outside base may be.
    SEES_SUBCLASSES = auto()
    # Project folders.
    HAS_ENTRY_POINT = auto()
    HAS_TESTS = auto()
    DEPLOYED = auto()
    USES_THIRD_PARTY = auto()
    # Each `FileFlag` of any file, and of any file that is not a test.
    FLAG = auto()
    PRODUCTION_FLAG = auto()
    # The `loader_scope` of each such file that loads modules by computed names.
    LOADS_ANY = auto()


DynamicUses = Mapping[UseKind, set[str]]
Use = tuple[UseKind, str]

# These need no linking.
_COPIED_FROM_OUTLINE = {
    DynamicUse.MEMBER: UseKind.MEMBER,
    DynamicUse.PREFIX: UseKind.PREFIX,
    DynamicUse.SUFFIX: UseKind.SUFFIX,
    DynamicUse.WORD: UseKind.WORD,
    DynamicUse.GLOBAL: UseKind.GLOBAL,
    DynamicUse.COMMENTED: UseKind.COMMENTED,
    DynamicUse.DOCUMENTED: UseKind.DOCUMENTED,
    DynamicUse.CONFIGURED: UseKind.CONFIGURED,
}
_READS_ANY_NAME = frozenset(
    {UseKind.NAMED, UseKind.NAMED_BY_PATH, UseKind.ESCAPED, UseKind.INSPECTED}
)
_BASE_KINDS = frozenset({Kind.CLASS, Kind.INTERFACE})
_SEPARATORS_TO_DOTS = str.maketrans("/:-", "...")
# In an outline: a base class or a callee that is computed.
_COMPUTED = "?"


def loader_scope(module: Module) -> str:
    """The project that a dynamic import in this module can reach, or EVERYTHING."""
    return EVERYTHING if module.system.shared_search_path else module.role.project


def collect_uses(found: Iterable[Use], outline: Outline, names: NameResolver) -> DynamicUses:
    """One file's dynamic uses: those that linking found, and the words of its outline."""
    uses: dict[UseKind, set[str]] = defaultdict(set)
    for hint, values in outline.hints.items():
        if hint in _COPIED_FROM_OUTLINE:
            uses[_COPIED_FROM_OUTLINE[hint]].update(values)
    if strings := outline.hinted(DynamicUse.STRING):
        parts = ".".join(strings).translate(_SEPARATORS_TO_DOTS).split(".")
        uses[UseKind.STRING].update(parts, [""])
    for kind, value in found:
        uses[kind].add(value)
        # Code that can read any name of a module can also read what its star imports bring in.
        module = names.linked_modules.get(value) if kind in _READS_ANY_NAME else None
        if module and module.system.imports_are_members:
            uses[kind].update(other.path for other in names.star_closure(value))
    return dict(uses)


def string_uses(path: str, outline: Outline, names: NameResolver) -> Iterator[Use]:
    """The files and names that the strings of a file refer to. It need not be source code."""
    # A plain word in a config file is too weak a sign. The safety rules still count it.
    for text in outline.hinted(DynamicUse.STRING) - outline.hinted(DynamicUse.CONFIGURED):
        for file, members in names.ask(names.resolver.named_by, text, path):
            if members:
                yield from _named_member(file, members, names)
            elif file != path:
                yield from _named_file(file, text)


def _named_file(file: str, text: str) -> Iterator[Use]:
    yield UseKind.NAMED, file
    if not text.isidentifier():
        yield UseKind.NAMED_BY_PATH if language_of(text) else UseKind.ESCAPED, file


def _named_member(file: str, members: tuple[str, ...], names: NameResolver) -> Iterator[Use]:
    for node in names.providers(file, members[0]):
        yield UseKind.NAMED, file
        yield UseKind.NAMED, node
        yield UseKind.PASSED_OUT, node
        yield from ((UseKind.MEMBER, name) for name in members[1:])


def source_uses(module: Module, names: NameResolver) -> Iterator[Use]:
    """The dynamic uses that follow from a source file's outline."""
    yield from _flags(module)
    yield from string_uses(module.path, module.outline, names)
    yield from _lookups(module, names)
    yield from _passed_out(module, names)
    yield from _dynamic_imports(module, names)
    yield from _class_hooks(module, names)


def _flags(module: Module) -> Iterator[Use]:
    # The loaders of another project's code are for its own modules.
    if module.zone in (Zone.VENDORED, Zone.GENERATED):
        return
    flags = module.outline.hinted(DynamicUse.FLAG)
    yield from ((UseKind.FLAG, flag) for flag in flags)
    if module.zone is not Zone.TEST:
        yield from ((UseKind.PRODUCTION_FLAG, flag) for flag in flags)
        if FileFlag.LOADS_ANY_MODULE in flags:
            yield UseKind.LOADS_ANY, loader_scope(module)


def _lookups(module: Module, names: NameResolver) -> Iterator[Use]:
    for path in module.outline.hinted(DynamicUse.INSPECTED):
        referents = names.path(module, path)
        if path == EVERYTHING:
            inspected = [module.path]
        else:
            classes = [node for node in referents.values if _is_class(node, names)]
            inspected = [*names.loads(referents.modules), *classes]
        yield from ((UseKind.INSPECTED, node) for node in inspected)
        if not inspected and (referents.values or not referents.reached):
            yield UseKind.FLAG, FileFlag.READS_ANY_MEMBER


def _passed_out(module: Module, names: NameResolver) -> Iterator[Use]:
    for pair in module.outline.hinted(DynamicUse.PASSED_OUT):
        callee, path = pair.split(" ")
        values = names.path(module, path).values
        if values and (callee == _COMPUTED or not names.path(module, callee).values):
            yield from ((UseKind.PASSED_OUT, node) for node in values)


def _dynamic_imports(module: Module, names: NameResolver) -> Iterator[Use]:
    outline, resolver = module.outline, names.resolver
    for pattern in outline.hinted(DynamicUse.LOADED):
        # Any of the file's own strings may fill the gap in a path that it builds.
        fillings = outline.hinted(DynamicUse.STRING) if EVERYTHING in pattern else [""]
        for name in (pattern.replace(EVERYTHING, text) for text in fillings):
            yield from (
                (UseKind.ESCAPED, file)
                for file, _ in names.ask(resolver.named_by, name, module.path)
            )
    for name in outline.hinted(DynamicUse.LOADED_BELOW):
        for package in names.ask(resolver.resolve, module.path, name).modules:
            yield from (
                (UseKind.ESCAPED, file) for file in names.ask(resolver.files_below, package)
            )


def _class_hooks(module: Module, names: NameResolver) -> Iterator[Use]:
    for definition in module.outline.definitions:
        if definition.kind is not Kind.CLASS:
            continue
        node = name_node(module.path, definition.symbol)
        bases = [base for path in definition.bases for base in _outside_bases(module, path, names)]
        if definition.watches_subclasses or any(base.registers for base in bases):
            yield UseKind.SEES_SUBCLASSES, node
        if definition.exposed or any(base.calls_methods for base in bases):
            yield UseKind.INSPECTED, node


def _outside_bases(module: Module, base: str, names: NameResolver) -> list[OutsideBase]:
    """What a base may do with its subclass, if it is not a class of the workspace."""
    referents = names.path(module, base)
    kinds = (names.linked_modules[path].kinds(name) for path, name in map(split, referents.values))
    known = (referents.values or referents.outside) and all(found & _BASE_KINDS for found in kinds)
    if base == _COMPUTED or not known:
        return [OutsideBase(registers=True, calls_methods=True)]
    return [module.system.outside_base(path) for path in referents.outside]


def _is_class(node: str, names: NameResolver) -> bool:
    path, name = split(node)
    return names.linked_modules[path].is_class(name)
