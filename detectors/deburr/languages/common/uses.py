"""Finds where code uses a name. The facts hold no such places, since few are ever asked for."""

from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import node_at
from deburr.languages.common.parsing import parse_text
from deburr.languages.spec import Language

_DECLARES = (b"const ", b"let ", b"for ", b"const { ", b"const [")


def first_use(language: Language, source: Source, within: Span, name: str) -> Span | None:
    """The first; or the last, if the code also declares the name in some narrower scope."""
    # It is asked while a name is half typed, so it parses no more than the span.
    code = language.grammar.preprocessors[0](source.parsable)[within.start : within.end]
    root, size = parse_text(language.grammar, code), len(name.encode())
    uses = [
        Span(start, start + size)
        for start in Source(code).offsets_of(name)
        if _is_variable(code, start)
        and "identifier" in (token := node_at(root, Span(start, start + size))).type
        and token.type != "property_identifier"
        and token.byte_range == (start, start + size)
    ]
    if not uses:
        return None
    declared = any(code.endswith(_DECLARES, 0, use.start) for use in uses)
    return (uses[-1] if declared else uses[0]).shifted(within.start)


def _is_variable(code: bytes, start: int) -> bool:
    """After one dot it is a member, and after three it is spread."""
    return not code.endswith(b".", 0, start) or code.endswith(b"..", 0, start)
