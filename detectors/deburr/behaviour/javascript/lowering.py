"""Lowers JavaScript's and TypeScript's expressions and statements to the IR. Types are dropped."""

import html
import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from deburr.behaviour import ir
from deburr.behaviour.modules import block_of, line_of, operation, unescaped
from deburr.behaviour.values import UNDEFINED
from deburr.languages.common.nodes import child_of_type, field, node_types, parts
from deburr.languages.common.parsed_file import ParsedFile

FUNCTION_DECLARATIONS = node_types("function_declaration generator_function_declaration")
DECLARATIONS = node_types("lexical_declaration variable_declaration")
WITHOUT_EFFECT = node_types("""
    empty_statement interface_declaration type_alias_declaration ambient_declaration
    function_signature method_signature abstract_method_signature index_signature hash_bang_line
""")
FRAGMENT = "<>"

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}
_NAMES = node_types("""
    identifier this super meta_property import shorthand_property_identifier
    shorthand_property_identifier_pattern
""")
_WRAPPERS = node_types("""
    parenthesized_expression as_expression satisfies_expression non_null_expression
    instantiation_expression
""")
_CHAINS = node_types("member_expression subscript_expression call_expression non_null_expression")
_LOGICAL = {"&&": "and", "||": "or", "??": "??"}
_LINE_BREAK = re.compile(r"[ \t]*(?:\r?\n[ \t]*)+")


def unsupported(file: ParsedFile, node: Node) -> ir.Node:
    return ir.Unsupported(node.type.replace("_", " "), " ".join(file.text(node).split()))


def expression(file: ParsedFile, node: Node | None) -> ir.Node:
    """It lowers a pattern too."""
    if node is None or node.type in _CONSTANTS:
        return ir.constant(_CONSTANTS[node.type] if node else UNDEFINED)
    if node.type in _NAMES:
        return ir.Name(file.text(node))
    if node.type in _WRAPPERS:
        return expression(file, parts(node)[0])
    return _EXPRESSIONS.get(node.type, unsupported)(file, node)


def _branch(file: ParsedFile, node: Node | None, around: Node) -> ir.Block:
    return block_of(node or around, expression(file, node))


def _number(file: ParsedFile, node: Node) -> ir.Node:
    written = file.text(node).removesuffix("n")
    try:
        value = float(written) if re.fullmatch(r"[\d_]*[.eE].*", written) else int(written, 0)
    except ValueError:
        return operation("literal", ir.constant(written))
    return ir.constant(value)


def string_in(file: ParsedFile, node: Node | None) -> str:
    return unescaped(file.text(node)[1:-1])


def _template(file: ParsedFile, node: Node) -> ir.Node:
    pieces: list[ir.Node] = []
    position = node.start_byte + 1
    for part in (one for one in node.children if one.type == "template_substitution"):
        literal = unescaped(file.between(position, part.start_byte))
        pieces += [ir.constant(literal), expression(file, parts(part)[0])]
        position = part.end_byte
    return operation(
        "text", *pieces, ir.constant(unescaped(file.between(position, node.end_byte - 1)))
    )


def _array(file: ParsedFile, node: Node) -> ir.Node:
    found: list[ir.Node] = []
    is_filled = False
    for child in node.children:
        if child.is_named and not child.is_extra:
            found.append(expression(file, child))
        elif child.type == "," and not is_filled:
            found.append(ir.constant(UNDEFINED))
        is_filled = child.is_named if not child.is_extra else is_filled
    return ir.Sequence(tuple(found))


def _entry(file: ParsedFile, node: Node) -> ir.Entry | ir.Spread:
    if node.type in ("spread_element", "rest_pattern"):
        return ir.Spread(expression(file, parts(node)[0]))
    key = field(node, "key") or field(node, "name") or field(node, "left") or node
    value = expression(file, field(node, "value") or node)
    if key.type in ("string", "number", "computed_property_name"):
        return ir.Entry(expression(file, parts(key)[0] if key.type[0] == "c" else key), value)
    return ir.Entry(ir.constant(file.text(key)), value)


def _object(file: ParsedFile, node: Node) -> ir.Node:
    return ir.Mapping(tuple(_entry(file, part) for part in parts(node)))


def _chain(file: ParsedFile, node: Node) -> ir.Node:
    chain, is_optional = _link(file, node)
    return ir.OptionalChain(chain) if is_optional else chain


def _link(file: ParsedFile, node: Node) -> tuple[ir.Node, bool]:
    """One step of `a.b[c]()`, and whether it or an earlier one has `?.`."""
    if node.type not in _CHAINS:
        return expression(file, node), False
    owner, is_optional = _link(file, parts(node)[0])
    if any(child.type in ("optional_chain", "?.") for child in node.children):
        owner, is_optional = ir.IfPresent(owner), True
    match node.type:
        case "member_expression":
            return ir.Attribute(owner, file.text(field(node, "property"))), is_optional
        case "subscript_expression":
            return ir.Index(owner, expression(file, field(node, "index"))), is_optional
        case "call_expression":
            return _call(file, node, owner), is_optional
    return owner, is_optional


