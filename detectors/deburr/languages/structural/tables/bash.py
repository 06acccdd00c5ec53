"""Bash."""

from functools import cache

from tree_sitter import Language

from deburr.languages.structural.table import Flow, Table, kinds


@cache
def _grammar() -> Language:
    import tree_sitter_bash

    return Language(tree_sitter_bash.language())


TABLE = Table(
    grammar=_grammar,
    functions=kinds("function_definition"),
    private=r"^(?:function\s+)?_",
    redefines=True,
    conditionals=kinds("if_statement"),
    continuations=kinds("elif_clause"),
    branches=kinds("for_statement c_style_for_statement while_statement case_statement"),
    binaries=kinds("list binary_expression"),
    flow=Flow(
        # Not the top level: what follows its `exit` may be notes, or an archive.
        blocks=kinds("compound_statement do_group if_statement elif_clause else_clause case_item"),
        exits=kinds("command"),
        jumps=r"return(?:\s|$)",
        # Outside a loop the first two do nothing.
        stops=r"(?:break|continue|exit)(?:\s|$)",
        landings=kinds("elif_clause else_clause"),
    ),
)
