"""Small questions about the nodes of Go's grammar."""

from tree_sitter import Node

from deburr.languages.common.nodes import field, parts, text

BLANK = "_"
SPECS = frozenset({"const_spec", "var_spec", "type_spec", "type_alias", "import_spec"})
DECLARATIONS = frozenset(
    {"const_declaration", "var_declaration", "type_declaration", "import_declaration"}
)
FUNCTIONS = frozenset({"function_declaration", "method_declaration"})


def is_exported(name: str) -> bool:
    return name[:1].isupper()


def names_of(node: Node) -> list[Node]:
    return [name for name in node.children_by_field_name("name") if name.is_named]


def spec_holder(declaration: Node) -> Node:
    """The node whose children are the specs, and any parentheses around them."""
    lists = (node for node in parts(declaration) if node.type.endswith("_spec_list"))
    return next(lists, declaration)


def specs_of(declaration: Node) -> list[Node]:
    return [node for node in parts(spec_holder(declaration)) if node.type in SPECS]


def declaration_of(spec: Node) -> Node:
    while spec.type not in DECLARATIONS and spec.parent:
        spec = spec.parent
    return spec


def unwrapped(node: Node) -> Node:
    """Without the parentheses, pointers and type arguments around a name."""
    while inner := parts(node):
        if node.type == "unary_expression" and text(field(node, "operator")) not in "&*":
            break
        if node.type not in _WRAPPERS:
            break
        node = inner[0]
    return node


_WRAPPERS = frozenset(
    {
        *("parenthesized_expression", "unary_expression", "literal_element"),
        *("parenthesized_type", "pointer_type", "generic_type"),
    }
)


def selection(node: Node) -> tuple[Node, list[str]]:
    """`a().b.c` is `a()`, and the names that follow it."""
    names: list[str] = []
    while node.type in ("selector_expression", "qualified_type") and len(inner := parts(node)) == 2:
        node = inner[0]
        names.append(text(inner[1]))
    return node, names[::-1]


def dotted(node: Node | None) -> str:
    """The path that the node spells, or "" if it is more than names and dots."""
    if node is None:
        return ""
    base, names = selection(unwrapped(node))
    return ".".join([text(base), *names]) if base.type.endswith("identifier") else ""


def receiver_type(method: Node) -> Node | None:
    receivers = parts(field(method, "receiver"))
    return field(receivers[0], "type") if receivers else None


def string_value(node: Node | None) -> str:
    return text(node)[1:-1]
