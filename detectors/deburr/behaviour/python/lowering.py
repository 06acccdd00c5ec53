"""Lowers Python's statements and files to the IR."""

from collections.abc import Callable, Iterator
from functools import reduce

from msgspec.structs import replace
from tree_sitter import Node

from deburr.behaviour import ir
from deburr.behaviour.modules import Definition, Module, block_of, line_of, operation
from deburr.behaviour.python.expressions import (
    expression,
    function_of,
    mangled,
    target,
    unsupported,
)
from deburr.core.facts import EVERYTHING
from deburr.languages.common.nodes import child_of_type, descendants, field
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.python.imports import is_type_checking, read_imports
from deburr.languages.python.nodes import IMPORTS, is_string_statement, parts, text, undecorated

_WITHOUT_EFFECT = frozenset(
    {"pass_statement", "global_statement", "nonlocal_statement", "future_import_statement"}
)
_DEFINITIONS = frozenset({"function_definition", "class_definition", "assignment"})
_SUBJECT = "<subject>"


def lower(path: str, file: ParsedFile) -> Module:
    future = (node for node in parts(file.root) if node.type == "future_import_statement")
    module = Module(path, evaluates_annotations=not any("annotations" in text(n) for n in future))
    for node in _with_effect(file.root):
        if node.type in IMPORTS:
            _import_into(module, node)
        elif not is_type_checking(node) and not _define(module, node, ""):
            _add_statement(module, node)
    if b"global" in file.data:
        module.reassigned |= _declared(file.root, "global_statement")
    return module


def _with_effect(block: Node | None) -> Iterator[Node]:
    for node in parts(block):
        if node.type not in _WITHOUT_EFFECT and not is_string_statement(node):
            yield node


def _imports(statement: Node) -> Iterator[tuple[str, ir.Import]]:
    for found, _ in read_imports(statement, local=False):
        yield found.name, ir.Import(found.bound_module or found.module, found.member)


def _import_into(module: Module, statement: Node) -> None:
    for name, imported in _imports(statement):
        if name == EVERYTHING:
            module.stars.append(imported.module)
        else:
            module.imports[name] = imported


def _add_statement(module: Module, node: Node) -> None:
    lowered = _statement(node)
    module.statements.append((lowered, line_of(node)))
    module.reassigned |= ir.assigned_names(lowered)
    # An import in a `try` or an `if` is the same as a plain one, whenever it succeeds.
    for part in ir.walk(lowered, into_functions=False):
        match part:
            case ir.Assign(ir.Name(name), ir.Import() as imported) if (
                name not in module.definitions
            ):
                module.imports[name] = imported


def _define(module: Module, statement: Node, owner: str) -> bool:
    """Returns whether the statement is a definition."""
    node = undecorated(statement)
    if node.type == "expression_statement":
        node = node.children[0]
    name = field(node, "name") or field(node, "left")
    if node.type not in _DEFINITIONS or name is None or name.type != "identifier":
        return False
    symbol = f"{owner}.{mangled(name)}" if owner else text(name)
    if node.type == "assignment":
        if field(node, "right") is None:
            return True
        if symbol in module.definitions or symbol in module.imports or _is_chained(node):
            return False
    lowered = (
        _value(module, statement, symbol)
        if node.type != "assignment"
        else expression(field(node, "right"))
    )
    is_private = text(name).startswith("_") and not text(name).endswith("__")
    module.define(Definition(module.path, symbol, lowered, line_of(node), is_private=is_private))
    return True


def _value(module: Module, statement: Node, symbol: str) -> ir.Node:
    if undecorated(statement).type == "function_definition":
        return _function(statement)
    return unsupported(statement) if "." in symbol else _class(module, statement, symbol)


def _is_chained(assignment: Node) -> bool:
    value = field(assignment, "right")
    return value is not None and value.type == "assignment"


