"""Estimates what the model's fixes will cost, and which of them give the most for a token."""

from collections.abc import Sequence
from typing import NamedTuple

from deburr.core.finding import Finding
from deburr.fix.fixer import Fixer, context_for, requests_for
from deburr.goal.backlog import by_cluster
from deburr.goal.goal import Estimated, Goal
from deburr.model import prompts
from deburr.model.budget import CHARACTERS_PER_TOKEN, TokenUsage
from deburr.workspace.snapshot import Snapshot

# Assumptions about the model, none of which has been measured against Claude.
_THINKING_TOKENS = 1000
_TOKENS_A_SECOND = 60
_SECONDS_A_REQUEST = 8
_JUDGE = TokenUsage(input=400, output=300)


class _RequestCost(NamedTuple):
    fixer: TokenUsage
    judge: TokenUsage

    @property
    def tokens(self) -> int:
        return sum(self.fixer) + sum(self.judge)


class Estimator:
    """It counts one attempt at each fix."""

    def __init__(self, fixer: Fixer) -> None:
        self._fixer = fixer
        # By each finding's key: its share of its request's tokens.
        self._tokens: dict[object, float] = {}

    def estimate(self, snapshot: Snapshot, findings: Sequence[Finding], goal: Goal) -> Estimated:
        clusters = by_cluster(findings)
        costs = [
            self._cost(snapshot, one) for some in clusters for one in requests_for(snapshot, some)
        ]
        settings = self._fixer.model.settings
        large, small = (
            settings.price_list().get(settings.name(small=one)) for one in (False, True)
        )
        written = sum(one.fixer.output + one.judge.output for one in costs)
        seconds = written / _TOKENS_A_SECOND + len(costs) * _SECONDS_A_REQUEST
        return Estimated(
            findings=len(findings),
            requests=len(costs),
            tokens=sum(one.tokens for one in costs),
            cost=sum(one.fixer.dollars(large) + one.judge.dollars(small) for one in costs)
            if large and small
            else None,
            minutes=round(seconds / 60 / min(goal.jobs, len(clusters)), 1),
            max_tokens=goal.max_tokens,
            max_minutes=goal.max_minutes,
        )

    def debt_for_a_token(self, snapshot: Snapshot, finding: Finding) -> float:
        if finding.key not in self._tokens:
            self._cost(snapshot, [finding])
        return finding.debt / self._tokens[finding.key]

    def _cost(self, snapshot: Snapshot, request: Sequence[Finding]) -> _RequestCost:
        """The reply repeats the functions as shown. The judge reads them whole, old and new."""
        context = context_for(snapshot, request)
        asked = len(self._fixer.system_prompt(context)) + len(prompts.prompt(context))
        shown, whole = context.size_of_functions()
        cost = _RequestCost(
            TokenUsage(
                asked // CHARACTERS_PER_TOKEN, shown // CHARACTERS_PER_TOKEN + _THINKING_TOKENS
            ),
            _JUDGE._replace(input=_JUDGE.input + 2 * whole // CHARACTERS_PER_TOKEN),
        )
        self._tokens.update((finding.key, cost.tokens / len(request)) for finding in request)
        return cost
