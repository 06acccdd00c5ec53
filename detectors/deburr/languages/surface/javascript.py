"""The table of JavaScript and TypeScript, for any of their grammars."""

from collections.abc import Callable

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind, Style
from deburr.languages.common.nodes import field
from deburr.languages.surface.table import Handler, Surface, code_in, handler_by_field, kinds

_FUNCTIONS = kinds(
    "function_declaration generator_function_declaration function_expression arrow_function "
    "method_definition"
)


def _name(definition: Node) -> Node | None:
    parent = definition.parent if definition.type.endswith(("_expression", "_function")) else None
    if parent and parent.type in ("variable_declarator", "public_field_definition"):
        return field(parent, "name")
    return field(parent, "key") if parent and parent.type == "pair" else field(definition, "name")


def _handler(node: Node) -> Handler | None:
    """A promise's `.catch(() => {})` is one too."""
    if node.type == "catch_clause":
        return handler_by_field(node)
    callee, arguments = field(node, "function"), code_in(field(node, "arguments"))
    method = field(callee, "property") if callee else None
    if callee and method and method.text == b"catch" and len(arguments) == 1:
        body = field(arguments[0], "body")
        return Handler(body, field(callee, "object")) if body else None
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


def script_surface(grammar: Callable[[], Language]) -> Surface:
    return Surface(
        grammar=grammar,
        functions=_FUNCTIONS,
        types=kinds(
            "class_declaration abstract_class_declaration interface_declaration "
            "type_alias_declaration enum_declaration"
        ),
        wrappers=kinds(
            "export_statement lexical_declaration variable_declarator public_field_definition"
        ),
        attributes=kinds("decorator"),
        blocks=kinds("statement_block else_clause"),
        name_of=_name,
        continues=r"[(\[`+/<-]",
        debugger_words=("debugger",),
        debugger="debugger",
        code_line=r"""import .*["']|(?:export |const |let |var |async |function ).*[=({].*"""
        r"|</?[A-Za-z][\w.]*(?:[ /].*|>.*)?",
        code_frames=("%s", "class A {\n%s\n}", "x = {\n%s\n}", "x = [\n%s\n]", "x = <>\n%s\n</>"),
        conditionals=kinds("if_statement ternary_expression"),
        opposites=(("==", "!="), ("===", "!==")),
        as_boolean="Boolean(%s)",
        scoped=r"(?:const|let|class|function|async function|using|await using)\b",
        handlers=kinds("catch_clause call_expression"),
        handler_of=_handler,
        catches_all=r".*",
        private=r"\A(?:(?:async )?function |const \w+ = |private |(?:static )?(?:async )?#)",
        parameter=r"(?:\.\.\.)?([\w$]+)\??(?::(?:[^=]|=>)*)?",
        test_call=r"(?:it|test)(?:\.only|\.concurrent)?\(",
        assertion=r"\b(?:t|cy|assert)\.\w|\b(?:get|find)(?:All)?By[A-Z]|\bwaitFor|\bdone\b"
        r"|\breject\b|satisfies|\b(?:ok|equal|strictEqual|deepEqual|deepStrictEqual)\(",
        unwritten=r"throw (?:new )?Error\(\W(?i:todo|.*not (?:yet )?implemented|implement me).*",
        styles={
            NameKind.FUNCTION: (Style.CAMEL, Style.PASCAL, Style.UPPER),
            NameKind.METHOD: (Style.CAMEL, Style.PASCAL, Style.UPPER),
            NameKind.TYPE: (Style.PASCAL, Style.UPPER),
            NameKind.VARIABLE: (Style.CAMEL, Style.PASCAL, Style.UPPER),
        },
        imposed=r"\b(?:override|declare)\b|\A@",
        inherits=r"\b(?:extends|implements)\b",
        imposed_names=r"(?:unstable|experimental|UNSAFE|deprecated|internal)_\w+|__\w+|.*\$.*",
        declarations=(
            *(
                (NameKind.VARIABLE, rf"{word} (\w+[A-Z_]\w*) ?[=:]")
                for word in ("const", "let", "var")
            ),
            (NameKind.FUNCTION, r"function (\w+[A-Z_]\w*)\("),
        ),
        chosen=_is_chosen,
    )
