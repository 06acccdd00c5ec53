"""Small questions about the nodes of the JavaScript and TypeScript grammars."""

from collections.abc import Iterator

from tree_sitter import Node

from deburr.languages.common.nodes import field, parts, text

FUNCTION_VALUES = frozenset({"function_expression", "generator_function", "arrow_function"})
FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
FUNCTIONS = FUNCTION_VALUES | FUNCTION_DECLARATIONS | {"method_definition"}
DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
PATTERN_NAMES = frozenset({"identifier", "shorthand_property_identifier_pattern"})
_WRAPPERS = frozenset(
    {"parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression"}
)


def unwrapped(node: Node) -> Node:
    """The expression inside parentheses and type assertions."""
    while node.type in _WRAPPERS and parts(node):
        node = parts(node)[0]
    return node


def chain(node: Node) -> tuple[Node, list[str]]:
    """For `a.b.c`: the node `a`, and the names after it."""
    names = []
    while node.type == "member_expression":
        children = node.named_children
        names.append(text(children[-1]))
        node = children[0]
    return node, names[::-1]


def dotted(node: Node | None) -> str:
    """The expression as a dotted path, or ""."""
    if node is None:
        return ""
    if node.type == "identifier":
        return text(node)
    root, names = chain(node)
    named = root.type in (
        "identifier",
        "type_identifier",
        "nested_type_identifier",
        "meta_property",
    )
    return ".".join([text(root), *names]) if named else ""


def string_value(node: Node | None) -> str | None:
    """The text of a string that has no placeholder."""
    if node is None or node.type not in ("string", "template_string"):
        return None
    computed = any(part.type == "template_substitution" for part in node.named_children)
    return None if computed else text(node)[1:-1]


def key_name(node: Node | None) -> str:
    """The name of a property or an export, or "" if it is computed."""
    if node is None or node.type == "computed_property_name":
        return ""
    quoted = string_value(node)
    return text(node) if quoted is None else quoted


def arguments(call: Node) -> list[Node]:
    given = field(call, "arguments")
    return parts(given) if given and given.type == "arguments" else []


def callee(call: Node) -> Node:
    return field(call, "function") or field(call, "constructor") or call


def declarators(declaration: Node) -> list[Node]:
    return [part for part in declaration.named_children if part.type == "variable_declarator"]


def constructor_of(declarator: Node) -> str:
    """For `const name = new Class()`, the name of the class. Otherwise ""."""
    value, statement = field(declarator, "value"), declarator.parent
    if value is None or value.type != "new_expression" or statement is None:
        return ""
    name = text(callee(value))
    return name if name.isidentifier() and statement.children[0].type == "const" else ""


def pattern_parts(pattern: Node | None) -> Iterator[tuple[Node, bool]]:
    """Each name that a pattern binds (true), and each expression or type in it (false)."""
    stack = [pattern] if pattern else []
    while stack:
        node = stack.pop()
        if node.type in PATTERN_NAMES:
            yield node, True
        elif node.type in ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters"):
            stack += parts(node)
        elif inner := _inner_pattern(node):
            stack.append(inner)
            yield from ((part, False) for part in parts(node) if part != inner)
        else:
            yield node, False


def _inner_pattern(node: Node) -> Node | None:
    if node.type in ("assignment_pattern", "object_assignment_pattern"):
        return field(node, "left")
    if node.type in ("required_parameter", "optional_parameter"):
        return field(node, "pattern")
    return field(node, "value") if node.type == "pair_pattern" else None


def bound_names(pattern: Node | None) -> list[Node]:
    return [node for node, binds in pattern_parts(pattern) if binds]
