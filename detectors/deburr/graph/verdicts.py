"""Turns the standing of the graph's nodes into what the detectors are told about each file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.nodes import name_node, split
from deburr.graph.reach import families
from deburr.graph.standing import CERTAIN, Caution, FileVerdicts, Standing, Verdict
from deburr.graph.units import Unit
from deburr.syntax.facts import EVERYTHING, Trait


class DeadCode:
    """How the dead definitions hang together."""

    def __init__(self, units: Mapping[str, Unit], liveness: Liveness) -> None:
        self._units = units
        self._users = liveness.dead_users()
        self._group = families(self._users)
        self._first_file: dict[str, str] = {}
        for node, group in sorted(self._group.items()):
            self._first_file.setdefault(group, split(node)[0])

    def _is_definition(self, node: str) -> bool:
        path, name = split(node)
        return name in self._units[path].definitions

    def verdict(self, node: str) -> Verdict:
        users = self._users_of([node], through_definitions=False)
        named = tuple(sorted(user for user in users - {node} if self._is_definition(user)))
        return Verdict(CERTAIN, named, self._first_file.get(self._group.get(node, ""), ""))

    def goes_with(self, nodes: Iterable[str]) -> set[str]:
        """These nodes and all that would dangle without them: dead users, and imports."""
        return self._users_of(nodes, through_definitions=True)

    def _users_of(self, nodes: Iterable[str], *, through_definitions: bool) -> set[str]:
        stack = list(nodes)
        seen = set(stack)
        while stack:
            fresh = self._users.get(stack.pop(), set()) - seen
            seen |= fresh
            stack += [n for n in fresh if through_definitions or not self._is_definition(n)]
        return seen


def judge(
    units: Mapping[str, Unit], liveness: Liveness, dead_code: DeadCode
) -> dict[str, FileVerdicts]:
    verdicts: dict[str, FileVerdicts] = defaultdict(FileVerdicts)
    for node in (*liveness.dead, *liveness.cautions):
        path, name = split(node)
        unit = units.get(path)
        if unit is None or is_opaque(unit):
            continue
        caution = liveness.cautions.get(node)
        if not name and (unit.definitions or unit.outline.has(Trait.HAS_EFFECTS) or _imports(unit)):
            verdicts[path].orphan = caution
        elif name in unit.definitions and not _covered(liveness, path, name):
            verdict = dead_code.verdict(node) if caution is None else Verdict(caution)
            if caution and node in liveness.referenced:
                verdict = Verdict(caution._replace(by_hand=True))
            verdicts[path].definitions[name] = verdict
    for unit in units.values():
        if not is_opaque(unit) and (unused := dict(_unused_imports(unit, liveness))):
            verdicts[unit.path].imports = unused
    return dict(verdicts)


def _imports(unit: Unit) -> bool:
    """Whether it holds imports that a package's `__init__` does not excuse."""
    return bool(unit.imports) and not unit.role.facade


def _covered(liveness: Liveness, path: str, symbol: str) -> bool:
    """Whether the finding on its file or class already stands for it."""
    owner = symbol.rpartition(".")[0]
    owners = [path, name_node(path, owner)] if owner else [path]
    return any(
        node in liveness.dead
        or (node in liveness.cautions and liveness.cautions[node].standing is Standing.HELD)
        for node in owners
    )


def _unused_imports(unit: Unit, liveness: Liveness) -> Iterator[tuple[int, Caution]]:
    exports = unit.outline.exports or ()
    for index, (found, node) in enumerate(
        zip(unit.outline.imports, unit.import_nodes, strict=True)
    ):
        used = found.read if found.local else node in liveness.referenced or found.name in exports
        if not used and not found.purpose and found.member != EVERYTHING:
            yield index, liveness.import_caution(unit, index) or CERTAIN
