"""Swift."""

import re

from tree_sitter import Node

from deburr.core.zone import Zone
from deburr.languages.common.nodes import (
    HandlerParts,
    branches_in_order,
    child_of_type,
    count_required,
    field,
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
    SAYS_NOT_IMPLEMENTED,
)
from deburr.languages.syntax_only.preprocessor import one_configuration
from deburr.languages.syntax_only.zones import zone_finder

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
    return name_or_keyword(around or node)


_ZONES = {
    Zone.GENERATED: r"\.(?:generated|pb|grpc)\.swift$|(?:^|/)(?:DerivedData|Generated)/",
    Zone.VENDORED: r"(?:^|/)(?:Pods|Carthage|\.build)/",
    Zone.TEST: r"Tests/|Tests?\.swift$",
}

SWIFT = Language(
    name="swift",
    family="swift",
    suffixes=(".swift",),
    grammar=Grammar(
        package="tree_sitter_swift",
        preprocessors=(bytes, _simplified, lambda data: one_configuration(_simplified(data))),
        has_conditional_compilation=True,
    ),
    nodes=NodeRoles(
        functions=node_types(
            "function_declaration init_declaration deinit_declaration computed_property"
        ),
        closures=node_types("lambda_literal"),
        types=node_types("class_declaration"),
        wrappers=node_types("property_declaration subscript_declaration"),
        blocks=node_types("statements function_body"),
        conditionals=node_types("if_statement"),
        ternaries=node_types("ternary_expression"),
        branches=node_types("""
            guard_statement for_statement while_statement repeat_while_statement switch_statement
            catch_block
        """),
        binaries=node_types("conjunction_expression disjunction_expression"),
        member_accesses=node_types("navigation_expression"),
        imports=node_types("import_declaration"),
        name_of=_name,
        body_of=lambda node: node if node.type == "computed_property" else field(node, "body"),
        parameters_of=lambda function: function,
        required_parameters=lambda function: count_required(parts(function), "parameter"),
        branches_of=branches_in_order,
        handler_of=lambda node: HandlerParts(
            child_of_type(node, "statements"), child_of_type(node.parent, "statements")
        ),
        query="""
            (catch_block) @handler
            (property_declaration
              name: (pattern bound_identifier: (simple_identifier) @variable) . "="
              (#match? @variable "^[a-z].*_."))
        """,
    ),
    comments=CommentSyntax(
        code_line=r"import \w+|(?:let|var) \w+.* = .*",
        code_templates=("func f() {\n%s\n}\n", "%s\n"),
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("statements"),
        exits=node_types("control_transfer_statement"),
        # A bare `return` takes the expression on the next line for its value.
        jumps=r"return\s+\S|(?:throw|break|continue)\b",
        jump_targets=node_types(
            "function_declaration class_declaration typealias_declaration directive"
        ),
        # Nor may a `case` be left empty.
        last_is_value=True,
    ),
    idioms=Idioms(
        block_scoped=r"(?:let|var|func|defer|guard)\b",
        debugger_words=("SIGTRAP",),
        debugger=r"raise\(SIGTRAP\)",
        catches_all=r"catch(?: let \w+| _)?[ {}]*",
        rethrow="throw error",
        finalizer="deinit",
        private=r"\A(?:file)?private (?:static )?func\b",
        # An initialiser takes one for each property, and labels them all.
        overrides=r"\b(?:override|init)\b",
        parameter=r"(?:\w+ )?(\w+) ?:.*",
        not_implemented=r"(?:fatalError|preconditionFailure)\(" + SAYS_NOT_IMPLEMENTED,
        test=r"func test\w*\(\)|@Test\b",
        assertion=r"XCT|#require|\b(?:wait\w*|fulfillment|measure|try|confirmation)\b",
    ),
    naming=Naming(
        styles=CAMEL_CASE,
        imposed=r"\b(?:override|extension)\b|@(?:objc|_|IB)",
        spares_fields=True,
    ),
    module_system=standalone_files(zone_finder(_ZONES)),
    locals=Locals(
        declarations=node_types("property_declaration"),
        pattern=r"(?:let|var) (?P<name>\w+) = (?P<value>.*)",
        calls=node_types("call_expression try_expression await_expression"),
        discard="_ = ",
        has_destructors=True,
    ),
)
