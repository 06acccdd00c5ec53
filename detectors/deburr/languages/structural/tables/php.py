"""PHP."""

from functools import cache

from tree_sitter import Language

from deburr.languages.structural.nodes import required_in_field
from deburr.languages.structural.table import Flow, Locals, Table, kinds
from deburr.schema.zone import Zone


@cache
def _grammar() -> Language:
    import tree_sitter_php

    return Language(tree_sitter_php.language_php())


TABLE = Table(
    grammar=_grammar,
    exact=True,
    zones={
        Zone.GENERATED: r"(?:^|/)(?:var/cache|bootstrap/cache|storage/framework)/|_ide_helper",
        Zone.VENDORED: r"(?:^|/)wp-(?:admin|includes)/",
        Zone.TEST: r"(?:Test|Cest)\.php$",
    },
    classes=kinds("class_declaration trait_declaration interface_declaration enum_declaration"),
    functions=kinds("function_definition method_declaration"),
    closures=kinds("anonymous_function arrow_function"),
    parameters=required_in_field("simple_parameter"),
    overrides=r"#\[\\?Override\b",
    conditionals=kinds("if_statement"),
    continuations=kinds("else_if_clause"),
    branches=kinds(
        """for_statement foreach_statement while_statement do_statement switch_statement
        match_expression catch_clause conditional_expression"""
    ),
    flow=Flow(
        blocks=kinds("compound_statement colon_block case_statement default_statement"),
        exits=kinds(
            """return_statement break_statement continue_statement goto_statement exit_statement
            expression_statement"""
        ),
        jumps=r"(?:return|break|continue|goto|throw)\b",
        stops=r"(?:exit|die)\s*[(;]",
        landings=kinds(
            """named_label_statement function_definition class_declaration interface_declaration
            trait_declaration enum_declaration text_interpolation"""
        ),
        deliberate=r".*(?:\byield\b|\?>)",
    ),
    locals=Locals(
        kinds=kinds("expression_statement"),
        pattern=r"\$(?P<name>[a-z]\w*)\s*=\s*(?P<value>.*);",
        calls=kinds(
            """function_call_expression member_call_expression scoped_call_expression
            object_creation_expression"""
        ),
        # An included file sees the locals of the function that includes it.
        exposed=r"\b(?:(?:include|require)(?:_once)?|eval|compact|get_defined_vars)\b|\$[${]",
        holds=True,
    ),
)
