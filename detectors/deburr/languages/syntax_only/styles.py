"""Naming conventions that several languages share, and those that a file sets for itself."""

import re
from collections import Counter
from collections.abc import Iterable

from deburr.core.sightings import Name, NameKind, Style

CAMEL_WORLD = {
    NameKind.FUNCTION: (Style.CAMEL,),
    NameKind.METHOD: (Style.CAMEL,),
    NameKind.TYPE: (Style.PASCAL,),
    NameKind.VARIABLE: (Style.CAMEL, Style.UPPER),
}
# A name of one word shows no style.
_SHOWS = {
    Style.SNAKE: re.compile(r"_*[a-z\d]+(?:_+[a-z\d]+)+_*"),
    Style.CAMEL: re.compile(r"_*[a-z][a-z\d]*[A-Z][A-Za-z\d]*"),
    Style.PASCAL: re.compile(r"_*[A-Z][a-z\d]+[A-Z][A-Za-z\d]*"),
    Style.UPPER: re.compile(r"_*[A-Z][A-Z\d_]+"),
}
_SEVERAL_WORDS = re.compile(r"[a-z\d][A-Z]|[^\W_]_+[^\W_]")
_ENOUGH = 4


def style_of_file(
    names: Iterable[Name], kind: NameKind | None
) -> dict[NameKind, tuple[Style, ...]]:
    """The style that has four times as many names of this kind as all the others, if any has."""
    texts = {name.text for name in names if name.kind is kind}
    counts = Counter(style for text in texts for style in _SHOWS if _SHOWS[style].fullmatch(text))
    several = sum(bool(_SEVERAL_WORDS.search(text)) for text in texts)
    for style, count in counts.most_common(1):
        if kind and count >= _ENOUGH * max(several - count, 1):
            return {kind: (style,)}
    return {}
