"""A model's reply, put through the real SDK, the splicing and the gates, all in memory."""

from deburr.fix.fixer import Fixer, requests_for
from deburr.fix.gates import pass_gates
from deburr.fix.gates.scope import protected_globs
from deburr.model.client import Model
from deburr.model.work import Task
from deburr.system.stopping import Stopper


def gated(root, server, snapshot, work, *replies):
    """`work` is a task, or a detector, whose first request is made. Gives the proposal."""
    if not isinstance(work, Task):
        findings = [found for found in snapshot.findings if found.detector == work and found.shown]
        work = requests_for(snapshot, findings)[0]
    server.replies = list(replies)
    proposal = Fixer(Model.configured(10**6), root).propose(snapshot, work, "", Stopper())
    pass_gates(proposal, protected_globs(snapshot))
    return proposal
