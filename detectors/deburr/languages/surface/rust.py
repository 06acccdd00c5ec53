"""Rust's table."""

from tree_sitter import Node

from deburr.core.sightings import NameKind, Style
from deburr.languages.common.nodes import field
from deburr.languages.rust.nodes import grammar
from deburr.languages.surface.table import Branches, Handler, Surface, branches_by_field, kinds


def _name(item: Node) -> Node | None:
    if item.type == "impl_item" and (implemented := field(item, "type")):
        return field(implemented, "type") or implemented
    return field(item, "name")


def _branches(node: Node) -> Branches | None:
    found = branches_by_field(node)
    return None if found is None or found.condition.type.startswith("let_") else found


def _handler(node: Node) -> Handler | None:
    if node.type == "match_arm":
        matched = node.parent.parent if node.parent else None
        return Handler(field(node, "value"), field(matched, "value") if matched else None)
    condition = field(node, "condition")
    if condition is None or field(node, "alternative"):
        return None
    return Handler(field(node, "consequence"), field(condition, "value"))


RUST_SURFACE = Surface(
    grammar=grammar,
    functions=kinds("function_item"),
    types=kinds("struct_item enum_item trait_item type_item union_item"),
    extensions=kinds("impl_item"),
    namespaces=kinds("mod_item"),
    attributes=kinds("attribute_item"),
    blocks=kinds("block else_clause"),
    name_of=_name,
    debugger_words=("dbg!",),
    debug_echo=r"dbg!(?=\()",
    code_line=r"#\[.*\]",
    standard_import=r"(?m)^use (?:std|core|alloc)::",
    code_frames=("fn f() {\n%s\n}", "fn f() { match x {\n%s\n} }", "const X: T = T {\n%s\n};"),
    conditionals=kinds("if_expression"),
    choice_words=("else",),
    # As a block's value, a temporary such as a lock's guard outlives the block's locals.
    certain_condition=r"(?:[^()]|\.(?:len|is_empty|is_some|is_none)\(\))*",
    opposites=(("==", "!="),),
    branches_of=_branches,
    handlers=kinds("match_arm if_expression"),
    handler_words=(
        r"Err\(_(?:e|err|error)?\) =(?: |> (?:\{\s*)?(?:\}|\(\)|(?:return )?Ok\(\(\)\)))",
    ),
    handler_of=_handler,
    catches_all=r"(?:if let )?Err\(_\w*\) =.*",
    private=r"\A(?:async )?fn ",
    parameter=r"(?:&?(?:mut )?)(\w+)(?::.*)?",
    test=r"\A(?![\s\S]*(?:should_panic|ignore|->))[\s\S]*#\[(?:\w+::)?test\b",
    assertion=r"\bunwrap|\w!\s*[({\[](?<!println!\()(?<!vec!\[)(?<!format!\()|\?[;.]",
    unwritten=r"(?:todo|unimplemented)!\(.*",
    styles={
        NameKind.FUNCTION: (Style.SNAKE,),
        NameKind.METHOD: (Style.SNAKE,),
        NameKind.TYPE: (Style.PASCAL,),
        NameKind.VARIABLE: (Style.SNAKE,),
        NameKind.CONSTANT: (Style.UPPER,),
    },
    imposed=r"\bextern\b|no_mangle|repr\(C|wasm_bindgen|proc_macro|pyfunction",
    inherits=r"\bimpl\b[\s\S]*\bfor\b",
    declarations=(
        (NameKind.VARIABLE, r"let (?:mut )?([a-z]+[A-Z_]\w*) ?[=:](?!:)"),
        (NameKind.CONSTANT, r"const (\w+): [^=;\n,>]+="),
        (NameKind.CONSTANT, r"static (?:mut )?(\w+): [^=;\n]+="),
    ),
)
