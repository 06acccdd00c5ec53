"""Tells a finding that was fixed from one that is only hidden from the scan."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from deburr.core.finding import Finding
from deburr.core.linters import is_linted
from deburr.core.settings import Override, Settings
from deburr.core.source import split_words
from deburr.core.zone import Zone
from deburr.languages.common.pragmas import without_waivers
from deburr.ledger.configs import config_key
from deburr.ledger.decisions import Cause
from deburr.ledger.identity import hiding_in, identify
from deburr.ledger.reviews import Reviews
from deburr.ledger.rules import REVIEW, rule_of
from deburr.ledger.state import Entry
from deburr.rules.registry import DETECTORS
from deburr.workspace.extraction import facts_of
from deburr.workspace.renames import RenameTracker
from deburr.workspace.snapshot import Snapshot

_CAUSES_FROM_RESCAN = {Cause.CONFIG.name, Cause.MOVED.name, Cause.PRAGMA.name}
_CLUTTER = "clutter"
_GLOB_CHARACTER = re.compile(r"[*?\[\]{}\\]")


class Recheck:
    def __init__(self, snapshot: Snapshot, renames: RenameTracker, reviews: Reviews) -> None:
        self._snapshot, self._renames = snapshot, renames
        self._notes = {note.finding.id: note for note in reviews.notes}
        # Configs are added here that give moved files their former zones.
        self.configs = dict(renames.state.configs)

    def zone(self, path: str) -> Zone:
        return self._snapshot.zone(path)

    def unconfirmed(self, entries: Sequence[Entry]) -> dict[str, Entry]:
        """Of the entries whose findings are gone: those that were not fixed, with the cause."""
        stale: dict[str, Entry] = {}
        for check in (
            self._no_longer_scanned,
            self._unchanged,
            self._under_old_config,
            self._without_pragmas,
        ):
            rest = [entry for entry in entries if entry.finding.id not in stale]
            stale |= {entry.finding.id: entry for entry in check(rest)}
        return stale

    def _no_longer_scanned(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            for finding in (*self._renames.elsewhere(entry.finding), entry.finding):
                if cause := self._why_not_scanned(finding):
                    yield replace(entry, finding=finding, cause=cause.name)
                    break

    def _why_not_scanned(self, finding: Finding) -> Cause | None:
        snapshot, path, detector = self._snapshot, finding.file, rule_of(finding.detector)
        if not self._renames.exists(path):
            return None
        if detector.name in snapshot.resolved_config.for_file(path).disable:
            return Cause.DISABLED
        # Adding clutter to `.gitignore` is a valid fix.
        if finding.category == _CLUTTER:
            return Cause.ZONE if snapshot.zone(path) is Zone.EXCLUDED else None
        if snapshot.zone(path) not in detector.zones:
            return Cause.ZONE
        if is_linted(finding):
            return None if snapshot.lint.confirms(finding, snapshot.sources) else Cause.LINTER
        return self._why_not_detected(finding) if path in snapshot.sources else Cause.OUTSIDE

    def _why_not_detected(self, finding: Finding) -> Cause | None:
        snapshot, path = self._snapshot, finding.file
        source, facts = snapshot.sources[path], snapshot.facts[path]
        name = finding.symbol.rpartition(".")[2].encode(errors="replace")
        unparsed = (split_words(source.data[start:end]) for start, end in facts.unparsed)
        if facts.problem or any(name in words for words in unparsed):
            return Cause.UNREADABLE
        if finding.detector == REVIEW:
            note = self._notes.get(finding.id)
            return None if note and note.is_mended_in(source, facts) else Cause.EDITED
        if finding.detector not in DETECTORS:
            return Cause.DISABLED
        crashed = path in snapshot.detections and snapshot.detections[path].crashed
        return Cause.CRASHED if crashed and finding.detector in crashed else None

    def _unchanged(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """The checks below rescan, which is slow. If nothing changed, their last answer holds."""
        if self._renames.nothing_changed:
            yield from (entry for entry in entries if entry.cause in _CAUSES_FROM_RESCAN)

    def _under_old_config(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """The findings that the code would still have under its former config and zones."""
        groups: dict[str, list[Entry]] = {}
        for entry in entries:
            if entry.config in self.configs and entry.finding.file in self._snapshot.sources:
                groups.setdefault(entry.config, []).append(entry)
        for key, group in groups.items():
            settings = self._with_former_zones(self.configs[key])
            if settings == self._snapshot.settings:
                continue
            self.configs[new_key := config_key(settings)] = settings
            just_moved = self.configs[key] == self._snapshot.settings
            known = [entry.finding for entry in group]
            found = self._only_in(self._snapshot.under(settings), known)
            ids = {finding.id for finding in identify(found, known, lambda *_: True)}
            for entry in (entry for entry in group if entry.finding.id in ids):
                moved = just_moved or entry.cause == Cause.MOVED.name
                cause = Cause.MOVED if moved else Cause.CONFIG
                yield replace(entry, config=new_key, cause=cause.name)

    def _with_former_zones(self, settings: Settings) -> Settings:
        globs = tuple(
            "/" + _GLOB_CHARACTER.sub("?", path)
            for path, zone in sorted(self._renames.former_zones.items())
            if zone is Zone.PRODUCTION
        )
        if not globs:
            return settings
        override = Override(paths=globs, zones={Zone.PRODUCTION: globs})
        return replace(settings, overrides=(*settings.overrides, override))

    def _without_pragmas(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        snapshot, changes = self._snapshot, {}
        for path in {e.finding.file for e in entries if e.finding.detector in DETECTORS}:
            old = snapshot.contents.get(path)
            if old and (data := without_waivers(old.source.data)) != old.source.data:
                source = replace_fields(old.source, data=data)
                changes[path] = old._replace(source=source, facts=facts_of(path, source))
        known = [entry.finding for entry in entries if entry.finding.file in changes]
        ids = hiding_in(self._only_in(snapshot.changed(changes), known), known)
        yield from (replace(e, cause=Cause.PRAGMA.name) for e in entries if e.finding.id in ids)

    def _only_in(self, other: Snapshot, known: Sequence[Finding]) -> list[Finding]:
        """The findings in these files that the other snapshot shows, and this one does not."""
        paths = sorted({finding.file for finding in known})
        current = {
            (f.subject, f.line) for p in paths for f in self._snapshot.findings_in(p) if f.shown
        }
        found = (finding for path in paths for finding in other.detect(path).findings)
        return [f for f in found if f.shown and (f.subject, f.line) not in current]
