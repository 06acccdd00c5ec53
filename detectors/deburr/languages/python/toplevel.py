"""The walk over a module and its top-level classes, which sorts their statements."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tree_sitter import Node

from deburr.languages.python import nodes
from deburr.languages.python.drafts import Draft
from deburr.languages.python.exports import listed_strings
from deburr.languages.python.flow import unreachable_in
from deburr.languages.python.imports import is_main_guard, read_imports
from deburr.languages.python.piece import Piece, analyse
from deburr.languages.python.strings import spells_script
from deburr.schema.span import Span
from deburr.syntax import nodes as syntax
from deburr.syntax.facts import Import, Kind, Timing, Unreachable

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

    def read(self, root: Node) -> None:
        self._block(root, _Context())

    def _block(self, block: Node, context: _Context) -> None:
        statements = nodes.parts(block)
        for node in statements:
            self._statement(node, context)
        if found := unreachable_in(statements, context.owner.symbol if context.owner else "", 0):
            self.unreachable.append(found)

    def _statement(self, node: Node, context: _Context) -> None:
        owner, definition = context.owner, nodes.undecorated(node)
        name = syntax.field(definition, "name") if node.type in nodes.DEFINITIONS else None
        if name and definition.type == "function_definition":
            self._function(node, name, context)
        elif node.type in _COMPOUND:
            self._compound(node, context)
        elif owner:
            owner.pieces.append(self._piece(node, owner.symbol))
        elif name:
            self._class(node, name)
        elif node.type in nodes.IMPORTS:
            for found, binding in read_imports(node, local=False):
                self.imports.append((found, syntax.span(binding), syntax.span(node)))
        elif node.type != "future_import_statement":
            self._simple(node, context)

    def _piece(self, node: Node, owner: str, blocks: Callable[[Node], None] | None = None) -> Piece:
        key = (owner, node.text or b"")
        reusable = blocks is None and not node.has_error
        piece = self.known_pieces.get(key) if reusable else None
        piece = piece or analyse(node, owner, blocks or (lambda block: None))
        # When any other import runs depends on the code around the statement.
        if reusable and all(found.timing is Timing.LATER for found, *_ in piece.imports):
            self.pieces[key] = piece
        self.placed.append((piece, node.start_byte))
        return piece

    def _function(self, node: Node, name: Node, context: _Context) -> None:
        owner = context.owner
        symbol = f"{owner.symbol}.{nodes.text(name)}" if owner else nodes.text(name)
        draft = Draft(
            symbol,
            Kind.METHOD if owner else Kind.FUNCTION,
            syntax.place(node, name),
            [self._piece(node, owner.symbol if owner else "")],
            nodes.decorators(node),
        )
        (owner.methods if owner else self.drafts).append(draft)

    def _class(self, node: Node, name: Node) -> None:
        definition = nodes.undecorated(node)
        place = syntax.place(node, name)
        draft = Draft(nodes.text(name), Kind.CLASS, place, [], nodes.decorators(node))
        arguments = syntax.field(definition, "superclasses")
        header = [part for part in nodes.parts(node) if part.type == "decorator"]
        header += filter(None, [arguments, syntax.field(definition, "type_parameters")])
        draft.pieces += [self._piece(part, "", lambda block: None) for part in header]
        for base in nodes.parts(arguments):
            if base.type == "keyword_argument":
                draft.has_metaclass |= not nodes.text(base).endswith("ABCMeta")
            else:
                generic = syntax.field(base, "value") if base.type == "subscript" else base
                draft.bases.append(nodes.dotted(generic) or "?")
        self.drafts.append(draft)
        if body := syntax.field(definition, "body"):
            self._block(body, _Context(draft))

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
        if (node.text or b"").startswith(b"__all__"):
            self._exports(node, piece)
        elif name := _assigned_name(expression):
            place = syntax.place(node, name)
            spelled = self.script_paths.get(nodes.text(name), True) and spells_script(node)
            self.script_paths[nodes.text(name)] = spelled
            variable = Draft(nodes.text(name), Kind.VARIABLE, place, [piece], in_try=context.in_try)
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


def _assigned_name(node: Node) -> Node | None:
    """The name, if the statement gives one name a value and does nothing else."""
    name, value = syntax.field(node, "left"), syntax.field(node, "right")
    if name is None or value is None or value.type == "assignment":
        return None
    if node.type == "type_alias_statement":
        return name if nodes.text(name).isidentifier() else None
    return name if node.type == "assignment" and name.type == "identifier" else None
