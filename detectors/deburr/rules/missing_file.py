"""`missing-file`: a template or a file that code loads by a literal path, and that is not there."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from deburr.core.facts import DynamicUse, FileFacts
from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.languages.common.nodes import is_string_part
from deburr.languages.common.regions import Region
from deburr.languages.dependencies import Dependencies
from deburr.languages.registry import language_of
from deburr.rules.detector import Detector, Example, FileData, Workspace, WorkspaceIndex
from deburr.rules.syntax_findings import finding, matches_of, occurrences

_NAME = "missing-file"
_TEMPLATE, _FILE = "template", "file"
# By source file: the kind and the path of all that it loads.
_Loads = Mapping[str, frozenset[tuple[str, str]]]
# A build makes these, or each user brings their own.
_SUPPLIED = re.compile(
    r"(?i)^/|(?:^|/)(?:\.[^./]|(?:dist|build|out|output|tmp|node_modules|generated)/)|generated"
    r"|credential|secret|token|key|cert|account|local|\.(?:pem|crt|log|db|sqlite3?)$"
)


def match_missing_file(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    for kind, patterns in (
        (_TEMPLATE, file.idioms.loads_template),
        (_FILE, file.idioms.loads_file),
    ):
        for found in file.search(patterns, region.span):
            path, token = found["path"].decode(), file.token(found.start("path"))
            is_code = is_string_part(token) and token.start_byte >= found.start("path") - 1
            # A missing template is a fault even where a handler hides it.
            is_tried = kind == _FILE and any("try" in up.type for up in file.ancestors(token))
            if is_code and not is_tried and not (kind == _FILE and _SUPPLIED.search(path)):
                yield SyntaxMatch(Span(*found.span("path")), path, kind)


@dataclass(frozen=True, eq=False)
class MissingFiles(WorkspaceIndex[str]):
    loads: _Loads = field(default_factory=dict)

    def updated(self, workspace: Workspace, before: Mapping[str, FileFacts | None]) -> Self:
        loads = {path: some for path, some in self.loads.items() if path not in before}
        loads |= _loads_in(workspace, before.keys() & workspace.facts.keys())
        has_same_files = before and all(before[p] and p in workspace.facts for p in before)
        if has_same_files and loads == self.loads and not self.by_file:
            return self
        search = _Search(workspace, loads)
        missing = {
            path: tuple(sorted(name for kind, name in some if search.is_missing(path, kind, name)))
            for path, some in loads.items()
        }
        return type(self)({path: names for path, names in missing.items() if names}, loads)


def _loads_in(workspace: Workspace, paths: set[str]) -> _Loads:
    loads = {}
    for path in paths:
        matches = (one for one in workspace.facts[path].matches if one.detector == _NAME)
        some = frozenset((one.kind, one.symbol) for one in matches)
        if some and workspace.zone(path) is Zone.PRODUCTION:
            loads[path] = some
    return loads


class _Search:
    """The folder that a path counts from is seldom known, so a file anywhere will do."""

    def __init__(self, workspace: Workspace, loads: _Loads) -> None:
        self._workspace, self._loads = workspace, loads
        self._rules = Dependencies(workspace.graph.inputs.manifests, ())

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for path in (*self._workspace.facts, *self._workspace.other_files):
            by_stem.setdefault(_stem(path), []).append(f"/{path.lower()}")
        return by_stem

    def is_missing(self, loader: str, kind: str, path: str) -> bool:
        tail = re.sub(r"^(?:[.@~]*/)+", "", path)
        wanted = tail if kind == _TEMPLATE else posixpath.basename(tail)
        for other in self._by_stem.get(_stem(path), ()):
            # A build makes `.js` of `.ts`.
            if language_of(path) and language_of(other):
                return False
            if f"/{wanted.lower()}." in other or other.endswith(f"/{wanted.lower()}"):
                return False
        role = self._workspace.graph.modules[loader].role
        folders = {posixpath.dirname(loader), role.project, posixpath.join(role.project, "src"), ""}
        if role.shipped or any(self._rules.is_ignored(posixpath.join(f, tail)) for f in folders):
            return False
        if kind == _TEMPLATE:
            return not self._may_be_of_a_package(loader, tail)
        return not self._may_be_written(posixpath.basename(tail))

    def _may_be_of_a_package(self, loader: str, template: str) -> bool:
        """An installed Django application keeps its templates in a folder of its own name."""
        folder, slash, _ = template.partition("/")
        imports = self._workspace.facts[loader].outline.imports
        if not slash or not any(found.module.startswith(("django", "flask_")) for found in imports):
            return False
        is_own = any(f"/{folder}/" in f"/{path}" for path in self._workspace.facts)
        return not is_own or folder in ("admin", "registration")

    def _may_be_written(self, name: str) -> bool:
        """Whether a file names it for any other purpose than to load it."""
        return any(
            text.endswith(name)
            for path, facts in self._workspace.facts.items()
            if not any(loaded.endswith(name) for _, loaded in self._loads.get(path, ()))
            for text in facts.outline.hinted(DynamicUse.STRING)
        )


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0].lower()


def detect_missing_file(data: FileData, config: Settings) -> list[RawFinding]:
    missing, by_path = MissingFiles.results(data), dict[str, list[SyntaxMatch]]()
    for match in matches_of(MISSING_FILE, data) if missing else ():
        if match.symbol in missing:
            by_path.setdefault(match.symbol, []).append(match)
    findings = []
    for path, (first, *others) in by_path.items():
        mentions = occurrences(data, posixpath.basename(path))
        # Its other mentions may write the file, or test whether it is there.
        if first.kind == _TEMPLATE or len(mentions) == 1 + len(others):
            message = f"the {first.kind} `{path}` is not in the workspace"
            severity = 0.8 if first.kind == _TEMPLATE else 0.6
            findings.append(finding(first, message, Fix.MANUAL, severity=severity, confidence=0.85))
    return findings


_VIEW = (
    "#- main.py\nfrom flask import Flask, render_template\n\napp = Flask(__name__)\n\n\n"
    '@app.route("/")\ndef home():\n    return render_template("home.html")\n'
)

MISSING_FILE = Detector(
    name=_NAME,
    tier=3,
    category="bug",
    finds="a template, data file, style sheet or image that code loads by a literal path, and that "
    "is nowhere in the workspace",
    why="The page or the program fails when it gets there. The file may never have been committed.",
    how="Add the file, or correct the path.",
    spares="A file that git ignores, that other code names or may write, or that is read in a "
    "`try`; credentials and build output; a library's files; an installed package's templates.",
    fixed_by="a person",
    example=Example(_VIEW, f"{_VIEW}#- templates/home.html\n<h1>Home</h1>\n"),
    match=match_missing_file,
    detect=detect_missing_file,
    index=MissingFiles,
    needs_graph=True,
    breaks_start=True,
)
