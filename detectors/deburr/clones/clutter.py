"""Files that belong in no repository, told by their names alone."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from deburr.clones.file_clones import Litter, Pile
from deburr.clones.namesakes import folder_of

_BACKUP = re.compile(
    r"(?i)(?:\.(?:\w+[_-])?(?:bak|backup)|\.(?:orig|old|rej|save|swp))[\d._-]*$|\.(?:bak|backup|old)[-_.]\d[\w-]*$|[^/]~$"
)
_LOG = re.compile(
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
# Shouted, any of the words makes a report. In lower case, only a whole phrase does.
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
_LEAST_IN_A_FOLDER, _LEAST_IN_ALL, _LEAST_LOGS = 3, 5, 3

_BUILT_FOLDER = re.compile(
    r"node_modules|__pycache__|\.\w+_cache|\.(tox|next|nuxt|svelte-kit|turbo|parcel-cache|vite)"
    r"|htmlcov|lcov-report|playwright-report|storybook-static|CMakeFiles"
)
_BUILT_FILES = (".pyc", ".tsbuildinfo", ".DS_Store", ".coverage", ".eslintcache")
# A folder that is build output only if one of these shows it.
_PROVEN = re.compile(
    r"(.*/)(?:pyvenv\.cfg|CACHEDIR\.TAG|\.rustc_info\.json|CMakeCache\.txt|project\.assets\.json)$"
    r"|(.*\.egg-info/)PKG-INFO$"
    r"|((?:.*/)?(?:dist|build|out)/)(?:index\.html|.*\.(?:[cm]?js\.map|whl|class|o)|lib/.*\.py"
    r"|.*[.-](?=\w*\d)\w{8,}\.(?:js|css))$"
    r"|((?:.*/)?dist/).*\.[cm]?js$|((?:.*/)?target/)classes/.*"
)
_PROOF_SIGNS = re.compile(r"(?:dist|build|out|target|egg-info)/|\.(?:cfg|TAG|json|txt)$")
_NOT_BUILT = re.compile(
    r"(?i)(?:^|/)(?:\w*fixtures?_*|test[-_]?data|vendor|third[_-]party|static|public)/"
)


def is_stray(path: str) -> bool:
    """Whether a file that is no code may be clutter, and so must be listed."""
    return bool(_STRAY_ENDS.search(path) and (_BACKUP.search(path) or _LOG.search(path)))


def find_piles(
    paths: Collection[str], committed: Collection[str], counts: Callable[[str], bool]
) -> list[Pile]:
    """`committed` has folders too, each with a slash after it. `counts` says what is in scope."""
    texts = [path for path in paths if path.endswith((".md", ".txt"))]
    strays = {path for path in paths if _STRAY_ENDS.search(path)}
    backups, logs = (
        [path for path in strays.union(texts) if rule.search(path) and not _KEPT.search(path)]
        for rule in (_BACKUP, _LOG)
    )
    reports = [
        p for p in texts if _REPORT.fullmatch(p[len(folder_of(p)) :]) and not _NO_REPORT.search(p)
    ]
    found = {
        Litter.REPORTS: set(reports) - set(logs),
        Litter.BACKUPS: backups,
        Litter.LOGS: logs,
        Litter.BUILT: _built(committed),
    }
    piles = (Pile(kind, tuple(sorted(filter(counts, some)))) for kind, some in found.items())
    return [pile for pile in piles if pile.paths and _is_enough(pile, committed)]


def _is_enough(pile: Pile, committed: Collection[str]) -> bool:
    if pile.kind is Litter.REPORTS:
        most = max(Counter(map(folder_of, pile.paths)).values())
        return most >= _LEAST_IN_A_FOLDER or len(pile.paths) >= _LEAST_IN_ALL
    if pile.kind is Litter.LOGS and len(pile.paths) < _LEAST_LOGS:
        return any(path.endswith(".log") and path in committed for path in pile.paths)
    return True


def _built(committed: Collection[str]) -> Iterator[str]:
    """The outermost only. A GitHub action runs from its committed build, and is left alone."""
    actions = tuple(folder_of(p) for p in committed if p.endswith(("action.yml", "action.yaml")))
    outer = "\0"
    for path in sorted(set(_built_anywhere(committed))):
        if not path.startswith(outer):
            outer = path
            if not _NOT_BUILT.search(path) and folder_of(path) not in actions:
                yield path


def _built_anywhere(committed: Iterable[str]) -> Iterator[str]:
    for path in committed:
        if path.endswith("/"):
            if _BUILT_FOLDER.fullmatch(path[:-1].rpartition("/")[2]):
                yield path
        elif path.endswith(_BUILT_FILES):
            yield path
        elif _PROOF_SIGNS.search(path) and (proven := _PROVEN.match(path)):
            yield proven[proven.lastindex or 0]
