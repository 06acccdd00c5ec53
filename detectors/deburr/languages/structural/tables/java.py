"""Java."""

from functools import cache

from tree_sitter import Language

from deburr.languages.structural.nodes import required_in_field
from deburr.languages.structural.table import Flow, Locals, Table, kinds
from deburr.languages.structural.zones import JVM


@cache
def _grammar() -> Language:
    import tree_sitter_java

    return Language(tree_sitter_java.language())


TABLE = Table(
    grammar=_grammar,
    exact=True,
    zones=JVM,
    classes=kinds("class_declaration interface_declaration enum_declaration record_declaration"),
    functions=kinds("method_declaration constructor_declaration compact_constructor_declaration"),
    closures=kinds("lambda_expression static_initializer"),
    parameters=required_in_field("formal_parameter"),
    overrides=r"@Override\b",
    conditionals=kinds("if_statement"),
    branches=kinds(
        """for_statement enhanced_for_statement while_statement do_statement switch_expression
        catch_clause ternary_expression"""
    ),
    flow=Flow(
        blocks=kinds("block constructor_body switch_block_statement_group"),
        exits=kinds("return_statement throw_statement break_statement continue_statement"),
        jumps=r"\w",
    ),
    locals=Locals(
        kinds=kinds("local_variable_declaration"),
        pattern=r"\w[\w.<>\[\]?, ]*?(?<!,)\s(?P<name>\w+)\s*(?:=\s*(?P<value>.*))?;",
        calls=kinds("method_invocation object_creation_expression"),
        # A test of the collector holds a value so that it is not collected.
        exposed=r"\bgc\(|Reference<",
    ),
)
