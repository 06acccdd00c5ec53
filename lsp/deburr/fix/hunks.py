"""Line-by-line differences between two texts, and how to take one back from a third."""

import json
from collections import Counter
from difflib import SequenceMatcher, unified_diff
from itertools import accumulate
from typing import NamedTuple

from deburr.core.span import Edit, Span, apply_edits

# Hunks with fewer lines than this between them are one change, and go back together.
_NEAR_LINES = 2
_LAYOUT = b" \t\r\n\f'\"`,;(){}\\"


class _Hunk(NamedTuple):
    old: Span
    new: Span


class Merge(NamedTuple):
    """A text from which a change was taken back as far as it could be."""

    text: bytes
    # Some of the change lies under a later edit.
    stuck: bool


def _hunks(old: bytes, new: bytes) -> list[_Hunk]:
    texts = old.splitlines(keepends=True), new.splitlines(keepends=True)
    olds, news = ([0, *accumulate(map(len, lines))] for lines in texts)
    return [
        _Hunk(Span(olds[first], olds[last]), Span(news[new_first], news[new_last]))
        for tag, first, last, new_first, new_last in SequenceMatcher(None, *texts).get_opcodes()
        if tag != "equal"
    ]


def line_edits(old: bytes, new: bytes) -> list[Edit]:
    return [Edit(*hunk.old, new[slice(*hunk.new)]) for hunk in _hunks(old, new)]


def changed_lines(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """The lines that only `old` has, and those that only `new` has."""
    hunks = _hunks(old, new)
    return (
        b"\n".join(old[slice(*hunk.old)] for hunk in hunks),
        b"\n".join(new[slice(*hunk.new)] for hunk in hunks),
    )


def differs_in_layout_only(old: bytes, new: bytes) -> bool:
    """As a formatter leaves it: with other spaces, quotes and separators, or in another order."""
    return Counter(old.lower().translate(None, _LAYOUT)) == Counter(
        new.lower().translate(None, _LAYOUT)
    )


def merge_back(old: bytes, written: bytes, current: bytes) -> Merge:
    """`current` without those hunks of the change from `old` to `written` that no edit touches."""
    if current in (written, old):
        return Merge(old, stuck=False)
    since_written, since_old = line_edits(written, current), line_edits(old, current)
    # Where lines repeat, a hunk can seem both there and gone. The nearer text decides.
    from_old = _size(since_old) < _size(since_written)
    not_from_old = set(current.splitlines()).difference(old.splitlines())
    ours: list[Edit] = []
    stuck = False
    for group in _groups(_hunks(old, written), written):
        there = [hunk for hunk in group if not _touched(hunk.new, since_written)]
        gone = [
            hunk
            for hunk in group
            if _intact(hunk.old, since_old)
            and not_from_old.isdisjoint(written[slice(*hunk.new)].splitlines())
        ]
        if len({*there, *gone}) < len(group):
            stuck = True
        else:
            back = (hunk for hunk in there if not (from_old and hunk in gone))
            ours += (Edit(*hunk.new, old[slice(*hunk.old)]) for hunk in back)
    return Merge(apply_edits(written, ours + since_written), stuck)


def take_back(old: bytes, written: bytes, current: bytes) -> bytes | None:
    """`current` without the change from `old` to `written`; None if a later edit touches it."""
    merge = merge_back(old, written, current)
    return None if merge.stuck else merge.text


def _size(edits: list[Edit]) -> int:
    return sum(edit.end - edit.start + len(edit.text) for edit in edits)


def _groups(hunks: list[_Hunk], written: bytes) -> list[list[_Hunk]]:
    groups: list[list[_Hunk]] = []
    for hunk in hunks:
        between = written[groups[-1][-1].new.end : hunk.new.start].splitlines() if groups else []
        if groups and len(between) < _NEAR_LINES:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return groups


def _touched(span: Span, edits: list[Edit]) -> bool:
    return any(span.start <= edit.end and edit.start <= span.end for edit in edits)


def _intact(span: Span, edits: list[Edit]) -> bool:
    if span.start == span.end:
        return not _touched(span, edits)
    return not any(span.start < edit.end and edit.start < span.end for edit in edits)


def diff(path: str, old: bytes, new: bytes) -> str:
    old_lines, new_lines = (
        [line.decode(errors="replace") for line in text.splitlines()] for text in (old, new)
    )
    # As git does, since a line break in a name would start a line of its own.
    names = (
        name if name.isprintable() else json.dumps(name) for name in (f"a/{path}", f"b/{path}")
    )
    lines = unified_diff(old_lines, new_lines, next(names), next(names), lineterm="")
    return "".join(f"{line}\n" for line in lines)
