"""One pass over a definition or a statement: its uses, measures, unread locals and dead ends.

It keeps its own stack, so that no depth of nesting overflows it. Names are resolved at the end.
"""

from collections.abc import Callable, Iterable, Mapping

from tree_sitter import Node

from deburr.core.facts import FunctionMetrics, Unreachable, UnreadLocal, Uses
from deburr.core.span import Span
from deburr.languages.common.dialect import Dialect
from deburr.languages.common.nodes import field, parts, place, text
from deburr.languages.common.scopes import Binding, Scope, Tally
from deburr.languages.common.sheet import Sheet

# A handler takes the place of the visit to a node's children.
Handler = Callable[["Walk", Node, Scope], None]

_LOGICAL = ("&&", "||")
_SIGNATURE_FIELDS = ("receiver", "type_parameters", "parameters", "return_type", "result")
_REQUIRED = frozenset({"identifier", "required_parameter", "parameter", "parameter_declaration"})
_ANONYMOUS = "<anonymous>"


class Walk:
    def __init__(
        self, dialect: Dialect, handlers: Mapping[str, Handler], sheet: Sheet, symbol: str = ""
    ) -> None:
        """`symbol` names the definition that is walked, and so its outermost functions."""
        self.sheet, self.symbol, self.top = sheet, symbol, Scope()
        self.members: set[str] = set()
        self.own_members: set[str] = set()
        self.import_keys: set[str] = set()
        self._dialect, self._handlers = dialect, handlers
        # The nodes still to be visited, the last first, in runs that share a scope.
        self._stack: list[tuple[list[Node], Scope]] = []
        self._uses: list[tuple[Scope, str, int]] = []
        self._bindings: list[tuple[Scope, Binding]] = []
        self._tallies: list[Tally] = []

    def visit(self, nodes: Iterable[Node | None], scope: Scope) -> None:
        self._stack.append(([*filter(None, nodes)], scope))

    def use(self, path: str, node: Node, scope: Scope) -> None:
        """A dotted path. If its first name is a local, the others are members."""
        self._uses.append((scope, path, node.start_byte))

    def bind(self, binding: Binding, scope: Scope) -> None:
        scope.bindings.setdefault(binding.name, []).append(binding)
        self._bindings.append((scope, binding))

    def run(self, nodes: Iterable[Node | None]) -> Uses:
        """Visits the nodes. All but what they use goes on the sheet."""
        self.visit(nodes, self.top)
        telling, handlers, stack = self._dialect.telling, self._handlers, self._stack
        while stack:
            waiting, scope = stack[-1]
            if not waiting:
                stack.pop()
                continue
            node = waiting.pop()
            kind = node.type
            inner = self._enter(node, kind, scope) if kind in telling else scope
            if kind in handlers:
                handlers[kind](self, node, inner)
            elif inner is scope:
                waiting += node.named_children
            else:
                stack.append((node.named_children, inner))
        return self._finish()

    def _enter(self, node: Node, kind: str, scope: Scope) -> Scope:
        if kind in self._dialect.functions:
            return self._open_function(node, scope)
        if kind in self._dialect.blocks:
            self._note_unreachable(parts(node), scope)
            return scope
        return self._measure(node, scope)

    def _measure(self, node: Node, scope: Scope) -> Scope:
        tally, dialect = scope.function or Tally("", place(node, node), "", 0), self._dialect
        if node.type == "binary_expression":
            if (operator := _operator(node)) in _LOGICAL:
                tally.cyclomatic += 1
                tally.cognitive += _operator(field(node, "left")) != operator
            return scope
        # The cases of a switch read as a table, however many they are.
        tally.cyclomatic += 1
        if node.type == dialect.conditional:
            tally.cognitive += field(node, "alternative") is not None
            if _continues_chain(node):
                return scope.inner()
        tally.cognitive += 1 + scope.depth
        tally.nesting = max(tally.nesting, scope.depth + 1)
        return scope.inner(deeper=1)

    def _open_function(self, node: Node, scope: Scope) -> Scope:
        name, outer = self._dialect.function_name(node), scope.function
        symbol = self._symbol(text(name), outer)
        signature = "".join(text(field(node, part)) for part in _SIGNATURE_FIELDS)
        where = place(node, name or node.children[0])
        tally = Tally(symbol, where, "".join(signature.split()), where.lines, _required(node))
        if outer:
            outer.lines -= where.lines - 1
        self._tallies.append(tally)
        return Scope(scope, tally)

    def _symbol(self, name: str, outer: Tally | None) -> str:
        if outer is None and self.symbol and name in ("", self.symbol.rpartition(".")[2]):
            return self.symbol
        prefix = outer.symbol if outer else self.symbol
        return f"{prefix}.{name or _ANONYMOUS}".lstrip(".")

    def _note_unreachable(self, statements: list[Node], scope: Scope) -> None:
        for index, node in enumerate(statements[:-1], 1):
            if end := self._dialect.exit_of(node):
                if rest := self._dialect.removable_after(statements[index:]):
                    span = Span(rest[0].start_byte, rest[-1].end_byte)
                    function = scope.function.symbol if scope.function else ""
                    self.sheet.unreachable.append(Unreachable(function, span, *end))
                return

    def _finish(self) -> Uses:
        paths = set()
        for scope, path, offset in self._uses:
            root, dot, rest = path.partition(".")
            if bindings := scope.lookup(root, offset):
                if dot:
                    self.members.update(rest.split("."))
                for binding in bindings:
                    binding.read = True
            else:
                paths.add(path)
        self._note_unread()
        self.sheet.functions += [
            FunctionMetrics(t.symbol, t.place, t.signature, *measures)
            for t in self._tallies
            for measures in [(t.cyclomatic, t.cognitive, t.nesting, t.lines, t.parameters)]
        ]
        sets = (paths, self.members, self.own_members, self.import_keys)
        return Uses(*(tuple(sorted(found)) for found in sets))

    def _note_unread(self) -> None:
        for scope, binding in self._bindings:
            if binding.read or scope.open or not scope.function:
                continue
            if binding.if_unread:
                binding.if_unread(binding)
            if binding.place:
                self.sheet.unread_locals.append(
                    UnreadLocal(
                        binding.name,
                        scope.function.symbol,
                        binding.kind,
                        (binding.place,),
                        doubt=binding.doubt,
                    )
                )


def _required(function: Node) -> int:
    """A constructor's are often filled in by a framework, and Go may name several in one."""
    if text(field(function, "name")) == "constructor":
        return 0
    return sum(
        len(part.children_by_field_name("name")) or 1
        for part in parts(field(function, "parameters"))
        if part.type in _REQUIRED and field(part, "value") is None
    )


def _operator(node: Node | None) -> str:
    token = field(node, "operator") if node and node.type == "binary_expression" else None
    return token.type if token else ""


def _continues_chain(node: Node) -> bool:
    """Whether this `if` follows an `else`, and so is no deeper than the first."""
    parent = node.parent
    return parent is not None and (
        parent.type == "else_clause" or field(parent, "alternative") == node
    )
