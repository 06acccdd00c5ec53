"""What the graph and the safety rules must know of a family of languages."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from deburr.core.evidence import Reflection
from deburr.core.facts import Import, Kind
from deburr.core.zone import Zone
from deburr.languages.dependencies import Dependencies
from deburr.languages.packages import Packages
from deburr.languages.resolver import ModuleResolver, Origin, WorkspaceFiles


class ImportRisk(Enum):
    NONE = auto()
    UNKNOWN = auto()
    KNOWN_EFFECT = auto()


class OutsideBase(NamedTuple):
    """What a base class from outside the workspace may do with a subclass."""

    registers: bool
    calls_methods: bool


class ModuleSystem(Struct, frozen=True, kw_only=True):
    is_manifest: Callable[[str], bool] = lambda path: False
    builtins: frozenset[str]
    layout: Callable[[WorkspaceFiles], ModuleResolver]
    zone: Callable[[str], Zone | None]
    # For each kind of reflection that it has, the words of which a use needs one; or none.
    reflection_words: Mapping[Reflection, Collection[str]] = {}
    packages: Packages = Packages()
    # Why a manifest does not parse, or "". It is given the path and the text.
    manifest_problem: Callable[[str, str], str] = lambda path, text: ""
    # Given all manifests: those that build on a file which can't be read, each with the reason.
    broken_bases: Callable[[Mapping[str, str]], Mapping[str, str]] = lambda manifests: {}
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
    supply: Callable[[Mapping[str, str], Collection[str]], Dependencies] = Dependencies
