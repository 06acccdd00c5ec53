"""Where a value goes in JavaScript and TypeScript."""

from typing import ClassVar

from tree_sitter import Node

from deburr.core.evidence import Holder
from deburr.core.wording import word_set
from deburr.languages.common.nodes import field, place_of, text
from deburr.languages.common.value_flow import ValueFlow
from deburr.languages.javascript import nodes
from deburr.languages.javascript.marks import DEFAULT

_CHOICES = word_set("&& || ??")
_TESTS = word_set("=== !== instanceof")


class JavaScriptValueFlow(ValueFlow):
    PASSES_ON = word_set("""
        call_expression.function new_expression.constructor parenthesized_expression
        await_expression as_expression non_null_expression satisfies_expression
        ternary_expression.consequence ternary_expression.alternative
    """)
    ENDS = word_set("""
        expression_statement unary_expression.argument if_statement.condition type_query
        ternary_expression.condition assignment_expression.left variable_declarator.name
        function_declaration.name class_declaration.name method_definition.name
        public_field_definition.name field_definition.property export_specifier.name
        export_specifier.alias
    """)
    STORES: ClassVar = {
        "variable_declarator.value": "name",
        "assignment_expression.right": "left",
        "public_field_definition.value": "name",
        "field_definition.value": "property",
    }
    RETURNS = word_set("return_statement arrow_function.body")
    MEMBER = "member_expression"
    CLASSES = word_set("class_declaration class abstract_class_declaration")
    FUNCTIONS = nodes.FUNCTIONS
    OWN_OBJECT = word_set("this")

    def holders(self, node: Node) -> list[Holder] | None:
        outer = node
        while outer.parent and self.passes_on(outer):
            outer = outer.parent
        if place_of(outer) == "export_statement.value":
            return [Holder(DEFAULT)]
        return super().holders(node)

    def passes_on(self, node: Node) -> bool:
        return super().passes_on(node) or _operator_around(node) in _CHOICES

    def ends(self, node: Node) -> bool:
        is_type = node.type == "type_identifier"
        return is_type or super().ends(node) or _operator_around(node) in _TESTS

    def returned(self, function: Node) -> list[Holder] | None:
        if function.type in nodes.FUNCTION_VALUES:
            return None if field(function, "name") else self.holders(function)
        is_in_object = place_of(function) == "object"
        return None if is_in_object else super().returned(function)

    def is_decorated(self, definition: Node) -> bool:
        before = definition.prev_named_sibling
        return before is not None and before.type == "decorator"

    def shares_own_object(self, node: Node) -> bool:
        is_base = node.type == "class_heritage" and text(node).startswith("extends")
        return is_base or node.type == "decorator"


def _operator_around(node: Node) -> str:
    parent = node.parent
    return text(field(parent, "operator")) if parent and parent.type == "binary_expression" else ""
