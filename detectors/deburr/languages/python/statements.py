"""The walk over statements: bindings, nested scopes and dead ends."""

import re
from collections.abc import Callable

from msgspec import Struct
from tree_sitter import Node

from deburr.core.facts import DynamicUse, Kind
from deburr.languages.common.flow import unreachable_in
from deburr.languages.common.metrics import measure
from deburr.languages.common.nodes import field
from deburr.languages.python.calls import hand_over_product
from deburr.languages.python.expressions import bind, bind_parameters, read
from deburr.languages.python.headers import Header, header_of
from deburr.languages.python.imports import read_imports
from deburr.languages.python.nodes import dotted, is_string_statement, parts, text
from deburr.languages.python.scopes import Candidate, PythonScope, ScopeKind
from deburr.languages.python.statement_state import StatementState
from deburr.languages.python.strings import doctest_hints, quoted_types

_CLAUSES = frozenset(
    {"elif_clause", "else_clause", "except_clause", "finally_clause", "with_clause", "with_item"}
)
# What is stored here is read back by the project's own code.
_ONLY_KEEPS = re.compile(r"^self\.|\.state\.\w+$|\.return_value$")


class StatementWalk(Struct):
    """Recursion here follows indentation, which Python limits to 100 levels."""

    _state: StatementState
    # Blocks that stand directly in the module or class hold statements of their own.
    _outer_block: Callable[[Node], None]

    def statement(self, scope: PythonScope, node: Node) -> None:
        if node.type == "type_parameter":
            self._state.excuse(node)
        _HANDLERS.get(node.type, StatementWalk._plain)(self, scope, node)

    def _plain(self, scope: PythonScope, node: Node) -> None:
        read(self._state, scope, node.named_children)

    def _block(self, scope: PythonScope, block: Node | None) -> None:
        if block is None:
            return
        if scope.parent is None:
            self._outer_block(block)
            return
        statements = parts(block)
        for node in statements:
            _HANDLERS.get(node.type, StatementWalk._plain)(self, scope, node)
        if found := unreachable_in(self._state.file, statements, scope.symbol):
            self._state.unreachable.append(found)

    def _expression(self, scope: PythonScope, node: Node) -> None:
        state = self._state
        for child in node.children:
            kind = child.type
            if kind == "assignment":
                self._assignment(scope, child)
            elif kind == "augmented_assignment":
                read(state, scope, child.named_children)
                self._note_early_read(scope, text(field(child, "left")), child)
                bind(state, scope, field(child, "left"))
                if scope.eager and text(field(child, "left")) != "__all__":
                    state.eager_writes.add(text(field(child, "left")))
            elif kind == "string" and is_string_statement(node):
                state.hints.update(doctest_hints(state.text(child)))
            else:
                read(state, scope, [child])

    def _assignment(self, scope: PythonScope, node: Node) -> None:
        state = self._state
        targets, annotation, value = _sides(node)
        if annotation:
            read(state, scope, [annotation])
        if value:
            read(state, scope, [value])
        if value and annotation and state.text(annotation).endswith("TypeAlias"):
            scope.reads.update(quoted_types(value))
        call = value if value and value.type == "call" else None
        for target in targets:
            if value and target.type == "identifier":
                name = self._propose(scope, Kind.VARIABLE, target, value)
                self._note_early_read(scope, name, node)
                if call:
                    scope.instances[name] = state.path(call.children[0])
                scope.bind(name, scope.instances[name] if call else "")
                continue
            bind(state, scope, target)
            if call and not _ONLY_KEEPS.search(state.text(target)):
                hand_over_product(state, scope, state.path(target), call)

    def _note_early_read(self, scope: PythonScope, name: str, binding: Node) -> None:
        if scope.node is None or name in scope.bound:
            return
        dotted_name, end = f"{name}.", binding.end_byte
        is_written = (
            self._state.file.data.find(dotted_name.encode(), scope.node.start_byte, end) >= 0
        )
        if name in scope.reads or (
            is_written and any(p.startswith(dotted_name) for p in scope.reads)
        ):
            scope.read_before_binding[name] = end

    def _propose(self, scope: PythonScope, kind: Kind, name: Node, whole: Node) -> str:
        written = self._state.code[name.start_byte : name.end_byte]
        scope.candidates.setdefault(written, []).append(Candidate(kind, name, whole))
        return written

    def _compound(self, scope: PythonScope, node: Node) -> None:
        state, kind, children = self._state, node.type, node.named_children
        if kind == "for_statement":
            children = parts(node)
            bind(state, scope, children.pop(0))
        elif kind == "except_clause" and "NameError" in text(field(node, "value")):
            state.excuse(node.parent)
        read_block = self._cases if kind == "match_statement" else self._block
        for child in children:
            part = child.type
            if part == "block":
                read_block(scope, child)
            elif part in _CLAUSES:
                self._compound(scope, child)
            else:
                self._header(scope, child)

    def _header(self, scope: PythonScope, node: Node) -> None:
        kind = node.type
        if kind == "parenthesized_expression" or kind == "tuple":
            for child in node.named_children:
                self._header(scope, child)
        elif kind == "as_pattern" and (alias := field(node, "alias")):
            read(self._state, scope, node.named_children[:1])
            bind(self._state, scope, alias)
            if text(alias).isidentifier():
                self._propose(scope, Kind.VARIABLE, alias, node)
                if node.parent and node.parent.type == "except_clause":
                    scope.error_names.add(text(alias))
        else:
            read(self._state, scope, [node])

    def _cases(self, scope: PythonScope, block: Node) -> None:
        for case in parts(block):
            for child in case.named_children:
                if child.type == "case_pattern":
                    self._pattern(scope, child)
                elif child.type == "block":
                    self._block(scope, child)
                else:
                    read(self._state, scope, [child])

    def _pattern(self, scope: PythonScope, pattern: Node) -> None:
        stack = [pattern]
        while stack:
            node = stack.pop()
            children = node.named_children
            if node.type == "class_pattern":
                scope.reads.add(text(children.pop(0)))
            elif node.type == "keyword_pattern":
                self._state.members.add(text(children.pop(0)))
            elif node.type in ("dotted_name", "identifier"):
                (scope.reads if "." in text(node) else scope.bound).add(text(node))
                continue
            stack += children

    def _definition(self, scope: PythonScope, whole: Node) -> None:
        head = header_of(whole)
        if head is None:
            self._damaged(scope, whole)
        else:
            self.definition(scope, head)

    def definition(self, scope: PythonScope, head: Header) -> None:
        state = self._state
        if head.decorators or head.type_parameters or head.result:
            state.excuse(head.type_parameters)
            outside = [*head.decorators, *filter(None, (head.type_parameters, head.result))]
            read(state, scope, outside)
        name = state.text(head.name)
        scope.bound.add(name)
        symbol = f"{scope.symbol}.{name}" if scope.symbol else name
        if head.is_class:
            self._class(scope, head, symbol)
            return
        if not head.decorators:
            self._propose(scope, Kind.FUNCTION, head.name, head.whole)
        self._function(scope, head, name, symbol)

    def _class(self, scope: PythonScope, head: Header, symbol: str) -> None:
        bases = parts(head.parameters)
        if len(bases) > 1:
            # The graph does not follow this class, in which one base may call another's methods.
            self._state.inspected += [(scope, dotted(base), None) for base in bases]
        read(self._state, scope, bases)
        inner = self._state.open(ScopeKind.CLASS, scope, symbol)
        self._block(inner, head.body)
        self._state.hints.update((DynamicUse.IMPLICIT_NAME, name) for name in inner.bound)

    def _function(self, scope: PythonScope, head: Header, name: str, symbol: str) -> None:
        state = self._state
        inner = state.open(ScopeKind.FUNCTION, scope, symbol)
        inner.node = head.node
        parameters = bind_parameters(state, scope, inner, head.parameters)
        if scope.parent is None and scope.symbol and "staticmethod" not in head.decorator_paths:
            inner.receiver = parameters[0] if parameters else ""
        if name.startswith("test") or "fixture" in "".join(head.decorator_paths):
            # pytest finds a fixture by the parameter's name.
            state.hints.update((DynamicUse.STRING, parameter) for parameter in parameters)
        self._block(inner, head.body)
        if state.file.gets_findings:
            function = measure(state.file, head.node, symbol, whole=head.whole, name=head.name)
            state.functions.append(function)

    def _import(self, scope: PythonScope, node: Node) -> None:
        scope.imports += read_imports(node, local=True)
        for found, _ in scope.imports:
            self._note_early_read(scope, found.name, node)
            scope.bound.add(found.name)

    def _declaration(self, scope: PythonScope, node: Node) -> None:
        names = [text(name) for name in parts(node)]
        # Writing to an outer name needs it to stay, so the declaration counts as a read.
        if node.type == "global_statement":
            scope.globals.update(names)
            scope.reads.update(names)
        elif scope.parent is not None:
            scope.nonlocals.update(names)
            for name in names:
                (scope.parent.holder(name) or scope).classes.pop(name, None)
            scope.parent.reads.update(names)
            scope.reads.update(names)

    def _delete(self, scope: PythonScope, node: Node) -> None:
        for target in parts(node):
            bind(self._state, scope, target)
            read(self._state, scope, [target])

    def _type_alias(self, scope: PythonScope, node: Node) -> None:
        # The grammar also takes `type(x).name = value` for one.
        name = text(field(node, "left")).partition("[")[0]
        if name.isidentifier():
            scope.bound.add(name)
            self._state.excuse(field(node, "left"))
        else:
            self._state.note_call(scope, "?")
        read(self._state, scope, node.named_children)

    def _damaged(self, scope: PythonScope, node: Node) -> None:
        for child in node.named_children:
            if child.type in _HANDLERS:
                self.statement(scope, child)
            else:
                read(self._state, scope, [child])


def _sides(assignment: Node) -> tuple[list[Node], Node | None, Node | None]:
    """Its targets, its annotation and its value."""
    targets, annotation, value = [], None, assignment
    if len(children := assignment.children) == 3 and children[2].type not in ("assignment", "type"):
        return children[:1], None, children[2]
    while value.type == "assignment":
        children = value.named_children
        targets.append(children[0])
        if value is assignment and (len(children) > 2 or children[-1].type == "type"):
            annotation = field(value, "type")
        value = children[-1]
    return targets, annotation, None if value.type == "type" else value


_HANDLERS: dict[str, Callable[[StatementWalk, PythonScope, Node], None]] = {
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
