"""Finds a file's nodes by their role, with one tree-sitter query that is made from the spec."""

from bisect import bisect_left
from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from tree_sitter import Language as TreeSitterGrammar
from tree_sitter import Node, Query, QueryCursor, Tree

from deburr.core.span import Span
from deburr.languages.common.nodes import is_string_type
from deburr.languages.spec import NodeRoles


class Role(StrEnum):
    """The query's captures. A spec's own query gives those from `HANDLER` on."""

    COMMENT = "comment"
    STRING = "string"
    # All that bears on a function's metrics: branches, logical operators and inner functions.
    CONTROL = "control"
    CHOICE = "choice"
    HANDLER = "handler"
    TEST = "test"
    VARIABLE = "variable"
    CONSTANT = "constant"
    FUNCTION = "function"


class NodeIndex:
    """The nodes of one part of a tree, by role. Outer nodes come before the nodes inside them."""

    def __init__(self, tree: Tree, roles: NodeRoles, span: Span) -> None:
        self.span = span
        cursor = QueryCursor(_query(tree.language, roles))
        cursor.set_byte_range(*span)
        self._captures = cursor.captures(tree.root_node)
        self._sorted: dict[Role, tuple[list[Node], list[int]]] = {}

    def starting_in(self, role: Role, span: Span) -> list[Node]:
        if role not in self._sorted:
            nodes = sorted(set(self._captures.get(role, ())), key=_outer_first)
            self._sorted[role] = nodes, [node.start_byte for node in nodes]
        nodes, starts = self._sorted[role]
        return nodes[bisect_left(starts, span.start) : bisect_left(starts, span.end)]


def _outer_first(node: Node) -> tuple[int, int]:
    return node.start_byte, -node.end_byte


@cache
def _query(grammar: TreeSitterGrammar, roles: NodeRoles) -> Query:
    known = {
        grammar.node_kind_for_id(number) or ""
        for number in range(grammar.node_kind_count)
        if grammar.node_kind_is_named(number) and grammar.node_kind_is_visible(number)
    }

    def capture(role: Role, types: Iterable[str]) -> str:
        # One spec may serve several grammars, of which each lacks some of its types.
        return "".join(f"({name}) @{role}\n" for name in sorted(known.intersection(types)))

    # Rust's `doc_comment` is a part of another comment.
    comments = {name for name in known if name.endswith("comment")} - {"doc_comment"}
    control = roles.functions | roles.closures | roles.choices | roles.else_ifs | roles.branches
    patterns = (
        capture(Role.COMMENT, comments),
        capture(Role.STRING, filter(is_string_type, known)),
        capture(Role.CONTROL, control | roles.comprehensions | roles.binaries),
        capture(Role.CHOICE, roles.choices),
    )
    return Query(grammar, "".join(patterns) + roles.query)
