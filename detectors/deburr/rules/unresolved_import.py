"""`unresolved-import`: an import that nothing provides, or a launcher's missing file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deburr.core.facts import EVERYTHING, DynamicUse, FileFlag, Import, Timing
from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.links import Links, Target
from deburr.graph.merged_graph import FileEntry
from deburr.graph.module import Module
from deburr.languages.dependencies import as_lines, names_any
from deburr.languages.registry import language_of, source_language
from deburr.languages.resolver import ModuleResolver, Origin
from deburr.languages.spec import Language
from deburr.rules.detector import Detector, Example, FileData, Loss

_TOOL_SETUP_FILE = re.compile(r"(?i)config\.|dockerfile|\.(?:sh|ya?ml|d\.ts)$|makefile")
_RUN_COMMAND = (
    rb"(?m)^(?![ \t]*(?:#|echo|print|REM|::))[^\n#]*?(?<![\w./-])"
    rb"(?:python[\d.]*|node|nodemon|tsx|ts-node|bun|streamlit run|[ghu]\w*corn)"
    rb"""["\s,]+(?:-(?![cme]\b)[\w=-]+["\s,]+)*(%b)(?![\w.])"""
)
_BUILD_OUTPUT = re.compile(
    r"(?:\b|_)(?:dist|build|out|lib|bin|node_modules|tmp|target|standalone)/|/\.\w|^\.\w|^/"
)
# A launcher that does any of this may create the file, or check for it, before it starts it.
_CREATES_FILE = (
    rb"git clone|\.next/standalone"
    rb"|(?:>|tee|-[of]|(?:cp|mv|COPY|ADD) +\S+|(?:wget|curl)(?: +-\S+)*) +\S*%b"
)
_COMPOSE_SERVICE = re.compile(rb"(?m)^( {1,4})[\w.-]+:\s*?\n(?:(?:\1 .*|\r?)(?:\n|\Z))*")


class BrokenImport(NamedTuple):
    import_index: int
    # The module exists, and does not have the imported name.
    member: bool = False
    # Set for an outside package that no manifest declares.
    package: str = ""
    certain: bool = True
    ignored_folder: str = ""
    # The file that it means, if only the letter case of its path differs.
    other_case: str = ""


class UnresolvedImports(Analysis[BrokenImport]):
    """Reports a missing module once for each file, and an undeclared package once for a project."""

    def analyze(self) -> None:
        self._broken = self.for_each_checked(self._broken_in)
        self._setup_strings = self.graph.for_each_file(self._strings_of_setup)
        # Whether or not they are reported.
        self.undeclared_packages = self.graph.steps.union_of("undeclared", self._broken, _packages)
        self.report(self.once(self._reported))

    def _reported(self) -> dict[str, list[BrokenImport]]:
        modules = [self.graph.modules[path] for path in self._broken]
        modules.sort(key=lambda module: (module.zone is not Zone.PRODUCTION, module.path))
        # A config or a launcher that names a package may alias or install it.
        setup = "\n".join(self._setup_strings.values())
        reported: dict[str, list[BrokenImport]] = {}
        seen = set()
        for module in modules:
            for broken in self._broken[module.path]:
                key = _duplicate_key(module, broken)
                if key not in seen and not names_any(setup, [broken.package]):
                    reported.setdefault(module.path, []).append(broken)
                seen.add(key)
        return reported

    def _broken_in(self, module: Module, links: Links) -> list[BrokenImport]:
        return [] if module.zone is Zone.EXAMPLE else list(self._broken_imports(module, links))

    def _broken_imports(self, module: Module, links: Links) -> Iterator[BrokenImport]:
        for index, (found, target) in enumerate(links.imports(module)):
            if path := _in_other_case(module, found, target):
                yield BrokenImport(index, other_case=path)
                continue
            if target.origin is Origin.STANDARD or target.values or found.optional or found.path:
                continue
            if not _finds_module(self.run.resolver, module.path, found):
                if broken := self._missing_module(module, index):
                    yield broken
            elif f"{found.module}:{found.member}" in links.dangling and self._lacks_member(
                module, found, target
            ):
                yield BrokenImport(index, member=True)

    def _missing_module(self, module: Module, index: int) -> BrokenImport | None:
        found, resolver = module.outline.imports[index], self.run.resolver
        is_nested = module.system.nested_packages
        parents = _parent_packages(resolver, module.path, found.module) if is_nested else []
        files = (self.graph.modules[file] for at in parents for file in resolver.files(at))
        if any(file.system.extends_package(file.outline) or _is_open(file) for file in files):
            return None
        missing = self.run.dependencies.missing(module.path, found, parent=bool(parents))
        if missing is None or (missing.package and module.outline.has(FileFlag.LISTS_DEPENDENCIES)):
            return None
        # A library may import a package that only some of its users install.
        only_types = found.timing is Timing.NEVER and module.system.type_imports_are_optional
        # And a maintainer's script may need one that the application does not.
        is_script = module.path.startswith(("scripts/", "tools/")) and module.outline.has(
            FileFlag.SCRIPT
        )
        may_be_optional = bool(missing.package) and (module.role.shipped or only_types or is_script)
        # If only its name suggests that it is the project's own, `sys.path` may lead to it.
        is_guess = not (
            parents or missing.package or missing.ignored_folder or found.module.startswith(".")
        )
        may_be_outside = is_guess and module.outline.has(FileFlag.EDITS_IMPORT_PATH)
        certain = missing.certain and not (may_be_optional or may_be_outside)
        return BrokenImport(index, False, missing.package, certain, missing.ignored_folder)

    def _lacks_member(self, module: Module, found: Import, target: Target) -> bool:
        is_certain = target.origin is Origin.WORKSPACE or "." in found.module
        if not (is_certain and target.loads):
            return False
        if self.run.dependencies.may_be_generated(module.path, found):
            return False
        names, key = self.run.name_resolver(), self.run.resolver.member_key(found.member)
        if any(
            names.providers(path, key) or names.has_unknown_names(path) for path in target.loads
        ):
            return False
        return not any(
            _is_open(source) or names.resolver.child_of_file(source.path, found.member)
            for path in target.loads
            for source in names.star_closure(path)
        )

    def _strings_of_setup(self, path: str, entry: FileEntry, links: Links) -> str:
        if not _TOOL_SETUP_FILE.search(path) or self.run.dependencies.lists_packages(path):
            return ""
        return as_lines(entry.outline.hinted(DynamicUse.STRING))


def _in_other_case(module: Module, found: Import, target: Target) -> str:
    """Such an import works on macOS and Windows, and fails on Linux."""
    # Other aliases, such as `@app/button`, need not be spelled like their files.
    is_path = module.system.imports_are_strings and found.module.startswith((".", "@/", "~/"))
    if not is_path or target.origin is not Origin.WORKSPACE:
        return ""
    # After the dots or the alias, and before the suffix.
    written = re.sub(r"^[^/]*(?:/\.\.)*|/$|\.[cm]?[jt]sx?$", "", found.module)
    alike = [path for path in target.meant if written.lower() in f"/{path.lower()}"]
    return alike[0] if alike and not any(written in f"/{path}" for path in alike) else ""


def _packages(broken: list[BrokenImport]) -> set[str]:
    return {one.package for one in broken if one.package}


def _duplicate_key(module: Module, broken: BrokenImport) -> tuple[str, str]:
    if broken.package or broken.ignored_folder:
        return module.role.project, broken.package or broken.ignored_folder
    found = module.outline.imports[broken.import_index]
    return module.path, f"{found.module}:{found.member if broken.member else EVERYTHING}"


def _finds_module(resolver: ModuleResolver, importer: str, found: Import) -> bool:
    module_ids, origin = resolver.resolve(importer, found.module)
    # A guess at a relative path keeps code alive, but the import still fails.
    return bool(module_ids) and (origin is Origin.WORKSPACE or not found.module.startswith("."))


def _parent_packages(resolver: ModuleResolver, importer: str, name: str) -> list[str]:
    """The ids of the nearest packages of the workspace that the dotted name lies in."""
    while name := name.rpartition(".")[0]:
        module_ids, origin = resolver.resolve(importer, name)
        if module_ids and origin is Origin.WORKSPACE:
            return list(module_ids)
        # Somewhere off the import path, only a package could be meant, and no plain module.
        if module_ids and name[0] != ".":
            return [one for one in module_ids if any(resolver.files_below(one))]
    return []


def _is_open(module: Module) -> bool:
    return module.system.has_unlisted_members(module.path, module.outline)


class MissingPrograms(Analysis[str]):
    """Reports what a launcher seems to start, in this language, if no file matches it."""

    def analyze(self) -> None:
        self._shipped = self.graph.for_each_module(_is_shipped)
        self.report(self.graph.for_each_file(self._missing_from))

    def _missing_from(self, path: str, entry: FileEntry, links: Links) -> list[str]:
        programs = entry.outline.hinted(DynamicUse.LAUNCHED)
        if entry.language or not programs:
            return []
        # A library's release leaves out the tools that its manifest still names.
        if self._shipped and not entry.outline.has(FileFlag.DEPLOYS):
            return []
        own = source_language(next(iter(self.graph.modules)))
        return sorted(program for program in programs if self._is_missing(program, path, own))

    def _is_missing(self, program: str, launcher: str, own: Language) -> bool:
        if language := language_of(program):
            is_of_family = language.family == own.family
        else:
            is_of_family = own.module_system.is_program_name(program)
        return (
            is_of_family
            and not any(self.run.resolver.named_by(program, launcher))
            and not self.run.dependencies.may_have_program(launcher, program)
        )


def _is_shipped(module: Module, links: Links) -> bool:
    return module.role.shipped


def detect_unresolved_import(data: FileData, config: Settings) -> list[RawFinding]:
    by_module: dict[str, list[BrokenImport]] = {}
    for broken in UnresolvedImports.results(data.analysis):
        imported = data.facts.outline.imports[broken.import_index].module
        by_module.setdefault(imported, []).append(broken)
    findings = [_import_finding(data, group) for group in by_module.values()]
    return [*findings, *_program_findings(data)]


def _import_finding(data: FileData, group: list[BrokenImport]) -> RawFinding:
    broken, imports = group[0], data.facts.outline.imports
    found = imports[broken.import_index]
    symbol, message = found.module, f"the module `{found.module}` does not exist"
    if broken.member:
        names = ", ".join(f"`{imports[other.import_index].member}`" for other in group)
        symbol, message = found.member, f"`{found.module}` has no {names} to import"
    elif broken.package:
        symbol, message = broken.package, f"no manifest declares the package `{broken.package}`"
    elif broken.other_case:
        message = f"`{found.module}` fails on Linux, since the file is {broken.other_case}"
    elif broken.ignored_folder:
        symbol = broken.ignored_folder
        message = f"`{found.module}` is in `{symbol}`, which git ignores, so no clone has it"
    confidence = 0.85 if broken.package else 0.95
    return {
        "span": data.facts.import_spans[broken.import_index],
        "symbol": symbol,
        "message": message,
        "confidence": confidence if broken.certain else 0.6,
        "severity": 0.5 if broken.package else 0.9,
        "basis": "it fails in a fresh install" if broken.package else "it fails whenever it loads",
        "count": len(group),
        # No fix may touch a manifest.
        "fix": Fix.MANUAL if broken.package or broken.ignored_folder else Fix.MODEL,
    }


def _program_findings(data: FileData) -> Iterator[RawFinding]:
    text, seen = data.source.parsable, set()
    for program in MissingPrograms.results(data.analysis):
        name = re.escape(program.rpartition("/")[2].encode())
        started = re.search(_RUN_COMMAND % re.escape(program.encode()), text)
        made = _BUILD_OUTPUT.search(program) or re.search(_CREATES_FILE % name, text)
        if started and not made and started.span(1) not in seen:
            is_doubtful = "compose" in data.path and _runs_in_pulled_image(text, started.start())
            seen.add(started.span(1))
            yield {
                "span": Span(*started.span(1)),
                "symbol": program,
                "message": f"this starts `{program}`, which is not in the workspace",
                "confidence": 0.6 if is_doubtful else 0.85,
                "severity": 0.6,
                "fix": Fix.MANUAL,
            }


def _runs_in_pulled_image(text: bytes, command: int) -> bool:
    """A Compose service that neither builds nor mounts anything has only its image's files."""
    services = (found for found in _COMPOSE_SERVICE.finditer(text) if found.start() < command)
    service = next((found[0] for found in services if command < found.end()), b"")
    is_pulled = re.search(rb"image: \S+/", service)
    return bool(is_pulled) and not re.search(rb"\b(?:build|volumes):|<<:", service)


