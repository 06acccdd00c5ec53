"""Kotlin."""

import re
from functools import cache

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind, Style
from deburr.languages.surface.table import Handler, Surface, kinds
from deburr.languages.syntax_only.nodes import (
    branches_in_order,
    child_of_kind,
    parts,
    required,
    usual_name,
)
from deburr.languages.syntax_only.styles import CAMEL_WORLD
from deburr.languages.syntax_only.table import Flow, Locals, Table
from deburr.languages.syntax_only.text import blanked
from deburr.languages.syntax_only.zones import JVM


@cache
def _grammar() -> Language:
    import tree_sitter_kotlin

    return Language(tree_sitter_kotlin.language())


_CONSTRUCTOR_BELOW = re.compile(
    rb"(\bclass \w+(?:<[^\n]*>)?)(\r?\n)"
    rb"(\s*(?:@\w+\s+)*(?:(?:private|internal|protected|public) )?constructor)\("
)


def _constructor_raised(data: bytes) -> bytes:
    """The grammar wants a primary constructor on the line of its class."""
    return _CONSTRUCTOR_BELOW.sub(lambda m: m[1] + b"(" + m[2] + blanked(m[3]), data)


def _parameters(function: Node) -> int:
    return required(parts(child_of_kind(function, "function_value_parameters")), "parameter")


def _iterates(closure: Node) -> bool:
    call = closure.parent and closure.parent.parent
    callee = call.children[0].text if call else None
    return (callee or b"").endswith((b"forEach", b"forEachIndexed"))


_SURFACE = Surface(
    grammar=_grammar,
    types=kinds("class_declaration object_declaration"),
    functions=kinds(
        "function_declaration secondary_constructor anonymous_initializer getter setter"
    ),
    namespaces=kinds("companion_object"),
    blocks=kinds("block function_body"),
    name_of=usual_name,
    body_of=lambda node: child_of_kind(
        node, "function_body", "block", "class_body", "enum_class_body"
    ),
    debugger_words=("waitForDebugger",),
    debugger=r"(?:android\.os\.)?Debug\.waitForDebugger\(\)",
    code_line=r"import [\w.*]+|va[lr] \w+.* = .*|@[A-Z]\w*(?:\(.*)?",
    code_frames=("fun f() {\n%s\n}\n", "%s\n", "class A {\n%s\n}\n"),
    conditionals=kinds("if_expression"),
    choice_words=("else",),
    branches_of=branches_in_order,
    scoped=r"(?:va[lr]|fun|class)\b",
    handlers=kinds("catch_block"),
    handler_of=lambda node: Handler(
        child_of_kind(node, "block"), child_of_kind(node.parent, "block")
    ),
    catches_all=r"catch ?\((?!ignor|expected)\w+ ?: ?(?:Exception|Throwable)\)",
    # One with a receiver, or with a lambda for a body, is more than a second name.
    private=r"\Aprivate (?:suspend )?fun \w+\(",
    parameters_of=lambda node: child_of_kind(node, "function_value_parameters"),
    parameter=r"(\w+) ?:.*",
    test=r"@(?:Parameterized|Repeated)?Test\b(?!\s*\([^)]*(?:expected|timeout))",
    assertion=r"\b(?:is[A-Z]\w*|require\w*|error|\w*[vV]erify\w*) ?[({]",
    unwritten=r"TODO\(.*|throw NotImplementedError\(.*",
    styles={
        **CAMEL_WORLD,
        # A factory or a composable is named as a type is.
        NameKind.FUNCTION: (Style.CAMEL, Style.PASCAL),
        NameKind.METHOD: (Style.CAMEL, Style.PASCAL),
    },
    imposed=r"\b(?:override|external|actual|expect)\b|@(?!Composable|Suppress|Jvm|Deprecated)",
    declarations=((NameKind.VARIABLE, r"va[lr] ([a-z]\w*_\w+) = "),),
    locals_only=True,
)

TABLE = Table(
    surface=_SURFACE,
    readings=(_constructor_raised,),
    zones=JVM,
    closures=kinds("lambda_literal anonymous_function"),
    parameters=_parameters,
    # A composable's parameters are its properties.
    overrides=r"\b(?:override|actual)\b|@Composable",
    conditionals=kinds("if_expression"),
    branches=kinds("for_statement while_statement do_while_statement when_expression catch_block"),
    iterates=_iterates,
    flow=Flow(
        blocks=kinds("block lambda_literal"),
        exits=kinds("return_expression throw_expression identifier"),
        jumps=r"(?:return|throw|break|continue)\b",
        last_is_value=True,
    ),
    locals=Locals(
        kinds=kinds("property_declaration"),
        # A declared type may be what the call infers its own from.
        pattern=r"va[lr] (?P<name>\w+)(?:: [\w.?]+(?= = [^(]*$))? =\s*(?P<value>.*)",
        calls=kinds("call_expression"),
    ),
)
