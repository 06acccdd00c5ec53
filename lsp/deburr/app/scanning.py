"""A scan of the saved files, and decisions about what it finds."""

import logging
from pathlib import Path

from filelock import FileLock

from deburr.fixing.journal import recover
from deburr.ledger.ledger import read_decisions, read_ledger, write_ledger
from deburr.ledger.storage import data_folder, save
from deburr.schema.errors import DeburrError
from deburr.schema.finding import Finding, Status
from deburr.workspace.config import read_settings
from deburr.workspace.disk import Disk
from deburr.workspace.locks import run_lock
from deburr.workspace.report import Report, make_report

_log = logging.getLogger(__name__)


def open_disk(root: Path, *, use_cache: bool = True) -> Disk:
    return Disk(root, read_settings(root), use_cache=use_cache)


def scan(disk: Disk) -> Report:
    """Updates the ledger too, unless a run is writing: what it sees then may be rolled back."""
    root = disk.root
    # The slow part comes before the lock, which would keep a goal from starting.
    snapshot = disk.refresh()
    try:
        with run_lock(root) as locked:
            if locked:
                recover(root)
                report = make_report(root, disk.refresh(), read_ledger(root))
                write_ledger(root, report.ledger)
                return report
    except OSError as error:
        _log.warning("the ledger was not updated: %s", error)
    return make_report(root, snapshot, read_ledger(root))


def decline(disk: Disk, finding_id: str, reason: str) -> Finding:
    if not reason.strip():
        raise DeburrError("a decision needs a reason")
    found = [f for f in scan(disk).findings if f.id == finding_id and f.status != Status.RESOLVED]
    if not found:
        raise DeburrError(f"no finding has the id {finding_id}; `deburr scan` lists them")
    folder = data_folder(disk.root)
    with FileLock(folder / "decisions.lock"):
        save(folder / "decisions.json", read_decisions(disk.root).declining(found[0], reason))
    scan(disk)
    return found[0]
