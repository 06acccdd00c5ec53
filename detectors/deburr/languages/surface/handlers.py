"""Sights handlers that hide an error, or only throw it again."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from deburr.core.sightings import Mend, Sighting, Sign
from deburr.core.span import Span
from deburr.languages.surface.excuses import is_excused
from deburr.languages.surface.mends import hoisted, mend
from deburr.languages.surface.page import Page
from deburr.languages.surface.table import Handler, code_in

_NO_VALUE = r"(?:None|null|nil|undefined|void 0|\(\))"
_SILENT = re.compile(rf"pass|\.\.\.|continue|next|:|{_NO_VALUE}|")
_EMPTY = r"""return(?: (?:\[\]|\{\}|""|''|0|0\.0|(?:list|dict|set)\(\)|""" + _NO_VALUE + "))?"
_SUCCESS = re.compile(
    r"return [tT]rue|(?:return )?Ok\(\(\)\)"
    r"""|(?:return\b|res\.).*(?:\b(?:success|ok)["']? ?[:=] ?[tT]rue"""
    r"""|\bstatus["']? ?[:=] ?["'](?:ok|success|healthy)["']).*"""
)
_LOGS = re.compile(r"print\(|(?:self\.)?(?:console|log|logger|logging)\.\w+\(")
_ADMITS = re.compile(r"(?i)error|fail|fallback|warning|degraded|\bstr\(|\.message|\b[45]\d\d\b")
_LONGEST_HANDLER = 400


def handlers(page: Page, within: Span) -> Iterator[Sighting]:
    for node in page.nodes(page.table.handler_words, page.table.handlers, within):
        handler = page.table.handler_of(node)
        if handler is None:
            continue
        action = _action(page, handler)
        if action is None:
            continue
        if found := _rethrow(page, node, handler, action) or _swallow(page, node, handler, action):
            yield found


def _action(page: Page, handler: Handler) -> str | None:
    """The one thing that it does, or None. To log an error does not excuse calling it success."""
    statements = page.statements(handler.body)
    if len(statements) > 2 or any(len(page.text(node)) > _LONGEST_HANDLER for node in statements):
        return None
    *logs, action = [page.statement(node) for node in statements] or [""]
    pretends = _SUCCESS.fullmatch(action) and "{" in action
    return None if logs and not (pretends and _LOGS.match(logs[0])) else action


def head_of(page: Page, node: Node, handler: Handler) -> Span:
    """The handler up to its body. In `.catch(() => {})` it starts after what is tried."""
    start, end = node.start_byte, handler.body.start_byte if handler.body else node.end_byte
    if handler.tried and handler.tried.start_byte == start:
        start = page.data.find(b".", handler.tried.end_byte) + 1
    comments = page.comments(start, end)
    text = page.data[start : comments[0].start_byte if comments else end]
    return Span(start, start + len(text.rstrip()))


def catches_all(page: Page, node: Node, handler: Handler) -> bool:
    head = " ".join(page.between(*head_of(page, node, handler)).split())
    return bool(re.fullmatch(page.table.catches_all, head))


def _rethrow(page: Page, node: Node, handler: Handler, action: str) -> Sighting | None:
    thrown = re.fullmatch(page.table.rethrow, action)
    if thrown is None:
        return None
    head, whole = head_of(page, node, handler), node.parent or node
    name = thrown[1] if thrown.lastindex else ""
    if name and not re.search(page.table.binds_error % re.escape(name), page.between(*head)):
        return None
    later = [other for other in code_in(whole) if other.start_byte > node.start_byte]
    if any(other.type == node.type for other in later) or page.comments(*node.byte_range):
        return None
    chained = head.start != node.start_byte
    fix = None if chained else _without_handler(page, node, handler, later)
    return Sighting(Sign.RETHROW, head, page.symbol(node), mend=fix)


def _without_handler(page: Page, node: Node, handler: Handler, later: list[Node]) -> Mend | None:
    whole, above = node.parent, node.prev_named_sibling
    if whole is None or above is None or handler.tried is None or "comment" in above.type:
        return None
    if above.type == node.type or (later and all("finally" in other.type for other in later)):
        return mend(node.start_byte, Span(above.end_byte, node.end_byte))
    alone = code_in(whole) == [handler.tried, node]
    return hoisted(page, node.start_byte, whole, handler.tried) if alone else None


def _swallow(page: Page, node: Node, handler: Handler, action: str) -> Sighting | None:
    sign = _outcome(page, node, action)
    if sign is None or not catches_all(page, node, handler):
        return None
    found = Sighting(sign, head_of(page, node, handler), page.symbol(node))
    return None if is_excused(page, node, handler.tried, found) else found


def _outcome(page: Page, node: Node, action: str) -> Sign | None:
    if _SILENT.fullmatch(action):
        return Sign.SILENT_HANDLER
    if _SUCCESS.fullmatch(action) and not _ADMITS.search(action):
        return Sign.FAKED_SUCCESS
    if page.table.returns_error and re.fullmatch(r"return (?:.*, )?nil", action):
        function = page.function_around(node)
        promised = function and re.search(page.table.returns_error, page.head(function))
        return Sign.FAKED_SUCCESS if promised and not re.search(r"(?i)err", action) else None
    return Sign.EMPTY_RESULT if action == "[]" or re.fullmatch(_EMPTY, action) else None
