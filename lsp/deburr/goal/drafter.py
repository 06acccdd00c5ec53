"""Asks the model for fixes, several clusters at once. It writes nothing."""

import math
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding
from deburr.fix.driver import draft_fix, find_again_in, with_retries
from deburr.fix.fixer import Fixer, requests_for
from deburr.fix.gates import pass_gates
from deburr.fix.gates.scope import protected_globs
from deburr.fix.proposals import Proposal
from deburr.fix.submission import SubmittedEdit, submitted_proposal
from deburr.goal.backlog import Backlog
from deburr.goal.context import RunContext
from deburr.goal.estimate import Estimator
from deburr.goal.goal import Refused
from deburr.goal.protected_files import protected_globs_for, scripts_of
from deburr.goal.scan_state import ScanState
from deburr.model.errors import ModelBlockedError, OutOfTokensError, UnavailableError
from deburr.model.work import Task
from deburr.workspace.snapshot import Snapshot

# Kept small, since a cancel or a timeout loses the drafts that are not yet written.
_REQUESTS_A_TURN = 8
_TOKENS_A_JOB = 20_000


class Drafter:
    def __init__(self, context: RunContext, scan: ScanState) -> None:
        self._context, self._scan = context, scan
        self._fatal_error: Exception | None = None
        self._one_at_a_time = threading.Lock()
        # What the fixer has read for a task, which may take many turns.
        self._read_for_tasks: list[str] = []
        self._estimator: Estimator | None = None

    def next_clusters(self, backlog: Backlog) -> list[list[Finding]]:
        """The first call announces the estimate. The order of the user's plan comes first."""
        context, snapshot = self._context, self._scan.snapshot
        if (estimator := self._estimator) is None:
            estimator = self._estimator = Estimator(self._fixer())
            context.monitor.emit(
                estimator.estimate(snapshot, backlog.ready_for_model(), context.goal)
            )
        places = self._scan.report.ledger.plan.places

        def rank(finding: Finding) -> tuple[float, float]:
            return places.get(finding.id, math.inf), -estimator.debt_for_a_token(snapshot, finding)

        return backlog.model_clusters(context.goal.jobs, context.loop_state.attempts, rank)

    def _fixer(self, scripts: Iterable[str] = ()) -> Fixer:
        context, terms = self._context, self._context.goal.terms
        assert context.model is not None
        rules = [*(terms.constraints if terms else ())]
        rules += (f"Do not change {glob}." for glob in (*context.goal.protect, *sorted(scripts)))
        return Fixer(context.model, context.root, "\n".join(rules))

    def for_task(self, task: Task) -> Proposal:
        context, snapshot = self._context, self._scan.snapshot
        hooks = (hook.command for hook in context.hooks.hooks)
        commands = [
            *context.goal.until,
            *(check.command for check in context.checks.selected()),
            *hooks,
        ]
        guarded = [*context.goal.protect, *protected_globs_for(context.root, snapshot, commands)]
        fixer = replace(
            self._fixer(scripts_of(context.root, commands)), files_read=self._read_for_tasks
        )
        protected = protected_globs(snapshot, guarded)
        return draft_fix(fixer, snapshot, task, context.loop_state.hint, protected, context.monitor)

    def from_edits(self, edits: Sequence[SubmittedEdit]) -> Proposal | None:
        """The fix that the user's own agent has submitted, unless a gate refuses it."""
        context, scan = self._context, self._scan
        try:
            if not scan.wanted:
                raise RefusedError("the findings are no longer open")
            proposal = submitted_proposal(context.root, scan.snapshot, scan.wanted, edits)
            pass_gates(proposal, scan.protected)
            context.check_verified(proposal)
        except RefusedError as refusal:
            context.monitor.emit(Refused(context.goal.findings, str(refusal)))
            return None
        return proposal

    def for_clusters(
        self, clusters: Sequence[Sequence[Finding]]
    ) -> tuple[list[Proposal], Exception | None]:
        """The drafts that passed the gates and the judge, and any error that ends the run."""
        self._fatal_error = None
        with ThreadPoolExecutor(len(clusters)) as pool:
            drafts = [draft for some in pool.map(self._for_cluster, clusters) for draft in some]
        return drafts, self._fatal_error

    def _for_cluster(self, cluster: Sequence[Finding]) -> list[Proposal]:
        snapshot = self._scan.snapshot
        drafts = list[Proposal]()
        try:
            for request in self._requests(cluster)[:_REQUESTS_A_TURN]:
                if draft := self._draft(snapshot, request):
                    drafts.append(draft)
                    snapshot = draft.after
        except (ModelBlockedError, OutOfTokensError) as error:
            self._fatal_error = error
        except UnavailableError:
            return drafts
        return drafts

    def _requests(self, cluster: Sequence[Finding]) -> list[list[Finding]]:
        """Findings that were refused together are retried alone, unless they are related."""
        attempts = self._context.loop_state.attempts
        alone = [finding for finding in cluster if attempts.count(finding) and not finding.related]
        others = (finding for finding in cluster if finding not in alone)
        return [*requests_for(self._scan.snapshot, others), *([finding] for finding in alone)]

    def _budget_lock(self) -> AbstractContextManager[object]:
        """With few tokens left, jobs run one at a time, so that enough remain for the judge."""
        goal = self._context.goal
        scarce = goal.max_tokens - self._context.monitor.tokens() < goal.jobs * _TOKENS_A_JOB
        return self._one_at_a_time if scarce else nullcontext()

    def _draft(self, snapshot: Snapshot, request: Sequence[Finding]) -> Proposal | None:
        findings = find_again_in(snapshot, request, keep_external=True)
        fixer = self._fixer()
        protected = self._scan.protected
        monitor = self._context.monitor

        def attempt(last_refusal: str) -> Proposal:
            # Another job has hit an error that ends the run.
            if self._fatal_error:
                raise self._fatal_error
            with self._budget_lock():
                return draft_fix(
                    fixer,
                    snapshot,
                    findings,
                    last_refusal,
                    protected,
                    monitor,
                    self._context.check_verified,
                )

        def report(refusal: RefusedError) -> None:
            monitor.emit(Refused(tuple(finding.id for finding in findings), str(refusal)))

        return with_retries(attempt, findings, self._context.loop_state.attempts, report)
