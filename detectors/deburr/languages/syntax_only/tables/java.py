"""Java."""

from functools import cache

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind
from deburr.languages.common.nodes import text
from deburr.languages.surface.table import Surface, kinds
from deburr.languages.syntax_only.nodes import SAYS_UNWRITTEN, TYPED_DECLARATION, required_in_field
from deburr.languages.syntax_only.styles import CAMEL_WORLD
from deburr.languages.syntax_only.table import Flow, Locals, Table
from deburr.languages.syntax_only.zones import JVM


@cache
def _grammar() -> Language:
    import tree_sitter_java

    return Language(tree_sitter_java.language())


def _is_chosen(name: Node) -> bool:
    """A field may be the key of a format."""
    declaration = name.parent.parent if name.parent else None
    return declaration is not None and (
        declaration.type == "local_variable_declaration" or "static final" in text(declaration)
    )


_SURFACE = Surface(
    grammar=_grammar,
    types=kinds("class_declaration interface_declaration enum_declaration record_declaration"),
    functions=kinds("method_declaration constructor_declaration compact_constructor_declaration"),
    blocks=kinds("block constructor_body"),
    debugger_words=("waitForDebugger",),
    debugger=r"(?:android\.os\.)?Debug\.waitForDebugger\(\)",
    code_line=r"@[A-Z]\w*(?:\(.*)?",
    code_frames=("class A { void f() {\n%s\n} }", "class A {\n%s\n}", "%s"),
    conditionals=kinds("if_statement ternary_expression"),
    scoped=TYPED_DECLARATION,
    handlers=kinds("catch_clause"),
    # To call it `ignored` is the usual way to say that it is meant.
    catches_all=r"catch ?\((?:final )?(?:Exception|Throwable|RuntimeException) "
    r"(?!ignor|expected|unused)\w+\)",
    private=r"\Aprivate (?!\w+\()",
    test=r"\A(?!@Override)(?s:.*)@(?:Parameterized|Repeated)?Test\b(?!\s*\([^)]*(?:expected|timeout))",
    assertion=r"\b(?:then|await|andExpect)\(|\bis[A-Z]\w*\(",
    unwritten=r"throw new \w+Exception\(" + SAYS_UNWRITTEN,
    styles=CAMEL_WORLD,
    imposed=r"@(?!Deprecated|Suppress|Nullable|No[nt]Null|\w+Mapping|Transactional)|\bnative\b",
    imposed_names=r"serialVersionUID",
    declarations=(
        (NameKind.VARIABLE, r"\n\s+(?:final )?[A-Za-z][\w.<>\[\]]* ([A-Za-z]\w*_\w+) = "),
        (NameKind.CONSTANT, r"static final (?:int|long|double|float|boolean|String) (\w+) = "),
    ),
    chosen=_is_chosen,
)

TABLE = Table(
    surface=_SURFACE,
    exact=True,
    file_sets_style=NameKind.CONSTANT,
    zones=JVM,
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
