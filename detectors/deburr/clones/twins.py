"""Decides whether two namesakes are two versions of one thing."""

from collections.abc import Mapping
from typing import NamedTuple

from deburr.clones import resemblance
from deburr.clones.file_clones import Side, Twins
from deburr.clones.namesakes import Namesakes
from deburr.clones.usage import Usage
from deburr.core.facts import FileFacts
from deburr.core.version_names import Mark
from deburr.graph.graph import Graph

# How alike they must be, by mark. Where production uses both, only their code counts.
_LEAST = {Mark.FAINT: 0.6, Mark.LIKELY: 0.3, Mark.SURE: 0}
_LEAST_IF_BOTH_USED = {Mark.FAINT: 0.85, Mark.LIKELY: 0.6, Mark.SURE: 0}
# Two files of a folder have less to do with each other than two parts of a file.
_LEAST_APART = 0.3
_LEAST_OF_FOLDERS = 0.5
# One that builds on the other is a wrapper or a subclass, unless it is a copy all the same.
_LEAST_IF_BUILT_ON = 0.85


class Suspects(NamedTuple):
    """Namesakes that are alike enough for it to matter who uses them."""

    pair: Namesakes
    alike: resemblance.Resemblance
    # The files of the marked one, and of the other.
    files: tuple[frozenset[str], frozenset[str]]


def suspect_code(pair: Namesakes, facts: Mapping[str, FileFacts]) -> Suspects | None:
    marked, other = pair.marked, pair.other
    alike, least = resemblance.of_code(marked, other, facts), _LEAST[pair.version.mark]
    if marked.symbol:
        least = max(least, _LEAST_APART * (marked.path != other.path))
        if resemblance.is_built_on(marked, other, facts) and alike.code < _LEAST_IF_BUILT_ON:
            return None
    files = frozenset([marked.path]), frozenset([other.path])
    return Suspects(pair, alike, files) if alike.best >= least else None


def suspect_folders(pair: Namesakes, folders: Mapping[str, list[str]]) -> Suspects | None:
    marked, other = pair.marked, pair.other
    ours = _below(marked, folders)
    theirs = _below(other, folders) - ours
    alike = resemblance.of_folders(marked, other, ours | theirs)
    if marked.path.startswith(other.path):
        theirs &= {other.path + path.removeprefix(marked.path) for path in ours}
    least = max(_LEAST[pair.version.mark], _LEAST_OF_FOLDERS)
    return Suspects(pair, alike, (ours, theirs)) if alike.best >= least else None


def _below(side: Side, folders: Mapping[str, list[str]]) -> frozenset[str]:
    return frozenset().union(*(folders[name] for name in folders if name.startswith(side.path)))


def judged(found: Suspects, usage: Usage, graph: Graph) -> Twins | None:
    (marked, other, version, both_numbered), alike, (ours, theirs) = found
    anchors, uses = (min(ours), min(theirs)), None
    if all(graph.modules[path].language.has_graph for path in anchors):
        uses = usage.use(marked, ours, graph), usage.use(other, theirs, graph)
    both_used = all(use.in_production for use in uses or ())
    # Numbered versions that are all in use are stages of a format or an API.
    if both_used and (both_numbered or alike.code < _LEAST_IF_BOTH_USED[version.mark]):
        return None
    # The copy of a folder still imports from the first, and so this is for files alone.
    may_wrap = not (marked.symbol or marked.is_folder) and alike.code < _LEAST_IF_BUILT_ON
    if may_wrap and (
        other.path in usage.users(marked, ours) or marked.path in usage.users(other, theirs)
    ):
        return None
    return Twins(marked, other, anchors, len(ours), uses)
