"""C#."""

from functools import cache

from tree_sitter import Language, Node

from deburr.languages.structural.nodes import child_of_kind, parts, required_in_field
from deburr.languages.structural.preprocessor import one_configuration
from deburr.languages.structural.table import Flow, Locals, Table, kinds
from deburr.schema.zone import Zone
from deburr.syntax.nodes import field


@cache
def _grammar() -> Language:
    import tree_sitter_c_sharp

    return Language(tree_sitter_c_sharp.language())


def _body(function: Node) -> Node | None:
    """A property has one only if an accessor has."""
    accessors = field(function, "accessors")
    if accessors and any(field(accessor, "body") for accessor in parts(accessors)):
        return accessors
    return field(function, "body") or child_of_kind(function, "arrow_expression_clause")


TABLE = Table(
    grammar=_grammar,
    readings=(bytes, one_configuration),
    zones={
        Zone.GENERATED: r"(?i)(?:^|/)obj/|\.(?:designer|g|g\.i|generated)\.cs$|ModelSnapshot\.cs$"
        r"|(?:^|/)Migrations/\d{14}_",
        Zone.VENDORED: r"(?:^|/)(?:Assets/(?:Plugins|TextMesh Pro)|Library/PackageCache)/",
        Zone.TEST: r"(?:Tests?|\.Specs?|Benchmarks)/|Tests?\.cs$",
    },
    classes=kinds("class_declaration struct_declaration record_declaration interface_declaration"),
    functions=kinds(
        """method_declaration constructor_declaration destructor_declaration operator_declaration
        conversion_operator_declaration local_function_statement property_declaration
        indexer_declaration"""
    ),
    closures=kinds("lambda_expression anonymous_method_expression"),
    body_of=_body,
    parameters=required_in_field("parameter"),
    private=r"^(?!.*\b(?:public|internal|protected)\b)",
    conditionals=kinds("if_statement"),
    branches=kinds(
        """for_statement foreach_statement while_statement do_statement switch_statement
        switch_expression catch_clause conditional_expression"""
    ),
    flow=Flow(
        blocks=kinds("block switch_section"),
        exits=kinds(
            """return_statement throw_statement break_statement continue_statement goto_statement
            yield_statement"""
        ),
        jumps=r"(?!yield\s+return)\w",
        landings=kinds("labeled_statement local_function_statement"),
        deliberate=r"#|.*\b(?:yield|await)\b",
    ),
    locals=Locals(
        kinds=kinds("local_declaration_statement"),
        pattern=r"(?!using|await)\w[\w.<>\[\]?, ]*?(?<!,)\s(?P<name>\w+)\s*"
        r"(?:=\s*(?!new\s*\()(?P<value>.*))?;",
        calls=kinds("invocation_expression object_creation_expression await_expression"),
        discard="_ = ",
        exposed=r"\bGC\.|WeakReference",
    ),
)
