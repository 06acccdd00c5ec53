"""The walk over statements: bindings, nested scopes, measures and dead ends."""

from collections.abc import Callable

from tree_sitter import Node

from deburr.languages.python.calls import hand_over
from deburr.languages.python.expressions import bind, bind_parameters, read, read_quoted_types
from deburr.languages.python.flow import unreachable_in
from deburr.languages.python.imports import read_imports
from deburr.languages.python.nodes import (
    decorators,
    dotted,
    is_string_statement,
    parts,
    text,
    undecorated,
)
from deburr.languages.python.notes import Notes
from deburr.languages.python.scopes import Candidate, Scope, ScopeKind, Tally
from deburr.languages.python.strings import doctest_hints
from deburr.schema.patterns import regex
from deburr.syntax.facts import Function, Hint, Kind
from deburr.syntax.nodes import field, place

_CLAUSES = frozenset(
    {"elif_clause", "else_clause", "except_clause", "finally_clause", "with_clause", "with_item"}
)
_BRANCHES = frozenset(
    {"if_statement", "for_statement", "while_statement", "except_clause", "match_statement"}
)
# What is stored here is read back by the project's own code.
_ONLY_KEEPS = regex(r"^self\.|\.state\.\w+$|\.return_value$")
_LAYOUT = regex(r"#[^\n]*|\s+|,(?=\s*\))")


