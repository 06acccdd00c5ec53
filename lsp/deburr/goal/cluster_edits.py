"""Splits a verified batch into one edit for each cluster, which can be committed by itself."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from deburr.core.finding import Finding
from deburr.core.verdict import Verifier
from deburr.fix.proposals import Proposal, propose_mechanically
from deburr.fix.verification import verifiers_of
from deburr.goal.edits import Changes, changes_of
from deburr.goal.git.commits import Commit
from deburr.goal.git.messages import message_for_fix
from deburr.ledger.rules import rule_of
from deburr.rules.undefined_name import UNDEFINED_NAME


class Stage(NamedTuple):
    """Some findings, and the content of the touched files once those findings are fixed."""

    findings: Sequence[Finding]
    texts: Mapping[str, bytes | None]
    # The proposal that fixes them.
    proposal: Proposal


class ClusterEdit(NamedTuple):
    # For a task, which has no cluster: its description.
    cluster: str
    findings: Sequence[Finding]
    changes: Changes
    verified_by: tuple[Verifier, ...]
    is_mechanical: bool


def mechanical_stages(proposal: Proposal) -> Iterator[Stage]:
    before = proposal.before
    done: list[tuple[list[Finding], set[str]]] = []
    for _, members in groupby(proposal.targets, lambda finding: finding.cluster):
        findings = list(members)
        changes = changes_of(propose_mechanically(before, findings))
        paths = set(changes)
        done.append((findings, paths))
        so_far = [found for some, theirs in done if theirs & paths for found in some]
        if len(so_far) > len(findings):
            changes = changes_of(propose_mechanically(before, so_far))
        yield Stage(findings, {path: changes[path][1] for path in paths & changes.keys()}, proposal)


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
        verifiers = verifiers_of(proposal, checked=checked, of=findings)
        is_import = bool(findings) and all(one.detector == UNDEFINED_NAME.name for one in findings)
        is_mechanical = proposal.only_deletes or is_import
        edits.append(ClusterEdit(cluster, findings, changes, verifiers, is_mechanical))
        now |= reached
    return edits


def commits_of(edits: Iterable[ClusterEdit]) -> Iterator[Commit]:
    for cluster, findings, changes, verifiers, is_mechanical in edits:
        if written := {path: (old, new) for path, (old, new) in changes.items() if old != new}:
            unused = (f for f in findings if rule_of(f.detector).unnecessary and f.symbol)
            named = (f.symbol for f in unused if not rule_of(f.detector).fixed_on_disk)
            yield Commit(
                message_for_fix(cluster, findings, verifiers),
                written,
                removed=tuple({name.rpartition(".")[2] for name in named}),
                findings=tuple(findings),
                kind=findings[0].detector if is_mechanical else "",
                verified_by=verifiers,
            )
