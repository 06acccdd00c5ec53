"""What the safety rules ask of a Go file."""

import re

from tree_sitter import Node

from deburr.core.evidence import Context, Lookup, Reflection
from deburr.core.span import Span
from deburr.languages.common.inspector import NOT_PURE, TreeInspector
from deburr.languages.common.nodes import node_at, place_of
from deburr.languages.go.protocols import LISTS_METHODS
from deburr.languages.go.purity import has_effects

_LITERAL = re.compile(rb'\("\w+"\)')


class GoInspector(TreeInspector):
    DECLARATIONS = frozenset(
        {
            "parameter_declaration.name", "var_spec.name", "const_spec.name", "type_spec.name",
            "function_declaration.name",
        }
    )  # fmt: skip
    LABELS = frozenset({"field_declaration.name", "method_declaration.name", "method_elem.name"})
    MEMBERS = frozenset({"selector_expression.field", "qualified_type.name"})
    IMPORTS = frozenset({"import_spec", "package_clause"})
    FUNCTIONS = frozenset({"function_declaration", "method_declaration", "func_literal"})
    SCOPES = FUNCTIONS | {"block"}
    DIRECTIVE = r"//(?:go:|export |sys)|//\s*[@+]\w"

    def context(self, node: Node, start: int) -> Context:
        if node.parent and place_of(node.parent) == "short_var_declaration.left":
            return Context.DECLARATION
        return super().context(node, start)

    def lookups(self, kind: Reflection) -> list[Lookup]:
        """A name that is spelled out needs no rule: the search for mentions finds it."""
        found = self.in_code(*LISTS_METHODS)
        return [
            Lookup(n.start_byte) for n in found if not _LITERAL.match(self.source.data, n.end_byte)
        ]

    def why_impure(self, definition: Span) -> str:
        node = node_at(self.root, definition)
        return NOT_PURE if node.type not in self.FUNCTIONS and has_effects(node) else ""
