"""Has the model make fixes, several clusters at once, up to the point of writing them."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext

from deburr.core.errors import RefusedError
from deburr.core.finding import Finding
from deburr.fix.driver import draft_fix, find_again_in, with_retries
from deburr.fix.fixer import Fixer, requests_for
from deburr.fix.gate.scope import protected_globs
from deburr.fix.proposals import Proposal
from deburr.goal.goal import Refused
from deburr.goal.guarded import guarded_globs, scripts_of
from deburr.goal.means import Means
from deburr.goal.survey import Survey
from deburr.model.faults import ModelBlockedError, OutOfTokensError, UnavailableError
from deburr.model.work import Task
from deburr.workspace.snapshot import Snapshot

# A cancel or the time bound loses what is drafted and not yet written.
_REQUESTS_A_TURN = 8
_TOKENS_A_JOB = 20_000


class Drafter:
    def __init__(self, means: Means, survey: Survey) -> None:
        self._means, self._survey = means, survey
        self._fault: Exception | None = None
        self._one_at_a_time = threading.Lock()

    def _fixer(self, scripts: Iterable[str] = ()) -> Fixer:
        means, terms = self._means, self._means.goal.terms
        assert means.model is not None
        rules = [*(terms.constraints if terms else ())]
        rules += (f"Do not change {glob}." for glob in (*means.goal.protect, *sorted(scripts)))
        return Fixer(means.model, means.root, "\n".join(rules))

    def for_task(self, task: Task) -> Proposal:
        means, snapshot = self._means, self._survey.snapshot
        hooks = (hook.command for hook in means.hooks.hooks)
        commands = [
            *means.goal.until,
            *(check.command for check in means.checks.selected()),
            *hooks,
        ]
        guarded = [*means.goal.protect, *guarded_globs(means.root, snapshot, commands)]
        fixer = self._fixer(scripts_of(means.root, commands))
        protected = protected_globs(snapshot, guarded)
        return draft_fix(fixer, snapshot, task, means.tally.hint, protected, means.watch)

    def for_clusters(
        self, clusters: Sequence[Sequence[Finding]]
    ) -> tuple[list[Proposal], Exception | None]:
        """The fixes that the gates and the judge let through, and what must end the run."""
        self._fault = None
        with ThreadPoolExecutor(len(clusters)) as pool:
            drafts = [draft for some in pool.map(self._for_cluster, clusters) for draft in some]
        return drafts, self._fault

    def _for_cluster(self, cluster: Sequence[Finding]) -> list[Proposal]:
        snapshot, drafts = self._survey.snapshot, list[Proposal]()
        try:
            for request in self._requests(cluster)[:_REQUESTS_A_TURN]:
                if draft := self._draft(snapshot, request):
                    drafts.append(draft)
                    snapshot = draft.after
        except (ModelBlockedError, OutOfTokensError) as fault:
            self._fault = fault
        except UnavailableError:
            return drafts
        return drafts

    def _requests(self, cluster: Sequence[Finding]) -> list[list[Finding]]:
        """Findings that were refused together go alone, unless they name each other."""
        attempts = self._means.tally.attempts
        alone = [finding for finding in cluster if attempts.count(finding) and not finding.related]
        others = (finding for finding in cluster if finding not in alone)
        return [*requests_for(self._survey.snapshot, others), *([finding] for finding in alone)]

    def _turnstile(self) -> AbstractContextManager[object]:
        """Near the bound, jobs take turns. Else their fixes would leave nothing for the judge."""
        goal = self._means.goal
        scarce = goal.max_tokens - self._means.watch.tokens() < goal.jobs * _TOKENS_A_JOB
        return self._one_at_a_time if scarce else nullcontext()

    def _draft(self, snapshot: Snapshot, request: Sequence[Finding]) -> Proposal | None:
        findings = find_again_in(snapshot, request, keep_external=True)
        fixer, protected, watch = self._fixer(), self._survey.protected, self._means.watch

        def attempt(last_refusal: str) -> Proposal:
            # Another job has hit an error that ends the run.
            if self._fault:
                raise self._fault
            with self._turnstile():
                return draft_fix(fixer, snapshot, findings, last_refusal, protected, watch)

        def report(refusal: RefusedError) -> None:
            watch.emit(Refused(tuple(finding.id for finding in findings), str(refusal)))

        return with_retries(attempt, findings, self._means.tally.attempts, report)
