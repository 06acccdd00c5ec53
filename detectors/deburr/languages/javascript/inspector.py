"""What the safety rules ask of a JavaScript or TypeScript file."""

import re

from tree_sitter import Node

from deburr.core.evidence import Binding, Context, Lookup, Reflection
from deburr.core.span import Span
from deburr.languages.common.inspector import IN_TRY, NOT_PURE, TreeInspector
from deburr.languages.common.nodes import ancestors, descendants, field, node_at, place_of, text
from deburr.languages.javascript import nodes
from deburr.languages.javascript.effects import has_effects, is_pure
from deburr.languages.javascript.value_flow import JavaScriptValueFlow

_DESTRUCTURES = "destructuring may throw, or read a getter"
_NUMERIC_OPERATORS = frozenset({"-", "*", "/", "%", "|", "&", "<<", ">>", "++", "--"})
_BINDS = (Context.IMPORT, Context.DECLARATION)
_BINDING = frozenset({"import_statement", "variable_declarator"})
_FROM_A_PACKAGE = re.compile(r"""(?:from|require\() ?["']@?\w""")
_LISTS_MEMBERS = ("Reflect", "Proxy", "getOwnPropertyNames", "getOwnPropertyDescriptors", "eval")


class JavaScriptInspector(TreeInspector):
    DECLARATIONS = frozenset(
        {
            "variable_declarator.name", "formal_parameters", "required_parameter.pattern",
            "optional_parameter.pattern", "arrow_function.parameter", "function_declaration.name",
            "function_expression.name",
            "catch_clause.parameter", "for_in_statement.left", "array_pattern",
        }
    )  # fmt: skip
    LABELS = frozenset({"pair.key", "jsx_attribute", "property_signature.name"})
    MEMBERS = frozenset({"member_expression.property"})
    IMPORTS = frozenset({"import_statement"})
    FUNCTIONS = nodes.FUNCTIONS
    SCOPES = FUNCTIONS | {
        "statement_block",
        "for_statement",
        "for_in_statement",
        "catch_clause",
        "switch_body",
    }
    VALUE_FLOW = JavaScriptValueFlow
    DIRECTIVE = r"@\w+|/// *<"

    def context(self, node: Node, start: int) -> Context:
        if node.type == "jsx_text":
            return Context.PROSE
        place = place_of(node)
        is_html_tag = place.startswith("jsx_") and place.endswith(".name") and text(node).islower()
        if is_html_tag or place == "method_definition.name":
            return Context.LABEL
        if place == "jsx_attribute" and node.type != "property_identifier":
            return Context.NAME
        return super().context(node, start)

    def scope_of(self, declaration: Node) -> Node | None:
        declarator = declaration.parent
        if place_of(declaration) == "function_expression.name":
            return declarator
        if declarator and declarator.parent and declarator.parent.type == "variable_declaration":
            return next((up for up in ancestors(declarator) if up.type in self.FUNCTIONS), None)
        return super().scope_of(declaration)

    def lookups(self, kind: Reflection) -> list[Lookup]:
        if kind in (Reflection.OWN_GLOBALS, Reflection.OWN_LOCALS):
            found = list(self.in_code("eval"))
        elif kind is Reflection.OWN_EXPORTS:
            found = list(filter(_may_be_the_module, descendants(self.root)))
        elif kind is Reflection.MODULES:
            found = [node for node in self.in_code("require", "createRequire") if _is_alias(node)]
        elif kind is Reflection.MEMBERS:
            found = [*self.in_code(*_LISTS_MEMBERS), *filter(_is_computed, descendants(self.root))]
        else:
            found = []
        return [Lookup(node.start_byte) for node in found]

    def binding(self, name: Span) -> Binding:
        node = node_at(self.root, name)
        if place_of(node) != "variable_declarator.name" or node.parent is None:
            return Binding(_DESTRUCTURES)
        value = field(node.parent, "value")
        if value is None:
            return Binding()
        kind = nodes.unwrapped(value).type
        # Such a call stays, and no code can tell when its result is collected.
        if kind == "await_expression":
            return Binding(leaves_call_of=_called(nodes.unwrapped(value).named_children[0]))
        if kind == "call_expression" and has_effects(value):
            return Binding(self.why_forgotten(value), leaves_call_of=_called(value))
        return Binding(self._why_impure(value) or self.why_forgotten(value))

    def why_impure(self, definition: Span) -> str:
        node = node_at(self.root, definition)
        holders = [node] if node.type == "variable_declarator" else []
        holders = holders or nodes.declarators(field(node, "declaration") or node)
        values = filter(None, (field(holder, "value") for holder in holders))
        return next(filter(None, map(self._why_impure, values)), "")

    def _why_impure(self, value: Node) -> str:
        around = {outer.type for outer in ancestors(value)}
        in_function = not self.FUNCTIONS.isdisjoint(around)
        if is_pure(value, reads_names=False):
            return ""
        if "try_statement" in around:
            return IN_TRY
        # In a component, even reading a variable may subscribe to it.
        reactive = in_function and (
            b"$effect" in self.source.data or b"<script" in self.source.data
        )
        pure = is_pure(value, reads_names=not reactive, reads_members=not in_function)
        calls = (n for n in descendants(value, self.FUNCTIONS) if n.type == "call_expression")
        return "" if pure and not any(map(self._calls_own_code, calls)) else NOT_PURE

    def _calls_own_code(self, call: Node) -> bool:
        """A function of the project may share its name with one that is known to be pure."""
        root = nodes.dotted(nodes.callee(call)).partition(".")[0]
        for node in self.in_code(root) if root and not root.endswith("Schema") else ():
            if self.context(node, node.start_byte) in _BINDS or node.type.endswith("_pattern"):
                statement = next((up for up in ancestors(node) if up.type in _BINDING), node)
                if not _FROM_A_PACKAGE.search(text(statement)):
                    return True
        return False


def _called(value: Node) -> str:
    """The last name of the function that it calls."""
    call = nodes.unwrapped(value)
    callee = nodes.callee(call) if call.type == "call_expression" else call
    return text(field(callee, "property") or callee)


def _may_be_the_module(node: Node) -> bool:
    """In a function that is called as `module.run()`, `this` holds all the exports."""
    if node.type != "this" or place_of(node) == "member_expression.object":
        return False
    return all(outer.type != "class_body" for outer in ancestors(node))


def _is_alias(node: Node) -> bool:
    """`require` under another name loads what the facts do not list."""
    place = place_of(node)
    if text(node) == "require":
        return place in ("variable_declarator.value", "arguments", "assignment_expression.right")
    if place == "import_specifier.name":
        return node.parent is not None and field(node.parent, "alias") is not None
    declarator = next((up for up in ancestors(node) if up.type == "variable_declarator"), None)
    named = text(field(declarator, "name")) if declarator else ""
    return named != "require" and "createRequire" not in named


def _is_computed(node: Node) -> bool:
    """Whether it reads a property whose key could be a name."""
    if node.type == "computed_property_name":
        return place_of(node) == "pair_pattern.key"
    index = field(node, "index") if node.type == "subscript_expression" else None
    if index is None or place_of(node) == "assignment_expression.left":
        return False
    is_number = text(field(index, "operator")) in _NUMERIC_OPERATORS
    return not (is_number or index.type in ("number", "string"))
