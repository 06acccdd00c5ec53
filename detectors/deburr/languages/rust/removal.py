"""Edits that take items, imports and statements out of Rust source, laid out as rustfmt would."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from deburr.core.source import words_in
from deburr.core.span import Edit, Span
from deburr.languages.common.binder import statements_in
from deburr.languages.common.deletion import Deletion, delete, outside
from deburr.languages.common.nodes import (
    ancestors,
    descendants,
    field,
    is_comment,
    node_at,
    parts,
    text,
)
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.rust.nodes import name_of, visibility
from deburr.languages.rust.use_trees import prune
from deburr.languages.spec import Part, Removal

# A value made of these alone neither does anything nor owns anything.
_INERT = frozenset(
    {
        "integer_literal", "float_literal", "boolean_literal", "char_literal", "string_literal",
        "raw_string_literal", "string_content", "escape_sequence", "unit_expression",
        "array_expression", "tuple_expression", "parenthesized_expression", "reference_expression",
        "unary_expression", "binary_expression", "mutable_specifier", "line_comment",
        "block_comment",
    }
)  # fmt: skip
_EMPTY_VALUES = ("Vec::new()", "String::new()", "vec![]", "None")


def remove(file: ParsedFile, removals: Sequence[Removal]) -> list[Edit]:
    root = file.root
    deletions: list[Deletion] = []
    edits: list[Edit] = []
    items: set[Node] = set()
    leaves: dict[Node, set[Span]] = {}
    for part, span, *_ in removals:
        node = node_at(root, span)
        if part is Part.DEFINITION:
            items.add(_item_ending(root, span))
        elif part is Part.IMPORT:
            leaves.setdefault(_around(node, "use_declaration"), set()).add(span)
        elif part is Part.EXPORT:
            edits += _unexport(node)
        elif part is Part.STATEMENTS:
            deletions.append(Deletion(span))
        elif _is_idle(statement := _around(node, "let_declaration"), node):
            deletions.append(Deletion(Span(*statement.byte_range)))
        else:
            edits.append(_mark_unused(node))
    for statement, spans in leaves.items():
        pruned = prune(file, statement, spans)
        edits += pruned or ()
        deletions += [Deletion(_with_attributes(statement))] if pruned is None else ()
    items |= set(_emptied_impls(file, items))
    deletions += [Deletion(_with_attributes(item), Part.DEFINITION) for item in items]
    return outside(edits, [one.span for one in deletions]) + delete(file, deletions)


def _around(node: Node, kind: str) -> Node:
    return next(outer for outer in ancestors(node) if outer.type == kind)


def _item_ending(root: Node, span: Span) -> Node:
    """The span starts at the item's attributes, which the grammar makes its siblings."""
    item = node_at(root, Span(span.end - 1, span.end))
    while item.parent and item.parent.type not in ("source_file", "declaration_list", "block"):
        item = item.parent
    return item


def _with_attributes(item: Node) -> Span:
    """Documentation is an attribute too: left behind, it would pass to the next item."""
    first, previous = item, item.prev_named_sibling
    while previous is not None and (is_comment(previous) or previous.type == "attribute_item"):
        if previous.type == "attribute_item" or field(previous, "outer"):
            first = previous
        previous = previous.prev_named_sibling
    return Span(first.start_byte, item.end_byte)


def _emptied_impls(file: ParsedFile, items: set[Node]) -> Iterator[Node]:
    for body in {item.parent for item in items}:
        if body and body.parent and body.parent.type == "impl_item":
            members = [group[-1] for group in statements_in(file, body)]
            if items.issuperset(members) and not _has_loose_comments(body):
                yield body.parent


def _has_loose_comments(body: Node) -> bool:
    """Whether a comment in it belongs to no member."""
    for node in body.named_children:
        following = node.next_named_sibling
        if is_comment(node) and (
            following is None or following.start_point[0] > node.end_point[0] + 1
        ):
            return True
    return False


def _unexport(name: Node) -> Iterator[Edit]:
    mark = visibility(name.parent) if name.parent else None
    if mark and mark.next_sibling:
        yield Edit(mark.start_byte, mark.next_sibling.start_byte)


def _is_idle(statement: Node, name: Node) -> bool:
    """Whether the whole `let` can go."""
    value = field(statement, "value")
    if field(statement, "pattern") != name:
        return False
    if value is None or text(value) in _EMPTY_VALUES:
        return True
    return all(node.type in _INERT for node in descendants(value))


def _mark_unused(name: Node) -> Edit:
    """`_name` keeps its value to the end of the block, as a guard needs. `_` would drop it."""
    taken = words_in(" ".join(map(text, _later_statements(name))))
    new = f"_{name_of(name)}"
    while new in taken:
        new = f"_{new}"
    before = name.prev_sibling
    is_mutable = before is not None and before.type == "mutable_specifier"
    borrows = name.parent is not None and name.parent.type == "reference_pattern"
    by_reference = "ref " in text(_around(name, "let_declaration").child_by_field_name("pattern"))
    first = before if before and is_mutable and not (borrows or by_reference) else name
    return Edit(first.start_byte, name.end_byte, new.encode())


def _later_statements(name: Node) -> list[Node]:
    statement = _around(name, "let_declaration")
    return [node for node in parts(statement.parent) if node.end_byte >= statement.end_byte]
