"""JavaScript, TypeScript, and the scripts of Vue and Svelte components."""

from dataclasses import replace

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.languages.common.comments import C_LIKE_CODE, LOOSE_GENERATED_HEADER
from deburr.languages.common.encodings import decode_utf8
from deburr.languages.common.nodes import (
    HandlerParts,
    field,
    handler_by_field,
    node_types,
    parts,
    text,
)
from deburr.languages.common.rewrite import rewrite
from deburr.languages.javascript import preprocessor
from deburr.languages.javascript.binder import JavaScriptBinder
from deburr.languages.javascript.flow import exit_of, removable_after
from deburr.languages.javascript.inspector import JavaScriptInspector
from deburr.languages.javascript.invalid_syntax import invalid_syntax
from deburr.languages.javascript.markup import scripts_only
from deburr.languages.javascript.members import members
from deburr.languages.javascript.module_system import MODULE_SYSTEM
from deburr.languages.javascript.modules import import_statement
from deburr.languages.javascript.nodes import FUNCTIONS
from deburr.languages.javascript.redefinitions import redefinitions
from deburr.languages.javascript.removal import remove
from deburr.languages.javascript.residue import residue
from deburr.languages.spec import CommentSyntax, Flow, Grammar, Idioms, Language, Naming, NodeRoles

_PATH = r"""["'](?P<path>[\w./-]+\.[a-z]\w{0,7})["']"""
_ASSET = (
    r"""["'](?P<path>(?:\.\.?|@|~)/[\w ./-]+"""
    r"""\.(?:s?css|sass|less|json|svg|png|jpe?g|gif|webp|avif|mp[34]|wav|ttf|woff2?))["']"""
)
# The last step of a path that is joined from literals.
_JOINED = r"""(?:path\.(?:join|resolve)\(__dirname, (?:["'](?!dist|build)[\w./-]+["'], )*)?"""
_UNUSED_RULES = r"no-unused-(?:vars|imports)|noUnused|@ts-(?:ignore|expect-error)"
# A function that is a value goes by the name in this field of the node around it.
_NAMED_BY = {
    "variable_declarator": "name",
    "pair": "key",
    "public_field_definition": "name",
    "field_definition": "property",
}


def _name(definition: Node) -> Node | None:
    parent = definition.parent if definition.type.endswith(("_expression", "_function")) else None
    if parent and parent.type in _NAMED_BY:
        return field(parent, _NAMED_BY[parent.type])
    return field(definition, "name")


def _required_parameters(function: Node) -> int:
    """A constructor's are often filled in by a framework."""
    if text(field(function, "name")) == "constructor":
        return 0
    return sum(
        one.type in ("identifier", "required_parameter") and field(one, "value") is None
        for one in parts(field(function, "parameters"))
    )


def _handler(node: Node) -> HandlerParts | None:
    """A promise's `.catch(() => {})` is one too."""
    if node.type == "catch_clause":
        return handler_by_field(node)
    callee, arguments = field(node, "function"), parts(field(node, "arguments"))
    method = field(callee, "property") if callee else None
    if callee and method and method.text == b"catch" and len(arguments) == 1:
        body = field(arguments[0], "body")
        return HandlerParts(body, field(callee, "object")) if body else None
    return None


def _is_chosen(name: Node) -> bool:
    """A variable may be named for the key that it is read from, or will be written to."""
    definition = name.parent
    if definition is None or definition.type != "variable_declarator":
        return definition is not None and definition.type == "function_declaration"
    word = name.text or b""
    block = definition.parent.parent if definition.parent else None
    if block is None or block.type == "ambient_declaration":
        return False
    value = field(definition, "value")
    return not (value and word in (value.text or b""))


