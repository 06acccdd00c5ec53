"""Why an import may be needed although no code names it."""

from msgspec.structs import replace

from deburr.core.facts import DynamicUse, Import, Kind
from deburr.languages.common.facts_builder import FactsBuilder, merged_uses
from deburr.languages.rust import vocabulary as known
from deburr.languages.rust.imports import EXPANDS_UNSEEN

_HYGIENIC_ROOTS = known.STANDARD_CRATES | {"crate", "self", "super"}


def give_purposes(facts: FactsBuilder) -> None:
    """Adds the reasons that only the whole file can tell."""
    members, unseen = _members_named(facts), EXPANDS_UNSEEN in facts.marks
    # A child module takes private imports too, with `use super::*`.
    has_children = any(found.module for found, _ in facts.imports)

    def purpose(found: Import) -> str:
        root, name = found.path.partition(".")[0], found.path.rpartition(".")[2]
        methods = known.TRAIT_MEMBERS.get(found.path)
        if methods and (unseen or has_children or not methods.isdisjoint(members)):
            return "the code may call methods of this trait"
        foreign = root not in _HYGIENIC_ROOTS and name not in known.PLAIN_MACROS
        if unseen and found.name.islower() and (foreign or name != found.name):
            return "a macro may need it in scope"
        return ""

    purposes = [
        found.purpose or ("" if found.public else purpose(found)) for found, _ in facts.imports
    ]
    pairs = list(zip(facts.imports, purposes, strict=True))
    # Inline modules share their file's names, so the graph sees no import of one from another.
    staying = {found.key for (found, _), reason in pairs if reason or found.public}
    facts.imports = [
        (replace(found, purpose=reason or "another import in its file may pass it on"), where)
        if found.key in staying and not found.public
        else (found, where)
        for (found, where), reason in pairs
    ]


def _members_named(facts: FactsBuilder) -> set[str]:
    uses = merged_uses([*facts.uses, *(found.uses for found, _ in facts.definitions)])
    words = {word for hint, word in facts.hints if hint is DynamicUse.WORD}
    return {*uses.members, *words, *(step for path in uses.paths for step in path.split(".")[1:])}


def implicit_use(found: Import, kinds: frozenset[Kind], outside: frozenset[str]) -> str:
    """A trait's methods are called without its name, and only the compiler knows whose they are."""
    if Kind.TRAIT in kinds:
        return "the code may call methods of this trait"
    if Kind.VARIABLE in kinds and found.name.islower():
        return "a pattern may name it"
    if found.path in known.TRAIT_MEMBERS and not found.public:
        return ""
    paths = outside or ([] if kinds else [found.path])
    return (
        "it may be a trait whose methods the code calls" if any(map(_may_be_trait, paths)) else ""
    )


def _may_be_trait(path: str) -> bool:
    crate, name = path.partition(".")[0], path.rpartition(".")[2]
    constant = name.isupper() and "_" in name
    return not (name.islower() or constant or name in known.OUTSIDE_TYPES.get(crate, ()))
