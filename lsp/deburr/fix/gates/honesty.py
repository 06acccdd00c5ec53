"""The honesty gate: a fix adds no suppression or stub, weakens no test and drops no behaviour."""

from collections import Counter
from collections.abc import Iterator

from deburr.fix.gates.change import CodeChange
from deburr.fix.gates.evasions import evasions_in
from deburr.fix.gates.lost_behaviour import lost_behaviour
from deburr.fix.gates.weakened_tests import weakened_tests
from deburr.fix.proposals import Proposal


def honesty(proposal: Proposal) -> Iterator[str]:
    yield from _new_evasions(proposal)
    # A mechanical fix removes only what its detector planned.
    if not proposal.only_deletes:
        change = CodeChange(proposal)
        yield from weakened_tests(change)
        yield from lost_behaviour(change)


def _new_evasions(proposal: Proposal) -> Iterator[str]:
    """Reports new suppressions, stubs and skips. One that has only moved is not new."""
    counts: Counter[tuple[str, str]] = Counter()
    for path in proposal.touched:
        old, new = proposal.old(path).data, proposal.new(path).data
        lines = Counter(old.splitlines()), Counter(new.splitlines())
        counts.update(evasions_in(b"\n".join((lines[1] - lines[0]).elements())))
        counts.subtract(evasions_in(b"\n".join((lines[0] - lines[1]).elements())))
    for what, written in +counts:
        yield f"the fix adds {what} (`{written}`)"
