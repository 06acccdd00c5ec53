"""Places in a file and changes to it, as offsets into its UTF-8 text."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes = b""


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    parts: list[bytes] = []
    done = 0
    for edit in sorted(edits):
        if edit.start < done:
            raise ValueError(f"edits overlap at byte {edit.start}")
        parts += (data[done : edit.start], edit.text)
        done = edit.end
    return b"".join(parts) + data[done:]


def smallest_edit(old: bytes, new: bytes) -> Edit:
    """The one edit that turns `old` into `new` and leaves their common ends alone."""
    prefix = _common_prefix(old, new)
    suffix = _common_prefix(old[prefix:][::-1], new[prefix:][::-1])
    return Edit(prefix, len(old) - suffix, new[prefix : len(new) - suffix])


def _common_prefix(left: bytes, right: bytes) -> int:
    # Bisection compares in C, where a loop over the bytes would cost milliseconds a keystroke.
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        if left[low:middle] == right[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
