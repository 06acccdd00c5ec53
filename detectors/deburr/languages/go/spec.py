"""Go."""

import re

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.languages.common.comments import C_LIKE_CODE, LOOSE_GENERATED_HEADER
from deburr.languages.common.encodings import decode_utf8
from deburr.languages.common.nodes import (
    HandlerParts,
    field,
    node_types,
    parts,
    text,
)
from deburr.languages.common.rewrite import rewrite
from deburr.languages.go.binder import GoBinder
from deburr.languages.go.flow import exit_of, removable_after
from deburr.languages.go.inspector import GoInspector
from deburr.languages.go.module_system import MODULE_SYSTEM
from deburr.languages.go.preprocessor import for_the_grammar
from deburr.languages.go.removal import remove
from deburr.languages.spec import (
    NEVER,
    CommentSyntax,
    Flow,
    Grammar,
    Idioms,
    Language,
    Naming,
    NodeRoles,
)

_MIXED_CAPS = (Style.CAMEL, Style.PASCAL)
_OPERAND = r"""(?:len\([\w.]+\)|[\w.\[\]"' +*/%-])+"""
_COMPARISON = rf"{_OPERAND}(?:[=!]=|[<>]=?){_OPERAND}"
_UNUSED_RULES = r"\b(?:unused|deadcode|varcheck|U1000)\b|nolint:[\w, -]*\ball\b"
_ONLY_RECOVERS = re.compile(r"defer func\(\) \{\s*(?:_ = )?recover\(\)\s*\}.*")
_DROPS_THE_ERROR = re.compile(r"\{\s*(?:return (?:[^\n]*, )?nil\s*)?\}")


def _handler(node: Node) -> HandlerParts | None:
    """Go tests for errors everywhere, so only the forms that drop one count as handlers."""
    if node.type == "defer_statement":
        recovers = _ONLY_RECOVERS.fullmatch(text(node))
        return HandlerParts(None, node.next_named_sibling) if recovers else None
    body = field(node, "consequence")
    if field(node, "alternative") or not _DROPS_THE_ERROR.fullmatch(text(body)):
        return None
    return HandlerParts(body, field(node, "initializer") or node.prev_named_sibling)


def _required_parameters(function: Node) -> int:
    """One declaration may name several."""
    listed = parts(field(function, "parameters"))
    declared = (one for one in listed if one.type == "parameter_declaration")
    return sum(len(one.children_by_field_name("name")) or 1 for one in declared)


GO = Language(
    name="go",
    family="go",
    suffixes=(".go",),
    decode=decode_utf8,
    grammar=Grammar(
        package="tree_sitter_go",
        preprocessors=(for_the_grammar,),
        is_complete=True,
    ),
    nodes=NodeRoles(
        functions=node_types("function_declaration method_declaration func_literal"),
        types=node_types("type_spec"),
        wrappers=node_types("type_declaration"),
        blocks=node_types("block statement_list"),
        conditionals=node_types("if_statement"),
        branches=node_types("""
            for_statement expression_switch_statement type_switch_statement select_statement
        """),
        member_accesses=node_types("selector_expression"),
        imports=node_types("import_declaration package_clause"),
        required_parameters=_required_parameters,
        signature_fields=("receiver", "type_parameters", "parameters", "result"),
        handler_of=_handler,
        query="""
            (if_statement condition: (binary_expression operator: "!=" right: (nil))) @handler
            (defer_statement (call_expression function: (func_literal))) @handler
            (const_declaration "const" . (const_spec name: (identifier) @constant)
              (#match? @constant "^[a-z]+[A-Z_]"))
            ([(short_var_declaration left: (expression_list . (identifier) @variable))
              (var_declaration (var_spec name: (identifier) @variable))]
              (#match? @variable "^.+[A-Z_]"))
        """,
    ),
    comments=CommentSyntax(
        doc_comment=r"//(?:go:|\+|line |export |sys|nolint)|//\t",
        generated_header=LOOSE_GENERATED_HEADER,
        may_be_code=C_LIKE_CODE,
        unused_import_rules=_UNUSED_RULES,
        unused_variable_rules=_UNUSED_RULES,
        unused_definition_rules=_UNUSED_RULES,
        code_line=r"""(?:import )?(?:[\w.] )?"[\w./-]+"|(?:defer|go) [\w.]+\(.*|var \w+ \S+""",
        code_templates=("func _() {\n%s\n}\n", "%s\n", "var _ = T{\n%s\n}\n"),
    ),
    flow=Flow(
        sequences=node_types("statement_list"), exit_of=exit_of, removable_after=removable_after
    ),
    idioms=Idioms(
        block_scoped=r"(?:var|const|type)\b|[\w, ]+:=",
        debugger_words=("Breakpoint",),
        debugger=r"runtime\.Breakpoint\(\)",
        # A comparison suits any boolean type, and a variable only its own.
        boolean_condition=rf"{_COMPARISON}(?: (?:&&|\|\|) {_COMPARISON})*",
        opposites=(("==", "!="),),
        catches_all=r"if (?:.*; )?(?:err|\w+Err) != nil|if .*recover\(\).*|defer .*",
        returns_error=r"\berror\)?\s*\Z",
        finalizer="Close",
        private=r"\Afunc (?:\([^)]*\) )?[a-z]",
        overrides=NEVER,
        parameter=r"(\w+(?:, \w+)*) .*",
        not_implemented=r"(?:panic|return .*(?:errors\.New|fmt\.Errorf))"
        r"\(\W(?i:todo|(?:not (?:yet )?|un)implemented|implement me).*",
        test=r"\Afunc Test(?!Main\b)\w*\(\w+ \*testing\.T\)",
        assertion=r"\bt\b(?!\.(?:Log|Parallel|Helper|Run|Name|TempDir|Setenv)| \*testing)"
        r"|\bt\.Run\(.*, [\w.]+(?:\(.*\))?\)\n",
    ),
    naming=Naming(
        styles={
            NameKind.FUNCTION: _MIXED_CAPS,
            NameKind.METHOD: _MIXED_CAPS,
            NameKind.TYPE: _MIXED_CAPS,
            NameKind.CONSTANT: (*_MIXED_CAPS, Style.UPPER),
            NameKind.VARIABLE: (*_MIXED_CAPS, Style.UPPER),
        },
        imposed_names=r"(?:Test|Benchmark|Example|Fuzz|XXX|_C)\w*",
    ),
    module_system=MODULE_SYSTEM,
    binder=GoBinder,
    inspector=GoInspector,
    remove=remove,
    rewrite=rewrite,
)
