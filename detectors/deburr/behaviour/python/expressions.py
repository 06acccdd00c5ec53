"""Lowers Python's expressions to the IR."""

from collections.abc import Callable
from functools import reduce

from msgspec.structs import replace
from tree_sitter import Node

from deburr.behaviour import ir
from deburr.behaviour.modules import block_of, operation, unescaped
from deburr.languages.common.nodes import field
from deburr.languages.python.nodes import parts, text

_CONSTANTS = {"true": True, "false": False, "none": None}
_COMPREHENSIONS = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
}
_SPLATS = {
    "list_splat_pattern": ir.Passing.OTHER_POSITIONS,
    "dictionary_splat_pattern": ir.Passing.OTHER_KEYWORDS,
}


def expression(node: Node | None) -> ir.Node:
    if node is None:
        return ir.constant(None)
    if node.type in _CONSTANTS:
        return ir.constant(_CONSTANTS[node.type])
    lower = _EXPRESSIONS.get(node.type)
    return lower(node) if lower else unsupported(node)


def unsupported(node: Node) -> ir.Node:
    return ir.Unsupported(node.type.replace("_", " "), " ".join(text(node).split()))


def branch(node: Node) -> ir.Block:
    return block_of(node, expression(node))


def target(node: Node | None) -> ir.Node:
    match node and node.type:
        case (
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" | "expression_list"
        ):
            inner = parts(node)
            is_bracketed = node and node.type == "tuple_pattern" and "," not in text(node)
            return (
                target(inner[0])
                if is_bracketed and inner
                else ir.Sequence(tuple(map(target, inner)))
            )
        case "list_splat_pattern" | "list_splat":
            return ir.Spread(target(parts(node)[0]))
        case "as_pattern_target" | "parenthesized_expression":
            return target(parts(node)[0])
    return expression(node)


def function_of(node: Node, body: ir.Block, outer_names: set[str]) -> ir.Function:
    """`outer_names` are those that it declares `global` or `nonlocal`."""
    parameters = _parameters(field(node, "parameters"))
    names = ({one.name for one in parameters} | ir.assigned_names(body)) - outer_names
    return ir.Function(
        parameters,
        body,
        tuple(sorted(names)),
        is_async=node.children[0].type == "async",
        is_generator=_yields(body),
    )


def _yields(node: ir.Node) -> bool:
    if isinstance(node, ir.Function | ir.Comprehension):
        return False
    return isinstance(node, ir.Yield) or any(map(_yields, ir.children(node)))


def _parameters(listed: Node | None) -> tuple[ir.Parameter, ...]:
    found, passing = [], ir.Passing.POSITION
    for node in parts(listed):
        name = parts(node)[0] if node.type.endswith("parameter") else node
        if name.type in _SPLATS:
            found.append(ir.Parameter(expression(parts(name)[0]), _SPLATS[name.type]))
        elif name.type == "identifier":
            default, annotation = field(node, "value"), "".join(text(field(node, "type")).split())
            found.append(
                ir.Parameter(expression(name), passing, default and expression(default), annotation)
            )
        if name.type in ("list_splat_pattern", "keyword_separator"):
            passing = ir.Passing.KEYWORD
        elif name.type == "positional_separator":
            found = [replace(one, is_positional_only=True) for one in found]
    return tuple(found)


def _lambda(node: Node) -> ir.Node:
    return function_of(node, block_of(node, ir.Return(expression(field(node, "body")))), set())


def _number(node: Node) -> ir.Node:
    written = text(node)
    try:
        return ir.constant(int(written, 0) if node.type == "integer" else float(written))
    except ValueError:
        return operation("literal", ir.constant(written))


def _string(node: Node) -> ir.Node:
    strings = parts(node) if node.type == "concatenated_string" else [node]
    pieces = [piece for string in strings for piece in _pieces(string)]
    literals = [one.value for one in pieces if isinstance(one, ir.Constant)]
    if len(literals) < len(pieces) or not all(isinstance(one, str) for one in literals):
        return operation("text", *pieces)
    literal = ir.constant("".join(map(str, literals)))
    is_bytes = "b" in text(strings[0].children[0]).lower()
    return operation("literal", literal) if is_bytes else literal


def _pieces(string: Node) -> list[ir.Node]:
    prefix, pieces = text(string.children[0]).lower(), list[ir.Node]()
    for part in string.children[1:-1]:
        if part.type == "interpolation":
            pieces.append(_interpolation(part))
            continue
        content = (part.text or b"").decode(errors="replace")
        if "f" in prefix:
            content = content.replace("{{", "{").replace("}}", "}")
        pieces.append(
            ir.constant(content.replace("\r\n", "\n") if "r" in prefix else unescaped(content))
        )
    return pieces


def _interpolation(node: Node) -> ir.Node:
    value, specifier = expression(field(node, "expression")), field(node, "format_specifier")
    form = text(field(node, "type_conversion")) + text(specifier)
    if any(child.type == "=" for child in node.children):
        form = text(node)
    if form in ("", "!s"):
        return value
    inner = (expression(field(part, "expression")) for part in parts(specifier))
    return operation("format", value, ir.constant(form), *inner)


def _attribute(node: Node) -> ir.Node:
    return ir.Attribute(expression(field(node, "object")), mangled(field(node, "attribute")))


