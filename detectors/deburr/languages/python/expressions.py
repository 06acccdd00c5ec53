"""The walk over expressions: which names each scope reads and binds."""

import re
from collections.abc import Callable

from tree_sitter import Node

from deburr.core.facts import DynamicUse
from deburr.languages.common.nodes import field
from deburr.languages.python.calls import read_call
from deburr.languages.python.nodes import is_path, text
from deburr.languages.python.scopes import PythonScope, ScopeKind
from deburr.languages.python.statement_state import ITERATION, LOOKUP, StatementState
from deburr.languages.python.strings import PATH, affixes, string_hints

_CONSTANTS = frozenset({"none", "true", "false", "integer", "comment"})
_PATTERNS = frozenset(
    {
        "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list",
        "list_splat_pattern", "dictionary_splat_pattern", "list_splat", "as_pattern_target",
        "parenthesized_expression",
    }
)  # fmt: skip
# `Optional["Node"]` and `list["Node"]` quote a type; `CONFIG["key"]` and `row["key"]` do not.
_GENERIC = re.compile(r"(?:\w+\.)*(?:[A-Z][a-z]\w*|list|dict|set|frozenset|tuple|type)")
# f"{__name__}.helper" and __name__ + ".helper" name something of this module.
_OWN_NAME = re.compile(r"""\b__name__(?:\}|\s*\+\s*["'])\.([A-Za-z_]\w*)""")


def read(state: StatementState, scope: PythonScope, nodes: list[Node]) -> None:
    """Notes every use in these expressions. The list grows as it goes: chains nest deeply."""
    code, reads = state.code, scope.reads
    for node in nodes:
        kind = node.type
        if kind == "identifier":
            reads.add(code[node.start_byte : node.end_byte])
        elif handler := _HANDLERS.get(kind):
            nodes += handler(state, scope, node)
        elif kind not in _CONSTANTS:
            nodes += node.named_children


def bind(state: StatementState, scope: PythonScope, target: Node | None) -> None:
    targets = [target] if target else []
    for node in targets:
        kind = node.type
        if kind == "identifier":
            scope.bind(state.text(node))
        elif kind in _PATTERNS:
            targets += node.named_children
        else:
            read(state, scope, [node])
            if scope.eager:
                state.eager_writes.update(PATH.findall(state.text(node))[:1])


def bind_parameters(
    state: StatementState, outer: PythonScope, inner: PythonScope, parameters: Node | None
) -> list[str]:
    """Binds the names in the function, and reads defaults and annotations outside it."""
    names: list[str] = []
    outside: list[Node] = []
    for parameter in parameters.named_children if parameters else ():
        name, kind = parameter, parameter.type
        while kind != "identifier" and (children := name.named_children):
            name, kind = children[0], children[0].type
            outside += children[1:]
        if kind == "identifier":
            names.append(state.text(name))
            is_annotated = parameter.type.startswith("typed") and name.parent == parameter
            inner.bind(names[-1], text(field(parameter, "type")) if is_annotated else "")
    if outside:
        read(state, outer, outside)
    return names


