"""Takes names out of a `use` tree."""

import re
from collections.abc import Collection

from tree_sitter import Node

from deburr.core.span import Edit, Span
from deburr.languages.common.deletion import delete_items
from deburr.languages.common.nodes import descendants, field, is_comment, parts, span, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.rust.imports import use_leaves

# The defaults of rustfmt.
_WIDTH = 100
_INDENT = "    "


def prune(file: ParsedFile, item: Node, gone: Collection[Span]) -> list[Edit] | None:
    """None if nothing of the item would be left."""
    tree = field(item, "argument")
    if tree is None or _is_gone(tree, gone):
        return None
    if any(is_comment(node) for node in descendants(item)):
        return _cut_in_place(file, tree, gone)
    source = file.source
    line = source.data[source.line_start(source.line_of(item.start_byte)) : tree.start_byte]
    indent = re.sub(r"\S.*", "", line.decode())
    new = _laid_out(tree, gone, indent, taken=len(line) + len(";"))
    return [Edit(*span(tree), new.encode().replace(b"\n", source.newline))]


def _is_gone(tree: Node, gone: Collection[Span]) -> bool:
    return all(span(leaf) in gone for _, _, leaf in use_leaves(tree, []))


def _branches(tree: Node) -> list[Node]:
    return parts(tree if tree.type == "use_list" else field(tree, "list"))


def _cut_in_place(file: ParsedFile, tree: Node, gone: Collection[Span]) -> list[Edit]:
    branches = _branches(tree)
    dropped = [branch for branch in branches if _is_gone(branch, gone)]
    edits = delete_items(file, branches, dropped) if dropped else []
    for branch in branches:
        edits += () if branch in dropped else _cut_in_place(file, branch, gone)
    return edits


def _laid_out(tree: Node, gone: Collection[Span], indent: str, taken: int) -> str:
    """`taken` is how much of the line other text has."""
    if not any(span(tree).contains(leaf) for leaf in gone):
        return text(tree).replace("\r\n", "\n")
    prefix = text(tree).partition("{")[0]
    kept = [branch for branch in _branches(tree) if not _is_gone(branch, gone)]
    if len(kept) == 1:
        only = _laid_out(kept[0], gone, indent, taken + len(prefix))
        if prefix and re.match(r"self\b(?!::)", only):
            return prefix.removesuffix("::") + only.removeprefix("self")
        return prefix + only.replace(f"\n{indent}{_INDENT}", f"\n{indent}", _nested(kept[0], gone))
    inner = indent + _INDENT
    items = [_laid_out(branch, gone, inner, len(inner) + len(",")) for branch in kept]
    line = f"{prefix}{{{', '.join(items)}}}"
    if not any("{" in item for item in items) and taken + len(line) <= _WIDTH:
        return line
    rows = "".join(f"{inner}{row}\n" for row in _rows(items, _WIDTH - len(inner)))
    return f"{prefix}{{\n{rows}{indent}}}"


def _nested(branch: Node, gone: Collection[Span]) -> int:
    """How many of its lines are still indented for the list that it has left."""
    untouched = not any(span(branch).contains(leaf) for leaf in gone)
    return text(branch).count("\n") if untouched else 0


def _rows(items: list[str], width: int) -> list[str]:
    """Plain names fill their lines, and a path has one to itself."""
    rows: list[str] = []
    for previous, item in zip(["::", *items], items, strict=False):
        if "::" in previous + item or len(f"{rows[-1]} {item},") >= width:
            rows.append(f"{item},")
        else:
            rows[-1] += f" {item},"
    return rows
