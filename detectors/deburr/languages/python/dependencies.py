"""What a Python project gets from outside its own source."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from deburr.core.facts import Import
from deburr.core.paths import is_under
from deburr.core.wording import word_set
from deburr.languages.dependencies import Dependencies, MissingImport, Requirement
from deburr.languages.known_packages import Package
from deburr.languages.python import distributions
from deburr.languages.python.distributions import KNOWN_PACKAGES, normalized
from deburr.languages.python.manifests import is_manifest
from deburr.languages.python.requirements import DeclaredDistributions, extras_of, read_requirements

# Bound by a host, a platform, a type checker, or a version of Python other than the running one.
_GLOBALS = re.compile(r"""
    __\w+__ | WindowsError | \w*ExceptionGroup | PythonFinalizationError | reveal_(type|locals)
  | exit | quit | help | copyright | credits | license | get_ipython | display | dbutils | spark
  | snakemake | unicode | basestring | long | xrange | unichr | raw_input | execfile | frozendict
  | sentinel
""", re.VERBOSE)  # fmt: skip
# A host runs these with names of its own.
_HOSTED = re.compile(r"(?:.*/)?(?:conf|\w*settings\w*/(?!base|__init__)\w+)\.py")
# IPython, Jupyter and qutebrowser give these to a config file.
_IN_CONFIG_FILES = word_set("c config get_config")
_GENERATED = re.compile(
    r"_?version|\w+_pb2\w*|\w*(?:local|secret|generated|private)\w*|_c[a-z]*|_\w*ext"
)
_INCLUDE = re.compile(r"(?m)^\s*(?:-r|--requirement)[ =]*([^\s#]+)")
_COMPILES = re.compile(r"maturin|[Ee]xtension|ext_modules|[Cc]ython|pybind|scikit.build|meson|cffi")
# The standard library of other versions, and what is in every environment.
_ALWAYS_THERE = re.compile(r"""
    __main__ | _\w+ | setuptools | pkg_resources | pip | distutils | imp | cgi\w* | asyn(core|chat)
  | test | annotationlib | compression | telnetlib | imghdr | audioop | crypt | pipes | lib2to3
  | smtpd | pytest
""", re.VERBOSE)  # fmt: skip
# Projects call their own parts so, and nobody installs a package of such a name.
_PARTS_OF_A_PROJECT = word_set("""
    controllers core database handlers helpers lib middleware models repositories routers routes
    schemas services utils views
