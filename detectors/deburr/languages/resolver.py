"""How one language's files form modules and projects."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from deburr.core.facts import Outline
from deburr.core.settings import Settings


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


class FileRole(NamedTuple):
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


class WorkspaceFiles(NamedTuple):
    """What a layout is made from."""

    folder_name: str
    files: frozenset[str]
    manifests: Mapping[str, str]
    edits_import_path: bool
    settings: Settings
    # The `Hint.SHAPES_LAYOUT` of each file that has any.
    shapes: Mapping[str, frozenset[str]]


class ModuleResolver(ABC):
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
    def role(self, path: str) -> FileRole: ...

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
