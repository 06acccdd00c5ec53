"""`hollow-test`: a test that can't fail."""

import re

from deburr.core.finding import Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.sightings import Sighting, Sign
from deburr.core.zone import Zone
from deburr.rules.detector import Detector, Example, FileData, Loss
from deburr.rules.reporting import finding, mentions, sighted

_RULES = r"expect-expect|assertions-in-tests|assertions_on_constants|S2699|PLR0124|comparison-with"
_FAULTS = {
    Sign.NO_ASSERTION: ("asserts nothing", 0.5),
    Sign.TAUTOLOGY: ("asserts only what is always true", 0.7),
    Sign.ACCEPTS_ERROR: ("accepts both success and an error", 0.7),
    Sign.CAUGHT_ASSERTION: ("catches the failure of its own assertions", 0.8),
}
_ATTRIBUTE_BYTES = 120
_MOST_HELPERS = 60
_DEFINES = re.compile(
    rb"([ \t]*)(?!(?:await|return|new|with|for|if|elif|else|while|assert|yield|raise|throw"
    rb"|go|defer)\b)(?:(?:[\w<>\[\]]+|\(.*\)) )+"
)
_SUPPORT = re.compile(r"(?i)test|helper|support|util|common|harness|fixture")
_RUNNERS = re.compile(r"pytest|unittest|vitest|testing|@|node:|bun:|(?:fastapi|starlette|django)\b")
_CAN_FAIL = re.compile(r"(?i)assert|expect|should|raise|throw|panic|fail|fatal|unwrap")


def detect_hollow_test(data: FileData, config: Settings) -> list[RawFinding]:
    return [
        finding(one, f"the test `{one.symbol}` {fault}", Fix.MODEL, severity, 0.9)
        for one in sighted(data, _FAULTS, _RULES)
        for fault, severity in [_FAULTS[one.sign]]
        if _is_run(data, one) and not _has_help(data, one)
    ]


def _is_run(data: FileData, one: Sighting) -> bool:
    """Elsewhere, `test_connection` is a function like any other, unless an attribute marks it."""
    above = data.source.data[max(one.span.start - _ATTRIBUTE_BYTES, 0) : one.span.start]
    return data.zone is Zone.TEST or bool(re.search(rb"[@\[:][tT]est\b", above))


def _has_help(data: FileData, one: Sighting) -> bool:
    """It calls a function that may assert for it: this file's, a base class's or a helper's."""
    helpers = {
        found.name
        for found in data.facts.outline.imports
        if _SUPPORT.search(found.module) and not _RUNNERS.match(found.module)
    }
    waiting, seen = list(one.names), {one.symbol.rpartition(".")[2]}
    while waiting and len(seen) < _MOST_HELPERS:
        receiver, _, name = waiting.pop().rpartition(".")
        if name in seen:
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
    for match in mentions(data, name):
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
    detect=detect_hollow_test,
    zones=frozenset({Zone.TEST, Zone.PRODUCTION}),
    finds="A test with no assertion, or whose assertions are always true, accept both success and "
    "an error, or are caught by its own handler.",
    spares="One that calls a helper which may assert; a skipped one; one whose name or comment "
    "says that running without an error is the point.",
    fixed_by="The model.",
    example=Example(
        before="#- test_sum.py\ndef test_sum():\n    print(sum([1, 2]))\n",
        after="#- test_sum.py\ndef test_sum():\n    assert sum([1, 2]) == 3\n",
    ),
    may_lose=frozenset({Loss.ASSERTIONS, Loss.STRINGS, Loss.CALLS}),
)
