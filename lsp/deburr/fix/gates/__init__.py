"""The seven gates, which every proposal must pass in memory before it is written or applied.

Each gate is a module here. It yields its reasons to refuse a proposal, and none if it passes.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from deburr.core.errors import RefusedError
from deburr.fix.gates.behaviour import behaviour
from deburr.fix.gates.honesty import honesty
from deburr.fix.gates.progress import progress
from deburr.fix.gates.references import references
from deburr.fix.gates.residue import residue
from deburr.fix.gates.scope import out_of_scope, protected_globs, scope
from deburr.fix.gates.syntax import syntax
from deburr.fix.proposals import Proposal

__all__ = ["GATES", "Gate", "gate_results", "out_of_scope", "pass_gates", "protected_globs"]

GATES = ("scope", "syntax", "references", "progress", "honesty", "behaviour", "residue")
# Giving several reasons saves attempts, but too many would bury the first.
_MAX_REASONS = 4


class GateResult(NamedTuple):
    name: str
    # Empty if the gate passed.
    reasons: tuple[str, ...]


def gate_results(proposal: Proposal, protected: GitIgnoreSpec) -> Iterator[GateResult]:
    """Runs the gates in order. It stops at a syntax error, since later gates need a parse."""
    gates = (
        scope(proposal, protected),
        syntax(proposal),
        references(proposal),
        progress(proposal),
        honesty(proposal),
        behaviour(proposal),
        residue(proposal),
    )
    for name, found in zip(GATES, gates, strict=True):
        reasons = tuple(dict.fromkeys(islice(found, _MAX_REASONS)))
        yield GateResult(name, reasons)
        if reasons and name == "syntax":
            return


def pass_gates(proposal: Proposal, protected: GitIgnoreSpec) -> None:
    """Raises `RefusedError`, with the gate's name and reasons that the next attempt can use."""
    for name, reasons in gate_results(proposal, protected):
        if reasons:
            raise RefusedError(f"{name}: {'; '.join(reasons)}")
