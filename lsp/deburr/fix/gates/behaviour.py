"""The behaviour gate: a refactoring does just what the old code did. See docs/behaviour.md."""

from collections.abc import Iterator

from deburr.core.verdict import Verdict
from deburr.fix.proposals import Proposal


def behaviour(proposal: Proposal) -> Iterator[str]:
    """A helper repeats the example of the function that calls it, so each is given once."""
    symbols: dict[str, list[str]] = {}
    for one in proposal.behaviour or ():
        if one.verdict is Verdict.DIFFERS:
            symbols.setdefault(one.example, []).append(f"`{one.symbol}`")
    for example, some in symbols.items():
        yield f"in {', '.join(some)}: {example}"


def why_unverified(proposal: Proposal) -> str:
    """Why only a check could show that this edit is right, or ""."""
    if proposal.parts:
        return next(filter(None, map(why_unverified, proposal.parts)), "")
    if proposal.only_deletes:
        return ""
    if proposal.behaviour is None:
        return "it is meant to change behaviour"
    doubts = (one for one in proposal.behaviour if one.verdict is not Verdict.SAME)
    return next((f"`{one.symbol}` may behave differently: {one.example}" for one in doubts), "")
