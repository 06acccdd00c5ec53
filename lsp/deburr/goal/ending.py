"""Why a run has ended, what it did, and what is left for whom."""

from collections.abc import Iterator

from deburr.core.wording import counted
from deburr.fix.stopping import CancelledError, OutOfTimeError
from deburr.goal.goal import EndedError, Goal, Outcome
from deburr.goal.means import Means
from deburr.goal.survey import Survey
from deburr.model.faults import ModelBlockedError, OutOfTokensError

ENDINGS = (EndedError, CancelledError, OutOfTimeError, OutOfTokensError, ModelBlockedError)


def ending_of(error: Exception, goal: Goal) -> EndedError:
    match error:
        case EndedError():
            return error
        case CancelledError():
            return EndedError(Outcome.CANCELLED, "cancelled")
        case OutOfTimeError():
            return EndedError(Outcome.BOUND, f"{goal.max_minutes:g} minutes ran out")
        case OutOfTokensError():
            return EndedError(Outcome.BOUND, f"{goal.max_tokens:,} tokens ran out")
    return EndedError(Outcome.BLOCKED, str(error))


def account(means: Means, survey: Survey, resolved: int) -> Iterator[str]:
    goal, tally, tree = means.goal, means.tally, means.tree
    done = f"{'would fix' if goal.dry_run else 'fixed'} {resolved}"
    if not goal.aims:
        done = (
            f"{'would change' if goal.dry_run else 'changed'} {counted(len(tally.files), 'file')}"
        )
    yield done + f" ({tally.untested} by the model, untested)" * bool(tally.untested)
    yield from survey.backlog().summary(means.why_no_model)
    if tree.baseline and (red := tree.baseline.red):
        yield f"{counted(len(red), 'test')} failed before the run, and no fix has changed that"
    if tally.uncommitted:
        yield f"{counted(tally.uncommitted, 'cluster')} left uncommitted"
    if tree.unverified:
        yield f"edited meanwhile, and left unverified: {', '.join(tree.unverified)}"
