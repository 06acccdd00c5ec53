"""`unused-dependency`: a declared package that nothing imports or runs."""

import re
from collections.abc import Sequence
from itertools import chain

from deburr.core.facts import DynamicUse
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.paths import is_under
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.graph.analysis import Analysis
from deburr.graph.links import Links
from deburr.graph.merged_graph import FileEntry
from deburr.graph.module import Module
from deburr.languages.dependencies import Requirement, as_lines, names_any
from deburr.languages.manifest_edits import without_dependencies
from deburr.languages.resolver import Origin
from deburr.languages.spec import Part, Removal
from deburr.rules.detector import Code, Detector, Example, FileData, Removals
from deburr.rules.unresolved_import import UnresolvedImports

_MENTIONS = (
    DynamicUse.STRING,
    DynamicUse.WORD,
    DynamicUse.LOADED,
    DynamicUse.LAUNCHED,
    DynamicUse.ROOT,
)
_LISTED = rb"""(?m)^[^#\n]*?(?<![\w@/.-])(%b)(?![\w/-])"""


class UnusedDependencies(Analysis[tuple[str, bool]]):
    """Reports on the manifest: each unused dependency, and whether that is certain."""

    def analyze(self) -> None:
        self._undeclared = self.run.get(UnresolvedImports).undeclared_packages
        imported = self.graph.for_each_module(self._imported_by)
        # By package, the files that import it.
        self._importers = self.graph.steps.group("importers", imported, dict)
        # By manifest.
        self._unimported = self.once(self._not_imported)
        mentions = self.graph.for_each_file(self._mentioned_in)
        self._mentioned = self.graph.steps.union("mentioned", mentions)
        self.report(self.once(self._unused))

    def _imported_by(self, module: Module, links: Links) -> dict[str, set[str]]:
        dependencies = self.run.dependencies
        imported = {
            found.path or found.module
            for found, target in (links.imports(module) if dependencies.required else ())
            if target.origin is not Origin.STANDARD or not found.module.isidentifier()
        }
        return {one: {module.path} for name in imported for one in dependencies.packages_of(name)}

    def _not_imported(self) -> dict[str, list[Requirement]]:
        unimported: dict[str, list[Requirement]] = {}
        for found in self.run.dependencies.required:
            users = (
                path for package in found.packages for path in self._importers.get(package, ())
            )
            if any(is_under(path, found.folder) for path in users):
                continue
            if any(is_under(path, found.folder) for path in self.graph.modules):
                unimported.setdefault(found.manifest, []).append(found)
        return unimported

    def _mentioned_in(self, path: str, entry: FileEntry, links: Links) -> set[str]:
        """The keys of the unimported dependencies that the file names."""
        unimported = chain.from_iterable(self._unimported.values())
        near = [found for found in unimported if is_under(path, found.folder)]
        if not near or self.run.dependencies.lists_packages(path):
            return set()
        outline = entry.outline
        lines = as_lines(chain(*map(outline.hinted, _MENTIONS), outline.words or ()))
        return {_key(found) for found in near if names_any(lines, (found.name, *found.packages))}

    def _unused(self) -> dict[str, list[tuple[str, bool]]]:
        unused: dict[str, list[tuple[str, bool]]] = {}
        for found in chain.from_iterable(self._unimported.values()):
            if _key(found) not in self._mentioned:
                # If its import name is a guess, it may provide the package that seems undeclared.
                is_certain = not (found.guessed and self._undeclared)
                unused.setdefault(found.manifest, []).append((found.name, is_certain))
        return unused


def _key(requirement: Requirement) -> str:
    return f"{requirement.name} {requirement.manifest}"


def detect_unused_dependency(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        {
            "span": _place(data.source.parsable, name),
            "symbol": name,
            "message": f"nothing imports or runs the dependency `{name}`",
            "confidence": 0.8 if is_certain else 0.5,
            "severity": 0.15,
            "fix": Fix.MECHANICAL if _can_be_removed(data, name) else Fix.MANUAL,
        }
        for name, is_certain in dict(UnusedDependencies.results(data.analysis)).items()
    ]


def _can_be_removed(data: FileData, name: str) -> bool:
    text = data.source.data.decode()
    is_found = _place(data.source.parsable, name) != Span(0, 0)
    return is_found and without_dependencies(data.path, text, [name]) != text


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    return [
        (one.file, Removal(Part.DEPENDENCY, _place(code.sources[one.file].parsable, one.symbol)))
        for one in findings
    ]


def _place(text: bytes, name: str) -> Span:
    """Searches the dependency section first, since a description may have the same word."""
    section = re.search(rb'dependencies"?\s*[\]=:]', text)
    pattern = re.compile(_LISTED % re.escape(name.encode()))
    start = text.rfind(b"\n", 0, section.start()) + 1 if section else 0
    listed = pattern.search(text, start) or pattern.search(text)
    return Span(*listed.span(1)) if listed else Span(0, 0)


_MAIN = '#- main.py\nimport requests\n\nprint(requests.get("http://localhost"))\n'

UNUSED_DEPENDENCY = Detector(
    name="unused-dependency",
    tier=3,
    category="unused",
    finds="a run-time dependency that no code imports, and no string, config or launcher names",
    why="It is installed, audited and upgraded needlessly, and an agent may start to use it.",
    how="Remove it from the manifest, and run the project's checks in a fresh install.",
    spares="Development dependencies, frozen lists, and what is known to work without an import: "
    "drivers, servers, plug-ins, peers of other packages, style sheets.",
    fixed_by="mechanical for npm and Python. It is safe once a goal has removed its last import.",
    example=Example(
        f"#- requirements.txt\nrequests\npandas\n{_MAIN}", f"#- requirements.txt\nrequests\n{_MAIN}"
    ),
    detect=detect_unused_dependency,
    analyses=(UnusedDependencies,),
    needs_graph=True,
    unnecessary=True,
    fixed_on_disk=True,
    plan_fix=_plan_fix,
)