def _call(file: ParsedFile, node: Node, callee: ir.Node) -> ir.Node:
    given = field(node, "arguments")
    is_tagged = given is not None and given.type == "template_string"
    arguments = tuple(expression(file, one) for one in ([given] if is_tagged else parts(given)))
    holder = field(node.parent, "name") if node.parent else None
    variable = file.text(next(iter(parts(holder)), holder))
    return ir.Call(callee, arguments, for_effect=_is_discarded(node), variable=variable)


def _is_discarded(node: Node) -> bool:
    while (up := node.parent) and up.type != "expression_statement":
        is_arm = up.type in ("binary_expression", "ternary_expression") and parts(up)[0] != node
        if not (is_arm or up.type in ("parenthesized_expression", "unary_expression")):
            return False
        node = up
    return True


def _new(file: ParsedFile, node: Node) -> ir.Node:
    return _call(file, node, operation("new", expression(file, field(node, "constructor"))))


def _binary(file: ParsedFile, node: Node) -> ir.Node:
    sign = file.text(field(node, "operator"))
    left, right = expression(file, field(node, "left")), field(node, "right")
    if sign in _LOGICAL:
        return ir.Logical(_LOGICAL[sign], left, _branch(file, right, node))
    return operation(sign, left, expression(file, right))


def _unary(file: ParsedFile, node: Node) -> ir.Node:
    sign, operand = file.text(field(node, "operator")), expression(file, field(node, "argument"))
    if sign in ("++", "--"):
        return ir.Update(operand, sign[0], ir.constant(1), node.children[0].is_named)
    return ir.Delete(operand) if sign == "delete" else operation(f"unary {sign}", operand)


def _assignment(file: ParsedFile, node: Node) -> ir.Node:
    sign = file.text(field(node, "operator")).removesuffix("=")
    left, right = (expression(file, field(node, side)) for side in ("left", "right"))
    if node.type.endswith("pattern"):
        return ir.Default(left, block_of(node, right))
    if sign in _LOGICAL:
        return ir.Logical(_LOGICAL[sign], left, block_of(node, ir.Assign(left, right)))
    return ir.Update(left, sign, right) if sign else ir.Assign(left, right)


def _ternary(file: ParsedFile, node: Node) -> ir.Node:
    then, otherwise = (
        _branch(file, field(node, arm), node) for arm in ("consequence", "alternative")
    )
    return ir.If(expression(file, field(node, "condition")), then, otherwise)


def _yield(file: ParsedFile, node: Node) -> ir.Node:
    value = expression(file, next(iter(parts(node)), None))
    return ir.Yield(value, each=any(child.type == "*" for child in node.children))


# Functions.


def function(file: ParsedFile, node: Node) -> ir.Node:
    code, marks = field(node, "body") or node, {child.type for child in node.children}
    if code.type == "statement_block":
        body = block(file, code)
    else:
        body = block_of(code, ir.Return(expression(file, code)))
    single = field(node, "parameter")
    listed = [single] if single else parts(field(node, "parameters"))
    parameters = tuple(
        _parameter(file, one) for one in listed if not file.text(one).startswith("this:")
    )
    names = {name for one in parameters for name in ir.names_in(one.target)} | _var_names(
        file, code
    )
    own = list(ir.walk(body, into_functions=False))
    if node.type != "arrow_function" and ir.Name("arguments") in own:
        return unsupported(file, node)
    return ir.Function(
        parameters,
        body,
        tuple(sorted(names)),
        tuple(ir.Name(mark) for mark in ("get", "set") if mark in marks),
        is_async="async" in marks,
        is_generator="*" in marks,
        binds_this=node.type != "arrow_function" and b"this" in (code.text or b""),
        has_jsx=any(isinstance(part, ir.Element) for part in own),
    )


def _parameter(file: ParsedFile, node: Node) -> ir.Parameter:
    target, default = expression(file, field(node, "pattern") or node), field(node, "value")
    if isinstance(target, ir.Spread):
        return ir.Parameter(target.value, ir.Passing.OTHER_POSITIONS)
    # `constructor(private store)` declares a field, and a decorator injects the argument.
    marks = [
        one
        for one in node.children
        if one.type in ("accessibility_modifier", "readonly", "decorator")
    ]
    target = ir.Default(target, _branch(file, default, node)) if default else target
    return ir.Parameter(target, annotation=" ".join(map(file.text, marks)))


