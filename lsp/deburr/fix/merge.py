"""The one three-way merge, used to roll back, undo, rebase and commit a fix.

It is built on difflib. `git merge-file` would not do: rollback must work without git, and it can't
keep the hunks of one change together or merge edits on adjacent lines.
"""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from deburr.core.span import Edit, Span, apply_edits
from deburr.fix.diff import Hunk, hunks_between, line_edits

# Hunks with fewer lines than this between them are applied together or not at all.
_NEAR_LINES = 2


class Merge(NamedTuple):
    # It has no conflict markers: where the two sides conflict, it keeps the lines of `onto`.
    text: bytes
    has_conflict: bool


def merge(
    base: bytes,
    changed: bytes,
    onto: bytes,
    *,
    allow_adjacent: bool = False,
    deletions_win: bool = False,
) -> Merge:
    """Applies the change from `base` to `changed` to `onto`, which is another edit of `base`.

    Edits on neighbouring lines conflict, unless `allow_adjacent` is set. With `deletions_win`,
    lines that the change deletes go even if `onto` has edited them.
    """
    if onto in (base, changed):
        return Merge(changed, has_conflict=False)
    hunks = hunks_between(base, changed)
    theirs = line_edits(base, onto)
    since_changed = line_edits(changed, onto)
    present = _already_present(hunks, since_changed, base, changed, onto)
    # Where lines repeat, a hunk can look both applicable and present. The closer text decides.
    is_closer_to_changed = _size(since_changed) < _size(theirs)
    if deletions_win:
        for hunk in hunks:
            if hunk.new.start == hunk.new.end:
                theirs = _without_deleted(theirs, hunk.old)
    collide = _overlap if allow_adjacent else _touch
    ours: list[Edit] = []
    has_conflict = False
    for group in _nearby_groups(hunks, base):
        edits = []
        for hunk in group:
            edit = Edit(*hunk.old, changed[slice(*hunk.new)])
            applies = not any(collide(hunk.old, other) for other in theirs)
            if edit in theirs or (hunk in present and (is_closer_to_changed or not applies)):
                continue
            if not applies:
                has_conflict = True
                break
            edits.append(edit)
        else:
            ours += edits
    return Merge(apply_edits(base, _joined(theirs, ours)), has_conflict)


def _already_present(
    hunks: list[Hunk], since_changed: list[Edit], base: bytes, changed: bytes, onto: bytes
) -> set[Hunk]:
    """The hunks that `onto` has too, as when an editor saves an outdated buffer."""
    only_in_onto = set(onto.splitlines()).difference(changed.splitlines())
    present = set()
    for hunk in hunks:
        collide = _touch if hunk.new.start == hunk.new.end else _overlap
        has_new_lines = not any(collide(hunk.new, edit) for edit in since_changed)
        lacks_old_lines = only_in_onto.isdisjoint(base[slice(*hunk.old)].splitlines())
        if has_new_lines and lacks_old_lines:
            present.add(hunk)
    return present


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


def _overlap(span: Span, edit: Edit) -> bool:
    return span.start < edit.end and edit.start < span.end


def _touch(span: Span, edit: Edit) -> bool:
    return span.start <= edit.end and edit.start <= span.end
