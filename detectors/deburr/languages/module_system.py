"""What the graph and the safety rules know about a family of languages.

They never ask which language a file is in. They ask for one of these capabilities.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from deburr.core.evidence import Reflection
from deburr.core.facts import Definition, Import, Kind, Outline
from deburr.core.zone import Zone
from deburr.languages.dependencies import Dependencies
from deburr.languages.packages import Packages
from deburr.languages.resolver import ModuleResolver, Origin, WorkspaceFiles


class Privacy(Enum):
    """Which code can use a top-level name that is not exported."""

    # Any code: privacy is only a naming convention.
    NONE = auto()
    FILE = auto()
    PACKAGE = auto()
    # Its module, and the modules nested in it.
    MODULE_TREE = auto()


class ImportRisk(Enum):
    """Whether loading an outside module has side effects."""

    NONE = auto()
    UNKNOWN = auto()
    KNOWN_EFFECT = auto()


class OutsideBase(NamedTuple):
    """What a base class from outside the workspace may do with a subclass."""

    registers: bool
    calls_methods: bool


class UnusedWarnings(NamedTuple):
    """For a compiler that warns of unused imports and fields, where a build can deny warnings."""

    # The command-line flag that turns the warnings into errors.
    deny_flag: re.Pattern[bytes]
    # The fields and enum variants that a piece of code uses.
    members_in: Callable[[str], Iterable[str]]


class ModuleSystem(Struct, frozen=True, kw_only=True):
    # Projects and manifests.

    resolver: Callable[[WorkspaceFiles], ModuleResolver]
    zone: Callable[[str], Zone | None]
    dependencies: type[Dependencies] = Dependencies
    is_manifest: Callable[[str], bool] = lambda path: False
    # Why a manifest does not parse, or "".
    manifest_problem: Callable[[str, str], str] = lambda path, text: ""
    # Given all manifests: those that extend a file which can't be read, each with the reason.
    broken_bases: Callable[[Mapping[str, str]], Mapping[str, str]] = lambda manifests: {}
    # Options in a manifest decide which imports the compiled code needs.
    manifest_affects_imports: bool = False
    # The file that makes its folder a package, and the script that builds a project.
    package_file: str = ""
    build_script: str = ""
    # Whether a word in a launcher, other than a file name, has the form of a program to start.
    is_program_name: Callable[[str], bool] = lambda text: False
    # A server or a cloud host may import a program's main file by name, and call into it.
    hosts_import_main_file: bool = False
    # Tools import source files by their path, as their config or as a router's pages.
    tools_import_files: bool = False
    # A program that loads a source file as its config reads only the file's variables.
    config_is_variables: bool = False

    # Names and visibility.

    builtins: frozenset[str]
    privacy: Privacy = Privacy.PACKAGE
    # A name is exported by how it is spelled, so un-exporting it is a rename.
    exports_by_spelling: bool = False
    # The name of an export that each importer may bind to any name.
    default_export: str = ""
    # Whether a method is hidden from run-time lookups too.
    hides_from_reflection: Callable[[Definition], bool] = lambda method: False
    # The sigil that starts a private member's name, and is not part of the word.
    private_sigil: str = ""
    # Whether the language calls a method of this name on behalf of code that uses the class.
    is_special_method: Callable[[str], bool] = lambda name: False

    # Modules.

    # A module can be stored and passed around like any other value.
    modules_are_values: bool = False
    # A module can be replaced by any object, as in CommonJS.
    modules_may_be_objects: bool = False
    # The attributes of a module value that give its name, and the table of its members.
    name_attribute: str = ""
    members_attribute: str = ""
    # `a.b` names the module `b` in the package `a`, and importing a member may load a submodule.
    nested_packages: bool = False
    # All projects share one module search path, so a dynamic import can reach any of them.
    shared_search_path: bool = False
    # The keywords that stand for the current module, its parent and the root in a path.
    self_keyword: str = ""
    parent_keyword: str = ""
    root_keyword: str = ""
    # Whether a file may offer members that its outline does not list.
    has_unlisted_members: Callable[[str, Outline], bool] = lambda path, outline: False
    # Whether a package may have modules outside its own folder.
    extends_package: Callable[[Outline], bool] = lambda outline: False

    # Imports.

    # An imported name becomes a member of the importing module, where other modules can use it.
    imports_are_members: bool = False
    # A star import binds names as it runs, over any builtin or earlier binding.
    star_imports_rebind: bool = False
    # A file is part of a program only if it is imported. Its folder or a build does not add it.
    imports_load_files: bool = False
    # An import only brings a path into scope, so it never names a module that could be missing.
    imports_are_paths: bool = False
    # An import names its module with a string literal.
    imports_are_strings: bool = False
    # An imported name can only be used before a dot, and only in its own file.
    imports_are_qualifiers: bool = False
    # There is a form of import that is only for side effects, so other forms are not meant so.
    has_side_effect_imports: bool = True
    # The program builds and runs without a package that is imported only for its types.
    type_imports_are_optional: bool = False
    # Whether a framework writes the module of this name, with only types in it.
    is_generated_types: Callable[[str], bool] = lambda module: False
    # A setting or a pragma that makes the compiler use an import that the code never names.
    implicit_use_setting: re.Pattern[bytes] | None = None
    import_risk: Callable[[Import, Origin], ImportRisk] = lambda found, origin: ImportRisk.NONE
    # Why an import may be needed although nothing names it, or "". It is given the kinds of the
    # definitions that the import leads to, and the outside paths that it leads to.
    implicit_use: Callable[[Import, frozenset[Kind], frozenset[str]], str] = lambda *_: ""
    # The outside submodules that an import makes attributes of their package.
    submodules_bound: Callable[[Import, Origin], list[str]] = lambda found, origin: []
    unused_warnings: UnusedWarnings | None = None

    # Uses that no name in the code shows.

    # Code can find and call a function or a method by name at run time.
    has_reflection: bool = True
    # A macro can use names that appear only in its body, or that it builds.
    has_macros: bool = False
    # For each kind of reflection that the language has: a use needs one of these words, if any.
    reflection_words: Mapping[Reflection, Collection[str]] = {}
    # Library functions that read their caller's variables by the names in a query string.
    query_functions: frozenset[str] = frozenset()
    packages: Packages = Packages()
    outside_base: Callable[[str], OutsideBase] = lambda path: OutsideBase(False, True)
    # Members that read what classes have registered, such as an ORM's tables.
    registry_readers: frozenset[str] = frozenset()
    # By module: the name of what it offers for making a router.
    router_factories: Mapping[str, str] = {}
    # Whether a test runner collects a top-level name, even one that is imported.
    is_collected_by_tests: Callable[[str], bool] = lambda name: False
    # Functions that declare a test, where a runner takes a file of any name.
    test_functions: tuple[str, ...] = ()

    @property
    def enforces_privacy(self) -> bool:
        """Other code can use only what is exported."""
        return self.privacy is not Privacy.NONE
