"""Imports that point up the layers which the config declares."""

from collections.abc import Iterator, Sequence

from deburr.graph.confidence import Crossing
from deburr.graph.merged_graph import MergedGraph
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.languages.frameworks import file_globs


class Layers:
    def __init__(self, declared: Sequence[str | tuple[str, ...]], whole: MergedGraph) -> None:
        self._whole = whole
        self._globs = [(layer,) if isinstance(layer, str) else layer for layer in declared]
        # A file in two layers belongs to the first.
        self._levels = {
            path: level
            for level, globs in reversed(list(enumerate(self._globs)))
            for path in file_globs(globs).match_files(whole.modules)
        }

    def crossings(self, unit: Module) -> Iterator[tuple[int, Crossing]]:
        own, seen = self._levels.get(unit.path), set()
        if not own:
            return
        for index, target in enumerate(self._whole.links[unit.path].targets):
            by_path = unit.outline.imports[index].path
            files = {split(node)[0] for node in target.values} if by_path else target.meant
            for path in sorted(files)[:1]:
                level = self._levels.get(path, own)
                if level < own and path not in seen:
                    seen.add(path)
                    yield index, Crossing(path, self._globs[own][0], self._globs[level][0])
