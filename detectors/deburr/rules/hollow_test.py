"""`hollow-test`: a test that can't fail."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from deburr.core.facts import FileFlag
from deburr.core.finding import Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.naming import words_of
from deburr.core.settings import Settings
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.languages.common.handlers import handlers_in
from deburr.languages.common.nodes import is_comment_part, is_docstring, is_string_part, parts, span
from deburr.languages.common.parsed_file import ParsedFile, byte_pattern
from deburr.languages.common.queries import Role
from deburr.languages.common.regions import Region
from deburr.rules.detector import Context, Detector, Example, FileData, Loss
from deburr.rules.syntax_findings import finding, matches_of, occurrences

_LINTER_RULES = (
    r"expect-expect|assertions-in-tests|assertions_on_constants|S2699|PLR0124|comparison-with"
)
_NO_ASSERTION, _ALWAYS_TRUE = "no-assertion", "always-true"
_ACCEPTS_ERROR, _CAUGHT = "accepts-error", "caught"
# Each case's words and severity.
_CASES = {
    _NO_ASSERTION: ("asserts nothing", 0.4),
    _ALWAYS_TRUE: ("asserts only what is always true", 0.7),
    _ACCEPTS_ERROR: ("accepts both a success status and an error status", 0.7),
    _CAUGHT: ("catches the failure of its own assertions", 0.8),
}

_FAILS = (
    r"(?i:assert(?!ionerror)|expect(?!ed)|should|verif|\bmust|\bfail|snapshot)|\b(?:raise|throw|panic|exit)\b"
    r"|\b_?(?:check|ensure|compare|require\.|run\w*[tT]est|test|validate)\w*[(!<.]"
)
# It says that coming through without an error is the point, or that it is not meant to run.
_MEANT = re.compile(
    r"(?i)(?:not|n'?t|no|never|without|used to)[\W_]*(?:\w+[\W_]+){0,3}?(?:rais|throw|crash|panic"
    r"|error|exception|fail|hang|block|leak|warn|blow|break|cause|overlap)|smoke|compil|import|skip"
    r"|xfail|disabled|ignore|typing|\btypes?\b|@ts-|regression|\b(?:issue|bug|race)s?\b|bench|abstract"
    r"|deadlock|crash|concurren|recursion|no[_ ]?op\b|\b(?:allow|accept|handles|graceful|swallow)"
    r"|\b(?:valid|ok|okay|can|runs|idempotent)\b"
)
_INJECTS_FAILURE = re.compile(r"side_effect ?= ?\w*(?:Error|Exception)|\.mockRejectedValue")
_WAITS = re.compile(r"(?i)(?:return |\A)new Promise|\bwait_?(?:until|signals?|for)\((?!\d)")
_TRUE = r"(?:[tT]rue|1|not False|!false)"
_TAUTOLOGY = re.compile(
    rf"(?:self\.)?assert(?:True|!|\.ok|\.True|_true)?[ (](?:t, )?{_TRUE}(?:[,)].*)?"
    rf"|assert .* or True(?:,.*)?|assert len\([^()]*\) >= 0(?:,.*)?|assert ([\w.]+) (?:==|is) \1"
    r"|(?:self\.)?assert(?:Equals?|_eq!|_equal|\.\w*[eE]qual)\((?:t, )?([\w.]+), \2\)"
    r"|expect\(([\w.]+)\)\.to(?:Be|Equal|\.equal)\(\3\)"
    r"|self\.assertGreaterEqual\(len\([^()]*\), 0\)"
    r"|expect\(true\)\.(?:toBeTruthy\(\)|to\.be\.true)"
    r"|expect\(.*\.length\)\.toBeGreaterThanOrEqual\(0\)"
    r"|expect\(.* \|\| true\)\.toBe\w*\((?:true)?\)"
    r"|assert (\S+) is None or \4 is not None|assert (\S+) is not None or \5 is None"
    r"|assert (\S+) or not \6|expect\((\S+) \|\| !\7\)\.toBe\w*\((?:true)?\)"
    r"|assert \S+ in [\[(](?:True, False|False, True)[\])]"
)
# An assertion that takes both a 2xx status and a 4xx or 5xx one.
_EITHER_STATUS = re.compile(
    r"(?i)\A(?=.*(?:status|code))(?=.*(?:\b|HTTP_)(?:20\d(?:\b|_)|HTTPStatus\.(?:OK|CREATED)))"
    r"(?=.*(?:\b|HTTP_)(?:[45]\d\d(?:\b|_)|HTTPStatus\.(?:BAD|NOT_F|UN|FORB|INTERNAL)))(?!.*\bnot\b)"
    r".*(?:\bin\b|contain|includes|\bor\b|\|\||oneof|assertIn)"
)
_REDIRECT = re.compile(r"\b30\d\b")
_STRINGS = re.compile(r"""(?s)\"\"\".*?\"\"\"|"[^"\n]*"|'[^'\n]*'|`[^`]*`""")

