"""What the shared readers see in a file, less all that rests on text which the grammar missed."""

import re
from collections.abc import Sequence

from deburr.core.facts import FunctionMetrics
from deburr.core.sightings import Sighting, Sightings, Sign
from deburr.core.source import Source
from deburr.core.span import Span
from deburr.languages.common.nodes import ancestors, node_at
from deburr.languages.syntax_only.nodes import parts
from deburr.languages.syntax_only.reading import Read
from deburr.languages.syntax_only.styles import style_of_file

_DIRECTIVE = re.compile(rb"\n[ \t]*#[ \t]*(?:if|el|endif)")
_CALL = re.compile(rb"[-/# ]+[\w.:]+\(")
_IN_COMMENTS = frozenset({Sign.COMMENTED_CODE, Sign.SWITCHED_OFF})
# What these say holds whatever code is around them.
_OF_ONE_TOKEN = _IN_COMMENTS | {Sign.SECRET, Sign.ISSUED_SECRET}
# A call of another class's test, or a statement that calls what may be a base class's helper.
_OWN_CALL = re.compile(
    rb"\bRR\.mock|\w[tT]ests?\w*\.\w+\(|\.\w*[tT]est\w*\("
    rb"|(?:\n|[{;])[ \t]*(?:await |try |this\.|self(?:\.|::)|static::|\$this->)*"
    rb"(?!(?:if|for|foreach|while|switch|catch|using|print\w*|puts|sleep|get|post|visit)\b)"
    rb"\w+(?:<[^\n(]*>)?(?:\(| [\"':{]|(?<!end)\r?\n)"
)


def trusted(
    seen: Sightings, found: Read, source: Source, functions: Sequence[FunctionMetrics]
) -> Sightings:
    # A constructor has the name of its class.
    chosen = (name for name in seen.names if name.text != name.owner)
    names = tuple(name for name in chosen if found.is_sound(Span(name.start, name.start)))
    own = style_of_file(names, found.table.file_sets_style)
    kept = (one for one in seen.found if _holds(one, found, source, functions))
    return Sightings(tuple(kept), names, seen.styles | own)


def _holds(
    one: Sighting, found: Read, source: Source, functions: Sequence[FunctionMetrics]
) -> bool:
    if not found.is_sound(one.span):
        return False
    if one.sign in _IN_COMMENTS:
        if _is_offered(one, found, source, functions):
            return False
        # A script's header shows how to use it.
        return any(node.start_byte < one.span.start for node in parts(found.root)[:1])
    if one.sign is Sign.NO_ASSERTION and _calls_a_helper(one, found):
        return False
    if one.sign in _OF_ONE_TOKEN or found.table.surface.line_comment != "//":
        return True
    # A function with an `#if` in it is several functions, and the tree may show only one.
    around = (f.place.whole for f in functions if f.place.whole.contains(one.span))
    return not any(_DIRECTIVE.search(source.parsable, *whole) for whole in around)


def _is_offered(
    one: Sighting, found: Read, source: Source, functions: Sequence[FunctionMetrics]
) -> bool:
    """A template's setting, or a call that shows how to use the function right below."""
    written, below = source.data[slice(*one.span)], source.line_of(one.span.end) + 1
    if re.match(found.table.on_offer.encode(), written):
        return True
    starts = (source.line_of(function.place.whole.start) for function in functions)
    return bool(_CALL.match(written)) and below in starts


def _calls_a_helper(one: Sighting, found: Read) -> bool:
    """With no imports to follow, any helper may assert. The span is a name, or a first line."""
    start, surface = node_at(found.root, one.span), found.table.surface
    test = start
    if start.end_byte == one.span.end:
        test = next((up for up in ancestors(start) if up.type in surface.functions), start)
    return bool(_OWN_CALL.search(found.parsed.source.data, one.span.end, test.end_byte))
