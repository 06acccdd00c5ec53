"""Where a value goes in Python."""

from typing import ClassVar

from tree_sitter import Node

from deburr.core.wording import word_set
from deburr.languages.common.nodes import ancestors, field, parts, place_of
from deburr.languages.common.value_flow import ValueFlow
from deburr.languages.python.nodes import dotted, text

_PLAIN_DECORATORS = word_set(
    "staticmethod classmethod property setter dataclass lru_cache cache cached_property"
)


class PythonValueFlow(ValueFlow):
    PASSES_ON = word_set("""
        call.function parenthesized_expression await boolean_operator.left boolean_operator.right
        conditional_expression
    """)
    ENDS = word_set("""
        expression_statement comparison_operator not_operator.argument if_statement.condition
        elif_clause.condition global_statement assignment.left parameters function_definition.name
        class_definition.name dotted_name aliased_import.alias
    """)
    STORES: ClassVar = {"assignment.right": "left"}
    RETURNS = word_set("return_statement")
    MEMBER = "attribute"
    CLASSES = word_set("class_definition")
    FUNCTIONS = word_set("function_definition lambda")
    OWN_OBJECT = word_set("self cls")

    def ends(self, node: Node) -> bool:
        call = node.parent.parent if node.parent and place_of(node) == "argument_list" else None
        if call and text(field(call, "function")) == "isinstance":
            return True
        # A framework makes objects for the annotations of parameters and of a class's fields.
        for outer in ancestors(node):
            if place_of(outer) == "function_definition.return_type":
                return True
            if place_of(outer) == "assignment.type":
                return not self.class_around(outer)
        return super().ends(node)

    def is_decorated(self, definition: Node) -> bool:
        holder = definition.parent
        if holder is None or holder.type != "decorated_definition":
            return False
        values = (parts(one)[0] for one in parts(holder) if one.type == "decorator")
        names = (dotted(field(value, "function") or value) for value in values)
        return any(name.rpartition(".")[2] not in _PLAIN_DECORATORS for name in names)

    def shares_own_object(self, node: Node) -> bool:
        if node.type == "class_definition":
            return bool(parts(field(node, "superclasses")))
        body = node.parent.parent if node.parent and node.type == "function_definition" else None
        if body is None or "class_definition" not in (body.type, body.parent and body.parent.type):
            return False
        first = next(iter(parts(field(node, "parameters"))), None)
        return text(first) not in self.OWN_OBJECT and "@staticmethod" not in self._decorators(node)

    def _decorators(self, method: Node) -> str:
        decorators = (one for one in parts(method.parent) if one.type == "decorator")
        return " ".join(map(text, decorators))