def _var_names(file: ParsedFile, body: Node) -> set[str]:
    """A `var` belongs to the whole function."""
    names: set[str] = set()
    waiting = [body] if b"var " in file.data[body.start_byte : body.end_byte] else []
    for node in waiting:
        if node.type == "variable_declaration":
            names.update(declared_names(file, node))
        elif node.type != "expression_statement" and node.type not in FUNCTION_DECLARATIONS:
            waiting += (one for one in parts(node) if "function" not in one.type)
    return names


# JSX.


def _element(file: ParsedFile, node: Node) -> ir.Node:
    opening = field(node, "open_tag") or node
    name = field(opening, "name")
    is_host = name is None or (name.type != "member_expression" and file.text(name)[0].islower())
    tag = ir.constant(file.text(name) or FRAGMENT) if is_host else expression(file, name)
    properties = [
        _property(file, one)
        for one in parts(opening)
        if one.type in ("jsx_attribute", "jsx_expression")
    ]
    if children := list(_children(file, node)):
        value = children[0] if len(children) == 1 else ir.Sequence(tuple(children))
        properties.append(ir.Entry(ir.constant("children"), value))
    return ir.Element(tag, ir.Mapping(tuple(properties)))


def _property(file: ParsedFile, node: Node) -> ir.Entry | ir.Spread:
    if node.type == "jsx_expression":
        return _entry(file, parts(node)[0])
    name, *given = parts(node)
    value: ir.Node = ir.constant(True)
    if given and given[0].type == "string":
        value = ir.constant(html.unescape(file.text(given[0])[1:-1].replace("\r\n", "\n")))
    elif given:
        value = expression(file, given[0])
    return ir.Entry(ir.constant(file.text(name)), value)


def _children(file: ParsedFile, element: Node) -> Iterator[ir.Node]:
    if element.type != "jsx_element":
        return
    opening, *inner = element.children
    position = opening.end_byte
    for child in inner:
        if child.type in ("jsx_text", "html_character_reference", "comment"):
            continue
        # Each line is trimmed, and a line break between words is one space.
        if words := " ".join(
            filter(None, _LINE_BREAK.split(file.between(position, child.start_byte)))
        ):
            yield ir.constant(html.unescape(words))
        position = child.end_byte
        if child.type != "jsx_closing_element" and parts(child):
            yield expression(file, child)


_EXPRESSIONS: dict[str, Callable[[ParsedFile, Node], ir.Node]] = {
    "number": _number,
    "string": lambda file, node: ir.constant(string_in(file, node)),
    "template_string": _template,
    "regex": lambda file, node: operation("literal", ir.constant(file.text(node))),
    **dict.fromkeys(("array", "array_pattern"), _array),
    **dict.fromkeys(("object", "object_pattern"), _object),
    **dict.fromkeys(("spread_element", "rest_pattern"), _entry),
    **dict.fromkeys(_CHAINS, _chain),
    "new_expression": _new,
    "binary_expression": _binary,
    **dict.fromkeys(("unary_expression", "update_expression"), _unary),
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), _assignment),
    **dict.fromkeys(("assignment_pattern", "object_assignment_pattern"), _assignment),
    "ternary_expression": _ternary,
    "sequence_expression": lambda file, node: block_of(
        node, *(expression(file, one) for one in parts(node))
    ),
    "await_expression": lambda file, node: ir.Await(expression(file, parts(node)[0])),
    "yield_expression": _yield,
    "type_assertion": lambda file, node: expression(file, parts(node)[-1]),
    **dict.fromkeys(("arrow_function", "function_expression", "generator_function"), function),
    "method_definition": function,
    **dict.fromkeys(("jsx_element", "jsx_self_closing_element"), _element),
    "jsx_expression": lambda file, node: expression(file, next(iter(parts(node)), None)),
}


# Statements.


def declared_names(file: ParsedFile, statement: Node) -> list[str]:
    if statement.type in FUNCTION_DECLARATIONS:
        return [file.text(field(statement, "name"))]
    patterns = (field(one, "name") for one in parts(statement) if statement.type in DECLARATIONS)
    return [name for pattern in patterns for name in ir.names_in(expression(file, pattern))]


def _scope(file: ParsedFile, statements: list[Node]) -> tuple[tuple[str, ...], frozenset[str]]:
    """The names that are local to a block of these statements, and the constants among them."""
    declared = {
        name: one.children[0].type == "const"
        for one in statements
        if one.type != "variable_declaration"
        for name in declared_names(file, one)
    }
    return tuple(declared), frozenset(filter(declared.get, declared))


def _sequence(file: ParsedFile, at: Node, statements: list[Node], *, is_scope: bool) -> ir.Block:
    kept = [one for one in statements if one.type not in WITHOUT_EFFECT and not one.is_extra]
    kept.sort(key=lambda one: one.type not in FUNCTION_DECLARATIONS)
    body = tuple(statement(file, one) for one in kept)
    names, constants = _scope(file, kept if is_scope else [])
    return ir.Block(body, ir.Lines([line_of(at), *map(line_of, kept)]), names, constants)


