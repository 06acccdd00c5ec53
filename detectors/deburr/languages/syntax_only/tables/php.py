"""PHP."""

import re
from functools import cache

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind, Style
from deburr.core.zone import Zone
from deburr.languages.common.nodes import field, text
from deburr.languages.surface.table import Branches, Surface, handler_by_field, kinds
from deburr.languages.syntax_only.nodes import (
    LOOSE_OPERATOR,
    SAYS_UNWRITTEN,
    required_in_field,
)
from deburr.languages.syntax_only.table import Flow, Locals, Table


@cache
def _grammar() -> Language:
    import tree_sitter_php

    return Language(tree_sitter_php.language_php())


def _has_markup(statement: Node | None) -> bool:
    """The grammar puts a page's text among no block's statements."""
    return "?>" in text(statement)


def _branches(choice: Node) -> Branches | None:
    condition, then = field(choice, "condition"), field(choice, "body")
    if condition is None or then is None or re.search(LOOSE_OPERATOR, text(condition)):
        return None
    if _has_markup(choice):
        return None
    return Branches(condition, then, field(choice, "alternative"))


_SURFACE = Surface(
    grammar=_grammar,
    types=kinds("class_declaration trait_declaration interface_declaration enum_declaration"),
    functions=kinds("function_definition method_declaration"),
    namespaces=kinds("namespace_definition"),
    blocks=kinds("compound_statement colon_block else_clause"),
    debugger_words=(r"dd\(", "xdebug_break", r"Psy\\sh"),
    debugger=r"\\?(?:dd\(.*\)|xdebug_break\(\))|eval\(\\?Psy\\sh\(\)\)",
    code_frames=("<?php %s", "<?php class A {\n%s\n}"),
    conditionals=kinds("if_statement conditional_expression"),
    branches_of=_branches,
    as_boolean="(bool) (%s)",
    scoped="(?!)",
    handlers=kinds("catch_clause"),
    handler_of=lambda node: None if _has_markup(node.parent) else handler_by_field(node),
    catches_all=r"catch ?\( ?\\?(?:Exception|Throwable)(?: \$(?!ignor)\w+)? ?\)",
    private=r"\Aprivate\b",
    parameter=r"[^=&]*(\$\w+)",
    test=r"function test[A-Z_]|#\[Test\]",
    assertion=r"markTest|willReturn",
    unwritten=r"throw new \\?\w+\(" + SAYS_UNWRITTEN,
    styles={
        NameKind.FUNCTION: (Style.SNAKE, Style.CAMEL),
        NameKind.METHOD: (Style.CAMEL,),
        NameKind.TYPE: (Style.PASCAL,),
    },
    inherits=r"\b(?:extends|implements|trait)\b",
    # Before namespaces, a class had its package in its name.
    imposed_names=r"__\w+|[A-Z]\w*_[A-Z]\w*|(?:stream|dir|url)_\w+",
)

TABLE = Table(
    surface=_SURFACE,
    exact=True,
    zones={
        Zone.GENERATED: r"(?:^|/)(?:var/cache|bootstrap/cache|storage/framework)/|_ide_helper",
        Zone.VENDORED: r"(?:^|/)wp-(?:admin|includes)/",
        Zone.TEST: r"(?:Test|Cest)\.php$",
    },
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
