"""Scala."""

import re
from functools import cache

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind, Style
from deburr.languages.common.nodes import field, text
from deburr.languages.surface.table import Handler, Surface, kinds
from deburr.languages.syntax_only.nodes import parts, required
from deburr.languages.syntax_only.styles import CAMEL_WORLD
from deburr.languages.syntax_only.table import Flow, Locals, Table
from deburr.languages.syntax_only.zones import JVM


@cache
def _grammar() -> Language:
    import tree_sitter_scala

    return Language(tree_sitter_scala.language())


def _parameters(function: Node) -> int:
    """The compiler gives the implicit ones."""
    lists = function.children_by_field_name("parameters")
    given = (node for node in lists if not re.match(r"\(\s*(?:implicit|using)\b", text(node)))
    return sum(required(parts(node), "parameter") for node in given)


def _handler(case: Node) -> Handler | None:
    clause = case.parent.parent if case.parent else None
    steps = [node for node in case.children_by_field_name("body") if node.is_named]
    if clause is None or clause.type != "catch_clause" or clause.parent is None or steps[1:]:
        return None
    # An `Option` tells its caller of the failure.
    if steps and steps[0].text == b"None":
        return None
    return Handler(steps[0] if steps else None, field(clause.parent, "body"))


_SURFACE = Surface(
    grammar=_grammar,
    types=kinds("class_definition object_definition trait_definition enum_definition"),
    functions=kinds("function_definition"),
    blocks=kinds("block indented_block"),
    code_line=r"import [\w.*{}, ]+|(?:va[lr]|def) \w+.* = .*",
    code_frames=("object A {\n%s\n}\n",),
    conditionals=kinds("if_expression"),
    choice_words=("else",),
    scoped=r"(?:va[lr]|def|lazy|implicit|given|import|class|object)\b",
    handlers=kinds("case_clause"),
    handler_words=(r"case (?:\w+ ?: ?\w+|NonFatal\(\w+\)|\w+) =>",),
    handler_of=_handler,
    catches_all=r"case (?:NonFatal\(\w+\)|\w+(?: ?: ?(?:Exception|Throwable))?) =>",
    private=r"\Aprivate def \w+\([^()]*\)[^(]*\Z",
    parameter=r"(\w+) ?:[^=]*",
    test_call=r"""test\(".*"\) ?\{""",
    assertion=r"\bintercept|[tT]hrownBy|===|==>",
    unwritten=r"\?\?\?",
    styles={
        **CAMEL_WORLD,
        # One that stands for a constant or a type class is named as they are.
        NameKind.FUNCTION: (Style.CAMEL, Style.PASCAL),
        NameKind.METHOD: (Style.CAMEL, Style.PASCAL),
    },
    # An object may be named as a value is.
    imposed=r"\b(?:override|implicit|object)\b|@native",
    inherits=r"\bextends\b",
    declarations=((NameKind.VARIABLE, r"va[lr] ([a-z]\w*_[a-z]\w*) = "),),
    locals_only=True,
)

TABLE = Table(
    surface=_SURFACE,
    zones=JVM,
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
