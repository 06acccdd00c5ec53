"""Parses a file, and tells a part that the grammar can't read from a file that is broken."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import first_error, span
from deburr.languages.common.parsing import Parsed, parse
from deburr.languages.syntax_only.table import Table

_BRACES = {"{": 1, "${": 1, "#{": 1, "}": -1}


class Read(NamedTuple):
    table: Table
    parsed: Parsed
    # The index of the table's reading that was parsed.
    reading: int
    # Whole lines, in order. No fact comes from them.
    unparsed: tuple[Span, ...] = ()

    @property
    def root(self) -> Node:
        return self.parsed.tree.root_node

    def is_sound(self, where: Span) -> bool:
        return not any(gap.start <= where.end and where.start < gap.end for gap in self.unparsed)


def read(table: Table, source: Source, previous: Read | None = None) -> Read:
    """The first reading that parses, or else the one that loses least."""
    table = table.sibling(source.parsable) or table
    tried: dict[bytes, Read] = {}
    for index, reading in enumerate(table.readings):
        if (text := reading(source.parsable)) in tried:
            continue
        is_like = previous and previous.table is table and previous.reading == index
        parsed = _parsed(table, text, previous.parsed if previous and is_like else None)
        if not parsed.tree.root_node.has_error:
            return Read(table, parsed, index)
        unparsed = _lines_of(source, _damage(parsed.tree.root_node, table))
        tried[text] = Read(table, parsed, index, unparsed)
    return min(tried.values(), key=_lost_bytes)


def whole_tree(table: Table, source: Source) -> Node:
    """With every branch of an `#if`, at the price of errors: a gate must see what a fix drops."""
    table = table.sibling(source.parsable) or table
    return _parsed(table, table.readings[0](source.parsable), None).tree.root_node


def _parsed(table: Table, text: bytes, old: Parsed | None) -> Parsed:
    """Several grammars want a line end after the last statement."""
    return parse(table.surface.grammar(), Source(text + b"\n"), old)


def problem_of(found: Read, source: Source) -> str:
    if not found.unparsed:
        return ""
    line = source.line_of(first_error(found.root).start_byte) + 1
    if found.table.exact or _is_unbalanced(found.root):
        return f"syntax error, or a form that the grammar does not know, at line {line}"
    if _lost_bytes(found) * 2 > len(source.data):
        return f"the grammar can't read most of it, from line {line}"
    return ""


def _lost_bytes(found: Read) -> int:
    return sum(end - start for start, end in found.unparsed)


def _damage(root: Node, table: Table) -> Iterator[Span]:
    """A function with an error in it is lost whole."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.is_missing or node.type in table.surface.functions:
            yield span(node)
        elif not node.is_error:
            stack += [child for child in node.children if child.has_error]
        elif table.exact or not _only_wraps_function(node, table):
            yield span(node)


def _only_wraps_function(error: Node, table: Table) -> bool:
    """Kotlin's grammar does so to the last member of a class that closes on the same line."""
    only = error.children[0] if error.child_count == 1 else None
    return only is not None and only.type in table.surface.functions and not only.has_error


def _lines_of(source: Source, damage: Iterator[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for where in sorted(damage):
        start = source.line_start(source.line_of(where.start))
        end = source.line_start(source.line_of(max(where.end - 1, where.start)) + 1)
        if merged and start <= merged[-1].end:
            start, end = merged[-1].start, max(end, merged.pop().end)
        merged.append(Span(start, end))
    return tuple(merged)


def _is_unbalanced(root: Node) -> bool:
    """A subtree with no error is balanced, and is not entered."""
    depth, stack = 0, [root]
    while stack:
        for child in stack.pop().children:
            if not child.is_missing:
                depth += _BRACES.get(child.type, 0)
                stack += [child] if child.has_error else []
    return depth != 0
