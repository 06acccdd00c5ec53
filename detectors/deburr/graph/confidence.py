"""How sure the graph is that something is unused."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from deburr.graph.loading import Ring


class Confidence(IntEnum):
    # Nothing that the graph knows of uses it.
    DEAD = 0
    # It looks dead and is shown, with a weak doubt that makes its fix unsafe.
    HELD = 1
    # Only a file that gets no findings speaks for it. Hidden, and unconfirmed in the ledger.
    MENTIONED = 2
    # It may well be in use. Hidden.
    DOUBTED = 3

    @property
    def confidence(self) -> float:
        return (0.95, 0.8, 0.5, 0.4)[self]


class Caution(NamedTuple):
    standing: Confidence
    reason: str = ""
    # No fix is offered, even to a user who is present.
    by_hand: bool = True
    # It stands as the code that uses it does.
    inherited: bool = False


CERTAIN = Caution(Confidence.DEAD, by_hand=False)
REPEATED = CERTAIN._replace(reason="an earlier import binds the same")


class Verdict(NamedTuple):
    caution: Caution
    # The dead definitions that use it, and the first file of the dead code that it is tied to.
    users: tuple[str, ...] = ()
    group: str = ""


class Feature(NamedTuple):
    """Unreachable files that refer to each other."""

    # The file whose finding speaks for all.
    head: str
    files: tuple[str, ...]
    # Of those, the ones that are worth a finding.
    reported: tuple[str, ...]
    # The tests that exercise nothing else.
    tests: tuple[str, ...]

    @property
    def lone(self) -> bool:
        """One module that nothing imports yet is how new work starts."""
        return len(self.reported) == 1


class Kit(NamedTuple):
    """So many orphans in one folder that the first one's finding stands for all."""

    folder: str
    files: tuple[str, ...]


class Membership(NamedTuple):
    feature: Feature
    kit: Kit | None
    only_tested: bool


class Broken(NamedTuple):
    """An import that nothing provides."""

    # The module is there, and lacks the name.
    member: bool
    # Set for an outside package that no manifest declares.
    package: str = ""
    certain: bool = True


class Crossing(NamedTuple):
    """An import of a file in a higher layer."""

    target: str
    own_layer: str
    target_layer: str


@dataclass
class FileAnalysis:
    """What the graph holds against one file. It names no position."""

    definitions: dict[str, Verdict] = field(default_factory=dict)
    # By index in the file's imports.
    imports: dict[int, Caution] = field(default_factory=dict)
    # By the key of an export, or the symbol of an exported definition.
    exports: dict[str, Caution] = field(default_factory=dict)
    # No entry point loads it, its own tests aside.
    orphan: Caution | None = None
    membership: Membership | None = None
    # Only its own main guard keeps it alive, and nothing names it.
    script: bool = False
    # It lies among tests, and is not compiled with them: they read it, flaws and all.
    is_data: bool = False
    cycle: tuple[Ring, int] | None = None
    undefined: tuple[str, ...] = ()
    # Both by index in the file's imports.
    broken: dict[int, Broken] = field(default_factory=dict)
    crossings: dict[int, Crossing] = field(default_factory=dict)
    # The symbols that only tests use.
    only_tested: set[str] = field(default_factory=set)
    # For a manifest: each unused dependency, with whether that is sure.
    dependencies: dict[str, bool] = field(default_factory=dict)
    # For a launcher: what it seems to start, and is not there.
    programs: tuple[str, ...] = ()

    def joined(self, other: "FileAnalysis") -> "FileAnalysis":
        dependencies = self.dependencies | other.dependencies
        return FileAnalysis(dependencies=dependencies, programs=self.programs + other.programs)
