"""Everything that the graph and the detectors know about one file, as plain data.

Facts depend on the file's text alone, so they are cached by content hash. `Outline` holds no
position: an edit that leaves it equal causes no work in the graph.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from deburr.core.fingerprints import Fingerprints
from deburr.core.matches import SyntaxMatch
from deburr.core.span import Span

EVERYTHING = "*"
# The purpose of an import that takes nothing from its module.
FOR_EFFECT = "it is loaded for its effect"
# Where a file exports under names of their own, these keep apart from its top-level names.
_EXPORT_MARK = "="


def export_key(name: str) -> str:
    return _EXPORT_MARK + name


def is_export_key(key: str) -> bool:
    return key.startswith(_EXPORT_MARK)


def label(key: str) -> str:
    """A symbol or a key as the code spells it."""
    return key.removeprefix(_EXPORT_MARK)


class Kind(StrEnum):
    FUNCTION = "function"
    METHOD = "method"
    CLASS = "class"
    VARIABLE = "variable"
    # A struct, an enum or another type that is distinct from all others.
    TYPE = "type"
    ALIAS = "type alias"
    INTERFACE = "interface"
    TRAIT = "trait"
    MACRO = "macro"


# Methods live and die with these. A method of anything else lives with its file.
OWNING_KINDS = frozenset({Kind.CLASS, Kind.TYPE})


class Timing(StrEnum):
    """When an import runs."""

    ALWAYS = "always"
    CONDITIONAL = "conditional"
    LATER = "later"
    NEVER = "never"


# An import with one of these timings may run while its file loads.
AT_LOAD_TIME = (Timing.ALWAYS, Timing.CONDITIONAL)


class DynamicUse(StrEnum):
    """Signs of a use that no name in the code spells out."""

    # A string that could be a name, a dotted path or a file.
    STRING = "string"
    # The name of an attribute that a template, a format string or a protocol may use.
    MEMBER = "member"
    # The fixed start or end of a name that is built at run time.
    PREFIX = "prefix"
    SUFFIX = "suffix"
    # A word in code that was not analysed: a doctest, a notebook.
    WORD = "word"
    # A word by which a document may name a program. It keeps nothing alive.
    DOCUMENTED = "documented"
    # A plain word in a config file, which is seldom the name of a method.
    CONFIGURED = "configured"
    # A name that code reads off the global scope, where another script may have put it.
    GLOBAL = "global"
    # A word in commented-out code.
    COMMENTED = "commented"
    # "callee path", for a class or factory that is given to a call, or whose product is.
    PASSED_OUT = "passed-out"
    # The path of a module or class whose names are looked up or listed at run time.
    # EVERYTHING is the file itself.
    INSPECTED = "inspected"
    # A module that is loaded by name, and a package below which one is.
    LOADED = "loaded"
    LOADED_BELOW = "loaded-below"
    # What a launcher starts, and what a manifest or the config declares an entry point.
    LAUNCHED = "launched"
    DECLARED = "declared"
    # What the module resolver needs from the file: its package's name, its child modules.
    MODULE_LAYOUT = "module-layout"
    # A name that no import or definition binds, and that the file may read all the same.
    IMPLICIT_NAME = "implicit-name"
    # A name that the file puts into the global scope of all others.
    INJECTED = "injected"
    # The first step of a path, which may be a dependency's name.
    ROOT = "root"
    # A name that markup uses as a component.
    TAG = "tag"
    # "kind Owner.name", for a member that is no definition. The kind is a `MemberKind`.
    DECLARED_MEMBER = "declared-member"
    # A capitalised name that code uses by itself: not before a dot, and not just as a type.
    WHOLE_VALUE = "whole-value"
    # One of `FileFlag`.
    FLAG = "flag"


class FileFlag(StrEnum):
    LOADS_ANY_MODULE = "loads-any-module"
    # It finds attributes by names that it computes; and does so on values of unknown type.
    LOOKS_UP_MEMBERS = "looks-up-members"
    READS_ANY_MEMBER = "reads-any-member"
    CALLS_ANY_MEMBER = "calls-any-member"
    LISTS_SUBCLASSES = "lists-subclasses"
    UNPICKLES = "unpickles"
    EDITS_IMPORT_PATH = "edits-import-path"
    # Importing the file does more than define its names.
    HAS_EFFECTS = "has-effects"
    # It has a main guard or a shebang, or makes a framework's application object.
    STARTS = "starts"
    # Of those, it is a main guard that starts it, and no framework.
    SCRIPT = "script"
    # It makes calls at its top level, as a script with no main guard does.
    RUNS = "runs"
    # Other files can use its top-level names without importing them.
    SHARES_NAMES = "shares-names"
    # It is no module at all: its names are globals, and it may read those of any other script.
    PLAIN_SCRIPT = "plain-script"
    GENERATED = "generated"
    # It is the release of a library, which was copied in.
    COPIED = "copied"
    # A launcher that runs the project as a service, not as a step of its build.
    DEPLOYS = "deploys"
    # A file that a `tsconfig.json` could extend, or a requirements file include.
    MAY_BE_INCLUDED = "may-be-included"
    # A script that lists its own dependencies, as PEP 723 has it.
    LISTS_DEPENDENCIES = "lists-dependencies"
    # The file could not be read, so it might use anything.
    UNREADABLE = "unreadable"
    # It has a syntax error that is certain, so its own code never runs.
    INVALID = "invalid"


class Uses(Struct, frozen=True, array_like=True, gc=False):
    """What a piece of code refers to, once its local names are resolved."""

    # Dotted paths whose first part is a name of the file: "os.path.join", "helper".
    paths: tuple[str, ...] = ()
    # Attributes of values of unknown type, and of the method's own object.
    members: tuple[str, ...] = ()
    own_members: tuple[str, ...] = ()
    # The keys of the imports that run inside it.
    imports: tuple[str, ...] = ()


class Definition(Struct, frozen=True, array_like=True, gc=False):
    """A top-level name, or a method as "Owner.name". Several may share a symbol."""

    symbol: str
    kind: Kind
    uses: Uses
    private: bool
    # The language or a framework uses it whenever its owner is in use.
    implicit: bool = False
    # Why it may be in use, or unsafe to delete, although nothing names it.
    doubt: str = ""
    # For a class: the paths of its bases; "?" is one that is computed.
    bases: tuple[str, ...] = ()
    # For a class: it sees each subclass as that is defined.
    watches_subclasses: bool = False
    # For a class: a decorator or metaclass may call any of its methods.
    exposed: bool = False
    # For a method: the name by which code outside its class calls it, if that differs.
    alias: str = ""
    # Why a person must agree before it goes.
    hold: str = ""
    # It is marked for use by other modules, and would do without the mark if none used it.
    exported: bool = False
    # For a variable: the name of the class, or of the function, whose call gives its value.
    made_by: str = ""

    @property
    def name(self) -> str:
        return label(self.symbol.rpartition(".")[2])

    @property
    def owner(self) -> str:
        return self.symbol.rpartition(".")[0]


class Import(Struct, frozen=True, array_like=True, gc=False):
    name: str
    # What paths call it. A function's own import gets a key that no top-level name can have.
    key: str
    # The module that it loads and the member that it takes, EVERYTHING included. With no member,
    # `bound_module` is the module that the name stands for.
    module: str
    member: str
    bound_module: str
    timing: Timing
    # Why it is there although no code reads its name.
    purpose: str = ""
    # For a function's own import: whether the function reads it.
    read: bool = False
    # It is an export: other modules are meant to use it.
    public: bool = False
    # In place of `module`: a path in this file, whose meaning or whose every member it takes.
    path: str = ""
    # The module chooses the name, and its source is not at hand: `name` is the likeliest.
    name_assumed: bool = False
    # The code around it expects that it may fail.
    optional: bool = False

    @property
    def local(self) -> bool:
        return self.key != self.name and not self.public


class Outline(Struct, frozen=True, array_like=True):
    definitions: tuple[Definition, ...] = ()
    imports: tuple[Import, ...] = ()
    # What the top level uses as the file loads.
    uses: Uses = Uses()
    # Top-level names that are neither definitions nor imports, such as a loop's variable.
    other_names: frozenset[str] = frozenset()
    # The names that the file declares as its exports, if it declares any.
    exports: frozenset[str] | None = None
    hints: dict[DynamicUse, frozenset[str]] = {}
    # Set where the analysis can't be relied on: every word of the file.
    words: frozenset[str] | None = None

    def hinted(self, hint: DynamicUse) -> frozenset[str]:
        return self.hints.get(hint, frozenset())

    def has(self, flag: FileFlag) -> bool:
        return flag in self.hinted(DynamicUse.FLAG)


class Place(Struct, frozen=True, array_like=True, gc=False):
    whole: Span
    name: Span
    lines: int

    def shifted(self, by: int) -> "Place":
        return Place(self.whole.shifted(by), self.name.shifted(by), self.lines) if by else self


class FunctionMetrics(Struct, frozen=True, array_like=True, gc=False):
    """The measures of one function, at any depth. Functions inside it have their own."""

    symbol: str
    place: Place
    signature: str
    cyclomatic: int
    cognitive: int
    nesting: int
    # Without its docstring, and without the functions inside it.
    lines: int
    # Those that a caller must give.
    parameters: int = 0
    # The bytes from its start to the end of its parameters.
    head_size: int = 0

    def shifted(self, by: int) -> "FunctionMetrics":
        return replace(self, place=self.place.shifted(by)) if by else self


class UnreadLocal(Struct, frozen=True, array_like=True, gc=False):
    name: str
    function: str
    kind: Kind
    places: tuple[Place, ...]
    # The paths of the calls whose results it is given.
    callees: tuple[str, ...] = ()
    # Why the name may matter although nothing reads it.
    doubt: str = ""

    def shifted(self, by: int) -> "UnreadLocal":
        return replace(self, places=tuple(place.shifted(by) for place in self.places))


class Unreachable(Struct, frozen=True, array_like=True, gc=False):
    function: str
    span: Span
    after: str
    # The exit is of a kind that people use to switch code off, or that a test may stub out.
    doubtful: bool = False

    def shifted(self, by: int) -> "Unreachable":
        return replace(self, span=self.span.shifted(by))


class Redefinition(Struct, frozen=True, array_like=True, gc=False):
    """Two definitions of one name or route, of which only one can ever run."""

    name: str
    winner: Place
    loser: Place
    is_route: bool = False


class Suppression(Struct, frozen=True, array_like=True, gc=False):
    """An ignore comment, and the line that it covers. No detectors means all of them."""

    span: Span
    detectors: tuple[str, ...]


class MemberKind(StrEnum):
    ENUM = "enum-member"
    FIELD = "field"
    STORE = "store-member"


class DeclaredMember(NamedTuple):
    kind: MemberKind
    owner: str
    name: Span
    # What to delete, if nothing else has to change with it.
    whole: Span | None = None


class InvalidSyntax(Struct, frozen=True, array_like=True, gc=False, order=True):
    """An error that is certain, and not merely something that the grammar does not know."""

    start: int
    message: str


class FileFacts(Struct, frozen=True, array_like=True):
    outline: Outline = Outline()
    # One for each of the outline's definitions, and for each of its imports, in the same order.
    definition_places: tuple[Place, ...] = ()
    import_spans: tuple[Span, ...] = ()
    functions: tuple[FunctionMetrics, ...] = ()
    unread_locals: tuple[UnreadLocal, ...] = ()
    unreachable: tuple[Unreachable, ...] = ()
    suppressions: tuple[Suppression, ...] = ()
    code_lines: int = 0
    # Why the file gets no findings and no edits: a syntax error, its size, its encoding.
    problem: str = ""
    matches: tuple[SyntaxMatch, ...] = ()
    fingerprints: Fingerprints = Fingerprints()
    # What a grammar could not read in a file that is otherwise sound, such as a C macro's use.
    unparsed: tuple[Span, ...] = ()
    # It lacks what only findings need: metrics, fingerprints, and any match but a secret.
    is_partial: bool = False
    invalid_syntax: InvalidSyntax | None = None
    # The names that are read where their scope has not yet bound them, or no longer does.
    unbound_reads: tuple[Span, ...] = ()


def group_hints(hints: Iterable[tuple[DynamicUse, str]]) -> dict[DynamicUse, frozenset[str]]:
    grouped: dict[DynamicUse, list[str]] = {}
    for hint, value in hints:
        grouped.setdefault(hint, []).append(value)
    return {hint: frozenset(values) for hint, values in grouped.items()}


def opaque_facts(words: frozenset[str], problem: str) -> FileFacts:
    """For a file that can't be parsed: it keeps alive every word in it."""
    return FileFacts(Outline(words=words), problem=problem)