""")
# They load no optional package, as pandas does for a plot.
_NO_EXTRAS = word_set(
    "attrs click colorama markupsafe numpy pytest python_dateutil python_dotenv pytz pyyaml rich"
)


class PythonDependencies(Dependencies):
    @cached_property
    def _lists(self) -> dict[str, DeclaredDistributions]:
        paths = list(filter(is_manifest, self.manifests))
        for path in paths:
            included = _INCLUDE.findall(self.manifests[path])
            beside = (posixpath.join(posixpath.dirname(path), name) for name in included)
            paths += sorted(self.manifests.keys() & set(map(posixpath.normpath, beside)) - {*paths})
        return {path: read_requirements(path, self.manifests[path]) for path in paths}

    @cached_property
    def _known(self) -> dict[str, Package]:
        """One repository's projects often share an environment, so any of them counts."""
        known: dict[str, Package] = {}
        for one in (one for one in self._known_packages if one.family == "python"):
            known |= {n: p for n, p in one.by_name.items() if p.modules or n not in known}
        return known

    @cached_property
    def _required_by_others(self) -> set[str]:
        required, waiting = set[str](), list(self._named)
        while waiting:
            more = self._known.get(waiting.pop(), Package()).uses - required
            required |= more
            waiting += more
        return required

    def _imported_as(self, distribution: str) -> frozenset[str]:
        installed = self._known.get(normalized(distribution), Package()).modules
        return installed or distributions.imported_as(distribution)

    @cached_property
    def _named(self) -> set[str]:
        return {normalized(name) for listed in self._lists.values() for name in listed.named}

    @cached_property
    def _provided(self) -> frozenset[str]:
        return self._transitive.union(*map(self._imported_as, self._named))

    @cached_property
    def _transitive(self) -> frozenset[str]:
        required = map(self._imported_as, self._required_by_others)
        return frozenset().union(*map(distributions.installed_with, self._named), *required)

    @cached_property
    def _compiles(self) -> bool:
        return any(_COMPILES.search(self.manifests[path]) for path in self._lists)

    @cached_property
    def _installs_from_git(self) -> bool:
        """Such a dependency is often the team's own, and its modules may have any name."""
        return any(re.search(r"git\+|\bgit ?=", self.manifests[path]) for path in self._lists)

    def is_global(self, path: str, name: str) -> bool:
        is_given = name in _IN_CONFIG_FILES and path.endswith("config.py")
        return is_given or bool(_GLOBALS.fullmatch(name) or _HOSTED.fullmatch(path))

    def declares(self, path: str, package: str) -> bool:
        is_named = any(package in distributions.imported_as(name) for name in self._named)
        return is_named or bool(_ALWAYS_THERE.fullmatch(package))

    def with_unknown_peers(self, manifest: str) -> list[str]:
        return [name for name in self._lists[manifest].needed if normalized(name) not in _NO_EXTRAS]

    def packages_of(self, module: str) -> list[str]:
        return [normalized(module.partition(".")[0])]

    def program_file(self, program: str) -> str:
        """`package.module:app` is in `package/module.py`."""
        module, colon, _ = program.partition(":")
        return f"{module.replace('.', '/')}.py" if colon else program

    def find_missing(self, path: str, found: Import, *, parent: bool) -> MissingImport | None:
        [package] = self.packages_of(found.module)
        if package in self._provided or _ALWAYS_THERE.fullmatch(package):
            return None
        is_own = parent or (package in _PARTS_OF_A_PROJECT and not self._installs_from_git)
        if is_own and (folder := self._ignored_package(path, found.module)):
            return MissingImport(ignored_folder=folder)
        if self._may_exist_elsewhere(path, found.module):
            return None
        if not package or (is_own and package not in KNOWN_PACKAGES):
            return MissingImport()
        if not any(listed.needed and _is_above(at, path) for at, listed in self._lists.items()):
            return None
        if any(package in name or name in package for name in self._named if len(name) > 3):
            return None
        return MissingImport(found.module.partition(".")[0], certain=self._is_absent(package))

    def _is_absent(self, package: str) -> bool:
        """Whether an undeclared package is real, and no other dependency may bring it along."""
        may_come_along = package in distributions.OFTEN_INSTALLED and not self._knows_all_installed
        return package in KNOWN_PACKAGES and not may_come_along

    @cached_property
    def _knows_all_installed(self) -> bool:
        needed = (normalized(name) for listed in self._lists.values() for name in listed.needed)
        return all(name in self._known or distributions.is_known(name) for name in needed)

    def _ignored_package(self, importer: str, module: str) -> str:
        """A folder of the module's path that git ignores, and that is meant to be the project's."""
        name = module.lstrip(".")
        steps, folders = name.replace(".", "/"), importer.split("/")[:-1]
        dots = len(module) - len(name)
        for depth in [len(folders) - dots + 1] if dots else range(len(folders) + 1):
            for root in ("/".join(folders[:depth]), "/".join([*folders[:depth], "src"])):
                folder = self.ignored_by_accident(posixpath.join(root, steps, ""))
                parent = posixpath.dirname(folder[:-1])
                is_at_top = name.partition(".")[0] in _PARTS_OF_A_PROJECT
                is_inside = folder and (dots or is_at_top or len(parent) > len(root))
                if is_inside and any(is_under(path, parent) for path in self.files):
                    return "" if self.has_listed(posixpath.join(root, steps)) else folder
        return ""

    def may_be_generated(self, path: str, found: Import) -> bool:
        if found.member.startswith("__") and found.member not in ("__version__", "__all__"):
            return True
        return self._may_exist_elsewhere(path, f"{found.module.removesuffix('.')}.{found.member}")

    def _may_exist_elsewhere(self, importer: str, module: str) -> bool:
        """Whether the module may be compiled, generated, or kept out of the repository."""
        steps = module.lstrip(".").split(".")
        if any(map(_GENERATED.fullmatch, steps)) or (self._compiles and steps[-1].startswith("_")):
            return True
        folder = importer
        while folder:
            folder = posixpath.dirname(folder)
            for root in (folder, posixpath.join(folder, "src")):
                path = posixpath.join(root, *steps)
                if (
                    self.has_file(path)
                    or self.is_ignored(f"{path}.py")
                    or self.is_ignored(f"{path}/")
                ):
                    return True
        return False

    def requirements(self) -> Iterator[Requirement]:
        for manifest, listed in self._lists.items():
            for name in dict.fromkeys(listed.needed):
                if not distributions.is_used_without_import(name, self._named, self._transitive):
                    is_installed = self._known.get(normalized(name), Package()).modules
                    is_guess = not (is_installed or distributions.is_known(name))
                    packages = self._imported_as(name) | self._brought_by(manifest, name)
                    yield Requirement(manifest, name, packages, "", is_guess)

    def _brought_by(self, manifest: str, name: str) -> frozenset[str]:
        """The packages that would be gone with this distribution, apart from its own."""
        extras = extras_of(name, self.manifests[manifest])
        brought = distributions.installed_with(name).union(*map(self._imported_as, extras))
        if not brought:
            return brought
        return brought.difference(*map(self._imported_as, self._lists[manifest].needed))


def _is_above(manifest: str, path: str) -> bool:
    folder = posixpath.dirname(manifest).removesuffix("requirements").rstrip("/")
    return is_under(path, folder)
