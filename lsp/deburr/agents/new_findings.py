"""Compares the findings before and after an agent's edits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from deburr.core.finding import Finding, Status
from deburr.core.source import words_in
from deburr.ledger.identity import identify
from deburr.ledger.ledger import read_decisions
from deburr.rules.registry import DETECTORS
from deburr.system.storage import read_if_there
from deburr.workspace.config import read_settings
from deburr.workspace.extraction import Content, decode, facts_of
from deburr.workspace.snapshot import Snapshot


class Edited(NamedTuple):
    path: str
    # Whether the tool call reveals the file's earlier text, and that text. None means no file.
    knows_earlier: bool = False
    earlier: bytes | None = None
    # The tool rewrote the whole file.
    is_whole: bool = False


class FileBefore(NamedTuple):
    """One file, before the agent's work."""

    findings: list[Finding]
    imported: list[str]


def single_file_snapshot(root: Path, path: str, text: bytes | None) -> Snapshot:
    return Snapshot.empty(root.name, read_settings(root)).changed({path: content_of(path, text)})


def imported_names(snapshot: Snapshot) -> dict[str, list[str]]:
    outlines = ((path, facts.outline) for path, facts in snapshot.facts.items())
    return {path: [found.name for found in outline.imports] for path, outline in outlines}


def new_in_file(root: Path, path: str, past: FileBefore, edited: set[str]) -> list[Finding]:
    """The new findings that the edited file shows by itself. The rest are reported at `Stop`."""
    module = PurePosixPath(path).stem
    others = [_words(read_if_there(root / other)) for other in edited - {path}]

    def is_sure(finding: Finding) -> bool:
        if finding.detector != "unused-import":
            return not DETECTORS[finding.detector].needs_graph
        # If the import is new, only files that the agent has edited can rely on it.
        needed = {module, *words_in(finding.symbol)}
        return finding.symbol not in past.imported and not any(needed <= some for some in others)

    found = shown(single_file_snapshot(root, path, read_if_there(root / path)))
    return undeclined(root, new_among(list(filter(is_sure, found)), past.findings))


def new_among(findings: Sequence[Finding], known: Sequence[Finding]) -> list[Finding]:
    """A finding that has only moved, even to another file, is not new."""
    named = identify(findings, known, lambda *_: False)
    ids = {finding.id for finding in known}
    left = {finding.id for finding in named}
    vanished = Counter(_code(old) for old in known if old.id not in left)
    introduced = []
    for finding in (finding for finding in named if finding.id not in ids):
        vanished[_code(finding)] -= 1
        if vanished[_code(finding)] < 0:
            introduced.append(finding)
    return introduced


def _code(finding: Finding) -> tuple[str, str, str]:
    return finding.detector, finding.symbol, finding.fingerprint


def undeclined(root: Path, findings: Iterable[Finding]) -> list[Finding]:
    """Drops the findings with a `wontfix` decision. The agent's own ignore comments don't count."""
    declined = {(d.detector, d.path, d.symbol) for d in read_decisions(root).wontfix}
    return [finding for finding in findings if finding.subject not in declined]


def shown(snapshot: Snapshot) -> list[Finding]:
    found = (f for f in snapshot.findings if f.shown and f.status is not Status.STALE)
    return [replace(finding, narrative=None, related=()) for finding in found]


def content_of(path: str, text: bytes | None) -> Content | None:
    if text is None:
        return None
    source = decode(path, text)[0]
    return Content(source, facts_of(path, source))


def _words(text: bytes | None) -> frozenset[str]:
    return words_in((text or b"").decode(errors="replace"))
