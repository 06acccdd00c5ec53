"""Tells when a handler has good cause to drop an error."""

import re

from tree_sitter import Node

from deburr.core.sightings import Sighting, Sign
from deburr.core.span import Span
from deburr.languages.surface.page import Page, words_of

# Work that may fail with no harm done: tidying up, reporting, and trying whether a thing is there.
_BEST_EFFORT = re.compile(
    r"(?i)(?:close|unlink|remove|rm|rmdir|rmtree|kill|terminate|disconnect|dispose|destroy|cleanup"
    r"|cancel|abort|stop|shutdown|release|rollback|unsubscribe|quit|flush|chmod|focus|play|vibrate"
    r"|print|\blog|debug|warn|warning|track|reconfigure|setlocale|\brequire|\bimport|_module)"
    r"(?:_?(?:sync|all|file|dir|item|child)|_\w+)?\(|^\s*(?:from \S+ )?import |^\s*del "
    r"|(?:local|session)Storage|\b(?:console|logger|logging)\.|\b(?:debug_?log|log_?file)\b"
)
_PROBE = re.compile(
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
    | {"verify", "validate", "detect", "guess", "probe", "resolve", "cache", "cached"}
)
# A comment made of these gives no reason.
_SHRUGS = frozenset(
    {"ignore", "ignored", "ignoring", "error", "errors", "silently", "silent", "fail", "noop", "no"}
    | {"op", "do", "nothing", "swallow", "todo", "fixme", "handle", "the", "any", "all", "this"}
    | {"exception", "exceptions", "pass", "empty", "it", "just", "for", "now", "later", "skip"}
    | {"failure", "failures", "continue", "suppress", "here", "to", "on", "and", "move", "oops"}
)
_EXPECTS = re.compile(
    r"(?i)ignore|suppress|best.effort|optional|may fail|fails?\b|never|non-?(?:fatal|critical)"
)


def is_excused(page: Page, node: Node, tried: Node | None, found: Sighting) -> bool:
    start, sign = found.span.start, found.sign
    if start != node.start_byte and sign is Sign.SILENT_HANDLER and _is_used(page, node):
        return True
    if _gives_reason(page, Span(page.comments_start(start), page.line_end(node.end_byte - 1))):
        return True
    return _name_allows(found) or _is_harmless(page, node, page.statements(tried), sign)


def _name_allows(found: Sighting) -> bool:
    words = set(words_of(found.symbol.rpartition(".")[2]))
    if found.sign is Sign.FAKED_SUCCESS and words & {"verify", "validate"}:
        return False
    return bool(words & _TIDYING or (found.sign is not Sign.SILENT_HANDLER and words & _ASKING))


def _is_used(page: Page, promise: Node) -> bool:
    """Whoever takes the value of `.catch(() => null)` sees that it failed."""
    user = next((up for up in page.ancestors(promise) if up.type != "await_expression"), promise)
    return user.type not in ("expression_statement", "unary_expression", "member_expression")


def _gives_reason(page: Page, where: Span) -> bool:
    said = " ".join(map(page.text, page.comments(*where))).lower()
    return not _SHRUGS.issuperset(re.findall(r"[^\W\d_]+", said))


def _is_harmless(page: Page, node: Node, tried: list[Node], sign: Sign) -> bool:
    texts = [page.text(statement) for statement in tried]
    # While one error is being handled, a second must not take its place.
    if not texts or any(_is_handling(page, up) for up in page.ancestors(node)):
        return True
    if len(texts) <= 2 and _PROBE.search(texts[0]) and "await" not in texts[0]:
        return True
    if sign is Sign.FAKED_SUCCESS:
        return False
    if len(texts) <= 3 and any(map(_BEST_EFFORT.search, (texts[0], texts[-1]))):
        return True
    falls_back = sign is Sign.SILENT_HANDLER and _has_fallback(page, node, texts)
    return falls_back or _is_foreseen(page, node, texts)


def _is_handling(page: Page, node: Node) -> bool:
    is_clause = node.type in page.table.handlers and re.search(r"catch|except", node.type)
    return bool(is_clause) or "finally" in node.type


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
    return bool(
        leaves and not re.fullmatch(r"[\s}]*(?:return ?(?:None|null|\[\]|\{\}|0)?)?[\s;}]*", rest)
    )
