"""Java."""

from tree_sitter import Node

from deburr.core.naming import NameKind
from deburr.languages.common.nodes import node_types, required_in_field, text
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
    TYPED_DECLARATION,
)
from deburr.languages.syntax_only.zones import JVM, zone_finder


def _is_chosen(name: Node) -> bool:
    """A field may be the key of a format."""
    declaration = name.parent.parent if name.parent else None
    return declaration is not None and (
        declaration.type == "local_variable_declaration" or "static final" in text(declaration)
    )


JAVA = Language(
    name="java",
    family="java",
    suffixes=(".java",),
    grammar=Grammar(
        package="tree_sitter_java",
        is_complete=True,
    ),
    nodes=NodeRoles(
        functions=node_types(
            "method_declaration constructor_declaration compact_constructor_declaration"
        ),
        closures=node_types("lambda_expression static_initializer"),
        types=node_types(
            "class_declaration interface_declaration enum_declaration record_declaration"
        ),
        blocks=node_types("block constructor_body"),
        conditionals=node_types("if_statement"),
        ternaries=node_types("ternary_expression"),
        branches=node_types("""
            for_statement enhanced_for_statement while_statement do_statement switch_expression
            catch_clause
        """),
        calls=node_types("method_invocation object_creation_expression"),
        member_accesses=node_types("field_access"),
        imports=node_types("import_declaration package_declaration"),
        required_parameters=required_in_field("formal_parameter"),
        query="""
            (catch_clause) @handler
            ((variable_declarator name: (identifier) @variable value: (_))
              (#match? @variable "^[A-Za-z].*_."))
            (field_declaration
              (modifiers "static" "final")
              type: [(integral_type) (floating_point_type) (boolean_type) (type_identifier)] @_type
              declarator: (variable_declarator name: (identifier) @constant value: (_))
              (#any-of? @_type "int" "long" "double" "float" "boolean" "String"))
        """,
    ),
    comments=CommentSyntax(
        code_line=r"@[A-Z]\w*(?:\(.*)?",
        code_templates=("class A { void f() {\n%s\n} }", "class A {\n%s\n}", "%s"),
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("block constructor_body switch_block_statement_group"),
        exits=node_types("return_statement throw_statement break_statement continue_statement"),
        jumps=r"\w",
    ),
    idioms=Idioms(
        block_scoped=TYPED_DECLARATION,
        debugger_words=("waitForDebugger",),
        debugger=r"(?:android\.os\.)?Debug\.waitForDebugger\(\)",
        # To call it `ignored` is the usual way to say that it is meant.
        catches_all=r"catch ?\((?:final )?(?:Exception|Throwable|RuntimeException) "
        r"(?!ignor|expected|unused)\w+\)",
        finalizer="close|finalize",
        private=r"\Aprivate (?!\w+\()",
        overrides=r"@Override\b",
        not_implemented=r"throw new \w+Exception\(" + SAYS_NOT_IMPLEMENTED,
        test=r"\A(?!@Override)(?s:.*)@(?:Parameterized|Repeated)?Test\b(?!\s*\([^)]*(?:expected|timeout))",
        assertion=r"\b(?:then|await|andExpect)\(|\bis[A-Z]\w*\(",
    ),
    naming=Naming(
        styles=CAMEL_CASE,
        set_by_file=NameKind.CONSTANT,
        imposed=r"@(?!Deprecated|Suppress|Nullable|No[nt]Null|\w+Mapping|Transactional)|\bnative\b",
        imposed_names=r"serialVersionUID",
        is_chosen=_is_chosen,
    ),
    module_system=standalone_files(zone_finder(JVM)),
    locals=Locals(
        declarations=node_types("local_variable_declaration"),
        pattern=r"\w[\w.<>\[\]?, ]*?(?<!,)\s(?P<name>\w+)\s*(?:=\s*(?P<value>.*))?;",
        calls=node_types("method_invocation object_creation_expression"),
        # A test of the collector holds a value so that it is not collected.
        reflection=r"\bgc\(|Reference<",
    ),
)
