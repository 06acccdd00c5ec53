"""Line-by-line differences between two texts."""

from difflib import SequenceMatcher, unified_diff
from itertools import accumulate

from deburr.schema.span import Edit, apply_edits


def line_edits(old: bytes, new: bytes) -> list[Edit]:
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, old_lines))]
    return [
        Edit(starts[first], starts[last], b"".join(new_lines[new_first:new_last]))
        for tag, first, last, new_first, new_last in SequenceMatcher(
            None, old_lines, new_lines
        ).get_opcodes()
        if tag != "equal"
    ]


def take_back(old: bytes, written: bytes, current: bytes) -> bytes | None:
    """`current` without the change from `old` to `written`; None if a later edit touches it."""
    if current in (written, old):
        return old
    theirs = line_edits(written, current)
    # Someone may have taken a part of the change back already.
    ours = [edit for edit in line_edits(written, old) if edit not in theirs]
    if any(a.start <= b.end and b.start <= a.end for a in ours for b in theirs):
        return None
    return apply_edits(written, ours + theirs)


def diff(path: str, old: bytes, new: bytes) -> str:
    old_lines, new_lines = ([line.decode() for line in t.splitlines()] for t in (old, new))
    lines = unified_diff(old_lines, new_lines, f"a/{path}", f"b/{path}", lineterm="")
    return "".join(f"{line}\n" for line in lines)
