"""What C and C++ share."""

from collections.abc import Callable

from tree_sitter import Language, Node

from deburr.languages.structural.nodes import parts
from deburr.languages.structural.preprocessor import one_configuration, without_macros
from deburr.languages.structural.table import Flow, Locals, Table, kinds
from deburr.schema.zone import Zone
from deburr.syntax.nodes import field


def _declarator(function: Node) -> Node | None:
    """The one with the parameters. What has none is a misread class or macro."""
    found, node = None, field(function, "declarator")
    while node is not None and node.type.endswith("declarator"):
        found = node if node.type == "function_declarator" else found
        node = field(node, "declarator") or next(reversed(parts(node)), None)
    return found


def _name(node: Node) -> Node | None:
    declarator = _declarator(node)
    if declarator is None:
        return field(node, "name") if field(node, "body") else None
    name, given = field(declarator, "declarator"), parts(field(declarator, "parameters"))
    # A macro such as `TEST(Suite, Case)` defines what its last argument names.
    is_macro = name and (name.text or b"").isupper() and not field(node, "type")
    return given[-1] if is_macro and given and given[-1].child_count == 1 else name


def _parameters(function: Node) -> int:
    declarator = _declarator(function)
    given = parts(field(declarator, "parameters")) if declarator else []
    return sum(node.type == "parameter_declaration" and node.text != b"void" for node in given)


def c_family(grammar: Callable[[], Language], sibling: Callable[[bytes], Table | None]) -> Table:
    return Table(
        grammar=grammar,
        readings=(without_macros, lambda data: one_configuration(without_macros(data))),
        sibling=sibling,
        zones={
            Zone.GENERATED: r"\.pb(?:-c)?\.\w+$|\.(?:tab|yy)\.\w+$|(?:^|/)(?:moc|qrc|ui)_[^/]*$"
            r"|(?:^|/)(?:CMakeFiles|cmake-build-[^/]*)/|(?:^|/)generated_plugin_registrant\.",
            Zone.VENDORED: r"(?i)(?:^|/)(?:_?deps|externals?|extern|3rd_?party|subprojects|Pods"
            r"|managed_components|CMSIS|\w+_HAL_Driver|googletest|gtest|imgui|glad)/"
            r"|(?:^|/)(?:sqlite3|stb_\w+|miniz|miniaudio|cJSON|lodepng|doctest|httplib)\.[ch]$"
            r"|(?:^|/)(?:json|catch)\.hpp$",
        },
        classes=kinds("class_specifier struct_specifier"),
        functions=kinds("function_definition"),
        closures=kinds("lambda_expression"),
        wrappers=kinds("template_declaration"),
        name_of=_name,
        body_of=lambda function: _declarator(function) and field(function, "body"),
        parameters=_parameters,
        private=r"\bstatic\b",
        conditionals=kinds("if_statement"),
        branches=kinds(
            """for_statement for_range_loop while_statement do_statement switch_statement
            catch_clause conditional_expression"""
        ),
        flow=Flow(
            blocks=kinds("compound_statement case_statement"),
            exits=kinds(
                """return_statement co_return_statement throw_statement break_statement
                continue_statement goto_statement"""
            ),
            jumps=r"\w",
            landings=kinds("labeled_statement case_statement function_definition"),
            # A macro may hold a label or a brace. A cast to void quiets a warning.
            deliberate=r"[#;]|\w*[A-Z]{2}\w*\s*[(;]|\(void\)|assert|abort|\w*unreachable|pthread_cleanup"
            r"|va_end|.*\b(?:co_(?:yield|await|return)|case)\b",
        ),
        locals=Locals(
            kinds=kinds("declaration"),
            # Any other type may have a destructor.
            pattern=r"(?:(?:const|unsigned|signed|long|short|int|char|float|double|bool|\w+_t)"
            r"\b[ *]*)+(?P<name>\w+)\s*(?:=\s*(?P<value>.*))?;",
            calls=kinds("call_expression"),
            exposed=r"\b[A-Z][A-Z\d_]{2,}\s*\(|(?m:^\s*(?:#\s*include|[A-Z][A-Z\d_]{2,};?\s*$))",
            doubt="a macro may read it",
        ),
    )
