"""Splits a verified batch into one edit for each cluster, so that each gets its own commit."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from deburr.core.finding import Finding
from deburr.core.verdict import Verifier
from deburr.fix.proposals import Proposal, planned_removals, propose_mechanically
from deburr.fix.verification import verifiers_of
from deburr.goal.edits import Changes, joined
from deburr.goal.git.commits import Commit, message_for
from deburr.ledger.rules import rule_of


class Stage(NamedTuple):
    """Some findings, and the content of the touched files once those findings are fixed."""

    findings: Sequence[Finding]
    texts: Mapping[str, bytes]
    # The proposal that fixes them.
    proposal: Proposal


class ClusterEdit(NamedTuple):
    # For a task, which has no cluster: its description.
    cluster: str
    findings: Sequence[Finding]
    changes: Changes
    verified_by: tuple[Verifier, ...]


def mechanical_stages(proposal: Proposal) -> Iterator[Stage]:
    before = proposal.before
    done: list[tuple[list[Finding], set[str]]] = []
    for _, members in groupby(proposal.targets, lambda finding: finding.cluster):
        findings = list(members)
        paths = {finding.file for finding in findings}
        paths.update(path for path, _ in planned_removals(before, findings))
        done.append((findings, paths))
        so_far = [found for some, theirs in done if theirs & paths for found in some]
        texts = propose_mechanically(before, so_far).texts
        yield Stage(
            findings, {path: texts[path].encoded() for path in paths & texts.keys()}, proposal
        )


def draft_stages(drafts: Iterable[Proposal]) -> Iterator[Stage]:
    for draft in drafts:
        yield Stage(
            draft.targets, {path: text.encoded() for path, text in draft.texts.items()}, draft
        )


def split_by_cluster(
    stages: Iterable[Stage], whole: Changes, task: str, *, checked: bool
) -> list[ClusterEdit]:
    """The edits add up to `whole`.

    The last edit of a file includes the formatter's changes to it.
    """
    stages = list(stages)
    last = dict.fromkeys(whole, len(stages) - 1)
    last |= {path: number for number, stage in enumerate(stages) for path in stage.texts}
    now = {path: old for path, (old, _) in whole.items()}
    edits = []
    for number, (findings, texts, proposal) in enumerate(stages):
        final = {path: new for path, (_, new) in whole.items() if last[path] == number}
        reached = {path: new for path, new in {**texts, **final}.items() if path in whole}
        changes = {path: (now[path], new) for path, new in reached.items()}
        cluster = findings[0].cluster if findings else task
        edits.append(
            ClusterEdit(cluster, findings, changes, verifiers_of(proposal, checked=checked))
        )
        now |= reached
    return edits


def commits_of(edits: Iterable[ClusterEdit]) -> Iterator[Commit]:
    """A cluster is one commit, even if bisection applied it in several parts."""
    for cluster, group in groupby(edits, lambda edit: edit.cluster):
        parts = list(group)
        findings = [finding for part in parts for finding in part.findings]
        verifiers = [one for one in Verifier if all(one in part.verified_by for part in parts)]
        message = message_for(cluster, findings, verifiers)
        changes = joined(part.changes for part in parts)
        if written := {path: (old, new) for path, (old, new) in changes.items() if new is not None}:
            unused = (f.symbol for f in findings if rule_of(f.detector).unnecessary and f.symbol)
            removed = tuple({name.rpartition(".")[2] for name in unused})
            yield Commit(message, written, removed, tuple(findings))
