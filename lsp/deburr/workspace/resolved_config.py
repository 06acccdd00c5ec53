"""What the config says of each file: its top level, then its language's table, then overrides."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import asdict, replace

from deburr.core.settings import Convention, Rules, Scope, Settings
from deburr.core.zone import Zone
from deburr.languages.frameworks import file_globs
from deburr.languages.registry import language_of
from deburr.workspace.config import globs

_GLOB = re.compile(r"[*?\[{]|/$")
_PUBLIC_METHODS = ("[!_]*.[!_]*",)


class ResolvedConfig:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._excluded = globs(settings.exclude)
        self._tables: list[Rules] = [settings, *settings.languages.values(), *settings.overrides]
        self.sets_zones = any(table.zones for table in self._tables)

    def for_file(self, path: str) -> Settings:
        """The settings, with the thresholds, tiers and disabled detectors of this file."""
        settings = self.settings
        for scope in self._scopes(path):
            limits = {name: limit for name, limit in asdict(scope.thresholds).items() if limit}
            still_off = (name for name in settings.disable if name not in scope.enable)
            settings = replace(
                settings,
                thresholds=replace(settings.thresholds, **limits),
                tiers=settings.tiers | scope.tiers,
                naming=settings.naming | scope.naming,
                disable=(*still_off, *scope.disable),
            )
        return settings

    def zone(self, path: str) -> Zone | None:
        if self._excluded.match_file(path):
            return Zone.EXCLUDED
        chosen = None
        if not self.sets_zones:
            return None
        for table in self._tables_of(path):
            for zone, patterns in table.zones.items():
                if file_globs(patterns).match_file(path):
                    chosen = zone
        return chosen

    def for_graph(self, paths: Collection[str]) -> Settings:
        """The settings that affect reachability, with every table's entry points expanded."""
        settings = self.settings
        entry_points = set().union(*self.entry_points(paths).values())
        # A framework that uses every public name of a file may also call its classes' methods.
        whole = (found.files for found in settings.conventions if found.files and not found.names)
        methods = (Convention(files, _PUBLIC_METHODS) for files in whole)
        return Settings(
            entry_points=tuple(sorted(entry_points)),
            conventions=(*settings.conventions, *methods),
            layers=settings.layers,
            kind=settings.kind,
            projects=settings.projects,
        )

    def entry_points(self, paths: Collection[str]) -> dict[str, set[str]]:
        """Maps each configured entry point to its expansions among these files."""
        found: dict[str, set[str]] = {}
        for table in self._tables:
            for entry in table.entry_points:
                found.setdefault(entry, set()).update(self._spelled_out(entry, table, paths))
        return found

    def _spelled_out(self, entry: str, table: Rules, paths: Collection[str]) -> list[str]:
        pattern, colon, name = entry.partition(":")
        # A file's own name may look like a glob: `pages/[id].js`.
        if pattern in paths and table is self.settings:
            return [entry]
        names_files = _GLOB.search(pattern) or language_of(pattern)
        files = list(file_globs((pattern,)).match_files(paths)) if names_files else []
        if not files:
            return [entry]
        return [
            f"{path}{colon}{name}"
            for path in files
            if language_of(path) and any(other is table for other in self._tables_of(path))
        ]

    def _tables_of(self, path: str) -> list[Rules]:
        return [self.settings, *self._scopes(path)]

    def _scopes(self, path: str) -> Iterator[Scope]:
        language = language_of(path)
        if language and language.name in self.settings.languages:
            yield self.settings.languages[language.name]
        for override in self.settings.overrides:
            if file_globs(override.paths).match_file(path):
                yield override
