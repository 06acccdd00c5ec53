"""Chooses the code to show to the fixer, within a size limit, and which part of it is editable."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from deburr.core.facts import FunctionMetrics
from deburr.core.finding import Finding
from deburr.core.source import words_in
from deburr.core.zone import Zone
from deburr.languages.registry import source_language
from deburr.model import excerpts
from deburr.model.excerpts import Lines
from deburr.model.tools import may_be_sent
from deburr.model.work import Task, Work, allowed_losses
from deburr.rules.detector import Loss
from deburr.workspace.snapshot import Snapshot

# In bytes of code.
DEFAULT_CONTEXT_BYTES = 60_000
_MAX_CALLERS, _MAX_CALLEES = 6, 8
_LONGEST_CALLEE = 40
_PLACE = re.compile(r"(?<![\w@./\\-])([\w@./\\\[\]-]{1,300}\.\w+)(?:(?::|\(|\", line )(\d+))?")


class PromptContext:
    def __init__(
        self, snapshot: Snapshot, work: Work, max_bytes: int = DEFAULT_CONTEXT_BYTES
    ) -> None:
        self.snapshot = snapshot
        self.work = work
        self._left = max_bytes
        self.shown: dict[str, list[Lines]] = defaultdict(list)
        self.editable: dict[str, list[Lines]] = defaultdict(list)
        # The functions that contain a finding or one of its related places.
        self.functions: dict[str, list[FunctionMetrics]] = defaultdict(list)
        # The part of a function that did not fit.
        self.unshown: dict[str, Lines] = {}
        if isinstance(work, Task):
            self._for_task(work)
        else:
            self._for_findings(work)

    def add_files(self, paths: Iterable[str], max_bytes: int) -> None:
        """Adds the files that the fixer asked to read. They are editable only for a task."""
        self._left = max_bytes
        for path in paths:
            if may_be_sent(self.snapshot, path):
                self._add_file(path, 0)

    def _add(self, path: str, lines: Lines, *, editable: bool) -> bool:
        source = self.snapshot.sources[path]
        before = self.shown.get(path, [])
        after = excerpts.merged([*before, lines], source)
        cost = sum(run.size(source) for run in after) - sum(run.size(source) for run in before)
        if cost > self._left:
            return False
        self._left -= cost
        self.shown[path] = after
        if editable:
            self.editable[path] = excerpts.merged([*self.editable[path], lines], source)
        return True

    def _add_some(self, path: str, lines: Lines, line: int, share: int, *, editable: bool) -> Lines:
        source = self.snapshot.sources[path]
        if lines.size(source) > share:
            lines = excerpts.window(source, lines, line, share)
        self._add(path, lines, editable=editable)
        return lines

    def _for_findings(self, findings: Sequence[Finding]) -> None:
        places = [(f.file, f.line, f.column) for f in findings]
        places += [(to.file, to.line, to.column) for f in findings for to in f.related]
        places = [place for place in dict.fromkeys(places) if may_be_sent(self.snapshot, place[0])]
        for number, place in enumerate(places):
            # A fifth is kept for the imports and the callers.
            self._add_place(*place, self._left * 4 // 5 // min(len(places) - number, 3))
        for path in list(self.shown):
            self._add_head(path, editable=True)
        moves = Loss.NAMES in allowed_losses(findings)
        for path, name, in_function in self._names(findings):
            self._add_callers(path, name, editable=moves or not in_function or name[0] == "_")
        for path in list(self.functions):
            self._add_callees(path)

    def _add_place(self, path: str, line: int, column: int, share: int) -> None:
        source = self.snapshot.sources[path]
        function = excerpts.function_at(self.snapshot.facts[path], source.offset(line, column))
        if function is None:
            self._add_some(path, excerpts.whole(source), line - 1, share, editable=True)
            return
        lines = excerpts.with_preamble(source, excerpts.extent(function))
        part = self._add_some(path, lines, line - 1, share, editable=True)
        self._add(
            path, Lines(lines.start, source.line_of(function.place.name.end) + 1), editable=True
        )
        if part.end < lines.end:
            self.unshown[path] = Lines(part.end, lines.end)
        if function not in self.functions[path]:
            self.functions[path].append(function)

    def _add_head(self, path: str, *, editable: bool) -> None:
        for lines in excerpts.head(self.snapshot.sources[path], self.snapshot.facts[path]):
            self._add(path, lines, editable=editable)

    def _names(self, findings: Sequence[Finding]) -> Iterator[tuple[str, str, bool]]:
        """Yields the path and name of each thing that will change, and whether it is a function."""
        for path, functions in list(self.functions.items()):
            defined = {name for name, _ in excerpts.definitions(self.snapshot.facts[path])}
            names = (function.symbol.rpartition(".")[2] for function in functions)
            yield from ((path, name, True) for name in names if name in defined)
        for finding in findings:
            if finding.file in self.shown and finding.file not in self.functions:
                name = finding.symbol.rpartition(".")[2]
                defined = {
                    name for name, _ in excerpts.definitions(self.snapshot.facts[finding.file])
                }
                module = self.snapshot.graph.modules[finding.file].module_name
                yield finding.file, name if name in defined else module, False

    def _add_callers(self, path: str, name: str, *, editable: bool) -> None:
        found = (
            (user, lines)
            for user in self._users(path, name)
            for lines in excerpts.mentions(self.snapshot.sources[user], name)
        )
        callers = found if editable else islice(found, _MAX_CALLERS)
        for user, lines in callers:
            if self._add(user, lines, editable=editable) and editable:
                self._add_head(user, editable=True)

    def _users(self, path: str, name: str) -> list[str]:
        snapshot = self.snapshot
        language = source_language(path)
        # A method is called on values of unknown type, in files that need not import its class.
        methods = {d.name for d in snapshot.facts[path].outline.definitions if d.owner}
        linked = language.has_graph and name not in methods
        users = [
            other
            for other, module in snapshot.graph.modules.items()
            if module.language.family == language.family
            and name.encode() in snapshot.sources[other].data
            and (other == path or not linked or path in snapshot.graph.links[other].files)
            and may_be_sent(snapshot, other)
        ]
        return sorted(users, key=lambda user: (user != path, snapshot.zone(user), user))

    def _add_callees(self, path: str) -> None:
        source = self.snapshot.sources[path]
        code = b" ".join(source.data[slice(*f.place.whole)] for f in self.functions[path])
        words = words_in(code.decode())
        used = (at for name, at in excerpts.definitions(self.snapshot.facts[path]) if name in words)
        for place in islice((at for at in used if at.lines <= _LONGEST_CALLEE), _MAX_CALLEES):
            self._add(path, excerpts.lines_of(source, place.whole), editable=False)

    def _for_task(self, task: Task) -> None:
        snapshot = self.snapshot
        readable = [path for path in sorted(snapshot.sources) if may_be_sent(snapshot, path)]
        places = {path: 0 for path in task.files if path in readable}
        places |= dict(_named_places(f"{task.words}\n{task.evidence}", readable))
        for path in list(places):
            imported = sorted(snapshot.graph.links[path].files.intersection(readable))
            places |= {other: 0 for other in imported if other not in places}
        if not places:
            places = dict.fromkeys(_by_shared_names(snapshot, task, readable), 0)
        for path, line in places.items():
            self._add_file(path, line)

    def _add_file(self, path: str, line: int) -> None:
        editable = isinstance(self.work, Task) and self.snapshot.zone(path) is not Zone.TEST
        lines = excerpts.whole(self.snapshot.sources[path])
        self._add_some(path, lines, min(line, lines.end - 1), self._left // 2, editable=editable)
        self._add_head(path, editable=editable)


def _named_places(text: str, paths: Sequence[str]) -> Iterator[tuple[str, int]]:
    """The files and lines named in a command's output, whose paths may be relative or absolute."""
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    for written, line in dict.fromkeys(_PLACE.findall(text)):
        named = "/" + written.replace("\\", "/").removeprefix("./")
        for path in by_name.get(named.rpartition("/")[2], ()):
            if named.endswith(f"/{path}") or f"/{path}".endswith(named):
                yield path, max(int(line[:9] or 1) - 1, 0)


def _by_shared_names(snapshot: Snapshot, task: Task, paths: Sequence[str]) -> list[str]:
    words = words_in(f"{task.words} {task.evidence}")

    def shared(path: str) -> int:
        return len(
            words.intersection(name for name, _ in excerpts.definitions(snapshot.facts[path]))
        )

    return sorted(paths, key=shared, reverse=True)[:_MAX_CALLEES]
