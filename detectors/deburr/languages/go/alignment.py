"""Lines up the columns that `gofmt` keeps, after a deletion took or joined some of their rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Edit, Span, apply_edits, smallest_edit
from deburr.languages.common.nodes import ancestors, field, node_at
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import parse
from deburr.languages.go.nodes import DECLARATIONS, FUNCTIONS, SPECS, spec_holder


class _Row(NamedTuple):
    node: Node
    # The text of each column. An empty one is None.
    cells: list[Span | None]


def realigned(file: ParsedFile, edits: list[Edit]) -> list[Edit]:
    """Columns that were not lined up before are left as their author had them."""
    if not edits:
        return edits
    source, root = file.source, file.root
    result = Source(apply_edits(source.data, edits))
    new_root = parse(file.language, result).root
    padding: set[Edit] = set()
    shift = 0
    for edit in sorted(edits):
        at = edit.start + shift
        shift += len(edit.text) - (edit.end - edit.start)
        if not _padding_near(source, root, Span(edit.start, edit.end)):
            padding.update(_padding_near(result, new_root, Span(at, at + len(edit.text))))
    if not padding:
        return edits
    return [smallest_edit(source.data, apply_edits(result.data, padding))]


def _padding_near(source: Source, root: Node, where: Span) -> list[Edit]:
    first, last = source.line_of(where.start) - 1, source.line_of(where.end) + 1
    inner = node_at(root, where)
    lists = (*DECLARATIONS, "source_file", "statement_list", "block")
    parent = next((node for node in (inner, *ancestors(inner)) if node.type in lists), root)
    if parent.type == "block":
        parent = next((n for n in parent.named_children if n.type == "statement_list"), parent)
    parent = spec_holder(parent) if parent.type in DECLARATIONS else parent
    return [
        edit
        for run in _runs(source, parent)
        if run[0].node.start_point[0] <= last and run[-1].node.start_point[0] >= first
        for edit in _padding(source, run)
    ]


def _runs(source: Source, parent: Node) -> Iterator[list[_Row]]:
    """Rows on consecutive lines. One that goes on over several lines is the last of its run."""
    nodes = [node for node in parent.named_children if node.type != "comment"]
    run: list[_Row] = []
    for node, typed in zip(nodes, _keeps_type_column(nodes), strict=True):
        if run and node.start_point[0] != run[-1].node.start_point[0] + 1:
            yield run
            run = []
        run.append(_Row(node, _cells(source, node, typed=typed)))
    if run:
        yield run


def _keeps_type_column(specs: list[Node]) -> Iterator[bool]:
    """Among neighbours that all have values, one type makes a column for all."""
    for has_value, group in groupby(specs, lambda spec: field(spec, "value") is not None):
        typed = [field(spec, "type") is not None for spec in group]
        yield from [any(typed)] * len(typed) if has_value else typed


def _cells(source: Source, node: Node, *, typed: bool) -> list[Span | None]:
    starts = _column_starts(node, typed=typed)
    end, comment = node.end_byte, _comment_after(source, node)
    cells: list[Span | None] = []
    for start in reversed(starts):
        if start is not None:
            cells.append(Span(start.start_byte, end))
            end = len(source.data[: start.start_byte].rstrip(b" "))
        else:
            cells.append(None)
    cells.reverse()
    if comment and node.type in ("var_spec", "const_spec"):
        cells += [None] * (3 - len(cells))
    return [*cells, comment] if comment else cells


def _column_starts(node: Node, *, typed: bool) -> list[Node | None]:
    if node.type in FUNCTIONS and node.start_point[0] == node.end_point[0]:
        return [node, *filter(None, [field(node, "body")])]
    if node.type not in SPECS or node.type == "import_spec":
        return [node]
    equals = [child for child in node.children if child.type == "="]
    if node.type in ("type_spec", "type_alias"):
        return [node, equals[0] if equals else field(node, "type")]
    return [node, field(node, "type"), *equals] if typed else [node, *equals]


def _comment_after(source: Source, node: Node) -> Span | None:
    line = source.line_of(node.start_byte)
    end = source.line_start(line) + len(source.line(line))
    rest = source.data[node.end_byte : end].lstrip(b" ")
    return Span(end - len(rest), end) if rest.startswith((b"//", b"/*")) else None


def _padded(widths: list[list[int]]) -> list[list[int]]:
    """A column is as wide as its widest cell, among neighbours that have a cell after it."""
    padded: list[list[int]] = [[] for _ in widths]
    for column in range(max(map(len, widths))):
        has_cell = [column < len(row) for row in widths]
        for filled, group in groupby(range(len(widths)), has_cell.__getitem__):
            block = list(group) if filled else []
            widest = max((widths[index][column] for index in block), default=0)
            for index in block:
                padded[index].append(widest + 1 if widest else 0)
    return padded


def _padding(source: Source, rows: Sequence[_Row]) -> Iterator[Edit]:
    padded = _padded([[_width(source, cell) for cell in row.cells[:-1]] for row in rows])
    for row, full in zip(rows, padded, strict=True):
        filled = [(column, cell) for column, cell in enumerate(row.cells) if cell]
        for (start, left), (end, right) in pairwise(filled):
            gap = b" " * (sum(full[start:end]) - _width(source, left))
            if source.data[left.end : right.start] != gap:
                yield Edit(left.end, right.start, gap)


def _width(source: Source, cell: Span | None) -> int:
    return len(source.data[cell.start : cell.end].decode()) if cell else 0
