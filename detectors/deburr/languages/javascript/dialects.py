"""The three grammars, as the shared code sees them."""

import re
from dataclasses import replace
from functools import cache

from tree_sitter import Language, Node

from deburr.core.source import words_in
from deburr.languages.common.dialect import Dialect, Exit
from deburr.languages.common.nodes import descendants, field, parts, text
from deburr.languages.javascript import masking
from deburr.languages.javascript.markup import scripts_only
from deburr.languages.javascript.nodes import (
    FUNCTION_DECLARATIONS,
    FUNCTIONS,
    bound_names,
    declarators,
)
from deburr.languages.surface.javascript import script_surface

_JUMPS = {f"{word}_statement": word for word in ("return", "throw", "break", "continue")}
# These are in force wherever they stand in their block.
_HOISTED = FUNCTION_DECLARATIONS | {
    *("interface_declaration", "type_alias_declaration", "enum_declaration"),
    *("function_signature", "class_declaration"),
}
_NAMED_BY = {
    "variable_declarator": "name",
    "pair": "key",
    "public_field_definition": "name",
    "field_definition": "property",
}


@cache
def _javascript() -> Language:
    import tree_sitter_javascript

    return Language(tree_sitter_javascript.language())


@cache
def _typescript() -> Language:
    import tree_sitter_typescript

    return Language(tree_sitter_typescript.language_typescript())


@cache
def _tsx() -> Language:
    import tree_sitter_typescript

    return Language(tree_sitter_typescript.language_tsx())


def _function_name(function: Node) -> Node | None:
    if name := field(function, "name"):
        return name
    parent = function.parent
    return field(parent, _NAMED_BY[parent.type]) if parent and parent.type in _NAMED_BY else None


def _exit_of(statement: Node) -> Exit | None:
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


def _removable_after(statements: list[Node]) -> list[Node]:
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


JAVASCRIPT = Dialect(
    grammar=_javascript,
    surface=script_surface(_javascript),
    functions=FUNCTIONS,
    conditional="if_statement",
    branches=frozenset(
        {
            *("for_statement", "for_in_statement", "while_statement", "do_statement"),
            *("catch_clause", "ternary_expression"),
        }
    ),
    switches=frozenset({"switch_statement"}),
    blocks=frozenset({"statement_block", "switch_case", "switch_default"}),
    method_lists=frozenset({"class_body"}),
    imports=frozenset({"import_statement"}),
    function_name=_function_name,
    exit_of=_exit_of,
    removable_after=_removable_after,
    code_of=masking.with_jsx,
    keeps_unused=re.compile(
        r"no-unused-(?:vars|imports)|noUnused|@ts-(?:ignore|expect-error)"
        r"|lint-disable(?:-next)?-line\s*(?:$|\*/|--)"
    ),
)
TYPESCRIPT = replace(
    JAVASCRIPT, grammar=_typescript, surface=script_surface(_typescript), code_of=masking.typescript
)
TSX = replace(TYPESCRIPT, grammar=_tsx, surface=script_surface(_tsx), code_of=masking.tsx)
COMPONENT = replace(TYPESCRIPT, code_of=scripts_only)
