"""What a detector is, and what it is given."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from deburr.clones.file_clones import FileClones
from deburr.core.facts import FileFacts
from deburr.core.finding import Finding, Fix, RawFinding
from deburr.core.settings import Settings
from deburr.core.source import Source
from deburr.core.zone import Zone
from deburr.graph.confidence import Caution, FileAnalysis
from deburr.graph.graph import Graph
from deburr.languages.spec import Removal


class FileData(NamedTuple):
    path: str
    facts: FileFacts
    verdicts: FileAnalysis
    # For the places of related findings in other files.
    others: Mapping[str, FileFacts]
    source: Source = Source(b"")
    clones: FileClones = FileClones()
    zone: Zone = Zone.PRODUCTION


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
    """A workspace that has the fault, as the tests write one, and the same once it is mended.

    A line `#- path` starts a file. With no such line, the text is `main.py`.
    """

    before: str
    after: str


class Loss(StrEnum):
    """What live code may lose to one detector's fix, and to no other."""

    STRINGS = "strings"
    CALLS = "outside calls"
    ERRORS = "raised errors"
    PARAMETER_USES = "uses of a parameter"
    # The test that it targets may have its assertions reworded, and never dropped.
    ASSERTIONS = "assertions"
    # A private definition goes, or gets another name.
    NAMES = "names"


class Detector(Struct, frozen=True):
    name: str
    tier: int
    category: str
    why: str
    how: str
    detect: Callable[[FileData, Settings], list[RawFinding]]
    zones: frozenset[Zone] = frozenset({Zone.PRODUCTION})
    # It can say nothing of a file until the whole workspace is known.
    needs_graph: bool = False
    # It reports code that could go, which editors fade.
    unnecessary: bool = False
    # It reports a file as such, which a person can have removed.
    whole_file: bool = False
    # For `deburr explain` and the docs: one line, what it leaves alone, and who fixes it.
    finds: str = ""
    spares: str = ""
    fixed_by: str = ""
    example: Example | None = None
    may_lose: frozenset[Loss] = frozenset()
    # The code at its findings is never shown, stored or sent to a model.
    secret: bool = False
    plan_fix: Callable[[Sequence[Finding], Code], Removals] | None = None


EVERY_LOUD_ZONE = frozenset({Zone.PRODUCTION, Zone.TEST, Zone.EXAMPLE})


def with_reason(message: str, reason: str) -> str:
    return f"{message}, but {reason}" if reason else message


def fix_for(caution: Caution) -> Fix:
    return Fix.MANUAL if caution.by_hand else Fix.MECHANICAL


def severity_of_size(size: float, typical: float) -> float:
    """Rises with every step in size, from 0.1 towards 1, and is 0.55 at the typical size."""
    return 0.1 + 0.9 * size / (size + typical)
