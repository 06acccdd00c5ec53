"""Puts a model's code in the place of one function."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable

from tree_sitter import Node

from deburr.core.errors import RefusedError
from deburr.core.facts import Outline, label
from deburr.core.source import Source
from deburr.core.span import Edit, Span, apply_edits
from deburr.languages.common.dialect import Dialect
from deburr.languages.common.extract import BraceExtractor
from deburr.languages.common.nodes import COMMENTS, ancestors, descendants, node_at, parts, text
from deburr.languages.common.parsing import parse

_IMPORT = re.compile(
    r"""^(?:import \([^)]*\)|import\b[^;"']*["'][^"'\n]*["'];?|use [^;]*;)[ \t]*\n""", re.MULTILINE
)
# Lines that may lie inside a string must keep their indentation.
_LONG_STRING = re.compile(r"""^[^`\n]*`[^`\n]*$|^[^"\n]*"[^"\n]*$""", re.MULTILINE)


class Rewriter:
    def __init__(self, extractor: Callable[[], BraceExtractor]) -> None:
        self._extractor = extractor

    def tree(self, source: Source) -> Node:
        dialect = self._extractor().dialect
        return parse(dialect.grammar(), dialect.code_of(source)).tree.root_node

    def rewrite(self, source: Source, name: Span, code: str) -> list[Edit]:
        dialect = self._extractor().dialect
        root, item = _locate(dialect, source, name)
        if item is None:
            return []
        written = _IMPORT.sub("", code).lstrip("\n")
        body = re.sub(r"\Apackage \w+\s*", "", written.strip())
        if not written[:1].isspace() and not _LONG_STRING.search(body):
            body = textwrap.indent(body, _indent(source, item)).lstrip()
        edits = [Edit(_start(dialect, source, item, body), item.end_byte, _encoded(body, source))]
        edits += _import_edits(dialect, source, root, _IMPORT.findall(code))
        rewritten = Source(apply_edits(source.data, edits))
        _check_scope(*(self._extractor()(one).outline for one in (source, rewritten)))
        return edits


def _locate(dialect: Dialect, source: Source, name: Span) -> tuple[Node, Node | None]:
    """The root, and the method or top-level statement that is the function with this name.

    There is none for a function that is one part of a longer statement.
    """
    root = parse(dialect.grammar(), dialect.code_of(source)).tree.root_node
    node = node_at(root, name)
    around = [node, *ancestors(node)][-2::-1]
    for inner in around:
        if (
            inner.type in dialect.functions
            and inner.parent
            and inner.parent.type in dialect.method_lists
        ):
            return root, inner
    top = around[0]
    ends = (
        found.end_point[0]
        for found in descendants(top, dialect.functions)
        if found.type in dialect.functions
    )
    alone = top.start_point[0] == node.start_point[0] and top.end_point[0] in ends
    return root, top if alone else None


def _written(source: Source, node: Node) -> str:
    """A dialect may have parsed other text in its place."""
    return source.data[node.start_byte : node.end_byte].decode()


def _indent(source: Source, node: Node) -> str:
    before = source.data[source.line_start(source.line_of(node.start_byte)) : node.start_byte]
    return "" if before.strip() else before.decode()


def _encoded(code: str, source: Source) -> bytes:
    return code.encode().replace(b"\n", source.newline)


def _start(dialect: Dialect, source: Source, item: Node, body: str) -> int:
    """Of the function, or of the comments and attributes above it that the reply repeats."""
    repeated = " ".join(body.split())
    while (above := item.prev_named_sibling) and (
        above.type in COMMENTS or dialect.attaches(above)
    ):
        if " ".join(_written(source, above).split()) not in repeated:
            break
        item = above
    return item.start_byte


def _import_edits(dialect: Dialect, source: Source, root: Node, imports: list[str]) -> list[Edit]:
    present = [node for node in parts(root) if node.type in dialect.imports]
    known = "".join(text(node) for node in present)
    lines = []
    for statement in imports:
        if statement.startswith("import ("):
            specs = re.findall(r'[\w.]* ?"[^"]*"', statement)
            lines += [f"import {spec.strip()}" for spec in specs]
        else:
            lines.append(statement.strip())
    new = [line for line in lines if line.removeprefix("import ").rstrip(";") not in known]
    if not new:
        return []
    heads = present or [node for node in parts(root)[:1] if node.type == "package_clause"]
    if heads:
        end = heads[-1].end_byte
        return [Edit(end, end, _encoded("\n".join(["", *new]), source))]
    start = root.named_children[0].start_byte
    return [Edit(start, start, _encoded("\n".join([*new, "", ""]), source))]


def _check_scope(before: Outline, after: Outline) -> None:
    if after.words is not None:
        raise RefusedError("syntax: the reply's code does not parse")
    old, new = (Counter(d.symbol for d in outline.definitions) for outline in (before, after))
    for symbol, count in old.items():
        if new[symbol] < count:
            raise RefusedError(f"the reply does not define `{label(symbol)}`")
        if new[symbol] > count:
            raise RefusedError(f"scope: `{label(symbol)}` already exists and must stay as it is")
    exports = [{i.key for i in outline.imports if i.public} for outline in (before, after)]
    if exports[0] != exports[1]:
        raise RefusedError("references: the file's exports must stay as they are")
