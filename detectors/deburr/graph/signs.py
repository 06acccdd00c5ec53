"""The files whose clues bear on one node, which are where a doubt about it comes from."""

from collections.abc import Iterator

from deburr.core.facts import FileFlag, label
from deburr.graph.clues import Clue
from deburr.graph.language_graph import LanguageGraph
from deburr.graph.nodes import split

_ABOUT_NAMES = {
    Clue.STRING: "has its name in a string",
    Clue.MEMBER: "has its name in a template, a config or a protocol",
    Clue.WORD: "mentions it in code that is not analysed",
    Clue.COMMENTED: "has it in commented-out code",
}
_ABOUT_NODES = {
    Clue.NAMED: "names {} in a string",
    Clue.ESCAPED: "uses {} as a value, or loads it by name",
    Clue.INSPECTED: "opens {} to lookups at run time",
    Clue.HANDED: "hands {} to outside code",
}
_METHOD_TRAITS = {
    FileFlag.CALLS_ANY_MEMBER: "calls methods by names that it computes",
    FileFlag.READS_ANY_MEMBER: "reads attributes by names that it computes",
}
_MODULE_TRAITS = {FileFlag.LOADS_ANY_MODULE: "loads modules by names that it computes"}


def signs_of(realm: LanguageGraph, node: str) -> dict[str, str]:
    """By file. A lookup that could reach anything is listed only where nothing points here."""
    path, key = split(node)
    traits = _METHOD_TRAITS if "." in key else _MODULE_TRAITS
    return dict(_pointing(realm, node, path, key)) or {
        other: sign
        for other, links in sorted(realm.links.items())
        for trait, sign in traits.items()
        if trait in links.clues.get(Clue.PRODUCTION_TRAIT, ())
    }


def _pointing(realm: LanguageGraph, node: str, path: str, key: str) -> Iterator[tuple[str, str]]:
    name = label(key).rpartition(".")[2] or realm.modules[path].module_name
    owner = realm.judgment.liveness.whole.owners(node)[0]
    subjects = {owner: "its class" if split(owner)[1] else "its module", node: "it"}
    for other, links in sorted(realm.links.items()):
        found = [
            sign.format(spelled)
            for subject, spelled in reversed(subjects.items())
            for clue, sign in _ABOUT_NODES.items()
            if subject in links.clues.get(clue, ())
        ]
        found += [
            sign
            for clue, sign in _ABOUT_NAMES.items()
            if name in links.clues.get(clue, ()) and (key or clue is Clue.WORD)
        ]
        if name in (realm.entries[other].outline.words or ()) and other != path:
            found.append("mentions it, and could not be analysed")
        if found and other:
            yield other, found[0]
