"""What a detector returns, and the frozen record that it becomes."""

from enum import StrEnum
from typing import Annotated, NotRequired, TypedDict

from msgspec import Meta, Struct

from deburr.core.span import Span

SHOWN_CONFIDENCE = 0.7
UNATTENDED_CONFIDENCE = 0.9
# A dead feature's cluster is this, a colon and a file. Any other is a detector and a folder.
FEATURE_CLUSTER = "dead-feature"

Share = Annotated[float, Meta(ge=0, le=1)]


class Status(StrEnum):
    OPEN = "open"
    RESOLVED = "resolved"
    STALE = "stale"
    WONTFIX = "wontfix"


class Fix(StrEnum):
    MECHANICAL = "mechanical"
    MODEL = "model"
    MANUAL = "manual"


class Applicability(StrEnum):
    """Whether a mechanical fix may be made with nobody looking."""

    SAFE = "safe"
    UNSAFE = "unsafe"


class RawFinding(TypedDict):
    span: Span
    symbol: str
    message: Annotated[str, Meta(min_length=1)]
    confidence: Share
    severity: Share
    fix: Fix
    # Why the detector is not sure of the finding. It makes the fix unsafe.
    doubt: NotRequired[str]
    # What the severity was computed from, unless it is a constant: "61 lines, where 40 is typical".
    basis: NotRequired[str]
    # The words in this span make the fingerprint. By default it is `span`.
    content: NotRequired[Span]
    count: NotRequired[Annotated[int, Meta(ge=1)]]
    # (file, span, message)
    related: NotRequired[list[tuple[str, Span, str]]]
    # The file whose folder names the cluster, where findings in several folders belong together.
    cluster_file: NotRequired[str]
    # The cluster's whole name, where it is not one detector's.
    cluster: NotRequired[str]
    # Hidden and yet not resolved: a file that gets no findings mentions it, or the finding on a
    # dead file stands for it.
    silenced: NotRequired[bool]


class Related(Struct, frozen=True):
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str


class Narrative(Struct, frozen=True):
    why: str
    how: str


class Marks(Struct, frozen=True, array_like=True, gc=False):
    """What tells a finding from its twins, and finds it again under another name."""

    # The function around it, and a hash of the words next to it.
    scope: str = ""
    context: str = ""
    # A sample of the hashes of its own words, less its name.
    sketch: str = ""


class Finding(Struct, frozen=True, kw_only=True):
    """Lines and columns count from 1, columns in characters; the end is exclusive."""

    id: str
    detector: str
    tier: int
    category: str
    language: str
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    symbol: str
    message: str
    confidence: float
    impact: float
    count: int
    status: Status
    cluster: str
    fix: Fix
    fingerprint: str
    related: tuple[Related, ...] = ()
    narrative: Narrative | None = None
    basis: str = ""
    marks: Marks = Marks()
    # Only `Snapshot.assessed` makes a fix safe. Until then the reason is the detector's doubt.
    applicability: Applicability = Applicability.UNSAFE
    applicability_reason: str = ""

    @property
    def shown(self) -> bool:
        return self.confidence >= SHOWN_CONFIDENCE

    @property
    def actionable(self) -> bool:
        return self.status is Status.OPEN and self.shown

    @property
    def unattended_fix(self) -> Fix:
        """Who can fix it when nobody is watching."""
        if self.fix is Fix.MECHANICAL:
            return self.fix if self.applicability is Applicability.SAFE else Fix.MANUAL
        return self.fix if self.confidence >= UNATTENDED_CONFIDENCE else Fix.MANUAL

    def became_unsafe(self, earlier: "Finding") -> bool:
        return (
            earlier.applicability is Applicability.SAFE
            and self.applicability is not Applicability.SAFE
        )

    @property
    def debt(self) -> float:
        # A tier's weight is its number.
        return self.tier * self.impact

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.detector, self.file, self.symbol

    @property
    def key(self) -> tuple[str, str, str, str]:
        """The same wherever the finding moves in its file, until its own code changes."""
        return *self.subject, self.fingerprint


class FindingFilter(Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """Selects findings. An empty list matches everything."""

    # Files and folders, relative to the workspace's root.
    paths: tuple[str, ...] = ()
    detectors: tuple[str, ...] = ()
    max_tier: int = 4

    def reaches(self, path: str) -> bool:
        return not self.paths or any(f"{path}/".startswith(f"{scope}/") for scope in self.paths)

    def covers(self, finding: Finding) -> bool:
        # A linter's name matches all of its rules.
        names = {finding.detector, finding.detector.partition(":")[0]}
        return (
            finding.tier <= self.max_tier
            and not (self.detectors and names.isdisjoint(self.detectors))
            and self.reaches(finding.file)
        )
