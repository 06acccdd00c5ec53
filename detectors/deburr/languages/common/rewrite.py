"""Puts a model's code in the place of one function, in a language whose blocks have braces."""

import re
import textwrap
from collections import Counter

from tree_sitter import Node

from deburr.core.errors import RefusedError
from deburr.core.facts import Outline, label
from deburr.core.source import Source
from deburr.core.span import Edit, Span, apply_edits
from deburr.languages.common.extract import Extractor
from deburr.languages.common.nodes import ancestors, descendants, is_comment, node_at, parts, text
from deburr.languages.common.parsed_file import ParsedFile

_IMPORT = re.compile(
    r"""^(?:import \([^)]*\)|import\b[^;"']*["'][^"'\n]*["'];?|use [^;]*;)[ \t]*\n""", re.MULTILINE
)
# Lines that may lie inside a string must keep their indentation.
_LONG_STRING = re.compile(r"""^[^`\n]*`[^`\n]*$|^[^"\n]*"[^"\n]*$""", re.MULTILINE)


def rewrite(file: ParsedFile, name: Span, code: str) -> list[Edit]:
    source, item = file.source, _locate(file, name)
    if item is None:
        return []
    written = _IMPORT.sub("", code).lstrip("\n")
    body = re.sub(r"\Apackage \w+\s*", "", written.strip())
    indent = file.before(item.start_byte).decode()
    if not (indent.strip() or written[:1].isspace() or _LONG_STRING.search(body)):
        body = textwrap.indent(body, indent).lstrip()
    edits = [Edit(_start(file, item, body), item.end_byte, _encoded(body, source))]
    edits += _import_edits(file, _IMPORT.findall(code))
    extract = Extractor(file.language)
    _check_scope(extract(source).outline, extract(Source(apply_edits(source.data, edits))).outline)
    return edits


def _locate(file: ParsedFile, name: Span) -> Node | None:
    """The method or top-level statement that is the function with this name.

    There is none for a function that is one part of a longer statement.
    """
    functions, node = file.roles.functions, node_at(file.root, name)
    outermost_first = [node, *ancestors(node)][-2::-1]
    for inner in outermost_first:
        if (
            inner.type in functions
            and inner.parent
            and inner.parent.type in file.roles.method_lists
        ):
            return inner
    top = outermost_first[0]
    ends = (one.end_point[0] for one in descendants(top, functions) if one.type in functions)
    return top if top.start_point[0] == node.start_point[0] and top.end_point[0] in ends else None


def _encoded(code: str, source: Source) -> bytes:
    return code.encode().replace(b"\n", source.newline)


def _start(file: ParsedFile, item: Node, body: str) -> int:
    """Of the function, or of the comments and attributes above it that the reply repeats."""
    repeated = " ".join(body.split())
    while above := item.prev_named_sibling:
        belongs = is_comment(above) or above.type in file.roles.attributes
        if not belongs or " ".join(file.text(above).split()) not in repeated:
            break
        item = above
    return item.start_byte


def _import_edits(file: ParsedFile, imports: list[str]) -> list[Edit]:
    source, root = file.source, file.root
    present = [node for node in parts(root) if node.type in file.roles.imports]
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
    if present:
        end = present[-1].end_byte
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
