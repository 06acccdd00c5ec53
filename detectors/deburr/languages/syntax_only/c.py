"""C and C++."""

import re
from dataclasses import replace

from tree_sitter import Node

from deburr.core.naming import NameKind
from deburr.core.zone import Zone
from deburr.languages.common.nodes import (
    Branches,
    branches_by_field,
    field,
    node_types,
    parts,
)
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
    SAYS_NOT_IMPLEMENTED,
    TYPED_DECLARATION,
)
from deburr.languages.syntax_only.preprocessor import one_configuration, without_macros
from deburr.languages.syntax_only.zones import zone_finder

_ONLY_IN_CPP = re.compile(
    rb"^[ \t]*(?:namespace\b[\w: ]*\s*\{|template ?<|class \w[^\n;]*\s*\{|(?:public|private):"
    rb"|using \w|\#include <\w+>)|^[^/*\n]*\bstd::",
    re.MULTILINE,
)
# Their children are their members.
_OPEN = node_types("preproc_if preproc_ifdef preproc_else preproc_elif")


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


_ZONES = {
    Zone.GENERATED: r"\.pb(?:-c)?\.\w+$|\.(?:tab|yy)\.\w+$|(?:^|/)(?:moc|qrc|ui)_[^/]*$"
    r"|(?:^|/)(?:CMakeFiles|cmake-build-[^/]*)/|(?:^|/)generated_plugin_registrant\.",
    Zone.VENDORED: r"(?i)(?:^|/)(?:_?deps|externals?|extern|3rd_?party|subprojects|Pods"
    r"|managed_components|CMSIS|\w+_HAL_Driver|googletest|gtest|imgui|glad)/"
    r"|(?:^|/)(?:sqlite3|stb_\w+|miniz|miniaudio|cJSON|lodepng|doctest|httplib)\.[ch]$"
    r"|(?:^|/)(?:json|catch)\.hpp$",
}

C: Language = Language(
    name="c",
    family="c",
    suffixes=(".c", ".h"),
    grammar=Grammar(
        package="tree_sitter_c",
        preprocessors=(without_macros, lambda data: one_configuration(without_macros(data))),
        has_conditional_compilation=True,
        # A `.h` file may be in either language.
        sibling=lambda data: CPP if _ONLY_IN_CPP.search(data) else None,
        foreign=r"\n(?:@interface|@protocol|#import) ",
    ),
    nodes=NodeRoles(
        functions=node_types("function_definition"),
        closures=node_types("lambda_expression"),
        types=node_types("class_specifier struct_specifier"),
        namespaces=_OPEN | {"namespace_definition", "linkage_specification"},
        wrappers=node_types("template_declaration"),
        blocks=node_types("compound_statement else_clause"),
        conditionals=node_types("if_statement"),
        ternaries=node_types("conditional_expression"),
        branches=node_types("""
            for_statement for_range_loop while_statement do_statement switch_statement catch_clause
        """),
        calls=node_types("call_expression new_expression"),
        member_accesses=node_types("field_expression"),
        imports=node_types("preproc_include"),
        name_of=_name,
        body_of=_body,
        parameters_of=_parameter_list,
        required_parameters=_parameters,
        branches_of=_branches,
    ),
    comments=CommentSyntax(
        code_line=r"""#include [<"].*""",
        code_templates=("void f() {\n%s\n}", "%s\n"),
        shows_usage=True,
    ),
    flow=Flow(
        sequences=node_types("compound_statement case_statement"),
        exits=node_types("""
            return_statement co_return_statement throw_statement break_statement continue_statement
            goto_statement
        """),
        jumps=r"\w",
        jump_targets=node_types("labeled_statement case_statement function_definition"),
        # A macro may hold a label or a brace. A cast to void quiets a warning.
        deliberate=r"[#;]|\w*[A-Z]{2}\w*\s*[(;]|\(void\)|assert|abort|\w*unreachable|pthread_cleanup"
        r"|va_end|.*\b(?:co_(?:yield|await|return)|case)\b",
    ),
    idioms=Idioms(
        block_scoped=rf"(?:using|struct|static|auto) |{TYPED_DECLARATION}",
        word=r"[\w\x80-\xff]+\(?|(?:\.|->)[\w\x80-\xff]+",
        debugger_words=("[dD]ebug(?:[bB]reak|trap)", "SIGTRAP"),
        debugger=r"(?:__debugbreak|DebugBreak|__builtin_debugtrap)\(\)|raise\(SIGTRAP\)",
        as_boolean="!!(%s)",
        catches_all=r"catch ?\((?:\.\.\.|(?:const )?std::exception(?: const)? ?&? ?\w*)\)",
        private=r"\Astatic\b",
        parameter=r"[^=()]*\W(\w+)",
        not_implemented=r"throw std::\w+\(" + SAYS_NOT_IMPLEMENTED,
        test=r"\ATEST(?:_[FP])?\((?!.*DISABLED_)",
        assertion=r"\b[A-Z_]*(?:CHECK|REQUIRE|TEST)[A-Z_]*\(",
    ),
    naming=Naming(
        set_by_file=NameKind.FUNCTION,
        # Any other name is part of an interface, and has its library's prefix.
        imposed=r"\A(?!static\b|class\b|struct\b)",
        imposed_names=r"[A-Z]\w*_\w+",
    ),
    module_system=standalone_files(zone_finder(_ZONES)),
    locals=Locals(
        declarations=node_types("declaration"),
        # Any other type may have a destructor.
        pattern=r"(?:(?:const|unsigned|signed|long|short|int|char|float|double|bool|\w+_t)"
        r"\b[ *]*)+(?P<name>\w+)\s*(?:=\s*(?P<value>.*))?;",
        calls=node_types("call_expression"),
        reflection=r"!re2c|\b[A-Z][A-Z\d_]{2,}\s*\(|(?m:^\s*(?:#\s*include|[A-Z][A-Z\d_]{2,};?\s*$))",
        doubt="a macro may read it",
    ),
)
CPP: Language = replace(
    C,
    name="cpp",
    suffixes=(".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx"),
    grammar=replace(C.grammar, package="tree_sitter_cpp", sibling=lambda data: None),
    nodes=replace(C.nodes, query="(catch_clause) @handler"),
)
