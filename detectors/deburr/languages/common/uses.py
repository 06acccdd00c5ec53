"""Finds where code uses a name. The facts hold no such places, since few are ever asked for."""

import re

from tree_sitter import Node

from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import node_at, place_of, span
from deburr.languages.common.parsing import parse_text
from deburr.languages.spec import Language

_SCOPE = re.compile(r"block|^for_\w*statement|comprehension|generator|switch_body")
_DECLARES = (b"const ", b"let ", b"for ", b"const { ", b"const [")


def first_use(language: Language, source: Source, within: Span, name: str) -> Span | None:
    """The first that is outside the narrower scopes which declare the name."""
    # It is asked while a name is half typed, so it parses no more than the span.
    code = language.grammar.preprocessors[0](source.parsable)[within.start : within.end]
    root, size = parse_text(language.grammar, code), len(name.encode())
    uses = [
        Span(start, start + size)
        for start in Source(code).offsets_of(name)
        if _is_variable(code, start)
        and "identifier" in (token := node_at(root, Span(start, start + size))).type
        and token.type != "property_identifier"
        and place_of(token) != "keyword_argument.name"
        and token.byte_range == (start, start + size)
    ]
    declarations = (node_at(root, use) for use in uses if code.endswith(_DECLARES, 0, use.start))
    scopes = [span(_scope_of(node)) for node in declarations]
    free = [use for use in uses if not any(scope.contains(use) for scope in scopes)]
    return (free or uses[-1:])[0].shifted(within.start) if uses else None


def _scope_of(node: Node) -> Node:
    while node.parent and not _SCOPE.search(node.type):
        node = node.parent
    return node


def _is_variable(code: bytes, start: int) -> bool:
    """After one dot it is a member, and after three it is spread."""
    return not code.endswith(b".", 0, start) or code.endswith(b"..", 0, start)
