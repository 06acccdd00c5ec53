"""Tracks which findings an agent introduces during its turn."""

import time
from collections.abc import Sequence
from pathlib import Path

from deburr.agents.new_findings import (
    Edited,
    FileBefore,
    content_of,
    imported_names,
    new_among,
    new_in_file,
    shown,
    single_file_snapshot,
    undeclined,
)
from deburr.agents.session import AgentSession
from deburr.core.errors import DeburrError
from deburr.core.finding import Finding, Status
from deburr.core.source import content_hash
from deburr.languages.registry import language_of
from deburr.ledger.ledger import read_state
from deburr.workspace.config import read_settings
from deburr.workspace.discovery import Stamp, discover
from deburr.workspace.disk import Disk
from deburr.workspace.extraction import Content
from deburr.workspace.listing import is_ignored
from deburr.workspace.snapshot import Snapshot

MOST_BLOCKS = 3
# With more source than this, a whole scan after each edit would keep the agent waiting.
LARGE_BYTES = 8_000_000


def begin_turn(root: Path, session: AgentSession) -> None:
    """Attributes everything that changed since the agent's last turn to the user."""
    # An interrupted turn has edits that no whole scan has seen.
    if session.edited or session.used_shell:
        _scan(root, session)
    stamps = discover(root)
    began = time.time_ns()
    if _digest(stamps) != session.scanned:
        snapshot = Disk(root, read_settings(root)).refresh()
        _inherit(session, snapshot)
        session.inherited = new_among(shown(snapshot), session.owed)
        session.owed = new_among(shown(snapshot), session.inherited)
        session.scanned = _digest(stamps)
    session.began_ns = began
    session.edited = set()
    session.used_shell = False
    session.blocks = 0
    session.is_large = _is_large(stamps)


def after_edit(root: Path, session: AgentSession, edit: Edited) -> list[Finding]:
    """The new findings that have not been reported to the agent yet."""
    if is_ignored(root, root / edit.path):
        return []
    if session.inherited is None and edit.knows_earlier and edit.path not in session.edited:
        session.originals[edit.path] = edit.earlier
    session.edited.add(edit.path)
    if session.is_large is None:
        session.is_large = _is_large(discover(root))
    if not session.is_large or (session.inherited is None and not edit.knows_earlier):
        found = _scan(root, session, [edit.path] if edit.is_whole else [])
    else:
        past = _past_of(root, session, edit.path)
        found = new_in_file(root, edit.path, past, session.edited) if past else []
    introduced = [finding for finding in found if finding.id not in session.told]
    session.told.update(finding.id for finding in introduced)
    return introduced


def _past_of(root: Path, session: AgentSession, path: str) -> FileBefore | None:
    """None if the file could not be analysed then."""
    if session.inherited is not None:
        findings = [finding for finding in session.inherited if finding.file == path]
        return (
            None
            if path in session.unparsed
            else FileBefore(findings, session.imported.get(path, []))
        )
    before = single_file_snapshot(root, path, session.originals[path])
    if any(facts.problem for facts in before.facts.values()):
        return None
    return FileBefore(shown(before), imported_names(before).get(path, []))


def at_stop(root: Path, session: AgentSession) -> tuple[list[Finding], bool]:
    """The agent's unfixed findings, and whether they should keep it from stopping."""
    owed = _scan(root, session)
    if owed and session.blocks < MOST_BLOCKS:
        session.blocks += 1
        return owed, True
    session.inherited = [*(session.inherited or []), *owed]
    session.owed = []
    session.blocks = 0
    session.told = set()
    session.edited = set()
    session.used_shell = False
    return owed, False


def _scan(root: Path, session: AgentSession, written: Sequence[str] = ()) -> list[Finding]:
    stamps = discover(root)
    if _digest(stamps) == session.scanned:
        return undeclined(root, session.owed)
    snapshot = Disk(root, read_settings(root)).refresh()
    if session.inherited is None:
        _inherit_late(root, session, snapshot, written)
    introduced = new_among(shown(snapshot), session.inherited or [])
    introduced = [finding for finding in introduced if finding.file not in session.unparsed]
    if session.edited and not session.used_shell:
        # A file that changed, and not by one of the agent's tools, was saved by someone else.
        changed = {
            path for path, stamp in stamps.items() if stamp.changed_ns > session.began_ns > 0
        }
        theirs = changed - session.edited - {finding.file for finding in session.owed}
        session.inherited = [
            *(session.inherited or []),
            *(f for f in introduced if f.file in theirs),
        ]
        introduced = [finding for finding in introduced if finding.file not in theirs]
    # A syntax error hides findings without fixing them.
    hidden = [f for f in session.owed if f.file in stamps and snapshot.facts[f.file].problem]
    session.owed = introduced + hidden
    session.scanned = _digest(stamps)
    return undeclined(root, session.owed)


def _inherit(session: AgentSession, snapshot: Snapshot) -> None:
    session.inherited = shown(snapshot)
    session.originals = {}
    session.unparsed = [path for path, facts in snapshot.facts.items() if facts.problem]
    session.imported = imported_names(snapshot)


def _inherit_late(
    root: Path, session: AgentSession, snapshot: Snapshot, written: Sequence[str]
) -> None:
    """If no hook ran before the turn, rebuilds that state from tool calls, the ledger or git."""
    changes = {path: content_of(path, text) for path, text in session.originals.items()}
    state = root / ".deburr/state.json"
    by_ledger = not changes and state.is_file()
    if not changes and not by_ledger:
        changes = _since_last_commit(root, snapshot, session.edited, written)
    _inherit(session, snapshot.changed(changes))
    session.began_ns = time.time_ns()
    if by_ledger:
        known = (entry.finding for entry in read_state(root).entries)
        session.inherited = [finding for finding in known if finding.status is not Status.RESOLVED]


def _since_last_commit(
    root: Path, snapshot: Snapshot, edited: set[str], written: Sequence[str]
) -> dict[str, Content | None]:
    """Outside git, only a file that was written whole is known to be the agent's."""
    from deburr.workspace.baseline import read_baseline

    try:
        changes = read_baseline(root, "HEAD", snapshot).changes
    except DeburrError:
        return dict.fromkeys(written)
    return {path: old for path, old in changes.items() if path in (edited or changes)}


def _digest(stamps: dict[str, Stamp]) -> str:
    return content_hash(repr(stamps).encode())


def _is_large(stamps: dict[str, Stamp]) -> bool:
    return sum(stamp.size for path, stamp in stamps.items() if language_of(path)) > LARGE_BYTES
