"""The findings of one file, and how a later scan can tell that they are still valid."""

from collections.abc import Set
from hashlib import blake2b

import msgspec
from msgspec import Struct

from deburr.core.finding import Finding
from deburr.graph.confidence import FileAnalysis


class Detection(Struct, frozen=True, array_like=True):
    findings: tuple[Finding, ...] = ()
    # The detectors that raised an exception.
    crashed: frozenset[str] = frozenset()
    # The other files in which its findings give a position.
    related: frozenset[str] = frozenset()


class CachedDetection(Struct, frozen=True, array_like=True):
    inputs_hash: bytes
    detection: Detection

    def is_valid(self, inputs_hash: bytes | None, changed: Set[str]) -> bool:
        return inputs_hash == self.inputs_hash and changed.isdisjoint(self.detection.related)


def hash_inputs(analysis: FileAnalysis | None, *others: object) -> bytes | None:
    """A hash of what other files contribute to a file's findings.

    It is None for a file of a dead feature. Each lists all the others, which would be quadratic.
    """
    if analysis is None and not any(others):
        return b""
    if analysis and analysis.membership:
        return None
    # The encoder sorts sets, but not a dict whose keys are numbers.
    fields = vars(analysis).values() if analysis else ()
    ordered = [sorted(value.items()) if isinstance(value, dict) else value for value in fields]
    encoded = msgspec.msgpack.encode((ordered, others), order="deterministic")
    return blake2b(encoded, digest_size=16).digest()
