"""Brings one linter's last run up to date with the saved files."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from deburr.core.facts import FileFacts
from deburr.core.linters import FILES, Linter
from deburr.core.source import Source
from deburr.core.stop import Stop
from deburr.ledger.marks import short_hash
from deburr.linters.command import lint_files
from deburr.linters.diagnostics import diagnostics_of, suppressed_in
from deburr.linters.records import LinterDiagnostic, LinterRun, digest_of
from deburr.linters.sarif import SarifLog, SarifResult
from deburr.workspace.config import globs
from deburr.workspace.listing import ignored_among
from deburr.workspace.snapshot import Snapshot

_CONFIG = re.compile(
    r"\.[\w-]*(?:rc|ignore|config|flake8|tidy)(?:\.\w+)?|\..*\.(?:ya?ml|json)"
    r"|.*(?:\.config\.\w+|config\.json|\.(?:toml|cfg|ini))|package\.json"
)
_NO_FILES = "has no files to check: `files` matches no file that deburr reads"


class Rerun:
    def __init__(self, root: Path, snapshot: Snapshot, linter: Linter, last: LinterRun) -> None:
        self._root = root
        self._snapshot = snapshot
        self._linter = linter
        self._last = last
        self._wanted = globs(linter.files or ["*"])
        paths = sorted(self._wanted.match_files(snapshot.sources))
        self._digests = {path: snapshot.sources[path].digest for path in paths}
        self._changed = [path for path in paths if self._digests[path] != last.digests.get(path)]
        self._setup = _setup(root, snapshot, linter)

    def run(self, stop: Stop | None, *, changed_only: bool) -> LinterRun:
        last = self._last
        paths = list(self._digests)
        if FILES in self._linter.command and not paths:
            return replace(last, problem=_NO_FILES)
        if changed_only and not last.problem and last.setup == self._setup:
            if not self._changed and all((self._root / p).exists() for p in last.diagnostics):
                return last
            paths = self._changed if FILES in self._linter.command else paths
        try:
            return self._after(lint_files(self._root, self._linter, paths, stop), set(paths))
        except ValueError as error:
            # The earlier results are kept, to tell later what was fixed and what was suppressed.
            return replace(last, problem=str(error))

    def _after(self, log: SarifLog, checked: set[str]) -> LinterRun:
        last, sources = self._last, self._snapshot.sources
        results: dict[str, list[SarifResult]] = defaultdict(list)
        for result in log.results:
            results[result.path].append(result)
        kept = (self._digests.keys() - checked) & last.diagnostics.keys()
        diagnostics = {path: last.diagnostics[path] for path in kept}
        for path in self._counted(results.keys() - log.unread):
            facts = self._snapshot.facts.get(path, FileFacts())
            diagnostics[path] = diagnostics_of(results[path], self._text(path), facts)
        others = (diagnostics.keys() | last.digests.keys()) - sources.keys()
        digests = {path: digest_of(sources, path) for path in self._counted(others)}
        suppressed = {
            path: found
            for path in self._digests.keys() & (last.diagnostics.keys() | last.suppressed.keys())
            if (found := self._suppressed(path, diagnostics.get(path, ())))
        }
        rules = {result.rule: (result.about, result.link) for result in log.results}
        broken = (path for path in checked if self._snapshot.facts[path].problem)
        unread = (last.unread - checked).union(log.unread, broken)
        digests |= self._digests
        return LinterRun(
            self._setup, "", digests, unread, diagnostics, suppressed, last.rules | rules
        )

    def _counted(self, paths: set[str]) -> list[str]:
        unknown = self._wanted.match_files(paths - self._snapshot.sources.keys())
        others = {file: path for path in unknown if (file := self._root / path).is_file()}
        ignored = ignored_among(self._root, others)
        listed = (path for file, path in others.items() if file not in ignored)
        return sorted([*(paths & self._digests.keys()), *listed])

    def _text(self, path: str) -> Source:
        """The snapshot keeps no text of most files that are not source code."""
        source = self._snapshot.sources.get(path)
        if source and source.data:
            return source
        with suppress(OSError):
            return Source((self._root / path).read_bytes().decode("utf-8-sig", "replace").encode())
        return Source(b"")

    def _suppressed(
        self, path: str, now: tuple[LinterDiagnostic, ...]
    ) -> frozenset[tuple[str, str]]:
        last = self._last
        source = self._snapshot.sources[path]
        standing = {(found.rule, found.fingerprint) for found in now}
        gone = {(f.rule, f.fingerprint) for f in last.diagnostics.get(path, ())} - standing
        earlier = last.suppressed.get(path, frozenset()) - standing
        loosened = last.setup != self._setup or not self._changed
        fresh = suppressed_in(source, gone, loosened=loosened) if gone else frozenset()
        return fresh | (suppressed_in(source, earlier, loosened=True) if earlier else earlier)


def _setup(root: Path, snapshot: Snapshot, linter: Linter) -> str:
    stamps: list[object] = [linter.command, linter.files]
    names = {*snapshot.sources, *(entry.name for entry in root.iterdir())}
    for path in sorted(name for name in names if _CONFIG.fullmatch(name.rpartition("/")[2])):
        with suppress(OSError):
            stamps.append((path, (root / path).read_bytes()))
    return short_hash(*stamps)
