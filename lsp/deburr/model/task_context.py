"""Chooses the code that the fixer needs for a task, such as making a failing command pass."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from deburr.core.source import words_in
from deburr.core.zone import Zone
from deburr.model import excerpts
from deburr.model.prompt_context import PromptContext
from deburr.model.tools import may_be_sent
from deburr.model.work import Task
from deburr.workspace.snapshot import Snapshot

_PLACE = re.compile(r"(?<![\w@./\\-])([\w@./\\\[\]-]{1,300}\.\w+)(?:(?::|\(|\", line )(\d+))?")
_MOST_GUESSED_FILES = 8
# The tests may take one part in this many of the context.
_TESTS_SHARE = 4


def context_for_task(snapshot: Snapshot, task: Task, max_bytes: int) -> PromptContext:
    """Of a test file, only the failing tests are shown. The rest goes to the code they test."""
    context = PromptContext(snapshot, task, max_bytes)
    readable = [path for path in sorted(snapshot.sources) if may_be_sent(snapshot, path)]
    places: dict[str, list[int]] = {path: [] for path in task.files if path in readable}
    for path, line in _named_places(f"{task.words}\n{task.evidence}", readable):
        places.setdefault(path, []).extend([line - 1] if line else [])
    words = words_in(f"{task.words} {task.evidence}")
    tests = [path for path in places if snapshot.zone(path) is Zone.TEST]
    context.bytes_left = max_bytes // _TESTS_SHARE
    for path in tests:
        _add_failing_tests(context, path, places[path], words)
    context.bytes_left += max_bytes - max_bytes // _TESTS_SHARE
    words |= words_in(
        " ".join(context.folds.text(p, run) for p in tests for run in context.shown.get(p, ()))
    )

    imported = {other for path in places for other in snapshot.graph.links[path].files}
    others = [path for path in readable if path not in places and (path in imported or not places)]
    others.sort(key=lambda path: -len(_defined_among(snapshot, path, words)))
    for path in (
        *(one for one in places if one not in tests),
        *others[: None if places else _MOST_GUESSED_FILES],
    ):
        _add_source(context, path, places.get(path, []), words)
    return context


def _add_failing_tests(
    context: PromptContext, path: str, lines: list[int], words: Set[str]
) -> None:
    source, facts = context.snapshot.sources[path], context.snapshot.facts[path]
    at_lines = (excerpts.function_at(facts, source.line_start(line + 1) - 1) for line in lines)
    named = (one for one in facts.functions if one.symbol.rpartition(".")[2] in words)
    failing = [*filter(None, at_lines), *named]
    for function in failing:
        context.show(path, excerpts.lines_of(source, function.place.whole))
    if failing:
        context.add_imports(path, editable=False)
    else:
        context.add_file(path, min(lines, default=0), context.bytes_left // 2)


def _add_source(context: PromptContext, path: str, lines: list[int], words: Set[str]) -> None:
    """If the file does not fit, the definitions that the failure names come first."""
    source, share = context.snapshot.sources[path], context.bytes_left // 2
    if len(source.data) > share:
        used = _defined_among(context.snapshot, path, words)
        for run in used:
            if (
                run.size(source) < share
                and context.show(path, run)
                and context.snapshot.zone(path) is not Zone.TEST
            ):
                context.allow(path, run)
        if used and not lines and path in context.shown:
            context.add_imports(path, editable=path in context.editable)
            return
    context.add_file(path, lines[-1] if lines else 0, min(share, context.bytes_left))


def _defined_among(snapshot: Snapshot, path: str, words: Set[str]) -> list[excerpts.Lines]:
    definitions = excerpts.definitions(snapshot.facts[path])
    return [
        excerpts.lines_of(snapshot.sources[path], at.whole)
        for name, at in definitions
        if name in words
    ]


def _named_places(text: str, paths: Sequence[str]) -> Iterator[tuple[str, int]]:
    """The files that a command's output names, each with a line counted from 1, or with 0."""
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    for written, line in dict.fromkeys(_PLACE.findall(text)):
        named = "/" + written.replace("\\", "/").removeprefix("./")
        for path in by_name.get(named.rpartition("/")[2], ()):
            if named.endswith(f"/{path}") or f"/{path}".endswith(named):
                yield path, int(line[:9] or 0)
