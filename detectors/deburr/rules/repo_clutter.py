"""`repo-clutter`: files that belong in no repository. There is one finding for each kind."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from posixpath import basename, dirname
from typing import NamedTuple

from deburr.core.facts import FileFacts
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.wording import counted
from deburr.core.zone import UNREPORTED_ZONES, Zone
from deburr.languages.ignores import IGNORE_FILE
from deburr.rules.dead_files import whole_files
from deburr.rules.detector import (
    REPORTED_ZONES,
    Code,
    Detector,
    Example,
    FileData,
    Removals,
    Workspace,
    WorkspaceIndex,
    severity_of_size,
)

_NAME = "repo-clutter"
_TYPICAL_FILES = 10
_MAX_NAMED, _MAX_RELATED = 3, 100
_TOP = Span(0, 0)

_BACKUP_NAME = re.compile(
    r"(?i)(?:\.(?:\w+[_-])?(?:bak|backup)|\.(?:orig|old|rej|save|swp))[\d._-]*$|\.(?:bak|backup|old)[-_.]\d[\w-]*$|[^/]~$"
)
_LOG_NAME = re.compile(
    r"(?i)\.log(?:\.\d+)?$|(?:^|/)nohup\.out$"
    r"|(?:^|/)(?:[\w-]*[_-](?:output|log|errors?|debug)|debug[_-][\w-]+?)(?:[_-][\w-]*|\d*)\.txt$"
)
_STRAY_ENDS = re.compile(r"(?i)\.(?:bak|backup|orig|old|rej|save|swp|log|out)|[_-]ba(?:k|ckup)|~$")
# Tests and documents keep such files on purpose.
_KEPT = re.compile(
    r"(?i)(?:^|/)(?:\w*fixtures?_*|test[-_]?(?:data|cases|files)|tests?|spec|_*snapshots_*|golden"
    r"|docs?|samples?|examples?|resources|expected|\.\w+)/"
    r"|(?:^|/)(?:Cargo\.toml\.orig|change_?log[^/]*)$"
)
_REPORT_WORDS = (
    "summary|completed?|completion|fix|fixes|fixed|status|report|success|progress|done|results"
    "|final|resolved|verification|handoff|implemented|findings|accomplishments"
)
# In upper case, any of these words marks a report. In lower case, only a whole phrase does.
_REPORT = re.compile(
    rf"(?:[A-Z\d.]+[_-])*(?:{_REPORT_WORDS.upper()})(?:[_-][A-Z\d.]+)*\.(?:md|txt)"
    r"|(?i:(?:[a-z\d.]+[_-])*(?:(?:fix(?:es)?|implementation|final|session|phase[_-]?\d+|task[_-]?\d+"
    r"|status|progress|completion|refactor(?:ing)?|cleanup|migration)[_-](?:summary|report|complete)"
    r"|fixes[_-]applied)(?:[_-][a-z\d.]+)*\.(?:md|txt))"
)
_NO_REPORT = re.compile(
    r"(?i)(?:^|/)\.\w+/|templates?[/._]|fixtures/|(?:^|/)SUMMARY\.md$|BUG_REPORT"
    r"|_(?:GUIDE|SETUP|INSTRUCTIONS|CODES|POLICY|API|FORMAT|SPEC)\.\w+$"
)
_MIN_REPORTS_IN_FOLDER, _MIN_REPORTS, _MIN_LOGS = 3, 5, 3

_BUILT_FOLDER = re.compile(
    r"node_modules|__pycache__|\.\w+_cache|\.(tox|next|nuxt|svelte-kit|turbo|parcel-cache|vite)"
    r"|htmlcov|lcov-report|playwright-report|storybook-static|CMakeFiles"
)
_BUILT_FILES = (".pyc", ".tsbuildinfo", ".DS_Store", ".coverage", ".eslintcache")
# Files that mark their folder as build output. The group that matches is the folder.
_BUILD_MARKER = re.compile(
    r"(.*/)(?:pyvenv\.cfg|CACHEDIR\.TAG|\.rustc_info\.json|CMakeCache\.txt|project\.assets\.json)$"
    r"|(.*\.egg-info/)PKG-INFO$"
    r"|((?:.*/)?(?:dist|build|out)/)(?:index\.html|.*\.(?:[cm]?js\.map|whl|class|o)|lib/.*\.py"
    r"|.*[.-](?=\w*\d)\w{8,}\.(?:js|css))$"
    r"|((?:.*/)?dist/).*\.[cm]?js$|((?:.*/)?target/)classes/.*"
)
_MAY_BE_MARKER = re.compile(r"(?:dist|build|out|target|egg-info)/|\.(?:cfg|TAG|json|txt)$")
_NOT_BUILT = re.compile(
    r"(?i)(?:^|/)(?:\w*fixtures?_*|test[-_]?data|vendor|third[_-]party|static|public)/"
)


class ClutterKind(StrEnum):
    REPORTS = "status reports"
    BACKUPS = "backup copies"
    LOGS = "saved output"
    BUILT = "build output"


class ClutterGroup(NamedTuple):
    kind: ClutterKind
    # Files, and folders with a trailing slash.
    paths: tuple[str, ...]


_CLAIMS = {
    ClutterKind.REPORTS: "status reports have piled up",
    ClutterKind.BACKUPS: "backup copies lie among the files",
    ClutterKind.LOGS: "saved output lies among the files",
    ClutterKind.BUILT: "build output is committed",
}


@dataclass(frozen=True, eq=False)
class ClutterIndex(WorkspaceIndex[ClutterGroup]):
    """It goes by paths alone, so it changes only when files come, go or are committed."""

    committed: frozenset[str] = frozenset()

    def updated(
        self, workspace: Workspace, before: Mapping[str, FileFacts | None]
    ) -> "ClutterIndex":
        same_files = all(old and path in workspace.facts for path, old in before.items())
        if same_files and workspace.committed is self.committed:
            return self
        by_file: dict[str, tuple[ClutterGroup, ...]] = {}
        for group in _groups(workspace):
            if path := _reporting_file(group, workspace):
                by_file[path] = (*by_file.get(path, ()), group)
        return ClutterIndex(by_file, workspace.committed)


def is_stray(path: str) -> bool:
    """Whether the path is that of a backup or a log. The first pattern is a quick filter."""
    return bool(_STRAY_ENDS.search(path) and (_BACKUP_NAME.search(path) or _LOG_NAME.search(path)))


def _reporting_file(group: ClutterGroup, workspace: Workspace) -> str:
    """Build output gets no findings itself. It is reported on the ignore file, or a top file."""
    candidates: Iterable[str] = group.paths
    if group.kind is ClutterKind.BUILT:
        shallowest_first = sorted(workspace.facts, key=lambda path: (path.count("/"), path))
        candidates = [IGNORE_FILE, *shallowest_first]
    for path in candidates:
        if path in workspace.facts and workspace.zone(path) not in UNREPORTED_ZONES:
            return path
    return ""


def _groups(workspace: Workspace) -> Iterator[ClutterGroup]:
    texts = [path for path in workspace.facts if path.endswith((".md", ".txt"))]
    strays = {*texts, *filter(is_stray, workspace.facts)}
    backups = {p for p in strays if _BACKUP_NAME.search(p) and not _KEPT.search(p)}
    logs = {p for p in strays if _LOG_NAME.search(p) and not _KEPT.search(p)}
    reports = {p for p in texts if _REPORT.fullmatch(basename(p)) and not _NO_REPORT.search(p)}
    by_kind = {
        ClutterKind.REPORTS: reports - logs,
        ClutterKind.BACKUPS: backups,
        ClutterKind.LOGS: logs,
        ClutterKind.BUILT: set(_outermost_build_output(workspace.committed)),
    }
    for kind, paths in by_kind.items():
        included = sorted(path for path in paths if workspace.zone(path) is not Zone.EXCLUDED)
        group = ClutterGroup(kind, tuple(included))
        if included and _is_enough(group, workspace.committed):
            yield group


def _is_enough(group: ClutterGroup, committed: Collection[str]) -> bool:
    if group.kind is ClutterKind.REPORTS:
        most = max(Counter(map(dirname, group.paths)).values())
        return most >= _MIN_REPORTS_IN_FOLDER or len(group.paths) >= _MIN_REPORTS
    if group.kind is ClutterKind.LOGS and len(group.paths) < _MIN_LOGS:
        return any(path.endswith(".log") and path in committed for path in group.paths)
    return True


def _outermost_build_output(committed: Collection[str]) -> Iterator[str]:
    """A GitHub action runs from its committed build, so that is left alone."""
    actions = {dirname(p) for p in committed if p.endswith(("action.yml", "action.yaml"))}
    outer = None
    for path in sorted(set(_build_output(committed))):
        if outer is None or not path.startswith(outer):
            outer = path
            if not _NOT_BUILT.search(path) and dirname(path.rstrip("/")) not in actions:
                yield path


def _build_output(committed: Iterable[str]) -> Iterator[str]:
    for path in committed:
        if path.endswith("/"):
            if _BUILT_FOLDER.fullmatch(basename(path[:-1])):
                yield path
        elif path.endswith(_BUILT_FILES):
            yield path
        elif _MAY_BE_MARKER.search(path) and (marker := _BUILD_MARKER.match(path)):
            yield marker[marker.lastindex or 0]


def detect_repo_clutter(data: FileData, config: Settings) -> list[RawFinding]:
    return [_finding(group, data) for group in ClutterIndex.results(data)]


def _finding(group: ClutterGroup, data: FileData) -> RawFinding:
    kind, paths = group
    more = f" and {len(paths) - _MAX_NAMED:,} more" if len(paths) > _MAX_NAMED else ""
    size = sum(_TYPICAL_FILES if path.endswith("/") else 1 for path in paths)
    listed = [path for path in paths if path in data.others and path != data.path]
    return {
        "span": _TOP,
        "content": _TOP,
        "symbol": kind.value,
        "message": f"{_CLAIMS[kind]}: {', '.join(paths[:_MAX_NAMED])}{more}",
        "confidence": 0.85,
        "severity": severity_of_size(size, _TYPICAL_FILES),
        "basis": f"{counted(size, 'file')}, where {_TYPICAL_FILES} is typical",
        "count": len(paths),
        "fix": Fix.MANUAL if kind is ClutterKind.BUILT else Fix.MECHANICAL,
        "related": [(path, _TOP, "also clutter") for path in listed[:_MAX_RELATED]],
        "cluster": f"{_NAME}:{kind}",
    }


def _plan_fix(findings: Sequence[Finding], code: Code) -> Removals:
    paths = {one.file for one in findings} | {to.file for one in findings for to in one.related}
    return whole_files(code, paths)


REPO_CLUTTER = Detector(
    name=_NAME,
    tier=2,
    category="clutter",
    why="It buries the files that matter, and misleads whoever searches or reads the repository.",
    how="Delete it: the history keeps it. Add what tools write to `.gitignore`.",
    detect=detect_repo_clutter,
    explains_dead_code=True,
    zones=REPORTED_ZONES,
    index=ClutterIndex,
    needs_graph=True,
    finds="accumulated status reports, backup copies, saved logs and committed build output",
    spares="guides and changelogs; one or two reports; what git ignores; the data of tests; "
    "the committed build of a GitHub action",
    fixed_by="mechanical, once you have answered a question; a person for build output",
    fixed_on_disk=True,
    plan_fix=_plan_fix,
    example=Example(
        """\
#- FIXES_SUMMARY.md
All fixed.
#- IMPLEMENTATION_COMPLETE.md
All done.
#- FINAL_STATUS.md
It works.
#- README.md
How to run it.
""",
        "#- README.md\nHow to run it.\n",
    ),
)