def mangled(name: Node | None) -> str:
    """Inside a class, `__name` stands for `_Class__name`."""
    written, around = text(name), name
    while written.startswith("__") and not written.endswith("__") and around:
        if around.type == "class_definition":
            return f"_{text(field(around, 'name')).lstrip('_')}{written}"
        around = around.parent
    return written


def _subscript(node: Node) -> ir.Node:
    owner = expression(field(node, "value"))
    keys = tuple(map(expression, node.children_by_field_name("subscript")))
    return ir.Index(owner, keys[0] if len(keys) == 1 else operation("tuple", ir.Sequence(keys)))


def _slice(node: Node) -> ir.Node:
    bounds, position = [expression(None) for _ in range(3)], 0
    for child in node.children:
        if child.type == ":":
            position += 1
        elif not child.is_extra:
            bounds[position] = expression(child)
    return operation("slice", *bounds)


def _call(node: Node) -> ir.Node:
    given = field(node, "arguments")
    arguments = [given] if given and given.type == "generator_expression" else parts(given)
    named = [one for one in arguments if one.type in ("keyword_argument", "dictionary_splat")]
    return ir.Call(
        expression(field(node, "function")),
        tuple(expression(one) for one in arguments if one not in named),
        ir.Mapping(tuple(map(_entry, named))) if named else None,
        for_effect=node.parent is not None and node.parent.type == "expression_statement",
    )


def _entry(node: Node) -> ir.Entry | ir.Spread:
    if node.type == "dictionary_splat":
        return ir.Spread(expression(parts(node)[0]))
    key = field(node, "key")
    name = expression(key) if key else ir.constant(text(field(node, "name")))
    return ir.Entry(name, expression(field(node, "value")))


def _comprehension(node: Node) -> ir.Node:
    body, *clauses = parts(node)
    item = (
        ir.Sequence(tuple(map(expression, parts(body))))
        if body.type == "pair"
        else expression(body)
    )

    def around(inner: ir.Node, clause: Node) -> ir.Node:
        if clause.type == "if_clause":
            return ir.If(expression(parts(clause)[0]), block_of(clause, inner), block_of(clause))
        bound, iterable = target(field(clause, "left")), expression(field(clause, "right"))
        return ir.For(bound, iterable, block_of(clause, inner), names=tuple(ir.names_in(bound)))

    innermost: ir.Node = ir.Yield(item)
    lazy = ir.Comprehension(reduce(around, reversed(clauses), innermost))
    return operation(_COMPREHENSIONS[node.type], lazy) if node.type in _COMPREHENSIONS else lazy


def _comparison(node: Node) -> ir.Node:
    operands = parts(node)
    operators = [one.type for one in node.children_by_field_name("operators")]
    tests: list[ir.Node] = [
        operation(operator, expression(left), expression(right))
        for operator, left, right in zip(operators, operands, operands[1:], strict=False)
    ]
    return reduce(lambda left, right: ir.Logical("and", left, block_of(node, right)), tests)


def _logical(node: Node) -> ir.Node:
    left, right = parts(node)
    return ir.Logical(text(field(node, "operator")), expression(left), branch(right))


def _conditional(node: Node) -> ir.Node:
    then, test, otherwise = parts(node)
    return ir.If(expression(test), branch(then), branch(otherwise))


def _yield(node: Node) -> ir.Node:
    value = expression(next(iter(parts(node)), None))
    return ir.Yield(value, each=any(child.type == "from" for child in node.children))


def _assignment(node: Node) -> ir.Node:
    left, right = field(node, "left"), field(node, "right")
    if node.type == "augmented_assignment":
        return ir.Update(target(left), text(field(node, "operator"))[:-1], expression(right))
    return ir.Assign(target(left), expression(right)) if right else ir.constant(None)


def _items(node: Node) -> ir.Sequence:
    return ir.Sequence(tuple(map(expression, parts(node))))


def _operator(node: Node) -> ir.Node:
    sign = text(field(node, "operator")) or "not"
    is_negation = node.type == "unary_operator"
    return operation(f"unary {sign}" if is_negation else sign, *map(expression, parts(node)))


_EXPRESSIONS: dict[str, Callable[[Node], ir.Node]] = {
    "identifier": lambda node: ir.Name(text(node)),
    "integer": _number,
    "float": _number,
    "ellipsis": lambda node: ir.Name("Ellipsis"),
    "string": _string,
    "concatenated_string": _string,
    "attribute": _attribute,
    "subscript": _subscript,
    "slice": _slice,
    "call": _call,
    "lambda": _lambda,
    "list": _items,
    "tuple": lambda node: operation("tuple", _items(node)),
    "expression_list": lambda node: operation("tuple", _items(node)),
    "set": lambda node: operation("set", _items(node)),
    "dictionary": lambda node: ir.Mapping(tuple(map(_entry, parts(node)))),
    "list_splat": lambda node: ir.Spread(expression(parts(node)[0])),
    "parenthesized_expression": lambda node: expression(parts(node)[0]),
    **dict.fromkeys((*_COMPREHENSIONS, "generator_expression"), _comprehension),
    **dict.fromkeys(("binary_operator", "unary_operator", "not_operator"), _operator),
    "comparison_operator": _comparison,
    "boolean_operator": _logical,
    "conditional_expression": _conditional,
    "named_expression": lambda node: ir.Assign(target(parts(node)[0]), expression(parts(node)[1])),
    "await": lambda node: ir.Await(expression(parts(node)[0])),
    "yield": _yield,
    "assignment": _assignment,
    "augmented_assignment": _assignment,
}
