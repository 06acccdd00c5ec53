"""Sights handlers that hide an error, or only throw it again."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from deburr.languages.surface.mends import hoisted, mend
from deburr.languages.surface.page import Page, words_of
from deburr.languages.surface.table import Handler, code_in
from deburr.schema.patterns import regex
from deburr.schema.span import Span
from deburr.syntax.sightings import Mend, Sighting, Sign

_NO_VALUE = r"(?:None|null|nil|undefined|void 0|\(\))"
_SILENT = regex(rf"pass|\.\.\.|continue|next|:|{_NO_VALUE}|")
_EMPTY = r"""return(?: (?:\[\]|\{\}|""|''|0|0\.0|(?:list|dict|set)\(\)|""" + _NO_VALUE + "))?"
_SUCCESS = regex(
    r"return [tT]rue|(?:return )?Ok\(\(\)\)"
    r"""|(?:return\b|res\.).*(?:\b(?:success|ok)["']? ?[:=] ?[tT]rue"""
    r"""|\bstatus["']? ?[:=] ?["'](?:ok|success|healthy)["']).*"""
)
_ADMITS = regex(r"(?i)error|fail|fallback|warning|degraded|\bstr\(|\.message|\b[45]\d\d\b")
# Work that may fail with no harm done: tidying up, reporting, and trying whether a thing is there.
_BEST_EFFORT = regex(
    r"(?i)(?:close|unlink|remove|rm|rmdir|rmtree|kill|terminate|disconnect|dispose|destroy|cleanup"
    r"|cancel|abort|stop|shutdown|release|rollback|unsubscribe|quit|flush|chmod|focus|play|vibrate"
    r"|print|\blog|debug|warn|warning|track|reconfigure|setlocale|\brequire|\bimport|_module)"
    r"(?:_?(?:sync|all|file|dir|item|child)|_\w+)?\(|^\s*(?:from \S+ )?import |^\s*del "
    r"|(?:local|session)Storage|\b(?:console|logger|logging)\."
)
_PROBE = regex(
    r"(?i)(?:parse\w*|loads|decode\w*|\bint|atoi|\bfloat|strptime|fromisoformat|literal_eval|\bURL"
    r"|stat(?:Sync)?|access(?:Sync)?|getattr|\brepr|\bstr|\.json|\.text|version|resolve)(?:::<.*>)?\("
)
_TIDYING = frozenset(
    {"del", "exit", "aexit", "close", "cleanup", "dispose", "destroy", "shutdown", "teardown"}
    | {"drop", "safe", "safely", "try", "maybe", "quiet", "quietly", "silent", "silently", "ignore"}
    | {"optional", "suppress", "noop", "or", "stop"}
)
# For these, no result is an answer.
_ASKING = frozenset(
    {"is", "has", "can", "should", "needs", "was", "are", "supports", "exists", "parse", "decode"}
    | {"verify", "validate", "detect", "guess", "probe", "resolve"}
)
# A comment made of these gives no reason.
_SHRUGS = frozenset(
    {"ignore", "ignored", "ignoring", "error", "errors", "silently", "silent", "fail", "noop", "no"}
    | {"op", "do", "nothing", "swallow", "todo", "fixme", "handle", "the", "any", "all", "this"}
    | {"exception", "exceptions", "pass", "empty", "it", "just", "for", "now", "later", "skip"}
    | {"failure", "failures", "continue", "suppress", "here", "to", "on", "and", "move", "oops"}
)
_EXPECTS = regex(
    r"(?i)ignore|suppress|best.effort|optional|may fail|fails?\b|never|non-?(?:fatal|critical)"
)
_LONGEST_HANDLER = 400


def handlers(page: Page, within: Span) -> Iterator[Sighting]:
    for node in page.nodes(page.table.handler_words, page.table.handlers, within):
        handler = page.table.handler_of(node)
        if handler is None:
            continue
        statements = page.statements(handler.body)
        if len(statements) > 1 or (statements and len(page.text(statements[0])) > _LONGEST_HANDLER):
            continue
        action = page.statement(statements[0]) if statements else ""
        if found := _rethrow(page, node, handler, action) or _swallow(page, node, handler, action):
            yield found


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
    if name and not re.search(rf"(?<![\w.$]){re.escape(name)}\b", page.between(*head)):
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
    head, symbol = head_of(page, node, handler), page.symbol(node)
    if head.start != node.start_byte and _is_used(page, node):
        return None
    words = words_of(symbol.rpartition(".")[2])
    if _gives_reason(page, Span(page.comments_start(head.start), page.line_end(node.end_byte - 1))):
        return None
    if _TIDYING.intersection(words) or (
        sign is not Sign.SILENT_HANDLER and not _passes(sign, words) and _ASKING & set(words)
    ):
        return None
    tried = page.statements(handler.tried)
    if _is_harmless(page, node, tried, sign):
        return None
    return Sighting(sign, head, symbol)


def _is_used(page: Page, promise: Node) -> bool:
    """Whoever takes the value of `.catch(() => null)` sees that it failed."""
    user = next((up for up in page.ancestors(promise) if up.type != "await_expression"), promise)
    return user.type not in ("expression_statement", "unary_expression", "member_expression")


def _passes(sign: Sign, words: list[str]) -> bool:
    return sign is Sign.FAKED_SUCCESS and not {"verify", "validate"}.isdisjoint(words)


def _outcome(page: Page, node: Node, action: str) -> Sign | None:
    if _SILENT.fullmatch(action):
        return Sign.SILENT_HANDLER
    if _SUCCESS.fullmatch(action) and not _ADMITS.search(action):
        return Sign.FAKED_SUCCESS
    if page.table.returns_error and re.fullmatch(r"return (?:.*, )?nil", action):
        function = page.function_around(node)
        promised = function and re.search(page.table.returns_error, page.head(function))
        return Sign.FAKED_SUCCESS if promised and not re.search(r"(?i)err", action) else None
    return Sign.EMPTY_RESULT if re.fullmatch(_EMPTY, action) else None


def _gives_reason(page: Page, where: Span) -> bool:
    words = {word for node in page.comments(*where) for word in words_of(page.text(node))}
    return bool(words - _SHRUGS)


def _is_harmless(page: Page, node: Node, tried: list[Node], sign: Sign) -> bool:
    texts = [page.text(statement) for statement in tried]
    if not texts or any(
        "finally" in up.type
        or (up.type in page.table.handlers and "catch" in up.type)
        or "except" in up.type
        for up in page.ancestors(node)
    ):
        return True
    if sign is not Sign.FAKED_SUCCESS and _is_foreseen(page, node, texts):
        return True
    if len(texts) <= 3 and any(_BEST_EFFORT.search(text) for text in texts[-1:] + texts[:1]):
        return sign is not Sign.FAKED_SUCCESS
    if len(texts) <= 2 and _PROBE.search(texts[0]) and "await" not in texts[0]:
        return True
    return sign is Sign.SILENT_HANDLER and _has_fallback(page, node, texts)


def _is_foreseen(page: Page, node: Node, tried: list[str]) -> bool:
    """It only reads a value, or has a branch for success, or a comment expects the failure."""
    following, whole = node.next_named_sibling, node.parent or node
    if (len(tried) == 1 and "(" not in tried[0]) or (following and "else" in following.type):
        return True
    notes = page.comments(page.comments_start(whole.start_byte), page.line_end(whole.start_byte))
    return any(_EXPECTS.search(page.text(note)) for note in notes)


def _has_fallback(page: Page, node: Node, tried: list[str]) -> bool:
    """What is tried leaves on success, so the code after it is what an error leads to."""
    leaves = re.search(r"\b(?:return|break)\b[^\n]*[\s}]*\Z", tried[-1])
    function = page.function_around(node)
    rest = page.between(node.end_byte, function.end_byte) if function else ""
    return bool(leaves and not re.fullmatch(rf"[\s}}]*(?:{_EMPTY})?[\s;}}]*", rest))