_TOOLS = "#- tools.py\ndef parse(text):\n    return text.split()\n"

UNRESOLVED_IMPORT = Detector(
    name="unresolved-import",
    tier=3,
    category="bug",
    finds="a module or name that neither the workspace nor a declared dependency provides; "
    "a path in the wrong letter case; a project folder that git ignores; a launcher that "
    "starts a missing file",
    why="The file can't load, or loads only on a machine that happens to have the package.",
    how="Point the import at the code that it means, or declare the package.",
    spares="Imports in a `try`; modules that git ignores on purpose, or that look generated or "
    "compiled; packages that a lockfile or a declared package provides. An undeclared package is "
    "reported once for a project, and hidden in a library or a script, where it may be optional. "
    "The compilers of Go and Rust refuse such an import themselves.",
    fixed_by="the model; a person for a manifest or a launcher",
    example=Example(
        f'{_TOOLS}#- main.py\nfrom tools import parse_text\n\nprint(parse_text("a b"))\n',
        f'{_TOOLS}#- main.py\nfrom tools import parse\n\nprint(parse("a b"))\n',
    ),
    detect=detect_unresolved_import,
    zones=frozenset({Zone.PRODUCTION, Zone.TEST}),
    analyses=(UnresolvedImports, MissingPrograms),
    needs_graph=True,
    breaks_start=True,
    may_lose=frozenset({Loss.CALLS, Loss.STRINGS}),
)
