"""Explains the graph for `deburr why` and `deburr map`. A scan computes none of this."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from deburr.core.facts import EVERYTHING, FileFlag, label
from deburr.core.zone import Zone
from deburr.graph.confidence import Confidence
from deburr.graph.dynamic_uses import UseKind
from deburr.graph.language_graph import DECLARATIONS, LanguageGraph
from deburr.graph.liveness import Liveness
from deburr.graph.module import Module
from deburr.graph.nodes import name_node, split
from deburr.graph.reachability import Search


class EntryKind(StrEnum):
    """The kinds of entry point, the most informative first."""

    DECLARED = "declared"
    LAUNCHED = "launched"
    PROGRAM = "program"
    CONVENTION = "convention"
    PUBLIC = "public"
    SCRIPT = "script"
    EXAMPLE = "example"
    TEST = "test"


class EntryReason(NamedTuple):
    kind: EntryKind
    reason: str

    @property
    def rank(self) -> int:
        return list(EntryKind).index(self.kind)


_PUBLIC = EntryReason(EntryKind.PUBLIC, "its project is a library, and publishes it")
_MINOR_KINDS = (EntryKind.SCRIPT, EntryKind.EXAMPLE, EntryKind.TEST)

_USES_OF_NAMES = {
    UseKind.STRING: "has its name in a string",
    UseKind.MEMBER: "has its name in a template, a config or a protocol",
    UseKind.WORD: "mentions it in code that is not analysed",
    UseKind.COMMENTED: "has it in commented-out code",
}
_USES_OF_NODES = {
    UseKind.NAMED: "names {} in a string",
    UseKind.ESCAPED: "uses {} as a value, or loads it by name",
    UseKind.INSPECTED: "opens {} to lookups at run time",
    UseKind.PASSED_OUT: "hands {} to outside code",
}
_REACHES_ANY_METHOD = {
    FileFlag.CALLS_ANY_MEMBER: "calls methods by names that it computes",
    FileFlag.READS_ANY_MEMBER: "reads attributes by names that it computes",
}
_REACHES_ANY_MODULE = {FileFlag.LOADS_ANY_MODULE: "loads modules by names that it computes"}


def entry_reasons(graph: LanguageGraph) -> dict[str, EntryReason]:
    """For each root, the most informative reason why it is an entry point."""
    reasons = dict.fromkeys(graph.results.liveness.roots, _PUBLIC)
    by_file = [(_file_reason(graph, p), links) for p, links in graph.links.items() if links.roots]
    for reason, links in sorted(by_file, key=lambda pair: (pair[0].rank, pair[0]), reverse=True):
        reasons.update(dict.fromkeys(links.roots, reason))
    return reasons


def _file_reason(graph: LanguageGraph, path: str) -> EntryReason:
    if path == DECLARATIONS:
        return EntryReason(EntryKind.DECLARED, "a manifest or the config declares it")
    if path not in graph.modules:
        return EntryReason(EntryKind.LAUNCHED, f"{path} starts or loads it")
    return EntryReason(*_source_reason(graph.modules[path]))


def _source_reason(module: Module) -> tuple[EntryKind, str]:
    outline, role = module.outline, module.role
    if module.zone is Zone.TEST:
        return EntryKind.TEST, "it is test code"
    if module.zone is Zone.EXAMPLE:
        return EntryKind.EXAMPLE, "it is an example"
    if outline.has(FileFlag.SCRIPT):
        return EntryKind.PROGRAM if role.main else EntryKind.SCRIPT, "it has a main guard"
    if outline.has(FileFlag.STARTS):
        return EntryKind.PROGRAM, "it has a main function, a shebang or an application object"
    if role.main and outline.has(FileFlag.RUNS) and not role.loaded:
        return EntryKind.PROGRAM, "it is named like a main file, and runs code as it loads"
    return EntryKind.CONVENTION, "a tool or a framework finds it by its path or name"


def dynamic_use_sites(graph: LanguageGraph, node: str) -> dict[str, str]:
    """By file, the dynamic use that may reach the node.

    Lookups that could reach anything are listed only if no use points at this node.
    """
    if sites := dict(_specific_uses(graph, node)):
        return sites
    flags = _REACHES_ANY_METHOD if "." in split(node)[1] else _REACHES_ANY_MODULE
    return {
        path: description
        for path, links in sorted(graph.links.items())
        for flag, description in flags.items()
        if flag in links.dynamic_uses.get(UseKind.PRODUCTION_FLAG, ())
    }


def _specific_uses(graph: LanguageGraph, node: str) -> Iterator[tuple[str, str]]:
    path, key = split(node)
    name = label(key).rpartition(".")[2] or graph.modules[path].module_name
    owner = graph.results.liveness.graph.owners(node)[0]
    subjects = {owner: "its class" if split(owner)[1] else "its module", node: "it"}
    for other, links in sorted(graph.links.items()):
        found = [
            description.format(noun)
            for subject, noun in reversed(subjects.items())
            for kind, description in _USES_OF_NODES.items()
            if subject in links.dynamic_uses.get(kind, ())
        ]
        found += [
            description
            for kind, description in _USES_OF_NAMES.items()
            if name in links.dynamic_uses.get(kind, ()) and (key or kind is UseKind.WORD)
        ]
        if name in (graph.entries[other].outline.words or ()) and other != path:
            found.append("mentions it, and could not be analysed")
        if found and other != DECLARATIONS:
            yield other, found[0]


class Chains:
    """The shortest path to each node, from the most informative root that reaches it.

    It repeats the search in sorted order, because a scan's order differs from run to run.
    """

    def __init__(self, liveness: Liveness, reasons: Mapping[str, EntryReason]) -> None:
        self._graph = graph = liveness.graph
        self._parent: dict[str, str] = {}
        self._keys = {
            node: one.keys for links in graph.links.values() for node, one in links.methods.items()
        }
        self._methods_by_key: dict[str, list[str]] = defaultdict(list)
        for method, keys in self._keys.items():
            for key in keys:
                self._methods_by_key[key].append(method)

        marks = Search(graph.edges.data, graph.methods.data, graph.dispatch.data)
        entry_points = sorted(reasons, key=lambda node: (reasons[node].rank, node))
        major = [kind for kind in EntryKind if kind not in _MINOR_KINDS]
        for kinds in (major, *([kind] for kind in _MINOR_KINDS)):
            roots = [node for node in entry_points if reasons[node].kind in kinds]
            self._trace(roots, set(marks.mark(roots)))
        for level in (Confidence.POSSIBLY_USED, Confidence.MENTIONED, Confidence.LIKELY_DEAD):
            nodes = {node for node, rating in liveness.ratings.items() if rating.level is level}
            roots = sorted(node for node in nodes if not liveness.ratings[node].inherited)
            self._trace(roots, nodes, with_members=level is Confidence.LIKELY_DEAD)

    def to(self, node: str) -> list[str]:
        """From the root to the node."""
        chain = [node]
        while self._parent.get(chain[-1]):
            chain.append(self._parent[chain[-1]])
        return chain[::-1]

    def _trace(self, roots: Iterable[str], within: set[str], *, with_members: bool = False) -> None:
        starts = {root: "" for root in roots if root in within}
        while starts:
            self._parent.update(starts)
            queue = list(starts)
            for node in queue:
                successors = within.intersection(self._successors(node, with_members))
                new = sorted(successors.difference(self._parent))
                self._parent.update(dict.fromkeys(new, node))
                queue += new
            starts = dict(self._late_methods(within))

    def _successors(self, node: str, with_members: bool) -> Iterator[str]:
        yield from self._graph.edges.get(node, ())
        yield from filter(self._traced_owner, self._methods_by_key.get(node, ()))
        if with_members and not split(node)[1]:
            yield name_node(node, EVERYTHING)

    def _traced_owner(self, method: str) -> str:
        return next((node for node in self._graph.owners(method) if node in self._parent), "")

    def _late_methods(self, within: set[str]) -> Iterator[tuple[str, str]]:
        """Methods that an earlier call, an override or their class reaches, each with that node."""
        traced = within.intersection(self._parent)
        overrides = {self._override_key(node): node for node in sorted(traced & self._keys.keys())}
        for method in sorted((within - traced) & self._keys.keys()):
            if owner := self._traced_owner(method):
                override = overrides.get(self._override_key(method), "")
                candidates = (*self._keys[method], override, owner)
                if parent := next((node for node in candidates if node in traced), ""):
                    yield method, parent

    def _override_key(self, method: str) -> tuple[str, str]:
        """The same for all methods that override each other."""
        owner = self._graph.owners(method)[0]
        return self._graph.hierarchy.get(owner, owner), method.rpartition(".")[2]
