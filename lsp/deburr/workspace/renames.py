"""Follows the ledger's files, and the functions in them, to where they are now."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from zlib import crc32

from msgspec.structs import replace

from deburr.core.facts import label
from deburr.core.finding import Finding
from deburr.core.source import split_words, words_in
from deburr.core.span import Span
from deburr.core.zone import Zone
from deburr.languages.registry import language_of
from deburr.ledger.marks import hashes_of, unpacked
from deburr.ledger.moves import file_sketch, find_moves, moved_to
from deburr.ledger.state import Entry, FileTrace, State
from deburr.workspace.snapshot import Snapshot

_SAME_CODE = 0.75


class RenameTracker:
    def __init__(self, root: Path, snapshot: Snapshot, state: State) -> None:
        self._root = root
        self._snapshot = snapshot
        self._earlier = state
        texts = ((path, source.data) for path, source in sorted(snapshot.sources.items()))
        self.checksums = {path: crc32(data) for path, data in texts if data}
        self._defined: dict[str, set[str]] = {}
        self.state = state.after_moves(self._moves())

    @property
    def nothing_changed(self) -> bool:
        return self.checksums == self._earlier.checksums

    def exists(self, path: str) -> bool:
        return path in self._snapshot.sources or (self._root / path).exists()

    def holds(self, path: str, symbol: str) -> bool:
        """Whether the file may still define this name or, given none, is still there."""
        facts = self._snapshot.facts.get(path)
        if facts is None or facts.problem or not symbol:
            return self.exists(path)
        if path not in self._defined:
            self._defined[path] = {label(name) for name, _ in self._definitions(path)}
        return symbol in self._defined[path]

    def _moves(self) -> dict[str, str]:
        state, sources = self._earlier, self._snapshot.sources
        # A file that the ledger has entries for is coming back, not moving.
        new = self.checksums.keys() - state.checksums.keys() - state.traces.keys()
        gone = {p: t.sketch for p, t in state.traces.items() if p not in sources}
        gone = {path: sketch for path, sketch in gone.items() if not self.exists(path)}
        arrived = (
            {path: sources[path].data for path in new} | self._ignored_and_used() if gone else {}
        )
        return find_moves(gone, {path: file_sketch(text) for path, text in arrived.items()})

    def _ignored_and_used(self) -> dict[str, bytes]:
        """The source files that git ignores, whose names the workspace's code imports."""
        snapshot = self._snapshot
        imports = (one for file in snapshot.graph.modules.values() for one in file.outline.imports)
        names = words_in(" ".join(f"{one.module} {one.member}" for one in imports))
        texts = snapshot.repository.texts
        unlisted = (p for p in texts if language_of(p) and p not in snapshot.sources)
        return {path: texts[path].data for path in unlisted if Path(path).stem in names}

    @cached_property
    def former_zones(self) -> dict[str, Zone]:
        """The earlier zones of the files that have just moved to another zone."""
        snapshot = self._snapshot
        return {
            path: trace.zone
            for path, trace in self.state.traces.items()
            if path not in self._earlier.traces and trace.zone is not snapshot.zone(path)
        }

    def traces(self, entries: Iterable[Entry]) -> dict[str, FileTrace]:
        known, snapshot = self.state.traces, self._snapshot
        traces = {}
        for path in sorted({entry.finding.file for entry in entries}):
            trace = known.get(path)
            if path in self.checksums:
                same = trace and self.checksums[path] == self._earlier.checksums.get(path)
                sketch = (
                    trace.sketch if trace and same else file_sketch(snapshot.sources[path].data)
                )
                trace = FileTrace(snapshot.zone(path), sketch)
            if trace:
                traces[path] = trace
        return traces

    @cached_property
    def _arrivals(self) -> dict[str, list[tuple[str, Span]]]:
        """By name, what is defined in the files that have changed since the last scan."""
        places: dict[str, list[tuple[str, Span]]] = {}
        if not self._earlier.checksums:
            return places
        for path, checksum in self.checksums.items():
            if checksum != self._earlier.checksums.get(path):
                for symbol, span in self._definitions(path):
                    places.setdefault(label(symbol), []).append((path, span))
        return places

    def _definitions(self, path: str) -> set[tuple[str, Span]]:
        facts = self._snapshot.facts[path]
        named = zip(facts.outline.definitions, facts.definition_places, strict=True)
        return {(definition.symbol, place.whole) for definition, place in named} | {
            (function.symbol, function.place.whole) for function in facts.functions
        }

    def elsewhere(self, finding: Finding) -> list[Finding]:
        """The finding in each file that its function or class may just have been moved to."""
        name = finding.marks.scope or finding.symbol
        sketch = unpacked(finding.marks.sketch)
        places = sorted(self._arrivals.get(name, ()))
        if not sketch or not places or self.holds(finding.file, name):
            return []
        found = []
        for path, span in places:
            source = self._snapshot.sources[path]
            shared = sketch & hashes_of(split_words(source.data[slice(*span)]))
            if len(shared) >= _SAME_CODE * len(sketch):
                line, column = source.locate(span.start)
                moved = replace(moved_to(finding, path), line=line, column=column, related=())
                found.append(replace(moved, end_line=line, end_column=column))
        return found