def block(file: ParsedFile, node: Node) -> ir.Block:
    statements = parts(node) if node.type == "statement_block" else [node]
    return _sequence(file, node, statements, is_scope=True)


def _body(file: ParsedFile, node: Node) -> ir.Block:
    return block(file, field(node, "body") or node)


def statement(file: ParsedFile, node: Node) -> ir.Node:
    return _STATEMENTS.get(node.type, expression)(file, node)


def _declaration(file: ParsedFile, node: Node) -> ir.Node:
    if node.type in FUNCTION_DECLARATIONS:
        return ir.Assign(expression(file, field(node, "name")), function(file, node), declares=True)
    assignments = [
        ir.Assign(expression(file, field(one, "name")), expression(file, field(one, "value")), True)
        for one in parts(node)
        if node.type == "lexical_declaration" or field(one, "value")
    ]
    return assignments[0] if len(assignments) == 1 else block_of(node, *assignments)


def _if(file: ParsedFile, node: Node) -> ir.Node:
    alternative = parts(field(node, "alternative"))
    otherwise = block(file, alternative[0]) if alternative else block_of(node)
    then = block(file, field(node, "consequence") or node)
    return ir.If(expression(file, field(node, "condition")), then, otherwise)


def _for(file: ParsedFile, node: Node) -> ir.Node:
    start, test, step = (field(node, name) for name in ("initializer", "condition", "increment"))
    first = _sequence(file, node, [start] if start else [], is_scope=True)
    has_test = test is not None and test.type != "empty_statement"
    condition = statement(file, test) if test and has_test else ir.constant(True)
    loop = ir.While(condition, _body(file, node), step and expression(file, step))
    lines = ir.Lines([*first.lines, line_of(node)])
    return ir.Block((*first.body, loop), lines, first.names, first.constants)


def _for_each(file: ParsedFile, node: Node) -> ir.Node:
    target, source = (expression(file, field(node, side)) for side in ("left", "right"))
    if file.text(field(node, "operator")) == "in":
        source = operation("keys", source)
    names = tuple(ir.names_in(target)) if field(node, "kind") else ()
    return ir.For(target, source, _body(file, node), names=names)


def _while(file: ParsedFile, node: Node) -> ir.Node:
    test = expression(file, field(node, "condition"))
    return ir.While(test, _body(file, node), tests_first=node.type == "while_statement")


def _switch(file: ParsedFile, node: Node) -> ir.Node:
    clauses = parts(field(node, "body"))
    bodies = [clause.children_by_field_name("body") for clause in clauses]
    tests = (field(clause, "value") for clause in clauses)
    cases = tuple(
        ir.Case(test and expression(file, test), _sequence(file, clause, body, is_scope=False))
        for clause, test, body in zip(clauses, tests, bodies, strict=True)
    )
    whole = block_of(node, ir.Switch(expression(file, field(node, "value")), cases))
    return ir.Block(
        whole.body, whole.lines, *_scope(file, [one for body in bodies for one in body])
    )


def _try(file: ParsedFile, node: Node) -> ir.Node:
    handlers = []
    if clause := field(node, "handler"):
        pattern = field(clause, "parameter")
        target = pattern and expression(file, pattern)
        handlers.append(ir.Handler(None, target, _body(file, clause), tuple(ir.names_in(target))))
    final = field(node, "finalizer")
    return ir.Try(_body(file, node), tuple(handlers), final=final and _body(file, final))


def _jump(file: ParsedFile, node: Node) -> ir.Node:
    if child_of_type(node, "statement_identifier"):
        return unsupported(file, node)
    return ir.Break() if node.type == "break_statement" else ir.Continue()


def _operand(file: ParsedFile, node: Node) -> ir.Node:
    return expression(file, next(iter(parts(node)), None))


_STATEMENTS: dict[str, Callable[[ParsedFile, Node], ir.Node]] = {
    "expression_statement": _operand,
    **dict.fromkeys(DECLARATIONS | FUNCTION_DECLARATIONS, _declaration),
    "statement_block": block,
    "if_statement": _if,
    "for_statement": _for,
    "for_in_statement": _for_each,
    **dict.fromkeys(("while_statement", "do_statement"), _while),
    "switch_statement": _switch,
    "try_statement": _try,
    "labeled_statement": _body,
    "return_statement": lambda file, node: ir.Return(_operand(file, node)),
    "throw_statement": lambda file, node: ir.Raise(_operand(file, node)),
    **dict.fromkeys(("break_statement", "continue_statement"), _jump),
    "debugger_statement": lambda file, node: ir.Call(ir.Name("debugger"), (), for_effect=True),
}
