"""The walk over expressions: which names each scope reads and binds."""

import re
from collections.abc import Callable

from tree_sitter import Node

from deburr.core.facts import DynamicUse
from deburr.languages.common.nodes import field
from deburr.languages.python.calls import read_call
from deburr.languages.python.nodes import is_path, text
from deburr.languages.python.notes import ITERATION, LOOKUP, Notes
from deburr.languages.python.scopes import Scope, ScopeKind
from deburr.languages.python.strings import PATH, affixes, quoted_types, string_hints

_CONSTANTS = frozenset({"none", "true", "false", "integer", "comment"})
_WITHOUT_DEFAULT = ("identifier", "typed_parameter")
_RECEIVERS = ("self", "cls")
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


def read(notes: Notes, scope: Scope, nodes: list[Node]) -> None:
    """Notes every use in these expressions. The list grows as it goes: chains nest deeply."""
    code, reads = notes.code, scope.reads
    for node in nodes:
        kind = node.type
        if kind == "identifier":
            reads.add(code[node.start_byte : node.end_byte])
        elif handler := _HANDLERS.get(kind):
            nodes += handler(notes, scope, node)
        elif kind not in _CONSTANTS:
            nodes += node.named_children


def bind(notes: Notes, scope: Scope, target: Node | None) -> None:
    targets = [target] if target else []
    for node in targets:
        kind = node.type
        if kind == "identifier":
            scope.bound.add(notes.text(node))
        elif kind in _PATTERNS:
            targets += node.named_children
        else:
            read(notes, scope, [node])
            if scope.eager:
                notes.eager_writes.update(PATH.findall(notes.text(node))[:1])


def bind_parameters(
    notes: Notes, outer: Scope, inner: Scope, parameters: Node | None
) -> tuple[list[str], int]:
    """Binds the names in the function, and reads defaults and annotations outside it.

    Also counts those that a caller must give.
    """
    names: list[str] = []
    required, outside = 0, []
    for parameter in parameters.named_children if parameters else ():
        name, kind = parameter, parameter.type
        plain = kind in _WITHOUT_DEFAULT
        while kind != "identifier" and (children := name.named_children):
            name, kind = children[0], children[0].type
            plain &= kind == "identifier"
            outside += children[1:]
        if kind == "identifier":
            written = notes.code[name.start_byte : name.end_byte]
            required += plain and not (written in _RECEIVERS and not names)
            names.append(written)
    if outside:
        read(notes, outer, outside)
    inner.bound.update(names)
    return names, required


def _attribute(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    written = notes.code[node.start_byte : node.end_byte]
    if is_path(written):
        scope.reads.add(written)
        return []
    children = node.named_children
    notes.members.add(notes.text(children[-1]))
    if written == "type(self).__dict__":
        notes.inspected.append((scope, "self", None))
    return children[:1]


def _keyword_argument(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    return node.named_children[1:]


def _string(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    written = notes.code[node.start_byte : node.end_byte]
    # Most have no prefix and single quotes, and their parts need not be looked at.
    if written[0] in "\"'" and written[0] != written[1:2]:
        notes.hints.update(string_hints(written[1:-1]))
        return []
    content, inside = node.named_children[1:-1], []
    for part in content:
        if part.type == "string_content":
            notes.hints.update(string_hints(notes.text(part)))
        else:
            inside.append(part)
    if len(content) > 1:
        notes.note_built_name(*affixes(node))
        _read_own_names(notes, scope, node)
    return inside


def _read_own_names(notes: Notes, scope: Scope, node: Node) -> None:
    for name in _OWN_NAME.findall(notes.text(node)):
        scope.reads.add(name)
        notes.hints.add((DynamicUse.EXCUSED, name))


def _binary_operator(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    children = node.named_children
    if children and children[0].type == "string":
        notes.note_built_name(*affixes(node))
    elif children and children[0].type == "identifier" and notes.text(children[0]) == "__name__":
        _read_own_names(notes, scope, node)
    elif scope.eager and text(field(node, "operator")) in (">>", "<<"):
        # Pipelines are wired with shifts: `extract >> load`.
        notes.note_call(scope, "int" if children[-1].type == "integer" else "?")
    return children


def _annotation(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    scope.reads.update(quoted_types(node))
    # Nested `type` nodes have just been searched, so the walk goes around them.
    found, stack = [], node.named_children
    while stack:
        child = stack.pop()
        if child.type in ("type", "generic_type", "type_parameter", "union_type"):
            stack += child.named_children
        else:
            found.append(child)
    return found


def _member_type(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    scope.reads.update(PATH.findall(text(node))[:1])
    return node.named_children[:1]


def _subscript(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    children = node.named_children
    value = notes.path(children[0]) if children else ""
    if value == "sys.modules":
        notes.look_up_module(children[-1])
    elif not _GENERIC.fullmatch(value):
        notes.note_call(scope, LOOKUP)
    elif not value.endswith("Literal"):
        scope.reads.update(quoted_types(node))
    return children


def _call(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    children = node.children
    function, given = children[0], children[-1]
    callee = notes.path(function)
    name = callee.rpartition(".")[2] or text(field(function, "attribute"))
    if scope.eager:
        on_string = notes.text(function)[:1] in "\"'"
        of_string = ITERATION if name == "join" else "str"
        notes.eager_calls.add(callee or (of_string if on_string else f"?.{name}"))
    arguments = [given] if given.type == "generator_expression" else given.named_children
    arguments = read_call(notes, scope, node, callee, name, arguments)
    if callee:
        scope.reads.add(callee)
    else:
        arguments.append(function)
    return arguments


def _lambda(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    inner = notes.open(ScopeKind.FUNCTION, scope, scope.symbol, scope.tally)
    bind_parameters(notes, scope, inner, field(node, "parameters"))
    read(notes, inner, node.children_by_field_name("body"))
    return []


def _comprehension(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    inner = notes.open(ScopeKind.COMPREHENSION, scope, scope.symbol, scope.tally)
    scope.tally.cognitive += 1
    scope.tally.cyclomatic += 1
    notes.note_call(scope, ITERATION)
    # Only the first iterable is evaluated outside.
    iterable_scope = scope
    for child in node.named_children:
        if child.type == "for_in_clause":
            bind(notes, inner, field(child, "left"))
            read(notes, iterable_scope, child.children_by_field_name("right"))
            iterable_scope = inner
        else:
            read(notes, inner, [child])
    return []


def _splat(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    notes.note_call(scope, ITERATION)
    return node.named_children


def _named_expression(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    scope.outside_comprehensions().bound.add(text(field(node, "name")))
    notes.note_call(scope, "?")
    return node.named_children[1:]


def _conditional(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    scope.tally.cyclomatic += 1
    scope.tally.cognitive += 1 + notes.nesting
    return node.named_children


def _boolean_operator(notes: Notes, scope: Scope, node: Node) -> list[Node]:
    children = node.named_children
    scope.tally.cyclomatic += 1
    # A run of one operator reads as one thought.
    runs = [child for child in children if child.type == "boolean_operator"]
    scope.tally.cognitive += not runs or _operator(node) not in map(_operator, runs)
    return children


def _operator(node: Node) -> str:
    return text(field(node, "operator"))


_HANDLERS: dict[str, Callable[[Notes, Scope, Node], list[Node]]] = {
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
    "conditional_expression": _conditional,
    "boolean_operator": _boolean_operator,
}
