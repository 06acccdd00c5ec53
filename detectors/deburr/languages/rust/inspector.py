"""What the safety rules ask of a Rust file."""

from tree_sitter import Node

from deburr.core.evidence import Binding
from deburr.core.span import Span
from deburr.languages.common.inspector import TreeInspector
from deburr.languages.common.nodes import ancestors, field, node_at, place_of


class RustInspector(TreeInspector):
    DECLARATIONS = frozenset({"let_declaration.pattern", "parameter.pattern"})
    LABELS = frozenset({"field_declaration.name", "field_initializer.field"})
    MEMBERS = frozenset(
        {"field_expression.field", "scoped_identifier.name", "scoped_type_identifier.name"}
    )
    FUNCTIONS = frozenset({"function_item", "closure_expression"})
    SCOPES = FUNCTIONS | {"block"}

    def is_directive(self, comment: Node, start: int) -> bool:
        """Documentation is compiled where it has a link or an example."""
        line = self.source.line(self.source.line_of(start)).lstrip()
        return line.startswith((b"///", b"//!")) and any(sign in line for sign in b"[(;=")

    def binding(self, name: Span) -> Binding:
        """The fix keeps every value that is no literal, under a name with an underscore."""
        node = node_at(self.root, name)
        statement = next(up for up in ancestors(node) if up.type == "let_declaration")
        value = field(statement, "value") if place_of(node) == "let_declaration.pattern" else None
        if value is None or value.type in ("call_expression", "try_expression"):
            return Binding()
        return Binding(self.why_forgotten(value))
