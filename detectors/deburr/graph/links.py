"""One file's part of the graph. It changes only with the file, or with a name that it looked at."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from deburr.graph.clues import Clues
from deburr.graph.nodes import files_of
from deburr.languages.hooks import Origin


class Method(NamedTuple):
    node: str
    name: str
    # The member keys that reach it, once its class is reached.
    keys: tuple[str, ...]
    private: bool
    implicit: bool


class Target(NamedTuple):
    """Where an import leads."""

    origin: Origin
    # The files that it loads, and of those the ones that it is surely after.
    loads: tuple[str, ...]
    meant: tuple[str, ...]
    is_module: bool
    values: frozenset[str]
    outside: frozenset[str]


@dataclass(eq=False)
class Links:
    edges: dict[str, set[str]] = field(default_factory=dict)
    methods: dict[str, list[Method]] = field(default_factory=dict)
    # For each method, the classes or the file that it lives with.
    owners: dict[str, tuple[str, ...]] = field(default_factory=dict)
    bases: dict[str, set[str]] = field(default_factory=dict)
    # What is alive whatever else is, and what is alive if the project is published.
    roots: set[str] = field(default_factory=set)
    public: set[str] = field(default_factory=set)
    # Every node that this file's code names, dead code included.
    referenced: set[str] = field(default_factory=set)
    # Of those, the ones that it can name only because they are exported.
    borrowed: set[str] = field(default_factory=set)
    targets: tuple[Target, ...] = ()
    clues: Clues = field(default_factory=dict)
    # Names and imports that lead nowhere.
    dangling: set[str] = field(default_factory=set)
    consulted: set[str] = field(default_factory=set)

    @cached_property
    def files(self) -> frozenset[str]:
        """The files that any of its code, dead code included, loads or names something in."""
        return frozenset(files_of(set().union(*self.edges.values())))

    @property
    def shape(self) -> tuple[object, ...]:
        """All that typing inside a function leaves alone."""
        return self.edges.keys(), self.methods, self.bases, self.roots, self.public, self.targets
