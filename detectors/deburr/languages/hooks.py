"""What a language tells the rest of deburr."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from msgspec import Struct
from tree_sitter import Node

from deburr.languages.packages import Packages
from deburr.languages.supply import Supply
from deburr.schema.settings import Settings
from deburr.schema.span import Edit, Span
from deburr.schema.zone import Zone
from deburr.syntax.evidence import Inspector, Reflection
from deburr.syntax.facts import FileFacts, Import, Kind, Outline, Rivals
from deburr.syntax.source import Source


class Origin(Enum):
    WORKSPACE = auto()
    # It could be a module of the workspace, or one from outside.
    UNCERTAIN = auto()
    STANDARD = auto()
    THIRD_PARTY = auto()


class Resolution(NamedTuple):
    """Every module that an import could mean. A module is an id that only its layout reads."""

    modules: tuple[str, ...]
    origin: Origin


class Role(NamedTuple):
    """What a file's path and its project say about it."""

    project: str
    # A tool or framework loads it; and may use its public names.
    loaded: bool = False
    keeps_names: bool = False
    # It is the main file of a program, if it runs anything.
    main: bool = False
    # A publishable project ships it; and outsiders may import it.
    shipped: bool = False
    public: bool = False
    private: bool = False
    # Its project can be installed as a package, although it does not say how it is built.
    may_ship: bool = False
    # Its job is to pass on the names that it imports; the standard library's too.
    facade: bool = False
    compat: bool = False
    # Globs of the names in it that a framework reads.
    read_names: tuple[str, ...] = ()
    # Its project is a program first, whatever else it ships.
    deploys: bool = False
    # Its compiler refuses an unused import or local.
    rejects_unused: bool = False
    # No target of its project's build takes it in.
    unbuilt: bool = False
    # Its compiler drops an import that no code uses, with the effects of loading it.
    elides_imports: bool = False
    # Its compiler's options come from outside the workspace, and may keep such an import.
    may_keep_imports: bool = False


class Survey(NamedTuple):
    """What a layout is made from."""

    folder_name: str
    files: frozenset[str]
    manifests: Mapping[str, str]
    edits_import_path: bool
    settings: Settings
    # The `Hint.SHAPES_LAYOUT` of each file that has any.
    shapes: Mapping[str, frozenset[str]]


class Layout(ABC):
    """How one language's files form modules and projects. It holds no fact about their code."""

    @abstractmethod
    def resolve(self, importer: str, module: str) -> Resolution: ...

    @abstractmethod
    def files(self, module: str) -> tuple[str, ...]: ...

    @abstractmethod
    def module_name(self, path: str) -> str:
        """The word by which other code would know this file."""

    @abstractmethod
    def named_by(self, text: str, origin: str) -> Iterable[tuple[str, tuple[str, ...]]]:
        """The files that a string in `origin` could name, each with the names that follow it."""

    @abstractmethod
    def role(self, path: str) -> Role: ...

    def child(self, module: str, name: str) -> str | None:
        return None

    def child_of_file(self, path: str, name: str) -> str | None:
        """The module that this name stands for in a file that does not bind it."""
        return None

    def keyword_module(self, path: str, name: str) -> str | None:
        """The module that this name stands for in a file, whatever the file binds."""
        return None

    def outer_module(self, path: str, name: str) -> str | None:
        """The module that this name stands for in a file, beside whatever the file binds."""
        return None

    def files_below(self, module: str) -> Iterable[str]:
        return ()

    def loaded_before(self, path: str) -> tuple[str, ...]:
        """The files that the language loads on the way to this one."""
        return ()

    def siblings(self, path: str) -> tuple[str, ...]:
        """The files, itself among them, whose definitions this one sees without an import."""
        return ()

    def member_key(self, name: str) -> str:
        """What a module's file binds, to offer a member of this name."""
        return name

    def star_takes(self, key: str) -> bool:
        return True

    def refined(self, path: str, outline: Outline) -> Outline:
        """The outline with what only the layout can tell. It adds and drops no entry."""
        return outline

    def declared_entries(self) -> Iterable[str]:
        """What the manifests name as entry points, in the form that `named_by` reads."""
        return ()


