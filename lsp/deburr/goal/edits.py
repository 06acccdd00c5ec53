"""An edit as each file's bytes before and after, as used by the journal, hooks and commits."""

from collections import Counter
from collections.abc import Iterable, Mapping

from deburr.core.source import content_hash
from deburr.fix.diff import diff
from deburr.fix.journal.steps import Texts
from deburr.fix.proposals import Proposal
from deburr.languages.manifest_edits import LOCKFILE_NAMES
from deburr.workspace.excerpts import redacted_file
from deburr.workspace.extraction import decode
from deburr.workspace.snapshot import Snapshot

Changes = dict[str, Texts]


def changes_of(proposal: Proposal) -> Changes:
    sources = proposal.before.sources
    new = {path: text.encoded() for path, text in proposal.texts.items()}
    changes: Changes = {
        path: (sources[path].encoded() if path in sources else None, new.get(path))
        for path in (*proposal.texts, *proposal.deleted)
    }
    return changes | dict(proposal.lockfiles)


def joined(steps: Iterable[Mapping[str, Texts]]) -> Changes:
    """Combines steps: each file's bytes before its first step and after its last."""
    whole: Changes = {}
    for step in steps:
        for path, (old, new) in step.items():
            whole[path] = whole.get(path, (old, new))[0], new
    return {path: (old, new) for path, (old, new) in whole.items() if old != new}


def lines_changed(changes: Mapping[str, Texts]) -> tuple[int, int]:
    """How many were removed and added, outside lockfiles."""
    removed = added = 0
    for path, texts in changes.items():
        if path.rpartition("/")[2] not in LOCKFILE_NAMES:
            old, new = (Counter((text or b"").splitlines()) for text in texts)
            removed, added = removed + (old - new).total(), added + (new - old).total()
    return removed, added


def line_hash(line: bytes) -> str:
    return content_hash(line.strip())[:8]


def diff_of(changes: Mapping[str, Texts]) -> str:
    return "".join(
        diff(path, *(decode(path, data or b"")[0].data for data in texts))
        for path, texts in changes.items()
    )


def shown_diff(changes: Mapping[str, Texts]) -> str:
    """The diff with secrets masked, including in the context lines."""
    return "".join(
        diff(path, *(redacted_file(path, data or b"").encode() for data in texts))
        for path, texts in changes.items()
    )


def state_of(snapshot: Snapshot) -> str:
    digests = sorted(f"{path}\0{source.digest}" for path, source in snapshot.sources.items())
    return content_hash("\0".join(digests).encode())
