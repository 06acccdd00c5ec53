"""Deletes whole lines, and leaves the blank lines around them as their author would have."""

from dataclasses import dataclass

from deburr.core.source import Source
from deburr.core.span import Edit


@dataclass
class Cut:
    """Whole lines to delete, counted from 0, and the lines to leave in their place."""

    first: int
    last: int
    left: list[bytes]
    opens_block: bool = False
    closes_block: bool = False
    # Blank lines inside it that part two groups of lines.
    gap: int = 0


def cut_lines(source: Source, cuts: list[Cut], comment: bytes) -> list[Edit]:
    """`comment` is what starts a comment."""
    return [_as_edit(source, cut, comment) for cut in _joined(source, cuts)]


def _blank_lines(source: Source, line: int, step: int) -> int:
    """How many blank lines there are from this one on, in the given direction."""
    count = 0
    while line >= 0 and source.line_start(line) < len(source.data):
        if source.line(line).strip(b" \t"):
            break
        count, line = count + 1, line + step
    return count


def _joined(source: Source, cuts: list[Cut]) -> list[Cut]:
    """Cuts with only blank lines between them become one."""
    joined: list[Cut] = []
    for cut in sorted(cuts, key=lambda cut: cut.first):
        previous = joined[-1] if joined else None
        gap = _blank_lines(source, previous.last + 1, 1) if previous else 0
        if previous and not previous.left and previous.last + 1 + gap >= cut.first:
            previous.last, previous.left = cut.last, cut.left
            previous.closes_block, previous.gap = cut.closes_block, max(gap, previous.gap)
        else:
            joined.append(cut)
    return joined


def _as_edit(source: Source, cut: Cut, comment: bytes) -> Edit:
    first, last = cut.first, cut.last
    if not cut.left:
        before, after = _blank_lines(source, first - 1, -1), _blank_lines(source, last + 1, 1)
        at_end = source.line_start(last + 1 + after) >= len(source.data)
        previous_line = source.line(first - before - 1).strip() if first > before else b""
        if first == before or (cut.opens_block and not previous_line.startswith(comment)):
            last += after
        elif at_end or cut.closes_block:
            first -= before
        elif cut.gap and not (before or after):
            return Edit(source.line_start(first), source.line_start(last + 1), source.newline)
        else:
            last += min(before, after)
    start, end = source.line_start(first), source.line_start(last + 1)
    ending = source.data[source.line_start(last) + len(source.line(last)) : end]
    return Edit(
        start, end, (ending or source.newline).join(cut.left) + (ending if cut.left else b"")
    )
