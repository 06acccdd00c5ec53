"""Scala."""

import re
from functools import cache

from tree_sitter import Language, Node

from deburr.languages.braces.nodes import text
from deburr.languages.structural.nodes import parts, required
from deburr.languages.structural.table import Flow, Locals, Table, kinds
from deburr.languages.structural.zones import JVM


@cache
def _grammar() -> Language:
    import tree_sitter_scala

    return Language(tree_sitter_scala.language())


def _parameters(function: Node) -> int:
    """The compiler gives the implicit ones."""
    lists = function.children_by_field_name("parameters")
    given = (node for node in lists if not re.match(r"\(\s*(?:implicit|using)\b", text(node)))
    return sum(required(parts(node), "parameter") for node in given)


TABLE = Table(
    grammar=_grammar,
    zones=JVM,
    classes=kinds("class_definition object_definition trait_definition enum_definition"),
    functions=kinds("function_definition"),
    closures=kinds("lambda_expression"),
    parameters=_parameters,
    conditionals=kinds("if_expression"),
    branches=kinds(
        "for_expression while_expression do_while_expression match_expression catch_clause"
    ),
    binaries=kinds("infix_expression"),
    flow=Flow(
        blocks=kinds("block indented_block"),
        exits=kinds("return_expression throw_expression"),
        jumps=r"\w",
        landings=kinds("function_definition class_definition object_definition given_definition"),
        last_is_value=True,
    ),
    locals=Locals(
        kinds=kinds("val_definition var_definition"),
        pattern=r"va[lr] (?P<name>\w+) =\s*(?P<value>.*)",
        calls=kinds("call_expression"),
    ),
)
