"""Small questions about the nodes of any grammar."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.facts import Place
from deburr.core.span import Span

NodeTypes = frozenset[str]

_OTHER_STRINGS = ("regex", "heredoc_body", "char_literal", "character_literal", "rune_literal")

field = Node.child_by_field_name


def node_types(names: str) -> NodeTypes:
    return frozenset(names.split())


def text(node: Node | None) -> str:
    """The text that was parsed, which a preprocessor may have changed. Never copy it to an edit."""
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def span(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)


def line_count(node: Node) -> int:
    return node.end_point[0] - node.start_point[0] + 1


def place(whole: Node, name: Node) -> Place:
    return Place(span(whole), span(name), line_count(whole))


def place_of(node: Node) -> str:
    """As "parent.field", or the parent's type alone where the node is in no field."""
    parent = node.parent
    if parent is None:
        return ""
    name = parent.field_name_for_child(parent.children.index(node))
    return f"{parent.type}.{name}" if name else parent.type


def is_comment(node: Node) -> bool:
    """The grammars name their comments and strings alike, so no spec has to list them."""
    return node.type.endswith("comment")


@cache
def is_string_type(node_type: str) -> bool:
    is_string = node_type.endswith(("string", "string_literal", "string_expression"))
    return node_type in _OTHER_STRINGS or (is_string and node_type != "concatenated_string")


def is_string_part(token: Node) -> bool:
    """Or other text that is not code: markup, or the data after Ruby's `__END__`."""
    if token.type in ("text", "jsx_text", "uninterpreted"):
        return True
    return any(word in token.type for word in ("string", "heredoc", "_str_"))


def is_comment_part(token: Node) -> bool:
    return "comment" in token.type


def is_docstring(statement: Node) -> bool:
    first = statement.child(0) if statement.type == "expression_statement" else None
    return first is not None and first.type == "string" and len(parts(statement)) == 1


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not is_comment(child)] if node else []


def child_of_type(node: Node | None, *wanted: str) -> Node | None:
    return next((child for child in parts(node) if child.type in wanted), None)


def has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


def ancestors(node: Node) -> Iterator[Node]:
    while (parent := node.parent) is not None:
        node = parent
        yield node


def descendants(node: Node, stop_at: NodeTypes = frozenset()) -> Iterator[Node]:
    stack = [node]
    while stack:
        current = stack.pop()
        yield current
        if current.type not in stop_at:
            stack.extend(current.named_children)


def node_at(root: Node, where: Span) -> Node:
    """The smallest named node that covers the span."""
    return root.named_descendant_for_byte_range(*where) or root


def first_error(node: Node) -> Node:
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node


class Branches(NamedTuple):
    """Each branch is a block, an `else` clause, a statement or an expression."""

    condition: Node
    then: Node
    otherwise: Node | None


def branches_by_field(choice: Node) -> Branches | None:
    condition, then = field(choice, "condition"), field(choice, "consequence")
    if condition is None or then is None or field(choice, "initializer"):
        return None
    return Branches(condition, then, field(choice, "alternative"))


def branches_in_order(choice: Node) -> Branches | None:
    """For a grammar that gives the parts of a choice no field names."""
    found = [node for node in parts(choice) if node.type != "else"]
    has_else = has_token(choice, "else") or has_token(choice, ":")
    if len(found) != (3 if has_else else 2) or text(found[0]).startswith("#"):
        return None
    return Branches(found[0], found[1], found[2] if has_else else None)


class HandlerParts(NamedTuple):
    body: Node | None
    # The code whose errors it gets.
    tried: Node | None


def handler_by_field(clause: Node) -> HandlerParts | None:
    body = field(clause, "body") or next(reversed(parts(clause)), None)
    return HandlerParts(body, field(clause.parent, "body") if clause.parent else None)


def name_or_keyword(function: Node) -> Node | None:
    """A function with no name of its own goes by its keyword: `init`, `get`, `operator`."""
    keywords = (child for child in function.children if not child.is_named)
    return field(function, "name") or next(keywords, None)


def count_required(parameters: Iterable[Node], *wanted: str) -> int:
    """How many of these types have no default, which may stand inside one or after it."""
    return sum(
        node.type in wanted
        and not any(token and token.type == "=" for token in (*node.children, node.next_sibling))
        for node in parameters
    )


def required_in_field(*wanted: str) -> Callable[[Node], int]:
    return lambda function: count_required(parts(field(function, "parameters")), *wanted)
