"""Declared dependencies that no code imports, and that no string or config names."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain

from deburr.core.facts import DynamicUse, Outline
from deburr.core.paths import is_under
from deburr.graph.merged_graph import MergedGraph
from deburr.languages.dependencies import Dependencies, Requirement
from deburr.languages.resolver import Origin

_SETS_UP = re.compile(r"(?i)config\.|dockerfile|\.(?:sh|ya?ml|d\.ts)$|makefile")
_BEFORE_A_PACKAGE = re.compile(r"(?:.*node_modules/)?[@.]?")
_MENTIONS = (
    DynamicUse.STRING,
    DynamicUse.WORD,
    DynamicUse.LOADED,
    DynamicUse.LAUNCHED,
    DynamicUse.ROOT,
)


def as_lines(words: Iterable[str]) -> str:
    return "\n".join(words).lower()


def names_any(lines: str, packages: Iterable[str]) -> bool:
    """Whether one of `as_lines` starts with one of these packages, or with a part of one."""
    # A search for the name itself is many times faster than one from each line's start.
    names = filter(None, {re.escape(name.lstrip("@").lower()) for name in packages})
    return any(
        _BEFORE_A_PACKAGE.fullmatch(lines, lines.rfind("\n", 0, found.start()) + 1, found.start())
        for name in names
        for found in re.finditer(name.replace("_", "[-_]") + r"(?![\w-])", lines)
    )


class DependencyUses:
    def __init__(
        self, whole: MergedGraph, supply: Dependencies, outlines: Mapping[str, Outline]
    ) -> None:
        self._whole, self._supply, self._outlines = whole, supply, outlines
        self._texts: dict[str, str] = {}
        requirements = supply.required
        importers = self._importers() if requirements else {}
        self._unimported = [
            requirement
            for requirement in requirements
            if self._has_code(requirement.folder)
            and not any(
                is_under(path, requirement.folder)
                for package in requirement.packages
                for path in importers.get(package, ())
            )
        ]
        # An edit that adds or drops one of these words may change a verdict.
        self.watched = {name for r in self._unimported for name in (r.name, *r.packages)}

    def _has_code(self, folder: str) -> bool:
        return any(is_under(path, folder) for path in self._whole.modules)

    def _importers(self) -> dict[str, set[str]]:
        importers: dict[str, set[str]] = {}
        for path, unit in self._whole.modules.items():
            links = self._whole.links[path]
            modules = {
                found.path or found.module
                for found, target in zip(unit.outline.imports, links.targets, strict=True)
                if target.origin is not Origin.STANDARD or not found.module.isidentifier()
            }
            for module in modules:
                for package in self._supply.packages_of(module):
                    importers.setdefault(package, set()).add(path)
        return importers

    def unused(self) -> Iterator[Requirement]:
        for requirement in self._unimported:
            if not self._mentioned((requirement.name, *requirement.packages), requirement.folder):
                yield requirement

    def configured(self, package: str) -> bool:
        return names_any(self._settings, [package])

    @cached_property
    def _settings(self) -> str:
        """The strings of the files that set up tools."""
        paths = (p for p in self._outlines if _SETS_UP.search(p) and not self._lists(p))
        return as_lines(text for p in paths for text in self._outlines[p].hinted(DynamicUse.STRING))

    def _lists(self, path: str) -> bool:
        return path in self._supply.manifests and "config" not in path and "vercel" not in path

    def _mentioned(self, names: Collection[str], folder: str) -> bool:
        if folder not in self._texts:
            self._texts[folder] = as_lines(chain.from_iterable(self._words(folder)))
        return names_any(self._texts[folder], names)

    def _words(self, folder: str) -> Iterator[Iterable[str]]:
        for path, outline in self._outlines.items():
            if is_under(path, folder) and not self._lists(path):
                yield from (*map(outline.hinted, _MENTIONS), outline.words or ())
