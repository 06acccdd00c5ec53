"""C#."""

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.core.zone import Zone
from deburr.languages.common.nodes import (
    child_of_type,
    field,
    handler_by_field,
    name_or_keyword,
    node_types,
    parts,
    required_in_field,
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
from deburr.languages.syntax_only.patterns import TYPED_DECLARATION
from deburr.languages.syntax_only.preprocessor import one_configuration
from deburr.languages.syntax_only.zones import zone_finder


def _body(function: Node) -> Node | None:
    """A property has one only if an accessor has."""
    if function.type == "file_scoped_namespace_declaration":
        return function
    accessors = field(function, "accessors")
    if accessors and any(field(accessor, "body") for accessor in parts(accessors)):
        return accessors
    return field(function, "body") or child_of_type(function, "arrow_expression_clause")


_ZONES = {
    Zone.GENERATED: r"(?i)(?:^|/)obj/|\.(?:designer|g|g\.i|generated)\.cs$|ModelSnapshot\.cs$"
    r"|(?:^|/)Migrations/\d{14}_",
    Zone.VENDORED: r"(?:^|/)(?:Assets/(?:Plugins|TextMesh Pro)|Library/PackageCache)/",
    Zone.TEST: r"(?:Tests?|\.Specs?|Benchmarks)/|Tests?\.cs$",
}

CSHARP = Language(
    name="csharp",
    family="csharp",
    suffixes=(".cs",),
    grammar=Grammar(
        package="tree_sitter_c_sharp",
        preprocessors=(bytes, one_configuration),
        has_conditional_compilation=True,
    ),
    nodes=NodeRoles(
        functions=node_types("""
            method_declaration constructor_declaration destructor_declaration operator_declaration
            conversion_operator_declaration local_function_statement property_declaration
            indexer_declaration
        """),
        closures=node_types("lambda_expression anonymous_method_expression"),
        types=node_types(
            "class_declaration struct_declaration record_declaration interface_declaration"
        ),
        namespaces=node_types("namespace_declaration file_scoped_namespace_declaration"),
        blocks=node_types("block arrow_expression_clause"),
        conditionals=node_types("if_statement"),
        ternaries=node_types("conditional_expression"),
        branches=node_types("""
            for_statement foreach_statement while_statement do_statement switch_statement
            switch_expression catch_clause
        """),
        calls=node_types("invocation_expression object_creation_expression"),
        member_accesses=node_types("member_access_expression"),
        imports=node_types("using_directive"),
        name_of=name_or_keyword,
        body_of=_body,
        required_parameters=required_in_field("parameter"),
        # A filter may do work of its own.
        handler_of=lambda node: (
            None if child_of_type(node, "catch_filter_clause") else handler_by_field(node)
        ),
        query="""
            (catch_clause) @handler
            (variable_declaration
              type: (implicit_type) (variable_declarator name: (identifier) @variable)
              (#match? @variable "^[a-z].*_."))
        """,
    ),
    comments=CommentSyntax(
        code_templates=("class A { async void F() {\n%s\n} }", "class A {\n%s\n}", "%s"),
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("block switch_section"),
        exits=node_types("""
            return_statement throw_statement break_statement continue_statement goto_statement
            yield_statement
        """),
        jumps=r"(?!yield\s+return)\w",
        jump_targets=node_types("labeled_statement local_function_statement"),
        deliberate=r"#|.*\b(?:yield|await)\b",
    ),
    idioms=Idioms(
        block_scoped=rf"using |{TYPED_DECLARATION}|.*\bout \w+ \w",
        debugger_words=(r"Debugger\.",),
        debugger=r"(?:System\.Diagnostics\.)?Debugger\.(?:Break|Launch)\(\)",
        catches_all=r"catch(?: ?\((?:System\.)?Exception(?: \w+)?\))?",
        finalizer="Dispose(?:Async)?",
        private=r"\Aprivate\b",
        not_implemented=r"throw new NotImplementedException\(.*",
        test=r"\A(?!(?s:.*)ExpectedException)(?s:.*)\[(?:Fact|Theory|Test|TestCase|TestMethod)\b",
        assertion=r"\b(?:Throws|Received|DidNotReceive|Approve|Benchmark)",
    ),
    naming=Naming(
        styles={
            NameKind.METHOD: (Style.PASCAL,),
            NameKind.TYPE: (Style.PASCAL,),
            NameKind.VARIABLE: (Style.CAMEL, Style.PASCAL, Style.UPPER),
        },
        # A property may be the key of a format. The designer names an event's handler.
        imposed=r"\b(?:override|extern|partial)\b|\A\[|\A(?!.*\b(?:class|struct|record|interface)\b)[^(]*\Z",
        imposed_names=r"\w+_[A-Z]\w*|operator|this",
    ),
    module_system=standalone_files(zone_finder(_ZONES)),
    locals=Locals(
        declarations=node_types("local_declaration_statement"),
        pattern=r"(?!using|await)\w[\w.<>\[\]?, ]*?(?<!,)\s(?P<name>\w+)\s*"
        r"(?:=\s*(?!new\s*\()(?P<value>.*))?;",
        calls=node_types("invocation_expression object_creation_expression await_expression"),
        discard="_ = ",
        reflection=r"\bGC\.|WeakReference|\b_\b(?! = )",
    ),
)
