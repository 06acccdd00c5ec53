"""The workspace's graph: one realm for each family of languages that it has. It is immutable.

Realms share no names. One sees another's files only as strings that name its own.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from deburr.graph.links import Links
from deburr.graph.realm import Entry, Realm, Setting, build_realm, update_realm
from deburr.graph.standing import FileVerdicts
from deburr.graph.units import Unit
from deburr.languages.companions import words_are_for
from deburr.languages.registry import family_suffixes
from deburr.syntax.facts import Hint, Outline


@dataclass(frozen=True)
class Graph:
    setting: Setting
    entries: Mapping[str, Entry]
    realms: Mapping[str, Realm]
    # Of the source files of every realm.
    units: Mapping[str, Unit]
    links: Mapping[str, Links]
    verdicts: Mapping[str, FileVerdicts]

    def realm_of(self, path: str) -> Realm:
        return self.realms[self.units[path].language.family]


def build_graph(entries: Mapping[str, Entry], setting: Setting) -> Graph:
    families = sorted({entry.language.family for entry in entries.values() if entry.language})
    realms = {family: build_realm(_seen_by(family, entries), setting) for family in families}
    return _joined(setting, entries, realms, _verdicts(realms))


def update_graph(graph: Graph, changes: Mapping[str, Entry]) -> Graph:
    """For files that the graph already has. The result equals that of `build_graph`."""
    changes = {path: entry for path, entry in changes.items() if entry != graph.entries[path]}
    if not changes:
        return graph
    old = graph.realms
    realms = {family: update_realm(old[family], _seen_by(family, changes)) for family in old}
    same = all(realms[family].judgment is old[family].judgment for family in old)
    verdicts = graph.verdicts if same else _verdicts(realms)
    return _joined(graph.setting, {**graph.entries, **changes}, realms, verdicts)


def _verdicts(realms: Mapping[str, Realm]) -> dict[str, FileVerdicts]:
    judgments = (realm.judgment for realm in realms.values())
    return {path: found for judgment in judgments for path, found in judgment.verdicts.items()}


def _joined(
    setting: Setting,
    entries: Mapping[str, Entry],
    realms: Mapping[str, Realm],
    verdicts: Mapping[str, FileVerdicts],
) -> Graph:
    units = {path: unit for realm in realms.values() for path, unit in realm.units.items()}
    links = {path: realm.links[path] for realm in realms.values() for path in realm.units}
    return Graph(setting, entries, realms, units, links, verdicts)


def _seen_by(family: str, entries: Mapping[str, Entry]) -> dict[str, Entry]:
    suffixes = family_suffixes(family)
    seen = dict(entries)
    for path, (outline, zone, language) in entries.items():
        if language and language.family != family:
            files = frozenset(s for s in outline.hinted(Hint.STRING) if s.endswith(suffixes))
            seen[path] = Entry(Outline(hints={Hint.STRING: files}), zone)
        elif not language and Hint.WORD in outline.hints and not words_are_for(path, family):
            hints = {**outline.hints, Hint.WORD: frozenset()}
            seen[path] = Entry(replace(outline, hints=hints), zone)
    return seen
