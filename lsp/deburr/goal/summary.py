"""Why a run has ended, what it did, and what is left for whom."""

from collections.abc import Iterator

from deburr.core.wording import counted
from deburr.fix.stopping import CancelledError, OutOfTimeError
from deburr.goal.context import RunContext
from deburr.goal.goal import EndedError, Goal, Outcome
from deburr.goal.scan_state import ScanState
from deburr.model.errors import ModelBlockedError, OutOfTokensError

RUN_ENDING_ERRORS = (
    EndedError,
    CancelledError,
    OutOfTimeError,
    OutOfTokensError,
    ModelBlockedError,
)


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


def summary_parts(context: RunContext, scan: ScanState, resolved: int) -> Iterator[str]:
    goal, loop_state, tree = context.goal, context.loop_state, context.tree
    done = f"{'would fix' if goal.dry_run else 'fixed'} {resolved}"
    if not goal.aims:
        done = f"{'would change' if goal.dry_run else 'changed'} {counted(len(loop_state.files), 'file')}"
    if loop_state.untested:
        done += f" ({loop_state.untested} by the model, untested)"
    yield done
    yield from scan.backlog().summary(context.why_no_model)
    if tree.baseline and (failing_tests := tree.baseline.failing_tests):
        tests = counted(len(failing_tests), "test")
        yield f"{tests} failed before the run, and no fix has changed that"
    if loop_state.uncommitted:
        yield f"{counted(loop_state.uncommitted, 'cluster')} left uncommitted"
    if tree.unverified:
        yield f"edited meanwhile, and left unverified: {', '.join(tree.unverified)}"
