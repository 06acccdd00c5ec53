"""Sights tests that can't fail."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.sightings import Sighting, Sign
from deburr.core.span import Span
from deburr.languages.common.nodes import span
from deburr.languages.surface.handlers import catches_all, head_of
from deburr.languages.surface.page import (
    Page,
    byte_pattern,
    is_comment,
    is_string,
    text_pattern,
    words_of,
)
from deburr.languages.surface.routines import Routine, steps
from deburr.languages.surface.table import Handler, code_in

_FAILS = (
    r"(?i:assert(?!ionerror)|expect(?!ed)|should|verif|\bmust|\bfail|snapshot)|\b(?:raise|throw|panic|exit)\b"
    r"|\b_?(?:check|ensure|compare|require\.|run\w*[tT]est|test|validate)\w*[(!<.]"
)
# It says that coming through without an error is the point, or that it is not meant to run.
_MEANT = re.compile(
    r"(?i)(?:not|n'?t|no|never|without|used to)[\W_]*(?:\w+[\W_]+){0,3}?(?:rais|throw|crash|panic"
    r"|error|exception|fail|hang|block|leak|warn|blow|break|cause|overlap)|smoke|compil|import|skip"
    r"|xfail|disabled|ignore|typing|\btypes?\b|@ts-|regression|\b(?:issue|bug|race)s?\b|bench|abstract"
    r"|deadlock|crash|concurren|recursion|no_?op\b|\b(?:allow|accept)|\b(?:valid|ok|can|runs)\b"
)
_TRUE = r"(?:[tT]rue|1|not False|!false)"
_TAUTOLOGY = re.compile(
    rf"(?:self\.)?assert(?:True|!|\.ok|\.True|_true)?[ (](?:t, )?{_TRUE}(?:[,)].*)?"
    rf"|assert .* or True(?:,.*)?|assert len\([^()]*\) >= 0(?:,.*)?|assert ([\w.]+) (?:==|is) \1"
    r"|(?:self\.)?assert(?:Equals?|_eq!|_equal|\.\w*[eE]qual)\((?:t, )?([\w.]+), \2\)"
    r"|expect\(([\w.]+)\)\.to(?:Be|Equal|\.equal)\(\3\)"
    r"|expect\(true\)\.(?:toBeTruthy\(\)|to\.be\.true)"
    r"|expect\(.*\.length\)\.toBeGreaterThanOrEqual\(0\)"
    r"|expect\(.* \|\| true\)\.toBe\w*\((?:true)?\)"
    r"|assert (\S+) is None or \4 is not None|assert (\S+) is not None or \5 is None"
    r"|assert (\S+) or not \6|expect\((\S+) \|\| !\7\)\.toBe\w*\((?:true)?\)"
    r"|assert \S+ in [\[(](?:True, False|False, True)[\])]"
)
_EITHER = re.compile(
    r"(?i)\A(?=.*(?:status|code))(?=.*\b20\d\b)(?=.*\b[45]\d\d\b)(?!.*\bnot\b)"
    r".*(?:\bin\b|contain|includes|\bor\b|\|\||oneof|assertIn)"
)


class _Test(NamedTuple):
    where: Span
    symbol: str
    head: str
    body: Node


def hollow_tests(page: Page, within: Span, routines: Iterable[Routine]) -> Iterator[Sighting]:
    for test in (*_declared(page, routines), *_called(page, within)):
        if sign := _fault(page, test):
            called = re.findall(r"((?:\w+\.)?\w+)!?\(", _code_of(page, test.body))
            yield Sighting(sign, test.where, test.symbol, names=tuple(sorted(set(called))))


def _declared(page: Page, routines: Iterable[Routine]) -> Iterator[_Test]:
    is_test = text_pattern(page.table.test).search
    for routine in routines:
        # A class within a class of tests is their material.
        if is_test(routine.head) and routine.owner.context.count("class ") < 2:
            symbol = ".".join(filter(None, (routine.owner.name, page.text(routine.name))))
            yield _Test(span(routine.name), symbol, routine.head, routine.body)


def _called(page: Page, within: Span) -> Iterator[_Test]:
    opening = page.table.test_call
    for match in page.matches([rf"(?m)^[ \t]*({opening})"] if opening else [], within):
        around = (
            up for up in page.ancestors(page.token(match.start(1))) if up.end_byte > match.end()
        )
        call = next(around, None)
        if call is None or call.start_byte != match.start(1) or not code_in(call):
            continue
        last = code_in(call)[-1]
        for function in (last, *code_in(last)):
            if function.type in page.table.functions or function.type in page.table.blocks:
                body = page.table.body_of(function) or function
                head = page.between(call.start_byte, body.start_byte)
                title = re.search(r"""(["'`])(.*?)\1""", head)
                words = re.findall(
                    r"\b(?:[^\W\d_]{1,20}|\d{1,4}[a-z]{0,2})\b", title[2] if title else ""
                )
                yield _Test(page.first_line(call), " ".join(words[:12]) or "test", head, body)
                break


def _code_of(page: Page, body: Node) -> str:
    """Less its strings."""
    return re.sub(r"""(?s)\"\"\".*?\"\"\"|"[^"\n]*"|'[^'\n]*'|`[^`]*`""", '""', page.text(body))


def _assertions(page: Page, body: Node) -> Iterator[Node]:
    """Each statement that could fail the test."""
    pattern, position = byte_pattern(f"{_FAILS}|{page.table.assertion}"), body.start_byte
    while match := pattern.search(page.data, position, body.end_byte):
        node, position = page.token(match.start()), match.end()
        if is_comment(node) or is_string(node):
            continue
        while node != body and (up := node.parent) and up.type not in page.table.blocks:
            node = up
        yield node


def _fault(page: Page, test: _Test) -> Sign | None:
    weak: list[tuple[Sign, Node]] = []
    for statement in _assertions(page, test.body):
        if sign := _weakness(page, statement, test.body):
            weak.append((sign, statement))
        elif not any(_depends_on(page, statement, *earlier) for earlier in weak):
            return None
    if weak:
        return weak[0][0]
    statements = steps(page, test.body)
    notes = page.comments(
        page.comments_start(test.where.start), page.line_end(test.body.end_byte - 1)
    )
    notes += set(page.statements(test.body)) - set(statements)
    said = " ".join((" ".join(words_of(test.head)), test.head, *map(page.text, notes)))
    skipped = re.search(r"(?i)\.skip|\bskip\w*\(|pending\(", page.text(test.body))
    is_empty = all(page.statement(node) in ("pass", "...") for node in statements)
    meant = (
        re.search(r"(?i)skip|xfail|ignore|disabled|abstract", test.head)
        if is_empty
        else _MEANT.search(said)
    )
    return None if skipped or meant else Sign.NO_ASSERTION


def _depends_on(page: Page, statement: Node, sign: Sign, lax: Node) -> bool:
    """After a check that takes any status, one that is made for some statuses only."""
    deeper = len(page.before(statement.start_byte)) > len(page.before(lax.start_byte))
    return sign is Sign.ACCEPTS_ERROR and deeper


def _weakness(page: Page, statement: Node, body: Node) -> Sign | None:
    text = page.statement(statement)
    if _TAUTOLOGY.fullmatch(text):
        return Sign.TAUTOLOGY
    if "20" in text and re.match(r"(?:self\.)?assert|expect", text) and _EITHER.search(text):
        return Sign.ACCEPTS_ERROR
    return Sign.CAUGHT_ASSERTION if _is_caught(page, statement, body) else None


def _is_caught(page: Page, statement: Node, body: Node) -> bool:
    if not re.match(r"(?:self\.|await )?(?:assert|expect)", page.text(statement)):
        return False
    for node, handler in _handlers_over(page, statement, body):
        named = "Assertion" in page.between(*head_of(page, node, handler))
        if named or catches_all(page, node, handler):
            fails = _assertions(page, handler.body or node)
            return all(_TAUTOLOGY.fullmatch(page.statement(other)) for other in fails)
    return False


def _handlers_over(page: Page, statement: Node, body: Node) -> Iterator[tuple[Node, Handler]]:
    """Those in the test that could get its errors, in the order in which they are tried."""
    inside = (up for up in page.ancestors(statement) if up.start_byte >= body.start_byte)
    for node in (part for up in inside if "try" in up.type for part in code_in(up)):
        handler = page.table.handler_of(node) if node.type in page.table.handlers else None
        if handler and handler.tried and span(handler.tried).contains(span(statement)):
            yield node, handler
