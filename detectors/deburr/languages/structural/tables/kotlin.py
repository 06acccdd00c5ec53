"""Kotlin."""

import re
from functools import cache

from tree_sitter import Language, Node

from deburr.languages.structural.nodes import child_of_kind, parts, required
from deburr.languages.structural.table import Flow, Locals, Table, kinds
from deburr.languages.structural.text import blanked
from deburr.languages.structural.zones import JVM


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


TABLE = Table(
    grammar=_grammar,
    readings=(_constructor_raised,),
    zones=JVM,
    classes=kinds("class_declaration object_declaration"),
    functions=kinds(
        "function_declaration secondary_constructor anonymous_initializer getter setter"
    ),
    closures=kinds("lambda_literal anonymous_function"),
    body_of=lambda function: child_of_kind(function, "function_body", "block"),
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
