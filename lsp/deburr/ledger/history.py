"""`score-snapshot-*.json`: the score each time that it changed, thinned as it ages."""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct

from deburr.system.records import DamagedError, RecordFile, Stored

_NAME = "score-snapshot-%Y%m%dT%H%M%S.%fZ.json"
_RECENT = 20
# Up to this age, the last snapshot of each such period stays.
_PERIODS = (
    (timedelta(days=2), "%Y-%m-%d %H"),
    (timedelta(days=60), "%Y-%m-%d"),
    (timedelta(days=730), "%G week %V"),
    (timedelta.max, "%Y-%m"),
)
_log = logging.getLogger(__name__)


class StoredPair(Struct, frozen=True):
    lenient: float
    strict: float


class Totals(Struct, frozen=True):
    score: StoredPair
    debt: StoredPair
    open: int
    live_lines: int


class ScorePoint(Stored, kw_only=True):
    time: datetime
    totals: Totals


def _files(folder: Path) -> dict[Path, datetime]:
    """Oldest first."""
    files = {}
    for path in sorted(folder.glob("score-snapshot-*Z.json")):
        try:
            files[path] = datetime.fromisoformat(path.stem.rpartition("-")[2])
        except ValueError:
            _log.debug("%s is not a snapshot", path.name)
    return files


def _read(paths: Iterable[Path]) -> list[ScorePoint]:
    points = []
    for path in paths:
        try:
            points.append(RecordFile(path, ScorePoint).read())
        except DamagedError as error:
            _log.debug("%s was skipped: %s", path.name, error)
    return [point for point in points if point]


def read_history(root: Path) -> list[ScorePoint]:
    """Oldest first."""
    return _read(_files(root / ".deburr"))


def record(folder: Path, totals: Totals, now: datetime | None = None) -> None:
    """The caller holds the run lock."""
    files = _files(folder)
    for last in _read(list(files)[-1:]):
        if (last.totals.score, last.totals.debt) == (totals.score, totals.debt):
            return
    # A clock that was set back must not put the newest snapshot among the old ones.
    now = max([now or datetime.now(UTC), *(at + timedelta.resolution for at in files.values())])
    path = folder / now.strftime(_NAME)
    RecordFile(path, ScorePoint).write(ScorePoint(time=now, totals=totals))
    _thin(files | {path: now}, now)


def _thin(files: dict[Path, datetime], now: datetime) -> None:
    """Deletes old snapshots. The very first is kept as the reference for all progress."""
    last_of_period = {
        at.strftime(next(period for age, period in _PERIODS if now - at <= age)): path
        for path, at in files.items()
    }
    for path in set(list(files)[1:-_RECENT]) - set(last_of_period.values()):
        path.unlink(missing_ok=True)
