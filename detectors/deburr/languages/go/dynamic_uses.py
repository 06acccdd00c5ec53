"""Signs that methods are called with no call in sight: templates, reflection, outside code."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from deburr.core.facts import DynamicUse, FileFlag
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import field, parts, text
from deburr.languages.common.scopes import BlockScope
from deburr.languages.common.walker import Handler, Walker
from deburr.languages.go.nodes import dotted, string_value, unwrapped
from deburr.languages.go.protocols import TEMPLATES

# Stands for a method of a value whose type is unknown.
UNKNOWN_CALLEE = "?"
_FIELD_IN_TEMPLATE = re.compile(r"\.([A-Z]\w*)")
_STRINGS = ("interpreted_string_literal", "raw_string_literal")


class DynamicUseReader:
    def __init__(self, facts: FactsBuilder) -> None:
        self._facts = facts
        # For each local, the types and factories that its values come from.
        self._makers: dict[str, set[str]] = {}

    def handlers(self) -> dict[str, Handler]:
        return {
            **dict.fromkeys(_STRINGS, self._string),
            "call_expression": self._call,
            "composite_literal": self._literal,
        }

    def assigned(
        self, targets: Sequence[Node], values: Sequence[Node], declared: Node | None = None
    ) -> None:
        for target, value in zip(targets, values, strict=False):
            self._makers.setdefault(text(target), set()).update(self._made_by(value))
        self._hand(dotted(declared), values)

    def _made_by(self, value: Node) -> set[str]:
        value = unwrapped(value)
        if value.type == "identifier":
            return self._makers.get(text(value), set())
        maker = field(value, "function") or field(value, "type")
        if maker and maker.type in ("slice_type", "map_type"):
            return {found for item in _items(value) for found in self._made_by(item)}
        if text(maker) == "new":
            maker = next(iter(parts(field(value, "arguments"))), None)
        return {dotted(maker)} - {""}

    def _hand(self, taker: str, values: Sequence[Node]) -> None:
        """Which takers are outside the workspace is for the resolver to tell."""
        if "." in taker or taker == UNKNOWN_CALLEE:
            makers = (maker for value in values for maker in self._made_by(value))
            self._facts.hint(DynamicUse.PASSED_OUT, (f"{taker} {maker}" for maker in makers))

    def _string(self, walker: Walker, node: Node, scope: BlockScope) -> None:
        if b"{{" in (node.text or b""):
            self._facts.hint(DynamicUse.MEMBER, _FIELD_IN_TEMPLATE.findall(text(node)))

    def _call(self, walker: Walker, node: Node, scope: BlockScope) -> None:
        walker.visit(node.named_children, scope)
        function, arguments = field(node, "function"), parts(field(node, "arguments"))
        if function is None or function.type != "selector_expression":
            return
        method, callee = text(field(function, "field")), dotted(function)
        if method == "MethodByName" and arguments and arguments[0].type in _STRINGS:
            self._facts.hint(DynamicUse.MEMBER, [string_value(arguments[0])])
        elif method == "MethodByName" or (method == "NumMethod" and _lists_methods(node)):
            self._facts.flag(FileFlag.CALLS_ANY_MEMBER)
        elif method == "Parse" and len(arguments) == 1 and _is_computed(arguments[0], scope):
            self._facts.marks.add(callee)
        is_local = scope.lookup(callee.partition(".")[0], node.start_byte)
        self._hand(callee if callee and not is_local else UNKNOWN_CALLEE, arguments)

    def _literal(self, walker: Walker, node: Node, scope: BlockScope) -> None:
        walker.visit(node.named_children, scope)
        kind = field(node, "type")
        taker = dotted(kind and (field(kind, "element") or field(kind, "value") or kind))
        if "." in taker:
            self._hand(taker, _items(node))


def note_templates(facts: FactsBuilder) -> None:
    """A template that is parsed from a computed text may be the user's, and call any method."""
    if any(TEMPLATES.fullmatch(found.module) for found, _ in facts.imports):
        others = {f"{found.name}.Parse" for found, _ in facts.imports}
        facts.flag(FileFlag.CALLS_ANY_MEMBER if facts.marks - others else FileFlag.READS_ANY_MEMBER)


def _items(literal: Node) -> list[Node]:
    return [field(item, "value") or item for item in parts(field(literal, "body"))]


def _is_computed(value: Node, scope: BlockScope) -> bool:
    if value.type == "identifier":
        return bool(scope.lookup(text(value), value.start_byte))
    return value.type not in _STRINGS


def _lists_methods(count: Node) -> bool:
    """To compare the number of methods with zero only asks whether an interface is empty."""
    return count.parent is None or text(field(count.parent, "right")) != "0"
