"""Reads top-level declarations: functions, classes with their methods, types and variables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import Definition, DynamicUse, FileFlag, Kind, Uses, is_export_key, label
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import field, has_token, parts, place, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.walker import Walker
from deburr.languages.javascript import marks
from deburr.languages.javascript.effects import has_effects, makes_new_value
from deburr.languages.javascript.expressions import HANDLERS
from deburr.languages.javascript.nodes import (
    FUNCTION_DECLARATIONS,
    FUNCTIONS,
    bound_names,
    constructor_of,
    dotted,
    key_name,
    pattern_parts,
    unwrapped,
)

KINDS = {
    **dict.fromkeys((*FUNCTION_DECLARATIONS, "function_signature"), Kind.FUNCTION),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration"), Kind.CLASS),
    "interface_declaration": Kind.INTERFACE,
    "type_alias_declaration": Kind.ALIAS,
    "enum_declaration": Kind.TYPE,
}
# The language, the browser or Node calls these on any object that has them.
_PROTOCOLS = re.compile(
    r"constructor|to(?:JSON|String|LocaleString)|valueOf|then|next|return|throw|inspect|handleEvent"
    r"|acceptNode|start|pull|cancel|transform|flush|write|close|abort|end|emit|on|once"
    r"|get|set|has|apply|construct|ownKeys|(?:delete|define)Property|getOwnPropertyDescriptor"
    r"|[gs]etPrototypeOf|length|size|name|message|keys"
)
_DECORATED = "a decorator may register it"


def _decorators(node: Node) -> list[Node]:
    return [part for part in node.named_children if part.type == "decorator"]


@dataclass
class JavaScriptReader:
    file: ParsedFile
    facts: FactsBuilder

    def uses(self, nodes: Iterable[Node | None], symbol: str = "") -> Uses:
        return Walker(self.file, HANDLERS, self.facts, label(symbol)).run(nodes)

    def run_on_load(self, nodes: list[Node], symbol: str = "") -> None:
        """What they use is alive whenever the file is."""
        self.facts.uses.append(self.uses(nodes, symbol))
        if any(map(has_effects, nodes)):
            self.facts.flag(FileFlag.HAS_EFFECTS)

    def add(self, definition: Definition, whole: Node, name: Node) -> None:
        self.facts.definitions.append((definition, place(whole, name)))

    def declaration(self, node: Node, name: Node, whole: Node) -> None:
        symbol, kind = text(name), KINDS[node.type]
        self.facts.marks.add(marks.fresh(symbol))
        if kind is Kind.CLASS:
            self._class(node, name, whole)
            return
        whole_node = node.type in FUNCTIONS or node.type == "function_signature"
        uses = self.uses([node] if whole_node else [p for p in parts(node) if p != name], symbol)
        checks_types = kind is Kind.ALIAS and symbol.startswith("_")
        self.add(Definition(symbol, kind, uses, private=True, implicit=checks_types), whole, name)

    def value(self, symbol: str, value: Node, whole: Node, name: Node) -> None:
        """An export that has no name in its own file."""
        if has_effects(value):
            self.facts.other_names.add(symbol)
            self.run_on_load([value], symbol)
        else:
            uses = self.uses([value], symbol)
            self.add(Definition(symbol, _kind(value), uses, not is_export_key(symbol)), whole, name)

    def variable(self, declarator: Node, whole: Node) -> list[Node]:
        """Returns the names that it binds."""
        name, value = field(declarator, "name"), field(declarator, "value")
        rest = [part for part in parts(declarator) if part != name]
        if name is None or name.type != "identifier":
            self._pattern(name, rest)
            return bound_names(name)
        symbol = text(name)
        found = Definition(symbol, _kind(value), Uses(), private=True)
        found = replace(found, made_by=constructor_of(declarator))
        if has_effects(value):
            self.run_on_load(rest, symbol)
            found = replace(found, hold="the call that makes its value may have effects")
        else:
            found = replace(found, uses=self.uses(rest, symbol))
            if value and makes_new_value(unwrapped(value)):
                self.facts.marks.add(marks.fresh(symbol))
        if symbol.startswith("_") and field(declarator, "type") and found.kind is Kind.VARIABLE:
            found = replace(found, doubt="it may be there to check a type")
        self.add(found, whole, name)
        return [name]

    def _pattern(self, pattern: Node | None, rest: list[Node]) -> None:
        inner = [node for node, _ in pattern_parts(pattern)]
        keys = tuple(text(node) for node in inner if "property_identifier" in node.type)
        self.facts.uses.append(Uses(members=keys))
        self.facts.other_names.update(map(text, bound_names(pattern)))
        self.run_on_load([*rest, *(node for node, binds in pattern_parts(pattern) if not binds)])

    def _class(self, node: Node, name: Node, whole: Node) -> None:
        symbol, body = text(name), field(node, "body")
        methods = [member for member in parts(body) if _is_named_method(member)]
        decorators = _decorators(whole) if whole != node else []
        others = [part for part in (*parts(node), *parts(body)) if part not in (name, body)]
        others = [*decorators, *(part for part in others if part not in methods)]
        decorated = any(map(_decorators, [whole, node, *([body] if body else [])]))
        acts = not decorated and any(map(has_effects, others))
        if acts or decorated:
            self.facts.flag(FileFlag.HAS_EFFECTS)
        found = Definition(
            symbol,
            Kind.CLASS,
            self.uses(others, symbol),
            private=True,
            implicit=acts,
            doubt=_DECORATED if decorated else "",
            bases=tuple(_bases(node)),
            exposed=decorated,
        )
        self.add(found, whole, name)
        for method in methods:
            self._method(symbol, method)

    def _method(self, owner: str, node: Node) -> None:
        name = field(node, "name") or node
        symbol = f"{owner}.{text(name)}"
        private = text(name).startswith("#") or "private" in map(text, node.children[:2])
        found = Definition(
            symbol,
            Kind.METHOD,
            self.uses([node], symbol),
            private=private,
            implicit=bool(_PROTOCOLS.fullmatch(text(name))) or has_token(node, "override_modifier"),
            doubt=_DECORATED if _decorators(node) else "",
        )
        self.add(found, node, name)
        if _decorators(node):
            self.facts.hint(DynamicUse.INSPECTED, [owner])


def _kind(value: Node | None) -> Kind:
    return Kind.FUNCTION if value and unwrapped(value).type in FUNCTIONS else Kind.VARIABLE


def _is_named_method(member: Node) -> bool:
    name = field(member, "name")
    plain = name is not None and name.type.endswith("property_identifier") and key_name(name)
    return member.type == "method_definition" and bool(plain)


def _bases(node: Node) -> Iterator[str]:
    """What it extends or implements."""
    heritage = [part for part in parts(node) if part.type == "class_heritage"]
    for clause in (clause for part in heritage for clause in parts(part)):
        if clause.type == "implements_clause":
            yield from (dotted(field(kind, "name") or kind) or "?" for kind in parts(clause))
        else:
            base = field(clause, "value") if clause.type == "extends_clause" else clause
            yield dotted(base) or "?"
