"""How sure deburr is that code is unused, and the analysis results for one file."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple


class Confidence(IntEnum):
    # Unreachable, and no dynamic use was found.
    DEAD = 0
    # Probably dead. It is reported, but a person must confirm its removal.
    LIKELY_DEAD = 1
    # Mentioned only in a file that gets no findings. Hidden, and not resolved in the ledger.
    MENTIONED = 2
    # A dynamic use may reach it. Hidden.
    POSSIBLY_USED = 3

    @property
    def confidence(self) -> float:
        """The confidence of a finding at this level."""
        return (0.95, 0.8, 0.5, 0.4)[self]


class Rating(NamedTuple):
    """The confidence that one node is unused, and why it is not higher."""

    level: Confidence
    reason: str = ""
    # No mechanical fix is offered, not even in the editor.
    manual_fix: bool = True
    # It is used only by uncertain code, and gets the same confidence.
    inherited: bool = False


CERTAINLY_DEAD = Rating(Confidence.DEAD, manual_fix=False)


class UnusedDefinition(NamedTuple):
    rating: Rating
    # The dead definitions that use it.
    users: tuple[str, ...] = ()
    # The first file of the connected dead code that it is part of.
    cluster_file: str = ""


class Feature(NamedTuple):
    """Unreachable files that refer to each other."""

    # The file whose finding describes the whole feature.
    head: str
    files: tuple[str, ...]
    # The files that have enough content for a finding.
    reported: tuple[str, ...]
    # The tests that exercise nothing else.
    tests: tuple[str, ...]

    @property
    def is_single_file(self) -> bool:
        """A single module that nothing imports may be new work."""
        return len(self.reported) == 1


class OrphanGroup(NamedTuple):
    """Many orphan files in one folder. They get one finding, on the first."""

    folder: str
    files: tuple[str, ...]


class Membership(NamedTuple):
    """The dead feature that a file is part of."""

    feature: Feature
    group: OrphanGroup | None
    only_tested: bool


@dataclass
class FileAnalysis:
    """What the detectors' `Analysis` steps found in one file. It holds no text position.

    The named fields say what is unused. Fixes, the editor and other detectors read them too.
    """

    definitions: dict[str, UnusedDefinition] = field(default_factory=dict)
    # By index in the file's imports.
    imports: dict[int, Rating] = field(default_factory=dict)
    # No entry point loads the file, or only its own tests do.
    orphan: Rating | None = None
    membership: Membership | None = None
    # It is a script that nothing refers to.
    script: bool = False
    # It is among the tests but is not compiled with them, so its flaws may be deliberate.
    is_test_data: bool = False
    # Results that only one detector reads. See `Analysis.report` and `Analysis.results`.
    reported: dict[str, list[Any]] = field(default_factory=dict)

    def is_dead(self, symbol: str) -> bool:
        """Whether the symbol, a definition around it or its file is reported as unused."""
        steps = symbol.split(".")
        found = (self.definitions.get(".".join(steps[:size])) for size in (1, 2))
        ratings = (self.orphan, *(unused.rating for unused in found if unused))
        return any(rating and rating.level <= Confidence.LIKELY_DEAD for rating in ratings)
