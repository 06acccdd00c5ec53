"""Scala."""

import re

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.languages.common.nodes import (
    HandlerParts,
    count_required,
    field,
    node_types,
    parts,
    text,
)
from deburr.languages.spec import (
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
    CAMEL_CASE,
)
from deburr.languages.syntax_only.zones import JVM, zone_finder


def _parameters(function: Node) -> int:
    """The compiler gives the implicit ones."""
    lists = function.children_by_field_name("parameters")
    given = (node for node in lists if not re.match(r"\(\s*(?:implicit|using)\b", text(node)))
    return sum(count_required(parts(node), "parameter") for node in given)


def _handler(case: Node) -> HandlerParts | None:
    clause = case.parent.parent if case.parent else None
    steps = [node for node in case.children_by_field_name("body") if node.is_named]
    if clause is None or clause.type != "catch_clause" or clause.parent is None or steps[1:]:
        return None
    # An `Option` tells its caller of the failure.
    if steps and steps[0].text == b"None":
        return None
    return HandlerParts(steps[0] if steps else None, field(clause.parent, "body"))


SCALA = Language(
    name="scala",
    family="scala",
    suffixes=(".scala", ".sc"),
    grammar=Grammar(
        package="tree_sitter_scala",
    ),
    nodes=NodeRoles(
        functions=node_types("function_definition"),
        closures=node_types("lambda_expression"),
        types=node_types("class_definition object_definition trait_definition enum_definition"),
        blocks=node_types("block indented_block"),
        conditionals=node_types("if_expression"),
        branches=node_types(
            "for_expression while_expression do_while_expression match_expression catch_clause"
        ),
        binaries=node_types("infix_expression"),
        member_accesses=node_types("field_expression"),
        imports=node_types("import_declaration package_clause"),
        required_parameters=_parameters,
        handler_of=_handler,
        query="""
            (case_clause) @handler
            (call_expression function: (call_expression function: (identifier) @_name)
              (#eq? @_name "test")) @test
            ([(val_definition pattern: (identifier) @variable . "=")
              (var_definition pattern: (identifier) @variable . "=")]
              (#match? @variable "^[a-z].*_[a-z]"))
        """,
    ),
    comments=CommentSyntax(
        code_line=r"import [\w.*{}, ]+|(?:va[lr]|def) \w+.* = .*",
        code_templates=("object A {\n%s\n}\n",),
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("block indented_block"),
        exits=node_types("return_expression throw_expression"),
        jumps=r"\w",
        jump_targets=node_types(
            "function_definition class_definition object_definition given_definition"
        ),
        last_is_value=True,
    ),
    idioms=Idioms(
        block_scoped=r"(?:va[lr]|def|lazy|implicit|given|import|class|object)\b",
        catches_all=r"case (?:NonFatal\(\w+\)|\w+(?: ?: ?(?:Exception|Throwable))?) =>",
        finalizer="close|finalize",
        private=r"\Aprivate def \w+\([^()]*\)[^(]*\Z",
        parameter=r"(\w+) ?:[^=]*",
        not_implemented=r"\?\?\?",
        test_call=r"""test\(".*"\) ?\{""",
        assertion=r"\bintercept|[tT]hrownBy|===|==>",
    ),
    naming=Naming(
        styles={
            **CAMEL_CASE,
            # One that stands for a constant or a type class is named as they are.
            NameKind.FUNCTION: (Style.CAMEL, Style.PASCAL),
            NameKind.METHOD: (Style.CAMEL, Style.PASCAL),
        },
        # An object may be named as a value is.
        imposed=r"\b(?:override|implicit|object)\b|@native",
        inherits=r"\bextends\b",
        spares_fields=True,
    ),
    module_system=standalone_files(zone_finder(JVM)),
    locals=Locals(
        declarations=node_types("val_definition var_definition"),
        pattern=r"va[lr] (?P<name>\w+) =\s*(?P<value>.*)",
        calls=node_types("call_expression"),
    ),
)