class Extractor(Protocol):
    """Reduces one file to facts. One that is kept for an open document reuses its earlier work."""

    def is_broken(self, source: Source) -> bool:
        """Whether a mere parse shows a syntax error."""

    def __call__(self, source: Source) -> FileFacts: ...


class Part(Enum):
    # An import or an export, by its span in the facts.
    IMPORT = auto()
    # The mark that exports a definition, by the span of its name.
    EXPORT = auto()
    BINDING = auto()
    STATEMENTS = auto()
    DEFINITION = auto()
    # Any text, in any language. `Language.remove` is never given one.
    TEXT = auto()


class Removal(NamedTuple):
    part: Part
    span: Span
    # What takes the place of `Part.TEXT`. With none, the lines that it had to itself go too.
    text: bytes = b""


class ImportRisk(Enum):
    NONE = auto()
    UNKNOWN = auto()
    KNOWN_EFFECT = auto()


class OutsideBase(NamedTuple):
    """What a base class from outside the workspace may do with a subclass."""

    registers: bool
    calls_methods: bool


class Language(Struct, frozen=True, kw_only=True):
    name: str
    # Languages of one family import each other, and share a layout.
    family: str
    suffixes: tuple[str, ...]
    is_manifest: Callable[[str], bool] = lambda path: False
    builtins: frozenset[str]
    decode: Callable[[bytes], Source]
    extractor: Callable[[], Extractor]
    # Lines that are neither blank nor only a comment.
    count_lines: Callable[[bytes], int]
    layout: Callable[[Survey], Layout]
    zone: Callable[[str], Zone | None]
    remove: Callable[[Source, Sequence[Removal]], list[Edit]]
    # Puts a model's code in the place of the function at this span.
    rewrite: Callable[[Source, Span, str], list[Edit]] = lambda source, name, code: []
    # The file's root node, parsed on demand.
    tree: Callable[[Source], Node] | None = None
    inspector: Callable[[Source], Inspector]
    # For each kind of reflection that it has, the words of which a use needs one; or none.
    reflection_words: Mapping[Reflection, Collection[str]] = {}
    packages: Packages = Packages()
    # Why a manifest does not parse, or "". It is given the path and the text.
    manifest_problem: Callable[[str, str], str] = lambda path, text: ""
    # Given all manifests: those that build on a file which can't be read, each with the reason.
    broken_bases: Callable[[Mapping[str, str]], Mapping[str, str]] = lambda manifests: {}
    line_comment: str = "//"
    # Without one, its files are in no realm: nothing in them is judged alive or dead.
    has_graph: bool = True
    # Other files can use only what a file marks as public.
    explicit_exports: bool = True
    # The mark is the name's own spelling, so that taking it off is a rename.
    exports_by_spelling: bool = False
    # No other file can see a name that its file does not export.
    private_to_file: bool = False
    # Code that knows nothing of a type can call its methods.
    duck_typed: bool = True
    # Whether loading a module from outside the workspace may be the point of an import.
    import_risk: Callable[[Import, Origin], ImportRisk] = lambda found, origin: ImportRisk.NONE
    # Why an import may be needed although nothing names it. It is given the kinds of the
    # definitions that the import leads to, and the outside paths that it does.
    # Its compiler warns of unused imports and fields, and a flag can make that an error.
    warns_of_unused: bool = False
    import_doubt: Callable[[Import, frozenset[Kind], frozenset[str]], str] = lambda *_: ""
    submodules_bound: Callable[[Import, Origin], list[str]] = lambda found, origin: []
    outside_base: Callable[[str], OutsideBase] = lambda path: OutsideBase(False, True)
    # The compiler's verdict, where it is stricter than the grammar: the error, or "".
    syntax_error: Callable[[Source], str] = lambda source: ""
    supply: Callable[[Mapping[str, str], Collection[str]], Supply] = Supply
    rivals: Callable[[Source, FileFacts], Iterable[Rivals]] = lambda source, facts: ()
    # Where code, and no string or comment, first has this name within the span.
    first_use: Callable[[Source, Span, str], Span | None] = lambda source, span, name: None
