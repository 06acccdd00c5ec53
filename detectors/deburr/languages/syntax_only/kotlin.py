"""Kotlin."""

import re

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.languages.common.nodes import (
    HandlerParts,
    branches_in_order,
    child_of_type,
    count_required,
    name_or_keyword,
    node_types,
    parts,
)
from deburr.languages.common.parsing import blanked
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

_CONSTRUCTOR_BELOW = re.compile(
    rb"(\bclass \w+(?:<[^\n]*>)?)(\r?\n)"
    rb"(\s*(?:@\w+\s+)*(?:(?:private|internal|protected|public) )?constructor)\("
)


def _constructor_raised(data: bytes) -> bytes:
    """The grammar wants a primary constructor on the line of its class."""
    return _CONSTRUCTOR_BELOW.sub(lambda m: m[1] + b"(" + m[2] + blanked(m[3]), data)


def _parameters(function: Node) -> int:
    return count_required(parts(child_of_type(function, "function_value_parameters")), "parameter")


def _iterates(closure: Node) -> bool:
    call = closure.parent and closure.parent.parent
    callee = call.children[0].text if call else None
    return (callee or b"").endswith((b"forEach", b"forEachIndexed"))


KOTLIN = Language(
    name="kotlin",
    family="kotlin",
    suffixes=(".kt", ".kts"),
    grammar=Grammar(
        package="tree_sitter_kotlin",
        preprocessors=(_constructor_raised,),
    ),
    nodes=NodeRoles(
        functions=node_types(
            "function_declaration secondary_constructor anonymous_initializer getter setter"
        ),
        closures=node_types("lambda_literal anonymous_function"),
        types=node_types("class_declaration object_declaration"),
        namespaces=node_types("companion_object"),
        blocks=node_types("block function_body"),
        conditionals=node_types("if_expression"),
        branches=node_types(
            "for_statement while_statement do_while_statement when_expression catch_block"
        ),
        member_accesses=node_types("navigation_expression"),
        imports=node_types("import package_header"),
        name_of=name_or_keyword,
        body_of=lambda node: child_of_type(
            node, "function_body", "block", "class_body", "enum_class_body"
        ),
        parameters_of=lambda node: child_of_type(node, "function_value_parameters"),
        required_parameters=_parameters,
        branches_of=branches_in_order,
        handler_of=lambda node: HandlerParts(
            child_of_type(node, "block"), child_of_type(node.parent, "block")
        ),
        iterates=_iterates,
        query="""
            (catch_block) @handler
            (property_declaration
              (variable_declaration (identifier) @variable .) "="
              (#match? @variable "^[a-z].*_."))
        """,
    ),
    comments=CommentSyntax(
        code_line=r"import [\w.*]+|va[lr] \w+.* = .*|@[A-Z]\w*(?:\(.*)?",
        code_templates=("fun f() {\n%s\n}\n", "%s\n", "class A {\n%s\n}\n"),
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("block lambda_literal"),
        exits=node_types("return_expression throw_expression identifier"),
        jumps=r"(?:return|throw|break|continue)\b",
        last_is_value=True,
    ),
    idioms=Idioms(
        block_scoped=r"(?:va[lr]|fun|class)\b",
        debugger_words=("waitForDebugger",),
        debugger=r"(?:android\.os\.)?Debug\.waitForDebugger\(\)",
        catches_all=r"catch ?\((?!ignor|expected)\w+ ?: ?(?:Exception|Throwable)\)",
        finalizer="close|finalize",
        # One with a receiver, or with a lambda for a body, is more than a second name.
        private=r"\Aprivate (?:suspend )?fun \w+\(",
        # A composable's parameters are its properties.
        overrides=r"\b(?:override|actual)\b|@Composable",
        parameter=r"(\w+) ?:.*",
        not_implemented=r"TODO\(.*|throw NotImplementedError\(.*",
        test=r"@(?:Parameterized|Repeated)?Test\b(?!\s*\([^)]*(?:expected|timeout))",
        assertion=r"\b(?:is[A-Z]\w*|require\w*|error|\w*[vV]erify\w*) ?[({]",
    ),
    naming=Naming(
        styles={
            **CAMEL_CASE,
            # A factory or a composable is named as a type is.
            NameKind.FUNCTION: (Style.CAMEL, Style.PASCAL),
            NameKind.METHOD: (Style.CAMEL, Style.PASCAL),
        },
        imposed=r"\b(?:override|external|actual|expect)\b|@(?!Composable|Suppress|Jvm|Deprecated)",
        spares_fields=True,
    ),
    module_system=standalone_files(zone_finder(JVM)),
    locals=Locals(
        declarations=node_types("property_declaration"),
        # A declared type may be what the call infers its own from.
        pattern=r"va[lr] (?P<name>\w+)(?:: [\w.?]+(?= = [^(]*$))? =\s*(?P<value>.*)",
        calls=node_types("call_expression"),
    ),
)
