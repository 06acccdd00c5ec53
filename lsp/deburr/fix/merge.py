"""The one three-way merge, used to roll back, undo, rebase and commit a fix.

It is built on difflib. `git merge-file` would not do: rollback must work without git, and it can't
keep the hunks of one change together or merge edits on adjacent lines.
"""

from collections import defaultdict
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from deburr.core.span import Edit, Span, apply_edits
from deburr.fix.diff import Hunk, hunks_between, line_edits

# Hunks with fewer lines than this between them are applied together or not at all.
_NEAR_LINES = 2


class Mode(Enum):
    # Edits on neighbouring lines conflict. Hunks that the other side seems to have are skipped.
    ROLLBACK = auto()
    # Only overlapping edits conflict.
    REBASE = auto()
    # Like REBASE, and lines that the change deletes go even if the other side has edited them.
    COMMIT = auto()


class Merge(NamedTuple):
    # It has no conflict markers: where the two sides conflict, it keeps the lines of `onto`.
    text: bytes
    has_conflict: bool


def merge(base: bytes, changed: bytes, onto: bytes, mode: Mode) -> Merge:
    """Applies the change from `base` to `changed` to `onto`, which is another edit of `base`."""
    if onto in (base, changed):
        return Merge(changed, has_conflict=False)
    hunks = hunks_between(base, changed)
    theirs = line_edits(base, onto)
    present: set[Hunk] = set()
    if mode is Mode.ROLLBACK:
        present = _already_present(hunks, theirs, base, changed, onto)
    elif mode is Mode.COMMIT:
        theirs = _outside_deletions(theirs, hunks)
    collide = _touch if mode is Mode.ROLLBACK else _overlap
    ours: list[Edit] = []
    has_conflict = False
    for group in _nearby_groups(hunks, base):
        wanted = [Edit(*h.old, changed[slice(*h.new)]) for h in group if h not in present]
        edits = [edit for edit in wanted if edit not in theirs]
        if any(collide(edit, other) for edit in edits for other in theirs):
            has_conflict = True
        else:
            ours += edits
    return Merge(apply_edits(base, _joined(theirs, ours)), has_conflict)


def _already_present(
    hunks: list[Hunk], theirs: list[Edit], base: bytes, changed: bytes, onto: bytes
) -> set[Hunk]:
    """The hunks that `onto` has too, as when an editor saves an outdated buffer."""
    since_changed = line_edits(changed, onto)
    # Where lines repeat, a hunk can look both applicable and present. The closer text decides.
    is_closer_to_changed = _size(since_changed) < _size(theirs)
    only_in_onto = set(onto.splitlines()).difference(changed.splitlines())
    present = set()
    for hunk in hunks:
        collide = _touch if hunk.new.start == hunk.new.end else _overlap
        has_new_lines = not any(collide(hunk.new, edit) for edit in since_changed)
        lacks_old_lines = only_in_onto.isdisjoint(base[slice(*hunk.old)].splitlines())
        applies = not any(_touch(hunk.old, edit) for edit in theirs)
        if has_new_lines and lacks_old_lines and (is_closer_to_changed or not applies):
            present.add(hunk)
    return present


def _outside_deletions(edits: list[Edit], hunks: list[Hunk]) -> list[Edit]:
    for hunk in hunks:
        if hunk.new.start == hunk.new.end:
            edits = _without_deleted(edits, hunk.old)
    return edits


def _without_deleted(edits: list[Edit], deleted: Span) -> list[Edit]:
    """Drops the edits inside a deleted span, and trims the deletions that reach into it."""
    kept = []
    for edit in edits:
        if not _overlap(deleted, edit):
            kept.append(edit)
        elif not edit.text:
            before = Edit(edit.start, deleted.start, b"")
            after = Edit(deleted.end, edit.end, b"")
            kept += (part for part in (before, after) if part.start < part.end)
        elif edit.start < deleted.start or deleted.end < edit.end:
            kept.append(edit)
    return kept


def _nearby_groups(hunks: list[Hunk], base: bytes) -> list[list[Hunk]]:
    groups = [[hunk] for hunk in hunks[:1]]
    for previous, hunk in pairwise(hunks):
        if len(base[previous.old.end : hunk.old.start].splitlines()) < _NEAR_LINES:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return groups


def _joined(theirs: list[Edit], ours: list[Edit]) -> list[Edit]:
    """Where both sides insert lines at one place, theirs come first."""
    texts: dict[Span, bytes] = defaultdict(bytes)
    for edit in (*theirs, *ours):
        texts[Span(edit.start, edit.end)] += edit.text
    return [Edit(*span, text) for span, text in texts.items()]


def _size(edits: list[Edit]) -> int:
    return sum(edit.end - edit.start + len(edit.text) for edit in edits)


def _overlap(span: Span | Edit, edit: Edit) -> bool:
    return span.start < edit.end and edit.start < span.end


def _touch(span: Span | Edit, edit: Edit) -> bool:
    return span.start <= edit.end and edit.start <= span.end
