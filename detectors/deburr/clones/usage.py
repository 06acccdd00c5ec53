"""Who uses each of two twins: production, the tests, or nothing."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import compress
from operator import is_not

from msgspec import Struct

from deburr.clones.file_clones import Side, Use
from deburr.core.zone import Zone
from deburr.graph.confidence import Confidence, FileAnalysis
from deburr.graph.graph import Graph
from deburr.graph.links import Links
from deburr.graph.nodes import member_key, name_node

_NO_VERDICTS = FileAnalysis()


class Usage(Struct, frozen=True):
    """Which files refer to the nodes that matter. Only a file with new links is looked at again."""

    _wanted: frozenset[str] = frozenset()
    _links: Mapping[str, Links] = {}
    _referred: Mapping[str, frozenset[str]] = {}

    def of(self, sides: Mapping[Side, Collection[str]], graph: Graph) -> "Usage":
        """`sides` gives the files of each."""
        wanted = frozenset(node for side, files in sides.items() for node in _nodes(side, files))
        old = self if wanted == self._wanted else Usage()
        referred = {path: found for path, found in old._referred.items() if path in graph.links}
        is_new = map(is_not, graph.links.values(), map(old._links.get, graph.links))
        for path, links in compress(graph.links.items(), is_new) if wanted else ():
            referred.pop(path, None)
            if found := (wanted & links.referenced) | (wanted & links.files):
                referred[path] = found
        return Usage(wanted, graph.links, referred)

    def users(self, side: Side, files: Collection[str]) -> list[str]:
        nodes = set(_nodes(side, files))
        return sorted(
            path
            for path, found in self._referred.items()
            if not nodes.isdisjoint(found)
            and (path not in files or (side.symbol and _used_within(side, self._links[path])))
        )

    def use(self, side: Side, files: Collection[str], graph: Graph) -> Use:
        users = self.users(side, files)
        tests = next((path for path in users if graph.modules[path].zone is Zone.TEST), "")
        if all(_is_dead(graph, path, side.symbol) for path in files):
            return Use(tests=tests)
        live = (
            path
            for path in users
            if graph.modules[path].zone is Zone.PRODUCTION and not _is_dead(graph, path, "")
        )
        return Use(next(live, ""), tests, any(_is_root(graph, p, side.symbol) for p in files))


def _nodes(side: Side, files: Iterable[str]) -> Iterator[str]:
    owner, _, name = side.symbol.rpartition(".")
    yield from [name_node(side.path, side.symbol)] if name else files
    if owner:
        yield member_key(name)


def _used_within(side: Side, links: Links) -> bool:
    """By the rest of its file: a call of itself is no use."""
    nodes, own = set(_nodes(side, ())), name_node(side.path, f"{side.symbol}.")
    return any(
        not nodes.isdisjoint(targets)
        and not f"{node}.".startswith(own)
        and node.rpartition("\0")[2][:1] not in ("*", "=")
        for node, targets in links.edges.items()
    )


def _is_dead(graph: Graph, path: str, symbol: str) -> bool:
    verdicts = graph.verdicts.get(path, _NO_VERDICTS)
    own = verdicts.definitions.get(symbol)
    cautions = filter(None, (verdicts.orphan, own and own.caution))
    return any(caution.standing <= Confidence.HELD for caution in cautions)


def _is_root(graph: Graph, path: str, symbol: str) -> bool:
    links, role = graph.links[path], graph.modules[path].role
    published = role.shipped and not role.deploys
    if not symbol:
        return bool(links.roots or (published and role.public))
    if name_node(path, symbol) in links.roots:
        return True
    definitions = graph.modules[path].definitions[symbol]
    return any(
        found.implicit or (published and role.public and not found.private) for found in definitions
    )
