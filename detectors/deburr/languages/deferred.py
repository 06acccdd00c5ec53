"""Hooks whose modules load on first use: a scan from the cache parses nothing and edits nothing."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypedDict

from tree_sitter import Node

from deburr.core.evidence import Inspector
from deburr.core.source import Source
from deburr.core.span import Edit, Span
from deburr.languages.spec import Extractor, Removal


class TreeHooks(TypedDict):
    """The fields of `Language` that need its grammar."""

    extractor: Callable[[], Extractor]
    tree: Callable[[Source], Node]
    inspector: Callable[[Source], Inspector]
    remove: Callable[[Source, Sequence[Removal]], list[Edit]]
    rewrite: Callable[[Source, Span, str], list[Edit]]


def deferred(load: Callable[[], TreeHooks]) -> TreeHooks:
    hooks = cache(load)
    return {
        "extractor": lambda: hooks()["extractor"](),
        "tree": lambda source: hooks()["tree"](source),
        "inspector": lambda source: hooks()["inspector"](source),
        "remove": lambda source, removals: hooks()["remove"](source, removals),
        "rewrite": lambda source, name, code: hooks()["rewrite"](source, name, code),
    }
