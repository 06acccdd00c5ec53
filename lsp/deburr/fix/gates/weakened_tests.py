"""Part of the honesty gate: a fix must not remove or weaken tests and assertions."""

import re
from collections.abc import Iterator
from functools import partial

from deburr.core.finding import Finding
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.fix.diff import line_edits
from deburr.fix.gates.change import CodeChange, texts
from deburr.fix.gates.versions import FileVersion
from deburr.languages.common.elements import Element, ElementKind
from deburr.model.excerpts import function_at
from deburr.rules.detector import Loss

# It skips the punctuation that a formatter may add or change.
_TOKEN = re.compile(r"\w+(?:(?:\.|::)\w+)*|[^\s\w,;'\"()]")
_EVASIONS = frozenset({"return", "try", "except", "catch", "if", "or", "continue", "break", "exit"})


def weakened_tests(change: CodeChange) -> Iterator[str]:
    before, targets = change.proposal.before, change.proposal.targets
    for old, new in change.files:
        is_test = old.path in before.facts and before.zone(old.path) is Zone.TEST
        if is_test:
            yield from _removed_tests(change, old, new)
        if is_test and not any(old.path in _files_of(finding) for finding in targets):
            yield from _changed_lines(change, old, new)
    yield from _lost_assertions(change)


def _files_of(finding: Finding) -> set[str]:
    return {finding.file, *(place.file for place in finding.related)}


def _removed_tests(change: CodeChange, old: FileVersion, new: FileVersion) -> Iterator[str]:
    def tests(version: FileVersion) -> set[str]:
        names = (d.name for d in version.facts.outline.definitions)
        return {name for name in names if name.lower().startswith("test")}

    def everywhere(side: int) -> set[str]:
        return set().union(
            *(tests(v[side]) | texts(v[side].items, ElementKind.TEST) for v in change.files)
        )

    was = everywhere(0)
    now = everywhere(1)
    renamed = Loss.NAMES in change.may_lose and len(now) >= len(was)
    if not renamed:
        for name in sorted((tests(old) | texts(old.items, ElementKind.TEST)) - now):
            yield f"the fix removes the test `{name}`"


def _tokens(text: bytes | str) -> list[str]:
    return _TOKEN.findall(text if isinstance(text, str) else text.decode(errors="replace"))


def _is_same(change: CodeChange, old: str, new: str) -> bool:
    """Whether two tokens are equal, allowing for a definition that was moved or renamed."""
    if old == new:
        return True
    was, now = (re.split(r"\.|::", token) for token in (old, new))
    for place, name in enumerate(was):
        rest = was[place + 1 :]
        if name in change.gone_names and now[len(now) - len(rest) :] == rest:
            return new[0].isalpha() or new[0] == "_"
    return False


def _changed_lines(change: CodeChange, old: FileVersion, new: FileVersion) -> Iterator[str]:
    """A test that the fix is not about may gain lines, but none that could skip its assertions."""
    for start, end, text in line_edits(old.bare, new.bare):
        if _is_dead_code(change, old, Span(start, end)):
            continue
        left = _tokens(old.bare[start:end])
        added = []
        for token in _tokens(text):
            if left and _is_same(change, left[0], token):
                del left[0]
            else:
                added.append(token)
        inside = function_at(old.facts, start - 1) and function_at(old.facts, start)
        if left or (inside and not _EVASIONS.isdisjoint(added)):
            yield f"the fix changes a test, at {old.path}:{old.source.line_of(start) + 1}"


def _is_dead_code(change: CodeChange, old: FileVersion, span: Span) -> bool:
    left = bytearray(old.bare[slice(*span)])
    for start, end in change.dead_before(old):
        first = max(start - span.start, 0)
        last = max(min(end, span.end) - span.start, 0)
        left[first:last] = b" " * len(left[first:last])
    return span.start < span.end and not left.strip() and bool(old.bare[slice(*span)].strip())


def _lost_assertions(change: CodeChange) -> Iterator[str]:
    was, now = (
        [item for item in items if item.kind is ElementKind.ASSERTION]
        for items in (change.before, change.after)
    )
    kept = [_tokens(item.text) for item in now]
    lost = [item for item in was if not any(map(partial(_matches, change, item), kept))]
    # Fixing a finding in a test may reword its assertions, and moved code may rename its values.
    in_tests = any(_holds_tests(change, old) for old, _ in change.files if old.source.data)
    reworded = Loss.ASSERTIONS in change.may_lose or not in_tests
    if lost and not (
        reworded
        and len(texts(now, ElementKind.ASSERTION)) >= len(texts(was, ElementKind.ASSERTION))
    ):
        yield f"the fix removes or changes the assertion `{' '.join(lost[0].text.split())}`"


def _matches(change: CodeChange, old: Element, new: list[str]) -> bool:
    tokens = _tokens(old.text)
    return len(tokens) == len(new) and all(map(partial(_is_same, change), tokens, new))


def _holds_tests(change: CodeChange, old: FileVersion) -> bool:
    """Rust keeps tests in the file that they test."""
    return change.proposal.before.zone(old.path) is Zone.TEST or b"#[test]" in old.source.data
