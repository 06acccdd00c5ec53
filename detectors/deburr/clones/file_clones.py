"""What the rest of the workspace has against one file. It names no position."""

from enum import StrEnum
from typing import NamedTuple

from deburr.clones.index import Holder
from deburr.clones.likeness import Likeness


class Copy(NamedTuple):
    holder: Holder
    # How it compares with the first of the others, which is the most like it.
    likeness: Likeness
    others: tuple[Holder, ...]
    # The group's first function, and how many it has.
    head: Holder
    size: int


class Side(NamedTuple):
    """A definition, a file, or a folder, whose path ends in a slash."""

    path: str
    symbol: str = ""

    def holds(self, path: str, symbol: str) -> bool:
        inside = path == self.path or (self.is_folder and path.startswith(self.path))
        return inside and f"{symbol}.".startswith(self.symbol and f"{self.symbol}.")

    @property
    def is_folder(self) -> bool:
        return self.path[-1:] in ("/", "")


class Use(NamedTuple):
    """The first file of production, and of the tests, that uses one of two twins."""

    production: str = ""
    tests: str = ""
    # It is an entry point, or outsiders may call it.
    is_root: bool = False

    @property
    def in_production(self) -> bool:
        return self.is_root or bool(self.production)


class Twins(NamedTuple):
    marked: Side
    other: Side
    # The files that stand for them, and how many files the marked one has.
    anchors: tuple[str, str]
    files: int
    # None in a language that has no graph.
    uses: tuple[Use, Use] | None


class Litter(StrEnum):
    REPORTS = "status reports"
    BACKUPS = "backup copies"
    LOGS = "saved output"
    BUILT = "build output"


class Pile(NamedTuple):
    kind: Litter
    # Files, and folders with a slash after them.
    paths: tuple[str, ...]


class FileClones(NamedTuple):
    copies: tuple[Copy, ...] = ()
    # Each that the file holds a side of, or lies in.
    twins: tuple[Twins, ...] = ()
    piles: tuple[Pile, ...] = ()