class StatementWalk:
    """Recursion here follows indentation, which Python limits to 100 levels."""

    def __init__(
        self, notes: Notes, *, in_class: bool, outer_block: Callable[[Node], None]
    ) -> None:
        self._notes = notes
        self._in_class = in_class
        # Blocks that stand directly in the module or class hold statements of their own.
        self._outer_block = outer_block

    def statement(self, scope: Scope, node: Node) -> None:
        if handler := _HANDLERS.get(node.type):
            handler(self, scope, node)
        else:
            if node.type == "type_parameter":
                self._notes.excuse(node)
            read(self._notes, scope, node.named_children)

    def _block(self, scope: Scope, block: Node | None) -> None:
        if block is not None and scope.kind is ScopeKind.OUTER:
            self._outer_block(block)
            return
        statements = parts(block)
        for node in statements:
            self.statement(scope, node)
        if found := unreachable_in(statements, scope.symbol, self._notes.origin):
            self._notes.unreachable.append(found)

    def _expression(self, scope: Scope, node: Node) -> None:
        for child in node.named_children:
            if child.type == "assignment":
                self._assignment(scope, child)
            elif child.type == "augmented_assignment":
                bind(self._notes, scope, field(child, "left"))
                read(self._notes, scope, child.named_children)
                if scope.eager and text(field(child, "left")) != "__all__":
                    self._notes.eager_writes.add(text(field(child, "left")))
            elif child.type == "string" and is_string_statement(node):
                self._notes.hints.update(doctest_hints(text(child)))
            else:
                read(self._notes, scope, [child])

    def _assignment(self, scope: Scope, node: Node) -> None:
        targets = []
        value: Node | None = node
        while value is not None and value.type == "assignment":
            targets += value.children_by_field_name("left")
            value = field(value, "right")
        annotation = field(node, "type")
        read(self._notes, scope, [annotation, value])
        if value is not None and annotation is not None and text(annotation).endswith("TypeAlias"):
            read_quoted_types(scope, value)
        for target in targets:
            bind(self._notes, scope, target)
            if value is None:
                continue
            if target.type == "identifier":
                self._propose(scope, Kind.VARIABLE, target, value)
                if value.type == "call":
                    scope.instances[text(target)] = dotted(field(value, "function"))
            elif value.type == "call" and not _ONLY_KEEPS.search(text(target)):
                hand_over(self._notes, scope, dotted(target) or "?", value)

    @staticmethod
    def _propose(scope: Scope, kind: Kind, name: Node, whole: Node) -> None:
        scope.candidates.setdefault(text(name), []).append(Candidate(kind, name, whole))

    def _compound(self, scope: Scope, node: Node) -> None:
        notes, tally, kind = self._notes, scope.tally, node.type
        branches = kind in _BRANCHES
        tally.cyclomatic += kind == "elif_clause" or (branches and kind != "match_statement")
        tally.cognitive += 1 + notes.nesting if branches else kind in ("elif_clause", "else_clause")
        target = field(node, "left") if kind == "for_statement" else None
        if kind == "except_clause" and "NameError" in text(field(node, "value")):
            notes.excuse(node.parent)
        bind(notes, scope, target)
        notes.nesting += branches
        tally.nesting = max(tally.nesting, notes.nesting)
        for child in node.named_children:
            if child.type == "block" and kind == "match_statement":
                self._cases(scope, child)
            elif child.type == "block":
                self._block(scope, child)
            elif child.type in _CLAUSES:
                self._compound(scope, child)
            elif child != target:
                self._header(scope, child)
        notes.nesting -= branches

    def _header(self, scope: Scope, node: Node) -> None:
        if node.type == "parenthesized_expression" or node.type == "tuple":
            for child in node.named_children:
                self._header(scope, child)
        elif node.type == "as_pattern" and (alias := field(node, "alias")):
            read(self._notes, scope, node.named_children[:1])
            bind(self._notes, scope, alias)
            if text(alias).isidentifier():
                self._propose(scope, Kind.VARIABLE, alias, node)
        else:
            read(self._notes, scope, [node])

    def _cases(self, scope: Scope, block: Node) -> None:
        for case in parts(block):
            scope.tally.cyclomatic += 1
            for child in case.named_children:
                if child.type == "case_pattern":
                    self._pattern(scope, child)
                elif child.type == "block":
                    self._block(scope, child)
                else:
                    read(self._notes, scope, [child])

    def _pattern(self, scope: Scope, pattern: Node) -> None:
        stack = [pattern]
        while stack:
            node = stack.pop()
            children = node.named_children
            if node.type == "class_pattern":
                scope.reads.add(text(children.pop(0)))
            elif node.type == "keyword_pattern":
                self._notes.members.add(text(children.pop(0)))
            elif node.type in ("dotted_name", "identifier"):
                (scope.reads if "." in text(node) else scope.bound).add(text(node))
                continue
            stack += children

    def _definition(self, scope: Scope, whole: Node) -> None:
        node = undecorated(whole)
        name = field(node, "name")
        if name is None:
            self._damaged(scope, whole)
            return
        if node is not whole:
            read(self._notes, scope, [part for part in parts(whole) if part.type == "decorator"])
        self._notes.excuse(field(node, "type_parameters"))
        read(self._notes, scope, [field(node, "type_parameters"), field(node, "return_type")])
        scope.bound.add(text(name))
        symbol = f"{scope.symbol}.{text(name)}" if scope.symbol else text(name)
        if node.type == "class_definition":
            self._class(scope, node, symbol)
            return
        if node is whole:
            self._propose(scope, Kind.FUNCTION, name, whole)
        self._function(scope, whole, name, symbol)

    def _class(self, scope: Scope, node: Node, symbol: str) -> None:
        bases = parts(field(node, "superclasses"))
        read(self._notes, scope, bases)
        if len(bases) > 1:
            # The graph does not follow this class, in which one base may call another's methods.
            self._notes.inspected += [(scope, dotted(base), None) for base in bases]
        inner = self._notes.open(ScopeKind.CLASS, scope, symbol, Tally())
        self._block(inner, field(node, "body"))
        self._notes.hints.update((Hint.EXCUSED, name) for name in inner.bound)

    def _function(self, scope: Scope, whole: Node, name: Node, symbol: str) -> None:
        notes, node, marks = self._notes, undecorated(whole), decorators(whole)
        inner = notes.open(ScopeKind.FUNCTION, scope, symbol, Tally())
        inner.node = node
        parameters = bind_parameters(notes, scope, inner, field(node, "parameters"))
        if self._in_class and scope.kind is ScopeKind.OUTER and "staticmethod" not in marks:
            inner.receiver = parameters[0] if parameters else ""
        if text(name).startswith("test") or any("fixture" in mark for mark in marks):
            # pytest finds a fixture by the parameter's name.
            notes.hints.update((Hint.STRING, parameter) for parameter in parameters)
        nesting, notes.nesting = notes.nesting, 0
        self._block(inner, field(node, "body"))
        notes.nesting = nesting
        notes.functions.append(
            Function(
                symbol,
                place(whole, name, notes.origin),
                _signature(whole),
                inner.tally.cyclomatic,
                inner.tally.cognitive,
                inner.tally.nesting,
                _body_lines(node),
                _required(field(node, "parameters")),
            )
        )

    def _import(self, scope: Scope, node: Node) -> None:
        scope.imports += read_imports(node, local=True)
        scope.bound.update(found.name for found, _ in scope.imports)

    def _declaration(self, scope: Scope, node: Node) -> None:
        names = [text(name) for name in parts(node)]
        # Writing to an outer name needs it to stay, so the declaration counts as a read.
        if node.type == "global_statement":
            scope.globals.update(names)
            scope.reads.update(names)
        elif scope.parent is not None:
            scope.parent.reads.update(names)
            scope.reads.update(names)

    def _delete(self, scope: Scope, node: Node) -> None:
        for target in parts(node):
            bind(self._notes, scope, target)
            read(self._notes, scope, [target])

    def _type_alias(self, scope: Scope, node: Node) -> None:
        # The grammar also takes `type(x).name = value` for one.
        name = text(field(node, "left")).partition("[")[0]
        if name.isidentifier():
            scope.bound.add(name)
            self._notes.excuse(field(node, "left"))
        else:
            self._notes.note_call(scope, "?")
        read(self._notes, scope, node.named_children)

    def _damaged(self, scope: Scope, node: Node) -> None:
        for child in node.named_children:
            if child.type in _HANDLERS:
                self.statement(scope, child)
            else:
                read(self._notes, scope, [child])


