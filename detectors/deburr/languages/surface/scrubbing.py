"""Facts are cached on disk. This takes out of them every string that holds a secret."""

from msgspec.structs import replace

from deburr.core.facts import FileFacts
from deburr.core.sightings import Sightings, Sign
from deburr.core.source import Source, content_hash


def with_sightings(facts: FileFacts, sightings: Sightings, source: Source) -> FileFacts:
    secrets = {
        source.data[slice(*one.span)].decode()
        for one in sightings.found
        if one.sign in (Sign.SECRET, Sign.ISSUED_SECRET)
    }
    if not secrets:
        return replace(facts, sightings=sightings)

    def is_clean(text: str) -> bool:
        return not any(secret in text for secret in secrets)

    hints = {hint: frozenset(filter(is_clean, some)) for hint, some in facts.outline.hints.items()}
    functions = tuple(
        one
        if is_clean(one.signature)
        else replace(one, signature=content_hash(one.signature.encode()))
        for one in facts.functions
    )
    outline = replace(facts.outline, hints=hints)
    return replace(facts, outline=outline, functions=functions, sightings=sightings)
