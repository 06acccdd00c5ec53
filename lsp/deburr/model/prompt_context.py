"""The code that one request shows to the fixer, within a size limit, and what it may change."""

from collections import defaultdict
from collections.abc import Iterable

from deburr.core.facts import FunctionMetrics
from deburr.core.zone import Zone
from deburr.model import excerpts
from deburr.model.excerpts import Lines
from deburr.model.folds import Folds
from deburr.model.tools import may_be_sent
from deburr.model.work import Task, Work
from deburr.workspace.snapshot import Snapshot

# In bytes of code.
DEFAULT_CONTEXT_BYTES = 60_000
_SHORT_IMPORTS = 200


class PromptContext:
    """It starts empty. `finding_context.py` and `task_context.py` fill it."""

    def __init__(self, snapshot: Snapshot, work: Work, max_bytes: int) -> None:
        self.snapshot, self.work = snapshot, work
        self.bytes_left = max_bytes
        self.shown: dict[str, list[Lines]] = defaultdict(list)
        # It may include lines that are not shown, which the fixer can ask for.
        self.editable: dict[str, list[Lines]] = defaultdict(list)
        self.folds = Folds(snapshot)
        # The functions that contain a finding or one of its related places.
        self.functions: dict[str, list[FunctionMetrics]] = defaultdict(list)
        # The part of a function that did not fit.
        self.unshown: dict[str, Lines] = {}
        # The files whose definitions are listed by name, and those whose imports are.
        self.outlined: set[str] = set()
        self.lists_imports: set[str] = set()

    def show(self, path: str, lines: Lines) -> bool:
        """Returns whether they fit."""
        before = self.shown.get(path, [])
        after = excerpts.merged([*before, lines], self.snapshot.sources[path])
        cost = self._size(path, after) - self._size(path, before)
        if cost > self.bytes_left:
            return False
        self.bytes_left -= cost
        self.shown[path] = after
        return True

    def _size(self, path: str, runs: Iterable[Lines]) -> int:
        return sum(len(self.folds.text(path, lines).encode()) + 1 for lines in runs)

    def size_of_functions(self) -> tuple[int, int]:
        """In bytes: as they are shown, and without the folds."""
        runs = [
            (path, excerpts.lines_of(self.snapshot.sources[path], function.place.whole))
            for path, functions in self.functions.items()
            for function in functions
        ]
        whole = sum(lines.size(self.snapshot.sources[path]) for path, lines in runs)
        return sum(self._size(path, [lines]) for path, lines in runs), whole

    def show_some(self, path: str, lines: Lines, line: int, share: int) -> Lines:
        """As many as fit in `share` bytes, around this line."""
        if self._size(path, [lines]) > share:
            lines = excerpts.window(self.snapshot.sources[path], lines, line, share)
        self.show(path, lines)
        return lines

    def allow(self, path: str, lines: Lines) -> None:
        source = self.snapshot.sources[path]
        self.editable[path] = excerpts.merged([*self.editable[path], lines], source)

    def add_imports(self, path: str, *, editable: bool, briefly: bool = False) -> None:
        """Briefly, the last one is shown, as a place to add another, and the rest are named."""
        source, facts = self.snapshot.sources[path], self.snapshot.facts[path]
        runs = excerpts.imports(source, facts)
        if briefly and sum(run.size(source) for run in runs) > _SHORT_IMPORTS:
            runs = [excerpts.last_import(source, runs[-1])]
            self.lists_imports.add(path)
        for lines in runs:
            self.show(path, lines)
        for lines in excerpts.head(source, facts) if editable else ():
            self.allow(path, lines)

    def add_files(self, paths: Iterable[str], max_bytes: int) -> None:
        """Adds the files that the fixer asked to read. That makes them editable only for a task."""
        self.bytes_left = max_bytes
        for path in paths:
            if may_be_sent(self.snapshot, path):
                self.folds.unfold(path)
                self.add_file(path, 0, self.bytes_left // 2)

    def add_file(self, path: str, line: int, share: int) -> None:
        editable = isinstance(self.work, Task) and self.snapshot.zone(path) is not Zone.TEST
        whole = excerpts.whole(self.snapshot.sources[path])
        part = self.show_some(path, whole, min(line, whole.end - 1), share)
        if editable and path in self.shown:
            self.allow(path, part)
        self.add_imports(path, editable=editable and path in self.shown)
