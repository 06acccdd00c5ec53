"""Makes an edit of one text in another, which differs from the first in other places."""

from difflib import SequenceMatcher


class ConflictError(Exception):
    """The edit is entangled with what differs."""


def carry(old: bytes, new: bytes, onto: bytes) -> bytes:
    """`onto` with the change from `old` to `new`, and with nothing else of either."""
    if onto in (old, new):
        return new
    old_lines, new_lines, lines = (text.splitlines(keepends=True) for text in (old, new, onto))
    starts, ends = _places(old_lines, lines)
    hunks = SequenceMatcher(None, old_lines, new_lines, autojunk=False).get_opcodes()
    for tag, first, last, new_first, new_last in reversed(hunks):
        if tag == "equal":
            continue
        if first not in starts or last not in ends:
            raise ConflictError
        place = slice(starts[first], max(starts[first], ends[last]))
        # Lines that go may differ. Lines that are rewritten would bring the difference along.
        if tag != "delete" and lines[place] != old_lines[first:last]:
            raise ConflictError
        lines[place] = new_lines[new_first:new_last]
    return b"".join(lines)


def _places(old: list[bytes], other: list[bytes]) -> tuple[dict[int, int], dict[int, int]]:
    """Where each gap between old lines is in the other text: as a hunk's start, and as its end."""
    starts, ends = {0: 0}, {0: 0}
    blocks = SequenceMatcher(None, old, other, autojunk=False).get_opcodes()
    for tag, first, last, other_first, other_last in blocks:
        gaps = {first: other_first, last: other_last}
        if tag in ("equal", "delete"):
            gaps = {at: min(other_first + at - first, other_last) for at in range(first, last + 1)}
        starts.update(gaps)
        for at, place in gaps.items():
            ends.setdefault(at, place)
    return starts, ends
