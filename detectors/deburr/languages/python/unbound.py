"""Reads of a name that its scope binds, at a point where it has no value."""

from collections.abc import Iterator

from tree_sitter import Node

from deburr.core.span import Span
from deburr.core.wording import word_set
from deburr.languages.common.nodes import ancestors, descendants, field, place_of, span
from deburr.languages.python.nodes import IMPORTS, text
from deburr.languages.python.scopes import PythonScope

_CLOSURES = word_set("lambda function_definition")
_INNER_SCOPES = _CLOSURES | word_set("""
    class_definition list_comprehension set_comprehension dictionary_comprehension
    generator_expression
""")
_LOOPS = word_set("for_statement while_statement")
# An annotation need not be evaluated.
_NOT_EVALUATED = IMPORTS | word_set("type type_alias_statement")
_NO_VARIABLES = word_set("attribute.attribute keyword_argument.name")
_BINDS = word_set("""
    assignment.left for_statement.left for_in_clause.left pattern_list tuple_pattern parameters
    lambda_parameters default_parameter.name typed_default_parameter.name typed_parameter
    named_expression.name as_pattern_target function_definition.name class_definition.name
""")
# These call a function before they return.
_CALL_AT_ONCE = word_set("sorted sort min max map filter any all sub run_in_executor to_thread")


def _occurrences(code: Node, name: str, stop_at: frozenset[str]) -> list[Node]:
    found = (one for one in descendants(code, stop_at) if one.type == "identifier")
    named = (one for one in found if text(one) == name and place_of(one) not in _NO_VARIABLES)
    return sorted(named, key=span)


def early_read(code: Node, name: str, bound_at: int) -> Span | None:
    """The first read in this code that runs before the name's first binding."""
    for node in _occurrences(code, name, _INNER_SCOPES | _NOT_EVALUATED):
        if place_of(node) in _BINDS and place_of(node) != "assignment.left":
            return None
        if node.start_byte < bound_at and place_of(node) not in _BINDS:
            may_run_later = any(_may_run_after(outer, bound_at) for outer in ancestors(node))
            return None if may_run_later else span(node)
    return None


def _may_run_after(outer: Node, bound_at: int) -> bool:
    """Or never, or with its error expected."""
    if outer.type in _LOOPS:
        return bound_at <= outer.end_byte
    if outer.type == "try_statement":
        return "NameError" in text(outer) or "UnboundLocalError" in text(outer)
    return "TYPE_CHECKING" in text(field(outer, "condition"))


def unbound_in(scope: PythonScope) -> Iterator[Span]:
    body = field(scope.node, "body") if scope.node else None
    if body is None or scope.reads_all:
        return
    for name, bound_at in scope.read_before_binding.items():
        if name not in scope.globals | scope.nonlocals:
            yield from filter(None, [early_read(body, name, bound_at)])
    for name in scope.error_names:
        yield from _late_read_of_error(scope.node or body, name)


def _late_read_of_error(function: Node, name: str) -> Iterator[Span]:
    """Python unbinds the name of an error when its `except` clause ends."""
    uses = _occurrences(function, name, frozenset())
    # There the name is bound anew, or is part of a module's path.
    if any(outer.type in IMPORTS for one in uses for outer in ancestors(one)):
        return
    bindings = [one for one in uses if place_of(one) in _BINDS]
    clauses = [list(ancestors(one))[2] for one in bindings]
    if all(clause.type == "except_clause" for clause in clauses):
        for node in uses:
            clause = next((one for one in clauses if span(one).contains(span(node))), None)
            if node not in bindings and (clause is None or _runs_after(clause, node)):
                yield span(node)
                return


def _runs_after(clause: Node, use: Node) -> bool:
    """Whether the use is in a closure that outlives the clause."""
    inside = [one for one in ancestors(use) if one.start_byte > clause.start_byte]
    for closure in (one for one in inside if one.type in _CLOSURES):
        if not span(field(closure, "body") or closure).contains(span(use)):
            continue
        name = text(field(closure, "name"))
        values = _occurrences(clause, name, frozenset()) if name else [closure]
        if any(map(_is_kept, values)):
            return True
    return False


def _is_kept(function: Node) -> bool:
    if place_of(function) in ("call.function", "function_definition.name"):
        return False
    for outer in ancestors(function):
        callee = text(field(outer, "function")).rpartition(".")[2]
        if outer.type == "await" or callee in _CALL_AT_ONCE:
            return False
        if outer.type.endswith("statement"):
            break
    return True
