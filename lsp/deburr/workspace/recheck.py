"""Tells a finding that was fixed from one that the scan can no longer see."""

from collections.abc import Mapping
from pathlib import Path

from deburr.detectors.registry import DETECTORS
from deburr.ledger.state import Entry
from deburr.schema.settings import Settings
from deburr.workspace.snapshot import Snapshot


class Recheck:
    def __init__(self, root: Path, snapshot: Snapshot, configs: Mapping[str, Settings]) -> None:
        self._root, self._snapshot = root, snapshot
        self._other_configs = {key: old for key, old in configs.items() if old != snapshot.settings}
        self._snapshots: dict[str, Snapshot] = {}
        self._subjects: dict[tuple[str, str], set[tuple[str, str, str]]] = {}

    def unconfirmed(self, entry: Entry) -> bool:
        """Whether the scan could have missed the finding although it is still there."""
        snapshot, finding = self._snapshot, entry.finding
        path, detector = finding.file, DETECTORS.get(finding.detector)
        if path not in snapshot.detections:
            return (self._root / path).exists()
        if (
            detector is None
            or detector.name in snapshot.rulebook.for_file(path).disable
            or detector.name in snapshot.detections[path].crashed
            or snapshot.zone(path) not in detector.zones
            or snapshot.facts[path].problem
        ):
            return True
        changed = entry.config in self._other_configs
        return changed and finding.subject in self._seen_under(entry.config, path)

    def _seen_under(self, config: str, path: str) -> set[tuple[str, str, str]]:
        """What a scan of today's code would show of this file, had the config stayed as it was."""
        if config not in self._snapshots:
            self._snapshots[config] = self._snapshot.under(self._other_configs[config])
        if (config, path) not in self._subjects:
            findings = self._snapshots[config].detect(path).findings
            self._subjects[config, path] = {found.subject for found in findings if found.shown}
        return self._subjects[config, path]