JAVASCRIPT = Language(
    name="javascript",
    family="javascript",
    suffixes=(".js", ".jsx", ".mjs", ".cjs"),
    decode=decode_utf8,
    grammar=Grammar(
        package="tree_sitter_javascript",
        preprocessors=(preprocessor.with_jsx,),
        is_complete=True,
    ),
    nodes=NodeRoles(
        functions=FUNCTIONS,
        types=node_types(
            "class_declaration abstract_class_declaration interface_declaration "
            "type_alias_declaration enum_declaration"
        ),
        wrappers=node_types(
            "export_statement lexical_declaration variable_declarator public_field_definition"
        ),
        attributes=node_types("decorator"),
        method_lists=node_types("class_body"),
        blocks=node_types("statement_block else_clause"),
        conditionals=node_types("if_statement"),
        ternaries=node_types("ternary_expression"),
        branches=node_types("""
            for_statement for_in_statement while_statement do_statement switch_statement
            catch_clause
        """),
        calls=node_types("call_expression new_expression"),
        member_accesses=node_types("member_expression"),
        imports=node_types("import_statement"),
        literals=node_types("""
            object array arguments jsx_element jsx_opening_element jsx_self_closing_element
        """),
        name_of=_name,
        required_parameters=_required_parameters,
        signature_fields=("type_parameters", "parameters", "return_type"),
        handler_of=_handler,
        query="""
            (catch_clause) @handler
            (call_expression function: (member_expression property: (property_identifier) @_method)
              (#eq? @_method "catch")) @handler
            (call_expression
              function: [(identifier) @_name (member_expression object: (identifier) @_name)]
              (#any-of? @_name "it" "test")) @test
            ((variable_declarator name: (identifier) @variable) (#match? @variable "^.+[A-Z_]"))
            ((function_declaration name: (identifier) @function) (#match? @function "^.+[A-Z_]"))
        """,
    ),
    comments=CommentSyntax(
        generated_header=LOOSE_GENERATED_HEADER,
        may_be_code=C_LIKE_CODE,
        unused_import_rules=_UNUSED_RULES,
        unused_variable_rules=_UNUSED_RULES,
        unused_definition_rules=_UNUSED_RULES,
        code_line=r"""import .*["']|(?:export |const |let |var |async |function ).*[=({].*"""
        r"|</?[A-Za-z][\w.]*(?:[ /].*|>.*)?",
        code_templates=(
            "%s",
            "class A {\n%s\n}",
            "x = {\n%s\n}",
            "x = [\n%s\n]",
            "x = <>\n%s\n</>",
        ),
    ),
    flow=Flow(
        sequences=node_types("statement_block switch_case switch_default"),
        exit_of=exit_of,
        removable_after=removable_after,
    ),
    idioms=Idioms(
        continues_line=r"[(\[`+/<-]",
        block_scoped=r"(?:const|let|class|function|async function|using|await using)\b",
        importing=r"""export[\w\s{},*$]*\bfrom\s*["'][^"']*["'];?"""
        r"""|(?:const|let|var)[\w\s{},:$]*=\s*require[( ]["'][^"']*["']\)?;?""",
        debugger_words=("debugger",),
        debugger="debugger",
        as_boolean="Boolean(%s)",
        opposites=(("==", "!="), ("===", "!==")),
        catches_all=r".*",
        finalizer="close|dispose|destroy",
        private=r"\A(?:(?:async )?function |const \w+ = |private |(?:static )?(?:async )?#)",
        overrides=r"\A(?:\w+ )*override ",
        parameter=r"(?:\.\.\.)?([\w$]+)\??(?::(?:[^=]|=>)*)?",
        not_implemented=r"throw (?:new )?Error\(\W(?i:todo|.*not (?:yet )?implemented"
        r"|implement me).*",
        test_call=r"(?:it|test)(?:\.only|\.concurrent)?\(",
        loads_template=(
            r"""res\.render\(["'](?P<path>[\w./-]+)["']\s*[,)]""",
            rf"templateUrl: ?{_PATH}",
        ),
        loads_file=(
            rf"import {_ASSET}",
            rf"from {_ASSET}",
            rf"require\({_ASSET}",
            rf"readFileSync\({_JOINED}{_PATH}[,)]",
            rf"sendFile\({_JOINED}{_PATH}[,)]",
        ),
        assertion=r"\b(?:t|cy|assert)\.\w|\b(?:get|find)(?:All)?By[A-Z]|\bwaitFor|\bdone\b"
        r"|\breject\b|satisfies|\b(?:ok|equal|strictEqual|deepEqual|deepStrictEqual)\(",
    ),
    naming=Naming(
        styles={
            NameKind.FUNCTION: (Style.CAMEL, Style.PASCAL, Style.UPPER),
            NameKind.METHOD: (Style.CAMEL, Style.PASCAL, Style.UPPER),
            NameKind.TYPE: (Style.PASCAL, Style.UPPER),
            NameKind.VARIABLE: (Style.CAMEL, Style.PASCAL, Style.UPPER),
        },
        imposed=r"\b(?:override|declare)\b|\A@",
        inherits=r"\b(?:extends|implements)\b",
        imposed_names=r"(?:unstable|experimental|UNSAFE|deprecated|internal)_\w+|__\w+|.*\$.*",
        is_chosen=_is_chosen,
        varies_by_project=True,
    ),
    module_system=MODULE_SYSTEM,
    redefinitions=redefinitions,
    members=members,
    invalid_syntax=invalid_syntax,
    binder=JavaScriptBinder,
    inspector=JavaScriptInspector,
    remove=remove,
    residue=residue,
    rewrite=rewrite,
    import_statement=import_statement,
)
_TYPESCRIPT_GRAMMAR = Grammar(
    package="tree_sitter_typescript",
    function="language_typescript",
    preprocessors=(
        preprocessor.typescript,
        lambda data: preprocessor.with_typed_tags(preprocessor.with_ambient_default(data)),
    ),
    is_complete=True,
)
TYPESCRIPT = replace(
    JAVASCRIPT, name="typescript", suffixes=(".ts", ".mts", ".cts"), grammar=_TYPESCRIPT_GRAMMAR
)
TSX = replace(
    TYPESCRIPT,
    suffixes=(".tsx",),
    grammar=replace(
        _TYPESCRIPT_GRAMMAR,
        function="language_tsx",
        preprocessors=(
            preprocessor.tsx,
            lambda data: preprocessor.with_typed_tags(preprocessor.tsx(data)),
        ),
    ),
)
VUE = replace(
    TYPESCRIPT,
    name="vue",
    suffixes=(".vue",),
    grammar=replace(_TYPESCRIPT_GRAMMAR, preprocessors=(scripts_only,)),
)
SVELTE = replace(VUE, name="svelte", suffixes=(".svelte",))
