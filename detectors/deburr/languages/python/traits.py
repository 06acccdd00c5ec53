"""What can be said of a file only once all of it has been read."""

from collections.abc import Iterator

from deburr.languages.python import conventions
from deburr.languages.python.drafts import Draft, Names
from deburr.languages.python.toplevel import TopLevel
from deburr.syntax.facts import EVERYTHING, Hint, Kind, Trait


def file_hints(top: TopLevel, names: Names) -> Iterator[tuple[Hint, str]]:
    for piece, _ in top.placed:
        yield from piece.hints
    yield from ((Hint.TRAIT, trait) for trait in _traits(top, names))
    if top.computes_exports:
        yield Hint.INSPECTED, EVERYTHING
    for draft in top.drafts:
        # A class meets a protocol by having its methods, whether or not anything calls them.
        if any(base.endswith("Protocol") for base in draft.bases):
            yield from ((Hint.MEMBER, method.name) for method in draft.methods)
    local = [found for piece, _ in top.placed for found in piece.imports]
    for found, _, _ in top.imports + local:
        if found.module == "__main__":
            yield (
                (Hint.WORD, found.member) if found.member else (Hint.TRAIT, Trait.LOADS_ANY_MODULE)
            )


def _traits(top: TopLevel, names: Names) -> Iterator[Trait]:
    variables = [draft.pieces[0] for draft in top.drafts if draft.kind is Kind.VARIABLE]
    calls = names.impure_calls(variables + top.on_import)
    handles = any(draft.symbol == "lambda_handler" for draft in top.drafts)
    if top.has_main_guard or handles or any(map(conventions.APPLICATIONS.fullmatch, calls)):
        yield Trait.STARTS
    if not all(conventions.SET_UP_CALL.fullmatch(names.qualify(call)) for call in top.bare_calls):
        yield Trait.RUNS
    if calls or _writes_outward(top) or any(_is_seen_outside(d, names) for d in top.drafts):
        yield Trait.HAS_EFFECTS


def _writes_outward(top: TopLevel) -> bool:
    """Whether loading sets an attribute or item of anything that the file did not make itself."""
    own = {
        draft.symbol
        for draft in top.drafts
        if draft.kind is not Kind.VARIABLE or not draft.pieces[0].uses.paths
    }
    pieces = top.on_import + [piece for draft in top.drafts for piece in draft.pieces]
    return any(piece.eager_writes - own for piece in pieces)


def _is_seen_outside(draft: Draft, names: Names) -> bool:
    """Whether a decorator, or a base from another file, may learn of the definition."""
    bases = [names.qualify(base) for base in draft.bases]
    return names.acts_on_load(draft) or any(
        conventions.outside_base(base).registers for base in bases if base[0] != "?" or base == "?"
    )