def _signature(whole: Node) -> str:
    """Decorators, `async`, parameters and return type, however they are laid out."""
    body = field(undecorated(whole), "body")
    length = (body.start_byte if body else whole.end_byte) - whole.start_byte
    header = (whole.text or b"")[:length].decode(errors="replace")
    return _LAYOUT.sub("", header).replace("'", '"')


def _required(parameters: Node | None) -> int:
    names = [text(p) for p in parts(parameters) if p.type in ("identifier", "typed_parameter")]
    return sum(name[0] != "*" and name not in ("self", "cls") for name in names)


def _body_lines(function: Node) -> int:
    statements = parts(field(function, "body"))
    code = statements[1:] if statements and is_string_statement(statements[0]) else statements
    return code[-1].end_point[0] - code[0].start_point[0] + 1 if code else 0


_HANDLERS: dict[str, Callable[[StatementWalk, Scope, Node], None]] = {
    "expression_statement": StatementWalk._expression,
    "if_statement": StatementWalk._compound,
    "for_statement": StatementWalk._compound,
    "while_statement": StatementWalk._compound,
    "try_statement": StatementWalk._compound,
    "with_statement": StatementWalk._compound,
    "match_statement": StatementWalk._compound,
    "function_definition": StatementWalk._definition,
    "class_definition": StatementWalk._definition,
    "decorated_definition": StatementWalk._definition,
    "import_statement": StatementWalk._import,
    "import_from_statement": StatementWalk._import,
    "global_statement": StatementWalk._declaration,
    "nonlocal_statement": StatementWalk._declaration,
    "type_alias_statement": StatementWalk._type_alias,
    "delete_statement": StatementWalk._delete,
    "ERROR": StatementWalk._damaged,
}