def _class(module: Module, statement: Node, name: str) -> ir.Class:
    node, fields = undecorated(statement), []
    for member in _with_effect(field(node, "body")):
        first = member.children[0]
        if first.type == "assignment" and (annotation := field(first, "type")):
            fields.append((text(field(first, "left")), "".join(text(annotation).split())))
        if not _define(module, member, name):
            module.define(Definition(module.path, f"{name}.<body>", unsupported(member), 0))
    bases = tuple(map(expression, parts(field(node, "superclasses"))))
    return ir.Class(bases, _decorators(statement), tuple(fields))


def _decorators(statement: Node) -> tuple[ir.Node, ...]:
    return tuple(expression(parts(one)[0]) for one in parts(statement) if one.type == "decorator")


def _declared(node: Node, *kinds: str) -> set[str]:
    statements = (inner for inner in descendants(node) if inner.type in kinds)
    return {text(name) for statement in statements for name in parts(statement)}


def _function(statement: Node) -> ir.Function:
    node = undecorated(statement)
    function = function_of(node, _block(field(node, "body") or node), _outer_names(node))
    decorators, first = _decorators(statement), parts(field(node, "body"))[:1]
    docstring = [text(one) for one in first if decorators and is_string_statement(one)]
    return replace(
        function,
        decorators=decorators,
        returns="".join(text(field(node, "return_type")).split()),
        docstring=" ".join("".join(docstring).split()),
    )


def _outer_names(function: Node) -> set[str]:
    """The names that the function itself declares `global` or `nonlocal`."""
    names: set[str] = set()
    waiting = parts(field(function, "body"))
    for node in waiting:
        if node.type in ("global_statement", "nonlocal_statement"):
            names.update(map(text, parts(node)))
        elif node.type == "block" or node.type.endswith(("_clause", "_statement")):
            waiting += parts(node)
    return names


def _block(node: Node) -> ir.Block:
    statements = list(_with_effect(node))
    lines = ir.Lines([line_of(node), *map(line_of, statements)])
    return ir.Block(tuple(map(_statement, statements)), lines)


def _body(clause: Node | None) -> ir.Block | None:
    block = child_of_type(clause, "block")
    return _block(block) if block else None


def _statement(node: Node) -> ir.Node:
    lower_statement = _STATEMENTS.get(undecorated(node).type)
    return lower_statement(node) if lower_statement else unsupported(node)


def _if(node: Node) -> ir.Node:
    clauses = [node, *node.children_by_field_name("alternative")]
    result = _body(clauses.pop()) if clauses[-1].type == "else_clause" else None
    for clause in reversed(clauses):
        test, empty = expression(field(clause, "condition")), block_of(clause)
        result = block_of(clause, ir.If(test, _body(clause) or empty, result or empty))
    assert result is not None
    return result.body[0]


def _for(node: Node) -> ir.Node:
    bound, iterable = target(field(node, "left")), expression(field(node, "right"))
    return ir.For(bound, iterable, _body(node) or block_of(node), _body(field(node, "alternative")))


def _while(node: Node) -> ir.Node:
    test, otherwise = expression(field(node, "condition")), _body(field(node, "alternative"))
    return ir.While(test, _body(node) or block_of(node), otherwise=otherwise)


def _aliased(node: Node | None) -> tuple[ir.Node, ir.Node | None]:
    """The two sides of `value as name`."""
    while node and node.type == "parenthesized_expression":
        node = parts(node)[0]
    if node and node.type == "as_pattern":
        return expression(parts(node)[0]), target(field(node, "alias"))
    return expression(node), None


def _try(node: Node) -> ir.Node:
    clauses = [one for one in parts(node) if one.type.startswith("except")]
    if any(child.type == "*" for clause in clauses for child in clause.children):
        return unsupported(node)
    return ir.Try(
        _body(node) or block_of(node),
        tuple(
            ir.Handler(*_aliased(field(clause, "value")), _body(clause) or block_of(clause))
            for clause in clauses
        ),
        _body(child_of_type(node, "else_clause")),
        _body(child_of_type(node, "finally_clause")),
    )


