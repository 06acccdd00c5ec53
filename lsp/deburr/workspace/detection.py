"""The findings of one file, and how they are known to hold for a later process."""

from collections.abc import Set
from hashlib import blake2b

import msgspec
from msgspec import Struct

from deburr.clones.file_clones import FileClones
from deburr.core.finding import Finding
from deburr.graph.confidence import FileAnalysis

_NO_TIES = FileClones()


class Detection(Struct, frozen=True, array_like=True):
    findings: tuple[Finding, ...] = ()
    crashed: frozenset[str] = frozenset()
    # The other files whose positions its findings give.
    related: frozenset[str] = frozenset()


class CachedDetection(Struct, frozen=True, array_like=True):
    grounds: bytes
    detection: Detection

    def holds(self, grounds: bytes | None, changed: Set[str]) -> bool:
        return grounds == self.grounds and changed.isdisjoint(self.detection.related)


def grounds_of(verdicts: FileAnalysis | None, clones: FileClones) -> bytes | None:
    """A hash of all that the rest of the workspace has against a file.

    None for a file of a dead feature or a cycle. Each lists the others: that would be quadratic.
    """
    if verdicts is None and clones == _NO_TIES:
        return b""
    if verdicts and (verdicts.membership or verdicts.cycle):
        return None
    # The encoder sorts sets, but no dict whose keys are numbers.
    parts = vars(verdicts).values() if verdicts else ()
    ordered = [sorted(part.items()) if isinstance(part, dict) else part for part in parts]
    packed = msgspec.msgpack.encode((ordered, clones), order="deterministic")
    return blake2b(packed, digest_size=16).digest()