# A call of another class's test, or a statement that calls what may be a base class's helper.
_MAY_CALL_HELPER = re.compile(
    rb"\bRR\.mock|\w[tT]ests?\w*\.\w+\(|\.\w*[tT]est\w*\("
    rb"|(?:\n|[{;])[ \t]*(?:await |try |this\.|self(?:\.|::)|static::|\$this->)*"
    rb"(?!(?:if|for|foreach|while|switch|catch|using|print\w*|puts|sleep|get|post|visit)\b)"
    rb"\w+(?:<[^\n(]*>)?(?:\(| [\"':{]|(?<!end)\r?\n)"
)
_ROUTE = re.compile(rb"@\w+\.(?:get|post|put|delete|route)\(.*\s*(?:async )?def $")
_ATTRIBUTE_BYTES = 120
_MOST_HELPERS = 60
_DEFINES = re.compile(
    rb"([ \t]*)(?!(?:await|return|new|with|for|if|elif|else|while|assert|yield|raise|throw"
    rb"|go|defer)\b)(?:(?:[\w<>\[\]]+|\(.*\)) )+"
)
_SUPPORT = re.compile(r"(?i)test|helper|support|util|common|harness|fixture")
_RUNNERS = re.compile(r"pytest|unittest|vitest|testing|@|node:|bun:|(?:fastapi|starlette|django)\b")
_CAN_FAIL = re.compile(r"(?i)assert|expect|should|raise|throw|panic|fail|fatal|unwrap")


class _Test(NamedTuple):
    # Its name, or the first line of the call that declares it.
    span: Span
    symbol: str
    header: str
    body: Node


def match_hollow_test(region: Region) -> Iterator[SyntaxMatch]:
    file = region.file
    for test in (*_test_functions(region), *_test_calls(region)):
        if case := _case(region, test):
            called = re.findall(r"((?:\w+\.)?\w+)!?\(", _STRINGS.sub('""', file.text(test.body)))
            yield SyntaxMatch(test.span, test.symbol, case, names=tuple(sorted(set(called))))


def detect_hollow_test(data: FileData, config: Settings) -> list[RawFinding]:
    findings = []
    for match in matches_of(HOLLOW_TEST, data, _LINTER_RULES):
        if _is_run(data, match) and not _helper_may_assert(data, match):
            fault, severity = _CASES[match.kind]
            message = f"the test `{match.symbol}` {fault}"
            may_be_manual = match.kind in (_NO_ASSERTION, _CAUGHT)
            confidence = 0.6 if may_be_manual and _is_manual(data, match) else 0.9
            findings.append(
                finding(match, message, Fix.MODEL, severity=severity, confidence=confidence)
            )
    return findings


def _is_manual(data: FileData, test: SyntaxMatch) -> bool:
    """A script that is named like a test, and shows what it finds for a person to read."""
    outline = data.facts.outline
    has_runner = any(_RUNNERS.match(found.module) for found in outline.imports)
    uses = occurrences(data, test.symbol)
    calls_it = any(not data.source.data.endswith(b"def ", 0, use.start()) for use in uses)
    prints = not has_runner and b"print(" in data.source.data
    return outline.has(FileFlag.SCRIPT) and (calls_it or prints)


# Tests.


