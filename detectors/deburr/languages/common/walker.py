"""The one walk over a definition or a statement: its uses, functions, unread locals and dead ends.

A language gives handlers for the nodes that bind or use names. The walk keeps its own stack, so
that no depth of nesting overflows it, and resolves the names at the end.
"""

from collections.abc import Callable, Iterable, Mapping

from tree_sitter import Node

from deburr.core.facts import UnreadLocal, Uses
from deburr.languages.common.facts_builder import FactsBuilder
from deburr.languages.common.flow import unreachable_in
from deburr.languages.common.metrics import has_own_metrics, measure
from deburr.languages.common.nodes import field, parts, text
from deburr.languages.common.parsed_file import ParsedFile
from deburr.languages.common.scopes import BlockScope, FunctionScope, LocalBinding

# A handler takes the place of the visit to a node's children.
Handler = Callable[["Walker", Node, BlockScope], None]
ANONYMOUS = "<anonymous>"


class Walker:
    def __init__(
        self,
        file: ParsedFile,
        handlers: Mapping[str, Handler],
        facts: FactsBuilder,
        symbol: str = "",
    ) -> None:
        """`symbol` names the definition that is walked, and so its outermost functions."""
        self.file, self.facts, self.symbol, self.top = file, facts, symbol, BlockScope()
        self.members: set[str] = set()
        self.own_members: set[str] = set()
        self.import_keys: set[str] = set()
        self._handlers = handlers
        # The nodes still to be visited, the last first, in runs that share a scope.
        self._stack: list[tuple[list[Node], BlockScope]] = []
        self._uses: list[tuple[BlockScope, str, int]] = []
        self._bindings: list[tuple[BlockScope, LocalBinding]] = []

    def visit(self, nodes: Iterable[Node | None], scope: BlockScope) -> None:
        self._stack.append(([*filter(None, nodes)], scope))

    def use(self, path: str, node: Node, scope: BlockScope) -> None:
        """A dotted path. If its first name is a local, the others are members."""
        self._uses.append((scope, path, node.start_byte))

    def bind(self, binding: LocalBinding, scope: BlockScope) -> None:
        scope.bindings.setdefault(binding.name, []).append(binding)
        self._bindings.append((scope, binding))

    def run(self, nodes: Iterable[Node | None]) -> Uses:
        """Visits the nodes, and returns what they use. All else goes to the facts builder."""
        self.visit(nodes, self.top)
        roles, handlers, stack = self.file.roles, self._handlers, self._stack
        sequences = self.file.language.flow.sequences
        while stack:
            waiting, scope = stack[-1]
            if not waiting:
                stack.pop()
                continue
            node = waiting.pop()
            node_type, inner = node.type, scope
            if node_type in roles.functions or node_type in roles.closures:
                inner = self._enter_function(node, scope)
            if node_type in sequences:
                self._note_unreachable(node, inner)
            if node_type in handlers:
                handlers[node_type](self, node, inner)
            elif inner is scope:
                waiting += node.named_children
            else:
                stack.append((node.named_children, inner))
        uses = self._resolve()
        self._note_unread()
        return uses

    def name_function(self, node: Node, outer: FunctionScope | None) -> tuple[str, Node, Node]:
        """Its symbol, its whole definition, and the node at which it is reported."""
        name = field(node, "name") or self.file.roles.name_of(node)
        if outer is None and self.symbol and text(name) in ("", self.symbol.rpartition(".")[2]):
            symbol = self.symbol
        else:
            symbol = f"{outer.symbol if outer else self.symbol}.{text(name) or ANONYMOUS}"
        return symbol.lstrip("."), node, name or node.children[0]

    def _enter_function(self, node: Node, scope: BlockScope) -> BlockScope:
        roles, outer = self.file.roles, scope.function
        is_outermost_closure = outer is None and node.type in roles.closures
        outside = outer is None or outer.is_closure
        if not (is_outermost_closure or has_own_metrics(roles, node, outside_functions=outside)):
            return scope
        symbol, whole, name = self.name_function(node, outer)
        if self.file.gets_findings:
            self.facts.functions.append(measure(self.file, node, symbol, whole=whole, name=name))
        return BlockScope(scope, FunctionScope(symbol, node.type in roles.closures))

    def _note_unreachable(self, block: Node, scope: BlockScope) -> None:
        function = scope.function.symbol if scope.function else ""
        if found := unreachable_in(self.file, parts(block), function):
            self.facts.unreachable.append(found)

    def _resolve(self) -> Uses:
        paths = set()
        for scope, path, offset in self._uses:
            root, dot, rest = path.partition(".")
            if bindings := scope.lookup(root, offset):
                of_class = bindings[0].of_class if len(bindings) == 1 else ""
                if dot and of_class and not scope.lookup(of_class, offset):
                    paths.add(f"{of_class}.{rest}")
                elif dot:
                    self.members.update(rest.split("."))
                for binding in bindings:
                    binding.read = True
            else:
                paths.add(path)
        sets = (paths, self.members, self.own_members, self.import_keys)
        return Uses(*(tuple(sorted(found)) for found in sets))

    def _note_unread(self) -> None:
        for scope, binding in self._bindings:
            if binding.read or scope.open or not scope.function:
                continue
            if binding.if_unread:
                binding.if_unread(binding)
            if binding.place:
                function, places = scope.function.symbol, (binding.place,)
                local = UnreadLocal(binding.name, function, binding.kind, places, (), binding.doubt)
                self.facts.unread_locals.append(local)
