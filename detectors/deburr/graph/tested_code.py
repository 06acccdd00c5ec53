"""Definitions in production files that only tests keep alive."""

import re
from collections.abc import Iterator

from deburr.core.facts import Definition, Kind
from deburr.core.zone import Zone
from deburr.graph.clues import Clue
from deburr.graph.liveness import Liveness, is_opaque
from deburr.graph.merged_graph import union
from deburr.graph.module import Module
from deburr.graph.nodes import member_key, name_node, split

# These are there for the tests, as are the small accessors that let them look inside.
_FOR_TESTS = re.compile(r"(?i)test|mock|fake|stub|dummy|fixture|reset|clear|seed|debug|memory")


def only_tested_definitions(liveness: Liveness) -> Iterator[str]:
    """The nodes that a test uses at first hand. What only they use goes with them."""
    whole = liveness.whole
    suspects = {node for node in liveness.through_tests if _is_suspect(node, liveness)}
    if not suspects:
        return
    keys: dict[str, list[str]] = {}
    for node in liveness.through_tests:
        keys.setdefault(member_key(node.rpartition(".")[2]), []).append(node)
    # Whatever else is not plainly dead, and not a test, may be in use.
    users = [n for n in liveness.through_tests - suspects if _could_be_production(n, liveness)]
    users += [
        node
        for node in liveness.cautions
        if (unit := whole.modules.get(split(node)[0])) and unit.zone is not Zone.TEST
    ]
    unreached = liveness.through_tests.difference(users)
    for node in users:
        targets = whole.edges.get(node, set())
        used = unreached & targets.union(*(keys[key] for key in targets if key in keys))
        unreached -= used
        users += used
    suspects &= unreached
    inner = union(whole.edges[node] - {node} for node in suspects if not _is_method(node))
    for node in suspects - inner:
        if suspects.isdisjoint(whole.owners(node)):
            yield node


def _is_method(node: str) -> bool:
    return "." in split(node)[1]


def _could_be_production(node: str, liveness: Liveness) -> bool:
    path, name = split(node)
    unit = liveness.whole.modules.get(path)
    if unit is None or unit.zone is Zone.TEST or (name and name not in unit.definitions):
        return False
    # A special method of a class that only tests use is no sign of life.
    return not (_is_method(node) and liveness.through_tests.issuperset(liveness.whole.owners(node)))


def _is_suspect(node: str, liveness: Liveness) -> bool:
    path, name = split(node)
    unit = liveness.whole.modules.get(path)
    if unit is None or unit.zone is not Zone.PRODUCTION or is_opaque(unit):
        return False
    started = unit.role.project in liveness.whole.all_clues[Clue.STARTED]
    definitions = unit.definitions.get(name, ())
    return bool(started and definitions and path not in liveness.through_tests) and all(
        _is_plain(unit, definition, liveness) for definition in definitions
    )


def _is_plain(unit: Module, definition: Definition, liveness: Liveness) -> bool:
    if definition.implicit or definition.kind not in (Kind.FUNCTION, Kind.METHOD, Kind.CLASS):
        return False
    offered = unit.role.shipped and not (definition.private or unit.role.private)
    if offered or _FOR_TESTS.search(definition.symbol):
        return False
    # A method that overrides another may be called through it.
    owner = name_node(unit.path, definition.owner)
    return owner not in liveness.whole.family and not liveness.doubt_about(unit, definition)
