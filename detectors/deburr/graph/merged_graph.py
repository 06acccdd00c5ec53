"""Every file's links, put together."""

from collections.abc import Iterable, Mapping

from deburr.graph import clues
from deburr.graph.clues import Clue, Clues
from deburr.graph.links import Links, Method
from deburr.graph.module import Module
from deburr.graph.nodes import split
from deburr.graph.reach import families


def union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


class MergedGraph:
    def __init__(
        self, modules: Mapping[str, Module], links: Mapping[str, Links], quiet: set[str]
    ) -> None:
        """`quiet` holds the files that get no findings."""
        self.modules, self.links = modules, links
        self.edges: dict[str, set[str]] = {}
        self.methods: dict[str, list[Method]] = {}
        self._owners: dict[str, tuple[str, ...]] = {}
        bases: dict[str, set[str]] = {}
        for file in links.values():
            self.edges.update(file.edges)
            self._owners.update(file.owners)
            for owner, methods in file.methods.items():
                self.methods.setdefault(owner, []).extend(methods)
            bases.update(file.bases)
        self.family = families(bases)
        self.referenced = union(file.referenced for file in links.values())
        # For each exported definition that another module uses, one such module.
        self.borrower = {node: path for path, file in links.items() for node in file.borrowed}

        own = clues.merged(file.clues for path, file in links.items() if path not in quiet)
        words = [{Clue.WORD: set(modules[p].outline.words or ())} for p in quiet if p in modules]
        self.all_clues = clues.merged([own, *words, *(links[path].clues for path in quiet)])
        # A project keeps its entry point while that file is half typed.
        self.own_clues: Clues = {**own, Clue.STARTED: self.all_clues[Clue.STARTED]}

    def owners(self, node: str) -> tuple[str, ...]:
        """A method's classes, or another name's file."""
        return self._owners.get(node) or (split(node)[0],)