def _test_functions(region: Region) -> Iterator[_Test]:
    file, is_test = region.file, re.compile(region.file.idioms.test).search
    for function in region.functions:
        # A class within a class of tests is their material.
        if is_test(function.header) and function.owner.context.count("class ") < 2:
            symbol = ".".join(filter(None, (function.owner.name, file.text(function.name))))
            yield _Test(span(function.name), symbol, function.header, function.body)


def _test_calls(region: Region) -> Iterator[_Test]:
    """As in `it("adds", () => { ... })`."""
    file, bodies = region.file, region.file.roles.functions | region.file.roles.blocks
    for call in region.nodes(Role.TEST):
        start, last = call.start_byte, parts(call)[-1]
        function = next((node for node in (last, *parts(last)) if node.type in bodies), None)
        if function is None or file.before(start).strip():
            continue
        if byte_pattern(file.idioms.test_call).match(file.data, start):
            body = file.roles.body_of(function) or function
            header = file.between(start, body.start_byte)
            yield _Test(file.first_line(call), _title(header), header, body)


def _title(header: str) -> str:
    """Its first plain words. Any others could be a secret."""
    title = re.search(r"""(["'`])(.*?)\1""", header)
    words = re.findall(r"\b(?:[^\W\d_]{1,20}|\d{1,4}[a-z]{0,2})\b", title[2] if title else "")
    return " ".join(words[:12]) or "test"


def _is_run(data: FileData, match: SyntaxMatch) -> bool:
    """Elsewhere, `test_connection` is a function like any other, unless an attribute marks it."""
    above = data.source.data[max(match.span.start - _ATTRIBUTE_BYTES, 0) : match.span.start]
    is_command = "management/commands/" in data.path and match.symbol.startswith("Command.")
    if is_command or _ROUTE.search(above):
        return False
    return data.zone is Zone.TEST or bool(re.search(rb"[@\[:][tT]est\b", above))


# Assertions.


def _case(region: Region, test: _Test) -> str | None:
    file = region.file
    weak: list[tuple[str, Node]] = []
    has_real_one = False
    for statement in _assertions(file, test.body):
        if case := _weakness(file, statement, test.body):
            weak.append((case, statement))
        elif not any(_depends_on_status(file, statement, *earlier) for earlier in weak):
            weak, has_real_one = [], True
    if has_real_one:
        # What came before only set the scene for the request whose status goes unchecked.
        return next((case for case, _ in weak if case == _ACCEPTS_ERROR), None)
    if weak:
        return weak[0][0]
    return None if _needs_no_assertion(region, test) else _NO_ASSERTION


def _assertions(file: ParsedFile, body: Node) -> Iterator[Node]:
    """Each statement that could fail the test."""
    for word in file.search([f"{_FAILS}|{file.idioms.assertion}"], span(body)):
        node = file.token(word.start())
        if is_comment_part(node) or is_string_part(node):
            continue
        while node != body and (up := node.parent) and up.type not in file.roles.blocks:
            node = up
        yield node


def _weakness(file: ParsedFile, statement: Node, body: Node) -> str | None:
    text = file.one_line(statement)
    if _TAUTOLOGY.fullmatch(text):
        return _ALWAYS_TRUE
    is_plain_assertion = re.match(r"(?:self\.)?assert|expect", text)
    if is_plain_assertion and _EITHER_STATUS.search(_STRINGS.sub('""', text)):
        # Where a redirect means success, a 200 is the form again, with its errors.
        rules_out_redirect = "redirects=False" in file.text(body) and not _REDIRECT.search(text)
        return None if rules_out_redirect else _ACCEPTS_ERROR
    is_assertion = re.match(r"(?:self\.|await )?(?:assert|expect)", text)
    return _CAUGHT if is_assertion and _is_caught(file, statement, body) else None


def _depends_on_status(file: ParsedFile, statement: Node, case: str, earlier: Node) -> bool:
    """After a check that takes any status, one that is made for some statuses only."""
    is_deeper = len(file.before(statement.start_byte)) > len(file.before(earlier.start_byte))
    return case == _ACCEPTS_ERROR and is_deeper


