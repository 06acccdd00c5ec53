"""What a language tells the rest of deburr."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from deburr.schema.settings import Settings
from deburr.schema.span import Edit, Span
from deburr.schema.zone import Zone
from deburr.syntax.facts import FileFacts, Import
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
    # Its job is to pass on the names that it imports; the standard library's too.
    facade: bool = False
    compat: bool = False


class Survey(NamedTuple):
    """What a layout is made from."""

    folder_name: str
    files: frozenset[str]
    manifests: Mapping[str, str]
    edits_import_path: bool
    settings: Settings


class Layout(Protocol):
    """How one language's files form modules and projects. It holds no fact about their code."""

    def resolve(self, importer: str, module: str) -> Resolution: ...

    def child(self, module: str, name: str) -> str | None: ...

    def child_of_file(self, path: str, name: str) -> str | None:
        """The submodule that this name may be, inside a package's own file."""

    def files(self, module: str) -> tuple[str, ...]: ...

    def files_below(self, module: str) -> Iterable[str]: ...

    def loaded_before(self, path: str) -> tuple[str, ...]:
        """The files that the language loads on the way to this one."""

    def module_name(self, path: str) -> str: ...

    def named_by(self, text: str) -> Iterable[tuple[str, tuple[str, ...]]]:
        """The files that a string could name, each with the names that follow it."""

    def role(self, path: str) -> Role: ...

    def declared_entries(self) -> Iterable[str]:
        """What the manifests name as entry points, in the form that `named_by` reads."""


class Extractor(Protocol):
    """Reduces one file to facts. One that is kept for an open document reuses its earlier work."""

    def __call__(self, source: Source) -> FileFacts: ...


class Part(Enum):
    IMPORT = auto()
    BINDING = auto()
    STATEMENTS = auto()
    DEFINITION = auto()


class Removal(NamedTuple):
    part: Part
    span: Span


class Brief(NamedTuple):
    """A function as a model is shown it, with what it needs of the rest of the file."""

    code: str
    context: str


class ImportRisk(Enum):
    NONE = auto()
    UNKNOWN = auto()
    KNOWN_EFFECT = auto()


class OutsideBase(NamedTuple):
    """What a base class from outside the workspace may do with a subclass."""

    registers: bool
    calls_methods: bool


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    is_manifest: Callable[[str], bool]
    builtins: frozenset[str]
    decode: Callable[[bytes], Source]
    extractor: Callable[[], Extractor]
    # Lines that are neither blank nor only a comment.
    count_lines: Callable[[bytes], int]
    layout: Callable[[Survey], Layout]
    zone: Callable[[str], Zone | None]
    # Whether loading a module from outside the workspace may be the point of an import.
    import_risk: Callable[[Import, Origin], ImportRisk]
    submodules_bound: Callable[[Import, Origin], list[str]]
    outside_base: Callable[[str], OutsideBase]
    # The compiler's verdict, where it is stricter than the grammar: the error, or "".
    syntax_error: Callable[[Source], str]
    remove: Callable[[Source, Sequence[Removal]], list[Edit]]
    brief: Callable[[Source, Span], Brief]
    # Puts a model's code in the place of the function at this span.
    rewrite: Callable[[Source, Span, str], list[Edit]]
