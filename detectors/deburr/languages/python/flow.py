"""Which statements control can never get past."""

import re

from tree_sitter import Node

from deburr.languages.common.nodes import descendants, field
from deburr.languages.python.nodes import parts, text
from deburr.languages.spec import Exit

_JUMPS = {
    "return_statement": "`return`",
    "raise_statement": "`raise`",
    "break_statement": "`break`",
    "continue_statement": "`continue`",
}
_EXIT = re.compile(rb"(?:sys\.exit|os\._exit)\([^()]*\)")
_OWN_FLOW = frozenset({"function_definition", "class_definition", "lambda"})
_LOOPS = frozenset({"for_statement", "while_statement"})
# These change the meaning of the function around them, whether or not they run.
_DECLARATIVE = frozenset({"yield", "global_statement", "nonlocal_statement"})


def exit_of(statement: Node) -> Exit | None:
    if statement.type == "expression_statement":
        ends_process = _EXIT.fullmatch(statement.text or b"")
        return Exit("a call that ends the process", doubtful=True) if ends_process else None
    description = _dead_end(statement)
    return Exit(description) if description else None


def removable_after(end: Node, statements: list[Node]) -> list[Node]:
    # A test may stub out the call that ends the process, and the `return` is there for that.
    is_defensive = end.type == "expression_statement" and statements[0].type == "return_statement"
    return [] if is_defensive or _is_deliberate(statements) else statements


def _dead_end(node: Node) -> str:
    """Describes the statement if control never passes it, else "".

    A `with` is never one: its context manager may swallow an error.
    """
    kind = node.type
    if kind == "if_statement":
        complete = node.named_child_count > 2 and parts(node)[-1].type == "else_clause"
        ends = complete and all(
            map(_body_ends, [node, *node.children_by_field_name("alternative")])
        )
        return "an `if` that exits on every branch" if ends else ""
    if kind == "try_statement":
        return "a `try` that exits on every path" if _try_ends(node) else ""
    if kind == "while_statement":
        endless = text(field(node, "condition")) in ("True", "1") and not _breaks(node)
        return "a loop that never breaks" if endless else ""
    if kind == "match_statement":
        cases = parts(field(node, "body"))
        ends = bool(cases) and _catches_all(cases[-1]) and all(map(_body_ends, cases))
        return "a `match` that exits in every case" if ends else ""
    return _JUMPS.get(kind, "")


def _is_deliberate(statements: list[Node]) -> bool:
    """Whether unreachable statements are a guard, or shape the function that holds them."""
    first = statements[0]
    if len(statements) == 1 and (
        first.type in ("raise_statement", "assert_statement") or "assert_never(" in text(first)
    ):
        return True
    return any(
        node.type in _DECLARATIVE
        for statement in statements
        for node in descendants(statement, _OWN_FLOW)
    )


def _body_ends(clause: Node) -> bool:
    body = next((child for child in clause.named_children if child.type == "block"), None)
    statements = parts(body)
    return bool(statements) and bool(_dead_end(statements[-1]))


def _try_ends(node: Node) -> bool:
    clauses = parts(node)[1:]
    if any(_body_ends(clause) for clause in clauses if clause.type == "finally_clause"):
        return True
    success = [node, *(clause for clause in clauses if clause.type == "else_clause")]
    handlers = [clause for clause in clauses if clause.type.startswith("except")]
    return any(map(_body_ends, success)) and all(map(_body_ends, handlers))


def _catches_all(case: Node) -> bool:
    pattern, *rest = parts(case) or [case]
    name = text(pattern)
    return len(rest) == 1 and name.isidentifier() and name not in ("None", "True", "False")


def _breaks(loop: Node) -> bool:
    stack = parts(field(loop, "body"))
    while stack:
        node = stack.pop()
        if node.type == "break_statement":
            return True
        if node.type in _LOOPS:
            # A `break` in an inner loop's `else` belongs to the outer one.
            stack += node.children_by_field_name("alternative")
        elif node.type not in _OWN_FLOW and node.type != "expression_statement":
            stack += node.named_children
    return False
