"""Declared dependencies that no code imports, and that no string or config names."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from deburr.graph.whole import Whole
from deburr.languages.hooks import Origin
from deburr.languages.supply import Requirement, Supply
from deburr.schema.paths import is_under
from deburr.schema.patterns import regex
from deburr.syntax.facts import Hint, Outline

_SETS_UP = regex(r"(?i)config\.|dockerfile|\.(?:sh|ya?ml|d\.ts)$|makefile")
_MENTIONS = (Hint.STRING, Hint.WORD, Hint.LOADED, Hint.LAUNCHED, Hint.ROOT)


def naming(names: Iterable[str]) -> re.Pattern[str]:
    """Matches at the start of a line that names one of these packages, or a part of one."""
    choices = "|".join(re.escape(name.lstrip("@")).replace("_", "[-_]") for name in sorted(names))
    return re.compile(rf"^(?:.*node_modules/)?[@.]?(?:{choices or '(?!)'})(?![\w-])", re.I | re.M)


class Dependencies:
    def __init__(self, whole: Whole, supply: Supply, outlines: Mapping[str, Outline]) -> None:
        self._whole, self._supply, self._outlines = whole, supply, outlines
        self._texts: dict[str, str] = {}
        requirements = list(supply.requirements())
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
        return any(is_under(path, folder) for path in self._whole.units)

    def _importers(self) -> dict[str, set[str]]:
        importers: dict[str, set[str]] = {}
        for path, unit in self._whole.units.items():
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
        return bool(naming([package]).search(self._settings))

    @cached_property
    def _settings(self) -> str:
        """The strings of the files that set up tools."""
        paths = (p for p in self._outlines if _SETS_UP.search(p) and not self._lists(p))
        return "\n".join(text for p in paths for text in self._outlines[p].hinted(Hint.STRING))

    def _lists(self, path: str) -> bool:
        return path in self._supply.manifests and "config" not in path and "vercel" not in path

    def _mentioned(self, names: Collection[str], folder: str) -> bool:
        if folder not in self._texts:
            self._texts[folder] = "\n".join(self._words(folder))
        return bool(naming(names).search(self._texts[folder]))

    def _words(self, folder: str) -> set[str]:
        words: set[str] = set()
        for path, outline in self._outlines.items():
            if is_under(path, folder) and not self._lists(path):
                words.update(*map(outline.hinted, _MENTIONS), outline.words or ())
        return words
