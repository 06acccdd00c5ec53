"""What the safety rules ask of a Python file."""

from collections.abc import Iterable

from tree_sitter import Node

from deburr.core.evidence import Binding, Context, Lookup, Reflection
from deburr.core.span import Span
from deburr.languages.common.inspector import IN_TRY, NOT_PURE, TreeInspector
from deburr.languages.common.nodes import ancestors, descendants, field, node_at, place_of, span
from deburr.languages.python import nodes
from deburr.languages.python.conventions import STANDARD_MODULES
from deburr.languages.python.nodes import dotted, parts, text
from deburr.languages.python.reflection import lookups
from deburr.languages.python.removal import is_discardable, only_reads
from deburr.languages.python.value_flow import PythonValueFlow

KEEPS_ALIVE = "the name may be what keeps its object alive"
_COMPREHENSIONS = frozenset(
    {"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"}
)
_LITERALS = frozenset(
    {"integer", "float", "true", "false", "none", "ellipsis", "string", "concatenated_string"}
)
_CONTAINERS = frozenset(
    {"list", "tuple", "set", "dictionary", "pair", "parenthesized_expression", "expression_list"}
)
# Their results have no finalizer, or the iterator that gave them keeps them too.
_GIVES_PLAIN_DATA = frozenset(
    {"len", "int", "float", "str", "bool", "repr", "round", "isinstance", "input", "next"}
)
# These packages display the value of a bare expression.
_SHOWS_VALUES = ("streamlit", "marimo")


