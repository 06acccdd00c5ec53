"""Finds the code that a question is about: a line of a file, a file, or a symbol."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from deburr.core.errors import DeburrError
from deburr.core.facts import EVERYTHING, label
from deburr.core.span import Span
from deburr.graph.nodes import name_node, split
from deburr.workspace.snapshot import Snapshot


class Subject(NamedTuple):
    node: str
    kind: str
    line: int
    # For an import: its index in the file's imports.
    import_index: int | None = None

    @property
    def file(self) -> str:
        return split(self.node)[0]

    @property
    def symbol(self) -> str:
        return label(split(self.node)[1])


def _parts(snapshot: Snapshot, path: str) -> Iterator[tuple[Span, Subject]]:
    facts, source = snapshot.facts[path], snapshot.sources[path]
    for found, at in zip(facts.outline.definitions, facts.definition_places, strict=True):
        line = source.line_of(at.name.start) + 1
        yield at.whole, Subject(name_node(path, found.symbol), found.kind, line)
    for index, found_import in enumerate(facts.outline.imports):
        span, kind = facts.import_spans[index], "export" if found_import.public else "import"
        if found_import.member != EVERYTHING:
            node = name_node(path, found_import.key)
            yield span, Subject(node, kind, source.line_of(span.start) + 1, index)


def subject_of(snapshot: Snapshot, node: str) -> Subject:
    """For a node that has no place in the text, the subject is its file."""
    path = split(node)[0]
    parts = (subject for _, subject in _parts(snapshot, path) if subject.node == node)
    return next(parts, Subject(path, "file", 1))


def _check_has_graph(snapshot: Snapshot, path: str) -> None:
    if path not in snapshot.graph.modules:
        raise DeburrError(f"{path} is not a source file of the workspace")
    if module := snapshot.graph.syntax_only.get(path):
        raise DeburrError(
            f"deburr keeps no graph for {module.language.name}, and calls none of it dead"
        )


def subjects_at(snapshot: Snapshot, path: str, line: int | None) -> list[Subject]:
    """The definitions that start on the line, or its imports, or the innermost around it."""
    _check_has_graph(snapshot, path)
    source, whole_file = snapshot.sources[path], Subject(path, "file", 1)
    if line is None:
        return [whole_file]
    last = source.line_of(max(len(source.data) - 1, 0)) + 1
    if not 1 <= line <= last:
        raise DeburrError(f"{path} has no line {line}; its last is {last}")
    around = [
        (span, subject)
        for span, subject in _parts(snapshot, path)
        if source.line_of(span.start) < line <= source.line_of(max(span.end - 1, span.start)) + 1
    ]
    here = [subject for _, subject in around if subject.line == line]
    around.sort(key=lambda part: part[0].end - part[0].start)
    defined = [subject for subject in here if subject.import_index is None]
    return defined or here or [subject for _, subject in around[:1]] or [whole_file]


def subjects_named(snapshot: Snapshot, symbol: str, path: str | None = None) -> list[Subject]:
    """`name` and `Class.name` both find a method."""
    modules = snapshot.graph.modules
    if path is not None:
        _check_has_graph(snapshot, path)
    paths = [path] if path else sorted(modules.keys() - snapshot.graph.syntax_only.keys())
    known = [(p, key) for p in paths for key in modules[p].definitions]
    found = [(p, key) for p, key in known if f".{label(key)}".endswith(f".{symbol}")]
    if not found:
        near = get_close_matches(symbol, sorted({label(key) for _, key in known}), n=1)
        advice = f"; did you mean `{near[0]}`?" if near else ""
        raise DeburrError(f"no file or definition is called `{symbol}`{advice}")
    return [subject_of(snapshot, name_node(p, key)) for p, key in found]
