"""What a detector is, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, NamedTuple, Self, TypeVar

from msgspec import Struct

from deburr.clones.clone_index import Copy
from deburr.core.facts import FileFacts
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.matches import SyntaxMatch
from deburr.core.settings import Settings
from deburr.core.source import Source
from deburr.core.wording import counted
from deburr.core.zone import Zone
from deburr.graph.analysis import Analysis
from deburr.graph.confidence import FileAnalysis, Rating
from deburr.graph.graph import Graph
from deburr.languages.common.regions import Region
from deburr.languages.spec import Removal

Result = TypeVar("Result")


class FileData(NamedTuple):
    """The input of `Detector.detect`."""

    path: str
    facts: FileFacts
    analysis: FileAnalysis
    # The facts of every file, for the positions of related code.
    others: Mapping[str, FileFacts]
    source: Source = Source(b"")
    zone: Zone = Zone.PRODUCTION
    # This file's functions that have a copy somewhere.
    copies: tuple[Copy, ...] = ()
    # Read it with `WorkspaceIndex.results`.
    indexed: Mapping[str, tuple[Any, ...]] = {}
    # Of the functions that its copies name, those that are reported as dead.
    dead_copies: tuple[tuple[str, str], ...] = ()


class Workspace(NamedTuple):
    """The input of `WorkspaceIndex.updated`."""

    facts: Mapping[str, FileFacts]
    graph: Graph
    # What git tracks: files, and folders with a trailing slash.
    committed: frozenset[str]
    zone: Callable[[str], Zone]
    # The files that a scan does not read, such as images.
    other_files: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class WorkspaceIndex(ABC, Generic[Result]):
    """A detector's own view of all files, in any language. It is immutable, and starts empty.

    Results hold no text positions. A file is detected again when its results change.
    """

    by_file: Mapping[str, tuple[Result, ...]] = field(default_factory=dict)

    @abstractmethod
    def updated(self, workspace: Workspace, before: Mapping[str, FileFacts | None]) -> Self:
        """`before` has the old facts of each file that changed, or None if the file is new."""

    @classmethod
    def results(cls, data: FileData) -> tuple[Result, ...]:
        return data.indexed.get(cls.__name__, ())


class Code(NamedTuple):
    """What a mechanical fix is planned from."""

    sources: Mapping[str, Source]
    facts: Mapping[str, FileFacts]
    graph: Graph

    def start_of(self, finding: Finding) -> int:
        return self.sources[finding.file].offset(finding.line, finding.column)


# What to take out of which file.
Removals = list[tuple[str, Removal]]


class Example(NamedTuple):
    """A small workspace that has the fault, and the same workspace after the fix.

    A line `#- path` starts a file. With no such line, the text is `main.py`.
    """

    before: str
    after: str


class Loss(StrEnum):
    """What a detector's fix may remove from live code. The gates reject any other loss."""

    STRINGS = "strings"
    CALLS = "outside calls"
    ERRORS = "raised errors"
    PARAMETER_USES = "uses of a parameter"
    # The test that it targets may have its assertions reworded, and never dropped.
    ASSERTIONS = "assertions"
    # A private definition goes, or gets another name.
    NAMES = "names"


class Context(StrEnum):
    """What the model must see to fix a finding, besides the code at the finding's place."""

    PLACE = "place"
    # Every branch of the function.
    BRANCHES = "branches"
    # Where its copies differ.
    COPIES = "copies"
    # All the definitions of the file.
    FILE = "file"
    # The whole test, and the code that it calls.
    TESTED_CODE = "tested code"


class Detector(Struct, frozen=True):
    name: str
    # From 1 for a mechanical fix to 4 for a structural one.
    tier: int
    # "bug", "unused", "duplication", "structure", "style" or "clutter".
    category: str
    # Why it matters, and how to fix it.
    why: str
    how: str
    detect: Callable[[FileData, Settings], list[RawFinding]]
    zones: frozenset[Zone] = frozenset({Zone.PRODUCTION})
    # The steps that prepare its input from more than one file.
    analyses: tuple[type[Analysis[Any]], ...] = ()
    index: type[WorkspaceIndex[Any]] | None = None
    # Its findings in one file depend on other files.
    needs_graph: bool = False
    # Its findings keep a program, or a part of one, from starting. They lead every listing.
    breaks_start: bool = False
    # What it says of dead code helps to decide about that code, so it is not hidden there.
    explains_dead_code: bool = False
    # It also runs on a file that can't be analysed.
    reads_invalid_files: bool = False
    # It reports removable code, which editors show faded.
    unnecessary: bool = False
    # It reports whole files, which `deburr remove` can delete.
    whole_file: bool = False
    # Its fix deletes files or edits a manifest, which an edit in the editor can't do.
    fixed_on_disk: bool = False
    # For `deburr explain` and the docs: one line, what it leaves alone, and who fixes it.
    finds: str = ""
    spares: str = ""
    fixed_by: str = ""
    example: Example | None = None
    may_lose: frozenset[Loss] = frozenset()
    # Its fix is a refactoring, so the behaviour gate can verify it.
    keeps_behaviour: bool = False
    context: Context = Context.PLACE
    # The code at its findings is never shown, stored or sent to a model.
    secret: bool = False
    # For a syntax detector: finds its matches in the tree. `detect` then finds them in the facts.
    match: Callable[[Region], Iterable[SyntaxMatch]] | None = None
    # Its matches are about one token each, so an `#if` around other code does not bear on them.
    holds_in_any_build: bool = False
    plan_fix: Callable[[Sequence[Finding], Code], Removals] | None = None


REPORTED_ZONES = frozenset({Zone.PRODUCTION, Zone.TEST, Zone.EXAMPLE})


def with_reason(message: str, reason: str) -> str:
    return f"{message}, but {reason}" if reason else message


def fix_for(rating: Rating) -> Fix:
    return Fix.MANUAL if rating.manual_fix else Fix.MECHANICAL


def severity_of_size(size: float, typical: float) -> float:
    """Rises with size from 0.1 towards 1, and is 0.55 at the typical size."""
    return 0.1 + 0.9 * size / (size + typical)


def size_basis(lines: int, typical: int) -> str:
    """Explains a severity that comes from a number of lines."""
    return f"{counted(lines, 'line')}, where {typical} is typical"
