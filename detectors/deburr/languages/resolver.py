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
    """Every module that an import could mean, as ids that only their `ModuleResolver` reads."""

    modules: tuple[str, ...]
    origin: Origin


class FileRole(NamedTuple):
    """What a file's path and its project say about it."""

    project: str
    # A tool or a framework loads it.
    loaded: bool = False
    # That tool may use any of its public names.
    keeps_names: bool = False
    # It is the main file of a program, if it runs anything.
    main: bool = False
    # It is part of a publishable package.
    shipped: bool = False
    # Users of that package may import it.
    public: bool = False
    # Its path marks it as internal.
    private: bool = False
    # Its project can be installed as a package, although it does not say how it is built.
    may_ship: bool = False
    # Its job is to re-export the names that it imports.
    facade: bool = False
    # It is a compatibility module, which also re-exports the standard library.
    compat: bool = False
    # Globs of the names in it that a framework reads.
    read_names: tuple[str, ...] = ()
    # Its project is mainly a program, even if it also has a library.
    deploys: bool = False
    # A generator of components wrote it, and may write it again.
    from_kit: bool = False
    # Its compiler refuses an unused import or local.
    rejects_unused: bool = False
    # No build target includes it.
    unbuilt: bool = False
    # Its compiler drops an import that no code uses, with the effects of loading it.
    elides_imports: bool = False
    # Its compiler's options come from outside the workspace, and may keep such an import.
    may_keep_imports: bool = False


class WorkspaceFiles(NamedTuple):
    """The input of a `ModuleResolver`."""

    folder_name: str
    files: frozenset[str]
    manifests: Mapping[str, str]
    edits_import_path: bool
    settings: Settings
    # By file: its package's name, its child modules and the like (`DynamicUse.MODULE_LAYOUT`).
    shapes: Mapping[str, frozenset[str]]


class ModuleResolver(ABC):
    """How one language's files form modules and projects. It holds no fact about their code."""

    # Whether it overrides `keyword_module`, `outer_module` or `siblings`.
    has_implicit_names = False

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
        """The submodule of this name."""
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
        """The files of its submodules, at any depth."""
        return ()

    def loaded_before(self, path: str) -> tuple[str, ...]:
        """The files that the language loads on the way to this one."""
        return ()

    def siblings(self, path: str) -> tuple[str, ...]:
        """The files, itself among them, whose definitions this one sees without an import."""
        return ()

    def member_key(self, name: str) -> str:
        """The key under which a file's outline lists the member of this name."""
        return name

    def star_takes(self, key: str) -> bool:
        """Whether a star import brings in the member with this key."""
        return True

    def refined(self, path: str, outline: Outline) -> Outline:
        """Adds what depends on the file's place in its project. The entries stay the same."""
        return outline

    def declared_entries(self) -> Iterable[str]:
        """What the manifests name as entry points, in the form that `named_by` reads."""
        return ()