class PythonInspector(TreeInspector):
    DECLARATIONS = frozenset(
        {
            "function_definition.name", "class_definition.name", "assignment.left", "parameters",
            "lambda_parameters", "default_parameter.name", "typed_default_parameter.name",
            "typed_parameter", "for_statement.left", "for_in_clause.left", "pattern_list",
            "tuple_pattern", "as_pattern_target", "list_splat_pattern", "dictionary_splat_pattern",
        }
    )  # fmt: skip
    LABELS = frozenset({"keyword_argument.name"})
    MEMBERS = frozenset({"attribute.attribute"})
    IMPORTS = nodes.IMPORTS
    FUNCTIONS = frozenset({"function_definition", "lambda"})
    SCOPES = FUNCTIONS | _COMPREHENSIONS | {"class_definition"}
    VALUE_FLOW = PythonValueFlow
    DIRECTIVE = r"#\s*(?:type:(?!\s*ignore)|MAGIC\b|[%!]\w)|(?:>>>|\.\.\.) "

    def context(self, node: Node, start: int) -> Context:
        string = node.parent if node.type == "string_content" else None
        if string and string.parent and self._is_documentation(string.parent):
            return Context.STRING if self.is_directive(node, start) else Context.PROSE
        context = super().context(node, start)
        in_function = any(outer.type in self.FUNCTIONS for outer in ancestors(node))
        if context is Context.IMPORT and in_function and _is_bound_by_import(node):
            return Context.DECLARATION
        return context

    def _is_documentation(self, statement: Node) -> bool:
        """A file that reads `__doc__` may keep a grammar or a template there."""
        return nodes.is_string_statement(statement) and not self._reads_docstrings()

    def _reads_docstrings(self) -> bool:
        return b"__doc__" in self.source.data

    def scope_of(self, declaration: Node) -> Node | None:
        scope = super().scope_of(declaration)
        if scope is None or scope.type == "class_definition":
            return None
        shared = (
            span(scope).contains(span(other)) and place_of(other) == "global_statement"
            for other in (self.in_code(text(declaration)) if b"global " in self.source.data else ())
        )
        return None if any(shared) else scope

    def is_prose(self, node: Node) -> bool:
        return super().is_prose(node) or nodes.is_string_statement(node)

    def lookups(self, kind: Reflection) -> list[Lookup]:
        return list(lookups(self, kind))

    def binding(self, name: Span) -> Binding:
        node = node_at(self.root, name)
        assignment = node.parent if place_of(node) == "assignment.left" else None
        value = field(assignment, "right") if assignment else None
        if value is None:
            # The `with` or the `except` holds the object as long as the name did.
            return Binding()
        while value.type == "assignment":
            value = field(value, "right") or node
        if not is_discardable(value):
            return self._kept(value)
        if _is_literal(value):
            return Binding()
        if any(outer.type == "try_statement" for outer in ancestors(value)):
            return Binding(IN_TRY)
        return Binding(self.why_forgotten(value) or self._why_alias_matters(value))

    def _why_alias_matters(self, value: Node) -> str:
        """A second name keeps an object alive once the first is deleted or bound again."""
        function = next(outer for outer in ancestors(value) if outer.type == "function_definition")
        for name in {text(node) for node in descendants(value) if node.type == "identifier"}:
            later = (n for n in self.in_code(name) if value.end_byte <= n.start_byte)
            for node in (n for n in later if n.start_byte < function.end_byte):
                place = place_of(node)
                if place in self.DECLARATIONS or place in ("delete_statement", "expression_list"):
                    return KEEPS_ALIVE
            if any(place_of(node) == "global_statement" for node in self.in_code(name)):
                return KEEPS_ALIVE
        return ""

    def _kept(self, value: Node) -> Binding:
        """The fix drops the name, and leaves the value as a statement."""
        call = parts(value)[0] if value.type == "await" else value
        function = field(call, "function") if call.type == "call" else None
        if function is None or only_reads(value) or any(self.in_code(*_SHOWS_VALUES)):
            return Binding(self.why_forgotten(value) or NOT_PURE)
        name = dotted(function).rpartition(".")[2]
        if self._is_plain(call):
            return Binding(self.why_forgotten(value), leaves_call_of=name)
        return Binding(self.why_forgotten(value), name, name) if name else Binding(KEEPS_ALIVE)

    def _is_plain(self, value: Node) -> bool:
        callee = text(field(value, "function")) if value.type == "call" else ""
        if callee in _GIVES_PLAIN_DATA:
            return all(one.context is not Context.DECLARATION for one in self.mentions(callee))
        return _is_literal(value) or value.type in ("string", "not_operator")

    def returns_plain_data(self, functions: Iterable[Span]) -> bool:
        for whole in functions:
            function = node_at(self.root, whole)
            if function.type != "function_definition":
                return False
            for node in descendants(field(function, "body") or function):
                returned = parts(node) if node.type == "return_statement" else []
                if node.type == "yield" or not all(map(self._is_plain, returned)):
                    return False
        return True

    def why_impure(self, definition: Span) -> str:
        """The facts already say whether a definition of the file calls anything."""
        node = node_at(self.root, definition)
        if node.type == "function_definition":
            is_local = any(outer.type == "function_definition" for outer in ancestors(node))
            defaults = descendants(field(node, "parameters") or node)
            return NOT_PURE if is_local and any(n.type == "call" for n in defaults) else ""
        if any(outer.type == "try_statement" for outer in ancestors(node)):
            return IN_TRY
        is_variable = node.type not in nodes.DEFINITIONS
        return NOT_PURE if is_variable and any(map(_may_run_a_property, descendants(node))) else ""


def _may_run_a_property(node: Node) -> bool:
    if node.type != "attribute" or place_of(node) in ("call.function", "attribute.object"):
        return False
    # What a call gives is judged with the call.
    return bool(dotted(node)) and text(node).partition(".")[0] not in STANDARD_MODULES


def _is_literal(value: Node) -> bool:
    return all(
        node.type in _CONTAINERS | {"comment", "unary_operator", "lambda"}
        or (node.type in _LITERALS and "interpolation" not in {n.type for n in descendants(node)})
        or (node.type == "binary_operator" and text(field(node, "operator")) in "+-*")
        for node in descendants(value, _LITERALS | {"lambda"})
    )


def _is_bound_by_import(name: Node) -> bool:
    path = name.parent
    if path is None or place_of(name) == "aliased_import.alias":
        return True
    return place_of(path) in ("import_statement.name", "import_from_statement.name")