def _attribute(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    written = state.code[node.start_byte : node.end_byte]
    if is_path(written):
        scope.reads.add(written)
        return []
    children = node.named_children
    state.members.add(state.text(children[-1]))
    if written == "type(self).__dict__":
        state.inspected.append((scope, "self", None))
    return children[:1]


def _keyword_argument(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    return node.named_children[1:]


def _string(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    written = state.code[node.start_byte : node.end_byte]
    # Most have no prefix and single quotes, and their parts need not be looked at.
    if written[0] in "\"'" and written[0] != written[1:2]:
        state.hints.update(string_hints(written[1:-1]))
        return []
    content, inside = node.named_children[1:-1], []
    for part in content:
        if part.type == "string_content":
            state.hints.update(string_hints(state.text(part)))
        else:
            inside.append(part)
    if len(content) > 1:
        state.note_built_name(*affixes(node))
        _read_own_names(state, scope, node)
    return inside


def _read_own_names(state: StatementState, scope: PythonScope, node: Node) -> None:
    for name in _OWN_NAME.findall(state.text(node)):
        scope.reads.add(name)
        state.hints.add((DynamicUse.IMPLICIT_NAME, name))


def _binary_operator(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    children = node.named_children
    if children and children[0].type == "string":
        state.note_built_name(*affixes(node))
    elif children and children[0].type == "identifier" and state.text(children[0]) == "__name__":
        _read_own_names(state, scope, node)
    elif scope.eager and text(field(node, "operator")) in (">>", "<<"):
        # Pipelines are wired with shifts: `extract >> load`.
        state.note_call(scope, "int" if children[-1].type == "integer" else "?")
    return children


def _annotation(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    state.read_quoted_types(scope, node)
    # Nested `type` nodes have just been searched, so the walk goes around them.
    found, stack = [], node.named_children
    while stack:
        child = stack.pop()
        if child.type in ("type", "generic_type", "type_parameter", "union_type"):
            stack += child.named_children
        else:
            found.append(child)
    return found


def _member_type(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    scope.reads.update(PATH.findall(text(node))[:1])
    return node.named_children[:1]


def _subscript(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    children = node.named_children
    value = state.path(children[0]) if children else ""
    if value == "sys.modules":
        state.look_up_module(children[-1])
    elif not _GENERIC.fullmatch(value):
        state.note_call(scope, LOOKUP)
    elif not value.endswith("Literal"):
        state.read_quoted_types(scope, node)
    return children


def _call(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    children = node.children
    function, given = children[0], children[-1]
    callee = state.path(function)
    name = callee.rpartition(".")[2] or text(field(function, "attribute"))
    if scope.eager:
        on_string = state.text(function)[:1] in "\"'"
        of_string = ITERATION if name == "join" else "str"
        state.eager_calls.add(callee or (of_string if on_string else f"?.{name}"))
    arguments = [given] if given.type == "generator_expression" else given.named_children
    arguments = read_call(state, scope, node, callee, name, arguments)
    if callee:
        scope.reads.add(callee)
    else:
        arguments.append(function)
    return arguments


def _lambda(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    inner = state.open(ScopeKind.FUNCTION, scope, scope.symbol)
    bind_parameters(state, scope, inner, field(node, "parameters"))
    read(state, inner, node.children_by_field_name("body"))
    return []


def _comprehension(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    inner = state.open(ScopeKind.COMPREHENSION, scope, scope.symbol)
    state.note_call(scope, ITERATION)
    # Only the first iterable is evaluated outside.
    iterable_scope = scope
    for child in node.named_children:
        if child.type == "for_in_clause":
            bind(state, inner, field(child, "left"))
            read(state, iterable_scope, child.children_by_field_name("right"))
            iterable_scope = inner
        else:
            read(state, inner, [child])
    return []


def _splat(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    state.note_call(scope, ITERATION)
    return node.named_children


def _named_expression(state: StatementState, scope: PythonScope, node: Node) -> list[Node]:
    scope.outside_comprehensions().bind(text(field(node, "name")))
    state.note_call(scope, "?")
    return node.named_children[1:]


_HANDLERS: dict[str, Callable[[StatementState, PythonScope, Node], list[Node]]] = {
    "attribute": _attribute,
    "keyword_argument": _keyword_argument,
    "string": _string,
    "binary_operator": _binary_operator,
    "type": _annotation,
    "member_type": _member_type,
    "subscript": _subscript,
    "call": _call,
    "lambda": _lambda,
    "list_comprehension": _comprehension,
    "set_comprehension": _comprehension,
    "dictionary_comprehension": _comprehension,
    "generator_expression": _comprehension,
    "list_splat": _splat,
    "named_expression": _named_expression,
}
