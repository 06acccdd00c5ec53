"""Lists a file's strings, names, calls, raised errors and assertions, for the honesty gate."""

import re
from collections import deque
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.span import Span
from deburr.languages.common.nodes import (
    descendants,
    field,
    is_comment,
    is_docstring,
    is_string_type,
    node_at,
    span,
)
from deburr.languages.common.parsed_file import ParsedFile

_NAME = re.compile(r"[^\W\d]\w*[?!]?")
_LAST_NAME = re.compile(r"([^\W\d]\w*)[?!]?(?:(?:::)?<[^()]*>|\[[^()]*\])?$")
_THROWS = frozenset({"raise", "throw", "throw_keyword"})
_THROWN = re.compile(
    r"(?:raise|throw)[\s(]+(?:new\s+)?[\w.:\\]*?(_*[A-Z]\w*)\s*(?:[({,;)]|from\b|$)"
)
_QUOTED = re.compile(r"""\w{0,3}[@#$]*(["'`]+|\[=*\[)(.*?)(?:\1|\]=*\])#*""", re.DOTALL)
_LITERAL_PART = re.compile(r"content|fragment|text|escape|_start|_end|quote|regex|delimiter")
_ASSERTING = re.compile(
    r"""(?:debug_|XCT)?[aA]ssert\w* | (?:EXPECT|ASSERT|REQUIRE|CHECK)(?:_\w+)? | expect | verify
    | should\w* | raises | warns | Fatalf? | Errorf | (?:Not|Are|AreNot)?Equal | NoError""",
    re.VERBOSE,
)
_DECLARE_TESTS = frozenset({"it", "test", "specify", "scenario"})
_CALLEE_FIELDS = ("function", "method", "name", "constructor", "macro", "type")
_LONGEST_CALLEE, _LONGEST_IMPORT = 120, 500
_NOT_A_PARAMETER_NAME = frozenset({"type", "value", "default_value", "right", "default"})
_PARAMETER_NAMES = frozenset(
    {"identifier", "simple_identifier", "name", "shorthand_property_identifier_pattern"}
)


class ElementKind(Enum):
    STRING = auto()
    NAME = auto()
    CALL = auto()
    # By its type, or "" where that is computed.
    ERROR = auto()
    # With the whole of its statement.
    ASSERTION = auto()
    # A test that a call declares, by its title.
    TEST = auto()
    # A comment, a docstring or an import.
    NOT_LOGIC = auto()


class Element(NamedTuple):
    kind: ElementKind
    text: str
    span: Span


def elements_of(file: ParsedFile) -> list[Element]:
    elements: list[Element] = []
    stack = list(file.root.named_children)
    while stack:
        node = stack.pop()
        if is_comment(node) or is_docstring(node) or _is_import(file, node):
            elements.append(Element(ElementKind.NOT_LOGIC, file.text(node), span(node)))
        elif is_string_type(node.type) or node.type == "jsx_text":
            inserted = [part for part in node.named_children if not _LITERAL_PART.search(part.type)]
            elements.append(Element(ElementKind.STRING, _literal(file, node, inserted), span(node)))
            stack += inserted
        else:
            elements += _elements_at(file, node)
            stack += node.named_children
    return sorted(elements, key=lambda element: element.span)


def parameters_of(file: ParsedFile, function: Span) -> tuple[set[str], int]:
    """Their names, and the offset at which their list ends."""
    lists = _parameter_lists(node_at(file.root, function))
    names: set[str] = set()
    stack = list(lists)
    while stack:
        node = stack.pop()
        if node.type in _PARAMETER_NAMES:
            names.add(file.text(node))
        stack += (
            child
            for number, child in enumerate(node.children)
            if node.field_name_for_child(number) not in _NOT_A_PARAMETER_NAME
            and not child.type.endswith(("_type", "annotation", "decorator", "modifiers"))
        )
    return names - {"self", "cls"}, max((node.end_byte for node in lists), default=function.start)


def _parameter_lists(function: Node) -> list[Node]:
    """The nearest nodes that hold parameters. A body is not entered: it has other functions."""
    queue = deque([function])
    while queue:
        children = queue.popleft().named_children
        lists = [node for node in children if "parameter" in node.type and "type" not in node.type]
        if lists:
            return lists
        queue += (n for n in children if not n.type.endswith(("body", "block", "statement", "tor")))
        queue += (n for n in children if n.type.endswith("declarator"))
    return []


def _is_import(file: ParsedFile, node: Node) -> bool:
    if node.type in file.roles.imports:
        return True
    is_short = node.end_byte - node.start_byte < _LONGEST_IMPORT
    return is_short and bool(re.fullmatch(file.idioms.importing, file.text(node)))


def _literal(file: ParsedFile, node: Node, inserted: list[Node]) -> str:
    """Without its quotes, and with a space for each value that is put into it."""
    edges = [node.start_byte, *(edge for part in inserted for edge in span(part)), node.end_byte]
    text = " ".join(map(file.between, edges[::2], edges[1::2]))
    quoted = _QUOTED.fullmatch(text)
    return quoted[2] if quoted else text


def _elements_at(file: ParsedFile, node: Node) -> Iterator[Element]:
    if not node.child_count:
        if _NAME.fullmatch(text := file.text(node)):
            yield Element(ElementKind.NAME, text.rstrip("?!"), span(node))
        return
    callee = _callee(file, node) if node.type in file.roles.calls else ""
    if callee == "raise" or node.children[0].type in _THROWS:
        thrown = _THROWN.match(file.text(node))
        yield Element(ElementKind.ERROR, thrown[1] if thrown else "", span(node))
    elif callee:
        yield Element(ElementKind.CALL, callee, span(node))
    if node.type == "assert_statement" or _ASSERTING.fullmatch(callee):
        whole = _whole_chain(file, node)
        yield Element(ElementKind.ASSERTION, file.text(whole), span(whole))
    elif callee in _DECLARE_TESTS:
        start = file.between(node.start_byte, node.start_byte + 300)
        if title := re.match(r"""\w+[( ]\s*(["'`])(.*?)\1""", start):
            yield Element(ElementKind.TEST, title[2], span(node))


def _callee(file: ParsedFile, call: Node) -> str:
    named = (found for name in _CALLEE_FIELDS if (found := field(call, name)))
    callee = next(named, None) or next(iter(call.named_children), call)
    end = file.between(max(callee.start_byte, callee.end_byte - _LONGEST_CALLEE), callee.end_byte)
    name = _LAST_NAME.search(end)
    return name[1] if name else ""


def _whole_chain(file: ParsedFile, call: Node) -> Node:
    """`expect(a)` says nothing without the `.toBe(b)` that follows it."""
    links = file.roles.calls | file.roles.member_accesses
    while (above := call.parent) and above.start_byte == call.start_byte and above.type in links:
        call = above
    return call


def type_parameters_of(file: ParsedFile) -> set[str]:
    """Their names, from anywhere in the file."""
    declared = (node for node in descendants(file.root) if node.type == "type_parameter")
    return {file.text(node.child_by_field_name("name")) for node in declared}
