"""Combines a run's mechanical edits into one commit for each kind.

The edits keep their order, so each commit is a state that the code was in. An edit of a kind that
already has its commit follows from the edits just before it, and goes with those.
"""

from collections.abc import Iterator, Mapping, Sequence, Set

from deburr.core.verdict import Verifier
from deburr.goal.edits import joined
from deburr.goal.git.commits import Commit
from deburr.goal.git.messages import message_for_kind


def grouped(parts: Mapping[int, Commit]) -> Iterator[list[int]]:
    """The numbers of the parts of each commit."""
    group: list[int] = []
    kinds: set[str] = set()
    texts: dict[str, bytes | None] = {}
    for number, part in parts.items():
        # Otherwise the user has edited a file in between, and that edit must stay out.
        follows = all(texts.get(path, old) == old for path, (old, _) in part.changes.items())
        if group and not (follows and _goes_with(part, parts[group[0]], kinds)):
            yield group
            group, texts = [], {}
        group.append(number)
        kinds.update(filter(None, [part.kind]))
        texts.update((path, new) for path, (_, new) in part.changes.items())
    if group:
        yield group


def _goes_with(part: Commit, first: Commit, kinds: Set[str]) -> bool:
    """A subject must not hide the removal of a file."""
    removes_files = any(new is None for _, new in part.changes.values())
    follows_from_it = part.kind in kinds and not removes_files
    return bool(first.kind) and (part.kind == first.kind or follows_from_it)


def combined(parts: Sequence[Commit]) -> Commit:
    if not parts[0].kind:
        return parts[0]
    changes = joined(part.changes for part in parts)
    findings = tuple(finding for part in parts for finding in part.findings)
    used = {verifier for part in parts for verifier in part.verified_by}
    if not all(Verifier.CHECKS in part.verified_by for part in parts):
        used.discard(Verifier.CHECKS)
    removed_files = sorted(path for path, (_, new) in changes.items() if new is None)
    message = message_for_kind(findings, removed_files, [one for one in Verifier if one in used])
    removed = tuple({name for part in parts for name in part.removed})
    return Commit(message, changes, removed, findings)
