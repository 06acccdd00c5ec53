"""The walk over a module and its top-level classes, which sorts their statements."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tree_sitter import Node

from deburr.core.facts import Import, Kind, Timing, Unreachable
from deburr.core.span import Span
from deburr.languages.common import nodes as syntax
from deburr.languages.python import nodes
from deburr.languages.python.drafts import Draft
from deburr.languages.python.exports import listed_strings
from deburr.languages.python.flow import unreachable_in
from deburr.languages.python.heads import Head, head_of
from deburr.languages.python.imports import is_main_guard, read_imports
from deburr.languages.python.piece import Piece, analyse
from deburr.languages.python.strings import spells_script

PieceCache = dict[tuple[str, bytes], Piece]

_COMPOUND = frozenset(
    {
        "if_statement", "for_statement", "while_statement", "try_statement", "with_statement",
        "match_statement", "ERROR",
    }
)  # fmt: skip
_SCRIPT_STATEMENTS = frozenset({"while_statement", "with_statement"})


@dataclass(frozen=True, slots=True)
class _Context:
    owner: Draft | None = None
    in_try: bool = False
    in_main_guard: bool = False


@dataclass
class TopLevel:
    data: bytes
    known_pieces: PieceCache
    pieces: PieceCache = field(default_factory=dict)
    # Every piece, with the offset that its spans count from.
    placed: list[tuple[Piece, int]] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    imports: list[tuple[Import, Span, Span]] = field(default_factory=list)
    unreachable: list[Unreachable] = field(default_factory=list)
    exports: set[str] | None = None
    # Statements that define nothing: those that run on any import, and the rest.
    on_import: list[Piece] = field(default_factory=list)
    as_program: list[Piece] = field(default_factory=list)
    # The calls that stand alone, among those that run on any import.
    bare_calls: set[str] = field(default_factory=set)
    computes_exports: bool = False
    # Each statement about `__all__` is a flat list of strings, from which a name can be taken.
    lists_exports: bool = True
    # For each variable, whether it is only ever given the path of one source file.
    script_paths: dict[str, bool] = field(default_factory=dict)
    has_main_guard: bool = False

    def __post_init__(self) -> None:
        self.code = nodes.code_of(self.data)

    def read(self, root: Node) -> None:
        self._block(root, _Context())

    def _block(self, block: Node, context: _Context) -> None:
        statements, symbol = nodes.parts(block), context.owner.symbol if context.owner else ""
        for node in statements:
            self._statement(node, context)
        if found := unreachable_in(statements, self.code, symbol, 0):
            self.unreachable.append(found)

    def _statement(self, node: Node, context: _Context) -> None:
        owner, kind = context.owner, node.type
        head = head_of(node) if kind in nodes.DEFINITIONS else None
        if head and not head.is_class:
            self._function(head, owner)
        elif kind in _COMPOUND:
            self._compound(node, context)
        elif owner:
            owner.pieces.append(self._piece(node, owner.symbol))
        elif head:
            self._class(head)
        elif kind in nodes.IMPORTS:
            whole = syntax.span(node)
            for found, binding in read_imports(node, local=False):
                self.imports.append((found, syntax.span(binding), whole))
        elif kind != "future_import_statement":
            self._simple(node, context)

    def _text(self, node: Node) -> str:
        return self.code[node.start_byte : node.end_byte]

    def _piece(
        self, statement: Node | Head, owner: str, blocks: Callable[[Node], None] | None = None
    ) -> Piece:
        node = statement.whole if isinstance(statement, Head) else statement
        key = (owner, self.data[node.start_byte : node.end_byte])
        reusable = blocks is None and not node.has_error
        piece = self.known_pieces.get(key) if reusable else None
        piece = piece or analyse(statement, self.code, owner, blocks or _ignore)
        # When any other import runs depends on the code around the statement.
        if reusable and not (piece.imports and _imports_at_once(piece)):
            self.pieces[key] = piece
        self.placed.append((piece, node.start_byte))
        return piece

    def _function(self, head: Head, owner: Draft | None) -> None:
        name, place = self._text(head.name), syntax.place(head.whole, head.name)
        pieces = [self._piece(head, owner.symbol if owner else "")]
        if owner:
            symbol = f"{owner.symbol}.{name}"
            owner.methods.append(Draft(symbol, name, Kind.METHOD, place, pieces, head.marks))
        else:
            self.drafts.append(Draft(name, name, Kind.FUNCTION, place, pieces, head.marks))

    def _class(self, head: Head) -> None:
        name, place = self._text(head.name), syntax.place(head.whole, head.name)
        draft = Draft(name, name, Kind.CLASS, place, [], head.marks)
        header = [*head.decorators, *filter(None, [head.parameters, head.type_parameters])]
        draft.pieces += [self._piece(part, "", _ignore) for part in header]
        for base in nodes.parts(head.parameters):
            if base.type == "keyword_argument":
                draft.has_metaclass |= not nodes.text(base).endswith("ABCMeta")
            else:
                generic = syntax.field(base, "value") if base.type == "subscript" else base
                draft.bases.append(nodes.dotted(generic) or "?")
        self.drafts.append(draft)
        if head.body:
            self._block(head.body, _Context(draft))

    def _compound(self, node: Node, context: _Context) -> None:
        owner, guard = context.owner, is_main_guard(node)
        self.has_main_guard |= guard
        inner = _Context(
            owner, context.in_try or node.type == "try_statement", context.in_main_guard or guard
        )
        symbol = owner.symbol if owner else ""
        piece = self._piece(node, symbol, lambda block: self._block(block, inner))
        if owner:
            owner.pieces.append(piece)
            return
        (self.as_program if inner.in_main_guard else self.on_import).append(piece)
        if node.type in _SCRIPT_STATEMENTS and not inner.in_main_guard:
            self.bare_calls.update(piece.eager_calls)

    def _exports(self, node: Node, piece: Piece) -> None:
        strings = map(nodes.literal, syntax.descendants(node))
        self.exports = (self.exports or set()).union(filter(None, strings))
        self.computes_exports |= any("__all__" not in path for path in piece.uses.paths)
        self.lists_exports &= listed_strings(node) is not None
        # These strings are exports, and no sign of a lookup.
        self.placed[-1] = piece.without_strings(), node.start_byte

    def _simple(self, node: Node, context: _Context) -> None:
        piece = self._piece(node, "")
        expression = node.children[0] if node.type == "expression_statement" else node
        if self.data.startswith(b"__all__", node.start_byte):
            self._exports(node, piece)
        elif target := _assigned_name(expression):
            name, place = self._text(target), syntax.place(node, target)
            self.script_paths[name] = self.script_paths.get(name, True) and spells_script(node)
            variable = Draft(name, name, Kind.VARIABLE, place, [piece], in_try=context.in_try)
            if not context.in_main_guard or not piece.eager_calls:
                self.drafts.append(variable)
                return
        (self.as_program if context.in_main_guard else self.on_import).append(piece)
        if context.in_main_guard:
            return
        if expression.type in ("call", "await"):
            self.bare_calls.add(nodes.dotted(syntax.field(expression, "function")) or "?")
        elif node.type == "raise_statement" and "SystemExit" in piece.uses.paths:
            self.bare_calls.add("sys.exit")


def _ignore(block: Node) -> None:
    pass


def _imports_at_once(piece: Piece) -> bool:
    return any(found.timing is not Timing.LATER for found, *_ in piece.imports)


def _assigned_name(node: Node) -> Node | None:
    """The name, if the statement gives one name a value and does nothing else."""
    name, value = syntax.field(node, "left"), syntax.field(node, "right")
    if name is None or value is None or value.type == "assignment":
        return None
    if node.type == "type_alias_statement":
        return name if nodes.text(name).isidentifier() else None
    return name if node.type == "assignment" and name.type == "identifier" else None
