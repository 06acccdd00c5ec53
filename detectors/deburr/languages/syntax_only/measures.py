"""One pass over a function, or over a block that stands outside any: its measures and dead ends."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from deburr.core.facts import FunctionMetrics, Place
from deburr.core.source import Source
from deburr.languages.common.nodes import place, text
from deburr.languages.common.sheet import Sheet
from deburr.languages.syntax_only.flow import unreachable_in
from deburr.languages.syntax_only.nodes import is_comment
from deburr.languages.syntax_only.table import Table
from deburr.languages.syntax_only.unread import unread_locals

_ANONYMOUS = "<anonymous>"
_LOGICAL = frozenset({b"&&", b"||", b"and", b"or"})
_ELSES = ("els", "elif")
_QUALIFIER = re.compile(r"::|:|\.")
_TYPE_ARGUMENTS = re.compile(r"(?<!operator)<.*>", re.DOTALL)


@dataclass(slots=True, eq=False)
class _Tally:
    symbol: str
    place: Place
    head: str
    parameters: int
    lines: int
    # It is a closure outside any function: a route, a test, a piece of configuration.
    loose: bool
    cyclomatic: int = 1
    cognitive: int = 0
    nesting: int = 0


def symbol_of(name: Node | None, owner: str) -> str:
    """`Owner.name`, where the name may spell out its own owner."""
    spelled = _TYPE_ARGUMENTS.sub("", text(name)) if name else _ANONYMOUS
    steps = [step.strip() for step in _QUALIFIER.split(spelled) if step.strip()] or [_ANONYMOUS]
    if name is not None and name.type == "word":
        return spelled
    return ".".join(steps[-2:] if steps[1:] or not owner else [owner, *steps])


def whole_of(function: Node, table: Table) -> Node:
    while function.parent and function.parent.type in table.surface.wrappers:
        function = function.parent
    return function


def head_of(function: Node, body: Node, table: Table) -> str:
    """Less any comments that stand before the body."""
    whole = whole_of(function, table)
    before = (n for n in function.children if n.end_byte <= body.start_byte and not is_comment(n))
    end = max((node.end_byte for node in before), default=body.start_byte)
    return (whole.text or b"")[: end - whole.start_byte].decode(errors="replace")


def measure(top: Node, owner: str, table: Table, source: Source) -> Sheet:
    return _Pass(table, source).run(top, owner)


class _Pass:
    def __init__(self, table: Table, source: Source) -> None:
        self._table, self._source, self._sheet = table, source, Sheet()
        self._tallies: list[_Tally] = []

    def run(self, top: Node, owner: str) -> Sheet:
        table, blocks = self._table, self._table.flow.blocks
        declarations = table.locals.kinds if table.locals else frozenset()
        measured = table.conditionals | table.continuations | table.branches | table.closures
        measured |= table.binaries | table.surface.functions
        declared: list[tuple[Node, str]] = []
        first = self._open(top, owner, None)
        stack = [(child, first, 0) for child in top.named_children]
        while stack:
            node, tally, depth = stack.pop()
            kind = node.type
            if kind in measured:
                tally, depth = self._measure(node, tally, depth)
            if kind in blocks:
                self._sheet.unreachable += unreachable_in(node, tally.symbol, table, self._source)
            elif kind in declarations and not tally.loose:
                declared.append((node, tally.symbol))
            stack += [(child, tally, depth) for child in node.named_children]
        self._sheet.unread_locals += unread_locals(declared, top, table, self._source)
        self._sheet.functions += map(_function, self._tallies)
        return self._sheet

    def _open(self, node: Node, owner: str, outer: _Tally | None) -> _Tally:
        table, loose = self._table, node.type in self._table.closures
        name, body = (
            (None, None) if loose else (table.surface.name_of(node), table.surface.body_of(node))
        )
        head = head_of(node, body, table) if body else ""
        # An override's parameters are not its own choice.
        parameters = 0 if loose or re.search(table.overrides, head) else table.parameters(node)
        where = place(whole_of(node, table), name or node.children[0])
        tally = _Tally(symbol_of(name, owner), where, head, parameters, where.lines, loose)
        if outer:
            outer.lines -= where.lines - 1
        self._tallies.append(tally)
        return tally

    def _measure(self, node: Node, tally: _Tally, depth: int) -> tuple[_Tally, int]:
        table, kind = self._table, node.type
        if kind in table.binaries:
            _count_logic(node, tally)
            return tally, depth
        if kind in table.surface.functions or (kind in table.closures and not table.iterates(node)):
            own = tally.loose if kind in table.closures else table.surface.body_of(node)
            owner = tally.symbol.rpartition(".")[0] if tally.loose else tally.symbol
            return (self._open(node, owner, tally), 0) if own else (tally, depth)
        # The cases of a switch read as a table, however many they are.
        tally.cyclomatic += 1
        if kind in table.conditionals or kind in table.continuations:
            tally.cognitive += sum(child.type.startswith(_ELSES) for child in node.children[1:])
            before = node.prev_sibling
            if kind in table.continuations or (before and before.type == "else"):
                return tally, depth
        tally.cognitive += 1 + depth
        tally.nesting = max(tally.nesting, depth + 1)
        return tally, depth + 1


def _count_logic(node: Node, tally: _Tally) -> None:
    """A row of one operator reads as one step."""
    if operator := _logical_operator(node):
        tally.cyclomatic += 1
        tally.cognitive += node.parent is None or _logical_operator(node.parent) != operator


def _logical_operator(node: Node) -> bytes:
    operator = node.child(1) if node.child_count > 2 else None
    spelled = operator.text if operator else None
    return spelled if spelled is not None and spelled in _LOGICAL else b""


def _function(tally: _Tally) -> FunctionMetrics:
    """A long block of routes or settings is no long function."""
    measures = (tally.cyclomatic, tally.cognitive, tally.nesting, 0 if tally.loose else tally.lines)
    return FunctionMetrics(
        tally.symbol, tally.place, "".join(tally.head.split()), *measures, tally.parameters
    )