def _is_caught(file: ParsedFile, statement: Node, body: Node) -> bool:
    # Those that start after it come in the order in which they would get its error.
    for handler in handlers_in(file, Span(statement.end_byte, body.end_byte)):
        if not (handler.tried and span(handler.tried).contains(span(statement))):
            continue
        if not (handler.node.parent and "try" in handler.node.parent.type):
            continue
        if handler.catches_all or "Assertion" in file.between(*handler.head):
            fails = _assertions(file, handler.body or handler.node)
            return all(_TAUTOLOGY.fullmatch(file.one_line(other)) for other in fails)
    return False


def _needs_no_assertion(region: Region, test: _Test) -> bool:
    file, body = region.file, test.body
    # It is skipped, or its assertions may be in a string that it evaluates.
    if re.search(r"(?i)\.skip|\bskip\w*\(|pending\(|(?:\b|_)eval[ (]", file.text(body)):
        return True
    # It waits for something, and times out if that never happens.
    if _WAITS.search(file.text(body)) or re.search(r"\(\s*done\b", test.header):
        return True
    # It injects a failure, and would fail if that got through.
    if _INJECTS_FAILURE.search(file.text(body)):
        return True
    # With no imports to follow, any helper may assert.
    if not file.language.has_graph and _MAY_CALL_HELPER.search(
        file.parsed_text, test.span.end, body.end_byte
    ):
        return True
    statements = file.statements_after_docstring(body)
    if all(file.one_line(node) in ("pass", "...") for node in statements):
        return bool(re.search(r"(?i)skip|xfail|ignore|disabled|abstract", test.header))
    start, end = region.comments_start(test.span.start), file.line_end(body.end_byte - 1)
    notes = (*file.comments(start, end), *filter(is_docstring, file.statements(body)[:1]))
    said = " ".join((*words_of(test.header), test.header, *map(file.text, notes)))
    return bool(_MEANT.search(said))


# Helpers.


def _helper_may_assert(data: FileData, match: SyntaxMatch) -> bool:
    """It calls a function that may assert for it: this file's, a base class's or a helper's."""
    helpers = {
        found.name
        for found in data.facts.outline.imports
        if _SUPPORT.search(found.module) and not _RUNNERS.match(found.module)
    }
    waiting, seen = list(match.names), {match.symbol.rpartition(".")[2]}
    while waiting and len(seen) < _MOST_HELPERS:
        receiver, _, name = waiting.pop().rpartition(".")
        if name in seen or (match.kind != _NO_ASSERTION and name.startswith("assert")):
            continue
        seen.add(name)
        body = _definition(data, name)
        if not body and (receiver in ("self", "this") or (receiver or name) in helpers):
            return True
        if _CAN_FAIL.search(body):
            return True
        waiting += re.findall(r"(\w+)\(", body)
    return False


def _definition(data: FileData, name: str) -> str:
    """The lines that seem to define it, by their indentation."""
    source = data.source
    for match in occurrences(data, name):
        start = source.line_start(source.line_of(match.start()))
        head = _DEFINES.fullmatch(source.data[start : match.start()])
        if head and source.data[match.end() :][:2].lstrip()[:1] in (b"(", b"<", b"=", b"{"):
            rest = rb"[^\r\n]*(?:[\r\n]+%s(?:[ \t){]|where)[^\r\n]*)*" % head[1]
            return (re.compile(rest).match(source.data, start) or match)[0].decode()
    return ""


HOLLOW_TEST = Detector(
    name="hollow-test",
    tier=3,
    category="bug",
    why="It stays green while the code is wrong, and its name says that the case is covered.",
    how="Assert the one result that is right.",
    match=match_hollow_test,
    detect=detect_hollow_test,
    zones=frozenset({Zone.TEST, Zone.PRODUCTION}),
    finds="A test with no assertion, or whose assertions are always true, accept both success and "
    "an error, or are caught by its own handler.",
    spares="One that calls a helper which may assert; a skipped one; one whose name or comment "
    "says that running without an error is the point; one that injects a failure; a script that "
    "only prints its results.",
    fixed_by="the model",
    example=Example(
        before="#- test_sum.py\ndef test_sum():\n    print(sum([1, 2]))\n",
        after="#- test_sum.py\ndef test_sum():\n    assert sum([1, 2]) == 3\n",
    ),
    may_lose=frozenset({Loss.ASSERTIONS, Loss.STRINGS, Loss.CALLS}),
    context=Context.TESTED_CODE,
)
