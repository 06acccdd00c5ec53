"""Lists a file's strings, names, calls, raised errors and assertions.

The grammars name their nodes alike enough for one walk to serve them all.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.common.nodes import field, span
from deburr.languages.substance import vocabulary

_NAME = re.compile(r"[^\W\d]\w*[?!]?")
_LAST_NAME = re.compile(r"([^\W\d]\w*)[?!]?(?:(?:::)?<[^()]*>|\[[^()]*\])?$")
_THROWN = re.compile(
    r"(?:raise|throw)[\s(]+(?:new\s+)?[\w.:\\]*?(_*[A-Z]\w*)\s*(?:[({,;)]|from\b|$)"
)
_QUOTED = re.compile(r"""\w{0,3}[@#$]*(["'`]+|\[=*\[)(.*?)(?:\1|\]=*\])#*""", re.DOTALL)
_CALLEE_FIELDS = ("function", "method", "name", "constructor", "macro", "type")
_LONGEST_CALLEE = 120


class Sort(Enum):
    STRING = auto()
    NAME = auto()
    CALL = auto()
    # By its type, or "" where that is computed.
    ERROR = auto()
    # With the whole of its statement; and a test that a call declares, by its title.
    ASSERTION = auto()
    TEST = auto()
    # A comment, a docstring or an import.
    ASIDE = auto()


class Item(NamedTuple):
    sort: Sort
    text: str
    span: Span


def items_of(root: Node, data: bytes) -> list[Item]:
    items: list[Item] = []
    stack = list(root.named_children)
    while stack:
        node = stack.pop()
        if _is_aside(node, data):
            items.append(Item(Sort.ASIDE, _text(node, data), span(node)))
        elif vocabulary.is_string(node.type):
            inserted = [n for n in node.named_children if not vocabulary.is_literal_part(n.type)]
            items.append(Item(Sort.STRING, _literal(node, inserted, data), span(node)))
            stack += inserted
        else:
            items += _items_at(node, data)
            stack += node.named_children
    return sorted(items, key=lambda item: item.span)


def _text(node: Node, data: bytes) -> str:
    return data[node.start_byte : node.end_byte].decode(errors="replace")


def _is_aside(node: Node, data: bytes) -> bool:
    if "comment" in node.type or node.type in vocabulary.IMPORTS:
        return True
    if node.type == "expression_statement" and node.named_child_count == 1:
        return node.named_children[0].type == "string"
    if node.type in vocabulary.MAY_IMPORT and node.end_byte - node.start_byte < 500:
        return bool(vocabulary.IMPORTING.fullmatch(_text(node, data)))
    return False


def _literal(node: Node, inserted: list[Node], data: bytes) -> str:
    """Without its quotes, and with a space for each value that is put into it."""
    edges = [node.start_byte, *(edge for part in inserted for edge in span(part)), node.end_byte]
    pieces = (data[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    text = b" ".join(pieces).decode(errors="replace")
    quoted = _QUOTED.fullmatch(text)
    return quoted[2] if quoted else text


def _items_at(node: Node, data: bytes) -> Iterator[Item]:
    if not node.child_count:
        if _NAME.fullmatch(text := _text(node, data)):
            yield Item(Sort.NAME, text.rstrip("?!"), span(node))
        return
    callee = _callee(node, data) if node.type in vocabulary.CALLS else ""
    if callee == "raise" or node.children[0].type in vocabulary.THROWS:
        thrown = _THROWN.match(_text(node, data))
        yield Item(Sort.ERROR, thrown[1] if thrown else "", span(node))
    elif callee:
        yield Item(Sort.CALL, callee, span(node))
    if node.type == "assert_statement" or vocabulary.ASSERTING.fullmatch(callee):
        whole = _chain(node)
        yield Item(Sort.ASSERTION, _text(whole, data), span(whole))
    elif callee in vocabulary.DECLARE_TESTS:
        head = data[node.start_byte : node.start_byte + 300].decode(errors="replace")
        if title := re.match(r"""\w+[( ]\s*(["'`])(.*?)\1""", head):
            yield Item(Sort.TEST, title[2], span(node))


def _callee(call: Node, data: bytes) -> str:
    named = (found for name in _CALLEE_FIELDS if (found := field(call, name)))
    callee = next(named, None) or next(iter(call.named_children), call)
    end = data[max(callee.start_byte, callee.end_byte - _LONGEST_CALLEE) : callee.end_byte]
    name = _LAST_NAME.search(end.decode(errors="replace"))
    return name[1] if name else ""


def _chain(call: Node) -> Node:
    """`expect(a)` says nothing without the `.toBe(b)` that follows it."""
    while (above := call.parent) and above.start_byte == call.start_byte:
        if above.type not in vocabulary.CHAINS:
            break
        call = above
    return call
