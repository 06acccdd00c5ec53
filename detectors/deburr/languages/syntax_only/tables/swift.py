"""Swift."""

import re
from functools import cache

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind
from deburr.core.zone import Zone
from deburr.languages.common.nodes import field
from deburr.languages.surface.table import Handler, Surface, kinds
from deburr.languages.syntax_only.nodes import (
    SAYS_UNWRITTEN,
    branches_in_order,
    child_of_kind,
    parts,
    required,
    usual_name,
)
from deburr.languages.syntax_only.preprocessor import one_configuration
from deburr.languages.syntax_only.styles import CAMEL_WORLD
from deburr.languages.syntax_only.table import Flow, Locals, Table
from deburr.languages.syntax_only.text import blanked


@cache
def _grammar() -> Language:
    import tree_sitter_swift

    return Language(tree_sitter_swift.language())


_EMPTY_TUPLE = re.compile(rb"(?:(?<=\()|(?<=: )|(?<=return )|(?<=  ))\(\)(?=[),]|[ \t\r]*\n)")
_DIAGNOSTIC = re.compile(rb"^[ \t]*#(?:error|warning)\(.*", re.MULTILINE)


def _simplified(data: bytes) -> bytes:
    """The grammar takes no empty tuple for a value, and no `#if` among a type's members."""
    data = _DIAGNOSTIC.sub(lambda found: blanked(found[0]), data)
    return _EMPTY_TUPLE.sub(b"V0", data)


def _name(node: Node) -> Node | None:
    """The body of a property or a subscript has no name of its own."""
    around = node.parent if node.type == "computed_property" else None
    if around and around.type == "subscript_declaration":
        return next(child for child in around.children if not child.is_named)
    return usual_name(around or node)


_SURFACE = Surface(
    grammar=_grammar,
    types=kinds("class_declaration"),
    functions=kinds("function_declaration init_declaration deinit_declaration computed_property"),
    wrappers=kinds("property_declaration subscript_declaration"),
    name_of=_name,
    body_of=lambda node: node if node.type == "computed_property" else field(node, "body"),
    blocks=kinds("statements function_body"),
    debugger_words=("SIGTRAP",),
    debugger=r"raise\(SIGTRAP\)",
    code_line=r"import \w+|(?:let|var) \w+.* = .*",
    code_frames=("func f() {\n%s\n}\n", "%s\n"),
    conditionals=kinds("if_statement ternary_expression"),
    branches_of=branches_in_order,
    scoped=r"(?:let|var|func|defer|guard)\b",
    handlers=kinds("catch_block"),
    handler_of=lambda node: Handler(
        child_of_kind(node, "statements"), child_of_kind(node.parent, "statements")
    ),
    catches_all=r"catch(?: let \w+| _)?[ {}]*",
    rethrow="throw error",
    private=r"\A(?:file)?private (?:static )?func\b",
    parameters_of=lambda function: function,
    parameter=r"(?:\w+ )?(\w+) ?:.*",
    test=r"func test\w*\(\)|@Test\b",
    assertion=r"XCT|#require|\b(?:wait\w*|fulfillment|measure|try|confirmation)\b",
    unwritten=r"(?:fatalError|preconditionFailure)\(" + SAYS_UNWRITTEN,
    styles=CAMEL_WORLD,
    imposed=r"\b(?:override|extension)\b|@(?:objc|_|IB)",
    declarations=((NameKind.VARIABLE, r"(?:let|var) ([a-z]\w*_\w+) = "),),
    locals_only=True,
)

TABLE = Table(
    surface=_SURFACE,
    readings=(bytes, _simplified, lambda data: one_configuration(_simplified(data))),
    zones={
        Zone.GENERATED: r"\.(?:generated|pb|grpc)\.swift$|(?:^|/)(?:DerivedData|Generated)/",
        Zone.VENDORED: r"(?:^|/)(?:Pods|Carthage|\.build)/",
        Zone.TEST: r"Tests/|Tests?\.swift$",
    },
    closures=kinds("lambda_literal"),
    parameters=lambda function: required(parts(function), "parameter"),
    # An initialiser takes one for each property, and labels them all.
    overrides=r"\b(?:override|init)\b",
    conditionals=kinds("if_statement"),
    branches=kinds(
        """guard_statement for_statement while_statement repeat_while_statement switch_statement
        catch_block ternary_expression"""
    ),
    binaries=kinds("conjunction_expression disjunction_expression"),
    flow=Flow(
        blocks=kinds("statements"),
        exits=kinds("control_transfer_statement"),
        # A bare `return` takes the expression on the next line for its value.
        jumps=r"return\s+\S|(?:throw|break|continue)\b",
        landings=kinds("function_declaration class_declaration typealias_declaration directive"),
        # Nor may a `case` be left empty.
        last_is_value=True,
    ),
    locals=Locals(
        kinds=kinds("property_declaration"),
        pattern=r"(?:let|var) (?P<name>\w+) = (?P<value>.*)",
        calls=kinds("call_expression try_expression await_expression"),
        discard="_ = ",
        holds=True,
    ),
)
