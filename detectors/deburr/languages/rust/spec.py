"""Rust. Its attributes say where unused code is meant, and its binder reads them."""

import re

from tree_sitter import Node

from deburr.core.naming import NameKind, Style
from deburr.languages.common.comments import C_LIKE_CODE, LOOSE_GENERATED_HEADER
from deburr.languages.common.encodings import decode_utf8
from deburr.languages.common.nodes import (
    Branches,
    HandlerParts,
    branches_by_field,
    field,
    node_types,
    required_in_field,
    text,
)
from deburr.languages.common.rewrite import rewrite
from deburr.languages.rust.binder import RustBinder
from deburr.languages.rust.flow import exit_of, removable_after
from deburr.languages.rust.inspector import RustInspector
from deburr.languages.rust.module_system import MODULE_SYSTEM
from deburr.languages.rust.nodes import GRAMMAR
from deburr.languages.rust.removal import remove
from deburr.languages.spec import (
    NEVER,
    CommentSyntax,
    Flow,
    Idioms,
    Language,
    Naming,
    NodeRoles,
)

_DROPS_THE_ERROR = re.compile(
    r"\A(?:if let )?Err\(_(?:e|err|error)?\) =(?: |> (?:\{\s*)?(?:\}|\(\)|(?:return )?Ok\(\(\)\)))"
)


def _name(item: Node) -> Node | None:
    if item.type == "impl_item" and (implemented := field(item, "type")):
        return field(implemented, "type") or implemented
    return field(item, "name")


def _branches(node: Node) -> Branches | None:
    found = branches_by_field(node)
    return None if found is None or found.condition.type.startswith("let_") else found


def _handler(node: Node) -> HandlerParts | None:
    if not _DROPS_THE_ERROR.search(text(node)):
        return None
    if node.type == "match_arm":
        matched = node.parent.parent if node.parent else None
        return HandlerParts(field(node, "value"), field(matched, "value") if matched else None)
    condition = field(node, "condition")
    if condition is None or field(node, "alternative"):
        return None
    return HandlerParts(field(node, "consequence"), field(condition, "value"))


RUST = Language(
    name="rust",
    family="rust",
    suffixes=(".rs",),
    decode=decode_utf8,
    grammar=GRAMMAR,
    nodes=NodeRoles(
        functions=node_types("function_item"),
        types=node_types("struct_item enum_item trait_item type_item union_item"),
        extensions=node_types("impl_item"),
        namespaces=node_types("mod_item"),
        attributes=node_types("attribute_item"),
        method_lists=node_types("declaration_list"),
        blocks=node_types("block else_clause"),
        conditionals=node_types("if_expression"),
        branches=node_types("for_expression while_expression loop_expression match_expression"),
        calls=node_types("call_expression macro_invocation"),
        member_accesses=node_types("field_expression"),
        imports=node_types("use_declaration extern_crate_declaration"),
        name_of=_name,
        required_parameters=required_in_field("parameter"),
        signature_fields=("type_parameters", "parameters", "return_type"),
        branches_of=_branches,
        handler_of=_handler,
        query="""
            (let_declaration alternative: (_)) @control
            ((match_arm pattern: (_) @_pattern) @handler (#match? @_pattern "^Err[(]_"))
            ((if_expression condition: (let_condition pattern: (_) @_pattern)) @handler
              (#match? @_pattern "^Err[(]_"))
            ((let_declaration pattern: (identifier) @variable) (#match? @variable "^[a-z]+[A-Z_]"))
            (const_item name: (identifier) @constant value: (_))
            (static_item name: (identifier) @constant value: (_))
        """,
    ),
    comments=CommentSyntax(
        generated_header=LOOSE_GENERATED_HEADER,
        may_be_code=C_LIKE_CODE,
        code_line=r"#\[.*\]",
        code_templates=(
            "fn f() {\n%s\n}",
            "fn f() { match x {\n%s\n} }",
            "const X: T = T {\n%s\n};",
        ),
        standard_import=r"(?m)^use (?:std|core|alloc)::",
    ),
    flow=Flow(sequences=node_types("block"), exit_of=exit_of, removable_after=removable_after),
    idioms=Idioms(
        debugger_words=("dbg!",),
        debug_echo=r"dbg!(?=\()",
        # As a block's value, a temporary such as a lock's guard outlives the block's locals.
        boolean_condition=r"(?:[^()]|\.(?:len|is_empty|is_some|is_none)\(\))*",
        opposites=(("==", "!="),),
        catches_all=r"(?:if let )?Err\(_\w*\) =.*",
        finalizer="drop",
        private=r"\A(?:async )?fn ",
        overrides=NEVER,
        parameter=r"(?:&?(?:mut )?)(\w+)(?::.*)?",
        not_implemented=r"(?:todo|unimplemented)!\(.*",
        test=r"\A(?![\s\S]*(?:should_panic|ignore|->))[\s\S]*#\[(?:\w+::)?test\b",
        assertion=r"\bunwrap|\w!\s*[({\[](?<!println!\()(?<!vec!\[)(?<!format!\()|\?[;.]",
    ),
    naming=Naming(
        styles={
            NameKind.FUNCTION: (Style.SNAKE,),
            NameKind.METHOD: (Style.SNAKE,),
            NameKind.TYPE: (Style.PASCAL,),
            NameKind.VARIABLE: (Style.SNAKE,),
            NameKind.CONSTANT: (Style.UPPER,),
        },
        imposed=r"\bextern\b|no_mangle|repr\(C|wasm_bindgen|proc_macro|pyfunction",
        inherits=r"\bimpl\b[\s\S]*\bfor\b",
    ),
    module_system=MODULE_SYSTEM,
    binder=RustBinder,
    inspector=RustInspector,
    remove=remove,
    rewrite=rewrite,
)
