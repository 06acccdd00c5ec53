"""Finds changed code that no run has reached. Code that is merely unchanged need not be."""

from collections.abc import Hashable, Iterable, Iterator, Set
from typing import NamedTuple

from deburr.behaviour import ir
from deburr.behaviour.modules import Definition
from deburr.behaviour.program import Program


class Version(NamedTuple):
    program: Program
    definitions: list[Definition]
    # The ids of the nodes that ran.
    reached: Set[int]


class Gap(NamedTuple):
    """The end of a block, from its first statement that did not run."""

    definition: Definition
    # The innermost function around it, or else the definition's own node.
    function: ir.Node
    line: int
    # What leads to it: its condition, or the statement before it.
    guard: Hashable
    statements: tuple[ir.Node, ...]


def gaps_in(definition: Definition, reached: Set[int]) -> Iterator[Gap]:
    root = definition.node
    waiting: list[tuple[ir.Node, ir.Node | None, ir.Node]] = [(root, None, root)]
    while waiting:
        node, parent, function = waiting.pop()
        inner = list(ir.children(node))
        if isinstance(node, ir.Block):
            ran = sum(id(statement) in reached for statement in node.body)
            inner, rest = inner[:ran], node.body[ran:]
            if not node.body and _tests_parameter(parent, function):
                continue
            if id(node) not in reached:
                yield Gap(definition, function, node.lines[0], _guard(parent, node), rest)
            elif rest:
                yield Gap(definition, function, node.lines[ran + 1], node.body[ran - 1], rest)
        function = node if isinstance(node, ir.Function) else function
        waiting += ((child, node, function) for child in reversed(inner))


def _tests_parameter(branch: ir.Node | None, function: ir.Node) -> bool:
    """The search has tried both outcomes of such a test, so an earlier one rules out the other."""
    if not (isinstance(branch, ir.If) and isinstance(function, ir.Function)):
        return False
    given = {name for one in function.parameters for name in ir.names_in(one.target)}
    if not (isinstance(branch.test, ir.Name) and branch.test.name in given):
        return False
    return branch.test.name not in ir.assigned_names(function.body, into_functions=True)


def _guard(parent: ir.Node | None, block: ir.Block) -> Hashable:
    headers = (getattr(parent, name, None) for name in ("test", "iterable", "operator"))
    return type(parent).__name__, getattr(parent, "otherwise", None) is block, tuple(headers)


def changed_gaps(old: Version, new: Version) -> tuple[list[Gap], list[Gap]]:
    """In each version, the gaps whose code is not in the other version too."""
    old_gaps, new_gaps = (
        [gap for one in version.definitions for gap in gaps_in(one, version.reached)]
        for version in (old, new)
    )
    return _changed(old, old_gaps, new, new_gaps), _changed(new, new_gaps, old, old_gaps)


def _changed(own: Version, gaps: list[Gap], other: Version, other_gaps: list[Gap]) -> list[Gap]:
    if not gaps:
        return []
    twins = {_signature(other.program, gap) for gap in other_gaps}
    homes = {
        node: definition
        for definition in other.definitions
        for node in ir.walk(definition.node)
        if isinstance(node, ir.Function)
    }

    def is_in_unchanged_function(gap: Gap) -> bool:
        home = homes.get(gap.function) if isinstance(gap.function, ir.Function) else None
        here = _referents(own.program, gap.definition, gap)
        return home is not None and _referents(other.program, home, gap) == here

    unmatched = (gap for gap in gaps if _signature(own.program, gap) not in twins)
    return [gap for gap in unmatched if not is_in_unchanged_function(gap)]


def _signature(program: Program, gap: Gap) -> Hashable:
    """Code that jumps or sets a variable means something else in another function."""
    code = ir.Sequence(gap.statements)
    own = ir.walk(code, into_functions=False)
    jumps = any(isinstance(node, ir.Return | ir.Break | ir.Continue | ir.Yield) for node in own)
    is_tied = jumps or ir.assigned_names(code, into_functions=True)
    home = program.identity(gap.definition) if is_tied else None
    return gap.guard, code, _referents(program, gap.definition, gap), home


def _referents(program: Program, definition: Definition, gap: Gap) -> Hashable:
    """What the names in the gap would refer to in this definition. An inlined one has changed."""
    names = ir.free_names(ir.Sequence(gap.statements))
    referents = [program.resolve(definition.path, name) for name in sorted(names)]
    is_inlined = [getattr(one, "key", None) in program.edited for one in referents]
    return tuple(map(program.identity, referents)), any(is_inlined) and id(program)


def changed_sites(old: Iterable[Definition], new: Iterable[Definition]) -> set[int]:
    """The ids of the tests and operations that are in only one version."""
    before, after = (
        [
            (node, _tested(node))
            for one in definitions
            for node in ir.walk(one.node)
            if _tested(node)
        ]
        for definitions in (old, new)
    )
    common = {code for _, code in before} & {code for _, code in after}
    return {id(node) for node, code in (*before, *after) if code not in common}


def _tested(node: ir.Node) -> ir.Node | None:
    if isinstance(node, ir.If | ir.While | ir.Case):
        return node.test
    return node if isinstance(node, ir.Logical | ir.Operation | ir.IfPresent) else None
