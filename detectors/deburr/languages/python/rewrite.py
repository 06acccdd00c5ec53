"""Puts a model's code in the place of one function."""

import re

from tree_sitter import Node

from deburr.core.errors import RefusedError
from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.common import nodes as syntax
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import parse
from deburr.languages.python import nodes
from deburr.languages.python.headers import header_of


def rewrite(file: ParsedFile, name: Span, code: str) -> list[Edit]:
    source, root = file.source, file.root
    function = _outermost_function(root, name)
    owner = _owner(function)
    reply = Source(code.encode())
    reply_root = parse(file.language, reply).root
    if reply_root.has_error:
        raise RefusedError("syntax: the reply's code does not parse")
    imports, beside, above = _sort_reply(reply_root, owner)
    if _name(function) not in map(_name, beside):
        raise RefusedError(f"the reply does not define `{_name(function)}`")
    beside = _new_only(beside, function.parent, function)
    above = _new_only(above, root, None)

    newline = source.newline
    indent = source.data[function.start_byte - function.start_point[1] : function.start_byte]
    gap = newline * (2 if indent else 3) + indent
    text = gap.join(_reindented(reply, node, indent, newline) for node in beside)
    edits = [Edit(function.start_byte, function.end_byte, text)]
    top = next(node for node in (function, *syntax.ancestors(function)) if node.parent == root)
    helpers = b"".join(_reindented(reply, node, b"", newline) + newline * 3 for node in above)
    start = _above_comments(top)
    edits.append(Edit(start, start, helpers))
    edits.append(_import_edit(source, root, top, imports))
    return _merged_insertions(edits)


def _name(node: Node) -> str:
    if node.type in nodes.DEFINITIONS:
        return nodes.text(syntax.field(nodes.undecorated(node), "name"))
    assigned = syntax.field(node.children[0], "left") if node.child_count else None
    return nodes.text(assigned) if assigned and assigned.type == "identifier" else ""


def _by_name(block: Node | None) -> dict[str, Node]:
    return {_name(node): node for node in nodes.parts(block) if _name(node)}


def _outermost_function(root: Node, name: Span) -> Node:
    """A nested function is rewritten with the one around it, whose variables it shares."""
    around = syntax.ancestors(syntax.node_at(root, name))
    function = [node for node in around if node.type == "function_definition"][-1]
    parent = function.parent
    return parent if parent and parent.type == "decorated_definition" else function


def _owner(function: Node) -> Node | None:
    return next((n for n in syntax.ancestors(function) if n.type == "class_definition"), None)


def _sort_reply(root: Node, owner: Node | None) -> tuple[list[Node], list[Node], list[Node]]:
    """The reply's imports, what goes in the function's place, and what goes above its class.

    A reply may repeat the whole file, so statements that define nothing are passed over.
    """
    imports: list[Node] = []
    beside: list[Node] = []
    above: list[Node] = []
    for node in nodes.parts(root):
        if node.type in nodes.IMPORTS or node.type == "future_import_statement":
            imports.append(node)
        elif owner and _name(node) == _name(owner):
            beside += filter(_name, nodes.parts(syntax.field(nodes.undecorated(node), "body")))
        elif _name(node):
            (beside if owner is None or _is_method(node) else above).append(node)
    return imports, beside, above


def _is_method(node: Node) -> bool:
    parameters = nodes.text(syntax.field(nodes.undecorated(node), "parameters"))
    head = header_of(node)
    marked = {"staticmethod", "classmethod"}.intersection(head.decorator_paths if head else ())
    return bool(marked or re.match(r"\(\s*(self|cls)\b", parameters))


def _new_only(offered: list[Node], block: Node | None, target: Node | None) -> list[Node]:
    """Drops what the file already has, and refuses a change to any of it."""
    existing = _by_name(block)
    kept = []
    for node in offered:
        present = existing.get(_name(node))
        if present is None or (target and _name(node) == _name(target)):
            kept.append(node)
        elif nodes.text(present).split() != nodes.text(node).split():
            raise RefusedError(f"scope: `{_name(node)}` already exists and must stay as it is")
    return kept


def _reindented(source: Source, node: Node, indent: bytes, newline: bytes) -> bytes:
    """The node's text at another depth. Lines inside a string keep their bytes."""
    strings = [
        syntax.span(string)
        for string in syntax.descendants(node, frozenset({"string"}))
        if string.type == "string" and not (string.parent and _is_docstring(string.parent))
    ]
    old_indent = node.start_point[1]
    first, last = source.line_of(node.start_byte), source.line_of(node.end_byte - 1)
    lines = [source.line(first)[old_indent:]]
    for number in range(first + 1, last + 1):
        line, start = source.line(number), source.line_start(number)
        if line.strip() and not any(string.start < start < string.end for string in strings):
            line = indent + line[min(old_indent, len(line) - len(line.lstrip())) :]
        lines.append(line)
    return newline.join(lines)


def _is_docstring(statement: Node) -> bool:
    return nodes.is_string_statement(statement) and statement.prev_named_sibling is None


def _above_comments(node: Node) -> int:
    while (above := node.prev_named_sibling) and above.type == "comment" and above.start_byte:
        if above.end_point[0] + 1 != node.start_point[0] or above.start_point[1]:
            break
        node = above
    return node.start_byte


def _import_edit(source: Source, root: Node, top: Node, imports: list[Node]) -> Edit:
    earlier = [node for node in nodes.parts(root) if node.start_byte < top.start_byte]
    present = [node for node in earlier if "import" in node.type]
    known = {"".join(nodes.text(node).split()) for node in present}
    lines = [
        nodes.text(node).encode() + source.newline
        for node in imports
        if "".join(nodes.text(node).split()) not in known
    ]
    if present:
        start = source.line_start(source.line_of(present[-1].end_byte - 1) + 1)
        return Edit(start, start, b"".join(lines))
    start = _above_comments(top)
    return Edit(start, start, b"".join(lines) + source.newline * 2 if lines else b"")


def _merged_insertions(edits: list[Edit]) -> list[Edit]:
    """Edits that start at one place become one, the last of the list first."""
    merged: dict[int, Edit] = {}
    for edit in edits:
        later = merged.get(edit.start, Edit(edit.start, edit.end))
        merged[edit.start] = Edit(edit.start, later.end, edit.text + later.text)
    return [edit for edit in merged.values() if edit.text]
