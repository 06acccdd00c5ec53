"""Reads one declaration by Go's rules of scope.

Statements are visited in order, so that a name's binding is known when the name is met.
"""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from deburr.core.facts import Place, Uses
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.nodes import descendants, field, has_token, parts, place, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.scopes import BlockScope, LocalBinding
from deburr.languages.common.walker import Handler, Walker
from deburr.languages.go.dynamic_uses import DynamicUseReader
from deburr.languages.go.nodes import BLANK, names_of, receiver_type, selection

_NAMES = ("identifier", "type_identifier", "true", "false", "nil", "iota")
_SCOPED = (
    *("block", "if_statement", "for_statement", "expression_switch_statement"),
    *("expression_case", "type_case", "default_case", "communication_case"),
)
_ASSIGNING = ("short_var_declaration", "assignment_statement", "range_clause", "receive_statement")


class GoReader:
    def __init__(self, file: ParsedFile, facts: FactsBuilder, symbol: str = "") -> None:
        self._facts, self._dynamic_uses = facts, DynamicUseReader(facts)
        # The offsets of the names that declare a variable; and for each, where it is assigned.
        self.declared: dict[int, list[Place]] = {}
        handlers: dict[str, Handler] = {
            **dict.fromkeys(_NAMES, _name),
            **dict.fromkeys(("selector_expression", "qualified_type"), _selector),
            **dict.fromkeys(("statement_list", "for_clause", "var_spec_list"), _in_order),
            **dict.fromkeys(("var_declaration", "const_declaration"), _in_order),
            **dict.fromkeys(_SCOPED, _scoped),
            **dict.fromkeys(file.roles.functions, _function),
            **dict.fromkeys(_ASSIGNING, self._assignment),
            **dict.fromkeys(("var_spec", "const_spec"), self._value_spec),
            **dict.fromkeys(("type_spec", "type_alias"), _type_spec),
            **dict.fromkeys(("parameter_declaration", "variadic_parameter_declaration"), _typed),
            "type_parameter_declaration": _typed,
            "type_switch_statement": self._type_switch,
            "keyed_element": _keyed,
            "method_elem": _required_method,
            **self._dynamic_uses.handlers(),
        }
        self._walker = Walker(file, handlers, facts, symbol)

    def read(self, node: Node) -> Uses:
        unread = self._facts.unread_locals
        known = len(unread)
        uses = self._walker.run([node])
        unread[known:] = [
            replace(local, places=(*local.places, *self.declared[local.places[0].name.start]))
            for local in unread[known:]
        ]
        return uses

    def _declare(self, name: Node, statement: Node, visible_from: int, scope: BlockScope) -> None:
        if text(name) != BLANK:
            self.declared[name.start_byte] = []
            self._walker.bind(LocalBinding(text(name), visible_from, place(statement, name)), scope)

    def _assign(self, target: Node, statement: Node, scope: BlockScope) -> None:
        """To assign to a local is no use of it."""
        if target.type != "identifier" or not (
            found := scope.lookup(text(target), target.end_byte)
        ):
            self._walker.visit([target], scope)
        elif declared := found[0].place:
            self.declared[declared.name.start].append(place(statement, target))

    def _assignment(self, walker: Walker, node: Node, scope: BlockScope) -> None:
        targets, values = parts(field(node, "left")), field(node, "right")
        walker.visit([values], scope)
        declares = has_token(node, ":=")
        if not declares and not has_token(node, "="):
            walker.visit(targets, scope)
            return
        for target in targets:
            if declares and text(target) not in scope.bindings:
                self._declare(target, node, node.end_byte, scope)
            else:
                self._assign(target, node, scope)
        self._dynamic_uses.assigned(targets, parts(values))

    def _value_spec(self, walker: Walker, node: Node, scope: BlockScope) -> None:
        walker.visit([field(node, "type"), field(node, "value")], scope)
        self._dynamic_uses.assigned(
            names_of(node), parts(field(node, "value")), field(node, "type")
        )
        for name in names_of(node) if scope.function else ():
            if node.type == "var_spec":
                self._declare(name, node, node.end_byte, scope)
            else:
                walker.bind(LocalBinding(text(name), node.end_byte), scope)

    def _type_switch(self, walker: Walker, node: Node, scope: BlockScope) -> None:
        header, alias, value = scope.inner(), field(node, "alias"), field(node, "value")
        cases = header.inner()
        for name in parts(alias):
            self._declare(name, name, (value or name).end_byte, cases)
        walker.visit(reversed([part for part in parts(node) if part.type.endswith("_case")]), cases)
        walker.visit([value, field(node, "initializer")], header)


def _name(walker: Walker, node: Node, scope: BlockScope) -> None:
    if (name := text(node)) != BLANK:
        walker.use(name, node, scope)


def _selector(walker: Walker, node: Node, scope: BlockScope) -> None:
    base, names = selection(node)
    if base.type.endswith("identifier"):
        walker.use(".".join([text(base), *names]), node, scope)
    else:
        walker.members.update(names)
        walker.visit([base] if names else parts(node), scope)


def _in_order(walker: Walker, node: Node, scope: BlockScope) -> None:
    walker.visit(reversed(node.named_children), scope)


def _scoped(walker: Walker, node: Node, scope: BlockScope) -> None:
    _in_order(walker, node, scope.inner())


def _keyed(walker: Walker, node: Node, scope: BlockScope) -> None:
    """Only its type tells a map's key from a field's name. It is read as both."""
    _in_order(walker, node, scope)
    keys = parts(field(node, "key"))
    walker.facts.other_names.update(text(key) for key in keys if key.type == "identifier")


def _typed(walker: Walker, node: Node, scope: BlockScope) -> None:
    walker.visit([field(node, "type")], scope)


def _required_method(walker: Walker, node: Node, scope: BlockScope) -> None:
    """A type needs the methods of its interfaces, whether or not they are called."""
    walker.members.add(text(field(node, "name")))
    walker.visit([field(node, "parameters"), field(node, "result")], scope)


def _bind(walker: Walker, names: Iterable[Node], visible_from: int, scope: BlockScope) -> None:
    for name in names:
        walker.bind(LocalBinding(text(name), visible_from), scope)


def _listed(parameters: Node | None) -> list[Node]:
    declared = (part for part in parts(parameters) if part.type.endswith("parameter_declaration"))
    return [name for part in declared for name in names_of(part)]


def _type_spec(walker: Walker, node: Node, scope: BlockScope) -> None:
    if scope.function:
        _bind(walker, names_of(node), node.start_byte, scope)
    inner, parameters = scope.inner(), field(node, "type_parameters")
    _bind(walker, _listed(parameters), 0, inner)
    walker.visit([parameters, field(node, "type")], inner)


def _function(walker: Walker, node: Node, scope: BlockScope) -> None:
    """The parameters and the body share a scope, which the parameters' types are not yet in."""
    part, types = partial(field, node), scope.inner()
    body, inside = part("body"), types.inner()
    _bind(walker, _listed(part("type_parameters")), 0, types)
    if receiver := receiver_type(node):
        arguments = (found for found in descendants(receiver) if found.type == "type_elem")
        _bind(walker, arguments, 0, types)
    signature = [part("receiver"), part("parameters"), part("result")]
    _bind(walker, [name for listed in signature for name in _listed(listed)], 0, inside)
    walker.visit([*signature, part("type_parameters")], types)
    walker.visit(parts(body), inside)
