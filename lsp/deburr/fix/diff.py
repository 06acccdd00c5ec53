"""Line diffs between two texts."""

import json
import re
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher, unified_diff
from itertools import accumulate
from typing import NamedTuple

from deburr.core.span import Edit, Span

_LAYOUT = b" \t\r\n\f'\"`,;(){}\\"


class Hunk(NamedTuple):
    old: Span
    new: Span


def _lines(text: bytes) -> list[bytes]:
    return text.splitlines(keepends=True)


def lines_with_gaps(text: bytes) -> list[bytes]:
    """Each line with the blank lines above it, so that those do not match by themselves."""
    return re.findall(rb"\s*[^\r\n]+(?:\r\n?|\n)?|\s+", text)


def hunks_between(
    old: bytes, new: bytes, split: Callable[[bytes], list[bytes]] = _lines
) -> list[Hunk]:
    texts = split(old), split(new)
    olds, news = ([0, *accumulate(map(len, lines))] for lines in texts)
    return [
        Hunk(Span(olds[first], olds[last]), Span(news[new_first], news[new_last]))
        for tag, first, last, new_first, new_last in SequenceMatcher(None, *texts).get_opcodes()
        if tag != "equal"
    ]


def line_edits(old: bytes, new: bytes) -> list[Edit]:
    return [Edit(*hunk.old, new[slice(*hunk.new)]) for hunk in hunks_between(old, new)]


def changed_lines(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """The lines that only `old` has, and those that only `new` has."""
    hunks = hunks_between(old, new)
    return (
        b"\n".join(old[slice(*hunk.old)] for hunk in hunks),
        b"\n".join(new[slice(*hunk.new)] for hunk in hunks),
    )


def differs_in_layout_only(old: bytes, new: bytes) -> bool:
    """Whether the texts differ only in spaces, quotes, separators or order."""
    return Counter(old.lower().translate(None, _LAYOUT)) == Counter(
        new.lower().translate(None, _LAYOUT)
    )


def diff(path: str, old: bytes, new: bytes) -> str:
    old_lines, new_lines = (
        [line.decode(errors="replace") for line in text.splitlines()] for text in (old, new)
    )
    # Unprintable names are quoted as git does, so that a line break can't start a diff line.
    names = (
        name if name.isprintable() else json.dumps(name) for name in (f"a/{path}", f"b/{path}")
    )
    lines = unified_diff(old_lines, new_lines, next(names), next(names), lineterm="")
    return "".join(f"{line}\n" for line in lines)
