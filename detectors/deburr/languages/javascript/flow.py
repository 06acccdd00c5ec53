"""What ends the flow of control in JavaScript, and what can be deleted after that."""

from tree_sitter import Node

from deburr.core.source import words_in
from deburr.languages.common.nodes import descendants, field, parts, text
from deburr.languages.javascript.nodes import (
    FUNCTION_DECLARATIONS,
    FUNCTIONS,
    bound_names,
    declarators,
)
from deburr.languages.spec import Exit

_JUMPS = {f"{word}_statement": word for word in ("return", "throw", "break", "continue")}
# These are in force wherever they stand in their block.
_HOISTED = FUNCTION_DECLARATIONS | {
    *("interface_declaration", "type_alias_declaration", "enum_declaration"),
    *("function_signature", "class_declaration"),
}


def exit_of(statement: Node) -> Exit | None:
    if word := _JUMPS.get(statement.type):
        return Exit(f"`{word}`", doubtful=word == "return" and not parts(statement))
    if statement.type == "if_statement" and _always_leaves(statement):
        return Exit("an `if` whose branches all leave")
    return None


def _always_leaves(statement: Node) -> bool:
    stack: list[Node | None] = [statement]
    while stack:
        node = stack.pop()
        if node and node.type == "if_statement":
            stack += [field(node, "consequence"), field(node, "alternative")]
        elif node and node.type in ("statement_block", "else_clause") and parts(node):
            stack.append(parts(node)[-1])
        elif node is None or node.type not in _JUMPS:
            return False
    return True


def removable_after(end: Node, statements: list[Node]) -> list[Node]:
    run: list[Node] = []
    for statement in statements:
        inside = descendants(statement, FUNCTIONS)
        if statement.type in _HOISTED or any(n.type == "variable_declaration" for n in inside):
            break
        run.append(statement)
    idle = all(statement.type in ("break_statement", "empty_statement") for statement in run)
    return [] if idle or _declares_for_others(run) else run


def _declares_for_others(run: list[Node]) -> bool:
    declared = (bound_names(field(d, "name")) for node in run for d in declarators(node))
    names = {text(name) for some in declared for name in some}
    block = run[0].parent
    if block and block.type != "statement_block":
        block = block.parent
    others = (node for node in parts(block) if node not in run) if names else ()
    return any(not names.isdisjoint(words_in(text(node))) for node in others)