def _with(node: Node) -> ir.Node:
    result = _body(node) or block_of(node)
    for item in reversed(parts(child_of_type(node, "with_clause"))):
        manager, bound = _aliased(field(item, "value"))
        result = block_of(item, ir.With(manager, bound, result, node.children[0].type == "async"))
    return result.body[0]


def _match(node: Node) -> ir.Node:
    """A chain of `if`, when each pattern is a value, a class with no arguments, or `_`."""
    result = block_of(node)
    for case in reversed(parts(field(node, "body"))):
        patterns = [one for one in parts(case) if one.type == "case_pattern"]
        test = _pattern_test(patterns[0]) if len(patterns) == 1 else unsupported(case)
        if guard := field(case, "guard"):
            test = ir.Logical("and", test, block_of(guard, expression(parts(guard)[0])))
        body = _body(case) or block_of(case)
        result = body if test == ir.constant(True) else block_of(case, ir.If(test, body, result))
    subjects = node.children_by_field_name("subject")
    subject = expression(subjects[0]) if len(subjects) == 1 else unsupported(node)
    return block_of(node, ir.Assign(ir.Name(_SUBJECT), subject), result)


def _pattern_test(pattern: Node) -> ir.Node:
    subject, inner = ir.Name(_SUBJECT), parts(pattern)
    if text(pattern) == "_":
        return ir.constant(True)
    if pattern.type in ("case_pattern", "union_pattern") and "-" not in (
        c.type for c in pattern.children
    ):
        tests = map(_pattern_test, inner)
        return reduce(lambda left, right: ir.Logical("or", left, block_of(pattern, right)), tests)
    if pattern.type == "class_pattern" and len(inner) == 1:
        return ir.Call(ir.Name("isinstance"), (subject, _dotted(inner[0])))
    is_dotted = pattern.type == "dotted_name" and len(inner) > 1
    if pattern.type in ("string", "integer", "float", "true", "false", "none") or is_dotted:
        return operation("==", subject, _dotted(pattern) if is_dotted else expression(pattern))
    return unsupported(pattern)


def _dotted(node: Node) -> ir.Node:
    first, *rest = map(text, parts(node))
    result: ir.Node = ir.Name(first)
    for name in rest:
        result = ir.Attribute(result, name)
    return result


def _raise(node: Node) -> ir.Node:
    value, cause = next(iter(parts(node)), None), field(node, "cause")
    return ir.Raise(value and expression(value), cause and expression(cause))


def _assert(node: Node) -> ir.Node:
    test, *message = map(expression, parts(node))
    error = ir.Raise(ir.Call(ir.Name("AssertionError"), tuple(message)))
    return ir.If(test, block_of(node), block_of(node, error))


def _several(node: Node, statements: list[ir.Node]) -> ir.Node:
    return statements[0] if len(statements) == 1 else block_of(node, *statements)


def _delete(node: Node) -> ir.Node:
    deleted = target(parts(node)[0])
    targets = deleted.items if isinstance(deleted, ir.Sequence) else [deleted]
    return _several(node, [ir.Delete(one) for one in targets])


def _local_import(node: Node) -> ir.Node:
    return _several(node, [ir.Assign(ir.Name(name), found) for name, found in _imports(node)])


def _local_function(node: Node) -> ir.Node:
    return ir.Assign(expression(field(undecorated(node), "name")), _function(node))


_STATEMENTS: dict[str, Callable[[Node], ir.Node]] = {
    "expression_statement": lambda node: _several(node, list(map(expression, parts(node)))),
    "return_statement": lambda node: ir.Return(expression(next(iter(parts(node)), None))),
    "if_statement": _if,
    "for_statement": _for,
    "while_statement": _while,
    "try_statement": _try,
    "with_statement": _with,
    "match_statement": _match,
    "raise_statement": _raise,
    "assert_statement": _assert,
    "delete_statement": _delete,
    "break_statement": lambda node: ir.Break(),
    "continue_statement": lambda node: ir.Continue(),
    "function_definition": _local_function,
    **dict.fromkeys(IMPORTS, _local_import),
}
