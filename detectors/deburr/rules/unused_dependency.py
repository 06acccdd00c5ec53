"""`unused-dependency`: a declared package that nothing imports or runs."""

import re
from collections.abc import Iterator, Sequence

from deburr.core.facts import DynamicUse
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.paths import is_under
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.graph.analysis import Analysis, ModuleEdit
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
        unimported = self._unimported()
        self._watched = {name for found in unimported for name in (found.name, *found.packages)}
        has_undeclared = bool(self.run.get(UnresolvedImports).undeclared_packages)
        folders = {requirement.folder for requirement in unimported}
        mentions = {folder: as_lines(self._mentions_under(folder)) for folder in folders}
        for found in unimported:
            if not names_any(mentions[found.folder], (found.name, *found.packages)):
                # If its import name is a guess, it may provide the package that seems undeclared.
                is_certain = not (found.guessed and has_undeclared)
                self.report(found.manifest, (found.name, is_certain))

    def survives(self, edit: ModuleEdit) -> bool:
        return not self._watched or not names_any(as_lines(edit.changed_words()), self._watched)

    def _unimported(self) -> list[Requirement]:
        requirements = self.run.dependencies.required
        importers = self._importers() if requirements else {}
        unimported = []
        for found in requirements:
            users = (path for package in found.packages for path in importers.get(package, ()))
            has_code = any(is_under(path, found.folder) for path in self.graph.modules)
            if has_code and not any(is_under(path, found.folder) for path in users):
                unimported.append(found)
        return unimported

    def _importers(self) -> dict[str, set[str]]:
        """By package, the files that import it."""
        importers: dict[str, set[str]] = {}
        for path, module in self.graph.modules.items():
            imported = {
                found.path or found.module
                for found, target in self.graph.links[path].imports(module)
                if target.origin is not Origin.STANDARD or not found.module.isidentifier()
            }
            for name in imported:
                for package in self.run.dependencies.packages_of(name):
                    importers.setdefault(package, set()).add(path)
        return importers

    def _mentions_under(self, folder: str) -> Iterator[str]:
        for path, outline in self.run.outlines.items():
            if is_under(path, folder) and not self.run.dependencies.lists_packages(path):
                for hint in _MENTIONS:
                    yield from outline.hinted(hint)
                yield from outline.words or ()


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
