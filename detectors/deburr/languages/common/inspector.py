"""Answers the safety rules from one file's tree. Each language fills in what is particular to it.

A word in an unknown place counts as a use. By default a language has no reflection, and its
definitions run no code.
"""

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

from tree_sitter import Node

from deburr.core.evidence import Binding, Context, Holder, Inspector, Lookup, Mention, Reflection
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import (
    ancestors,
    descendants,
    field,
    node_at,
    place_of,
    span,
    text,
)
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.parsing import parse_every_branch
from deburr.languages.common.value_flow import ValueFlow
from deburr.languages.spec import Language

FORGOTTEN_RESULT = "it is computed and then dropped, which may be a forgotten step"
IN_TRY = "evaluating it inside `try` may be how an error is detected"
NOT_PURE = "evaluating its value may have an effect"
_ARITHMETIC = frozenset({"+", "-", "*", "/", "//", "%", "**"})


class TreeInspector:
    # Node types, as "parent.field" where the place matters.
    DECLARATIONS: ClassVar[frozenset[str]] = frozenset()
    LABELS: ClassVar[frozenset[str]] = frozenset()
    MEMBERS: ClassVar[frozenset[str]] = frozenset()
    IMPORTS: ClassVar[frozenset[str]] = frozenset()
    SCOPES: ClassVar[frozenset[str]] = frozenset()
    FUNCTIONS: ClassVar[frozenset[str]] = frozenset()
    # The line of a comment that a compiler or a test runner reads.
    DIRECTIVE: ClassVar[str] = "(?!)"
    VALUE_FLOW: ClassVar[type[ValueFlow] | None] = None

    def __init__(self, file: ParsedFile) -> None:
        self.source, self.root = file.source, file.root

    def mentions(self, name: str) -> list[Mention]:
        found = [(start, self._node(start)) for start in self.source.offsets_of(name)]
        contexts = [self.context(node, start) for start, node in found]
        scopes = [
            span(scope)
            for (_, node), context in zip(found, contexts, strict=True)
            if context is Context.DECLARATION and (scope := self.scope_of(node))
        ]
        scopes.sort(key=lambda scope: scope.end - scope.start)
        return [
            Mention(start, context, self._text(node, context), _innermost(scopes, start))
            for (start, node), context in zip(found, contexts, strict=True)
        ]

    def _node(self, start: int) -> Node:
        return node_at(self.root, Span(start, start + 1))

    def context(self, node: Node, start: int) -> Context:
        if "comment" in node.type or (node.parent and "comment" in node.parent.type):
            return Context.NAME if self.is_directive(node, start) else Context.PROSE
        if any(outer.type in self.IMPORTS for outer in ancestors(node)):
            return Context.IMPORT
        if "string" in node.type:
            return Context.STRING
        place = place_of(node)
        for context, places in (
            (Context.MEMBER, self.MEMBERS),
            (Context.LABEL, self.LABELS),
            (Context.DECLARATION, self.DECLARATIONS),
        ):
            if place in places:
                return context
        return Context.NAME

    def is_directive(self, comment: Node, start: int) -> bool:
        line = self.source.line(self.source.line_of(start)).decode()
        return bool(re.search(self.DIRECTIVE, line))

    def scope_of(self, declaration: Node) -> Node | None:
        """None for a name of the file itself."""
        outer = list(ancestors(declaration))
        if outer and outer[0].type in self.FUNCTIONS and field(outer[0], "name") == declaration:
            del outer[0]
        return next((node for node in outer if node.type in self.SCOPES), None)

    def _text(self, node: Node, context: Context) -> str:
        if context is Context.MEMBER and node.parent:
            return text(node.parent.named_children[0])
        return text(node) if context is Context.STRING else ""

    def in_code(self, *words: str) -> Iterator[Node]:
        """The identifiers that spell these words."""
        for word in words:
            for start in self.source.offsets_of(word):
                if "identifier" in (node := self._node(start)).type and text(node) == word:
                    yield node

    def lookups(self, kind: Reflection) -> list[Lookup]:
        return []

    def binding(self, name: Span) -> Binding:
        return Binding()

    def holders(self, use: int) -> list[Holder] | None:
        return self.VALUE_FLOW(self._variable).holders(self._node(use)) if self.VALUE_FLOW else None

    def own_object_uses(self, class_definition: Span) -> list[int] | None:
        flow, node = self.VALUE_FLOW, node_at(self.root, class_definition)
        return flow(self._variable).own_object_uses(node) if flow else None

    def _variable(self, name: Node) -> Holder:
        scopes = (one.scope for one in self.mentions(text(name)) if one.start == name.start_byte)
        return Holder(text(name), scope=next(scopes, None))

    def why_impure(self, definition: Span) -> str:
        return ""

    def returns_plain_data(self, functions: Iterable[Span]) -> bool:
        return False

    def calls_for_effect(self, function: str) -> bool:
        for node in self.in_code(function):
            member = node.parent if place_of(node) in self.MEMBERS else node
            call = member.parent if member and place_of(member).endswith(".function") else None
            outer = (one.type for one in (ancestors(call) if call else ()))
            if next((kind for kind in outer if "await" not in kind), "") == "expression_statement":
                return True
        return False

    def has_effect(self, function: Span) -> bool:
        for node in descendants(node_at(self.root, function)):
            value = node.children[0] if node.type == "expression_statement" else None
            target = field(value, "left") if value else None
            if value and ("call" in value.type or "await" in value.type):
                return True
            if target and target.type != "identifier" and "pattern" not in target.type:
                return True
        return False

    def header(self) -> str:
        end = next((n.start_byte for n in self.root.children if not self.is_prose(n)), None)
        return self.source.data[:end].decode()

    def is_prose(self, node: Node) -> bool:
        return "comment" in node.type or node.type in ("hash_bang_line", "php_tag")

    def why_forgotten(self, value: Node) -> str:
        """An unread result, or a parameter that reaches nothing else, is a sign of a bug."""
        names = [n for n in descendants(value, self.FUNCTIONS) if n.type == "identifier"]
        if names and _is_arithmetic(value):
            return FORGOTTEN_RESULT
        return self._why_last_use(value, names)

    def _why_last_use(self, value: Node, names: Iterable[Node]) -> str:
        function = next((node for node in ancestors(value) if node.type in self.FUNCTIONS), None)
        parameters = field(function, "parameters") if function else None
        if function is None or parameters is None:
            return ""
        declared = {text(node) for node in descendants(parameters)} - {"self", "cls"}
        for name in sorted(declared.intersection(map(text, names))):
            elsewhere = (
                parameters.end_byte <= node.start_byte < function.end_byte
                and not span(value).contains(span(node))
                for node in self.in_code(name)
            )
            if not any(elsewhere):
                return f"it is the last use of the parameter `{name}`, so a step may be missing"
        return ""


def _innermost(scopes: list[Span], start: int) -> Span | None:
    return next((scope for scope in scopes if scope.start <= start < scope.end), None)


def _is_arithmetic(value: Node) -> bool:
    while "parenthesized" in value.type and value.named_children:
        value = value.named_children[0]
    return text(field(value, "operator")) in _ARITHMETIC and field(value, "left") is not None


def inspect(language: Language, source: Source) -> Inspector:
    return (language.inspector or TreeInspector)(parse_every_branch(language, source))
