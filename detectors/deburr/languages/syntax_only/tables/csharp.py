"""C#."""

from functools import cache

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind, Style
from deburr.core.zone import Zone
from deburr.languages.common.nodes import field
from deburr.languages.surface.table import Surface, handler_by_field, kinds
from deburr.languages.syntax_only.nodes import (
    TYPED_DECLARATION,
    child_of_kind,
    parts,
    required_in_field,
    usual_name,
)
from deburr.languages.syntax_only.preprocessor import one_configuration
from deburr.languages.syntax_only.table import Flow, Locals, Table


@cache
def _grammar() -> Language:
    import tree_sitter_c_sharp

    return Language(tree_sitter_c_sharp.language())


def _body(function: Node) -> Node | None:
    """A property has one only if an accessor has."""
    if function.type == "file_scoped_namespace_declaration":
        return function
    accessors = field(function, "accessors")
    if accessors and any(field(accessor, "body") for accessor in parts(accessors)):
        return accessors
    return field(function, "body") or child_of_kind(function, "arrow_expression_clause")


_SURFACE = Surface(
    grammar=_grammar,
    types=kinds("class_declaration struct_declaration record_declaration interface_declaration"),
    functions=kinds(
        """method_declaration constructor_declaration destructor_declaration operator_declaration
        conversion_operator_declaration local_function_statement property_declaration
        indexer_declaration"""
    ),
    body_of=_body,
    namespaces=kinds("namespace_declaration file_scoped_namespace_declaration"),
    blocks=kinds("block arrow_expression_clause"),
    name_of=usual_name,
    debugger_words=(r"Debugger\.",),
    debugger=r"(?:System\.Diagnostics\.)?Debugger\.(?:Break|Launch)\(\)",
    code_frames=("class A { async void F() {\n%s\n} }", "class A {\n%s\n}", "%s"),
    conditionals=kinds("if_statement conditional_expression"),
    scoped=rf"using |{TYPED_DECLARATION}|.*\bout \w+ \w",
    handlers=kinds("catch_clause"),
    # A filter may do work of its own.
    handler_of=lambda node: (
        None if child_of_kind(node, "catch_filter_clause") else handler_by_field(node)
    ),
    catches_all=r"catch(?: ?\((?:System\.)?Exception(?: \w+)?\))?",
    private=r"\Aprivate\b",
    test=r"\A(?!(?s:.*)ExpectedException)(?s:.*)\[(?:Fact|Theory|Test|TestCase|TestMethod)\b",
    assertion=r"\b(?:Throws|Received|DidNotReceive|Approve|Benchmark)",
    unwritten=r"throw new NotImplementedException\(.*",
    styles={
        NameKind.METHOD: (Style.PASCAL,),
        NameKind.TYPE: (Style.PASCAL,),
        NameKind.VARIABLE: (Style.CAMEL, Style.PASCAL, Style.UPPER),
    },
    # A property may be the key of a format. The designer names an event's handler.
    imposed=r"\b(?:override|extern|partial)\b|\A\[|\A(?!.*\b(?:class|struct|record|interface)\b)[^(]*\Z",
    imposed_names=r"\w+_[A-Z]\w*|operator|this",
    declarations=((NameKind.VARIABLE, r"var ([a-z]\w*_\w+) = "),),
)

TABLE = Table(
    surface=_SURFACE,
    readings=(bytes, one_configuration),
    zones={
        Zone.GENERATED: r"(?i)(?:^|/)obj/|\.(?:designer|g|g\.i|generated)\.cs$|ModelSnapshot\.cs$"
        r"|(?:^|/)Migrations/\d{14}_",
        Zone.VENDORED: r"(?:^|/)(?:Assets/(?:Plugins|TextMesh Pro)|Library/PackageCache)/",
        Zone.TEST: r"(?:Tests?|\.Specs?|Benchmarks)/|Tests?\.cs$",
    },
    closures=kinds("lambda_expression anonymous_method_expression"),
    parameters=required_in_field("parameter"),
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
        exposed=r"\bGC\.|WeakReference|\b_\b(?! = )",
    ),
)
