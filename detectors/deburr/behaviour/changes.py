"""Pairs the old definitions with the new ones. Those that are left over are inlined."""

from collections.abc import Collection, Iterator, Set
from difflib import SequenceMatcher
from typing import NamedTuple

from deburr.behaviour import ir
from deburr.behaviour.modules import Definition, Key, Module
from deburr.behaviour.program import Program, Referent
from deburr.languages.common.parsed_file import MODULE

# The references gate looks after it.
_EXPORT_LIST = "__all__"


class Pair(NamedTuple):
    old: Definition
    new: Definition
    # For a member: the class of its receiver in each version.
    old_class: Definition | None = None
    new_class: Definition | None = None

    @property
    def has_moved(self) -> bool:
        return self.old.key != self.new.key


class Change:
    def __init__(
        self, old: Program, new: Program, paths: Collection[str], unpaired: Set[Key]
    ) -> None:
        """The old definitions in `unpaired` are inlined even if they have a counterpart."""
        self.old, self.new, self.paths, self._unpaired = old, new, paths, unpaired
        before, after = (
            [
                one
                for path in paths
                for one in version.module(path).definitions.values()
                if one.name != _EXPORT_LIST
            ]
            for version in (old, new)
        )
        known = {one.key for one in before} - unpaired
        self._fresh = [one for one in after if one.key not in known]
        self._pairs: dict[Key, Pair] = {}
        for definition in sorted(before, key=lambda one: bool(one.owner)):
            if definition.key not in unpaired and (pair := self._paired(definition)):
                self._pairs[definition.key] = pair
        self.pairs = list(self._pairs.values())
        counterparts = {pair.new.key for pair in self.pairs}
        self.removed = [one for one in before if one.key not in self._pairs]
        self.added = [one for one in self._fresh if one.key not in counterparts]
        self._inlined_names = {one.short_name for one in (*self.removed, *self.added)}
        self._configure(before, after)

    def _configure(self, before: list[Definition], after: list[Definition]) -> None:
        moved = [pair for pair in self.pairs if pair.has_moved]
        self.old.moved_to = {pair.old.key: pair.new.key for pair in moved}
        self.new.old_names = {p.new.short_name: p.old.short_name for p in moved if p.old.owner}
        for program, own, others in (
            (self.old, self.removed, after),
            (self.new, self.added, before),
        ):
            methods = [one for one in own if one.owner and isinstance(one.node, ir.Function)]
            taken = _attribute_names(others) if methods else set()
            classes = {one.name for one in own}
            program.unique_methods = {
                one.short_name: one
                for one in methods
                if one.short_name not in taken and one.owner not in classes
            }
        self.old.edited = {one.key for one in self.removed}
        self.new.edited = {one.key for one in self.added}
        self.inline(set())

    def inline(self, more: Set[Key]) -> None:
        """Besides what the change adds and removes. A key is that of the new version."""
        self.new.inlined = self.new.edited | more
        moved = {old for old, new in self.old.moved_to.items() if new in more}
        self.old.inlined = self.old.edited | more | moved

    def _paired(self, old: Definition) -> Pair | None:
        if old.owner:
            return self._paired_member(old)
        found: Referent | None = self.new.resolve(old.path, old.name)
        exported = (self.new.module(old.path).exports or {}).get(old.name)
        if exported and not isinstance(found, Definition):
            found = self.new.referent_of(old.path, exported)
        if isinstance(found, Definition) and found.key == old.key:
            return Pair(old, found)
        candidates = [one for one in self._fresh if not one.owner]
        if isinstance(found, Definition) and (
            found in candidates or isinstance(old.node, ir.Function)
        ):
            candidates = [found]
        candidates.sort(key=lambda one: one.name != old.name)
        return next(
            (Pair(old, one) for one in candidates if self._is_counterpart(old, one, found)), None
        )

    def _is_counterpart(self, old: Definition, new: Definition, imported: object) -> bool:
        is_namesake = new.name == old.name or new is imported
        if isinstance(old.node, ir.Function) and isinstance(new.node, ir.Function):
            return _same_arity(old.node, new.node) if is_namesake else old.node == new.node
        if old.node != new.node or any(pair.new is new for pair in self._pairs.values()):
            return False
        return is_namesake or _members(self.old, old) == _members(self.new, new)

    def _paired_member(self, old: Definition) -> Pair | None:
        owner = self._pairs.get((old.path, old.owner))
        if owner is None:
            return None
        found = self.new.member(owner.new, old.short_name)
        renamed = (
            one
            for one in self._fresh
            if (one.path, one.owner) == owner.new.key
            and one.node == old.node
            and isinstance(one.node, ir.Function)
        )
        new = found or next(renamed, None)
        return Pair(old, new, owner.old, owner.new) if new else None

    def differs(self, pair: Pair) -> bool:
        """Whether its code has changed, or what any name in it refers to."""
        old, new = pair.old, pair.new
        if old.node != new.node or old.is_static != new.is_static:
            return True
        nodes: list[ir.Node] = [*map(ir.Name, ir.free_names(old.node))]
        for node in ir.walk(old.node):
            if isinstance(node, ir.Attribute) and node.name in self._inlined_names:
                return True
            if isinstance(node, ir.Import):
                nodes.append(node)
        return any(self._is_rebound(pair, node) for node in nodes)

    def _is_rebound(self, pair: Pair, node: ir.Node) -> bool:
        was, now = (
            self.old.referent_of(pair.old.path, node),
            self.new.referent_of(pair.new.path, node),
        )
        assert was is not None and now is not None
        is_inlined = isinstance(now, Definition) and now.key in self.new.inlined
        return is_inlined or self.old.identity(was) != self.new.identity(now)

    def rebound_names(self, pair: Pair) -> set[str]:
        """The names that mean something else in some file of the new code than in the old code."""
        paths = {pair.new.path, *(one.path for one in self.added)}
        return {
            name
            for name in ir.free_names(pair.old.node)
            for path in paths
            if self.new.identity(self.new.resolve(path, name))
            not in (self.old.identity(self.old.resolve(pair.old.path, name)), (name,))
        }

    def statement_pairs(self) -> Iterator[Pair]:
        """Each run of top-level statements that has changed, as if it were a function."""
        for path in self.paths:
            old, new = self.old.module(path), self.new.module(path)
            was, now = ([node for node, _ in module.statements] for module in (old, new))
            matcher = SequenceMatcher(None, was, now, autojunk=False)
            for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
                if tag != "equal":
                    yield Pair(
                        _statements(old, old_start, old_end), _statements(new, new_start, new_end)
                    )
                    continue
                for at in range(old_start, old_end):
                    shifted = at - old_start + new_start
                    yield Pair(_statements(old, at, at + 1), _statements(new, shifted, shifted + 1))


def _statements(module: Module, start: int, end: int) -> Definition:
    chosen = module.statements[start:end]
    lines = [line for _, line in chosen]
    first = min(lines, default=1)
    # A block's value is that of its last statement, which means nothing here.
    body = (*(node for node, _ in chosen), ir.constant(None))
    return Definition(module.path, MODULE, ir.Block(body, ir.Lines([first, *lines, first])), first)


def _same_arity(old: ir.Function, new: ir.Function) -> bool:
    return [one.passing for one in old.parameters] == [one.passing for one in new.parameters]


def _members(program: Program, owner: Definition) -> dict[str, ir.Node]:
    definitions = program.module(owner.path).definitions.values()
    return {one.short_name: one.node for one in definitions if one.owner == owner.name}


def _attribute_names(definitions: list[Definition]) -> set[str]:
    nodes = (node for definition in definitions for node in ir.walk(definition.node))
    names = {node.name for node in nodes if isinstance(node, ir.Attribute)}
    return names | {definition.short_name for definition in definitions}
