"""Turns the standing of the graph's nodes into what the detectors are told about each file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from deburr.core.facts import EVERYTHING
from deburr.core.zone import Zone
from deburr.graph.confidence import (
    CERTAIN,
    REPEATED,
    Caution,
    Confidence,
    FileAnalysis,
    Verdict,
)
from deburr.graph.exports import unused_exports
from deburr.graph.features import DeadFiles, has_content
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.module import Module
from deburr.graph.nodes import BUNDLES, member_key, name_node, split
from deburr.graph.reach import families
from deburr.graph.tested_code import only_tested_definitions

_ONLY_TESTED = Caution(Confidence.HELD)
_UNFINISHED = Caution(Confidence.DOUBTED, "it may be new work that is not wired in yet")


def _dead_users(liveness: Liveness) -> dict[str, set[str]]:
    """For each dead node, the dead nodes that refer to it. A class speaks for its methods."""
    whole, dead = liveness.whole, liveness.dead
    speaker = {method.node: node for node in dead for method in whole.methods.get(node, ())}
    by_key = _dead_methods_by_key(liveness)
    users: dict[str, set[str]] = {}
    for node in dead:
        for target in whole.edges[node] if split(node)[1] not in BUNDLES else ():
            for used in [target] if target in dead else by_key.get(target, ()):
                users.setdefault(speaker.get(used, used), set()).add(speaker.get(node, node))
    return users


def _dead_methods_by_key(liveness: Liveness) -> dict[str, list[str]]:
    by_key: dict[str, list[str]] = {}
    for node in liveness.dead:
        path, name = split(node)
        for method in liveness.whole.modules[path].definitions.get(name, ()):
            if method.owner and liveness.dead.isdisjoint(liveness.whole.owners(node)):
                for spelling in filter(None, (method.name, method.alias)):
                    by_key.setdefault(member_key(spelling), []).append(node)
    return by_key


class DeadCode:
    """How the dead definitions hang together, and the dead files."""

    def __init__(self, liveness: Liveness) -> None:
        self.files = DeadFiles(liveness)
        self._units = liveness.whole.modules
        self._methods = liveness.whole.methods
        self._users = _dead_users(liveness)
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
        doomed = self._users_of(nodes, through_definitions=True)
        return doomed | {method.node for node in doomed for method in self._methods.get(node, ())}

    def _users_of(self, nodes: Iterable[str], *, through_definitions: bool) -> set[str]:
        stack = list(nodes)
        seen = set(stack)
        while stack:
            fresh = self._users.get(stack.pop(), set()) - seen
            seen |= fresh
            stack += [n for n in fresh if through_definitions or not self._is_definition(n)]
        return seen


def judge(liveness: Liveness, dead_code: DeadCode) -> dict[str, FileAnalysis]:
    """The result makes an entry on first use."""
    modules = {path: unit for path, unit in liveness.whole.modules.items() if not is_opaque(unit)}
    verdicts: dict[str, FileAnalysis] = defaultdict(FileAnalysis)
    for node in (*liveness.dead, *liveness.cautions):
        path, name = split(node)
        if path not in modules:
            continue
        if not name and has_content(modules[path]):
            verdicts[path].orphan = liveness.cautions[node]
        elif name in modules[path].definitions and not _covered(liveness, path, name):
            verdicts[path].definitions[name] = _verdict(node, liveness, dead_code)
    for path, unit in modules.items():
        if unit.role.unbuilt and unit.zone is Zone.TEST:
            verdicts[path].is_data = True
        if unused := dict(_unused_imports(unit, liveness)):
            verdicts[path].imports = unused
        if needless := dict(unused_exports(unit, liveness)):
            verdicts[path].exports = needless
    _judge_files(dead_code.files, verdicts)
    for path, symbol in map(split, only_tested_definitions(liveness)):
        verdicts[path].only_tested.add(symbol)
    return verdicts


def _judge_files(dead_files: DeadFiles, verdicts: dict[str, FileAnalysis]) -> None:
    for path, membership in dead_files.memberships.items():
        verdicts[path].membership = membership
        if membership.only_tested:
            verdicts[path].orphan = _UNFINISHED if membership.feature.lone else _ONLY_TESTED
    for path in dead_files.scripts:
        verdicts[path].script = True


def _verdict(node: str, liveness: Liveness, dead_code: DeadCode) -> Verdict:
    caution = liveness.cautions.get(node)
    if caution is None:
        return dead_code.verdict(node)
    return Verdict(caution._replace(by_hand=caution.by_hand or node in liveness.whole.referenced))


def _covered(liveness: Liveness, path: str, symbol: str) -> bool:
    """Whether the finding on its file or class already stands for it."""
    owners = [path, *liveness.whole.owners(name_node(path, symbol))]
    return any(
        node in liveness.dead
        or (node in liveness.cautions and liveness.cautions[node].standing is Confidence.HELD)
        for node in owners
    )


def _unused_imports(unit: Module, liveness: Liveness) -> Iterator[tuple[int, Caution]]:
    exports, referenced = unit.outline.exports or (), liveness.whole.referenced
    if referenced.issuperset(unit.import_nodes) and unit.imports_are_plain:
        return
    for index, node in enumerate(unit.import_nodes):
        found = unit.outline.imports[index]
        if found.purpose or found.public or found.member == EVERYTHING:
            continue
        if not (found.read if found.local else node in referenced or found.name in exports):
            yield index, liveness.import_caution(unit, index) or CERTAIN
        elif index in unit.repeated_imports:
            yield index, REPEATED
