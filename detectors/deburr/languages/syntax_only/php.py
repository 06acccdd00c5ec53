"""PHP."""

import re

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.core.zone import Zone
from deburr.languages.common.nodes import (
    Branches,
    field,
    handler_by_field,
    node_types,
    required_in_field,
    text,
)
from deburr.languages.spec import (
    NEVER,
    CommentSyntax,
    Flow,
    Grammar,
    Idioms,
    Language,
    Locals,
    Naming,
    NodeRoles,
)
from deburr.languages.syntax_only.module_system import standalone_files
from deburr.languages.syntax_only.patterns import (
    LOOSE_OPERATOR,
    SAYS_NOT_IMPLEMENTED,
)
from deburr.languages.syntax_only.zones import zone_finder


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


_ZONES = {
    Zone.GENERATED: r"(?:^|/)(?:var/cache|bootstrap/cache|storage/framework)/|_ide_helper",
    Zone.VENDORED: r"(?:^|/)wp-(?:admin|includes)/",
    Zone.TEST: r"(?:Test|Cest)\.php$",
}

PHP = Language(
    name="php",
    family="php",
    suffixes=(".php",),
    grammar=Grammar(
        package="tree_sitter_php",
        function="language_php",
        is_complete=True,
    ),
    nodes=NodeRoles(
        functions=node_types("function_definition method_declaration"),
        closures=node_types("anonymous_function arrow_function"),
        types=node_types(
            "class_declaration trait_declaration interface_declaration enum_declaration"
        ),
        namespaces=node_types("namespace_definition"),
        blocks=node_types("compound_statement colon_block else_clause"),
        conditionals=node_types("if_statement"),
        else_ifs=node_types("else_if_clause"),
        ternaries=node_types("conditional_expression"),
        branches=node_types("""
            for_statement foreach_statement while_statement do_statement switch_statement
            match_expression catch_clause
        """),
        calls=node_types("""
            object_creation_expression function_call_expression member_call_expression
            nullsafe_member_call_expression scoped_call_expression
        """),
        member_accesses=node_types("member_access_expression"),
        imports=node_types("namespace_use_declaration"),
        required_parameters=required_in_field("simple_parameter"),
        branches_of=_branches,
        handler_of=lambda node: None if _has_markup(node.parent) else handler_by_field(node),
        query="(catch_clause) @handler",
    ),
    comments=CommentSyntax(
        code_templates=("<?php %s", "<?php class A {\n%s\n}"),
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("compound_statement colon_block case_statement default_statement"),
        exits=node_types("""
            return_statement break_statement continue_statement goto_statement exit_statement
            expression_statement
        """),
        jumps=r"(?:return|break|continue|goto|throw)\b",
        stops=r"(?:exit|die)\s*[(;]",
        jump_targets=node_types("""
            named_label_statement function_definition class_declaration interface_declaration
            trait_declaration enum_declaration text_interpolation
        """),
        deliberate=r".*(?:\byield\b|\?>)",
    ),
    idioms=Idioms(
        block_scoped=NEVER,
        word=r"[\w\x80-\xff]+\(?|(?:\.|->)[\w\x80-\xff]+",
        debugger_words=(r"dd\(", "xdebug_break", r"Psy\\sh"),
        debugger=r"\\?(?:dd\(.*\)|xdebug_break\(\))|eval\(\\?Psy\\sh\(\)\)",
        as_boolean="(bool) (%s)",
        catches_all=r"catch ?\( ?\\?(?:Exception|Throwable)(?: \$(?!ignor)\w+)? ?\)",
        finalizer="__destruct",
        private=r"\Aprivate\b",
        overrides=r"#\[\\?Override\b",
        parameter=r"[^=&]*(\$\w+)",
        not_implemented=r"throw new \\?\w+\(" + SAYS_NOT_IMPLEMENTED,
        test=r"function test[A-Z_]|#\[Test\]",
        assertion=r"markTest|willReturn",
    ),
    naming=Naming(
        styles={
            NameKind.FUNCTION: (Style.SNAKE, Style.CAMEL),
            NameKind.METHOD: (Style.CAMEL,),
            NameKind.TYPE: (Style.PASCAL,),
        },
        inherits=r"\b(?:extends|implements|trait)\b",
        # Before namespaces, a class had its package in its name.
        imposed_names=r"__\w+|[A-Z]\w*_[A-Z]\w*|(?:stream|dir|url)_\w+",
    ),
    module_system=standalone_files(zone_finder(_ZONES)),
    locals=Locals(
        declarations=node_types("expression_statement"),
        pattern=r"\$(?P<name>[a-z]\w*)\s*=\s*(?P<value>.*);",
        calls=node_types("""
            function_call_expression member_call_expression scoped_call_expression
            object_creation_expression
        """),
        # An included file sees the locals of the function that includes it.
        reflection=r"\b(?:(?:include|require)(?:_once)?|eval|compact|get_defined_vars)\b|\$[${]",
        has_destructors=True,
    ),
)
