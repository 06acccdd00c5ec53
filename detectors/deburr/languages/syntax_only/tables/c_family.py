"""What C and C++ share."""

from collections.abc import Callable

from tree_sitter import Language, Node

from deburr.core.sightings import NameKind
from deburr.core.zone import Zone
from deburr.languages.common.nodes import field
from deburr.languages.surface.table import Branches, Surface, branches_by_field, kinds
from deburr.languages.syntax_only.nodes import SAYS_UNWRITTEN, TYPED_DECLARATION, parts
from deburr.languages.syntax_only.preprocessor import one_configuration, without_macros
from deburr.languages.syntax_only.table import Flow, Locals, Table

# Their children are their members.
_OPEN = kinds("preproc_if preproc_ifdef preproc_else preproc_elif")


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
    given = parts(_parameter_list(function))
    return sum(node.type == "parameter_declaration" and node.text != b"void" for node in given)


def _body(node: Node) -> Node | None:
    if node.type == "function_definition" and _declarator(node) is None:
        return None
    return node if node.type in _OPEN else field(node, "body")


def _parameter_list(function: Node) -> Node | None:
    declarator = _declarator(function)
    return field(declarator, "parameters") if declarator else None


def _branches(choice: Node) -> Branches | None:
    """A condition of C++ may declare a name, or be for the compiler."""
    found = branches_by_field(choice)
    if found is None or found.condition.type != "condition_clause":
        return found
    value, *more = parts(found.condition)
    is_plain = not more and value.type != "declaration" and choice.children[1].type != "constexpr"
    return found._replace(condition=value) if is_plain else None


def _surface(grammar: Callable[[], Language]) -> Surface:
    return Surface(
        grammar=grammar,
        types=kinds("class_specifier struct_specifier"),
        functions=kinds("function_definition"),
        wrappers=kinds("template_declaration"),
        name_of=_name,
        namespaces=_OPEN | {"namespace_definition", "linkage_specification"},
        blocks=kinds("compound_statement else_clause"),
        body_of=_body,
        debugger_words=("[dD]ebug(?:[bB]reak|trap)", "SIGTRAP"),
        debugger=r"(?:__debugbreak|DebugBreak|__builtin_debugtrap)\(\)|raise\(SIGTRAP\)",
        code_line=r"""#include [<"].*""",
        code_frames=("void f() {\n%s\n}", "%s\n"),
        conditionals=kinds("if_statement conditional_expression"),
        branches_of=_branches,
        as_boolean="!!(%s)",
        scoped=rf"(?:using|struct|static|auto) |{TYPED_DECLARATION}",
        handlers=kinds("catch_clause"),
        catches_all=r"catch ?\((?:\.\.\.|(?:const )?std::exception(?: const)? ?&? ?\w*)\)",
        private=r"\Astatic\b",
        parameters_of=_parameter_list,
        parameter=r"[^=()]*\W(\w+)",
        test=r"\ATEST(?:_[FP])?\((?!.*DISABLED_)",
        assertion=r"\b[A-Z_]*(?:CHECK|REQUIRE|TEST)[A-Z_]*\(",
        unwritten=r"throw std::\w+\(" + SAYS_UNWRITTEN,
        # Any other name is part of an interface, and has its library's prefix.
        imposed=r"\A(?!static\b|class\b|struct\b)",
        imposed_names=r"[A-Z]\w*_\w+",
    )


def c_family(grammar: Callable[[], Language], sibling: Callable[[bytes], Table | None]) -> Table:
    return Table(
        surface=_surface(grammar),
        file_sets_style=NameKind.FUNCTION,
        readings=(without_macros, lambda data: one_configuration(without_macros(data))),
        sibling=sibling,
        foreign=r"\n(?:@interface|@protocol|#import) ",
        zones={
            Zone.GENERATED: r"\.pb(?:-c)?\.\w+$|\.(?:tab|yy)\.\w+$|(?:^|/)(?:moc|qrc|ui)_[^/]*$"
            r"|(?:^|/)(?:CMakeFiles|cmake-build-[^/]*)/|(?:^|/)generated_plugin_registrant\.",
            Zone.VENDORED: r"(?i)(?:^|/)(?:_?deps|externals?|extern|3rd_?party|subprojects|Pods"
            r"|managed_components|CMSIS|\w+_HAL_Driver|googletest|gtest|imgui|glad)/"
            r"|(?:^|/)(?:sqlite3|stb_\w+|miniz|miniaudio|cJSON|lodepng|doctest|httplib)\.[ch]$"
            r"|(?:^|/)(?:json|catch)\.hpp$",
        },
        closures=kinds("lambda_expression"),
        parameters=_parameters,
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
            exposed=r"!re2c|\b[A-Z][A-Z\d_]{2,}\s*\(|(?m:^\s*(?:#\s*include|[A-Z][A-Z\d_]{2,};?\s*$))",
            doubt="a macro may read it",
        ),
    )
